#pragma once

#include "tests/app/formats/support.hpp"

#include <QDataStream>
#include <QDir>

#include <map>

namespace voxray {

enum class Syntax { Explicit, Implicit, BigEndian };

/// A DICOM data set, encoded by the standard's rules and not by the library under test.
class Dicom {
public:
    Dicom& text(quint32 tag, const QByteArray& type, QByteArray value) {
        if (value.size() % 2 != 0) value += type == "UI" || type == "OB" ? '\0' : ' ';
        elements_[tag] = {type, value};
        return *this;
    }
    Dicom& numbers(quint32 tag, const QList<double>& values, const QByteArray& type = "DS") {
        QByteArrayList parts;
        for (const double value : values) parts += QByteArray::number(value, 'g', 9);
        return text(tag, type, parts.join('\\'));
    }
    Dicom& words(quint32 tag, const QList<int>& values, const QByteArray& type = "US") {
        QByteArray bytes;
        for (const int value : values) bytes += ramp<quint16>(1, false, value);
        return text(tag, type, bytes);
    }
    template <class Float = double> Dicom& floats(quint32 tag, const QList<Float>& values) {
        QByteArray bytes(values.size() * qsizetype{sizeof(Float)}, '\0');
        qToLittleEndian<Float>(values.data(), values.size(), bytes.data());
        return text(tag, sizeof(Float) == 4 ? "FL" : "FD", bytes);
    }
    Dicom& items(quint32 tag, const std::vector<Dicom>& children, Syntax syntax = Syntax::Explicit) {
        QByteArray bytes;
        for (const Dicom& child : children) bytes += item(child.encoded(syntax));
        return text(tag, "SQ", bytes);
    }
    Dicom& without(quint32 tag) {
        elements_.erase(tag);
        return *this;
    }

    Dicom& series(const QByteArray& uid) { return text(0x0020'000E, "UI", uid); }
    Dicom& modality(const QByteArray& code) { return text(0x0008'0060, "CS", code); }
    Dicom& instance(double number) { return numbers(0x0020'0013, {number}, "IS"); }
    Dicom& acquisition(double number) { return numbers(0x0020'0012, {number}, "IS"); }
    Dicom& at(glm::dvec3 lps) { return numbers(0x0020'0032, {lps.x, lps.y, lps.z}); }
    Dicom& facing(const QList<double>& cosines) { return numbers(0x0020'0037, cosines); }
    Dicom& size(int columns, int rows) { return words(0x0028'0011, {columns}).words(0x0028'0010, {rows}); }
    Dicom& frames(double count) { return numbers(0x0028'0008, {count}, "IS"); }
    Dicom& rescale(double slope, double offset) { return numbers(0x0028'1053, {slope}).numbers(0x0028'1052, {offset}); }
    Dicom& bits(int allocated, int stored, int high, bool isSigned) {
        words(0x0028'0100, {allocated}).words(0x0028'0101, {stored}).words(0x0028'0102, {high});
        return words(0x0028'0103, {isSigned ? 1 : 0});
    }
    Dicom& colour(const QByteArray& model, int samples) {
        return text(0x0028'0004, "CS", model).words(0x0028'0002, {samples});
    }
    Dicom& pixels(const QByteArray& bytes, const QByteArray& type = "OW") { return text(0x7FE0'0010, type, bytes); }

    static QByteArray item(const QByteArray& contents) {
        return QByteArray::fromHex("feff00e0") + ramp<quint32>(1, false, static_cast<int>(contents.size())) + contents;
    }

    /// Sequences are little-endian, and in the syntax that they were given.
    QByteArray encoded(Syntax syntax = Syntax::Explicit) const {
        QByteArray bytes;
        QDataStream out(&bytes, QIODevice::WriteOnly);
        out.setByteOrder(syntax == Syntax::BigEndian ? QDataStream::BigEndian : QDataStream::LittleEndian);
        for (auto [tag, element] : elements_) {
            auto& [type, value] = element;
            out << quint16(tag >> 16) << quint16(tag);
            if (syntax != Syntax::Implicit) out.writeRawData(type.constData(), 2);
            if (syntax == Syntax::Implicit)
                out << quint32(value.size());
            else if (type.startsWith('O') || type == "SQ")
                out << quint16(0) << quint32(value.size());
            else
                out << quint16(value.size());
            if (syntax == Syntax::BigEndian && (type == "US" || type == "OW"))
                qToBigEndian<quint16>(value.data(), value.size() / 2, value.data());
            out.writeRawData(value.constData(), static_cast<int>(value.size()));
        }
        return bytes;
    }

    QByteArray file(Syntax syntax = Syntax::Explicit) const {
        const char* const suffixes[] = {".1", "", ".2"};
        return fileHeader(QByteArray("1.2.840.10008.1.2") + suffixes[int(syntax)]) + encoded(syntax);
    }

    /// With these fragments in place of its pixels.
    QByteArray file(const QByteArray& transferSyntax, const QByteArrayList& fragments) const {
        QByteArray bytes = fileHeader(transferSyntax) + Dicom(*this).without(0x7FE0'0010).encoded() +
                           QByteArray::fromHex("e07f1000 4f420000 ffffffff") + item({});
        for (const QByteArray& fragment : fragments) bytes += item(fragment + QByteArray(fragment.size() % 2, '\0'));
        return bytes + QByteArray::fromHex("feffdde0 00000000");
    }

    QByteArray fileHeader(const QByteArray& transferSyntax) const {
        const QByteArray meta = Dicom()
                                    .text(0x0002'0002, "UI", elements_.at(0x0008'0016).second)
                                    .text(0x0002'0010, "UI", transferSyntax)
                                    .encoded();
        const QByteArray length = ramp<quint32>(1, false, static_cast<int>(meta.size()));
        return QByteArray(128, '\0') + "DICM" + Dicom().text(0x0002'0000, "UL", length).encoded() + meta;
    }

private:
    std::map<quint32, std::pair<QByteArray, QByteArray>> elements_;
};

/// An axial CT slice of 3×2 pixels, 0.5 mm wide and 2 mm high, that count up from `first`.
inline Dicom ctSlice(double z = 0, int first = 0) {
    static int made = 0;
    Dicom slice;
    slice.text(0x0008'0008, "CS", "ORIGINAL\\PRIMARY\\AXIAL").text(0x0008'0016, "UI", "1.2.840.10008.5.1.4.1.1.2");
    slice.text(0x0008'0018, "UI", "1.2.3." + QByteArray::number(++made)).text(0x0008'0060, "CS", "CT");
    slice.text(0x0010'0010, "PN", "Secret^Name").text(0x0010'0020, "LO", "Secret ID").series("1.2.4");
    slice.at({10, 20, z}).facing({1, 0, 0, 0, 1, 0}).numbers(0x0028'0030, {2, 0.5}).size(3, 2);
    return slice.colour("MONOCHROME2", 1).bits(16, 16, 15, true).pixels(ramp<qint16>(6, false, first));
}

inline constexpr double noValue = std::numeric_limits<double>::quiet_NaN();

/// NaN is the same as NaN.
inline bool areSame(const QList<double>& a, const QList<double>& b) {
    return std::ranges::equal(a, b, [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}

/// A folder to fill with slices.
class Disc : public Folder {
public:
    QString root() const { return QDir::cleanPath(path(".")); }
    Volume open(const OpenOptions& options = {}) const { return openVolume(root(), options); }

    /// Names descend, so that they never give the order.
    QString add(const Dicom& slice, const QString& folder = ".", Syntax syntax = Syntax::Explicit) {
        QDir().mkpath(path(folder));
        return QDir::cleanPath(write(folder + "/IM" + QString::number(--name_), slice.file(syntax)));
    }
    /// Each slice's first value is 10 times its z.
    QStringList addSlices(const QList<double>& heights, const QString& folder = ".") {
        QStringList paths;
        for (const double z : heights) paths += add(ctSlice(z, static_cast<int>(std::lround(10 * z))), folder);
        return paths;
    }

private:
    int name_ = 9000;
};

inline QList<double> firstOfEachSlice(const Volume& volume, int timepoint = 0) {
    const QList<double> values = valuesOf(volume, {.timepoint = timepoint});
    QList<double> firsts;
    for (qsizetype at = 0; at < values.size(); at += qsizetype{volume.info.size.x} * volume.info.size.y)
        firsts += values[at];
    return firsts;
}

} // namespace voxray
