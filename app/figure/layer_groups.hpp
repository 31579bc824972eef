#pragma once

#include "app/project/project.hpp"

#include <QRect>

// How a comparison divides the visible layers, and the picture.
namespace voxray {

/// Layers that are shown together, and what they are called there.
struct LayerGroup {
    std::vector<LayerId> layers;
    QString name;
    glm::dvec3 colour{1};

    bool operator==(const LayerGroup&) const = default;
};

/// The first plain scan that slices show, wherever it stands in the list. Null if there is none.
const Layer* underlayOf(const Project& project);

/// Whose window a slice gives and a drag changes: the selected layer if slices show it and it has one, or else the
/// underlay, or else the first such layer. Null if there is none.
const Layer* windowedLayerOf(const Project& project, std::optional<LayerId> selected);
bool showsWindow(const Layer& layer);

/// That layer alone.
LayerGroup groupOf(const Project& project, const Layer& layer);

/// One for each tile, or the two parts of each picture. None if the layers stay together, as one alone does.
std::vector<LayerGroup> layerGroupsOf(const Project& project);

constexpr bool dividesPictures(Split split) {
    return split == Split::Checkerboard || split == Split::Swipe;
}

/// The parts of a picture that show the second group.
std::vector<QRect> partsOfSecondGroup(const Comparison& comparison, QSize picture);

} // namespace voxray
