#include "app/formats/readers/slices/picked_files.hpp"

#include "app/formats/readers/tiff/tiff.hpp"
#include "app/formats/series.hpp"

#include <QFileInfo>
#include <QRegularExpression>
#include <QSet>

namespace voxray {
namespace {

/// What comes along when all files of a folder are picked, and is never a volume.
bool isClutter(const QString& path) {
    static const QRegularExpression name(
        R"(^\._|^\.DS_Store$|^DisplaySettings\.json$|\.(txt|log|db|ini|csv|md|pdf|index)$)",
        QRegularExpression::CaseInsensitiveOption);
    return QFileInfo(path).fileName().contains(name);
}

/// Files that make one volume.
struct PickedVolume {
    QStringList paths;
    std::optional<NamedSeries> series; ///< if it is their names that join them
};

QStringList picturesAmong(QStringList paths) {
    paths.removeIf(std::not_fn(isNamedLikePicture));
    return paths;
}

void removeFiles(const QStringList& taken, QStringList& paths) {
    const QSet<QString> gone(taken.begin(), taken.end());
    paths.removeIf([&](const QString& path) { return gone.contains(path); });
}

std::vector<NamedSeries> likeNamed(const QStringList& paths) {
    return numberedSeriesAmong(picturesAmong(paths), [](const QString&) { return false; });
}

/// Only the first of like-named files is asked, since each file of a set may repeat the description of all.
void takeSets(const SharedStore& store, QStringList& left, std::vector<PickedVolume>& volumes) {
    std::vector<QStringList> candidates;
    QStringList loners = picturesAmong(left);
    for (const NamedSeries& series : likeNamed(left)) removeFiles(candidates.emplace_back(series.paths()), loners);
    for (const QString& path : loners) candidates.push_back({path});
    QSet<QString> taken;
    for (const QStringList& paths : candidates)
        for (const QString& path : paths) {
            if (taken.contains(path)) continue;
            if (!belongsToTiffSet({store, path})) break;
            left.removeOne(path);
            const QStringList parts =
                QStringList{path} +
                takePartsOf(store, planTiff({store, path}, FileRole::Data, {.picked = {path}, .store = store}), left);
            for (const QString& part : parts) taken += part;
            volumes.push_back({parts});
        }
}

/// Of two or three files, the numbers may be names: cd4 and cd8, wavelengths, T1 and T2, or two subjects' folders.
bool isEvidentSeries(const NamedSeries& series) {
    const std::vector<SliceFile>& files = series.files;
    if (files.size() > 3 || series.namesSlices) return true;
    const auto nameOf = [](const SliceFile& file) { return QFileInfo(file.path).fileName(); };
    const auto isContrast = [&](const SliceFile& file) {
        return nameOf(file).contains(QRegularExpression(R"((^|[\W_])T[12](\D|$))"));
    };
    const auto isNamesake = [&](const SliceFile& file) { return nameOf(file) == nameOf(files.front()); };
    const double first = files.front().numbers[SliceAxis], span = files.back().numbers[SliceAxis] - first;
    if (std::ranges::all_of(files, isContrast) || (span != 0 && std::ranges::all_of(files, isNamesake))) return false;
    return files.size() == 3 ? span <= 4 || 2 * (files[1].numbers[SliceAxis] - first) == span : span <= 2;
}

/// Files join if both their names and their contents fit together. Returns the plans of those that were looked at.
StacksByPath takeSeries(const SharedStore& store, QStringList& left, std::vector<PickedVolume>& volumes,
                        const Progress& progress) {
    StacksByPath stacks;
    const std::vector<NamedSeries> named = likeNamed(left);
    for (std::size_t done = 0; const NamedSeries& alike : named)
        stacks.merge(planFiles(store, alike.paths(), partOf(progress, done++, named.size())));
    std::map<std::string, QStringList> byKind;
    for (const auto& [path, stack] : stacks)
        if (!stack.strides) byKind[kindOf(stack)] += path;
    const auto holdsStack = [&](const QString& path) { return isVolumeOfItsOwn(stacks.at(path)); };
    QStringList taken;
    for (const auto& [kind, paths] : byKind)
        for (const NamedSeries& series : numberedSeriesAmong(paths, holdsStack)) {
            if (series.files.size() > 1 && !isEvidentSeries(series)) continue;
            volumes.push_back({series.paths(), series});
            taken += series.paths();
        }
    removeFiles(taken, left);
    return stacks;
}

} // namespace

QStringList takePartsOf(const SharedStore& store, const Stack& stack, QStringList& paths) {
    QSet<QString> named, parts;
    for (const Plane& plane : stack.planes)
        if (!plane.isMissing()) named += plane.path.key;
    if (stack.info.files)
        for (const std::string& file : *stack.info.files)
            if (!isNamedLikePicture(file.c_str())) named += file.c_str();
    for (const QString& path : named) parts += store->absoluteKey(path);
    QStringList taken = paths;
    taken.removeIf([&](const QString& path) { return !parts.contains(store->absoluteKey(path)); });
    removeFiles(taken, paths);
    return taken;
}

Stack planPicked(const QStringList& paths, const OpenOptions& options) {
    QStringList left = paths, clutter = paths;
    left.removeIf(isClutter);
    clutter.removeIf(std::not_fn(isClutter));
    std::vector<PickedVolume> volumes;
    takeSets(options.store, left, volumes);
    const StacksByPath stacks = takeSeries(options.store, left, volumes, options.progress);
    for (const QString& path : left) volumes.push_back({{path}});

    if (volumes.size() > 1) {
        QHash<QString, qsizetype> rank;
        for (const QString& path : paths) rank.insert(path, rank.size());
        std::ranges::sort(volumes, {}, [&](const PickedVolume& volume) { return rank[volume.paths.front()]; });
        std::vector<QStringList> groups;
        QStringList firsts;
        for (const PickedVolume& volume : volumes) firsts += groups.emplace_back(volume.paths).front();
        // Whichever pictures it is opened with will say that the clutter is left out.
        *std::ranges::max_element(groups, {}, [](const QStringList& group) { return picturesAmong(group).size(); }) +=
            clutter;
        throw SeparateVolumes(someNames(firsts) +
                                  " are not parts of one volume, since their names, sizes or types do " +
                                  "not make one series; open one at a time, or a folder that holds only the slices",
                              std::move(groups));
    }

    const PickedVolume& only = volumes.front();
    const StorePath first{options.store, only.paths.front()};
    InputFile file(first, FileRole::Data);
    const bool choosesItself = !only.series && beginsLikeTiff(file);
    Stack stack = choosesItself ? planTiff(first, FileRole::Data, options)
                  : only.series ? joined(options.store, *only.series, stacks)
                                : *planFile(first);
    if (!choosesItself) chooseSeries({first.name()}, paths, options, stack.info.warnings);
    takePartsOf(options.store, stack, clutter);
    warnOfLeftOut(clutter, "being hidden or named unlike the slices", stack.info.warnings);
    return stack;
}

} // namespace voxray
