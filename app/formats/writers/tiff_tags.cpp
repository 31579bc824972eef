#include "app/formats/writers/tiff_tags.hpp"

#include "app/formats/readers/tiff/voxray_record.hpp"

#include <tiff.h>

#include <bit>
#include <cmath>
#include <map>

namespace voxray {
namespace {

constexpr std::uint64_t largestLong = std::numeric_limits<std::uint32_t>::max();

template <class T> QByteArray hostBytes(std::uint64_t number) {
    const auto value = static_cast<T>(number);
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// The last convergent of the continued fraction whose terms fit in 32 bits.
QByteArray rationalBytes(double value) {
    glm::dvec2 best(1, 0), before(0, 1); // numerator and denominator
    for (double rest = value; std::isfinite(rest); rest = 1 / (rest - std::floor(rest))) {
        const glm::dvec2 next = std::floor(rest) * best + before;
        if (std::max(next.x, next.y) > largestLong) break;
        before = std::exchange(best, next);
    }
    return hostBytes<std::uint32_t>(std::llround(best.x)) + hostBytes<std::uint32_t>(std::llround(best.y));
}

int sampleFormatOf(ElementType type) {
    return withElementType(type, []<class T>(T) {
        if (std::is_integral_v<T>) return std::is_signed_v<T> ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
        return std::is_floating_point_v<T> ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_COMPLEXIEEEFP;
    });
}

/// An image file directory, followed by the values that do not fit in its entries.
class TagDirectory {
public:
    explicit TagDirectory(bool isBigTiff) : isBigTiff_(isBigTiff) {}

    void add(int tag, TIFFDataType type, qsizetype count, const QByteArray& values) {
        entries_[tag] = {hostBytes<std::uint16_t>(type) + word(count), values};
    }
    void addShort(int tag, std::uint64_t value, int times = 1) {
        add(tag, TIFF_SHORT, times, hostBytes<std::uint16_t>(value).repeated(times));
    }
    void addLong(int tag, std::uint64_t value) { add(tag, TIFF_LONG, 1, hostBytes<std::uint32_t>(value)); }
    void addOffset(int tag, std::uint64_t value) { add(tag, isBigTiff_ ? TIFF_LONG8 : TIFF_LONG, 1, word(value)); }

    QByteArray bytes(std::uint64_t ownOffset, std::uint64_t nextOffset) const {
        QByteArray table = isBigTiff_ ? word(entries_.size()) : hostBytes<std::uint16_t>(entries_.size()), outside;
        const qsizetype wordBytes = word(0).size(), entryBytes = 4 + 2 * wordBytes;
        const std::uint64_t outsideOffset = ownOffset + table.size() + entries_.size() * entryBytes + wordBytes;
        for (const auto& [tag, entry] : entries_) {
            const auto& [typeAndCount, values] = entry;
            const bool fits = values.size() <= wordBytes;
            table += hostBytes<std::uint16_t>(tag) + typeAndCount +
                     (fits ? values.leftJustified(wordBytes, '\0') : word(outsideOffset + outside.size()));
            if (!fits) outside += values + QByteArray(values.size() % 2, '\0'); // offsets must be even
        }
        return table + word(nextOffset) + outside;
    }

private:
    QByteArray word(std::uint64_t value) const {
        return isBigTiff_ ? hostBytes<std::uint64_t>(value) : hostBytes<std::uint32_t>(value);
    }

    bool isBigTiff_;
    std::map<int, std::pair<QByteArray, QByteArray>> entries_;
};

} // namespace

TiffTags::TiffTags(VolumeInfo info, FirstPageTags first, glm::dvec2 pixelsPerUnit, bool asksForBigTiff)
    : info_(std::move(info)), first_(std::move(first)), pixelsPerUnit_(pixelsPerUnit), isBigTiff_(asksForBigTiff) {
    samples_ = info_.isColour ? info_.channels : 1;
    pageCount_ = static_cast<std::uint64_t>(info_.size.z) * info_.timepoints * (info_.channels / samples_);
    planeBytes_ = sizeInBytes(info_.type) * info_.size.x * info_.size.y * samples_;
    measure();
    if (offsetOfTags(pageCount_) > largestLong) {
        isBigTiff_ = true;
        measure();
    }
}

QByteArray TiffTags::start() const {
    const QByteArray order = std::endian::native == std::endian::little ? "II" : "MM";
    const QByteArray rest =
        isBigTiff_ ? hostBytes<std::uint16_t>(TIFF_VERSION_BIG) + hostBytes<std::uint16_t>(sizeof(std::uint64_t)) +
                         hostBytes<std::uint16_t>(0) + hostBytes<std::uint64_t>(offsetOfTags(0))
                   : hostBytes<std::uint16_t>(TIFF_VERSION_CLASSIC) + hostBytes<std::uint32_t>(offsetOfTags(0));
    return order + rest + tagsOf(0);
}

QByteArray TiffTags::ofFurtherPage(std::uint64_t page) const {
    const bool needsPadding = page == 1 && pageCount_ * planeBytes_ % 2 != 0;
    return QByteArray(needsPadding ? 1 : 0, '\0') + tagsOf(page);
}

/// The lengths of tags do not depend on the offsets in them.
void TiffTags::measure() {
    pixelsStart_ = start().size();
    furtherTagBytes_ = tagsOf(1).size();
}

std::uint64_t TiffTags::offsetOfTags(std::uint64_t page) const {
    if (page == 0) return isBigTiff_ ? sizeof(TIFFHeaderBig) : sizeof(TIFFHeaderClassic);
    const std::uint64_t pixelsEnd = pixelsStart_ + pageCount_ * planeBytes_;
    return pixelsEnd + pixelsEnd % 2 + (page - 1) * furtherTagBytes_;
}

QByteArray TiffTags::tagsOf(std::uint64_t page) const {
    TagDirectory tags(isBigTiff_);
    tags.addLong(TIFFTAG_IMAGEWIDTH, info_.size.x);
    tags.addLong(TIFFTAG_IMAGELENGTH, info_.size.y);
    tags.addShort(TIFFTAG_SAMPLESPERPIXEL, samples_);
    tags.addShort(TIFFTAG_BITSPERSAMPLE, 8 * sizeInBytes(info_.type), samples_);
    tags.addShort(TIFFTAG_SAMPLEFORMAT, sampleFormatOf(info_.type), samples_);
    tags.addShort(TIFFTAG_PHOTOMETRIC, info_.isColour ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    if (samples_ == 4) tags.addShort(TIFFTAG_EXTRASAMPLES, EXTRASAMPLE_UNASSALPHA);
    tags.addShort(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    tags.addLong(TIFFTAG_ROWSPERSTRIP, info_.size.y);
    tags.addOffset(TIFFTAG_STRIPOFFSETS, pixelsStart_ + page * planeBytes_);
    tags.addOffset(TIFFTAG_STRIPBYTECOUNTS, planeBytes_);
    tags.add(TIFFTAG_XRESOLUTION, TIFF_RATIONAL, 1, rationalBytes(pixelsPerUnit_.x));
    tags.add(TIFFTAG_YRESOLUTION, TIFF_RATIONAL, 1, rationalBytes(pixelsPerUnit_.y));
    tags.addShort(TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
    const auto addOnce = [&](int tag, TIFFDataType type, qsizetype bytesEach, const QByteArray& values) {
        if (page == 0 && !values.isEmpty()) tags.add(tag, type, values.size() / bytesEach, values);
    };
    if (page == 0) addOnce(TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, 1, first_.description + '\0');
    addOnce(TIFFTAG_COLORMAP, TIFF_SHORT, 2, first_.colourMap);
    addOnce(imageJByteCountsTag, TIFF_LONG, 4, first_.imageJ.byteCounts);
    addOnce(imageJMetadataTag, TIFF_BYTE, 1, first_.imageJ.blocks);
    addOnce(voxrayRecordTag, TIFF_UNDEFINED, 1, first_.record);
    return tags.bytes(offsetOfTags(page), page + 1 < pageCount_ ? offsetOfTags(page + 1) : 0);
}

} // namespace voxray
