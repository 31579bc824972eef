#include "app/formats/readers/slices/slices.hpp"

#include "app/formats/format.hpp"
#include "app/formats/readers/slices/picture.hpp"
#include "app/formats/readers/slices/slice_names.hpp"
#include "app/formats/readers/tiff/tiff.hpp"
#include "app/formats/series.hpp"
#include "compute/parallel.hpp"

#include <QDir>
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

QStringList pathsOf(const NamedSeries& series) {
    QStringList paths;
    for (const SliceFile& file : series.files) paths += file.path;
    return paths;
}

QString seriesLabel(const NamedSeries& series) {
    QString first = QFileInfo(series.files.front().path).fileName();
    if (series.files.size() == 1) return first;
    return QString("%1 files, %2 to %3")
        .arg(QString::number(series.files.size()), first, QFileInfo(series.files.back().path).fileName());
}

/// Nothing if the file is one of an OME-TIFF set, whose own description counts for more than the names.
std::optional<Stack> planFile(const QString& path) {
    InputFile file(path, FileRole::Data);
    if (beginsLikeTiff(file))
        return belongsToOmeSet(path) ? std::nullopt : std::optional(planTiff(path, FileRole::Data, {}));
    if (std::optional<Stack> picture = planPicture(path, FileRole::Data)) return picture;
    throw file.size() == 0 ? file.truncated("it is empty") : file.damaged("it is no TIFF, PNG, BMP or JPEG picture");
}

std::optional<VolumeInfo> glanceAt(const QString& path) {
    try {
        const std::optional<Stack> stack = planFile(path);
        return stack ? std::optional(stack->info) : std::nullopt;
    } catch (const Error&) { // which matters only if this series is chosen, and then comes again
        return std::nullopt;
    }
}

bool holdsStack(const QString& path) {
    const std::optional<VolumeInfo> info = glanceAt(path);
    return info && info->size.z > 1;
}

/// Judged by its first and last file, since one of them could be a preview.
double voxelsInSeries(const NamedSeries& series) {
    const auto voxelsInFile = [](const QString& path) {
        const std::optional<VolumeInfo> info = glanceAt(path);
        return info ? static_cast<double>(info->voxelCount()) * info->timepoints
                    : static_cast<double>(QFileInfo(path).size());
    };
    const double first = voxelsInFile(series.files.front().path), count = static_cast<double>(series.files.size());
    return count == 1 ? first : count * std::max(first, voxelsInFile(series.files.back().path));
}

NamedSeries chosenSeries(std::vector<NamedSeries> all, const QStringList& opened, const OpenOptions& options,
                         std::vector<std::string>& warnings) {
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

void warnOfLeftOut(QStringList paths, const char* reason, std::vector<std::string>& warnings) {
    paths.sort();
    if (!paths.isEmpty())
        warnings.push_back(someNames(paths) + (paths.size() > 1 ? " were" : " was") + " left out, " + reason);
}

/// Takes the previews out of the series, and plans the rest.
std::map<QString, Stack> planFiles(NamedSeries& series, const Progress& progress, std::vector<std::string>& warnings) {
    std::vector<Stack> stacks(series.files.size());
    const auto plan = [&](std::size_t index) {
        const QString& path = series.files[index].path;
        std::optional<Stack> stack = planFile(path);
        if (!stack) throw Error(someNames({path}) + " belongs to an OME-TIFF set of its own; open that file instead");
        stacks[index] = std::move(*stack);
    };
    forEachInParallel(stacks.size(), plan, progress);

    const auto sizeOf = [](const Stack& stack) { return std::pair(stack.layout.size.x, stack.layout.size.y); };
    std::map<std::pair<int, int>, std::size_t> planesBySize;
    for (const Stack& stack : stacks) planesBySize[sizeOf(stack)] += stack.planes.size();
    const auto usual = std::ranges::max_element(planesBySize, {},
                                                [](const auto& entry) { return std::pair(entry.second, entry.first); });

    std::map<QString, Stack> kept;
    QStringList previews;
    for (std::size_t index = 0; index < stacks.size(); ++index)
        if (sizeOf(stacks[index]) == usual->first)
            kept[series.files[index].path] = std::move(stacks[index]);
        else
            previews += series.files[index].path;
    std::erase_if(series.files, [&](const SliceFile& file) { return !kept.contains(file.path); });
    warnOfLeftOut(previews, "being of another size", warnings);
    return kept;
}

void requireAlike(const Stack& first, const Stack& other, const QStringList& paths) {
    const auto describe = [](const Stack& stack) {
        return stack.info.format + ", " + std::to_string(stack.planes.size()) + " of " + stack.layout.describe();
    };
    const std::string wayOut = "; move the odd one away, or export them again";
    if (first.layout != other.layout || first.shape() != other.shape() || first.decode != other.decode)
        throw Error(someNames(paths) + " do not fit together (" + describe(first) + " against " + describe(other) +
                    ")" + wayOut);
    if (first.info.rescale != other.info.rescale)
        throw Error(someNames(paths) + " have different calibrations of their values" + wayOut);
}

/// The stacks side by side, in the grid that their names give. The first one says what a voxel is.
Stack joined(NamedSeries series, const Progress& progress, std::vector<std::string>& warnings) {
    std::map<QString, Stack> stacks = planFiles(series, progress, warnings);
    const StackIndex grid = sortIntoGrid(series, warnings);
    const QString& firstPath = series.files.front().path;
    const Stack& first = stacks.at(firstPath);
    if (stacks.size() == 1) return first;
    const StackIndex each = first.shape();
    if (first.strides || (each[SliceAxis] > 1 && grid[SliceAxis] > 1 && !series.namesSlices))
        throw Error("its files are volumes of their own; open one of them");

    Stack whole = first;
    whole.reshape({grid[0] * each[0], grid[1] * each[1], grid[2] * each[2]});
    const auto indexIn = [](const StackIndex& shape, std::int64_t place) {
        return StackIndex{place % shape[0], place / shape[0] % shape[1], place / shape[0] / shape[1]};
    };
    bool spacingDiffers = false;
    for (std::int64_t place = 0; place < std::ssize(series.files); ++place) {
        const Stack& part = stacks.at(series.files[place].path);
        requireAlike(first, part, {firstPath, series.files[place].path});
        spacingDiffers |= part.info.spacing() != first.info.spacing() || part.info.unit != first.info.unit;
        for (std::int64_t plane = 0; plane < std::ssize(part.planes); ++plane) {
            StackIndex index = indexIn(each, plane);
            for (const StackAxis axis : {SliceAxis, ChannelAxis, TimeAxis})
                index[axis] += each[axis] * indexIn(grid, place)[axis];
            whole.at(index) = part.planes[plane];
        }
    }
    if (spacingDiffers) warnings.emplace_back("its files differ in spacing, and that of the first is used");
    return whole;
}

/// `opened` is what the user named, and `considered` the files that could have been meant by that.
Volume readSlices(const QStringList& opened, const QStringList& considered, const OpenOptions& options) {
    std::vector<std::string> warnings;
    const std::vector<NamedSeries> all = seriesByName(visiblePictures(considered), holdsStack);
    QSet<QString> unused(considered.begin(), considered.end());
    Stack stack;
    const Progress planning = stage(options.progress, 0, listingShare);
    if (const QString& first = all.front().files.front().path; belongsToOmeSet(first)) {
        stack = planTiff(first, FileRole::Data, watched(options, planning));
        for (const Plane& plane : stack.planes) unused.remove(plane.path);
    } else {
        stack = joined(chosenSeries(all, opened, options, warnings), planning, warnings);
        for (const NamedSeries& series : all)
            for (const SliceFile& file : series.files) unused.remove(file.path);
    }
    warnOfLeftOut(unused.values(), "being hidden or named unlike the slices", warnings);
    stack.info.warnings.insert(stack.info.warnings.end(), warnings.begin(), warnings.end());
    return load(std::move(stack), watched(options, stage(options.progress, listingShare, 1)));
}

std::optional<Volume> readPictureOrFolder(const QString& path, const OpenOptions& options) {
    if (!QFileInfo(path).isDir()) {
        std::optional<Stack> picture = planPicture(path, FileRole::Opened);
        if (!picture) return std::nullopt;
        chooseSeries({QFileInfo(path).fileName()}, {path}, options, picture->info.warnings);
        return loadOrOfferSiblings(std::move(*picture), path, options);
    }
    QStringList paths = filesIn(path);
    // One picture among other files is likelier a screenshot than the volume.
    const qsizetype pictures = visiblePictures(paths).size();
    if (pictures == 0 || (pictures == 1 && paths.size() - std::ranges::count_if(paths, isHidden) > 1))
        return std::nullopt;
    paths.removeIf(std::not_fn(isNamedLikePicture));
    return readSlices({path}, paths, options);
}

std::optional<Volume> readPictures(const QStringList& paths, const OpenOptions& options) {
    QStringList distinct = paths;
    distinct.removeDuplicates();
    if (2 * visiblePictures(distinct).size() <= distinct.size() - std::ranges::count_if(distinct, isHidden))
        return std::nullopt;
    return readSlices(paths, distinct, options);
}

void offerSiblings(const QString& path) {
    const QFileInfo entry(path);
    const QStringList pictures = visiblePictures(filesIn(entry.dir()));
    if (pictures.isEmpty()) return;
    for (const NamedSeries& series : seriesByName(pictures, [](const QString&) { return false; })) {
        const QStringList paths = pathsOf(series);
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
