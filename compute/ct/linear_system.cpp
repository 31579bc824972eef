#include "compute/ct/linear_system.hpp"

#include "compute/volume/boxes.hpp"

#include <numbers>
#include <numeric>

namespace voxray {
namespace {

WorkingGrid workingGridFor(const Device& device, const Orbit& orbit, const Reconstruction& how, const UsedRays& rays,
                           const ScanSurvey& survey) {
    Cylinder support = supportOf(orbit, rays, survey);
    const VolumeInfo grid = gridOverSupport(how.grid, support, rays);
    // The voxels on both sides of the outer rays.
    const double rise = 0.99 * glm::dot(glm::abs(orbit.axis * glm::dmat3(grid.worldFromVoxel)), glm::dvec3(1));
    support.heights = {support.heights.low - rise, support.heights.high + rise};
    const int longest = std::max({grid.size.x, grid.size.y, grid.size.z}) + 3 + kernel::rowAlignment,
              widest = std::max(orbit.detector.x, orbit.detector.y) + 3 + kernel::rowAlignment;
    const Tracer tracer =
        tracerForPlanes(device, {std::max(longest, widest), 1, std::max<int>(longest, ViewSet::most)}, how.tracer);
    return {device, tracer, grid, {.size = grid.size}, orbit.axis, support};
}

/// To the pixels of the binned band, and to a depth of 1 at the orbit's centre.
std::vector<ProjectionMatrix> matricesFor(const Orbit& orbit, const UsedRays& rays) {
    const glm::dvec2 bin(rays.bin), first = glm::dvec2(0, rays.rows.first) + (bin - 1.0) / 2.0;
    const glm::dmat3 binnedFromPixel({1 / bin.x, 0, 0}, {0, 1 / bin.y, 0}, {1.0 - first / bin, 1});
    const glm::dvec4 middle(orbit.centre + orbit.axis * orbit.heights.at(0.5), 1);
    std::vector<ProjectionMatrix> matrices;
    for (const OrbitView& view : orbit.views)
        matrices.push_back(binnedFromPixel * view.pixelFromWorld / std::abs((view.pixelFromWorld * middle).z));
    return matrices;
}

/// Views are dealt out in the order of their directions, so each subset looks from all sides. The subsets then follow
/// each other at the golden section.
std::vector<std::vector<int>> subsetsOf(const Orbit& orbit, std::vector<int> places, std::size_t count) {
    if (orbit.trajectory == Trajectory::Circle)
        std::ranges::stable_sort(
            places, {}, [&](int place) { return std::fmod(orbit.views[place].angle + 1e-6, std::numbers::pi); });
    std::vector<std::size_t> turns(count);
    std::iota(turns.begin(), turns.end(), 0);
    std::ranges::sort(turns, {},
                      [](std::size_t turn) { return std::fmod(static_cast<double>(turn) / std::numbers::phi, 1); });
    std::vector<std::vector<int>> subsets(count);
    for (std::size_t at = 0; at < places.size(); ++at) subsets[turns[at % count]].push_back(places[at]);
    return subsets;
}

} // namespace

LinearSystem::LinearSystem(const Device& device, const Scan& scan, const Orbit& orbit, const Reconstruction& how,
                           const SystemNeeds& needs, const Progress& progress)
    : device_(device), orbit_(orbit), how_(how), rays_(usedRaysOf(orbit, how)),
      reader_(device, scan, orbit, how.corrections, rays_.rows, progress),
      layout_(ViewLayout::around(glm::ivec2(orbit.detector.x, rays_.rows.count) / rays_.bin)), survey_(surveyed()),
      grid_(workingGridFor(device, orbit, how, rays_, survey_)), projector_(grid_, layout_, matricesFor(orbit, rays_)),
      pieces_(piecesFor(needs)), subsets_(subsetsOf(orbit, rays_.places, pieces_.subsets)),
      partialSums_(zeros(4 * flatWork().items[0], false)), squaredResiduals_(zeros(layout_.count(), false)) {
    const int axis = grid_.slowestAxis();
    for (int first = 0; first < grid_.box.size[axis]; first += pieces_.slabDepth) {
        VoxelBox box = grid_.box;
        box.origin[axis] = first;
        box.size[axis] = std::min(pieces_.slabDepth, box.size[axis] - first);
        slabs_.emplace_back(grid_, box, WorkingSlab::Border::Zeros);
    }
    for (const std::vector<int>& subset : subsets_) sets_.push_back(projector_.viewsAt(subset));
}

ScanSurvey LinearSystem::surveyed() {
    const std::size_t count = std::min<std::size_t>(rays_.places.size(), 7);
    std::vector<int> places;
    for (std::size_t at = 0; at < count; ++at)
        places.push_back(rays_.places[(2 * at + 1) * rays_.places.size() / count / 2]);
    Array views = zeros(layout_.count() * count, false);
    bin(places, views, 0);
    // The short side of a displaced detector always cuts through the object.
    const bool isDisplaced = orbit_.coverage == Coverage::Displaced,
               isShortAtFirst = 2 * orbit_.axisColumn() < orbit_.detector.x;
    return surveyOf(views.read<float>(), layout_, {!isDisplaced || !isShortAtFirst, !isDisplaced || isShortAtFirst});
}

LinearSystem::Pieces LinearSystem::piecesFor(const SystemNeeds& needs) const {
    const int axis = grid_.slowestAxis(), depth = grid_.box.size[axis], views = static_cast<int>(rays_.places.size());
    const WorkingSlab whole(grid_, grid_.box, WorkingSlab::Border::Zeros);
    const double slice = sizeof(float) * static_cast<double>(whole.shape.layout.stride[axis]),
                 view = sizeof(float) * static_cast<double>(layout_.count()),
                 limit = static_cast<double>(device_.memoryLimit()), border = 3;
    // Lanes reach their samples by 32-bit offsets.
    const double largest = std::min(0.9 * static_cast<double>(device_.info().maxAllocationBytes),
                                    lanesOf(grid_.tracer) > 1 ? 8e9 : HUGE_VAL);
    const int images = grid_.tracer == Tracer::Image ? 1 : 0, slabsAtOnce = needs.volumes + 2 * images,
              subsetsAtOnce = needs.projections + 1 + images;
    const auto cut = [&](double forSlabs, double forSubsets) {
        const double deepest = std::min(forSlabs / slabsAtOnce, largest) / slice - border,
                     mostViews = std::min<double>(std::min(forSubsets / subsetsAtOnce, largest) / view, ViewSet::most);
        return Pieces{
            divideRoundingUp(depth, divideRoundingUp(depth, static_cast<int>(std::clamp<double>(deepest, 1, depth)))),
            std::clamp(divideRoundingUp(views, std::max(static_cast<int>(mostViews), 1)),
                       std::min(needs.subsets, views), views)};
    };
    Pieces pieces = cut(HUGE_VAL, HUGE_VAL);
    const double volume = slice * (depth + border), volumes = volume * slabsAtOnce,
                 projections =
                     view * (views * needs.projections + (1.0 + images) * divideRoundingUp(views, pieces.subsets));
    if (volumes + projections <= limit) return pieces;

    requireWithinLimit(slice * (1 + border) * slabsAtOnce + view * subsetsAtOnce, device_.memoryLimit(),
                       "iterating on one slice and one view", "choose larger voxels");
    const bool keepsVolumes = volumes + view * subsetsAtOnce <= 0.8 * limit;
    const double forSubsets = keepsVolumes ? limit - volumes : std::max(limit / 4, view * subsetsAtOnce);
    pieces = cut(keepsVolumes ? HUGE_VAL : limit - forSubsets, forSubsets);
    pieces.pagesSubsets = true;
    pieces.pagesSlabs = !keepsVolumes;
    const double slabs = divideRoundingUp(depth, pieces.slabDepth);
    if (needs.overflow)
        pieces.allocate = needs.overflow(view * views * needs.projections +
                                         (keepsVolumes ? 0 : slice * (depth + border * slabs) * needs.volumes));
    return pieces;
}

double LinearSystem::rayCount() const {
    return static_cast<double>(rays_.places.size()) * layout_.detector.x * layout_.detector.y;
}

Array LinearSystem::zeros(std::size_t count, bool isPaged) const {
    // Only what is paged has two axes, which is how `release` knows it.
    if (isPaged) return {ElementType::Float32, {count, 1}, pieces_.allocate};
    Array array(ElementType::Float32, {count});
    if (!device_.info().sharesHostMemory()) fillWithZeros(device_, array);
    return array;
}

void LinearSystem::release(const Array& array) const {
    if (array.shape().size() > 1) array.leaveDevice();
}

// All have the size of the first, so that any can change places with the scratch.
LinearSystem::Voxels LinearSystem::newVoxels() const {
    Voxels voxels;
    while (voxels.size() < slabs_.size()) voxels.push_back(newScratchVoxels());
    return voxels;
}

Array LinearSystem::newScratchVoxels() const {
    return zeros(slabs_.front().count(), pieces_.pagesSlabs);
}

LinearSystem::Views LinearSystem::newViews() const {
    Views views;
    for (const std::vector<int>& subset : subsets_)
        views.push_back(zeros(layout_.count() * subset.size(), pieces_.pagesSubsets));
    return views;
}

Array LinearSystem::newScratchViews() const {
    return zeros(layout_.count() * divideRoundingUp(rays_.places.size(), subsets_.size()), false);
}

void LinearSystem::bin(std::span<const int> places, Array& views, int firstView) {
    const glm::vec<2, std::size_t> detector(layout_.detector);
    const Band read = reader_.rows();
    device_.launch({"ct/layouts.cl", "binViews"}, {{detector.x, detector.y, places.size()}, {16, 16, 1}},
                   {glm::ivec2(orbit_.detector.x, read.count), reader_.read(places), rays_.rows.first - read.first,
                    rays_.bin, layout_.detector, layout_.planes(), firstView, updates(views)});
}

LinearSystem::Views LinearSystem::measured(const Progress& progress) {
    Views views = newViews();
    for (std::size_t subset = 0; subset < subsets_.size(); ++subset) {
        for (const std::vector<int>& batch : batchesOf(subsets_[subset].size())) {
            report(partOf(progress, subset, subsets_.size()),
                   batch.front() / static_cast<double>(subsets_[subset].size()));
            bin(std::span(subsets_[subset]).subspan(batch.front(), batch.size()), views[subset], batch.front());
        }
        release(views[subset]);
    }
    return views;
}

void LinearSystem::project(const Voxels& voxels, std::size_t subset, Array& views) {
    for (std::size_t slab = 0; slab < slabs_.size(); ++slab) {
        projector_.project(slabs_[slab], voxels[slab], sets_[subset], views, slab > 0);
        release(voxels[slab]);
    }
}

void LinearSystem::project(const Voxels& voxels, Views& views, const Progress& progress) {
    for (std::size_t subset = 0; subset < subsets_.size(); ++subset) {
        report(progress, static_cast<double>(subset) / static_cast<double>(subsets_.size()));
        project(voxels, subset, views[subset]);
        release(views[subset]);
    }
}

void LinearSystem::backproject(const Views& views, Voxels& voxels, const Progress& progress) {
    for (std::size_t slab = 0; slab < slabs_.size(); ++slab) {
        for (std::size_t subset = 0; subset < subsets_.size(); ++subset) {
            report(partOf(progress, slab, slabs_.size()),
                   static_cast<double>(subset) / static_cast<double>(subsets_.size()));
            projector_.backproject(views[subset], sets_[subset], slabs_[slab], voxels[slab], subset > 0);
            release(views[subset]);
        }
        release(voxels[slab]);
    }
}

KernelName LinearSystem::kernel(const char* file, const char* function) const {
    return {std::string("ct/") + file, function, {defineOf(grid_.tracer)}};
}

void LinearSystem::relax(const Views& measured, std::size_t subset, Voxels& voxels, Array& scratch, double share,
                         double least) {
    project(voxels, subset, scratch);
    const glm::vec<2, std::size_t> items(layout_.size.y / lanesOf(grid_.tracer), layout_.size.x);
    device_.launch(kernel("solve.cl", "weighResiduals"), {{items.x, items.y, 1}, {16, 8, 1}},
                   {denseLayoutOf(grid_.box), projector_.reach(), sets_[subset].rays, sets_[subset].count,
                    layout_.planes(), static_cast<float>(grid_.support.radius / 2), measured[subset], updates(scratch),
                    updates(squaredResiduals_)});
    release(measured[subset]);
    for (std::size_t slab = 0; slab < slabs_.size(); ++slab) {
        projector_.relax(scratch, sets_[subset], slabs_[slab], voxels[slab], share, least);
        release(voxels[slab]);
    }
}

WorkSize LinearSystem::flatWork() const {
    return device_.info().sharesHostMemory() ? WorkSize{{256, 1, 1}, {1, 1, 1}}
                                             : WorkSize{{1 << 17, 1, 1}, {256, 1, 1}};
}

LinearSystem::Products LinearSystem::takeSums() {
    glm::dvec4 sums(0);
    const std::span<const float> parts = partialSums_.read<float>();
    for (std::size_t at = 0; at < parts.size(); at += 4)
        sums += glm::dvec4(parts[at], parts[at + 1], parts[at + 2], parts[at + 3]);
    fillWithZeros(device_, partialSums_);
    return {sums.x, sums.y, sums.z, sums.w};
}

double LinearSystem::takeResiduals() {
    const Array& own = squaredResiduals_;
    device_.launch(kernel("solve.cl", "addProducts"), flatWork(),
                   {static_cast<std::int64_t>(own.size()), own, own, own, updates(partialSums_)});
    fillWithZeros(device_, squaredResiduals_);
    return takeSums().magnitudes;
}

LinearSystem::Products LinearSystem::productsOf(const std::vector<Array>& own, const std::vector<Array>& one,
                                                const std::vector<Array>& other) {
    for (std::size_t at = 0; at < own.size(); ++at) {
        device_.launch(kernel("solve.cl", "addProducts"), flatWork(),
                       {static_cast<std::int64_t>(own[at].size()), own[at], one[at], other[at], updates(partialSums_)});
        for (const Array* const array : {&own[at], &one[at], &other[at]}) release(*array);
    }
    return takeSums();
}

double LinearSystem::advance(const std::vector<Array>& gradient, double kept, std::vector<Array>& direction,
                             double distance, std::vector<Array>& place) {
    for (std::size_t at = 0; at < place.size(); ++at) {
        device_.launch(kernel("solve.cl", "advance"), flatWork(),
                       {static_cast<std::int64_t>(place[at].size()), gradient[at], static_cast<float>(kept),
                        updates(direction[at]), static_cast<float>(distance), updates(place[at]),
                        updates(partialSums_)});
        for (const Array* const array : std::array<const Array*, 3>{&gradient[at], &direction[at], &place[at]})
            release(*array);
    }
    return takeSums().withItself;
}

void LinearSystem::extrapolate(double momentum, Voxels& before, Voxels& voxels) {
    for (std::size_t slab = 0; slab < slabs_.size(); ++slab) {
        device_.launch(kernel("solve.cl", "extrapolate"), flatWork(),
                       {static_cast<std::int64_t>(voxels[slab].size()), static_cast<float>(momentum),
                        updates(before[slab]), updates(voxels[slab])});
        release(before[slab]);
        release(voxels[slab]);
    }
}

void LinearSystem::lessenVariation(Voxels& voxels, Array& scratch, double limit, double least) {
    const int axis = grid_.slowestAxis();
    const std::size_t slice = slabs_.front().shape.layout.stride[axis], depth = pieces_.slabDepth;
    for (std::size_t slab = 1; slab < slabs_.size(); ++slab) {
        const HostEdit<float> lower = voxels[slab - 1].edit<float>(), upper = voxels[slab].edit<float>();
        std::copy_n(&lower[depth * slice], slice, &upper[0]);
        std::copy_n(&upper[slice], slice, &lower[(depth + 1) * slice]);
    }
    const glm::dmat3 edges(grid_.worldFromVoxel);
    const glm::dvec3 spacing(glm::length(edges[0]), glm::length(edges[1]), glm::length(edges[2])),
        weights = std::min({spacing.x, spacing.y, spacing.z}) / spacing;
    // Diffusion is stable up to a rate of a half over that sum.
    const auto rate = static_cast<float>(0.4 / glm::dot(weights, weights));
    for (std::size_t slab = 0; slab < slabs_.size(); ++slab) {
        const int* const size = slabs_[slab].shape.layout.size;
        const bool hasLanes = lanesOf(grid_.tracer) > 1;
        const glm::vec<3, std::size_t> items(size[0], size[1], hasLanes ? 1 : size[2]);
        device_.launch(kernel("total_variation.cl", "lessenVariation"),
                       {{items.x, items.y, items.z}, hasLanes ? WorkExtent{16, 16, 1} : WorkExtent{16, 4, 4}},
                       {slabs_[slab].shape, grid_.columns, glm::vec4(weights, 0), rate, static_cast<float>(limit),
                        static_cast<float>(least), voxels[slab], overwrites(scratch)});
        std::swap(voxels[slab], scratch);
        release(voxels[slab]);
    }
}

Volume LinearSystem::volumeOf(const Voxels& voxels, const VoxelBox& box) const {
    return volumeOfSlabs(grid_, slabs_, voxels, reconstructedInfo(how_.grid), box,
                         {.within = how_.masks ? fieldOfViewOf(orbit_) : Cylinder{}},
                         [&](std::size_t slab) { release(voxels[slab]); });
}

} // namespace voxray
