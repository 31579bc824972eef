#include "compute/registration/motion_model.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace voxray {
namespace {

glm::dmat3 orthonormalAxesAlong(const VolumeInfo& grid) {
    const int last = grid.size.x == 1 ? 0 : grid.size.y == 1 ? 1 : 2;
    const glm::dvec3 first = glm::normalize(glm::dvec3(grid.worldFromVoxel[(last + 1) % 3])),
                     normal = glm::normalize(glm::cross(first, glm::dvec3(grid.worldFromVoxel[(last + 2) % 3])));
    return {first, glm::cross(normal, first), normal};
}

/// By a series and squaring. That of a turn's generator is a turn, with no stretch.
glm::dmat4 exponentialOf(const glm::dmat4& generator) {
    const int squarings = 5, terms = 9;
    glm::dmat4 sum(1), term(1);
    for (int power = 1; power <= terms; ++power) {
        term *= generator / std::ldexp(power, squarings);
        sum += term;
    }
    for (int done = 0; done < squarings; ++done) sum *= sum;
    return sum;
}

} // namespace

MotionModel::MotionModel(Motion motion, const VolumeInfo& grid, const SampleCloud& cloud)
    : axes_(orthonormalAxesAlong(grid)), isPlanar_(dimensionsOf(grid) < 3), centre_(cloud.centre) {
    const auto addLinear = [&](const glm::dmat3& linear) {
        const glm::dmat3 spread = linear * cloud.covariance * glm::transpose(linear);
        generators_.emplace_back(linear / std::sqrt(spread[0][0] + spread[1][1] + spread[2][2]))[3][3] = 0;
    };
    const int dimensions = isPlanar_ ? 2 : 3;
    for (int to = 0; to < dimensions; ++to) {
        generators_.emplace_back(0)[3] = glm::dvec4(axes_[to], 0);
        for (int from = 0; from < dimensions; ++from) {
            const glm::dmat3 shear = glm::outerProduct(axes_[to], axes_[from]);
            if (motion == Motion::Affine) addLinear(shear);
            if (motion == Motion::Rigid && from < to) addLinear(shear - glm::transpose(shear));
        }
    }
}

glm::dmat4 MotionModel::mapOf(std::span<const double> parameters) const {
    glm::dmat4 generator(0);
    for (std::size_t index = 0; index < size(); ++index) generator += parameters[index] * generators_[index];
    return glm::translate(glm::translate(glm::dmat4(1), centre_) * exponentialOf(generator), -centre_);
}

} // namespace voxray
