#pragma once

#include "compute/device/device.hpp"
#include "compute/volume/field.hpp"

namespace voxray {

/// How a field's voxels become samples: bytes, 16-bit integers or floats, the types that images can filter.
struct SampleCoding {
    ElementType type = ElementType::UInt8; ///< unsigned or float
    bool flipsSign = false;                ///< the voxels are signed, and flipping their top bit makes them samples
    bool isConverted = false;              ///< the voxels are of another type, or too extreme to filter as they are
    double shift = 0;                      ///< sample = (stored − shift) × gain
    double gain = 1;

    bool operator==(const SampleCoding&) const = default;
};

SampleCoding sampleCodingOf(const Field& field);

/// Writes the samples of `stored` to the start of `samples`.
void encode(const SampleCoding& coding, const Array& stored, std::span<std::byte> samples);

/// The samples of a field that is on the device already: its own array, if they need no change.
std::shared_ptr<const Array> encodedOnDevice(const Device& device, const SampleCoding& coding, const Field& field);

} // namespace voxray
