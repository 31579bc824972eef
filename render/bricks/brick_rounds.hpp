#pragma once

#include "render/raycaster/passes.hpp"

#include <chrono>

namespace voxray {

/// How long to go on after the first launch. Without it, until all is done.
using TimeBudget = std::optional<std::chrono::milliseconds>;

/// Ray-guided streaming for a box of work: it launches a kernel, fetches the bricks that its rays request, and launches
/// it again. Where they would need more at once than a pool holds, it takes one half of the box after the other.
class BrickRounds {
public:
    struct Patch {
        glm::ivec3 first, end;
    };
    /// The first launch, which is not resumed, has the whole box.
    using Launch = std::function<void(const Patch& patch, bool isResumed)>;

    /// Patches begin at multiples of `alignment` from the box's start.
    BrickRounds(const Patch& whole, glm::ivec3 alignment)
        : alignment_(alignment), whole_(volumeOf(whole)), patches_{whole} {}

    /// Returns whether all is done, which without bricks it is after one launch. Otherwise it may be called again, with
    /// slots of the same scene. Throws `Error` if the smallest patch needs more than a pool holds.
    bool work(std::span<const Slot> slots, const Launch& launch, const Progress& progress, TimeBudget budget = {});

    /// Whether a pool was too small to keep all that the work has used.
    bool wasCrowded() const { return wasCrowded_; }
    /// In the last call, after its first launch.
    double millisecondsFetching() const { return millisecondsFetching_; }

private:
    static double volumeOf(const Patch& patch);
    bool split();
    void serve(std::span<const DeviceField* const> fields, std::span<BrickRequests> requests, Deadline deadline,
               const Progress& progress);

    glm::ivec3 alignment_;
    double whole_, done_ = 0;
    std::vector<Patch> patches_; // the next is the last
    bool hasBegun_ = false;
    bool wasCrowded_ = false;
    double shareFetched_ = 0;
    double millisecondsFetching_ = 0;
};

} // namespace voxray
