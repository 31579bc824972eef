#include "app/formats/bytes/encoding.hpp"
#include "app/formats/format.hpp"
#include "app/formats/readers/dicom/layout.hpp"
#include "app/formats/readers/dicom/survey.hpp"
#include "app/formats/series.hpp"

#include <QFileInfo>
#include <QRegularExpression>
#include <QSet>

namespace voxray {
namespace dicom {
namespace {

/// The share of the work that goes to headers.
constexpr double surveyShare = 0.3;

QStringList pathsOf(const Stack& stack) {
    QStringList paths;
    for (const std::vector<Member>& level : stack.levels)
        for (const Member& member : level) paths.append(member.image->path);
    paths.removeDuplicates();
    return paths;
}

/// The folder, and the name without its numbers: what the files of one series usually share.
QString patternOf(const QString& path) {
    static const QRegularExpression numbers("\\d+");
    const QFileInfo file(path);
    return file.path() + '/' + file.fileName().replace(numbers, "0");
}

/// The unreadable files that belong to a stack, or may do so for all that can be told.
std::vector<const Unreadable*> lostFrom(const Stack& stack, const Survey& found) {
    if (found.unreadable.empty()) return {};
    const QStringList paths = pathsOf(stack);
    QSet<QString> folders, patterns;
    for (const QString& path : paths) {
        folders.insert(QFileInfo(path).path());
        if (paths.size() > 1) patterns.insert(patternOf(path));
    }
    std::vector<const Unreadable*> lost;
    for (const Unreadable& file : found.unreadable) {
        const bool belongs = !file.seriesUid.isEmpty() ? file.seriesUid == stack.image().seriesUid
                             : file.damage             ? folders.contains(QFileInfo(file.path).path())
                                                       : patterns.contains(patternOf(file.path));
        if (belongs) lost.push_back(&file);
    }
    return lost;
}

Error errorOf(const Unreadable& file) {
    return about(file.path, file.damage.value_or(Error("is named like a slice but is empty, damaged or unreadable; "
                                                       "copy it again, or move it away if it is no slice")));
}

/// Refuses if an unreadable file may be part of what was asked for, and else warns of such files.
void accountForUnreadable(const Stack& stack, const Survey& found, const OpenOptions& options,
                          std::vector<std::string>& warnings) {
    if (const auto lost = lostFrom(stack, found); !lost.empty()) throw errorOf(*lost.front());
    std::vector<const Unreadable*> others;
    for (const Unreadable& file : found.unreadable)
        if (file.damage || file.path.endsWith(".dcm", Qt::CaseInsensitive)) others.push_back(&file);
    // Then the largest series may be among them.
    if (!options.series && others.size() > stack.sliceCount()) throw errorOf(*others.front());
    // Their names stay out of the volume's description, since some scanners put the patient's name in them.
    if (!others.empty())
        warnings.push_back("files that seem to be of other series cannot be read: " + std::to_string(others.size()));
}

Volume readStack(const Survey& found, const std::vector<Stack>& stacks, const QStringList& opened,
                 const OpenOptions& options, std::vector<std::string> warnings = {}) {
    if (stacks.empty()) {
        for (const Unreadable& file : found.unreadable)
            if (file.damage) throw errorOf(file);
        throw Error("it holds DICOM without images, such as a report or a plan; open a series of images instead");
    }
    QStringList labels;
    for (const Stack& stack : stacks) labels.append(labelOf(stack));
    const Stack& stack = stacks[chooseSeries(labels, opened, options, warnings)];
    accountForUnreadable(stack, found, options, warnings);

    Layout layout = layoutOf(stack);
    layout.info.warnings.insert(layout.info.warnings.begin(), warnings.begin(), warnings.end());
    return assemble(layout, watched(options, stage(options.progress, surveyShare, 1)));
}

std::optional<Volume> readFolder(const QString& folder, const QString& opened, const OpenOptions& options) {
    const Listing listing = listFolder(folder, Depth::AllLevels, options.progress);
    if (!listing.hasDicom) return std::nullopt;
    const Survey found = survey(listing.paths, stage(options.progress, 0, surveyShare));
    const std::vector<Stack> stacks = stacksOf(found.images);
    // A folder of TIFF slices stays that when a stray DICOM file lies in it.
    const std::size_t slices = stacks.empty() ? listing.paths.size() : stacks.front().sliceCount();
    if (opened == folder && listing.pictures > 2 * slices) return std::nullopt;
    return readStack(found, stacks, {opened}, options);
}

/// Looks for the rest of a file's series in its folder. If it is there, offers it, or returns a warning.
std::vector<std::string> offerSeriesOf(const QString& path, const Stack& alone, const OpenOptions& options) {
    const QFileInfo file(path);
    const Listing listing = listFolder(file.path(), Depth::OneFolder, options.progress);
    const Survey found = survey(listing.paths, stage(options.progress, 0, surveyShare));
    const QString listedPath = QFileInfo(file.path()).canonicalFilePath() + '/' + file.fileName();
    for (const Stack& stack : stacksOf(found.images)) {
        QStringList paths = pathsOf(stack);
        if (paths.size() < 2 || !paths.contains(listedPath)) continue;
        if (!options.mayAsk)
            return {"this is one of " + std::to_string(paths.size()) +
                    " files of a series; open its folder to see the whole series"};
        // Damaged slices go along, or choosing the series would hide them.
        for (const Unreadable* const lost : lostFrom(stack, found)) paths.append(lost->path);
        throw SeriesChoiceNeeded(
            {{"The whole series: " + labelOf(stack), paths, 1}, {"Only this file: " + labelOf(alone), {path}, 1}});
    }
    return {};
}

std::optional<Volume> readPath(const QString& path, const OpenOptions& options) {
    if (QFileInfo(path).isDir()) return readFolder(path, path, options);
    if (!isDicomFile(path)) {
        if (beginsLikeDicom(firstBytes(path)))
            throw Error("this DICOM file was compressed as a whole; unpack it first");
        return std::nullopt;
    }
    if (isDicomDir(path)) return readFolder(QFileInfo(path).path(), path, options);

    const Survey found = survey({path}, {});
    const std::vector<Stack> stacks = stacksOf(found.images);
    const bool mayBePart =
        stacks.size() == 1 && (stacks[0].image().frames == 1 || stacks[0].image().continuesElsewhere);
    return readStack(found, stacks, {path}, options,
                     mayBePart && !options.series ? offerSeriesOf(path, stacks[0], options)
                                                  : std::vector<std::string>());
}

std::optional<Volume> readPaths(const QStringList& paths, const OpenOptions& options) {
    QStringList files;
    bool hasDicom = false;
    for (const QString& path : paths) {
        report(options.progress, 0);
        if (QFileInfo(path).isDir()) {
            const Listing listing = listFolder(path, Depth::AllLevels, options.progress);
            files += listing.paths;
            hasDicom = hasDicom || listing.hasDicom;
        } else {
            files.append(path);
            hasDicom = hasDicom || isDicomFile(path);
        }
    }
    if (!hasDicom) return std::nullopt;
    for (const QString& path : paths)
        if (!QFileInfo::exists(path)) throw about(path, Error("does not exist; check its name and folder"));
    const Survey found = survey(files, stage(options.progress, 0, surveyShare));
    return readStack(found, stacksOf(found.images), paths, options);
}

} // namespace
} // namespace dicom

Format dicomFormat() {
    return {.name = "DICOM",
            .patterns = {"*.dcm", "*.dicom", "*.ima", "DICOMDIR"},
            .read = dicom::readPath,
            .readSeveral = dicom::readPaths,
            .readsFolders = true};
}

} // namespace voxray
