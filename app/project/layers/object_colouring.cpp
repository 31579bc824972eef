#include "app/project/layers/object_colouring.hpp"

#include "render/scene/colour_map.hpp"

namespace voxray {

std::uint8_t ObjectColouring::levelOf(double value) const {
    if (!std::isfinite(value)) return 0;
    const double fraction = range.width() > 0 ? std::clamp((value - range.low) / range.width(), 0.0, 1.0) : 0.5;
    return static_cast<std::uint8_t>(1 + std::lround(254 * fraction));
}

SharedColouring colouringBy(const QString& column) {
    return std::make_shared<const ObjectColouring>(ObjectColouring{column});
}

glm::dvec3 colourOfLevel(std::uint8_t level) {
    static const ColourMap& viridis = colourMaps()[indexOfColourMap("viridis")];
    const double darkest = 0.15; // below that, objects would be lost on a black ground
    return level == 0 ? glm::dvec3(0.5) : viridis.at(std::lerp(darkest, 1.0, (level - 1) / 254.0));
}

SharedLabels ColouredLabels::at(int timepoint, const SharedLabels& labels, const ObjectColouring& colouring) {
    if (colouring.levels.empty()) return labels;
    const std::size_t wanted = std::min<std::size_t>(timepoint, colouring.levels.size() - 1);
    const std::lock_guard lock(mutex_);
    if (coloured_ && timepoint_ == wanted) return coloured_;
    const std::vector<std::uint8_t>& levels = colouring.levels[wanted];
    std::vector<Label> coloured = *labels;
    // A label may have been painted since.
    for (std::size_t index = 0; index < coloured.size(); ++index)
        coloured[index].colour = colourOfLevel(index < levels.size() ? levels[index] : 0);
    timepoint_ = wanted;
    return coloured_ = std::make_shared<const std::vector<Label>>(std::move(coloured));
}

} // namespace voxray
