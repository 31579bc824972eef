#pragma once

#include "compute/ct/projector.hpp"
#include "compute/ct/support.hpp"
#include "compute/ct/survey.hpp"

namespace voxray {

/// What a method needs of its system.
struct SystemNeeds {
    int subsets = 1;     ///< at least, unless there are fewer views
    int volumes = 1;     ///< how many it keeps
    int projections = 1; ///< likewise, with the measured ones
    /// For what exceeds the device's limit. Without it, that lies in the host's memory.
    std::function<Allocator(double bytes)> overflow;
};

/// A scan as the equations A x = b. Voxels come in slabs and views in subsets, which stay on the device if all fit
/// there. Otherwise each comes when it is needed. The result is the same, unless a subset must be made smaller.
class LinearSystem {
public:
    using Voxels = std::vector<Array>; ///< by slab
    using Views = std::vector<Array>;  ///< by subset

    struct Products {
        double withItself = 0, withOne = 0, withOther = 0, magnitudes = 0;
    };

    /// Reads a few views, to choose the support. What it is given must outlive it.
    LinearSystem(const Device& device, const Scan& scan, const Orbit& orbit, const Reconstruction& how,
                 const SystemNeeds& needs, const Progress& progress);

    const ScanSurvey& survey() const { return survey_; }
    const UsedRays& rays() const { return rays_; }
    const WorkingGrid& grid() const { return grid_; }
    const std::vector<WorkingSlab>& slabs() const { return slabs_; }
    ViewReader& reader() { return reader_; }
    /// They are numbered so that each differs much from those just before it.
    std::size_t subsetCount() const { return subsets_.size(); }
    double rayCount() const;

    // Both are zeros.
    Voxels newVoxels() const;
    Views newViews() const;
    /// For any one subset, or slab.
    Array newScratchViews() const;
    Array newScratchVoxels() const;

    /// Reads b.
    Views measured(const Progress& progress);

    void project(const Voxels& voxels, std::size_t subset, Array& views);
    void project(const Voxels& voxels, Views& views, const Progress& progress);
    void backproject(const Views& views, Voxels& voxels, const Progress& progress);

    /// SART's update from one subset, by that share. Adds the squared residuals to those that `takeResiduals` gives.
    void relax(const Views& measured, std::size_t subset, Voxels& voxels, Array& scratch, double share, double least);
    double takeResiduals();

    // Of voxels or of views; see kernels/ct/solve.cl.
    Products productsOf(const std::vector<Array>& own, const std::vector<Array>& one, const std::vector<Array>& other);
    double advance(const std::vector<Array>& gradient, double kept, std::vector<Array>& direction, double distance,
                   std::vector<Array>& place);
    void extrapolate(double momentum, Voxels& before, Voxels& voxels);

    /// One step down the total variation, in which no face lets more than `limit` through.
    void lessenVariation(Voxels& voxels, Array& scratch, double limit, double least);

    /// Says that the device is done with an array for now.
    void release(const Array& array) const;

    /// A box of the wanted grid.
    Volume volumeOf(const Voxels& voxels, const VoxelBox& box) const;

private:
    /// How the unknowns and the data are cut up.
    struct Pieces {
        int slabDepth = 1;
        int subsets = 1;
        bool pagesSlabs = false;
        bool pagesSubsets = false;
        Allocator allocate;
    };

    ScanSurvey surveyed();
    Pieces piecesFor(const SystemNeeds& needs) const;
    void bin(std::span<const int> places, Array& views, int firstView);
    Array zeros(std::size_t count, bool isPaged) const;
    KernelName kernel(const char* file, const char* function) const;
    WorkSize flatWork() const;
    Products takeSums();

    Device device_;
    const Orbit& orbit_;
    const Reconstruction& how_;
    UsedRays rays_;
    ViewReader reader_;
    ViewLayout layout_;
    ScanSurvey survey_;
    WorkingGrid grid_;
    Projector projector_;
    Pieces pieces_;
    std::vector<WorkingSlab> slabs_;
    std::vector<std::vector<int>> subsets_; ///< places among the orbit's views
    std::vector<ViewSet> sets_;
    Array partialSums_;
    Array squaredResiduals_; ///< for each pixel
};

} // namespace voxray
