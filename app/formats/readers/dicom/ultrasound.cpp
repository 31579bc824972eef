#include "app/formats/readers/dicom/image.hpp"

namespace voxray::dicom {

std::optional<glm::dvec2> spacingOfRegions(const DataSet& data, Image& image) {
    constexpr double centimetres = 3, seconds = 4;
    std::optional<glm::dvec2> spacing;
    bool hasTrace = false, exceedsPicture = false;
    for (const DataSet& region : data.items(Tag::SequenceOfUltrasoundRegions)) {
        const auto pair = [&](Tag x, Tag y) {
            return glm::dvec2(region.hint(x).value_or(0), region.hint(y).value_or(0));
        };
        const glm::dvec2 units = pair(Tag::PhysicalUnitsXDirection, Tag::PhysicalUnitsYDirection);
        const glm::dvec2 own = 10.0 * glm::abs(pair(Tag::PhysicalDeltaX, Tag::PhysicalDeltaY));
        hasTrace = hasTrace || units.x == seconds;
        if (units != glm::dvec2(centimetres) || !isLength(own.x) || !isLength(own.y)) continue;
        if (spacing && glm::length(own / *spacing - 1.0) > 1e-3) {
            image.warnings.emplace_back("its ultrasound regions differ in scale, so no one pixel spacing holds");
            return std::nullopt;
        }
        spacing = own;
        const glm::dvec2 reach =
            pair(Tag::RegionLocationMaxX1, Tag::RegionLocationMaxY1) / glm::dvec2(image.format.size);
        exceedsPicture = exceedsPicture || std::max(reach.x, reach.y) > 1.1;
    }
    if (spacing && hasTrace)
        image.warnings.emplace_back("its pixel spacing holds for the anatomy, not for the traces over time beside it");
    if (exceedsPicture)
        image.warnings.emplace_back("its ultrasound region is larger than the picture; if that was shrunk, the stated "
                                    "pixel spacing is too small");
    return spacing;
}

} // namespace voxray::dicom
