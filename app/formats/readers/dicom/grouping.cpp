#include "app/formats/readers/dicom/grouping.hpp"

#include <QFileInfo>
#include <QHash>
#include <QRegularExpression>
#include <QSet>

namespace voxray::dicom {
namespace {

/// The folder, and the name without its numbers: what the files of one series usually share.
QString patternOf(const QString& path) {
    static const QRegularExpression numbers("\\d+");
    const QFileInfo file(path);
    return file.path() + '/' + file.fileName().replace(numbers, "0");
}

/// A localiser, a screenshot or a dose sheet, which nobody wants as a layer beside a volume.
bool isAccessory(const Stack& stack) {
    return stack.slice().type.kind == localiserKind || stack.sliceCount() == 1 ||
           (stack.placement == Placement::ByNumber && stack.image().frames == 1);
}

/// The stacks that are to be opened apart from the rest.
std::vector<const Stack*> separateStacksOf(const std::vector<Stack>& stacks, bool wantsEachSeries) {
    constexpr std::size_t mostLayers = 16;
    const bool hasVolume =
        std::ranges::any_of(stacks, [](const Stack& stack) { return !stack.image().segments && !isAccessory(stack); });
    std::vector<const Stack*> separate;
    for (const Stack& stack : stacks)
        if (wantsEachSeries && !stack.image().segments && !(hasVolume && isAccessory(stack)))
            separate.push_back(&stack);
    // The first stays with the rest.
    separate.erase(separate.begin(),
                   separate.size() > mostLayers || separate.empty() ? separate.end() : separate.begin() + 1);
    for (const Stack& stack : stacks)
        if (stack.image().segments && &stack != &stacks.front()) separate.push_back(&stack);
    return separate;
}

bool wasDrawnOn(const Stack& stack, const std::vector<Stack>& stacks, const QStringList& sources,
                const QStringList& framesOfReference) {
    const Image& image = stack.image();
    if (image.segments) return false;
    if (std::ranges::any_of(stacks, [&](const Stack& any) { return sources.contains(any.image().seriesUid); }))
        return sources.contains(image.seriesUid);
    // An absent frame of reference matches only where the segmentation names no source either.
    return framesOfReference.contains(image.frameOfReferenceUid) &&
           (!image.frameOfReferenceUid.isEmpty() || sources.isEmpty());
}

} // namespace

std::vector<const Unreadable*> lostFrom(const Stack& stack, const Survey& found) {
    if (found.unreadable.empty()) return {};
    const QStringList paths = stack.paths();
    QSet<QString> folders, patterns;
    for (const QString& path : paths) {
        folders.insert(QFileInfo(path).path());
        if (paths.size() > 1) patterns.insert(patternOf(path));
    }
    std::vector<const Unreadable*> lost;
    for (const Unreadable& file : found.unreadable) {
        const bool belongs = !file.seriesUid.isEmpty() ? file.seriesUid == stack.image().seriesUid
                             : file.damage             ? folders.contains(QFileInfo(file.path.key).path())
                                                       : patterns.contains(patternOf(file.path.key));
        if (belongs) lost.push_back(&file);
    }
    return lost;
}

std::vector<const Stack*> segmentationsOf(const Stack& image, const std::vector<Stack>& stacks) {
    std::vector<const Stack*> own;
    for (const Stack& stack : stacks)
        if (const Image& file = stack.image();
            file.segments && wasDrawnOn(image, stacks, file.segments->sourceSeries, {file.frameOfReferenceUid}))
            own.push_back(&stack);
    return own;
}

QStringList structureSetsOf(const Stack& image, const std::vector<Stack>& stacks, const Survey& found) {
    QStringList paths;
    for (const StructureSetFile& file : found.structureSets)
        // One that names nothing is most likely damaged, and opening it will say so.
        if (file.framesOfReference.isEmpty() ? !image.image().segments
                                             : wasDrawnOn(image, stacks, file.sourceSeries, file.framesOfReference))
            paths.append(file.path.key);
    return paths;
}

std::vector<QStringList> groupsOf(const QStringList& paths, const Survey& found, const std::vector<Stack>& stacks,
                                  bool wantsEachSeries) {
    // Files that are given no number stay in group 0.
    QHash<QString, int> groupOfPath;
    QHash<QString, int> groupOfSeries;
    int lastGroup = 0;
    const std::vector<const Stack*> separate = separateStacksOf(stacks, wantsEachSeries);
    const auto gather = [&](const Stack& stack, int group) {
        const QStringList own = stack.paths();
        // One file may hold several stacks, and cannot be taken apart.
        for (const QString& path : own) group = groupOfPath.value(path, group);
        for (const QString& path : own) groupOfPath[path] = group;
        if (!groupOfSeries.contains(stack.image().seriesUid)) groupOfSeries[stack.image().seriesUid] = group;
        for (const Unreadable* const lost : lostFrom(stack, found))
            if (!groupOfPath.contains(lost->path.key)) groupOfPath[lost->path.key] = group;
    };
    for (const Stack& stack : stacks) gather(stack, std::ranges::count(separate, &stack) > 0 ? ++lastGroup : 0);
    // Copies of slices are in no stack.
    for (const Image& image : found.images)
        if (!groupOfPath.contains(image.path.key)) groupOfPath[image.path.key] = groupOfSeries.value(image.seriesUid);
    for (const Unreadable& file : found.unreadable)
        if (!groupOfPath.contains(file.path.key) && (!file.damage || (wantsEachSeries && !stacks.empty())))
            groupOfPath[file.path.key] = ++lastGroup;
    for (const StructureSetFile& file : found.structureSets)
        if (wantsEachSeries && (!stacks.empty() || &file != &found.structureSets.front()))
            groupOfPath[file.path.key] = ++lastGroup;

    std::vector<QStringList> groups;
    QHash<int, std::size_t> places;
    for (const QString& path : paths) {
        const int group = groupOfPath.value(path);
        if (!places.contains(group)) {
            places[group] = groups.size();
            groups.emplace_back();
        }
        groups[places[group]].append(path);
    }
    return groups;
}

} // namespace voxray::dicom
