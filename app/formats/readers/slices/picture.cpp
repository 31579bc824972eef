#include "app/formats/readers/slices/picture.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/slices/jpeg_picture.hpp"
#include "app/formats/readers/slices/palette.hpp"

#include <QBuffer>
#include <QImageReader>
#include <QtEndian>

#include <zlib.h>

namespace voxray {
namespace {

/// Empty for any other.
QByteArray formatOf(InputFile& file) {
    const QByteArray start = file.peek(32);
    if (start.startsWith("\x89PNG\r\n\x1a\n")) return "png";
    if (start.startsWith("\xff\xd8\xff")) return "jpeg";
    // Two letters are too weak a sign, so the length of a known header must follow.
    if (start.startsWith("BM") && start.size() >= 18 &&
        QList<quint32>{12, 40, 52, 56, 64, 108, 124}.contains(qFromLittleEndian<quint32>(start.data() + 14)))
        return "bmp";
    return {};
}

/// libpng would find the same faults, but prints them beside our message. It also warns of flaws in the chunks that
/// do not bear on the pixels, so those are left out.
QByteArray checkedPng(QByteArray bytes, const InputFile& file) {
    constexpr qsizetype signature = 8, word = 4;
    bool hasPixels = false;
    char* keptEnd = bytes.data() + signature;
    for (const char* chunk = bytes.data() + signature;;) {
        const qsizetype room = bytes.end() - chunk - 3 * word;
        if (room < 0 || room < qFromBigEndian<quint32>(chunk)) throw file.truncated("it ends before its last chunk");
        const char* const type = chunk + word;
        const qsizetype covered = word + qFromBigEndian<quint32>(chunk);
        const QByteArray name(type, word);
        if (!std::ranges::all_of(name.toLower(), [](char letter) { return letter >= 'a' && letter <= 'z'; }))
            throw file.damaged("a chunk has no name");
        const bool isCritical = QChar::isUpper(static_cast<uchar>(*type));
        const bool isKept =
            (isCritical || name == "tRNS") &&
            crc32_z(0, reinterpret_cast<const Bytef*>(type), covered) == qFromBigEndian<quint32>(type + covered);
        if (isCritical && !isKept) throw file.damaged("a chunk fails its checksum");
        const char* const next = type + covered + word;
        if (isKept && keptEnd != chunk) std::copy(chunk, next, keptEnd);
        if (isKept) keptEnd += next - chunk;
        if (name == "IEND" && !hasPixels) throw file.damaged("it has no pixels");
        if (name == "IEND") break;
        hasPixels |= name == "IDAT";
        chunk = next;
    }
    bytes.truncate(keptEnd - bytes.data());
    return bytes;
}

/// Qt leaves the missing rows as they were in memory.
void checkBmp(const QByteArray& bytes, QSize size, const InputFile& file) {
    const QByteArray header = bytes.left(38).leftJustified(38, '\0');
    const auto word = [&](int offset) { return std::int64_t{qFromLittleEndian<quint32>(header.data() + offset)}; };
    const bool isOldHeader = word(14) == 12;
    const std::int64_t bits = qFromLittleEndian<quint16>(header.data() + (isOldHeader ? 24 : 28));
    const bool isRunLength = !isOldHeader && (word(30) == 1 || word(30) == 2);
    const std::int64_t needed =
        word(10) + (isRunLength ? word(34) : (size.width() * bits + 31) / 32 * 4 * size.height());
    if (bytes.size() < needed)
        throw file.truncated("it has " + std::to_string(bytes.size()) + " bytes where the header promises " +
                             std::to_string(needed));
}

/// A PNG or BMP file whose header has been read.
class Picture {
public:
    explicit Picture(InputFile& file) : file_(file) {
        reader_.setAutoDetectImageFormat(false);
        reader_.setFormat(formatOf(file));
        if (!QImageReader::supportedImageFormats().contains(reader_.format()))
            throw Error("Qt has no reader for " + file_.subject() + "; install its image format plug-ins");

        device_.setData(reader_.format() == "png" ? checkedPng(file.read(file.size()), file) : file.read(file.size()));
        reader_.setDevice(&device_);
        size_ = reader_.size();
        if (size_.isEmpty()) throw file_.damaged("its header cannot be read");
        requirePlausiblePicture(file_, std::int64_t{size_.width()} * size_.height());
        if (reader_.format() == "bmp") checkBmp(device_.data(), size_, file_);
        format_ = reader_.imageFormat();
        hasPalette_ = QImage::toPixelFormat(format_).colorModel() == QPixelFormat::Indexed;
    }

    /// Empty unless it has unlike colours after a black or clear background.
    Palette paletteOfLabels() {
        if (!hasPalette_) return {};
        const QList<QRgb> table = image().colorTable();
        if (table.isEmpty() || (qAlpha(table.front()) > 0 && table.front() != qRgb(0, 0, 0))) return {};
        Palette palette;
        for (const QRgb colour : table) palette.emplace_back(qRed(colour), qGreen(colour), qBlue(colour));
        return isCategorical(palette) ? palette : Palette();
    }

    PixelLayout layout() {
        const QImage::Format format = format_;
        // Qt turns a grey PNG with transparency into colour.
        constexpr int pngColourType = 25, pngUsesColour = 2;
        const bool isGreyPng = reader_.format() == "png" && (device_.data()[pngColourType] & pngUsesColour) == 0;
        const bool isGrey = isGreyPng || format == QImage::Format_Grayscale8 || (hasPalette_ && image().allGray());
        const bool isDeep =
            format == QImage::Format_Grayscale16 || format == QImage::Format_RGBX64 || format == QImage::Format_RGBA64;
        const bool hasAlpha = format == QImage::Format_ARGB32 || format == QImage::Format_RGBA64;
        return {{limits::checkedCount(size_.width(), limits::axisLength, "columns"),
                 limits::checkedCount(size_.height(), limits::axisLength, "rows")},
                isDeep ? ElementType::UInt16 : ElementType::UInt8,
                isGrey     ? 1
                : hasAlpha ? 4
                           : 3,
                !isGrey};
    }

    void decodeIndices(const PlaneJob& job, const PixelLayout& expected) {
        if (paletteOfLabels().empty() || image_.size() != QSize(expected.size.x, expected.size.y))
            throw file_.damaged("it changed while it was read");
        image_.convertTo(QImage::Format_Indexed8);
        copySamples<quint8>(job, 1, QImage::Format_Indexed8, QImage::Format_Indexed8);
    }

    void decode(const PlaneJob& job, const PixelLayout& expected) {
        if (layout() != expected || image().size() != size_) throw file_.damaged("it changed while it was read");
        if (expected.type == ElementType::UInt16)
            copySamples<quint16>(job, expected.samples, QImage::Format_Grayscale16, QImage::Format_RGBA64);
        else
            copySamples<quint8>(job, expected.samples, QImage::Format_Grayscale8, QImage::Format_RGBA8888);
    }

private:
    const QImage& image() {
        if (!image_.isNull()) return image_;
        // Qt decodes into an image that fits. One that it makes itself falls under a limit for the whole process.
        image_ = QImage(size_, format_);
        if (!reader_.read(&image_)) throw file_.damaged("its pixels cannot be decoded");
        return image_;
    }

    /// Qt's own conversion to grey would apply the picture's gamma, so grey is taken from red instead.
    template <class T> void copySamples(const PlaneJob& job, int samples, QImage::Format grey, QImage::Format rgba) {
        if (image_.format() != grey) image_.convertTo(rgba);
        if (image_.isNull()) throw std::bad_alloc();
        const std::size_t step = image_.format() == grey ? 1 : 4, width = image_.width();
        for (int sample = 0; sample < samples; ++sample) {
            T* to = reinterpret_cast<T*>(job.sliceOf(sample));
            for (int y = 0; y < image_.height(); ++y) {
                const T* const row = reinterpret_cast<const T*>(image_.constScanLine(y));
                for (std::size_t x = 0; x < width; ++x) *to++ = row[x * step + sample];
            }
        }
    }

    const InputFile& file_;
    QBuffer device_;
    QImageReader reader_;
    QSize size_;
    QImage::Format format_ = QImage::Format_Invalid;
    bool hasPalette_ = false;
    QImage image_;
};

void decodePictures(std::span<const PlaneJob> jobs, const PixelLayout& layout) {
    for (const PlaneJob& job : jobs) {
        InputFile file(job.plane.path, job.plane.role);
        formatOf(file) == "jpeg" ? decodeJpegPicture(file, job, layout) : Picture(file).decode(job, layout);
    }
}

void decodePictureIndices(std::span<const PlaneJob> jobs, const PixelLayout& layout) {
    for (const PlaneJob& job : jobs) {
        InputFile file(job.plane.path, job.plane.role);
        Picture(file).decodeIndices(job, layout);
    }
}

} // namespace

std::optional<Stack> planPicture(const StorePath& path, FileRole role, bool mayKeepIndices) {
    InputFile file(path, role);
    const QByteArray format = formatOf(file);
    if (format.isEmpty()) return std::nullopt;
    Stack stack{.info = {.format = format.toStdString()}, .decode = decodePictures};
    ChannelDescription channel;
    if (format == "jpeg") {
        const JpegDescription jpeg = describeJpegPicture(file);
        stack.layout = jpeg.layout;
        stack.info.worldFromVoxel = worldFromStored(jpeg.exifOrientation);
    } else {
        Picture picture(file);
        stack.layout = picture.layout();
        if (mayKeepIndices && stack.layout.isColour)
            describeByPalette(picture.paletteOfLabels(), stack.layout.type, channel);
    }
    if (channel.labels) {
        stack.layout = {stack.layout.size};
        stack.decode = decodePictureIndices;
    }
    stack.reshape({1, 1, 1});
    stack.planes = {{path, role}};
    setChannelDescriptions(stack.info, {channel});
    return stack;
}

bool holdsPictureIndices(const Stack& stack) {
    return stack.decode == decodePictureIndices;
}

} // namespace voxray
