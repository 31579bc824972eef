#include "app/formats/readers/slices/slices.hpp"

#include "app/formats/format.hpp"
#include "app/formats/readers/slices/picked_files.hpp"
#include "app/formats/readers/slices/picture.hpp"
#include "app/formats/readers/tiff/micro_manager.hpp"
#include "app/formats/readers/tiff/tiff.hpp"
#include "app/formats/series.hpp"

#include <QDir>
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

QStringList filesIn(const QDir& folder) {
    // System entries include broken links, which must be refused and not passed over.
    QStringList paths = folder.entryList(QDir::Files | QDir::Hidden | QDir::System, QDir::Unsorted);
    for (QString& path : paths) path = folder.filePath(path);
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

std::optional<Stack> glanceAt(const QString& path) {
    try {
        return planFile(path);
    } catch (const Error&) { // which matters only if this series is chosen, and then comes again
        return std::nullopt;
    }
}

bool holdsStack(const QString& path) {
    const std::optional<Stack> stack = glanceAt(path);
    return stack && isVolumeOfItsOwn(*stack);
}

/// Judged by its first and last file, since one of them could be a preview.
double voxelsInSeries(const NamedSeries& series) {
    const auto voxelsInFile = [](const QString& path) {
        const std::optional<Stack> stack = glanceAt(path);
        return stack ? static_cast<double>(stack->info.voxelCount()) * stack->info.timepoints
                     : static_cast<double>(QFileInfo(path).size());
    };
    const double first = voxelsInFile(series.files.front().path), count = static_cast<double>(series.files.size());
    return count == 1 ? first : count * std::max(first, voxelsInFile(series.files.back().path));
}

NamedSeries chosenSeries(std::vector<NamedSeries> all, const QStringList& opened, const OpenOptions& options,
                         Notices& warnings) {
    std::multimap<double, NamedSeries, std::greater<>> bySize;
    for (NamedSeries& series : all) {
        const double voxels = all.size() > 1 ? voxelsInSeries(series) : 0;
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
    const std::vector<NamedSeries> all = seriesByName(visiblePictures(considered), holdsStack);
    Stack stack;
    QStringList unused = considered;
    const Progress planning = stage(options.progress, 0, listingShare);
    if (const QString& first = all.front().files.front().path;
        belongsToTiffSet(first) || (considered.size() == 1 && isFromMicroManager(first))) {
        OpenOptions ofAll = watched(options, planning);
        ofAll.picked.clear();
        stack = planTiff(first, FileRole::Data, ofAll);
        takePartsOf(stack, unused);
        warnOfLeftOut(unused, "being no part of that image", warnings);
    } else {
        const NamedSeries series = chosenSeries(all, opened, options, warnings);
        stack = joined(series, planFiles(series.paths(), planning));
        QSet<QString> offered;
        for (const NamedSeries& one : all)
            for (const SliceFile& file : one.files) offered += file.path;
        unused.removeIf([&](const QString& path) { return offered.contains(path); });
        warnOfLeftOut(unused, "being hidden or named unlike the slices", warnings);
    }
    return loadWith(std::move(stack), warnings, options);
}

std::optional<Volume> readPictureOrFolder(const QString& path, const OpenOptions& options) {
    if (!QFileInfo(path).isDir()) {
        std::optional<Stack> picture = planPicture(path, FileRole::Opened);
        if (!picture) return std::nullopt;
        chooseSeries({QFileInfo(path).fileName()}, {path}, options, picture->info.warnings);
        return loadOrOfferSiblings(std::move(*picture), path, options);
    }
    // NDTiff may keep a pyramid, with a folder for each level.
    const QDir finest(QDir(path).filePath("Full resolution"));
    QStringList paths = filesIn(finest.exists("NDTiff.index") ? finest : QDir(path));
    // One picture among other files is likelier a screenshot than the volume.
    const QStringList pictures = visiblePictures(paths);
    const bool isAmongOthers = pictures.size() == 1 && paths.size() - std::ranges::count_if(paths, isHidden) > 1;
    if (pictures.isEmpty() ||
        (isAmongOthers && !isFromMicroManager(pictures.front()) && !belongsToTiffSet(pictures.front())))
        return std::nullopt;

    // A volume in another format is not read either, which must be said.
    const QRegularExpression volumeName('(' + volumeFilePatterns().join('|').remove('*').replace('.', "\\.") + ")$",
                                        QRegularExpression::CaseInsensitiveOption);
    paths.removeIf([&](const QString& file) { return !isNamedLikePicture(file) && !file.contains(volumeName); });
    return readSlices({path}, paths, options);
}

std::optional<Volume> readPictures(const QStringList& paths, const OpenOptions& options) {
    QStringList distinct = paths;
    distinct.removeDuplicates();
    if (visiblePictures(distinct).isEmpty() || QFileInfo(paths.front()).isDir()) return std::nullopt;
    if (options.series && !options.wantsEachSeries &&
        2 * visiblePictures(distinct).size() > distinct.size() - std::ranges::count_if(distinct, isHidden))
        return readSlices(paths, distinct, options);
    return loadWith(planPicked(distinct, watched(options, stage(options.progress, 0, listingShare))), {}, options);
}

void offerSiblings(const QString& path) {
    const QFileInfo entry(path);
    const QStringList pictures = visiblePictures(filesIn(entry.dir()));
    if (pictures.isEmpty()) return;
    for (const NamedSeries& series : seriesByName(pictures, [](const QString&) { return false; })) {
        const QStringList paths = series.paths();
        if (series.isNumbered && paths.size() > 1 && paths.contains(entry.dir().filePath(entry.fileName())))
            throw SeriesChoiceNeeded(
                {{"All " + seriesLabel(series), paths, 1}, {"Only " + entry.fileName(), {path}, 1}});
    }
}

} // namespace

Volume loadOrOfferSiblings(Stack stack, const QString& path, const OpenOptions& options) {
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
