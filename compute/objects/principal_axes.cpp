#include "compute/objects/principal_axes.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace voxray {
namespace {

/// One Jacobi rotation, which clears the entry of axes `p` and `q`. False if that was as good as clear.
bool rotateAway(int p, int q, glm::dmat3& matrix, glm::dmat3& eigenvectors) {
    const double entry = matrix[p][q];
    if (!(std::abs(entry) > 1e-15 * (matrix[0][0] + matrix[1][1] + matrix[2][2]))) return false;
    const double theta = (matrix[q][q] - matrix[p][p]) / (2 * entry);
    const double tangent = std::copysign(1.0, theta) / (std::abs(theta) + std::sqrt(theta * theta + 1));
    const double cosine = 1 / std::sqrt(tangent * tangent + 1), sine = tangent * cosine;
    const auto turn = [&](auto& one, auto& other) {
        const auto turned = cosine * one - sine * other;
        other = sine * one + cosine * other;
        one = turned;
    };
    const int r = 3 - p - q;
    matrix[p][p] -= tangent * entry;
    matrix[q][q] += tangent * entry;
    matrix[p][q] = matrix[q][p] = 0;
    turn(matrix[r][p], matrix[r][q]);
    matrix[p][r] = matrix[r][p];
    matrix[q][r] = matrix[r][q];
    turn(eigenvectors[p], eigenvectors[q]);
    return true;
}

} // namespace

PrincipalAxes principalAxesOf(glm::dmat3 covariance) {
    glm::dmat3 eigenvectors(1);
    const int mostSweeps = 16; // it converges quadratically, and takes about four
    for (int sweep = 0, rotations = 1; sweep < mostSweeps && rotations > 0; ++sweep) {
        rotations = 0;
        for (int p = 0; p < 3; ++p) rotations += rotateAway(p, (p + 1) % 3, covariance, eigenvectors) ? 1 : 0;
    }
    std::array order{0, 1, 2};
    std::ranges::sort(order, {}, [&](int axis) { return std::pair(-covariance[axis][axis], axis); });

    PrincipalAxes axes{.major = eigenvectors[order[0]]};
    for (int rank = 0; rank < 3; ++rank) axes.variances[rank] = std::max(covariance[order[rank]][order[rank]], 0.0);
    const glm::dvec3 major = axes.major;
    if (std::max({major.x, major.y, major.z}) < -std::min({major.x, major.y, major.z})) axes.major = -major;
    return axes;
}

} // namespace voxray
