#include "compute/registration/point_pairs.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

namespace voxray {
namespace {

/// Horn (1987): the quaternion is the leading eigenvector of a 4×4 matrix. Squaring that matrix again and again
/// projects onto all that lead, so of equally good turns the least can be had.
glm::dmat3 turnFitting(const glm::dmat3& fixedByMoving, double scale) {
    const glm::dmat3 s = fixedByMoving / scale;
    const double trace = s[0][0] + s[1][1] + s[2][2];
    const glm::dvec3 twist(s[1][2] - s[2][1], s[2][0] - s[0][2], s[0][1] - s[1][0]);
    glm::dmat4 powers(s + glm::transpose(s) - glm::dmat3(trace));
    for (int axis = 0; axis < 3; ++axis) powers[3][axis] = powers[axis][3] = twist[axis];
    powers[3][3] = trace;
    powers += glm::dmat4(1); // so that none is negative
    for (int squarings = 0; squarings < 30; ++squarings) {
        powers *= powers;
        powers /= powers[0][0] + powers[1][1] + powers[2][2] + powers[3][3];
    }
    int column = 3;
    for (int other = 0; other < 3 && powers[3][3] < 1e-9; ++other)
        if (powers[other][other] > powers[column][column]) column = other;
    const glm::dvec4 leading = glm::normalize(powers[column]);
    return glm::mat3_cast(glm::dquat(leading.w, leading.x, leading.y, leading.z));
}

} // namespace

PairFit fittedTo(std::span<const PointPair> pairs, Motion motion) {
    const auto count = static_cast<double>(pairs.size());
    PointPair centres;
    for (const auto& [fixed, moving] : pairs) centres.fixed += fixed / count, centres.moving += moving / count;
    glm::dmat3 fixedByMoving(0), movingByMoving(0);
    double squares = 0;
    for (const PointPair& pair : pairs) {
        const glm::dvec3 fixed = pair.fixed - centres.fixed, moving = pair.moving - centres.moving;
        fixedByMoving += glm::outerProduct(fixed, moving);
        movingByMoving += glm::outerProduct(moving, moving);
        squares += glm::dot(fixed, fixed) + glm::dot(moving, moving);
    }
    glm::dmat3 linear = squares > 0 ? turnFitting(fixedByMoving, squares) : glm::dmat3(1);
    if (const double ridge = 1e-9 * squares; motion == Motion::Affine && squares > 0)
        linear = (fixedByMoving + ridge * linear) * glm::inverse(movingByMoving + glm::dmat3(ridge));

    PairFit fit{glm::translate(glm::translate(glm::dmat4(1), centres.fixed) * glm::dmat4(linear), -centres.moving)};
    for (const auto& [fixed, moving] : pairs)
        fit.error += std::pow(glm::distance(glm::dvec3(fit.fixedFromMoving * glm::dvec4(moving, 1)), fixed), 2) / count;
    fit.error = std::sqrt(fit.error);
    return fit;
}

} // namespace voxray
