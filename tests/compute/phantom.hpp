#pragma once

#include "compute/ct/scan.hpp"
#include "tests/compute/calculating.hpp"

#include <glm/ext/matrix_transform.hpp>

// Ellipsoids, whose line integrals have a closed form, and a scanner that is described by points instead of matrices.
namespace voxray {

struct Ellipsoid {
    glm::dvec3 centre;
    glm::dvec3 radii;
    double turn;
    double density;

    glm::dmat4 ballFromWorld() const {
        return glm::inverse(glm::scale(glm::rotate(glm::translate(glm::dmat4(1), centre), turn, {1, 2, 3}), radii));
    }
};

/// With no symmetry, so that any mirroring shows. It fits into a ball of 31 mm.
inline const std::vector<Ellipsoid> phantom{
    {{2, -1, 0}, {27, 22, 25}, 0.3, 0.02}, {{13, 4, 1}, {8, 7, 9}, 1, 0.02}, {{-9, -8, -2}, {9, 6, 8}, 2, -0.01}};

inline double densityAt(glm::dvec3 point) {
    double density = 0;
    for (const Ellipsoid& part : phantom)
        density += glm::length(glm::dvec3(part.ballFromWorld() * glm::dvec4(point, 1))) < 1 ? part.density : 0;
    return density;
}

inline double integralAlong(glm::dvec3 point, glm::dvec3 direction) {
    static const std::array maps{phantom[0].ballFromWorld(), phantom[1].ballFromWorld(), phantom[2].ballFromWorld()};
    double integral = 0;
    for (std::size_t part = 0; part < maps.size(); ++part) {
        const glm::dvec3 from = maps[part] * glm::dvec4(point, 1),
                         way = maps[part] * glm::dvec4(glm::normalize(direction), 0);
        const double nearest = glm::length(glm::cross(from, glm::normalize(way)));
        if (nearest < 1) integral += phantom[part].density * 2 * std::sqrt(1 - nearest * nearest) / glm::length(way);
    }
    return integral;
}

struct Rig {
    glm::ivec2 detector{72, 40};
    std::vector<double> degrees;
    bool isParallel = false;
    double shiftInPixels = 0; ///< of the detector, along its rows
    double rollDegrees = 0;
    glm::dmat3 turn{1};          ///< of the whole scanner, whose axis is z
    double risePerTurn = 0;      ///< about the middle view
    double elevationDegrees = 0; ///< of the central ray

    /// The first pixel, the steps to the next column and row, and the source or the rays' direction.
    std::array<glm::dvec3, 4> at(std::size_t view) const {
        const glm::dmat3 axes =
            turn * glm::dmat3(glm::rotate(glm::rotate(glm::dmat4(1), glm::radians(degrees[view]), {0, 0, 1}),
                                          glm::radians(elevationDegrees), {1, 0, 0}));
        const glm::dvec3 rise = turn[2] * risePerTurn * (degrees[view] - degrees[degrees.size() / 2]) / 360.0;
        const glm::dmat3 rolled = axes * glm::dmat3(glm::rotate(glm::dmat4(1), glm::radians(rollDegrees), {0, 1, 0}));
        const double magnification = isParallel ? 1 : 1.5;
        const glm::dvec3 column = rolled[0] * magnification, row = rolled[2] * -1.1 * magnification;
        return {rise + axes[1] * 60.0 + column * (shiftInPixels - (detector.x - 1) / 2.0) -
                    row * ((detector.y - 1) / 2.0),
                column, row, isParallel ? axes[1] : rise - axes[1] * 120.0};
    }

    ScanGeometry geometry() const {
        ScanGeometry all;
        for (std::size_t view = 0; view < degrees.size(); ++view) {
            const auto [first, column, row, source] = at(view);
            const glm::dmat3 back = glm::inverse(glm::dmat3(column, row, isParallel ? source : first - source));
            ProjectionMatrix matrix(back[0], back[1], back[2], back * -(isParallel ? first : source));
            for (int index = 0; index < 4 && isParallel; ++index) matrix[index][2] = index == 3 ? 1 : 0;
            all.emplace_back(matrix * (view % 2 == 0 ? 3.0 : -0.2));
        }
        return all;
    }

    /// Over the pixel, as a detector measures it.
    double integralAt(glm::ivec3 pixel) const {
        const auto [first, column, row, source] = at(pixel.z);
        double sum = 0;
        for (const glm::dvec2 part : {glm::dvec2(-3, -1), {-1, 3}, {1, -3}, {3, 1}}) {
            const glm::dvec3 point = first + column * (pixel.x + part.x / 8) + row * (pixel.y + part.y / 8);
            sum += integralAlong(point, isParallel ? source : point - source);
        }
        return sum / 4;
    }

    VolumeInfo pictures(ElementType type = ElementType::Float32) const {
        return {.type = type, .size = {detector, degrees.size()}};
    }

    Scan scan() const {
        return {madeVolume(pictures(), [&](glm::ivec3 pixel, FieldIndex) { return integralAt(pixel); }), geometry()};
    }
};

inline std::vector<double> evenDegrees(int count, double step, double start = 17) {
    std::vector<double> degrees(count);
    for (int view = 0; view < count; ++view) degrees[view] = start + view * step;
    return degrees;
}

/// The root mean square error, as a fraction of the body's density, of the voxels near the plane across `axis` that are
/// over 3 mm from any edge. Infinite if there are few.
inline double errorOfPhantom(const Volume& volume, glm::dvec3 axis = {0, 0, 1}) {
    const std::vector<Complex> values = valuesOf(volume);
    double squares = 0, count = 0;
    std::size_t at = 0;
    volumeOfWorld(volume.info, [&](glm::dvec3 world) {
        const double found = values[at++].real();
        if (std::abs(glm::dot(world, axis)) > 4 || densityAt(world) == 0) return 0;
        for (int face = 0; face < 6; ++face)
            if (densityAt(world + glm::dmat3(face < 3 ? 3 : -3)[face % 3]) != densityAt(world)) return 0;
        squares += std::pow(found - densityAt(world), 2);
        count += 1;
        return 0;
    });
    return count < 100 ? INFINITY : std::sqrt(squares / count) / 0.02;
}

} // namespace voxray
