// Qt has libpng try all five filters on each row, which takes longer than compressing. For rendered pictures, the
// difference from the row above is as good.
#include "app/formats/writers/png_encoder.hpp"

#include <QScopeGuard>
#include <QtEndian>

#include <libdeflate.h>
#include <zlib.h>

namespace voxray {
namespace {

QByteArray pngNumber(std::uint32_t number) {
    QByteArray bytes(sizeof number, '\0');
    qToBigEndian(number, bytes.data());
    return bytes;
}

void addPngChunk(QByteArray& file, const char* type, const QByteArray& data) {
    const QByteArray checked = type + data;
    file += pngNumber(static_cast<std::uint32_t>(data.size())) + checked +
            pngNumber(libdeflate_crc32(0, checked.constData(), checked.size()));
}

/// By zlib, since libdeflate would need a filtered copy of the whole picture.
void addPngPixels(QByteArray& file, const QImage& picture) {
    z_stream stream{};
    if (deflateInit(&stream, Z_BEST_SPEED) != Z_OK) throw std::bad_alloc();
    const auto release = qScopeGuard([&] { deflateEnd(&stream); });

    constexpr uchar upFilter = 2;
    const std::size_t rowBytes = static_cast<std::size_t>(picture.width()) * picture.depth() / 8;
    const std::vector<uchar> zeros(rowBytes);
    std::vector<uchar> filtered(1 + rowBytes, upFilter);
    QByteArray packed(1 << 16, '\0');
    for (int y = 0; y < picture.height(); ++y) {
        const uchar* const row = picture.constScanLine(y);
        std::transform(row, row + rowBytes, y > 0 ? picture.constScanLine(y - 1) : zeros.data(), &filtered[1],
                       std::minus<uchar>());
        stream.next_in = filtered.data();
        stream.avail_in = static_cast<uInt>(filtered.size());
        do {
            stream.next_out = reinterpret_cast<Bytef*>(packed.data());
            stream.avail_out = static_cast<uInt>(packed.size());
            deflate(&stream, y + 1 < picture.height() ? Z_NO_FLUSH : Z_FINISH);
            if (const qsizetype made = packed.size() - stream.avail_out; made > 0)
                addPngChunk(file, "IDAT", packed.first(made));
        } while (stream.avail_out == 0);
    }
}

} // namespace

QByteArray encodedPng(QImage picture, const PngTexts& texts) {
    if (picture.format() != QImage::Format_Grayscale8)
        picture.convertTo(picture.hasAlphaChannel() ? QImage::Format_RGBA8888 : QImage::Format_RGB888);
    if (picture.isNull()) throw std::bad_alloc();
    constexpr char bits = 8, grey = 0, rgb = 2, rgba = 6, perMetre = 1;
    const char colourType = picture.depth() == bits ? grey : picture.hasAlphaChannel() ? rgba : rgb;

    QByteArray file("\x89PNG\r\n\x1a\n");
    // Then the only compression and set of filters that there are, and no interlacing.
    addPngChunk(file, "IHDR",
                pngNumber(picture.width()) + pngNumber(picture.height()) + bits + colourType + QByteArray(3, '\0'));
    addPngChunk(file, "pHYs", pngNumber(picture.dotsPerMeterX()) + pngNumber(picture.dotsPerMeterY()) + perMetre);
    for (const auto& [keyword, text] : texts) {
        // More programs read zTXt, but only iTXt holds UTF-8. Qt puts four bytes of its own before zlib's.
        const QByteArray bytes = text.toUtf8(), deflated = qCompress(bytes).sliced(4);
        if (bytes.size() == text.size()) {
            addPngChunk(file, "zTXt", keyword.toLatin1() + QByteArray(2, '\0') + deflated);
        } else {
            addPngChunk(file, "iTXt", keyword.toLatin1() + QByteArray("\0\1\0\0\0", 5) + deflated);
        }
    }
    addPngPixels(file, picture);
    addPngChunk(file, "IEND", {});
    return file;
}

} // namespace voxray
