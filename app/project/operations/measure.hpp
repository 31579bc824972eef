#pragma once

#include "app/project/project.hpp"
#include "compute/device/device.hpp"
#include "compute/volume/regions.hpp"

#include <QStringList>

namespace voxray {

struct StatisticsRow {
    QString region;
    QString layer; ///< whose region it is
    std::optional<LabelId> label;
    RegionStatistics statistics;
    QString measured;    ///< the layer whose values they are; empty if the project has labels alone
    QString unitOfValue; ///< empty if its file names none
};

struct StatisticsTable {
    QString unit; ///< of length
    std::vector<StatisticsRow> rows;
};

/// Of the selected layer's values: over its volume, within the cuts, and under each label of the visible label maps.
/// For a layer of labels, the values are those that it was made from, or else the first visible. Hidden voxels do not
/// count.
StatisticsTable statisticsOf(const Project& project, std::size_t selected, const DeviceSupply& device,
                             const Progress& progress = {});

/// The same, followed by the rows of each other visible layer of values.
StatisticsTable statisticsOfAll(const Project& project, std::size_t selected, const DeviceSupply& device,
                                const Progress& progress = {});

/// Whether a layer that is taken as values may well be a label map, whose numbers mean nothing when averaged.
bool mayHoldLabels(const Layer& layer);

/// With tabs, as spreadsheets take it from the clipboard.
QString textOfTable(const StatisticsTable& table);

} // namespace voxray
