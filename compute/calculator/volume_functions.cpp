// The functions that need whole volumes, and so end a fused kernel.
#include "compute/calculator/functions.hpp"
#include "compute/error.hpp"
#include "compute/filters/background.hpp"
#include "compute/filters/denoising.hpp"
#include "compute/filters/fft.hpp"
#include "compute/filters/gaussian.hpp"
#include "compute/filters/gradient.hpp"
#include "compute/filters/median.hpp"
#include "compute/filters/resample.hpp"
#include "compute/registration/drift.hpp"

namespace voxray {
namespace {

using Filter = std::function<DeviceVolume(const DeviceVolume&)>;

/// Applies a filter of real volumes to each part of a value.
Value partByPart(const Value& a, const std::function<DeviceVolume(const Value&)>& filter) {
    const auto through = [&](const Value& part) { return Value::of(filter(part), a.grid->name); };
    if (!a.imaginary) return through(a);
    const Value real = through({.real = a.real, .grid = a.grid});
    return {real.real, through({.real = *a.imaginary, .grid = a.grid}).real, real.grid};
}

Storage working(const Call& call) {
    return {call.workspace().realType()};
}

/// For a filter that takes the working precision, and a streamed volume too.
Value locallyFiltered(const Call& call, const Value& a, const Filter& filter) {
    return partByPart(
        a, [&](const Value& part) { return filter(voxelsOrStreamOf(call.workspace(), part, working(call))); });
}

/// For voxels in the working precision that a smaller storage holds. They go there if they are the result.
Value fitting(Value value, const std::optional<Storage>& storage) {
    if (storage) value.voxels.reset();
    value.storage = storage;
    return value;
}

/// For a filter whose result is in the unit of its argument.
DeviceVolume inUnitOf(const Value& argument, DeviceVolume result) {
    if (argument.voxels) result.info.semantics.unit = argument.voxels->info.semantics.unit;
    return result;
}

Value smoothed(const Call& call) {
    if (call.arguments.size() == 3) throw Error("give one sigma, or one for each of the three axes");
    const glm::dvec3 sigma = call.arguments.size() == 2 ? glm::dvec3(call.amount(1))
                                                        : glm::dvec3(call.amount(1), call.amount(2), call.amount(3));
    return locallyFiltered(call, call.volume(0), [&](const DeviceVolume& part) {
        return inUnitOf(call[0], gaussian(call.workspace(), part, sigma));
    });
}

Value medianFiltered(const Call& call) {
    const double radius = call.amount(1);
    const auto filter = [&](const DeviceVolume& part) { return median(call.workspace(), part, radius); };
    return fitting(locallyFiltered(call, call.realVolume(0), filter), call[0].storage);
}

Value slope(const Call& call) {
    return locallyFiltered(call, call.realVolume(0),
                           [&](const DeviceVolume& part) { return gradientMagnitude(call.workspace(), part); });
}

Value denoised(const Call& call) {
    const double sigma = call.amount(1);
    return locallyFiltered(call, call.realVolume(0), [&](const DeviceVolume& part) {
        const double contrast = call.arguments.size() > 2 ? call.amount(2) : 3 * noiseLevelOf(call.workspace(), part);
        return inUnitOf(call[0], bilateral(call.workspace(), part, sigma, contrast));
    });
}

Value estimatedBackground(const Call& call) {
    const double radius = call.amount(1);
    return locallyFiltered(call, call.realVolume(0), [&](const DeviceVolume& part) {
        return inUnitOf(call[0], backgroundOf(call.workspace(), part, radius));
    });
}

Function resampling(std::string_view name, Interpolation asked) {
    return {name, "b, a", 2, 2, [=](const Call& call) {
                const Grid grid = *call.volume(1).grid;
                const Value b = call.volume(0);
                const bool holdsLabels = b.voxels && b.voxels->info.semantics.content == Content::Labels;
                const Interpolation interpolation = holdsLabels ? Interpolation::Nearest : asked;
                Value result = partByPart(b, [&](const Value& part) {
                    return resampledOnto(call.workspace(), voxelsOf(call.workspace(), part), grid.info, interpolation);
                });
                result.grid->name = grid.name;
                if (result.storage) return result;
                const bool keepsValues = interpolation == Interpolation::Nearest && b.storage && b.storage->holds(0);
                return fitting(result, keepsValues ? b.storage : std::nullopt);
            }};
}

Function transform(std::string_view name, FftDirection direction) {
    return {name, "a", 1, 1, [=](const Call& call) {
                Workspace& workspace = call.workspace();
                Value a = call.volume(0);
                a.voxels.reset(); // it works in place, so it needs a copy
                const DeviceVolume copy = voxelsOf(workspace, a, Storage{workspace.complexType()});
                Fft fft(workspace.device(), copy.info.type, copy.info.size, direction);
                for (const std::shared_ptr<const Array>& field : copy.fields)
                    fft.transform(*std::const_pointer_cast<Array>(field), direction);
                return Value::of(copy, a.grid->name);
            }};
}

Function shifting(std::string_view name, int roundsUp) {
    return {name, "a", 1, 1, [=](const Call& call) {
                const Value a = call.volume(0);
                const glm::ivec3 shift = (a.grid->info.size + roundsUp) / 2;
                return Value::of(rolled(call.workspace(), voxelsOf(call.workspace(), a), shift), a.grid->name);
            }};
}

Value withoutDrift(const Call& call) {
    const Value a = call.realVolume(0);
    const double channel = call.arguments.size() > 1 ? call.amount(1) : 1;
    if (channel < 1 || channel > a.grid->info.channels || channel != std::floor(channel))
        throw Error("the second argument of correct_drift is the channel to go by, counted from 1");
    Workspace& workspace = call.workspace();
    const Volume series = workspace.give(voxelsOf(workspace, a));
    const std::vector<Registration> drift = driftOf(workspace.device(), series, static_cast<int>(channel) - 1,
                                                    Motion::Rigid, {}, [&](double) { workspace.report(); });
    for (const Notice& doubt : doubtsAboutDrift(drift)) workspace.warn(doubt);
    const bool holdsLabels = series.info.semantics.content == Content::Labels;
    return Value::of(
        movedOnto(workspace, series, series.info, drift, holdsLabels ? Interpolation::Nearest : Interpolation::Linear),
        a.grid->name);
}

} // namespace

std::vector<Function> volumeFunctions() {
    return {{"gaussian", "a, sigma", 2, 4, smoothed},
            {"median", "a, radius", 2, 2, medianFiltered},
            {"bilateral", "a, sigma, contrast", 2, 3, denoised},
            {"background", "a, radius", 2, 2, estimatedBackground},
            {"gradient", "a", 1, 1, slope},
            resampling("resample", Interpolation::Linear),
            resampling("resample_nearest", Interpolation::Nearest),
            {"correct_drift", "a, channel", 1, 2, withoutDrift},
            transform("fft", FftDirection::Forward),
            transform("ifft", FftDirection::Inverse),
            shifting("fftshift", 0),
            shifting("ifftshift", 1)};
}

} // namespace voxray
