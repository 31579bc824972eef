#pragma once

#include "app/formats/write_volume.hpp"
#include "app/project/scans/geometry_file.hpp"
#include "tests/app/support.hpp"
#include "tests/compute/phantom.hpp"

namespace voxray {

/// "N N N N", with `between` after each of the first two rows.
inline QString textOfMatrix(const ProjectionMatrix& matrix, const QString& between = " ") {
    QString text;
    for (int index = 0; index < 12; ++index)
        text += QString::number(matrix[index % 4][index / 4], 'g', 17) + (index == 11      ? ""
                                                                          : index % 4 == 3 ? between
                                                                                           : " ");
    return text;
}

inline QString tableOf(const ScanGeometry& geometry) {
    QString text;
    for (const auto& matrix : geometry) text += textOfMatrix(*matrix) + '\n';
    return text;
}

} // namespace voxray
