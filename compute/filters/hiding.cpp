#include "compute/filters/hiding.hpp"

#include "compute/algebra/fusion.hpp"
#include "compute/filters/pieces.hpp"
#include "compute/volume/nearest_element.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace voxray {
namespace {

constexpr int stencilSide = 2048;

/// Sets the pixels whose centres the outline, which is given in pixels, winds around.
Array stencilOf(const std::vector<glm::dvec2>& outline) {
    Array stencil(ElementType::UInt8, {stencilSide, stencilSide});
    const HostEdit<std::uint8_t> pixels = stencil.edit<std::uint8_t>();
    std::vector<std::pair<std::ptrdiff_t, int>> crossings; // a column, and which way the outline passes before it
    for (std::ptrdiff_t row = 0; row < stencilSide; ++row) {
        const double y = static_cast<double>(row) + 0.5;
        crossings.clear();
        glm::dvec2 from = outline.back();
        for (const glm::dvec2 to : outline) {
            if ((from.y <= y) != (to.y <= y))
                crossings.emplace_back(std::lround(glm::mix(from.x, to.x, (y - from.y) / (to.y - from.y))),
                                       to.y > from.y ? 1 : -1);
            from = to;
        }
        std::ranges::sort(crossings);
        const auto rowStart = pixels.begin() + row * stencilSide;
        int winding = 0;
        for (std::size_t next = 1; next < crossings.size(); ++next) {
            winding += crossings[next - 1].second;
            if (winding != 0) std::fill(rowStart + crossings[next - 1].first, rowStart + crossings[next].first, 1);
        }
    }
    return stencil;
}

void applyLasso(Workspace& workspace, const VolumeInfo& info, Lasso lasso, Array& hidden) {
    glm::dvec2 low = lasso.outline.front(), high = low;
    for (const glm::dvec2 point : lasso.outline) low = glm::min(low, point), high = glm::max(high, point);
    const glm::dvec2 scale = static_cast<double>(stencilSide) / glm::max(high - low, 1e-9);
    for (glm::dvec2& point : lasso.outline) point = (point - low) * scale;
    const glm::dmat3 pixelFromPicture({scale.x, 0, 0}, {0, scale.y, 0}, {-low * scale, 1});
    const Numbers numbers(workspace.precision(), glm::dmat4(pixelFromPicture * lasso.pictureFromVoxel));
    workspace.launchRows(workspace.kernelReading(info.type, "cleanup.cl", "hideByLasso"), info.size, 1, 200,
                         {updates(hidden), numbers, stencilOf(lasso.outline), stencilSide, lasso.hidesInside ? 1 : 0});
}

void applySieve(Workspace& workspace, const DeviceVolume& volume, const Sieve& sieve, bool hidesRim, Array& hidden) {
    const DeviceVolume matter = matterOf(workspace, volume, sieve.matter, hidden);
    const DeviceVolume pieces =
        describePieces(workspace, matter, sieve.leastVoxels == 0 ? PieceTrait::IsLargest : PieceTrait::Size);
    const auto least = static_cast<std::uint32_t>(std::clamp(std::ceil(sieve.leastVoxels), 1.0, 4294967295.0));
    workspace.launchRows(workspace.kernelReading(volume.info.type, "cleanup.cl", "hidePieces"), volume.info.size, 1,
                         200,
                         {updates(hidden), *pieces.fields.front(), *matter.fields.front(), least, hidesRim ? 1 : 0});
}

} // namespace

std::shared_ptr<Array> emptyMask(Workspace& workspace, const VolumeInfo& grid) {
    return std::const_pointer_cast<Array>(store(workspace, {.size = grid.size}, {0}).fields.front());
}

DeviceVolume matterOf(Workspace& workspace, const DeviceVolume& volume, std::span<const ValueRange> values,
                      const Array& hidden) {
    const Rescale& rescale = volume.info.rescale;
    std::vector<double> bounds;
    for (const ValueRange& range : values)
        bounds.insert(bounds.end(), {rescale.storedOf(range.low), rescale.storedOf(range.high)});
    if (rescale.slope < 0) std::ranges::reverse(bounds);
    if (bounds.empty()) bounds = {1, 0};
    const Array ranges = workspace.table(bounds);
    return workspace.volumeOf(holding(volume.info, ElementType::UInt8), [&](FieldIndex field, Array& output) {
        workspace.launchRows(
            workspace.kernelReading(volume.info.type, "cleanup.cl", "findMatter"), volume.info.size, 1, 200,
            {*volume.field(field), overwrites(output), hidden, ranges, static_cast<int>(bounds.size() / 2)});
    });
}

void applyCleanup(Workspace& workspace, const DeviceVolume& volume, const Cleanup& step, bool hidesRim, Array& hidden) {
    if (const auto* lasso = std::get_if<Lasso>(&step)) return applyLasso(workspace, volume.info, *lasso, hidden);
    applySieve(workspace, volume, std::get<Sieve>(step), hidesRim, hidden);
}

DeviceVolume withHidden(Workspace& workspace, const DeviceVolume& volume, const std::shared_ptr<const Array>& hidden,
                        double fill) {
    const DeviceVolume mask{{.size = volume.info.size}, {hidden}};
    const Term isHidden = Term::stored(mask);
    const auto voxels = std::make_shared<const DeviceVolume>(volume);

    const double stored = volume.info.rescale.storedOf(fill);
    const bool staysWhole = isInteger(volume.info.type) &&
                            withElementType(volume.info.type, [&]<class T>(T) { return isInRangeOf<T>(stored); });
    std::vector<Term> parts{where(isHidden, staysWhole ? std::rint(stored) : stored, Term::stored(voxels))};
    if (isComplex(volume.info.type)) parts.push_back(where(isHidden, 0, Term::stored(voxels, 1)));
    const ElementType type = isInteger(volume.info.type) && !staysWhole ? workspace.realType() : volume.info.type;
    DeviceVolume cleaned = store(workspace, holding(volume.info, type), parts);
    cleaned.info.rescale = volume.info.rescale;
    return cleaned;
}

} // namespace voxray
