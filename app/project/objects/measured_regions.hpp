// The numbers behind the object table and `stats`. Hidden voxels count in none of them.
#pragma once

#include "app/project/project.hpp"
#include "compute/objects/shapes.hpp"
#include "compute/volume/regions.hpp"

#include <QStringList>

namespace voxray {

/// One layer's values, in each of some regions.
struct ValuesInRegions {
    QString name;
    QString title; ///< which also says what is taken of the layer, and at which timepoint
    QString unit;
    std::vector<RegionStatistics> each;
};

/// One layer's regions at one timepoint: the objects of a label map, or else the whole volume and what the cuts leave.
struct MeasuredRegions {
    QString layer;
    int timepoint = 0;
    SharedLabels labels;
    std::shared_ptr<const std::vector<ObjectShape>> shapes; ///< null unless they are objects
    QStringList names;                                      ///< unless they are objects
    std::vector<ValuesInRegions> values;

    std::size_t size() const { return shapes ? shapes->size() : names.size(); }
};

using MeasuredLayers = std::vector<const Layer*>;

/// The layers whose values go with that one. First comes itself or, for labels, the one that they were made from or
/// else the first visible. Then come all other visible layers of values.
MeasuredLayers measuredLayersOf(const Project& project, const Layer& layer);

/// What the numbers of objects depend on, so that looking around or recolouring measures nothing again.
struct MeasuredPart {
    World world;
    std::vector<Layer> layers; ///< without payloads and appearances
    std::vector<std::shared_ptr<const Field>> fields;

    bool operator==(const MeasuredPart&) const = default;
};

MeasuredPart measuredPartOf(const Project& project);

/// For each of those timepoints. Labels that have no voxels then are left out.
std::vector<MeasuredRegions> measureObjects(const Layer& labels, const MeasuredLayers& values,
                                            std::span<const int> timepoints, const DeviceSupply& device,
                                            const Progress& progress = {});

MeasuredRegions measureVolume(const Project& project, const Layer& values, int timepoint, const DeviceSupply& device,
                              const Progress& progress = {});

} // namespace voxray
