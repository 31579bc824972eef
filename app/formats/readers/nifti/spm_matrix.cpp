#include "app/formats/readers/nifti/spm_matrix.hpp"

#include "app/formats/bytes/binary_header.hpp"
#include "app/formats/bytes/decompressors.hpp"
#include "app/formats/bytes/input_file.hpp"
#include "app/formats/placement.hpp"

#include <map>

namespace voxray {
namespace {

/// Of a variable with 4 rows and 4 columns, its first page.
using MatlabMatrices = std::map<QByteArray, glm::dmat4>;

/// Enough for a matrix for each of 8,000 timepoints.
constexpr qsizetype mostMatlabBytes = 1 << 20;

template <class T> std::optional<glm::dmat4> matlabMatrixOf(const BinaryHeader& data) {
    constexpr qsizetype step = sizeof(T);
    if (data.bytes.size() < 16 * step) return std::nullopt;
    glm::dmat4 matrix;
    for (int index = 0; index < 16; ++index) matrix[index / 4][index % 4] = data.at<T>(index * step);
    return matrix;
}

/// Each variable is five integers, a name and its doubles.
MatlabMatrices matricesInLevel4(const QByteArray& bytes) {
    constexpr qint32 bigEndianDoubles = 1000;
    const BinaryHeader file{bytes, BinaryHeader{bytes, true}.at<qint32>(0) == bigEndianDoubles};
    MatlabMatrices matrices;
    for (qsizetype at = 0; at < bytes.size() && file.at<qint32>(at) == (file.bigEndian ? bigEndianDoubles : 0);) {
        const qsizetype rows = file.at<quint32>(at + 4), columns = file.at<quint32>(at + 8);
        const qsizetype nameLength = file.at<quint32>(at + 16), start = at + 20 + nameLength;
        if (rows > bytes.size() || columns > bytes.size()) break;
        const auto matrix = matlabMatrixOf<double>({bytes.mid(start, 128), file.bigEndian});
        if (matrix && rows == 4) matrices[bytes.mid(at + 20, nameLength).constData()] = *matrix;
        at = start + 8 * rows * columns;
    }
    return matrices;
}

struct MatlabElement {
    enum Type : quint32 { Int8 = 1, UInt8, Int16, UInt16, Int32, Single = 7, Double = 9, Matrix = 14, Compressed };

    quint32 type = 0;
    BinaryHeader data;
};

std::vector<MatlabElement> matlabElementsIn(const BinaryHeader& data) {
    constexpr std::size_t most = 64;
    std::vector<MatlabElement> elements;
    for (qsizetype at = 0; at + 8 <= data.bytes.size() && elements.size() < most;) {
        // Up to four bytes may share eight with their type and length.
        const auto tag = data.at<quint32>(at);
        const bool isSmall = tag >> 16 != 0;
        const qsizetype length = isSmall ? std::min(tag >> 16, 4U) : data.at<quint32>(at + 4);
        elements.push_back({tag & 0xffff, {data.bytes.mid(at + (isSmall ? 4 : 8), length), data.bigEndian}});
        at += 8 + (isSmall ? 0 : tag == MatlabElement::Compressed ? length : (length + 7) / 8 * 8);
    }
    return elements;
}

/// MATLAB stores whole numbers in the smallest type that holds them.
std::optional<glm::dmat4> matlabMatrixOf(const MatlabElement& numbers) {
    switch (numbers.type) {
    case MatlabElement::Int8: return matlabMatrixOf<qint8>(numbers.data);
    case MatlabElement::UInt8: return matlabMatrixOf<quint8>(numbers.data);
    case MatlabElement::Int16: return matlabMatrixOf<qint16>(numbers.data);
    case MatlabElement::UInt16: return matlabMatrixOf<quint16>(numbers.data);
    case MatlabElement::Int32: return matlabMatrixOf<qint32>(numbers.data);
    case MatlabElement::Single: return matlabMatrixOf<float>(numbers.data);
    case MatlabElement::Double: return matlabMatrixOf<double>(numbers.data);
    default: return std::nullopt;
    }
}

MatlabMatrices matricesInLevel5(const QByteArray& bytes) {
    const bool bigEndian = bytes.mid(126, 2) == "MI";
    MatlabMatrices matrices;
    for (MatlabElement variable : matlabElementsIn({bytes.mid(128), bigEndian})) {
        if (variable.type == MatlabElement::Compressed) {
            QByteArray unpacked(mostMatlabBytes, Qt::Uninitialized);
            const UnpackedLength length = unpackDeflate(std::as_bytes(std::span(std::as_const(variable.data.bytes))),
                                                        std::as_writable_bytes(std::span(unpacked)));
            const auto inner = matlabElementsIn({unpacked.left(static_cast<qsizetype>(length.value_or(0))), bigEndian});
            if (!inner.empty()) variable = inner.front();
        }
        // Flags, sizes, name and numbers.
        const std::vector<MatlabElement> parts = matlabElementsIn(variable.data);
        if (variable.type != MatlabElement::Matrix || parts.size() < 4 || parts[1].data.at<qint32>(0) != 4) continue;
        if (const std::optional<glm::dmat4> matrix = matlabMatrixOf(parts[3])) matrices[parts[2].data.bytes] = *matrix;
    }
    return matrices;
}

} // namespace

std::optional<glm::dmat4> readSpmMatrix(const StorePath& path) {
    const QByteArray bytes = InputFile(path, FileRole::Header).read(mostMatlabBytes);
    const MatlabMatrices matrices = bytes.startsWith("MATLAB") ? matricesInLevel5(bytes) : matricesInLevel4(bytes);
    if (!matrices.contains("mat") && !matrices.contains("M")) return std::nullopt;
    // The older "M" leaves out Analyze's flip of x.
    glm::dmat4 rasFromVoxel =
        matrices.contains("mat") ? matrices.at("mat") : alignedGrid({-1, 1, 1}) * matrices.at("M");
    rasFromVoxel[3] = rasFromVoxel * glm::dvec4(1); // MATLAB counts from 1
    for (int column = 0; column < 4; ++column) rasFromVoxel[column].w = column == 3 ? 1 : 0;
    return isUsable(rasFromVoxel) ? std::optional(rasFromVoxel) : std::nullopt;
}

} // namespace voxray
