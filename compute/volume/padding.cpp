#include "compute/volume/padding.hpp"

#include "compute/parallel.hpp"
#include "compute/pyramid/pointwise_volume.hpp"
#include "compute/volume/channels.hpp"
#include "compute/volume/nearest_element.hpp"
#include "compute/volume/rows.hpp"

#include <mutex>

namespace voxray {
namespace {

/// The stored values that are padding. It is empty if the type has none of them.
template <class T> struct PaddingTest {
    explicit PaddingTest(const VolumeInfo& info) {
        const ValueRange& values = *info.semantics.padding;
        ValueRange stored;
        for (const double value : {values.low, values.high}) stored.include(info.rescale.storedOf(value));
        // Undoing the rescale rounds.
        if constexpr (std::is_integral_v<T>) stored = {std::ceil(stored.low - 1e-3), std::floor(stored.high + 1e-3)};
        if (stored.low > static_cast<double>(std::numeric_limits<T>::max()) ||
            stored.high < static_cast<double>(std::numeric_limits<T>::lowest()))
            return;
        low = nearestElement<T>(stored.low);
        high = nearestElement<T>(stored.high);
    }

    bool operator()(T element) const { return (element >= low) & (element <= high); }

    T low = 1;
    T high = 0;
};

struct PaddingCensus {
    ValueRange measured; ///< stored values
    bool occurs = false;
    bool fillsASlice = false;
};

template <class T> PaddingCensus paddingCensusOf(const Volume& volume, const Progress& progress) {
    const PaddingTest<T> isPadding(volume.info);
    PaddingCensus census;
    std::mutex mutex;
    const auto addSlice = [&, isPadding](std::span<const T> slice) {
        constexpr T highest = std::numeric_limits<T>::max(), lowest = std::numeric_limits<T>::lowest();
        T low = highest, high = lowest;
        unsigned char occurs = 0;
        for (const T element : slice) {
            const bool pads = isPadding(element);
            low = std::min(low, pads ? highest : element);
            high = std::max(high, pads ? lowest : element);
            occurs |= static_cast<unsigned char>(pads);
        }
        const std::lock_guard lock(mutex);
        census.occurs = census.occurs || occurs != 0;
        census.fillsASlice = census.fillsASlice || low > high;
        if (low <= high) census.measured.include({static_cast<double>(low), static_cast<double>(high)});
    };
    forEachField(volume.info, progress, [&](FieldIndex field, const Progress& part) {
        forEachSlab(volume, field, part, [&](const Array& slab, const VoxelBox& box) {
            const std::span<const T> voxels = slab.read<T>();
            const std::size_t length = voxels.size() / box.size.z;
            forEachInParallel(box.size.z, [&](std::size_t z) { addSlice(voxels.subspan(z * length, length)); });
        });
    });
    return census;
}

/// The volume with `fill` for its padding, in that one's type.
template <class T, class Result> Volume withPaddingAs(const Volume& volume, Result fill) {
    const auto replace = [isPadding = PaddingTest<T>(volume.info), fill](std::span<const Array> stored) {
        Array result(elementTypeOf<Result>(), stored.front().shape());
        std::ranges::transform(stored.front().read<T>(), result.edit<Result>().begin(),
                               [=](T element) { return isPadding(element) ? fill : static_cast<Result>(element); });
        return result;
    };
    std::vector<Volume> channels;
    for (int channel = 0; channel < volume.info.channels; ++channel) {
        VolumeInfo info = infoOfChannel(volume.info, channel);
        info.type = elementTypeOf<Result>();
        channels.push_back(pointwiseVolume(std::move(info), volume, {channel}, Interpolation::Linear, replace));
    }
    Volume result = joinedChannels(std::move(channels));
    result.info.isColour = volume.info.isColour;
    return result;
}

template <class T> Unpadded unpaddedOfType(Volume volume, const Progress& progress) {
    const PaddingCensus census = paddingCensusOf<T>(volume, progress);
    if (!census.occurs) {
        volume.info.semantics.padding.reset();
        return {std::move(volume)};
    }
    using Real = std::conditional_t<isWide(elementTypeOf<T>()), double, float>;
    Unpadded result{withPaddingAs<T>(volume, std::numeric_limits<Real>::quiet_NaN())};
    const Rescale& rescale = volume.info.rescale;
    const double lowest = rescale.slope > 0 ? census.measured.low : census.measured.high, airInHounsfield = -900;
    if (std::is_integral_v<T> && !census.fillsASlice && rescale.valueOf(lowest) < airInHounsfield)
        result.drawn = withPaddingAs<T>(volume, static_cast<T>(lowest));
    return result;
}

} // namespace

Unpadded unpadded(Volume volume, const Progress& progress) {
    if (!volume.info.semantics.padding) return {std::move(volume)};
    return withElementType(volume.info.type, [&]<class T>(T) {
        if constexpr (std::is_arithmetic_v<T>)
            return unpaddedOfType<T>(volume, progress);
        else
            return Unpadded{volume};
    });
}

} // namespace voxray
