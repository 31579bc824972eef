#pragma once

#include "compute/geometry/geometry.hpp"
#include "compute/volume/field.hpp"
#include "render/scene/label.hpp"
#include "render/scene/transfer_function.hpp"

#include <array>

namespace voxray {

enum class GeometryColouring { Plain, Own, Values, Direction, Element, Chain };

/// What a layer draws instead of its field. The layer gives it its opacity, the colours of its values, and the cuts.
struct RenderGeometry {
    std::shared_ptr<const Geometry> shape;
    glm::dmat4 worldFromShape{1};
    bool isShown = true;
    double radius = 0; ///< of its segments and balls beyond their own, in its own unit
    GeometryColouring colouring = GeometryColouring::Plain;
    glm::dvec3 colour{1}; ///< wherever the colouring gives none

    bool operator==(const RenderGeometry&) const = default;
};

/// A field and its classification, with nothing left to be chosen from the data.
struct RenderLayer {
    std::shared_ptr<const Field> field;
    SharedLabels labels;                                 ///< if the field holds indices into them
    std::array<std::shared_ptr<const Field>, 3> colours; ///< red, green and blue, if the field is their brightness
    glm::dmat4 worldFromVoxel{1};
    /// A hidden layer still counts for the extent and the step, so that showing it moves no sample, and it keeps its
    /// voxels on the device.
    bool isVisible = true;
    bool isCut = true;

    TransferFunction transfer;
    GradientOpacity gradientOpacity;
    double density = 1; ///< multiplies the optical depth that `transfer` gives
    double isoValue = 0;
    ValueRange greyRange{0, 1}; ///< black to white in a projection; else on cut faces, and for `colours`
    int colourMap = 0;          ///< which colours those greys take
    glm::dvec3 tint{1};         ///< multiplies the map's colours

    double gamma = 1;      ///< the map is read at the grey to this power
    bool isSigned = false; ///< 0 has the map's middle, and both tails count as high
    /// The values between its ends are left out of projections, and give no colour to another layer.
    std::optional<ValueRange> hidden;

    // Of the modes in which each layer is drawn by itself.
    double opacity = 1;
    bool isAdditive = true;  ///< else a projection covers what is beneath
    bool isOutlined = false; ///< only the borders of its labels are drawn

    bool isNearest = false;                ///< voxels are blocks: values in a projection, and labels in any mode
    bool showsThrough = false;             ///< also where others hide it, the fainter the deeper it lies
    std::optional<std::size_t> colouredBy; ///< the index of the layer whose colours it takes in 3D

    /// The field then only gives its extent, and is not visible.
    std::optional<RenderGeometry> geometry;

    bool holdsGeometry() const { return geometry.has_value(); }
    bool showsGeometry() const { return geometry && geometry->isShown; }
    bool isScalar() const { return !labels && !colours[0]; }

    /// How a projection shows a value.
    glm::dvec3 colourAt(double value) const;

    /// The field's volume, in its place.
    VolumeInfo placed() const;

    bool operator==(const RenderLayer&) const = default;
};

} // namespace voxray
