#include "app/formats/writers/dicom_source_series.hpp"

#include "app/formats/readers/dicom/grouping.hpp"
#include "app/formats/readers/dicom/layout.hpp"
#include "app/formats/store/file_system_store.hpp"
#include "app/formats/text.hpp"
#include "compute/volume/nearest_labels.hpp"

namespace voxray::dicom {
namespace {

/// Keeps those that pass, if any does.
template <class Test> void preferStacks(std::vector<Stack>& stacks, Test passes) {
    if (stacks.size() > 1 && std::ranges::any_of(stacks, passes)) std::erase_if(stacks, std::not_fn(passes));
}

} // namespace

SourceSeries::SourceSeries(const SourceImage& source, const VolumeInfo& labels, const Progress& progress) {
    if (source.paths.isEmpty())
        throw Error("a DICOM SEG refers to the series that its labels lie on, and none is open; add that series, or "
                    "choose another format");
    const StorePath named = onFileSystem(source.paths.front());
    const std::string name = inQuotes(named.name());
    if (!named.exists()) throw Error("its series " + name + " does not exist; check its name and folder");
    Survey found =
        source.paths.size() == 1 ? surveyAround(named, progress) : survey(named.store, source.paths, progress);
    images_ = std::move(found.images);

    std::vector<Stack> stacks = stacksOf(images_);
    const bool namesOneFile = source.paths.size() == 1 && !named.isFolder();
    const QString listed = (named.parent().canonical() / named.name()).key;
    std::erase_if(stacks, [&](const Stack& stack) {
        return stack.image().segments || (namesOneFile && !stack.paths().contains(listed));
    });
    if (stacks.empty())
        throw Error(name + " holds no DICOM images to refer to; name the series that the labels lie on");
    preferStacks(stacks, [](const Stack& stack) { return stack.placement == Placement::InPatient; });
    preferStacks(stacks, [](const Stack& stack) { return stack.levels.size() > 1; });
    preferStacks(stacks, [&](const Stack& stack) {
        const VolumeInfo grid = layoutOf(stack).info;
        return sharesLattice(grid, inSpaceOf(grid, source, labels));
    });
    if (stacks.size() > 1)
        throw Error("the labels may lie on any of " + std::to_string(stacks.size()) + " series in " + name +
                    "; name one of the right one's files");
    stack_ = stacks.front();
    for (const Unreadable* const lost : lostFrom(stack_, found))
        if (lost->damage) throw about(lost->path, *lost->damage);
    if (stack_.placement != Placement::InPatient)
        throw Error("the images of " + name + " have no positions to refer to; choose another format");

    const Layout layout = layoutOf(stack_);
    grid_ = layout.info;
    const std::vector<PlacedSlice>& placed = layout.timepoints.front();
    isEven_ = placed.size() == sliceCount() && std::ssize(placed) == grid_.size.z &&
              std::ranges::all_of(placed, [](const PlacedSlice& one) {
                  return one.z == std::round(one.z) && one.shift == glm::ivec2(0);
              });
}

VolumeInfo SourceSeries::gridOf(std::size_t level) const {
    VolumeInfo plane{.size = {grid_.size.x, grid_.size.y, 1}, .worldFromVoxel = grid_.worldFromVoxel};
    plane.worldFromVoxel[3] = glm::dvec4(slice(level).position, 1);
    return plane;
}

QStringList SourceSeries::imagePaths() const {
    QStringList paths;
    for (const Image& image : images_)
        if (!image.segments) paths.append(image.path.key);
    return paths;
}

} // namespace voxray::dicom
