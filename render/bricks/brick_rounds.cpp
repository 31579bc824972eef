#include "render/bricks/brick_rounds.hpp"

#include "compute/error.hpp"

namespace voxray {

double BrickRounds::volumeOf(const Patch& patch) {
    const glm::dvec3 size = patch.end - patch.first;
    return size.x * size.y * size.z;
}

bool BrickRounds::split() {
    Patch first = patches_.back();
    const glm::ivec3 size = first.end - first.first, units = divideRoundingUp(size, alignment_);
    const int axis = std::ranges::max(std::array{0, 1, 2}, {}, [&](int one) { return units[one] > 1 ? size[one] : 0; });
    if (units[axis] == 1) return false;
    patches_.back().first[axis] = first.end[axis] = first.first[axis] + units[axis] / 2 * alignment_[axis];
    patches_.push_back(first);
    wasCrowded_ = true;
    return true;
}

void BrickRounds::serve(std::span<const DeviceField* const> fields, std::span<BrickRequests> requests,
                        Deadline deadline, const Progress& progress) {
    double fullest = 0;
    for (std::size_t index = 0; index < fields.size(); ++index)
        if (const BrickPool& pool = *fields[index]->pool(); !pool.holdsAll())
            fullest =
                std::max(fullest, static_cast<double>(requests[index].needed) / static_cast<double>(pool.capacity()));
    // With no room to spare, bricks would go just before the slower rays reach them.
    if (fullest > 0.5 && split()) return;
    if (fullest > 1)
        throw Error("single rays need more bricks at once than the memory holds", Remedy::MoreMemory,
                    "take shorter steps");
    for (std::size_t index = 0; index < fields.size(); ++index) {
        BrickPool& pool = *fields[index]->pool();
        const std::size_t read =
            pool.fetch(fields[index]->level(), std::move(requests[index].missing), deadline, progress);
        if (!pool.holdsAll())
            shareFetched_ += static_cast<double>(read) / static_cast<double>(pool.capacity() * fields.size());
    }
    wasCrowded_ = wasCrowded_ || shareFetched_ > 0.75;
}

bool BrickRounds::work(std::span<const Slot> slots, const Launch& launch, const Progress& progress, TimeBudget budget) {
    std::vector<const DeviceField*> fields;
    for (const Slot& slot : slots)
        if (slot.field->pool() != nullptr && std::ranges::count(fields, slot.field) == 0) fields.push_back(slot.field);
    if (fields.empty()) {
        launch(patches_.front(), false);
        return true;
    }
    for (const DeviceField* field : fields) field->pool()->forgetRequests(field->level()); // of work that was cancelled

    using Clock = std::chrono::steady_clock;
    std::optional<Clock::time_point> start;
    while (!patches_.empty()) {
        launch(patches_.back(), hasBegun_);
        hasBegun_ = true;
        std::vector<BrickRequests> requests;
        requests.reserve(fields.size());
        for (const DeviceField* field : fields) requests.push_back(field->pool()->takeRequests(field->level()));
        const bool isDone = std::ranges::all_of(requests, [](const BrickRequests& one) { return one.missing.empty(); });
        if (isDone) {
            done_ += volumeOf(patches_.back());
            patches_.pop_back();
        }
        // It stops only after a launch, or other work could push out what was fetched before it is used, for ever.
        if (start && budget && Clock::now() > *start + *budget) break;
        if (!start) start = Clock::now();
        const Progress standing = stage(progress, done_ / whole_, done_ / whole_);
        report(standing, 0);
        if (!isDone) serve(fields, requests, budget ? *start + *budget : Deadline::max(), standing);
    }
    millisecondsFetching_ = start ? std::chrono::duration<double, std::milli>(Clock::now() - *start).count() : 0;
    return patches_.empty();
}

} // namespace voxray
