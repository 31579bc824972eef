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
DeviceVolume maskOf(const Call& call, const Value& a) {
    return voxelsOf(call.workspace(), {.real = {Operation::IsTrue, {a.real}}, .grid = a.grid}, Storage{});
}

bool isLabelMap(const Value& a) {
    return a.voxels && a.voxels->info.semantics.content == Content::Labels;
}

/// Integers without a rescale, with 0 for NaN.
DeviceVolume idsOf(const Call& call, const Value& a) {
    Workspace& workspace = call.workspace();
    if (a.storage && a.storage->rescale == Rescale{}) return voxelsOf(workspace, a);
    const Term id = where({Operation::IsNan, {a.real}}, 0, a.real);
    const Term isWhole{Operation::Equal, {id - Term{Operation::Floor, {id}}, 0}};
    const ValueRange range = rangeOf(workspace, a.grid->info, where(isWhole, id, INFINITY));
    if (std::max(-range.low, range.high) > 0x1p53)
        throw Error("the labels of " + call.function.usage() + " must be whole numbers; make them with label(mask)");
    DeviceVolume ids = voxelsOf(workspace, {.real = id, .grid = a.grid}, Storage{labelTypeFor(range.low, range.high)});
    if (isLabelMap(a)) ids.info.semantics = a.voxels->info.semantics;
    return ids;
}

Function ofMask(std::string_view name, DeviceVolume (*function)(Workspace&, const DeviceVolume&)) {
    return {name, "mask", 1, 1, [=](const Call& call) {
                const Value a = call.realVolume(0);
                return Value::of(function(call.workspace(), maskOf(call, a)), a.grid->name);
            }};
}

Function byBall(std::string_view name, Morphology operation) {
    return {name, "mask, radius", 2, 2, [=](const Call& call) {
                const Value a = call.realVolume(0);
                const double radius = call.amount(1);
                const DeviceVolume input = isLabelMap(a) ? idsOf(call, a) : maskOf(call, a);
                return Value::of(morphed(call.workspace(), input, operation, radius), a.grid->name);
            }};
}

Value flooded(const Call& call) {
    std::vector<Value> values;
    for (std::size_t index = 0; index < call.arguments.size(); ++index) values.push_back(call.realVolume(index));
    Value heights{.real = values[0].real, .grid = commonGrid(values)};
    if (values.size() > 2) heights.real = where({Operation::IsTrue, {values[2].real}}, heights.real, NAN);
    Workspace& workspace = call.workspace();
    const DeviceVolume seeds = idsOf(call, values[1]);
    return Value::of(watershed(workspace, voxelsOf(workspace, heights, Storage{ElementType::Float32}), seeds),
                     heights.grid->name);
}

Value parted(const Call& call) {
    const Value a = call.realVolume(0);
    const double narrowing = call.arguments.size() > 1 ? call.amount(1) : usualNarrowing;
    if (narrowing > 1)
        throw Error("the second argument of split is the share by which a neck must narrow; give one from 0 to 1");
    return Value::of(splitObjects(call.workspace(), maskOf(call, a), narrowing), a.grid->name);
}

} // namespace

std::vector<Function> segmentingFunctions() {
    return {
        ofMask("label", labelComponents),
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
