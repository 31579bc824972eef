#include "app/formats/bytes/widening.hpp"
#include "app/formats/format.hpp"
#include "app/formats/readers/vtk/legacy_contents.hpp"
#include "app/formats/streaming/streamed_volume.hpp"
#include "app/formats/text.hpp"

#include <QRegularExpression>

namespace voxray {
namespace {

Array readFractions(const VolumeInfo& info, const LegacyArray& array, const StorePath& path, const Progress& progress) {
    InputFile file(path);
    file.seek(array.start);
    file.endAt(array.end);
    const std::unique_ptr<ByteStream> numbers = decoder(file, Encoding::Decimal, ElementType::Float32);
    Array voxels = allocateVoxels(info);
    const HostEdit<std::uint8_t> edit = voxels.edit<std::uint8_t>();
    const std::span<std::uint8_t> bytes = edit.span();
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        if (index % chunkBytes == 0) report(progress, static_cast<double>(index) / static_cast<double>(bytes.size()));
        float fraction = NAN;
        numbers->read(std::as_writable_bytes(std::span(&fraction, 1)));
        if (!(fraction >= 0 && fraction <= 1))
            throw Error("its COLOR_SCALARS do not all lie between 0 and 1; scale them, or write them as SCALARS");
        bytes[index] = static_cast<std::uint8_t>(std::lround(fraction * 255));
    }
    return voxels;
}

Array readBitsOrFractions(VolumeInfo& info, const LegacyArray& array, const StorePath& path, const Progress& progress) {
    if (array.storage == LegacyStorage::Fractions) return readFractions(info, array, path, progress);
    Array voxels =
        readNarrowVoxels(info, storageOf(array, path), info.type, array.end - array.start, stage(progress, 0, 0.2));
    widenBits(voxels, stage(progress, 0.2, 1));
    return voxels;
}

std::optional<Volume> readVtkLegacy(const StorePath& path, const OpenOptions& options) {
    static const QRegularExpression mark(R"(\A\s*+#\s*+vtk\s*+DataFile)", QRegularExpression::CaseInsensitiveOption);
    if (!textOf(InputFile(path).peek(256)).contains(mark)) return std::nullopt;
    const LegacyContents contents = readLegacyContents(path, stage(options.progress, 0, 0.2));
    VolumeInfo info{.format = "vtk"};
    const LegacyArray& array =
        contents.arrays[chooseVtkArray({contents.arrays.begin(), contents.arrays.end()}, path, options, info.warnings)];
    describeVtkArray(contents.grid, array, info);
    const VoxelStrides strides = interleavedStrides(info);
    const Progress reading = stage(options.progress, 0.2, 1);
    if (array.storage != LegacyStorage::Bits && array.storage != LegacyStorage::Fractions)
        return storedVolume(std::move(info), storageOf(array, path), strides, watched(options, reading));
    requireRoomFor(info, options);
    Array voxels = readBitsOrFractions(info, array, path, reading);
    return volumeInMemory(std::move(info), std::move(voxels), strides);
}

} // namespace

Format vtkLegacyFormat() {
    return {"legacy VTK", {"*.vtk"}, readVtkLegacy};
}

} // namespace voxray
