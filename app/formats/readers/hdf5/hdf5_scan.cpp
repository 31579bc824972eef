#include "app/formats/placement.hpp"
#include "app/formats/readers/hdf5/hdf5_array.hpp"
#include "app/formats/readers/hdf5/scan_layouts.hpp"
#include "app/formats/scans/scan_formats.hpp"
#include "app/formats/series.hpp"
#include "app/formats/text.hpp"

#include <glm/trigonometric.hpp>

namespace voxray {
namespace {

/// It passes over the groups of other layouts, which may be vast.
Hdf5Outline outlineOfScan(const StorePath& path, const Progress& progress) {
    return outlineHdf5(path, hdf5ArrayAttributes() + QStringList{"NX_class", "axes"}, progress,
                       {"NX_class", "entry|tomo|^/exchange|^/(measurement|process|instrument|sample)$"});
}

struct ScanGroup {
    QByteArray path;
    const Hdf5Object* frames = nullptr;
    bool isDataExchange = false;
};

/// Largest first, so those whose frames cannot be reached come last.
std::vector<ScanGroup> scanGroupsIn(const Hdf5Outline& outline) {
    std::vector<ScanGroup> groups;
    for (const auto& [path, group] : outline.objects) {
        const Hdf5Object* const frames = group.members.contains("data") ? outline.find(path + "/data") : nullptr;
        if (frames == nullptr) continue;
        const bool areFrames = frames->isVolume() && frames->shape.size() == 3 && frames->shape[2] > 1;
        if (!areFrames && (!frames->shape.empty() || frames->obstacle.isEmpty())) continue;
        const ScanGroup found{path, frames, isDataExchangeGroup(outline, group)};
        if (!found.isDataExchange && !isNxTomoDetector(outline, group)) continue;
        // An NXdata group links to the frames and their keys, but only the detector has the rest.
        const auto same = std::ranges::find(groups, frames, &ScanGroup::frames);
        if (same == groups.end())
            groups.push_back(found);
        else if (path.contains("/instrument/"))
            *same = found;
    }
    std::ranges::stable_sort(groups, std::greater(), [](const ScanGroup& group) {
        return group.frames->shape.empty() ? 0 : productOf(group.frames->shape);
    });
    return groups;
}

/// Data Exchange may store sinograms, and then says "y:theta:x".
std::vector<AxisLabel> labelsOfScanFrames(const Hdf5Object& dataset) {
    const QStringList names = dataset.attributes["axes"].toString().remove(' ').split(':');
    if (names.size() != 3 || names.count("x") != 1 || names.count("y") != 1) return {};
    std::vector<AxisLabel> labels;
    for (const QString& name : names) labels.push_back({name == "x" || name == "y" ? name : "z"});
    return labels;
}

QString unitOfScanField(const Hdf5Object& dataset) {
    return dataset.attributes["units"].toString(dataset.attributes["unit"].toString()).trimmed();
}

} // namespace

Volume scanFramesOf(const Hdf5Outline& outline, const Hdf5Object& dataset, const OpenOptions& options) {
    VolumeInfo info{.format = "hdf5"};
    const std::vector<AxisRole> roles = assignAxes(dataset.shape, labelsOfScanFrames(dataset), info);
    placeDataset(outline, dataset, roles, info);
    describeDatasetValues(outline, dataset, roles, info);
    VoxelsOnDisk frames = hdf5OnDisk(outline, {dataset}, dataset.shape, roles, info, options);

    // Each read opens the file again, so it takes a slab of whole chunks and several megabytes.
    const std::size_t frameBytes = info.fieldBytes() / info.size.z, wantedBytes = 8 << 20;
    const std::size_t chunkDepth =
        dataset.chunkShape.empty() ? 1 : std::min(spatialPartOf(dataset.chunkShape, roles).z, info.size.z);
    const std::size_t depth = std::max<std::size_t>(wantedBytes / frameBytes / chunkDepth, 1) * chunkDepth;
    frames.chunkShape = {info.size.x, info.size.y, std::min<std::size_t>(depth, info.size.z)};
    // A quarter of the allowance caches slabs.
    OpenOptions sparing = options;
    sparing.allowance.memoryBytes = std::min(options.allowance.memoryBytes, 16 * depth * frameBytes);
    return streamedVolume({std::move(frames)}, sparing);
}

std::vector<double> scanNumbersAt(const Hdf5Outline& outline, const QByteArray& path) {
    const Hdf5Object* const dataset = outline.find(path);
    if (dataset == nullptr || !dataset->obstacle.isEmpty() || dataset->isUnwritten) return {};
    return readHdf5Numbers(outline, *dataset, dataset->shape);
}

std::optional<double> scanLengthAt(const Hdf5Outline& outline, const QByteArrayList& paths, Notices& warnings) {
    for (const QByteArray& path : paths) {
        const std::vector<double> numbers = scanNumbersAt(outline, path);
        const double length = numbers.empty() ? 0 : std::abs(numbers.front()); // upstream is negative
        if (!(length > 0 && length < 1e12)) continue;
        LengthUnit unit = lengthUnit(unitOfScanField(*outline.find(path)));
        if (!unit.metres) {
            // A pixel is between 0.1 and 500 µm, and no part of a scanner is within 5 mm of the next or 5 m away.
            const bool isDistance = path.endsWith("distance");
            unit = lengthUnit(path.endsWith("resolution")        ? "um"
                              : length < (isDistance ? 5 : 1e-4) ? "m"
                              : isDistance || length <= 0.5      ? "mm"
                                                                 : "um");
            if (!path.endsWith("resolution"))
                warnings.push_back("its " + inQuotes(path) + " has no known unit, and is taken to be in " +
                                   unit.symbol);
        }
        return length * *unit.metres * 1e3;
    }
    return std::nullopt;
}

std::vector<double> scanDegreesOf(const Hdf5Outline& outline, const Hdf5Object& angles) {
    std::vector<double> numbers = readHdf5Numbers(outline, angles, angles.shape);
    const QString unit = unitOfScanField(angles).toLower();
    if (!unit.isEmpty() && !unit.startsWith("deg") && !unit.startsWith("rad") && unit != "°")
        throw Error(angles.subject() + " is in " + inQuotes(unit) + ", which is no unit of angle");
    ValueRange range;
    for (const double angle : numbers)
        if (std::isfinite(angle)) range.include(angle);
    if (!(range.width() > 0)) throw Error(angles.subject() + " has no two angles that differ");
    // No scan spans only 7°.
    if (unit.startsWith("rad") || (unit.isEmpty() && range.width() < 7))
        for (double& angle : numbers) angle = glm::degrees(angle);
    return numbers;
}

namespace {

bool holdsHdf5Scan(const StorePath& file) {
    return isHdf5(file) && !scanGroupsIn(outlineOfScan(file, {})).empty();
}

std::optional<StoredScan> openHdf5Scan(const StorePath& file, const OpenOptions& options) {
    if (!isHdf5(file)) return std::nullopt;
    const Hdf5Outline outline = outlineOfScan(file, options.progress);
    const std::vector<ScanGroup> groups = scanGroupsIn(outline);
    if (groups.empty()) return std::nullopt;
    QStringList labels;
    std::vector<const Hdf5Object*> unreached;
    for (const ScanGroup& group : groups) {
        if (group.frames->shape.empty())
            unreached.push_back(group.frames);
        else
            labels.append(labelOf(group.path + "/data", group.frames->shape));
    }
    if (labels.isEmpty()) throw Error(obstaclesOf(unreached));
    Notices warnings;
    if (!unreached.empty()) warnings.push_back("another detector or scan is left out: " + obstaclesOf(unreached));
    const ScanGroup& group = groups[chooseSeries(labels, {file.key}, options, warnings)];
    StoredScan scan = (group.isDataExchange ? readDataExchange : readNxTomo)(outline, group.path, options);
    std::ranges::copy(warnings, std::back_inserter(scan.projections.info.warnings));
    return scan;
}

} // namespace

ScanFormat hdf5ScanFormat() {
    return {holdsHdf5Scan, openHdf5Scan};
}

} // namespace voxray
