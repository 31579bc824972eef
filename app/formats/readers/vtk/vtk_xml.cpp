#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/format.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/readers/vtk/block_codecs.hpp"
#include "app/formats/readers/vtk/xml_values.hpp"
#include "app/formats/streaming/streamed_volume.hpp"
#include "app/formats/text.hpp"

#include <QRegularExpression>

#include <glm/vector_relational.hpp>

namespace voxray {
namespace {

/// One piece's part of the chosen array.
struct VtiPart {
    const XmlArray* array;
    glm::ivec3 first; ///< in the volume
    glm::ivec3 size;
    std::int64_t bytes;
};

std::int64_t vtiVoxelBytes(const VolumeInfo& info) {
    return info.channels * static_cast<std::int64_t>(sizeInBytes(info.type));
}

Error gapBetweenPieces(const InputFile& file) {
    return file.damaged("its pieces do not fill its WholeExtent");
}

std::vector<VtiPart> checkedParts(const XmlContents& contents, std::size_t chosen, const VolumeInfo& info,
                                  const StorePath& path) {
    const InputFile file(path);
    const auto kindOf = [](const XmlArray& array) {
        return std::tie(array.name, array.type, array.components, array.isOfCells);
    };
    const XmlArray& model = contents.pieces.front().arrays[chosen];
    // A number as text takes two characters or more. This also bounds the time for pieces that share their data.
    const std::int64_t mostBytes =
        limits::cappedProduct(file.size(), std::max<std::int64_t>(highestRatioOf(contents.packing.compressor), 8));
    std::vector<VtiPart> parts;
    std::int64_t bytes = 0;
    for (const XmlPiece& piece : contents.pieces) {
        const auto isModel = [&](const XmlArray& array) { return kindOf(array) == kindOf(model); };
        // By place first, since names may be missing or repeated.
        const auto array = chosen < piece.arrays.size() && isModel(piece.arrays[chosen])
                               ? piece.arrays.begin() + static_cast<std::ptrdiff_t>(chosen)
                               : std::ranges::find_if(piece.arrays, isModel);
        if (array == piece.arrays.end())
            throw file.damaged("its pieces do not all have the array " + inQuotes(model.name));
        const VtiPart part{&*array, piece.grid.first - contents.grid.first, piece.grid.sizeOf(model.isOfCells),
                           limits::cappedProduct(piece.grid.countOf(model.isOfCells), vtiVoxelBytes(info))};
        if (glm::any(glm::lessThan(part.first, glm::ivec3(0))) ||
            glm::any(glm::greaterThan(part.first + part.size, info.size)))
            throw file.damaged("one of its pieces reaches outside its WholeExtent");
        [[maybe_unused]] const XmlValues checked(path, contents.packing, *part.array, part.bytes);
        bytes += part.bytes;
        if (bytes > mostBytes) throw file.damaged("its pieces claim more values than it can hold");
        parts.push_back(part);
    }
    if (bytes < byteCountOf(info)) throw gapBetweenPieces(file);
    return parts;
}

Array readParts(const std::vector<VtiPart>& parts, const XmlPacking& packing, const VolumeInfo& info,
                const StorePath& path, const Progress& progress) {
    Array voxels = allocateVoxels(info);
    const HostEdit<std::byte> edit = voxels.editBytes();
    const std::int64_t voxelBytes = vtiVoxelBytes(info);
    // Pieces share the points on their borders, so a sum of sizes would not show a gap.
    std::vector<bool> isFilled(parts.size() > 1 ? info.voxelCount() : 0);
    double done = 0;
    for (const VtiPart& part : parts) {
        XmlValues values(path, packing, *part.array, part.bytes);
        for (std::int64_t z = part.first.z; z < part.first.z + part.size.z; ++z) {
            for (std::int64_t y = part.first.y; y < part.first.y + part.size.y; ++y) {
                const std::int64_t first = (z * info.size.y + y) * info.size.x + part.first.x;
                if (!isFilled.empty()) std::fill_n(isFilled.begin() + first, part.size.x, true);
                std::span<std::byte> row = edit.span().subspan(first * voxelBytes, part.size.x * voxelBytes);
                while (!row.empty()) {
                    const std::size_t count = std::min(row.size(), chunkBytes);
                    report(progress, std::min(done / static_cast<double>(edit.span().size()), 1.0));
                    values.read(row.first(count));
                    row = row.subspan(count);
                    done += static_cast<double>(count);
                }
            }
        }
        values.finish();
    }
    if (std::find(isFilled.begin(), isFilled.end(), false) != isFilled.end()) throw gapBetweenPieces(InputFile(path));
    return voxels;
}

std::optional<Volume> readVtkXml(const StorePath& path, const OpenOptions& options) {
    static const QRegularExpression mark(R"(\A(?:\s*+<[?!](?s:--.*?--|[^>]*+)>)*+\s*+<VTKFile\b)");
    const QByteArray start = InputFile(path).peek(4096);
    if (!textOf(start).contains(mark)) return std::nullopt;
    if (!start.contains("<VTKFile")) throw Error("it is saved as UTF-16, which cannot be read; save it as UTF-8");
    XmlContents contents = readXmlContents(path, stage(options.progress, 0, 0.1));

    VolumeInfo info{.format = "vti"};
    const XmlPiece& piece = contents.pieces.front();
    if (contents.pieces.size() == 1 && piece.grid.countOf(false) < contents.grid.countOf(false)) {
        contents.grid = piece.grid;
        info.warnings.emplace_back("it holds one piece of a larger volume, and only that is shown");
    }
    const std::size_t chosen = chooseVtkArray({piece.arrays.begin(), piece.arrays.end()}, path, options, info.warnings);
    describeVtkArray(contents.grid, piece.arrays[chosen], info);
    const std::vector<VtiPart> parts = checkedParts(contents, chosen, info, path);
    requireRoomFor(info, options);
    Array voxels = readParts(parts, contents.packing, info, path, stage(options.progress, 0.1, 1));
    const VoxelStrides strides = interleavedStrides(info);
    return volumeInMemory(std::move(info), std::move(voxels), strides);
}

} // namespace

Format vtkXmlFormat() {
    return {"VTK XML image data", {"*.vti"}, readVtkXml};
}

} // namespace voxray
