#pragma once

#include <QByteArray>
#include <QString>
#include <glm/geometric.hpp>

#include <functional>

namespace voxray {

/// A NRRD file of 40³ floats of 2 mm about the origin, with anatomy unless it has several channels.
inline QByteArray floatNrrdOf(const std::function<double(glm::dvec3 point, int channel)>& valueAt, int channels = 1) {
    const int side = 40;
    QByteArray file = "NRRD0004\ntype: float\nendian: little\nencoding: raw\n";
    file +=
        channels > 1
            ? QString("dimension: 4\nsizes: 40 40 40 %1\nkinds: domain domain domain list\n\n").arg(channels).toUtf8()
            : "dimension: 3\nsizes: 40 40 40\nspace: left-posterior-superior\n"
              "space directions: (2,0,0) (0,2,0) (0,0,2)\nspace origin: (-39,-39,-39)\n\n";
    for (int voxel = 0; voxel < channels * side * side * side; ++voxel) {
        const glm::dvec3 point = 2.0 * glm::dvec3(voxel % side, voxel / side % side, voxel / side / side % side) - 39.0;
        const auto value = static_cast<float>(valueAt(point, voxel / side / side / side));
        file.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
    return file;
}

inline constexpr glm::dvec3 warmBlob{-14, 0, 0}, coolBlob{14, 0, 0}, weakBlob{0, -16, 0};

inline double softHeadAt(glm::dvec3 point, int /*channel*/) {
    return std::clamp((36 - glm::length(point)) / 4, 0.0, 1.0) * (80 + point.z / 2);
}

/// A ripple of up to 1, with plateaus of 6, -5 and 2.6.
inline double zMapAt(glm::dvec3 point, int /*channel*/) {
    const auto isNear = [&](glm::dvec3 centre) {
        return glm::length(glm::dvec2(point - centre)) < 6 && std::abs(point.z) < 24;
    };
    if (glm::length(point) > 32) return 0;
    return isNear(warmBlob)   ? 6
           : isNear(coolBlob) ? -5
           : isNear(weakBlob) ? 2.6
                              : 0.7 * std::sin(1.3 * point.x + 0.7 * point.y + 2.1 * point.z);
}

/// The left and the right half of the head's middle.
inline double atlasAt(glm::dvec3 point, int /*channel*/) {
    return glm::length(point) > 28 ? 0 : point.x < 0 ? 1 : 2;
}

} // namespace voxray
