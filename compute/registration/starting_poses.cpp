#include "compute/registration/starting_poses.hpp"

#include "compute/volume/boxes.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <numeric>

namespace voxray {
namespace {

/// By each multiple of that angle up to `most` times, about each of the model's axes.
std::vector<glm::dmat4> turnsBy(const MotionModel& model, double degrees, int least, int most) {
    const int count = most - least + 1;
    const glm::ivec3 counts = model.isPlanar() ? glm::ivec3(1, 1, count) : glm::ivec3(count);
    std::vector<glm::dmat4> turns(voxelsIn({.size = counts}), glm::dmat4(1));
    for (std::size_t index = 0; index < turns.size(); ++index)
        for (int axis = model.isPlanar() ? 2 : 0; axis < 3; ++axis)
            turns[index] = glm::rotate(turns[index], glm::radians(degrees * (least + cellIn(counts, index)[axis])),
                                       model.axes()[axis]);
    return turns;
}

} // namespace

std::vector<glm::dmat4> startingPosesOf(MutualInformation& metric, const PoseSearch& search) {
    const MotionModel& model = search.model;
    const auto taking = [&](glm::dvec3 from, glm::dvec3 to, const glm::dmat4& turn = glm::dmat4(1)) {
        if (model.isPlanar()) to += model.axes()[2] * glm::dot(from - to, model.axes()[2]);
        return glm::translate(glm::translate(glm::dmat4(1), to) * turn, -from);
    };
    std::vector<glm::dmat4> poses;
    for (const glm::dmat4& turn : turnsBy(model, 22, -1, 1))
        poses.insert(poses.end(), {taking(search.fixedEdges, search.fixedEdges, turn),
                                   taking(search.fixedEdges, search.movingEdges, turn),
                                   taking(search.cloud.centre, search.moving.centre(), turn)});
    for (const glm::dmat4& turn : model.isPlanar() ? turnsBy(model, 15, 0, 23) : turnsBy(model, 45, -3, 4))
        poses.push_back(taking(search.fixedEdges, search.movingEdges, turn));
    // For a part of the other, or an image that only overlaps it.
    const VolumeInfo& moving = search.moving;
    const glm::dvec3 last = moving.size - 1;
    const glm::ivec3 counts =
        glm::clamp(glm::ceil(last * moving.spacing() / (1.5 * search.edge)), 1.0, model.isPlanar() ? 36.0 : 11.0);
    for (std::size_t index = 0; index < voxelsIn({.size = counts}); ++index) {
        const glm::dvec3 voxel = (glm::dvec3(cellIn(counts, index)) + 0.5) / glm::dvec3(counts) * last;
        poses.push_back(taking(search.cloud.centre, moving.worldFromVoxel * glm::dvec4(voxel, 1)));
    }

    const std::vector<Similarity> similarities = metric.at(poses);
    std::vector<std::size_t> order(poses.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return similarities[index].merit(); });
    std::vector<glm::dmat4> starts{glm::dmat4(1), taking(search.fixedEdges, search.movingEdges)};
    const std::size_t mostStarts = 12;
    for (const std::size_t index : order) {
        const auto isNear = [&](const glm::dmat4& start) {
            return search.cloud.distanceBetween(start, poses[index]) < 2 * search.edge;
        };
        if (starts.size() < mostStarts && std::ranges::none_of(starts, isNear)) starts.push_back(poses[index]);
    }
    return starts;
}

} // namespace voxray
