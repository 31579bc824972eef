#pragma once

#include "tests/app/formats/support.hpp"

#include <QProcess>

#include <tiffio.h>

#include <functional>

namespace voxray {

/// One page for libtiff to write.
struct TestPage {
    glm::ivec2 size{4, 3};
    int bits = 16;
    int samples = 1;
    QByteArray pixels; ///< in the host's byte order
    QByteArray description;
    std::function<void(TIFF*)> setMoreTags;
};

/// Pages of 4×3 values that count on from `first`, with the description on the first page.
inline QList<TestPage> countingPages(int count, const QByteArray& description = {}, int first = 0) {
    QList<TestPage> pages;
    for (int page = 0; page < count; ++page)
        pages += {.pixels = ramp<quint16>(12, Q_BYTE_ORDER == Q_BIG_ENDIAN, first + 12 * page)};
    pages.front().description = description;
    return pages;
}

/// The pixels are those of whole strips or tiles, in their order.
inline QString writeTiff(const QString& path, QList<TestPage> pages, const char* mode = "w") {
    TIFF* const tiff = TIFFOpen(qPrintable(path), mode);
    for (TestPage& page : pages) {
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, page.size.x);
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, page.size.y);
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, page.bits);
        TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, page.samples);
        TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, page.samples == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
        if (!page.description.isEmpty()) TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, page.description.data());
        if (page.setMoreTags) page.setMoreTags(tiff);
        const bool isTiled = TIFFIsTiled(tiff) != 0;
        const qsizetype step = isTiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
        for (qsizetype at = 0; at < page.pixels.size(); at += step)
            (isTiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(
                tiff, static_cast<quint32>(at / step), &page.pixels[at], std::min(step, page.pixels.size() - at));
        TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
    return path;
}

/// Runs a part of tiff_samples.py in the folder. Returns what went wrong.
inline QString runTiffSamples(const Folder& folder, const QString& part) {
    QProcess python;
    python.setWorkingDirectory(folder.path(""));
    python.start("/usr/bin/python3", {QFINDTESTDATA("tiff_samples.py"), part});
    if (!python.waitForFinished(-1)) return "Python is not installed";
    const bool succeeded = python.exitStatus() == QProcess::NormalExit && python.exitCode() == 0;
    return succeeded ? QString() : "failed: " + python.readAllStandardError();
}

/// Which of the counting pages each slice of a field is.
inline QList<int> pagesIn(const Volume& volume, FieldIndex field = {}) {
    const QList<double> values = valuesOf(volume, field);
    QList<int> pages;
    for (qsizetype at = 0; at < values.size(); at += 12) pages += static_cast<int>(values[at]) / 12;
    return pages;
}

} // namespace voxray
