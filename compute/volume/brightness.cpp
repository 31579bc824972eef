#include "compute/pyramid/pointwise_volume.hpp"
#include "compute/volume/derived.hpp"

#include <algorithm>

namespace voxray {

Volume brightnessOf(const Volume& colours) {
    VolumeInfo info = colours.info;
    info.channels = 1;
    info.semantics = {};
    return pointwiseVolume(
        std::move(info), colours, {0, 1, 2}, Interpolation::Linear, [](std::span<const Array> channels) {
            return withElementType(channels.front().type(), [&]<class T>(T) {
                Array brightest = Array::copyOf(channels.front().read<T>(), channels.front().shape());
                const auto brighter = [](T one, T other) { return realValue(one) < realValue(other) ? other : one; };
                for (const Array& channel : channels.subspan(1)) {
                    const HostEdit<T> edit = brightest.edit<T>();
                    std::ranges::transform(edit.span(), channel.read<T>(), edit.begin(), brighter);
                }
                return brightest;
            });
        });
}

} // namespace voxray
