#include "app/project/layer_order.hpp"

#include "app/project/keyframes.hpp"

namespace voxray {

void moveLayer(Project& project, std::size_t from, std::size_t to) {
    std::vector<Layer>& layers = project.layers;
    Layer moved = std::move(layers.at(from));
    layers.erase(layers.begin() + static_cast<std::ptrdiff_t>(from));
    layers.insert(layers.begin() + static_cast<std::ptrdiff_t>(std::min(to, layers.size())), std::move(moved));

    std::vector<LayerId> order(layers.size());
    std::ranges::transform(layers, order.begin(), &Layer::id);
    changeKeyframes(project, [&](Project& state) {
        std::ranges::stable_sort(state.layers, {},
                                 [&](const Layer& layer) { return std::ranges::find(order, layer.id); });
    });
}

} // namespace voxray
