#pragma once

#include "app/formats/bytes/input_file.hpp"
#include "app/formats/open_volume.hpp"
#include "compute/volume/memory_source.hpp"

#include <glm/vec2.hpp>

#include <array>
#include <optional>

namespace voxray {

/// What a picture decodes to.
struct PixelLayout {
    glm::ivec2 size{1};
    ElementType type = ElementType::UInt8;
    int samples = 1; ///< of a pixel; each becomes a channel
    bool isColour = false;

    bool operator==(const PixelLayout&) const = default;
    std::int64_t bytes() const;   ///< never overflows
    std::string describe() const; ///< such as "640×480, 3×uint8"
};

/// Where one picture is stored.
struct Plane {
    StorePath path; ///< empty if it is missing
    FileRole role = FileRole::Opened;
    std::uint64_t directory = 0; ///< in a TIFF file, the offset of the page's tags
    std::int64_t shift = 0;      ///< how far the pixels lie behind those that the tags describe
    std::int64_t plainAt = -1;   ///< where those begin, if they are one run of elements, with one sample a pixel
    bool needsSwap = false;

    bool isMissing() const { return path.key.isEmpty(); }
};

/// A plane, and the slices of the volume that its samples go to.
struct PlaneJob {
    Plane plane;
    std::byte* firstSlice = nullptr;
    std::size_t bytesBetweenSamples = 0;

    std::byte* sliceOf(int sample) const { return firstSlice + sample * bytesBetweenSamples; }
};

/// Any thread may call it. Throws `Error` if a plane is damaged, or no longer has that layout.
using PlaneDecoder = void (*)(std::span<const PlaneJob> jobs, const PixelLayout& layout);

/// The axes along which planes are stacked, from the fastest.
enum StackAxis { SliceAxis, ChannelAxis, TimeAxis };
/// A length or an index for each `StackAxis`. Channels are counted in planes, whatever their number of samples.
using StackIndex = std::array<std::int64_t, 3>;

/// A calibration that no rescale can stand for, and that is therefore applied as planes are decoded.
struct ValueCurve {
    ElementType storedType;
    std::function<double(double)> valueOf;
    std::string identity; ///< equal for equal curves
};

/// A volume whose planes have been found and checked against their files' lengths, but not decoded.
struct Stack {
    VolumeInfo info;
    PixelLayout layout;
    PlaneDecoder decode = nullptr;
    std::vector<Plane> planes;
    std::optional<ValueCurve> curve; ///< with it, the layout's type is float32
    bool lacksSliceSpacing = false;  ///< pixels have a size, but nothing says how far apart the slices are
    std::string whyPlanesAreMissing; ///< the start of a warning, in case some are
    /// Set if rows and columns of the planes are not y and x. The planes are then in the file's order.
    std::optional<VoxelStrides> strides;

    /// Sets the size and type in `info`, and makes room for the planes. Throws `Error` past the limits.
    void reshape(StackIndex lengths);
    /// For planes that are all in place.
    void applyCurve(std::function<double(double)> valueOf, std::string identity);
    StackIndex shape() const;
    std::size_t placeOf(StackIndex index) const; ///< among the planes
    Plane& at(StackIndex index) { return planes[placeOf(index)]; }
    const Plane& planeOf(int z, FieldIndex field) const;
};

/// For TIFF's and Exif's Orientation, from 1 to 8, which says on which sides the first row and the first column lie.
glm::dmat4 worldFromStored(int orientation);

/// The most that so many stored bytes are believed to unpack to. Blank pictures in the best codecs stay below it.
std::int64_t mostUnpackedBytes(std::int64_t storedBytes);

/// Throws `Error` if a PNG, BMP or JPEG file has too many pixels for its length, or for the limit.
void requirePlausiblePicture(const InputFile& file, std::int64_t pixels);

/// Decodes the planes on all cores, unless they are too many or the options let them stay on disk. Missing ones
/// keep their places.
Volume load(Stack stack, const OpenOptions& options);

} // namespace voxray
