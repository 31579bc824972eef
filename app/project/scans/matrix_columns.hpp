#pragma once

#include <QString>

#include <array>
#include <optional>

namespace voxray {

/// Where a table of matrices has what.
struct MatrixColumns {
    std::size_t count = 12;
    std::array<std::size_t, 12> entries{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}; ///< row by row
    std::optional<std::size_t> viewNumber;

    /// The line with a 0 in each other column, which may hold words or nothing. As it is if it has another count.
    QString withoutSpareCells(const QString& line) const;
};

/// Of a header that names all twelve entries, in any order: as p11 to p34, P[0][0] to P[2][3], m1 to m12 or the like.
std::optional<MatrixColumns> matrixColumnsOf(const QString& header);

} // namespace voxray
