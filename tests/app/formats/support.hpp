#pragma once

#include "app/formats/open_volume.hpp"

#include <QFile>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>
#include <QtEndian>

#include <bzlib.h>
#include <glm/geometric.hpp>
#include <zlib.h>

/// Passes if opening is refused with one line, "PATH: cause; way out", that matches the pattern.
#define VERIFY_REFUSED(path, pattern)                                                                                  \
    do {                                                                                                               \
        const QString& opened = path;                                                                                  \
        const QString message = refusalOf(opened);                                                                     \
        QVERIFY2(isOneLineAbout(opened, message) && message.mid(opened.size()).contains(QRegularExpression(pattern)),  \
                 qPrintable(message));                                                                                 \
    } while (false)

namespace voxray {

/// However small it is.
inline Volume openStreamed(const QString& path) {
    return openVolume(path, {.allowance = {.memoryBytes = 0}});
}

inline QByteArray bytesAt(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

class Folder {
public:
    QString path(const QString& name) const { return folder_.filePath(name); }

    QString write(const QString& name, const QByteArray& bytes) const {
        QFile file(path(name));
        file.remove(); // ext4 waits for the disk when a file is overwritten
        if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size()) qFatal("cannot write a test file");
        return file.fileName();
    }

    Volume open(const QString& name, const QByteArray& bytes) const { return openVolume(write(name, bytes)); }

private:
    QTemporaryDir folder_;
};

/// The numbers from `first` on, so that each voxel's value is its place in the file.
template <class T> QByteArray ramp(int count, bool bigEndian = false, int first = 0) {
    QByteArray bytes;
    for (int index = first; index < first + count; ++index) {
        const auto value = static_cast<T>(index);
        const T stored = bigEndian ? qToBigEndian(value) : qToLittleEndian(value);
        bytes.append(reinterpret_cast<const char*>(&stored), sizeof stored);
    }
    return bytes;
}

inline QByteArray gzipped(QByteArray bytes) {
    constexpr int gzipWrapper = 16;
    z_stream stream{};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + gzipWrapper, 8, Z_DEFAULT_STRATEGY);
    QByteArray packed(static_cast<qsizetype>(deflateBound(&stream, bytes.size())), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(bytes.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream, Z_FINISH);
    packed.chop(stream.avail_out);
    deflateEnd(&stream);
    return packed;
}

/// As a zlib stream.
inline QByteArray deflated(const QByteArray& bytes) {
    return qCompress(bytes).mid(4);
}

inline QByteArray bzipped(QByteArray bytes) {
    QByteArray packed(2 * bytes.size() + 600, '\0');
    auto length = static_cast<unsigned>(packed.size());
    BZ2_bzBuffToBuffCompress(packed.data(), &length, bytes.data(), static_cast<unsigned>(bytes.size()), 1, 0, 0);
    return packed.left(length);
}

/// A little-endian or big-endian NIfTI-1 header, laid out by the specification's offsets: 4×3×2 voxels of int16.
class Nifti1 {
public:
    explicit Nifti1(bool bigEndian = false) : bigEndian_(bigEndian) {
        put<qint32>(0, {348}).dim({3, 4, 3, 2}).type(4, 16).pixdim({1, 1, 1, 1}).voxelOffset(352).magic("n+1");
    }

    template <class T> Nifti1& put(qsizetype offset, std::initializer_list<T> values) {
        for (const T value : values) {
            bigEndian_ ? qToBigEndian(value, &bytes_[offset]) : qToLittleEndian(value, &bytes_[offset]);
            offset += sizeof(T);
        }
        return *this;
    }
    Nifti1& dim(std::initializer_list<qint16> values) { return put(40, values); }
    Nifti1& type(qint16 datatype, qint16 bitpix) { return put(70, {datatype, bitpix}); }
    Nifti1& pixdim(std::initializer_list<float> values) { return put(76, values); }
    Nifti1& voxelOffset(float offset) { return put(108, {offset}); }
    Nifti1& rescale(float slope, float intercept) { return put(112, {slope, intercept}); }
    Nifti1& qform(std::initializer_list<float> bcdThenOffset) { return put<qint16>(252, {1}).put(256, bcdThenOffset); }
    Nifti1& sform(std::initializer_list<float> rows) { return put<qint16>(254, {1}).put(280, rows); }
    Nifti1& magic(const QByteArray& text) {
        bytes_.replace(344, 4, text.leftJustified(4, '\0'));
        return *this;
    }

    QByteArray header() const { return bytes_.left(348); }
    QByteArray file(const QByteArray& voxels) const { return bytes_ + voxels; }
    QByteArray file() const { return file(ramp<qint16>(24, bigEndian_)); }

private:
    bool bigEndian_;
    QByteArray bytes_{352, '\0'};
};

/// The rescaled values of one field, x fastest.
inline QList<double> valuesOf(const Volume& volume, FieldIndex field = {}) {
    const Array voxels = volume.source->read({.size = volume.info.size, .field = field});
    QList<double> values;
    withElementType(voxels.type(), [&]<class T>(T) {
        for (const T voxel : voxels.read<T>())
            values += volume.info.rescale.valueOf(static_cast<double>(realValue(voxel)));
    });
    return values;
}

inline QList<double> series(int count, double first = 0, double step = 1) {
    QList<double> values;
    for (int index = 0; index < count; ++index) values += first + index * step;
    return values;
}

inline bool places(const Volume& volume, glm::dvec3 voxel, glm::dvec3 lps) {
    return glm::distance(glm::dvec3(volume.info.worldFromVoxel * glm::dvec4(voxel, 1)), lps) < 1e-5;
}

inline QString warningsOf(const Volume& volume) {
    QStringList warnings;
    for (const Notice& warning : volume.info.warnings) warnings += QString::fromStdString(warning.worded());
    return warnings.join('\n');
}

/// Empty if the file opens.
template <class Refusal = Error> QString refusalOf(const QString& path, const OpenOptions& options = {}) {
    try {
        openVolume(path, options);
    } catch (const Refusal& error) {
        return error.what();
    }
    return {};
}

/// Empty if the files open without a question.
inline std::vector<SeriesChoice> choicesFor(const QStringList& paths) {
    try {
        openVolume(paths, {.mayAsk = true});
    } catch (const SeriesChoiceNeeded& question) {
        return question.choices;
    }
    return {};
}

inline Volume openChoice(const SeriesChoice& choice) {
    return openVolume(choice.paths, {.series = choice.series, .mayAsk = true});
}

inline bool isOneLineAbout(const QString& path, const QString& message) {
    static const QRegularExpression control("[\\x00-\\x1f\\x7f-\\x9f]");
    return message.startsWith(path + ": ") && message.contains("; ") && !message.contains(control);
}

} // namespace voxray
