// The functions that find objects in masks, and measure or reshape them.
#include "compute/algebra/totals.hpp"
#include "compute/calculator/functions.hpp"
#include "compute/error.hpp"
#include "compute/filters/connected_components.hpp"
#include "compute/segmentation/distance.hpp"
#include "compute/segmentation/morphology.hpp"
#include "compute/segmentation/numbering.hpp"
#include "compute/segmentation/split.hpp"
#include "compute/segmentation/thickness.hpp"
#include "compute/segmentation/watershed.hpp"

namespace voxray {
namespace {

/// Bytes, each 0 or 1.
Value maskOf(const Value& a) {
    return {.real = {Operation::IsTrue, {a.real}}, .grid = a.grid, .storage = Storage{}};
}

/// Integers without a rescale, with 0 for NaN.
Value idsOf(const Call& call, const Value& a) {
    if (a.storage && a.storage->rescale == Rescale{}) return a;
    const Term id = where({Operation::IsNan, {a.real}}, 0, a.real);
    const Term isWhole{Operation::Equal, {id - Term{Operation::Floor, {id}}, 0}};
    const ValueRange range = rangeOf(call.workspace(), a.grid->info, where(isWhole, id, INFINITY));
    if (std::max(-range.low, range.high) > 0x1p53)
        throw Error("the labels of " + call.function.usage() + " must be whole numbers; make them with label(mask)");
    return {.real = id, .grid = a.grid, .storage = Storage{labelTypeFor(range.low, range.high)}};
}

Function ofMask(std::string_view name, DeviceVolume (*function)(Workspace&, const DeviceVolume&)) {
    return {name, "mask", 1, 1, [=](const Call& call) {
                const Value a = call.realVolume(0);
                return Value::of(function(call.workspace(), voxelsOf(call.workspace(), maskOf(a))), a.grid->name);
            }};
}

Function ofComponents(std::string_view name, ComponentProperty property) {
    return {name, "mask", 1, 1, [=](const Call& call) {
                const Value a = call.realVolume(0);
                const DeviceVolume mask = voxelsOf(call.workspace(), maskOf(a));
                const Value result = Value::of(describeComponents(call.workspace(), mask, property), a.grid->name);
                return property == ComponentProperty::IsLargest ? maskOf(result) : result;
            }};
}

Function byBall(std::string_view name, Morphology operation) {
    return {name, "mask, radius", 2, 2, [=](const Call& call) {
                const Value a = call.realVolume(0);
                const double radius = call.amount(1);
                const bool isLabelMap = a.voxels && a.voxels->info.semantics.content == Content::Labels;
                DeviceVolume input = voxelsOrStreamOf(call.workspace(), isLabelMap ? idsOf(call, a) : maskOf(a));
                if (isLabelMap) input.info.semantics = a.voxels->info.semantics;
                return Value::of(morphed(call.workspace(), input, operation, radius), a.grid->name);
            }};
}

Value flooded(const Call& call) {
    std::vector<Value> values;
    for (std::size_t index = 0; index < call.arguments.size(); ++index) values.push_back(call.realVolume(index));
    Value heights{.real = values[0].real, .grid = commonGrid(values)};
    if (values.size() > 2) heights.real = where({Operation::IsTrue, {values[2].real}}, heights.real, NAN);
    Workspace& workspace = call.workspace();
    const DeviceVolume seeds = voxelsOf(workspace, idsOf(call, values[1]));
    return Value::of(watershed(workspace, voxelsOf(workspace, heights, Storage{ElementType::Float32}), seeds),
                     heights.grid->name);
}

Value parted(const Call& call) {
    const Value a = call.realVolume(0);
    const double narrowing = call.arguments.size() > 1 ? call.amount(1) : usualNarrowing;
    if (narrowing > 1)
        throw Error("the second argument of split is the share by which a neck must narrow; give one from 0 to 1");
    return Value::of(splitObjects(call.workspace(), voxelsOf(call.workspace(), maskOf(a)), narrowing), a.grid->name);
}

} // namespace

std::vector<Function> segmentingFunctions() {
    return {
        ofMask("label", labelComponents),
        ofComponents("largest_piece", ComponentProperty::IsLargest),
        ofComponents("piece_size", ComponentProperty::Size),
        ofMask("distance", distanceTransform),
        byBall("erode", Morphology::Erosion),
        byBall("dilate", Morphology::Dilation),
        byBall("opening", Morphology::Opening),
        byBall("closing", Morphology::Closing),
        ofMask("fill_holes", [](Workspace& workspace, const DeviceVolume& mask) { return fillHoles(workspace, mask); }),
        {"watershed", "a, seeds, mask", 2, 3, flooded},
        {"split", "mask", 1, 2, parted},
        ofMask("thickness", localThickness)};
}

} // namespace voxray
