#include "app/formats/bytes/encoding.hpp"
#include "app/formats/format.hpp"
#include "app/formats/headers/header.hpp"
#include "app/formats/readers/dicom/grouping.hpp"
#include "app/formats/readers/dicom/layout.hpp"
#include "app/formats/readers/dicom/segmentation.hpp"
#include "app/formats/readers/dicom/structure_labels.hpp"
#include "app/formats/series.hpp"
#include "app/formats/text.hpp"

#include <QSet>

namespace voxray {
namespace dicom {
namespace {

/// The share of the work that goes to headers.
constexpr double surveyShare = 0.3;

Error errorOf(const Unreadable& file) {
    return about(file.path, file.damage.value_or(Error("is named like a slice but is empty, damaged or unreadable; "
                                                       "copy it again, or move it away if it is no slice")));
}

/// Refuses if an unreadable file may be part of what was asked for, and else warns of such files.
void accountForUnreadable(const Stack& stack, const Survey& found, const OpenOptions& options, Notices& warnings) {
    if (const auto lost = lostFrom(stack, found); !lost.empty()) throw errorOf(*lost.front());
    std::vector<const Unreadable*> others;
    for (const Unreadable& file : found.unreadable)
        if (file.damage || file.path.key.endsWith(".dcm", Qt::CaseInsensitive)) others.push_back(&file);
    // Then the largest series may be among them.
    if (!options.series && others.size() > stack.sliceCount()) throw errorOf(*others.front());
    // Their names stay out of the volume's description, since some scanners put the patient's name in them.
    if (!others.empty())
        warnings.push_back("files that seem to be of other series cannot be read: " + std::to_string(others.size()));
}

const StorePath& middleFileOf(const Stack& stack) {
    return stack.levels[stack.levels.size() / 2].front().image->path;
}

const Stack& chosenAmong(const std::vector<Stack>& stacks, const QStringList& opened, const OpenOptions& options,
                         Notices& warnings) {
    // An image's own segmentations come along with it, so they make no choice.
    if (!options.series && segmentationsOf(stacks.front(), stacks).size() + 1 == stacks.size()) return stacks.front();
    QStringList labels;
    for (const Stack& stack : stacks) labels.append(labelOf(stack));
    try {
        return stacks[chooseSeries(labels, opened, options, warnings)];
    } catch (SeriesChoiceNeeded& question) {
        for (std::size_t index = 0; index < stacks.size(); ++index)
            describeDicomSeries(question.choices[index], middleFileOf(stacks[index]));
        throw;
    }
}

/// Without their series, which may lie beside them.
Volume readLoneStructures(const std::vector<StructureSetFile>& files, const QStringList& opened,
                          const OpenOptions& options) {
    QStringList labels;
    for (const StructureSetFile& file : files)
        labels.append(
            QString::fromStdString(printable((file.description.left(64) + " (RTSTRUCT)").trimmed().toStdString())));
    Notices warnings;
    const StructureSetFile& file = files[chooseSeries(labels, opened, options, warnings, "first")];
    const Survey beside = surveyAround(file.path, stage(options.progress, 0, surveyShare));
    Volume volume =
        readStructureSet(file, stacksOf(beside.images), watched(options, stage(options.progress, surveyShare, 1)));
    volume.info.warnings = warnings + volume.info.warnings;
    return volume;
}

Volume readStack(const Survey& found, std::vector<Stack> stacks, const QStringList& opened, const OpenOptions& options,
                 Notices warnings = {}) {
    if (stacks.empty()) {
        for (const Unreadable& file : found.unreadable)
            if (file.damage) throw errorOf(file);
        if (!found.structureSets.empty()) return readLoneStructures(found.structureSets, opened, options);
        throw Error("it holds DICOM without images, such as a report or a plan; open a series of images instead");
    }
    if (stacks.size() == 1 && (options.mayAsk || options.series > 1) && holdsFractions(stacks.front())) {
        stacks.push_back(stacks.front());
        stacks.back().showsFractions = true;
    }
    const Stack& stack = chosenAmong(stacks, opened, options, warnings);
    accountForUnreadable(stack, found, options, warnings);

    const OpenOptions rest = watched(options, stage(options.progress, surveyShare, 1));
    Volume volume = stack.image().segments ? readSegmentation(stack, rest) : assemble(layoutOf(stack), rest);
    volume.info.warnings.insert(volume.info.warnings.begin(), warnings.begin(), warnings.end());
    QStringList segmentations;
    for (const Stack* const segmentation : segmentationsOf(stack, stacks)) segmentations += segmentation->paths();
    segmentations += structureSetsOf(stack, stacks, found);
    segmentations.removeDuplicates();
    for (const QString& path : segmentations) volume.info.segmentations.push_back(path.toStdString());
    return volume;
}

std::optional<Volume> readFolder(const StorePath& folder, const StorePath& opened, const OpenOptions& options) {
    const Listing listing = listFolder(folder, Depth::AllLevels, options.progress);
    if (!listing.hasDicom) return std::nullopt;
    const Survey found = survey(options.store, listing.paths, stage(options.progress, 0, surveyShare));
    const std::vector<Stack> stacks = stacksOf(found.images);
    // A folder of TIFF slices stays that when a stray DICOM file lies in it.
    const std::size_t slices = stacks.empty() ? listing.paths.size() : stacks.front().sliceCount();
    if (opened == folder && listing.pictures > 2 * slices) return std::nullopt;
    return readStack(found, stacks, {opened.key}, options);
}

/// Looks for the rest of a file's series in its folder. If it is there, offers it, or returns a warning.
Notices offerSeriesOf(const StorePath& path, const Stack& alone, const OpenOptions& options) {
    const Survey found = surveyAround(path, stage(options.progress, 0, surveyShare));
    const QString listedPath = (path.parent().canonical() / path.name()).key;
    for (const Stack& stack : stacksOf(found.images)) {
        QStringList paths = stack.paths();
        if (paths.size() < 2 || !paths.contains(listedPath)) continue;
        if (!options.mayAsk)
            return {"this is one of " + std::to_string(paths.size()) +
                    " files of a series; open its folder to see the whole series"};
        // Damaged slices go along, or choosing the series would hide them.
        for (const Unreadable* const lost : lostFrom(stack, found)) paths.append(lost->path.key);
        SeriesChoice whole{"The whole series: " + labelOf(stack), paths, 1},
            one{"Only this file: " + labelOf(alone), {path.key}, 1};
        describeDicomSeries(whole, middleFileOf(stack));
        describeDicomSeries(one, path);
        throw SeriesChoiceNeeded({whole, one});
    }
    return {};
}

std::optional<Volume> readPath(const StorePath& path, const OpenOptions& options) {
    if (path.isFolder()) return readFolder(path, path, options);
    if (!isDicomFile(path)) {
        if (beginsLikeDicom(firstBytes(path)))
            throw Error("this DICOM file was compressed as a whole; unpack it first");
        return std::nullopt;
    }
    if (isDicomDir(path.key)) return readFolder(path.parent(), path, options);

    const Survey found = survey(options.store, {path.key}, {});
    const std::vector<Stack> stacks = stacksOf(found.images);
    const Image* const image = stacks.size() == 1 ? &stacks[0].image() : nullptr;
    const bool mayBePart = image && ((image->frames == 1 && !image->segments) || !image->concatenationUid.isEmpty());
    return readStack(found, stacks, {path.key}, options,
                     mayBePart && !options.series ? offerSeriesOf(path, stacks[0], options) : Notices());
}

/// Discs and exports deal a long series out to several folders.
std::optional<Volume> readSeriesAcross(const QStringList& folders, const OpenOptions& options) {
    QStringList paths;
    QSet<QString> seriesUids;
    for (const QString& folder : folders) {
        const Listing listing = listFolder({options.store, folder}, Depth::AllLevels, options.progress);
        const auto first = std::ranges::find_if(listing.paths, [&](const QString& path) {
            return isDicomFile({options.store, path});
        });
        if (!listing.hasDicom || first == listing.paths.end()) return std::nullopt;
        const Survey sample = survey(options.store, {*first}, {});
        seriesUids += sample.images.empty() ? QString() : sample.images.front().seriesUid;
        if (seriesUids.size() > 1 || seriesUids.contains(QString())) return std::nullopt;
        paths += listing.paths;
    }
    const Survey found = survey(options.store, paths, stage(options.progress, 0, surveyShare));
    const std::vector<Stack> stacks = stacksOf(found.images);
    // Copies of one scan, or its repeats, are as many volumes as folders.
    if (stacks.size() != 1 || stacks.front().duplicates > 0 ||
        (options.wantsEachSeries && stacks.front().mostRepeats() == static_cast<std::size_t>(folders.size())))
        return std::nullopt;
    return readStack(found, stacks, folders, options);
}

std::optional<Volume> readPaths(const QStringList& picked, const OpenOptions& options) {
    if (StorePath{options.store, picked.front()}.isFolder()) return readSeriesAcross(picked, options);
    const bool hasDicom = std::ranges::any_of(picked, [&](const QString& path) {
        report(options.progress, 0);
        return isDicomFile({options.store, path});
    });
    if (!hasDicom) return std::nullopt;
    QStringList paths = picked;
    paths.removeDuplicates();
    for (const QString& path : paths)
        if (const StorePath file{options.store, path}; !file.exists())
            throw about(file, Error("does not exist; check its name and folder"));
    const Survey found = survey(options.store, paths, stage(options.progress, 0, surveyShare));
    const std::vector<Stack> stacks = stacksOf(found.images);
    std::vector<QStringList> groups = groupsOf(paths, found, stacks, options.wantsEachSeries && !options.series);
    if (groups.size() > 1)
        throw SeparateVolumes("these files are not the parts of one volume; open one of them", std::move(groups));

    Notices warnings;
    const std::size_t known = found.images.size() + found.unreadable.size() + found.structureSets.size();
    if (const std::size_t others = paths.size() - known; others > 0)
        warnings.push_back("DICOM files without images, such as reports and plans, are passed over: " +
                           std::to_string(others));
    return readStack(found, stacks, picked, options, warnings);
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
