#include "render/raycaster/sample_coding.hpp"

#include "compute/algebra/fusion.hpp"

#include <cmath>

namespace voxray {

SampleCoding sampleCodingOf(const Field& field) {
    const VolumeInfo& info = field.volume.info;
    switch (info.type) {
    case ElementType::UInt8:
    case ElementType::UInt16: return {.type = info.type};
    // The signed image formats will not do: they read their two lowest numbers as the same.
    case ElementType::Int8: return {.type = ElementType::UInt8, .flipsSign = true, .shift = -128};
    case ElementType::Int16: return {.type = ElementType::UInt16, .flipsSign = true, .shift = -32768};
    default: break;
    }

    ValueRange stored;
    stored.include(info.rescale.storedOf(field.summary.range.low));
    stored.include(info.rescale.storedOf(field.summary.range.high));
    // Taking off the value nearest to zero keeps small differences between large numbers, and loses nothing else.
    const double shift = std::clamp(0.0, stored.low, stored.high);
    const double reach = std::max(stored.high - shift, shift - stored.low);
    const bool isTame = (reach == 0 || (reach > 1e-12 && reach < 1e12)) && std::abs(shift) <= 256 * reach;
    if (info.type == ElementType::Float32 && isTame) return {.type = ElementType::Float32};
    const double gain = reach > 0 ? std::ldexp(1.0, std::min(-std::ilogb(reach), 1000)) : 1;
    return {.type = ElementType::Float32, .isConverted = true, .shift = shift, .gain = gain};
}

void encode(const SampleCoding& coding, const Array& stored, std::span<std::byte> samples) {
    withElementType(stored.type(), [&]<class T>(T) {
        const std::span<const T> voxels = stored.read<T>();
        if constexpr (sizeof(T) <= 2) {
            using Sample = std::make_unsigned_t<T>;
            std::ranges::transform(voxels, reinterpret_cast<Sample*>(samples.data()),
                                   [](T voxel) { return static_cast<Sample>(voxel - std::numeric_limits<T>::min()); });
        } else {
            std::ranges::transform(voxels, reinterpret_cast<float*>(samples.data()), [&](T voxel) {
                return static_cast<float>((static_cast<double>(realValue(voxel)) - coding.shift) * coding.gain);
            });
        }
    });
}

std::shared_ptr<const Array> encodedOnDevice(const Device& device, const SampleCoding& coding, const Field& field) {
    // A gain may be beyond what a float holds.
    Workspace workspace(device, coding.isConverted ? Precision::Double : Precision::Single);
    const auto voxels = std::make_shared<const DeviceVolume>(workspace.take(field.volume, field.index));
    if (!coding.flipsSign && !coding.isConverted) return voxels->fields.front();
    Term stored = Term::stored(voxels);
    if (isComplex(voxels->info.type)) stored = {Operation::Hypot, {stored, Term::stored(voxels, 1)}};
    return store(workspace, holding(voxels->info, coding.type), {(stored - coding.shift) * coding.gain}).fields.front();
}

} // namespace voxray
