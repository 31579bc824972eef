#pragma once

#include "compute/calculator/calculator.hpp"
#include "compute/volume/memory_source.hpp"
#include "tests/compute/support.hpp"

#include <random>

namespace voxray {

using Complex = std::complex<double>;

/// Calls `stored(voxel, field)` for each element.
template <class Stored> Volume madeVolume(const VolumeInfo& info, Stored stored) {
    Array voxels(info.type, {info.voxelCount() * info.fieldCount()});
    withElementType(info.type, [&]<class T>(T) {
        const HostEdit<T> edit = voxels.edit<T>();
        std::size_t next = 0;
        for (const FieldIndex field : fieldsOf(info))
            for (int z = 0; z < info.size.z; ++z)
                for (int y = 0; y < info.size.y; ++y)
                    for (int x = 0; x < info.size.x; ++x) {
                        const Complex value = stored(glm::ivec3(x, y, z), field);
                        if constexpr (std::is_arithmetic_v<T>) {
                            edit[next++] = static_cast<T>(value.real());
                        } else {
                            edit[next++] = T(value);
                        }
                    }
    });
    return volumeInMemory(info, std::move(voxels));
}

/// A volume of `valueAt(world)`.
template <class ValueAt> Volume volumeOfWorld(const VolumeInfo& info, ValueAt valueAt) {
    return madeVolume(info, [&](glm::ivec3 voxel, FieldIndex) {
        return valueAt(glm::dvec3(info.worldFromVoxel * glm::dvec4(voxel, 1)));
    });
}

inline Volume noise(const VolumeInfo& info, double low, double high, unsigned seed = 1) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<double> any(low, high);
    return madeVolume(info, [&](glm::ivec3, FieldIndex) { return Complex{any(random), any(random)}; });
}

/// The rescaled values of all fields.
inline std::vector<Complex> valuesOf(const Volume& volume) {
    std::vector<Complex> values;
    for (const FieldIndex field : fieldsOf(volume.info)) {
        const Array voxels = volume.source->read({.size = volume.info.size, .field = field});
        withElementType(voxels.type(), [&]<class T>(T) {
            for (const T element : voxels.read<T>())
                values.push_back(
                    Complex(static_cast<double>(std::real(element)), static_cast<double>(std::imag(element))) *
                        volume.info.rescale.slope +
                    volume.info.rescale.intercept);
        });
    }
    return values;
}

/// Turned, stretched unevenly, sheared and moved.
inline glm::dmat4 slantedGrid() {
    return {{0.6, 0.3, 0, 0}, {-0.4, 0.8, 0.1, 0}, {0.2, 0, 1.5, 0}, {-7, 3, 11, 1}};
}

/// The fastest device, made to copy even if it is a CPU, and so to run the kernels as a GPU does.
inline Device copyingDevice(bool hasDoubles = true) {
    DeviceInfo info = fastestDevice();
    info.kind = DeviceKind::Gpu;
    info.hasDoubles = info.hasDoubles && hasDoubles;
    return Device(info);
}

/// The inputs are named a, b, c and so on.
inline Calculation calculated(const std::string& text, const std::vector<Volume>& inputs = {},
                              const Device& device = testDevice()) {
    std::vector<std::string> names;
    while (names.size() < inputs.size()) names.emplace_back(1, static_cast<char>('a' + names.size()));
    return calculate(parseExpression(text, names), inputs, [&] { return device; });
}

inline double numberOf(const std::string& text, const std::vector<Volume>& inputs = {},
                       const Device& device = testDevice()) {
    return calculated(text, inputs, device).number.value().real();
}

inline Volume resultOf(const std::string& text, const std::vector<Volume>& inputs,
                       const Device& device = testDevice()) {
    return calculated(text, inputs, device).volume.value();
}

/// Infinite if the counts, or the places of NaN, differ.
inline double largestDifference(const std::vector<Complex>& one, const std::vector<Complex>& other) {
    const auto isGap = [](Complex value) { return std::isnan(value.real()) || std::isnan(value.imag()); };
    double largest = one.size() == other.size() ? 0 : INFINITY;
    for (std::size_t at = 0; at < std::min(one.size(), other.size()); ++at) {
        if (isGap(one[at]) != isGap(other[at])) return INFINITY;
        if (!isGap(one[at])) largest = std::max(largest, std::abs(one[at] - other[at]));
    }
    return largest;
}

} // namespace voxray

#define VERIFY_VALUES(volume, expected, tolerance)                                                                     \
    VERIFY_NEAR(voxray::largestDifference(voxray::valuesOf(volume), expected), 0, tolerance)
