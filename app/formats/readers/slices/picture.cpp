#include "app/formats/readers/slices/picture.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/slices/palette.hpp"

#include <QBuffer>
#include <QImageReader>
#include <QtEndian>

#include <zlib.h>

namespace voxray {
namespace {

/// Gathers, instead of printing, what Qt logs on this thread. Its JPEG reader has no other way to tell of damage.
class DecoderMessages {
public:
    DecoderMessages() {
        static const QtMessageHandler usual =
            qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context, const QString& message) {
                if (gathering == nullptr) return usual(type, context, message);
                gathering->messages_ += message;
            });
        gathering = this;
    }
    ~DecoderMessages() { gathering = nullptr; }
    Q_DISABLE_COPY_MOVE(DecoderMessages)

    QString aboutDamage() const { return messages_.filter("Corrupt JPEG data").value(0); }

private:
    static inline thread_local DecoderMessages* gathering = nullptr;
    QStringList messages_;
};

/// Qt's name for the format, or null.
const char* formatOf(const QByteArray& start) {
    if (start.startsWith("\x89PNG\r\n\x1a\n")) return "png";
    if (start.startsWith("\xff\xd8\xff")) return "jpeg";
    // Two letters are too weak a sign, so the length of a known header must follow.
    if (start.startsWith("BM") && start.size() >= 18 &&
        QList<quint32>{12, 40, 52, 56, 64, 108, 124}.contains(qFromLittleEndian<quint32>(start.data() + 14)))
        return "bmp";
    return nullptr;
}

/// libpng would find the same faults, but prints them beside our message.
void checkPng(const QByteArray& bytes, const InputFile& file) {
    constexpr qsizetype signature = 8, word = 4;
    bool hasPixels = false;
    for (const char* chunk = bytes.data() + signature;;) {
        const qsizetype room = bytes.end() - chunk - 3 * word;
        if (room < 0 || room < qFromBigEndian<quint32>(chunk)) throw file.truncated("it ends before its last chunk");
        const char* const type = chunk + word;
        const qsizetype covered = word + qFromBigEndian<quint32>(chunk);
        const QByteArray name(type, word);
        if (!std::ranges::all_of(name.toLower(), [](char letter) { return letter >= 'a' && letter <= 'z'; }))
            throw file.damaged("a chunk has no name");
        const bool isCritical = QChar::isUpper(static_cast<uchar>(*type));
        if (isCritical &&
            crc32_z(0, reinterpret_cast<const Bytef*>(type), covered) != qFromBigEndian<quint32>(type + covered))
            throw file.damaged("a chunk fails its checksum");
        if (name == "IEND" && !hasPixels) throw file.damaged("it has no pixels");
        if (name == "IEND") return;
        hasPixels |= name == "IDAT";
        chunk = type + covered + word;
    }
}

/// Qt fills in what is missing.
void checkJpeg(const QByteArray& bytes, const InputFile& file) {
    const QByteArray startOfScan = "\xff\xda", endOfImage = "\xff\xd9";
    if (bytes.lastIndexOf(endOfImage) <= bytes.lastIndexOf(startOfScan))
        throw file.truncated("its last scan has no end");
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

/// A picture whose header has been read.
class Picture {
public:
    Picture(const QString& path, FileRole role) : file_(path, role), start_(file_.peek(32)) {
        constexpr int mostMegabytes = limits::picturePixels * sizeof(QRgba64) >> 20;
        [[maybe_unused]] static const bool isRaised = (QImageReader::setAllocationLimit(mostMegabytes + 1), true);
        reader_.setAutoDetectImageFormat(false);
        reader_.setFormat(formatOf(start_));
        if (!QImageReader::supportedImageFormats().contains(reader_.format()))
            throw Error("Qt has no reader for " + file_.subject() + "; install its image format plug-ins");

        device_.setData(file_.read(file_.size()));
        if (reader_.format() == "png") checkPng(device_.data(), file_);
        if (reader_.format() == "jpeg") checkJpeg(device_.data(), file_);
        reader_.setDevice(&device_);
        size_ = reader_.size();
        if (size_.isEmpty()) throw file_.damaged("its header cannot be read");
        const std::int64_t pixels = std::int64_t{size_.width()} * size_.height();
        if (pixels > mostUnpackedBytes(file_.size()) / 4)
            throw file_.damaged("its header promises more pixels than it can hold");
        if (pixels > limits::picturePixels)
            throw Error(file_.subject() + " is over the limit of " + std::to_string(limits::picturePixels) +
                        " pixels; save it as TIFF");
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
        const bool isGreyPng = reader_.format() == "png" && (start_[pngColourType] & pngUsesColour) == 0;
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

    int exifOrientation() const {
        constexpr std::array ofTransformation{1, 2, 4, 3, 6, 7, 5, 8};
        return ofTransformation[reader_.transformation().toInt()];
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
        if (image_.isNull() && !reader_.read(&image_)) throw file_.damaged("its pixels cannot be decoded");
        if (const QString damage = messages_.aboutDamage(); !damage.isEmpty())
            throw file_.damaged(damage.toStdString());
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

    DecoderMessages messages_;
    InputFile file_;
    QByteArray start_;
    QBuffer device_;
    QImageReader reader_;
    QSize size_;
    QImage::Format format_ = QImage::Format_Invalid;
    bool hasPalette_ = false;
    QImage image_;
};

void decodePictures(std::span<const PlaneJob> jobs, const PixelLayout& layout) {
    for (const PlaneJob& job : jobs) Picture(job.plane.path, job.plane.role).decode(job, layout);
}

void decodePictureIndices(std::span<const PlaneJob> jobs, const PixelLayout& layout) {
    for (const PlaneJob& job : jobs) Picture(job.plane.path, job.plane.role).decodeIndices(job, layout);
}

} // namespace

std::optional<Stack> planPicture(const QString& path, FileRole role, bool mayKeepIndices) {
    const char* const format = formatOf(InputFile(path, role).peek(32));
    if (format == nullptr) return std::nullopt;
    Picture picture(path, role);
    const glm::dmat4 turn = worldFromStored(picture.exifOrientation());
    const PixelLayout layout = picture.layout();
    Stack stack{.info = {.format = format, .worldFromVoxel = turn}, .layout = layout, .decode = decodePictures};
    ChannelDescription channel;
    if (mayKeepIndices && layout.isColour) describeByPalette(picture.paletteOfLabels(), layout.type, channel);
    if (channel.labels) {
        stack.layout = {layout.size};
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
