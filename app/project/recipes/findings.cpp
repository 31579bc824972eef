#include "app/project/recipes/findings.hpp"

#include "app/project/measures/wording.hpp"
#include "app/project/operations/calculate.hpp"
#include "app/project/recipes/suggestions.hpp"
#include "compute/volume/rows.hpp"
#include "compute/volume/thinnest_wall.hpp"

#include <unordered_set>

namespace voxray {
namespace {

VolumeField fieldShownOf(const Project& project, const Layer& layer, const DeviceSupply& device,
                         const Progress& progress) {
    Volume volume = volumeOfLayer(layer, device, stage(progress, 0, 0));
    const int timepoint = std::min(project.views.timepoint, volume.info.timepoints - 1);
    return {std::move(volume), {.timepoint = timepoint}};
}

struct LabelTally {
    std::size_t labels = 0;
    std::size_t voxels = 0;
};

LabelTally tallyOf(const VolumeField& labels, const Progress& progress) {
    std::unordered_set<double> seen;
    LabelTally tally;
    double last = 0;
    forEachRow(labels.volume, labels.field, progress, [&](const auto& row, int /*y*/, int /*z*/) {
        for (const auto element : row) {
            const auto id = static_cast<double>(realValue(element));
            if (!(id > 0)) continue;
            ++tally.voxels;
            if (std::exchange(last, id) != id) seen.insert(id);
        }
    });
    tally.labels = seen.size();
    return tally;
}

QString countInWords(std::size_t count, const QString& noun) {
    return QString::number(count) + ' ' + noun + (count == 1 ? "" : "s");
}

} // namespace

Finding objectCountOf(const Project& project, const Layer& objects, const DeviceSupply& device,
                      const Progress& progress) {
    return {countInWords(tallyOf(fieldShownOf(project, objects, device, progress), progress).labels, "object")};
}

Finding porosityOf(const Project& project, const Layer& pores, const Steps& steps, const QString& part,
                   const DeviceSupply& device, const Progress& progress) {
    const VolumeField shown = fieldShownOf(project, pores, device, progress);
    const LabelTally tally = tallyOf(shown, stage(progress, 0, 0.2));
    const QString count = QString("count(time(%1, %2))").arg(steps.filledIn(part)).arg(shown.field.timepoint + 1);
    const double whole = calculateOver(count, steps.operands, device, stage(progress, 0.2, 1)).number->real();
    if (whole == 0) return {"No material is above the threshold"};
    const double percent = 100 * static_cast<double>(tally.voxels) / whole;
    return {QString("Porosity %1 %, in %2").arg(QString::number(percent, 'g', 3), countInWords(tally.labels, "pore"))};
}

Finding thinnestWallIn(const Project& project, const Layer& map, const DeviceSupply& device, const Progress& progress) {
    const VolumeField shown = fieldShownOf(project, map, device, progress);
    const std::optional<Wall> wall = thinnestWallOf(shown, progress);
    if (!wall) return {"No material is above the threshold"};
    return {"Thinnest wall " +
                textOfLength(project, roundedToWithin(wall->thickness, shown.volume.info.shortestEdge() / 10)),
            shown.volume.info.worldFromVoxel * glm::dvec4(wall->middle, 1)};
}

} // namespace voxray
