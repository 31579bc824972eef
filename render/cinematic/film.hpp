#pragma once

#include "kernels/render/cinematic/parameters.h"
#include "render/geometry/device_geometry.hpp"
#include "render/raycaster/fingerprint.hpp"
#include "render/raycaster/pass_arguments.hpp"

namespace voxray {

/// All that decides the paths of a rectangle of pixels.
struct PathJob {
    Pass pass;
    kernel::PathSettings settings{};
    glm::ivec2 pictureSize{1};
    PixelRect region;
    const DeviceGeometry* geometry = nullptr;
};

/// Sums over the paths of a job's pixels, which grow batch by batch.
class Film {
public:
    explicit Film(Device device) : device_(std::move(device)) {}

    /// Starts anew, unless it holds this very job and no more than `samples`. Returns whether it did. The job's pass
    /// must stay valid for as long as the film accumulates.
    bool load(PathJob job, int samples);

    /// Queues about `seconds` of work on the batch under way, or on a new one that ends at `endSample`. Missing bricks
    /// are waited for, which `progress` can cancel.
    void accumulate(int endSample, double seconds, const Progress& progress);

    bool isBetweenBatches() const { return batch_.firstTile == 0; }
    /// That all pixels have.
    int samples() const { return batch_.firstSample; }
    /// With the part of the batch that is done.
    double samplesOnAverage() const;

    const kernel::FilmLayout& layout() const { return layout_; }
    kernel::FilmSampling sampling() const;
    const Array& sums() const { return sums_; }

private:
    static constexpr int pixelsPerTile = kernel::tileSide * kernel::tileSide;

    int tileCount() const { return layout_.planeLength / pixelsPerTile; }
    int mostGuides() const;

    Device device_;
    PathJob job_;
    Fingerprint loaded_;
    PassArguments arguments_;
    kernel::FilmLayout layout_{};
    kernel::Batch batch_{};
    Array sums_, suspended_;
};

/// Makes `planes` hold that many planes of the layout. Their contents are lost.
void makeRoom(Array& planes, const kernel::FilmLayout& layout, int count);

} // namespace voxray
