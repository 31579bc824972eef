#pragma once

#include "compute/volume/value_range.hpp"

#include <glm/vec3.hpp>

#include <functional>
#include <vector>

namespace voxray {

struct TransferPoint {
    double value = 0;
    glm::dvec3 colour{1};
    double opacity = 0; ///< of a depth of one shortest voxel edge

    bool operator==(const TransferPoint&) const = default;
};

/// Colour and opacity by value: linear between its points, and constant beyond them.
class TransferFunction {
public:
    /// Clear everywhere.
    TransferFunction() : points_(1) {}

    /// Sorts the points by value; two at one value make a jump. Throws `Error` if there are none, a value is not
    /// finite, or a colour or an opacity lies outside 0 to 1.
    explicit TransferFunction(std::vector<TransferPoint> points);

    const std::vector<TransferPoint>& points() const { return points_; }
    TransferPoint at(double value) const;
    double highestOpacityWithin(const ValueRange& values) const;
    const TransferPoint& mostOpaque() const;

    /// Where the opacity first rises from zero; the first point's value if it never does.
    double threshold() const;
    /// The same curve, moved along the values.
    TransferFunction withThreshold(double value) const;

    /// From the first point to the last.
    ValueRange span() const { return {points_.front().value, points_.back().value}; }
    /// The same curve, moved and stretched to that span.
    TransferFunction spanning(const ValueRange& values) const;
    /// The same opacities, with each point's colour from its fraction of the span.
    TransferFunction recoloured(const std::function<glm::dvec3(double fraction)>& colourAt) const;

    bool operator==(const TransferFunction&) const = default;

private:
    std::vector<TransferPoint> points_;
};

/// What `combine` makes of the two at each value where either has a point. Where either jumps, so does the result.
TransferFunction combined(const TransferFunction& one, const TransferFunction& other,
                          const std::function<TransferPoint(const TransferPoint&, const TransferPoint&)>& combine);

struct GradientPoint {
    double magnitude = 0; ///< in values for each of the volume's own units of length
    double factor = 1;    ///< on the opacity, from 0 to 1

    bool operator==(const GradientPoint&) const = default;
};

/// Ascending points: linear between them, and constant beyond. With none, the gradient does not count.
using GradientOpacity = std::vector<GradientPoint>;

double factorAt(const GradientOpacity& points, double magnitude);

} // namespace voxray
