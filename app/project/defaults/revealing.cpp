#include "app/project/defaults/revealing.hpp"

#include "app/project/appearance.hpp"
#include "app/project/defaults/presets.hpp"
#include "app/project/layers/geometry.hpp"

namespace voxray {
namespace {

/// Halfway from the solvent to the density at the atoms. Nothing unless those stand out, as they do not in a
/// difference map, or before the model is fitted.
std::optional<ValueRange> solventToContourOf(const Layer& map, const Layer& model) {
    const Field& field = *map.field();
    const std::vector<glm::vec3>& atoms = model.geometry()->positions;
    const glm::dmat4 voxelFromAtom = glm::inverse(map.placed().worldFromVoxel) * worldFromGeometry(model);
    std::vector<double> densities;
    for (std::size_t atom = 0; atom < atoms.size(); atom += 1 + atoms.size() / 500)
        if (const auto value = valueAt(field.volume, field.index, voxelFromAtom * glm::dvec4(atoms[atom], 1));
            value && std::isfinite(*value))
            densities.push_back(*value);
    if (densities.empty()) return {};
    std::ranges::sort(densities);
    const double typical = densities[densities.size() / 2], solvent = field.summary.quantile(0.5);
    if (typical <= field.summary.quantile(0.85)) return {};
    return ValueRange{solvent, (solvent + typical) / 2};
}

Layer asShellOfMap(Layer map, const ValueRange& toContour) {
    const glm::dvec3 blue{0.42, 0.70, 1};
    map = withTransfer(
        std::move(map),
        TransferFunction({{toContour.at(0.7), blue, 0}, {toContour.at(1), blue, 0.24}, {toContour.at(2), blue, 0.02}}));
    map.appearance.isoValue = toContour.high;
    return map;
}

} // namespace

void revealGeometry(std::span<Layer> layers, std::size_t firstNew) {
    if (std::ranges::none_of(layers, &Layer::holdsGeometry)) return;
    const auto model = std::ranges::find_if(
        layers, [](const Layer& layer) { return layer.holdsGeometry() && !layer.geometry()->atoms.empty(); });
    const bool hadGeometry = std::ranges::any_of(layers.first(firstNew), &Layer::holdsGeometry);
    for (Layer& layer : layers.subspan(hadGeometry ? firstNew : 0)) {
        if (!layer.kind().hasColourMap || layer.appearance.preset != presetFor(*layer.field())) continue;
        if (const auto toContour = model != layers.end() ? solventToContourOf(layer, *model) : std::nullopt) {
            layer = asShellOfMap(std::move(layer), *toContour);
        } else if (isUnderlay(layer) && layer.appearance.transfer.mostOpaque().opacity > 0.5) {
            const std::optional<ValueRange> window = layer.appearance.window;
            layer = withPreset(std::move(layer), "glass");
            layer.appearance.window = window;
        }
    }
}

} // namespace voxray
