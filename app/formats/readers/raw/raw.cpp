#include "app/formats/readers/raw/raw.hpp"

#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/readers/raw/raw_name.hpp"
#include "compute/volume/memory_source.hpp"

#include <QDir>

#include <glm/vector_relational.hpp>

namespace voxray {
namespace {

template <class T> std::optional<T> either(const std::optional<T>& first, const std::optional<T>& second) {
    return first ? first : second;
}

std::string describe(glm::ivec3 size) {
    return std::to_string(size.x) + 'x' + std::to_string(size.y) + 'x' + std::to_string(size.z);
}

VolumeInfo describeRaw(const StorePath& path, const RawLayout& given, const RawName& named) {
    const std::optional<glm::ivec3> size = either(given.size, named.layout.size);
    const std::optional<ElementType> type = either(given.type, named.layout.type);
    if (!size || !type) {
        const std::string missing = size ? "type" : type ? "size" : "size and type";
        throw RawLayoutNeeded("its " + std::to_string(InputFile(path).size()) + " bytes have no header to tell the " +
                              missing + " of the voxels; name the file like head_256x256x113_uint16.raw, or give the " +
                              missing);
    }
    if (glm::any(glm::lessThan(*size, glm::ivec3(1))) ||
        glm::any(glm::greaterThan(*size, glm::ivec3(limits::axisLength))))
        throw RawLayoutNeeded("the size " + describe(*size) + " is out of range; give each axis from 1 to " +
                              std::to_string(limits::axisLength) + " voxels");

    VolumeInfo info{.format = "raw", .type = *type, .size = *size};
    const glm::dvec3 spacing = either(given.spacing, named.layout.spacing).value_or(glm::dvec3(1));
    info.worldFromVoxel = alignedGrid(spacing);
    if (!isUsable(info.worldFromVoxel) || glm::any(glm::lessThan(spacing, glm::dvec3(0))))
        throw RawLayoutNeeded("the spacing describes no volume; give three positive numbers");
    if (!given.spacing || given.spacing == named.layout.spacing) info.unit = named.unit;
    return info;
}

std::optional<Volume> readIfNamedRaw(const StorePath& path, const OpenOptions& options) {
    const RawLayout named = rawLayoutFromName(path.key);
    if (!(named.size && named.type) && !QDir::match(rawFormat().patterns, path.name())) return std::nullopt;
    return readRaw(path, options);
}

} // namespace

Format rawFormat() {
    return {"raw voxels", {"*.raw", "*.raw.gz", "*.bin", "*.dat", "*.vol"}, readIfNamedRaw};
}

Volume readRaw(const StorePath& path, const OpenOptions& options) {
    const RawLayout& given = options.raw;
    const Progress& progress = options.progress;
    const RawName named = parseRawName(path.key);
    VolumeInfo info = describeRaw(path, given, named);
    const std::int64_t headerBytes = given.headerBytes.value_or(0);
    if (headerBytes < 0 || headerBytes > limits::voxelBytes)
        throw RawLayoutNeeded("the offset is out of range; give the number of bytes before the first voxel");

    // With no header to vouch for a layout, an exact fit is the only evidence that it is right.
    InputFile file(path);
    const double measuring = isCompressed(compressionOf(file)) ? 0.5 : 0;
    const std::int64_t needed = headerBytes + byteCountOf(info);
    const std::int64_t found = unpackedLength(file, needed, stage(progress, 0, measuring));
    if (found != needed)
        throw RawLayoutNeeded(describe(info.size) + " voxels of " + std::string(nameOf(info.type)) +
                              (headerBytes > 0 ? " and the offset" : "") + " take " + std::to_string(needed) +
                              " bytes, but the file holds " + std::to_string(found) +
                              "; correct the size, type or offset, or copy the file again if it is truncated");

    const StoredVoxels stored{.paths = {path},
                              .skippedBytes = headerBytes,
                              .bigEndian = either(given.bigEndian, named.layout.bigEndian).value_or(false)};
    return storedVolume(info, stored, planarStrides(info), watched(options, stage(progress, measuring, 1)));
}

} // namespace voxray
