#include "app/project/layers/colour.hpp"
#include "app/project/layers/labels.hpp"
#include "app/project/layers/values.hpp"

namespace voxray {

std::span<const LayerKind* const> layerKinds() {
    static const std::array all{&valuesKind, &labelsKind, &colourKind};
    return all;
}

} // namespace voxray
