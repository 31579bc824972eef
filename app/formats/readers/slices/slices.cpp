#include "app/formats/readers/slices/slices.hpp"

#include "app/formats/format.hpp"
#include "app/formats/readers/slices/picked_files.hpp"
#include "app/formats/readers/slices/picture.hpp"
#include "app/formats/readers/tiff/micro_manager.hpp"
#include "app/formats/readers/tiff/tiff.hpp"
#include "app/formats/series.hpp"

#include <QFileInfo>
#include <QRegularExpression>
#include <QSet>

#include <map>

namespace voxray {
namespace {

constexpr double listingShare = 0.2;

/// Such as the "._" twin that macOS gives each file on a foreign drive.
bool isHidden(const QString& path) {
    return QFileInfo(path).fileName().startsWith('.');
}

QStringList filesIn(const StorePath& folder) {
    QStringList paths;
    folder.list([&](const FolderEntry& entry) {
        // Broken links too, which must be refused and not passed over.
        if (entry.kind != EntryKind::Folder) paths += (folder / entry.name).key;
        return true;
    });
    return paths;
}

QStringList visiblePictures(QStringList paths) {
    paths.removeIf([](const QString& path) { return !isNamedLikePicture(path) || isHidden(path); });
    return paths;
}

QString seriesLabel(const NamedSeries& series) {
    QString first = QFileInfo(series.files.front().path).fileName();
    if (series.files.size() == 1) return first;
    return QString("%1 files, %2 to %3")
        .arg(QString::number(series.files.size()), first, QFileInfo(series.files.back().path).fileName());
}

std::optional<Stack> glanceAt(const StorePath& path) {
    try {
        return planFile(path);
    } catch (const Error&) { // which matters only if this series is chosen, and then comes again
        return std::nullopt;
    }
}

bool holdsStack(const StorePath& path) {
    const std::optional<Stack> stack = glanceAt(path);
    return stack && isVolumeOfItsOwn(*stack);
}

/// Judged by its first and last file, since one of them could be a preview.
double voxelsInSeries(const SharedStore& store, const NamedSeries& series) {
    const auto voxelsInFile = [&](const QString& key) {
        const StorePath path{store, key};
        const std::optional<Stack> stack = glanceAt(path);
        return stack ? static_cast<double>(stack->info.voxelCount()) * stack->info.timepoints
                     : static_cast<double>(path.state().size);
    };
    const double first = voxelsInFile(series.files.front().path), count = static_cast<double>(series.files.size());
    return count == 1 ? first : count * std::max(first, voxelsInFile(series.files.back().path));
}

NamedSeries chosenSeries(std::vector<NamedSeries> all, const QStringList& opened, const OpenOptions& options,
                         Notices& warnings) {
    std::multimap<double, NamedSeries, std::greater<>> bySize;
    for (NamedSeries& series : all) {
        const double voxels = all.size() > 1 ? voxelsInSeries(options.store, series) : 0;
        bySize.emplace(voxels, std::move(series));
        report(options.progress, 0);
    }
    QStringList labels;
    for (const auto& [size, series] : bySize) labels += seriesLabel(series);
    const auto chosen = static_cast<std::ptrdiff_t>(chooseSeries(labels, opened, options, warnings));
    return std::next(bySize.begin(), chosen)->second;
}

Volume loadWith(Stack stack, const Notices& warnings, const OpenOptions& options) {
    stack.info.warnings.insert(stack.info.warnings.end(), warnings.begin(), warnings.end());
    return load(std::move(stack), watched(options, stage(options.progress, listingShare, 1)));
}

/// One of the volumes among the files. `opened` is what the user named, and `considered` what that could have meant.
Volume readSlices(const QStringList& opened, const QStringList& considered, const OpenOptions& options) {
    Notices warnings;
    const std::vector<NamedSeries> all = seriesByName(visiblePictures(considered), [&](const QString& path) {
        return holdsStack({options.store, path});
    });
    Stack stack;
    QStringList unused = considered;
    const Progress planning = stage(options.progress, 0, listingShare);
    if (const StorePath first{options.store, all.front().files.front().path};
        belongsToTiffSet(first) || (considered.size() == 1 && isFromMicroManager(first))) {
        OpenOptions ofAll = watched(options, planning);
        ofAll.picked.clear();
        stack = planTiff(first, FileRole::Data, ofAll);
        takePartsOf(options.store, stack, unused);
        warnOfLeftOut(unused, "being no part of that image", warnings);
    } else {
        const NamedSeries series = chosenSeries(all, opened, options, warnings);
        stack = joined(options.store, series, planFiles(options.store, series.paths(), planning));
        QSet<QString> offered;
        for (const NamedSeries& one : all)
            for (const SliceFile& file : one.files) offered += file.path;
        unused.removeIf([&](const QString& path) { return offered.contains(path); });
        warnOfLeftOut(unused, "being hidden or named unlike the slices", warnings);
    }
    return loadWith(std::move(stack), warnings, options);
}

std::optional<Volume> readPictureOrFolder(const StorePath& path, const OpenOptions& options) {
    if (!path.isFolder()) {
        std::optional<Stack> picture = planPicture(path, FileRole::Opened);
        if (!picture) return std::nullopt;
        chooseSeries({path.name()}, {path.key}, options, picture->info.warnings);
        return loadOrOfferSiblings(std::move(*picture), path, options);
    }
    // NDTiff may keep a pyramid, with a folder for each level.
    const StorePath finest = path / "Full resolution";
    QStringList paths = filesIn((finest / "NDTiff.index").exists() ? finest : path);
    // One picture among other files is likelier a screenshot than the volume.
    const QStringList pictures = visiblePictures(paths);
    const bool isAmongOthers = pictures.size() == 1 && paths.size() - std::ranges::count_if(paths, isHidden) > 1;
    if (pictures.isEmpty() || (isAmongOthers && !isFromMicroManager(path.withKey(pictures.front())) &&
                               !belongsToTiffSet(path.withKey(pictures.front()))))
        return std::nullopt;

    // A volume in another format is not read either, which must be said.
    const QRegularExpression volumeName('(' + volumeFilePatterns().join('|').remove('*').replace('.', "\\.") + ")$",
                                        QRegularExpression::CaseInsensitiveOption);
    paths.removeIf([&](const QString& file) { return !isNamedLikePicture(file) && !file.contains(volumeName); });
    return readSlices({path.key}, paths, options);
}

std::optional<Volume> readPictures(const QStringList& paths, const OpenOptions& options) {
    QStringList distinct = paths;
    distinct.removeDuplicates();
    if (visiblePictures(distinct).isEmpty() || StorePath{options.store, paths.front()}.isFolder()) return std::nullopt;
    if (options.series && !options.wantsEachSeries &&
        2 * visiblePictures(distinct).size() > distinct.size() - std::ranges::count_if(distinct, isHidden))
        return readSlices(paths, distinct, options);
    return loadWith(planPicked(distinct, watched(options, stage(options.progress, 0, listingShare))), {}, options);
}

void offerSiblings(const StorePath& path) {
    const QStringList pictures = visiblePictures(filesIn(path.parent()));
    if (pictures.isEmpty()) return;
    for (const NamedSeries& series : seriesByName(pictures, [](const QString&) { return false; })) {
        const QStringList paths = series.paths();
        if (series.isNumbered && paths.size() > 1 && paths.contains((path.parent() / path.name()).key))
            throw SeriesChoiceNeeded(
                {{"All " + seriesLabel(series), paths, 1}, {"Only " + path.name(), {path.key}, 1}});
    }
}

} // namespace

Volume loadOrOfferSiblings(Stack stack, const StorePath& path, const OpenOptions& options) {
    const bool isAlone = std::ranges::all_of(stack.planes, [&](const Plane& plane) { return plane.path == path; });
    if (options.mayAsk && !options.series && stack.info.size.z == 1 && isAlone) offerSiblings(path);
    return load(std::move(stack), options);
}

Format slicesFormat() {
    return {.name = "PNG, BMP or JPEG",
            .patterns = {"*.png", "*.bmp", "*.jpg", "*.jpeg"},
            .read = readPictureOrFolder,
            .readSeveral = readPictures,
            .readsFolders = true};
}

} // namespace voxray
