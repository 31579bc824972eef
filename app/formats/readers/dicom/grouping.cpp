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
    if (image.image().segments) return {};
    QSet<QString> series;
    for (const Stack& stack : stacks) series.insert(stack.image().seriesUid);
    std::vector<const Stack*> own;
    for (const Stack& stack : stacks) {
        if (!stack.image().segments) continue;
        const QStringList& sources = stack.image().segments->sourceSeries;
        const QString& frame = stack.image().frameOfReferenceUid;
        // An absent frame of reference matches only where the segmentation names no source either.
        const bool belongs =
            std::ranges::any_of(sources, [&](const QString& uid) { return series.contains(uid); })
                ? sources.contains(image.image().seriesUid)
                : frame == image.image().frameOfReferenceUid && (!frame.isEmpty() || sources.isEmpty());
        if (belongs) own.push_back(&stack);
    }
    return own;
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
