#include "render/scene/transfer_function.hpp"

#include "compute/error.hpp"

#include <glm/common.hpp>

#include <cmath>
#include <set>
#include <string>

namespace voxray {

TransferFunction::TransferFunction(std::vector<TransferPoint> points) : points_(std::move(points)) {
    if (points_.empty()) throw Error("a transfer function needs at least one point");
    for (std::size_t index = 0; index < points_.size(); ++index) {
        const auto& [value, colour, opacity] = points_[index];
        const std::string name = "point " + std::to_string(index + 1);
        if (!std::isfinite(value)) throw Error(name + " has no finite value");
        for (const double fraction : {colour.r, colour.g, colour.b, opacity})
            if (!(fraction >= 0 && fraction <= 1)) throw Error(name + " has a colour or an opacity outside 0 to 1");
    }
    std::ranges::stable_sort(points_, {}, &TransferPoint::value);
}

TransferPoint TransferFunction::at(double value) const {
    const auto after = std::ranges::upper_bound(points_, value, {}, &TransferPoint::value);
    if (after == points_.begin()) return {value, after->colour, after->opacity};
    const TransferPoint& before = after[-1];
    if (after == points_.end()) return {value, before.colour, before.opacity};
    // Halved, so that the differences of the largest doubles stay finite.
    const double fraction = (value / 2 - before.value / 2) / (after->value / 2 - before.value / 2);
    return {value, glm::mix(before.colour, after->colour, fraction),
            std::lerp(before.opacity, after->opacity, fraction)};
}

double TransferFunction::highestOpacityWithin(const ValueRange& values) const {
    if (values.isEmpty()) return 0;
    double highest = std::max(at(values.low).opacity, at(values.high).opacity);
    for (auto point = std::ranges::upper_bound(points_, values.low, {}, &TransferPoint::value);
         point != points_.end() && point->value <= values.high; ++point)
        highest = std::max(highest, point->opacity);
    return highest;
}

const TransferPoint& TransferFunction::mostOpaque() const {
    // Of equals, the last: that is the dense end of a ramp.
    return *std::ranges::max_element(points_.rbegin(), points_.rend(), {}, &TransferPoint::opacity);
}

double TransferFunction::threshold() const {
    const auto rises = [](const TransferPoint& from, const TransferPoint& to) {
        return from.opacity == 0 && to.opacity > 0;
    };
    const auto foot = std::ranges::adjacent_find(points_, rises);
    return foot == points_.end() ? points_.front().value : foot->value;
}

TransferFunction TransferFunction::withThreshold(double value) const {
    const double old = threshold();
    std::vector<TransferPoint> moved = points_;
    for (TransferPoint& point : moved) point.value = value + (point.value - old);
    return TransferFunction(std::move(moved));
}

TransferFunction TransferFunction::spanning(const ValueRange& values) const {
    const ValueRange old = span();
    std::vector<TransferPoint> moved = points_;
    for (TransferPoint& point : moved)
        point.value = values.at(old.width() > 0 ? (point.value - old.low) / old.width() : 0);
    return TransferFunction(std::move(moved));
}

TransferFunction TransferFunction::recoloured(const std::function<glm::dvec3(double)>& colourAt) const {
    const ValueRange values = span();
    std::vector<TransferPoint> painted = points_;
    for (TransferPoint& point : painted)
        point.colour = colourAt(values.width() > 0 ? (point.value - values.low) / values.width() : 1);
    return TransferFunction(std::move(painted));
}

TransferFunction combined(const TransferFunction& one, const TransferFunction& other,
                          const std::function<TransferPoint(const TransferPoint&, const TransferPoint&)>& combine) {
    // Of a jump, `at` gives the upper side.
    const auto justBelow = [](const TransferFunction& transfer, double value) {
        const auto first = std::ranges::lower_bound(transfer.points(), value, {}, &TransferPoint::value);
        return first != transfer.points().end() && first->value == value ? *first : transfer.at(value);
    };
    std::set<double> values;
    for (const TransferFunction* transfer : {&one, &other})
        for (const TransferPoint& point : transfer->points()) values.insert(point.value);
    std::vector<TransferPoint> points;
    for (const double value : values) {
        points.push_back(combine(justBelow(one, value), justBelow(other, value)));
        const TransferPoint above = combine(one.at(value), other.at(value));
        if (above != points.back()) points.push_back(above);
    }
    return TransferFunction(std::move(points));
}

double factorAt(const GradientOpacity& points, double magnitude) {
    if (points.empty()) return 1;
    const auto after = std::ranges::upper_bound(points, magnitude, {}, &GradientPoint::magnitude);
    if (after == points.begin()) return after->factor;
    const GradientPoint& before = after[-1];
    if (after == points.end()) return before.factor;
    return std::lerp(before.factor, after->factor,
                     (magnitude - before.magnitude) / (after->magnitude - before.magnitude));
}

} // namespace voxray
