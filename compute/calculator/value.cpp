#include "compute/calculator/value.hpp"

#include "compute/array/host_memory.hpp"
#include "compute/error.hpp"
#include "compute/filters/resample.hpp"
#include "compute/volume/nearest_element.hpp"

#include <algorithm>
#include <charconv>

namespace voxray {
namespace {

template <class... Format> std::string charsOf(double number, Format... format) {
    std::array<char, 64> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number, format...).ptr};
}

std::string textOfReal(double number) {
    if (std::isnan(number)) return "nan";
    const bool isEveryday = std::abs(number) >= 1e-4 && std::abs(number) < 1e17;
    return isEveryday ? charsOf(number, std::chars_format::fixed) : charsOf(number + 0.0);
}

std::string joinedByTimes(glm::dvec3 sides, int digits) {
    const auto text = [&](int axis) { return charsOf(sides[axis], std::chars_format::general, digits); };
    return text(0) + "×" + text(1) + "×" + text(2);
}

int commonCount(int one, int other, const std::string& what, const std::string& pick) {
    if (one == other || one == 1 || other == 1) return std::max(one, other);
    throw Error("one side has " + std::to_string(one) + ' ' + what + " and the other " + std::to_string(other) +
                "; pick one, as in " + pick + "(a, 1)");
}

void join(Grid& grid, const Grid& other) {
    VolumeInfo& info = grid.info;
    if (!isSameGrid(info, other.info)) {
        const std::string own = describeGrid(info), theirs = describeGrid(other.info);
        const std::string how = own == theirs ? "both have " + own + ", but in other places or directions"
                                              : grid.name + " has " + own + ", and " + other.name + " has " + theirs;
        throw Error("the volumes are on different grids: " + how + "; write resample(" + other.name + ", " + grid.name +
                    ") in place of " + other.name);
    }
    if (other.info.channels > info.channels) info.isColour = other.info.isColour;
    if (other.info.timepoints > info.timepoints) info.timeStep = other.info.timeStep;
    info.channels = commonCount(info.channels, other.info.channels, "channels", "channel");
    info.timepoints = commonCount(info.timepoints, other.info.timepoints, "timepoints", "time");
}

} // namespace

bool Storage::holds(double value) const {
    const double stored = rescale.storedOf(value);
    return isInteger(type) && stored == std::floor(stored) && rescale.valueOf(stored) == value &&
           withElementType(type, [&]<class T>(T) { return isInRangeOf<T>(stored); });
}

Value Value::of(std::complex<double> number) {
    return {number.real(), number.imag() != 0 ? std::optional<Term>(number.imag()) : std::nullopt};
}

Value Value::of(DeviceVolume volume, std::string name) {
    const auto voxels = std::make_shared<const DeviceVolume>(std::move(volume));
    const VolumeInfo& info = voxels->info;
    Value value{.real = Term::rescaled(voxels), .grid = Grid{info, std::move(name)}, .voxels = voxels};
    if (isComplex(info.type)) value.imaginary = Term::rescaled(voxels, 1);
    if (isInteger(info.type)) value.storage = {info.type, info.rescale};
    return value;
}

std::optional<std::complex<double>> Value::number() const {
    const std::optional<double> x = real.number(), y = imaginary.value_or(0).number();
    return !grid && x && y ? std::optional(std::complex(*x, *y)) : std::nullopt;
}

std::vector<Term> Value::parts() const {
    return imaginary ? std::vector{real, *imaginary} : std::vector{real};
}

std::optional<Grid> commonGrid(std::span<const Value> values) {
    std::optional<Grid> grid;
    for (const Value& value : values) {
        if (grid && value.grid) join(*grid, *value.grid);
        if (!grid) grid = value.grid;
    }
    return grid;
}

std::optional<Storage> commonStorage(std::span<const Value> values) {
    const auto first =
        std::ranges::find_if(values, [](const Value& value) { return value.storage && !value.number(); });
    if (first == values.end()) return std::nullopt;
    const auto fits = [&](const Value& value) {
        return value.number() ? !value.imaginary && first->storage->holds(value.number()->real())
                              : value.storage == first->storage;
    };
    return std::ranges::all_of(values, fits) ? first->storage : std::nullopt;
}

DeviceVolume voxelsOrStreamOf(Workspace& workspace, const Value& value, std::optional<Storage> storage) {
    if (value.voxels && (!storage || *storage == Storage{value.voxels->info.type, value.voxels->info.rescale}))
        return *value.voxels;
    if (!storage)
        storage = value.storage.value_or(Storage{value.imaginary ? workspace.complexType() : workspace.realType()});
    std::vector<Term> parts = value.parts();
    parts.resize(isComplex(storage->type) ? 2 : 1);
    return store(workspace, holding(value.grid->info, storage->type, storage->rescale), parts);
}

DeviceVolume voxelsOf(Workspace& workspace, const Value& value, std::optional<Storage> storage) {
    DeviceVolume voxels = voxelsOrStreamOf(workspace, value, storage);
    if (!voxels.streamed) return voxels;
    const VolumeInfo& info = voxels.info;
    const std::size_t bytesEach = sizeInBytes(info.type) + 2 * sizeInBytes(workspace.realType());
    const double bytes = static_cast<double>(info.voxelCount() * bytesEach) * info.fieldCount();
    throw Error("this function cannot work slab by slab, and needs at least " + describeBytes(bytes) +
                    " of memory, where " + describeBytes(static_cast<double>(workspace.device().memoryLimit())) +
                    " must do for the whole expression",
                Remedy::MoreMemory, "take a part of the volume");
}

std::string describeGrid(const VolumeInfo& info) {
    return joinedByTimes(info.size, 10) + " voxels of " + joinedByTimes(info.spacing(), 5) +
           (info.unit.empty() ? "" : ' ' + info.unit);
}

std::string textOfNumber(std::complex<double> number) {
    if (number.imag() == 0) return textOfReal(number.real());
    return textOfReal(number.real()) + (number.imag() < 0 ? '-' : '+') + textOfReal(std::abs(number.imag())) + 'j';
}

} // namespace voxray
