#include "app/formats/readers/tiff/tiff_pages.hpp"

#include "app/formats/readers/tiff/tiff_file.hpp"
#include "app/formats/readers/tiff/tiff_pixels.hpp"
#include "app/formats/readers/tiff/tiff_samples.hpp"

#include <glm/geometric.hpp>

namespace voxray {
namespace {

/// Of an uncompressed page: whether its strips are rows of the volume as they lie there.
bool holdsPlainElements(const TiffFile& tiff, const PixelLayout& layout) {
    TIFF* const handle = tiff.handle();
    const TiffSample sample{tiff.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT).value_or(SAMPLEFORMAT_UINT),
                            tiff.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE).value_or(1)};
    if (TIFFIsTiled(handle) != 0 || layout.samples > 1 || !isElement(sample) || isComplex(layout.type) ||
        tiff.tag<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB)
        return false;
    for (std::uint32_t strip = 0; strip + 1 < TIFFNumberOfStrips(handle); ++strip)
        if (TIFFGetStrileByteCount(handle, strip) != TIFFStripSize64(handle)) return false;
    return true;
}

void findRoomForPlanes(const TiffFile& tiff, TiffPage& page) {
    TIFF* const handle = tiff.handle();
    if (tiff.tag<std::uint16_t>(TIFFTAG_COMPRESSION).value_or(COMPRESSION_NONE) != COMPRESSION_NONE) return;
    const std::uint64_t start = TIFFGetStrileOffset(handle, 0);
    std::uint64_t end = start;
    const std::uint32_t count = TIFFIsTiled(handle) != 0 ? TIFFNumberOfTiles(handle) : TIFFNumberOfStrips(handle);
    for (std::uint32_t block = 0; block < count; ++block) {
        if (TIFFGetStrileOffset(handle, block) != end) return;
        end += TIFFGetStrileByteCount(handle, block);
    }
    if (holdsPlainElements(tiff, page.layout) && end - start >= static_cast<std::uint64_t>(page.layout.bytes())) {
        page.plane.plainAt = static_cast<std::int64_t>(start);
        page.plane.needsSwap = TIFFIsByteSwapped(handle) != 0;
    }
    if (end <= start) return;
    page.storedBytes = static_cast<std::int64_t>(end - start);
    if (start < page.plane.directory) return;
    page.roomForPlanes = (tiff.file().size() - static_cast<std::int64_t>(end)) / page.storedBytes;
}

TiffPage currentPage(TiffFile& tiff, const StorePath& path, FileRole role) {
    // Apart, since GCC 12 destroys a nested aggregate twice if a later initialiser throws.
    const PixelLayout layout = checkedLayout(tiff);
    TiffPage page{{path, role, TIFFCurrentDirOffset(tiff.handle())}, layout};
    page.description = tiff.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION).value_or("");
    page.isAside =
        (tiff.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE).value_or(0) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
    page.orientation = tiff.tag<std::uint16_t>(TIFFTAG_ORIENTATION).value_or(ORIENTATION_TOPLEFT);

    const float across = tiff.tag<float>(TIFFTAG_XRESOLUTION).value_or(0);
    const float down = tiff.tag<float>(TIFFTAG_YRESOLUTION).value_or(across);
    if (std::isnormal(across) && std::isnormal(down) && across > 0 && down > 0) page.pixelsPerUnit = {across, down};
    const int unit = tiff.tag<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT).value_or(RESUNIT_INCH);
    if (unit != RESUNIT_NONE) page.millimetresPerUnit = unit == RESUNIT_INCH ? 25.4 : 10;
    page.pixelsAt = static_cast<std::int64_t>(TIFFGetStrileOffset(tiff.handle(), 0));
    findRoomForPlanes(tiff, page);
    return page;
}

/// Past 4 GB the offsets of a classic file overflow, and ImageJ's have only the first page to go by.
bool hasOutgrownItsOffsets(const TiffFile& tiff, const TiffPage& first) {
    return TIFFIsBigTIFF(tiff.handle()) == 0 && tiff.file().size() > std::numeric_limits<std::uint32_t>::max() &&
           first.description.startsWith("ImageJ");
}

/// What scanners, screens and drawing programs put down when they know no size.
bool isPrintResolution(const TiffPage& page) {
    const double perUnit = page.pixelsPerUnit->x, perInch = perUnit * 25.4 / page.millimetresPerUnit.value_or(25.4);
    if (page.pixelsPerUnit->y != perUnit) return false;
    constexpr std::array usual{72, 75, 96, 100, 120, 144, 150, 180, 200, 240, 300, 350, 360, 400, 600, 1200, 2400};
    // They are rounded on their way through pixels per metre, and some programs keep 72 whatever the unit.
    return perUnit == 1 || perUnit == 72 ||
           std::ranges::any_of(usual, [&](double dpi) { return std::abs(perInch - dpi) < 0.03; });
}

} // namespace

TiffPages pagesOf(const StorePath& path, FileRole role, const Progress& progress) {
    TiffFile tiff(path, role);
    const InputFile& file = tiff.file();
    if (!tiff.nextPage()) throw file.truncated("it has no pages");
    TiffPages pages;
    std::int64_t unpackedBytes = 0;
    double farthest = 0;
    do { // libtiff refuses a page that it has seen before, and more than `limits::planes`
        const TiffPage& page = pages.emplace_back(currentPage(tiff, path, role));
        // Pages may share tags and pixels, with which a small file could take any time and memory.
        constexpr std::int64_t mostRereadBytes = 500'000'000;
        unpackedBytes += page.layout.bytes();
        if (unpackedBytes > mostUnpackedBytes(file.size()) || tiff.bytesRead() > 2 * file.size() + mostRereadBytes)
            throw file.damaged("its pages promise far more than it can hold");
        farthest = std::max(farthest, static_cast<double>(page.plane.directory) / static_cast<double>(file.size()));
        report(progress, farthest);
    } while (!hasOutgrownItsOffsets(tiff, pages.front()) && tiff.nextPage());
    return pages;
}

Stack stackLike(const TiffPage& page, const std::string& format) {
    Stack stack{.info = {.format = format}, .layout = page.layout, .decode = decodeTiffPages};
    stack.info.worldFromVoxel = worldFromStored(page.orientation);
    if (page.pixelsPerUnit && !isPrintResolution(page)) {
        const glm::dvec2 pixel = pixelSizeOf(page) * page.millimetresPerUnit.value_or(1);
        // A whole unit between slices could be thousands of pixels, so cubes are the better guess.
        setSpacing(stack.info, {pixel, pixel.x});
        stack.info.unit = page.millimetresPerUnit ? "mm" : "";
        stack.lacksSliceSpacing = true;
    }
    return stack;
}

glm::dvec2 pixelSizeOf(const TiffPage& page) {
    glm::dvec2 size(1);
    for (int axis = 0; axis < 2 && page.pixelsPerUnit; ++axis) {
        // libtiff rounds the fraction to a float, which would turn 0.52 into 0.51999998.
        const double resolution = (*page.pixelsPerUnit)[axis];
        const double rounded = QByteArray::number(1 / resolution, 'g', 6).toDouble();
        size[axis] = static_cast<float>(1 / rounded) == resolution ? rounded : 1 / resolution;
    }
    return size;
}

void setSpacing(VolumeInfo& info, glm::dvec3 spacing) {
    glm::dmat4& world = info.worldFromVoxel;
    for (int axis = 0; axis < 3; ++axis) world[axis] = glm::normalize(world[axis]) * spacing[axis];
}

void setMicrometres(Stack& stack, std::optional<glm::dvec2> pixel, double depth) {
    if (!pixel)
        stack.info.warnings.emplace_back(
            "it gives no size of a pixel, so 1 µm is assumed; correct the spacing if that is wrong");
    const glm::dvec2 size = pixel.value_or(glm::dvec2(1));
    setSpacing(stack.info, {size, depth > 0 ? depth : size.x});
    stack.info.unit = "µm";
    stack.lacksSliceSpacing = depth == 0;
}

} // namespace voxray
