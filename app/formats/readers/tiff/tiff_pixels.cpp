#include "app/formats/readers/tiff/tiff_pixels.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/tiff/tiff_file.hpp"
#include "app/formats/readers/tiff/tiff_samples.hpp"
#include "compute/device/work_size.hpp"

#include <cstring>

namespace voxray {
namespace {

/// The most bytes that one stored byte can become, where the codec has such a bound.
std::optional<std::int64_t> bestRatioOf(int compression) {
    switch (compression) {
    case COMPRESSION_NONE: return 1;
    case COMPRESSION_PACKBITS: return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE: return limits::deflateRatio;
    case COMPRESSION_LZW: return 4096;
    default: return std::nullopt;
    }
}

/// How the current page is stored. A block is a tile, or a strip, which is a tile as wide as the page.
class PageStorage {
public:
    explicit PageStorage(TiffFile& tiff) : tiff_(tiff), handle_(tiff.handle()), isTiled_(TIFFIsTiled(handle_) != 0) {
        const auto length = [&](std::uint32_t code, const char* what) {
            return limits::checkedCount(tiff.tag<std::uint32_t>(code).value_or(0), limits::axisLength, what);
        };
        layout_.size = {length(TIFFTAG_IMAGEWIDTH, "columns"), length(TIFFTAG_IMAGELENGTH, "rows")};
        if (tiff.tag<std::uint32_t>(TIFFTAG_IMAGEDEPTH).value_or(1) != 1)
            throw unsupported("pages that have a depth of their own");
        const std::uint32_t stripRows = tiff.tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP).value_or(layout_.size.y);
        blockSize_ = isTiled_ ? glm::ivec2(length(TIFFTAG_TILEWIDTH, "columns in a tile"),
                                           length(TIFFTAG_TILELENGTH, "rows in a tile"))
                              : glm::ivec2(layout_.size.x, std::clamp<std::uint32_t>(stripRows, 1, layout_.size.y));

        compression_ = tiff.tag<std::uint16_t>(TIFFTAG_COMPRESSION).value_or(COMPRESSION_NONE);
        if (TIFFIsCODECConfigured(compression_) == 0)
            throw unsupported("compression number " + std::to_string(compression_));
        const bool isPlanar = tiff.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
        const std::optional<std::uint16_t> photometric = tiff.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
        const bool isYCbCr = photometric == PHOTOMETRIC_YCBCR;
        const bool codecGivesRgb = isYCbCr && compression_ == COMPRESSION_JPEG && !isPlanar;
        if (codecGivesRgb) TIFFSetField(handle_, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        if (compression_ == COMPRESSION_SGILOG || compression_ == COMPRESSION_SGILOG24)
            TIFFSetField(handle_, TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);

        layout_.samples = tiff.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL).value_or(1);
        samplesInBlock_ = isPlanar ? 1 : layout_.samples;
        needsRgbConversion_ = isYCbCr && !codecGivesRgb && layout_.samples == 3;
        layout_.isColour =
            (isYCbCr || photometric == PHOTOMETRIC_RGB) && (layout_.samples == 3 || layout_.samples == 4);
        sample_ = {tiff.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT).value_or(SAMPLEFORMAT_UINT),
                   tiff.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE).value_or(1)};
        const std::optional<ElementType> type = elementTypeFor(sample_);
        if (!type || (needsRgbConversion_ && type != ElementType::UInt8))
            throw unsupported(std::to_string(sample_.bits) + "-bit samples of format " +
                              std::to_string(sample_.format));
        layout_.type = *type;
        rowBytes_ = (std::int64_t{blockSize_.x} * samplesInBlock_ * sample_.bits + 7) / 8;
    }

    const PixelLayout& layout() const { return layout_; }

    void checkBlocks() const {
        const InputFile& file = tiff_.file();
        const auto fileBytes = static_cast<std::uint64_t>(file.size());
        if (std::max(layout_.bytes(), limits::cappedProduct(rowBytes_, blockSize_.y)) > mostUnpackedBytes(file.size()))
            throw file.damaged("it is too short for a page of " + layout_.describe());
        // Subsampled chroma makes a block smaller than its pixels.
        const std::optional<std::int64_t> ratio = needsRgbConversion_ ? std::nullopt : bestRatioOf(compression_);
        forEachBlock([&](const Block& block) {
            const std::uint64_t offset = TIFFGetStrileOffset(handle_, block.index);
            const std::uint64_t length = TIFFGetStrileByteCount(handle_, block.index);
            const std::uint64_t needed = ratio ? divideRoundingUp(block.bytes, *ratio) : 1;
            if (offset > fileBytes || std::max(length, needed) > fileBytes - offset)
                throw file.truncated("it has pixels beyond its " + std::to_string(fileBytes) + " bytes");
            if (offset == 0 || length < needed) throw file.damaged("a strip or tile is missing or too short");
        });
    }

    void decode(const PlaneJob& job) const {
        if (needsRgbConversion_) return decodeAsRgb(job);
        const std::size_t elementBytes = sizeInBytes(layout_.type);
        const bool isPacked = !isElement(sample_);
        const bool isInPlace = !isTiled_ && samplesInBlock_ == 1 && !isPacked;
        std::vector<std::byte> buffer(isInPlace ? 0 : rowBytes_ * blockSize_.y);
        std::vector<std::byte> unpacked(isPacked ? elementBytes * blockSize_.x * samplesInBlock_ : 0);

        forEachBlock([&](const Block& block) {
            const auto targetOf = [&](int sample, std::size_t row) {
                return job.sliceOf(block.firstSample + sample) +
                       ((block.corner.y + row) * layout_.size.x + block.corner.x) * elementBytes;
            };
            const auto read = isTiled_ ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
            tiff_.requireDecoded(read(handle_, block.index, isInPlace ? targetOf(0, 0) : buffer.data(), block.bytes) ==
                                 block.bytes);
            for (int row = 0; row < block.size.y && !isInPlace; ++row) {
                const std::byte* pixels = buffer.data() + row * rowBytes_;
                if (isPacked) unpackSamples(pixels, sample_, unpacked);
                for (int sample = 0; sample < samplesInBlock_; ++sample)
                    gather((isPacked ? unpacked.data() : pixels) + sample * elementBytes, block.size.x,
                           targetOf(sample, row));
            }
        });
    }

private:
    struct Block {
        std::uint32_t index;
        int firstSample;
        glm::ivec2 corner;
        glm::ivec2 size;    ///< of the part that lies on the page
        std::int64_t bytes; ///< decoded; tiles are padded, but the last strip is not
    };

    template <class Visit> void forEachBlock(Visit visit) const {
        std::uint32_t index = 0;
        for (int sample = 0; sample < layout_.samples; sample += samplesInBlock_)
            for (int y = 0; y < layout_.size.y; y += blockSize_.y)
                for (int x = 0; x < layout_.size.x; x += blockSize_.x) {
                    const glm::ivec2 size(std::min(blockSize_.x, layout_.size.x - x),
                                          std::min(blockSize_.y, layout_.size.y - y));
                    visit(Block{index++, sample, {x, y}, size, rowBytes_ * (isTiled_ ? blockSize_.y : size.y)});
                }
    }

    /// One sample of each of `count` pixels.
    void gather(const std::byte* from, std::size_t count, std::byte* to) const {
        withElementType(layout_.type, [&, step = static_cast<std::size_t>(samplesInBlock_)]<class T>(T) {
            for (std::size_t x = 0; x < count; ++x)
                std::memcpy(to + x * sizeof(T), from + x * step * sizeof(T), sizeof(T));
        });
    }

    /// Only libtiff's whole-picture reader undoes the subsampling of chroma.
    void decodeAsRgb(const PlaneJob& job) const {
        std::vector<std::uint32_t> pixels(static_cast<std::size_t>(layout_.size.x) * layout_.size.y);
        const int asStored = tiff_.tag<std::uint16_t>(TIFFTAG_ORIENTATION).value_or(ORIENTATION_TOPLEFT);
        const int stopOnError = 1;
        tiff_.requireDecoded(TIFFReadRGBAImageOriented(handle_, layout_.size.x, layout_.size.y, pixels.data(), asStored,
                                                       stopOnError) == 1);
        for (int sample = 0; sample < layout_.samples; ++sample)
            std::ranges::transform(pixels, job.sliceOf(sample),
                                   [&](std::uint32_t abgr) { return static_cast<std::byte>(abgr >> (8 * sample)); });
    }

    Error unsupported(const std::string& what) const {
        return Error{tiff_.file().subject() + " has " + what +
                     ", which cannot be read; export it as a plain TIFF stack"};
    }

    TiffFile& tiff_;
    TIFF* handle_;
    bool isTiled_;
    PixelLayout layout_;
    TiffSample sample_;
    std::uint16_t compression_ = COMPRESSION_NONE;
    bool needsRgbConversion_ = false;
    glm::ivec2 blockSize_{1};
    int samplesInBlock_ = 1;
    std::int64_t rowBytes_ = 0; ///< of a block
};

} // namespace

PixelLayout checkedLayout(TiffFile& tiff) {
    const PageStorage page(tiff);
    page.checkBlocks();
    return page.layout();
}

void decodeTiffPages(std::span<const PlaneJob> jobs, const PixelLayout& layout) {
    std::optional<TiffFile> tiff;
    QString openPath;
    for (const PlaneJob& job : jobs) {
        if (std::exchange(openPath, job.plane.path.key) != job.plane.path.key)
            tiff.emplace(job.plane.path, job.plane.role);
        tiff->goToPage(job.plane.directory, job.plane.shift);
        const PageStorage page(*tiff);
        if (page.layout() != layout) throw tiff->file().damaged("it changed while it was read");
        page.decode(job);
    }
}

} // namespace voxray
