#include "app/formats/readers/vtk/vtk_arrays.hpp"

#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/series.hpp"
#include "app/formats/text.hpp"

#include <glm/common.hpp>

#include <numeric>

namespace voxray {

void VtkGrid::setExtent(const HeaderField& field) {
    // Keeps sums and differences of indices within an int.
    constexpr std::int64_t farthest = 1'000'000'000;
    const QStringList words = field.words(6);
    glm::i64vec3 counts;
    for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t low = field.integer(words[axis * qsizetype{2}], -farthest);
        if (low > farthest) throw field.wrong("begins beyond index " + std::to_string(farthest));
        first[axis] = static_cast<int>(low);
        counts[axis] = field.integer(words[axis * qsizetype{2} + 1], low) - low + 1;
    }
    points = checkedSize(counts);
}

void VtkGrid::setDirections(const HeaderField& field) {
    const std::vector<double> numbers = field.numbers(9);
    for (int index = 0; index < 9; ++index) directions[index % 3][index / 3] = numbers[index];
}

glm::ivec3 VtkGrid::sizeOf(bool cells) const {
    return cells ? glm::max(points - 1, 1) : points;
}

std::int64_t VtkGrid::countOf(bool cells) const {
    const glm::i64vec3 size = sizeOf(cells);
    return limits::cappedProduct(size.x * size.y, size.z);
}

std::size_t chooseVtkArray(const std::vector<VtkArray>& arrays, const StorePath& path, const OpenOptions& options,
                           Notices& warnings) {
    if (arrays.empty())
        throw Error("it holds no array of numbers for its points or cells; export it again with one, or copy it "
                    "again if it is truncated");
    std::vector<std::size_t> order(arrays.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t index) {
        const VtkArray& array = arrays[index];
        const bool isBookkeeping = array.name == "vtkGhostType" || array.name == "vtkValidPointMask";
        return std::tuple(isBookkeeping, !array.isActive, array.isOfCells, array.components > 1);
    });
    QStringList labels;
    for (const std::size_t index : order)
        labels += QString::fromStdString(inQuotes(arrays[index].name)) + (arrays[index].isOfCells ? " on cells" : "");
    return order[chooseSeries(labels, {path.key}, options, warnings, "first")];
}

void describeVtkArray(const VtkGrid& grid, const VtkArray& array, VolumeInfo& info) {
    info.type = array.type;
    info.size = grid.sizeOf(array.isOfCells);
    info.channels = limits::checkedCount(array.components, limits::channels, "components");
    info.isColour = isColourByCustom(info);
    const bool hasNames = !array.componentNames.join("").isEmpty();
    for (int channel = 0; hasNames && channel < info.channels; ++channel)
        info.semantics.channels.push_back({printable(array.componentNames.value(channel).toStdString())});
    const glm::dvec3 firstCentre = glm::dvec3(grid.first) + 0.5 * glm::dvec3(grid.points - info.size);
    const glm::dvec3 origin = grid.origin + grid.directions * (grid.spacing * firstCentre);
    info.worldFromVoxel = placedGrid(info.size, grid.spacing, grid.directions, origin);
}

Error notVtkImage(const QString& kind) {
    return Error{"it holds VTK's " + inQuotes(kind) +
                 ", which is no even grid of voxels; apply ParaView's Resample To Image, and save that as .vti"};
}

} // namespace voxray
