#include "tests/app/formats/damage.hpp"
#include "tests/suite.hpp"

#include <lz4.h>
#include <lzma.h>

namespace voxray::vtk_test {

QByteArray asText(int count, int first = 0) {
    QByteArray text;
    for (int number = first; number < first + count; ++number) text += QByteArray::number(number) + ' ';
    return text + '\n';
}

QByteArray legacy(const QByteArray& encoding, const QByteArray& rest, const QByteArray& kind = "STRUCTURED_POINTS") {
    return "# vtk DataFile Version 3.0\nA title\n" + encoding + "\nDATASET " + kind + "\nDIMENSIONS 4 3 2\n" + rest;
}

const QByteArray scalars = "POINT_DATA 24\nSCALARS s short 1\nLOOKUP_TABLE default\n";

QByteArray piece(const QByteArray& extent, const QByteArray& array) {
    return "<Piece Extent='" + extent + "'><PointData>" + array + "</PointData></Piece>\n";
}

QByteArray shorts(const QByteArray& format, const QByteArray& text) {
    return "<DataArray type='Int16' Name='a>b' format='" + format + "' offset='4'>\n " + text + "\n</DataArray>";
}

QByteArray vti(const QByteArray& root, const QByteArray& pieces, const QByteArray& appended = {},
               const QByteArray& grid = "WholeExtent='0 3 0 2 0 1'") {
    return "<?xml version='1.0'?>\n<!-- it's <here> -->\n<VTKFile type='ImageData' " + root + ">\n<ImageData " + grid +
           ">\n" + pieces + "</ImageData>\n" + appended + "</VTKFile>\n";
}

QByteArray inlineVti(const QByteArray& root, const QByteArray& format, const QByteArray& text) {
    return vti(root, piece("0 3 0 2 0 1", shorts(format, text)));
}

QByteArray appendedVti(const QByteArray& root, const QByteArray& encoding, const QByteArray& data) {
    return vti(root, piece("0 3 0 2 0 1", shorts("appended", "")),
               "<AppendedData encoding='" + encoding + "'>\n _AAAA" + data + "\n</AppendedData>\n");
}

template <class T> QByteArray lengths(const QList<qsizetype>& values, bool bigEndian = false) {
    QByteArray bytes;
    for (const qsizetype value : values) bytes += ramp<T>(1, bigEndian, static_cast<int>(value));
    return bytes;
}

QByteArray compressed(const QByteArray& compressor, const QByteArray& bytes) {
    if (compressor == "ZLib") return deflated(bytes);
    QByteArray packed(1000, '\0');
    if (compressor == "LZ4")
        return packed.left(LZ4_compress_default(bytes.data(), packed.data(), static_cast<int>(bytes.size()), 1000));
    std::size_t length = 0;
    const lzma_ret status =
        lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, nullptr, reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                bytes.size(), reinterpret_cast<std::uint8_t*>(packed.data()), &length, packed.size());
    return status == LZMA_OK ? packed.left(static_cast<qsizetype>(length)) : QByteArray();
}

class VtkTest : public QObject {
    Q_OBJECT

    Folder folder_;

    Volume open(const QByteArray& bytes) const { return folder_.open("v", bytes); }
    QString write(const QByteArray& bytes) const { return folder_.write("v", bytes); }

private Q_SLOTS:
    void everyLegacyEncodingGivesTheSameVoxels() {
        QByteArray fractions;
        for (int value = 0; value < 24; ++value) fractions += QByteArray::number(value / 255.0) + ' ';
        for (const QByteArray& file :
             {legacy("ASCII", scalars + asText(24)), legacy("BINARY", scalars + ramp<qint16>(24, true)),
              legacy("BINARY", "POINT_DATA 24\nSCALARS s float\n" + ramp<float>(24, true) + '\n'),
              legacy("BINARY", "POINT_DATA 24\nSCALARS s long\n" + ramp<qint64>(24, true) + '\n'),
              legacy("BINARY", "POINT_DATA 24\nSCALARS s long\n" + ramp<qint32>(24, true) + '\n'),
              legacy("BINARY", "POINT_DATA 24\nCOLOR_SCALARS s 1\n" + ramp<quint8>(24)),
              legacy("ASCII", "POINT_DATA 24\nCOLOR_SCALARS s 1\n" + fractions),
              legacy("ASCII", "POINT_DATA 24\nFIELD f 1\ns 1 24 vtktypeuint64\n" + asText(24))}) {
            const Volume volume = open(file);
            QCOMPARE(volume.info.size, glm::ivec3(4, 3, 2));
            QCOMPARE(valuesOf(volume), series(24));
            QCOMPARE(warningsOf(volume), "");
        }
        QCOMPARE(valuesOf(open(legacy("BINARY", "POINT_DATA 24\nSCALARS s bit\n\xa0\xff\xff"))).mid(0, 4),
                 QList<double>({1, 0, 1, 0}));
    }

    void handEditedLegacyFilesReadLikeCleanOnes() {
        const QByteArray clean = legacy("ASCII", "SPACING 0.5 1 2\n" + scalars + asText(24));
        const auto with = [&](const char* from, const char* to) { return QByteArray(clean).replace(from, to); };
        for (const QByteArray& edited :
             QByteArrayList{with("\n", "\r\n"), with("\n", "\r"), with("\n", " \t\n\n  "), with("\n", " # why\n"),
                            with(" ", "\t"), with("A title", ""), with("A title", "Binary"), with("A title\n", ""),
                            with("SPACING 0.5", "ASPECT_RATIO +5e-1"), clean.toLower(), "\xef\xbb\xbf" + clean}) {
            QCOMPARE(valuesOf(open(edited)), series(24));
            QCOMPARE(open(edited).info.spacing(), glm::dvec3(0.5, 1, 2));
        }
    }

    void cellsLieBetweenThePoints() {
        const Volume volume =
            open(legacy("ASCII", "ORIGIN 10 20 30\nSPACING 2 4 6\nCELL_DATA 6\nSCALARS s int\n" + asText(6)));
        QCOMPARE(volume.info.size, glm::ivec3(3, 2, 1));
        QVERIFY(places(volume, {1, 0, 0}, {13, 22, 33}));
    }

    void theScalarsComeFirstAndOtherArraysAreSeries() {
        const QString path = write(legacy(
            "BINARY", "FIELD f 1\nnote 1 2 string\n\xc2hi\xc1!\nPOINT_DATA 24\nVECTORS my%20flow short\n" +
                          ramp<qint16>(72, true) + "\nMETADATA\nCOMPONENT_NAMES\n\nv\n\nINFORMATION 0\n\n" +
                          "SCALARS s short\nLOOKUP_TABLE t\n" + ramp<qint16>(24, true) + "\nLOOKUP_TABLE t 1\nrgba\n"));
        QCOMPARE(valuesOf(openVolume(path)), series(24));
        QVERIFY(warningsOf(openVolume(path)).contains("2: \"my flow\""));
        QCOMPARE(valuesOf(openVolume(path, {.series = 2}), {.channel = 1}), series(24, 1, 3));
    }

    void aRectilinearGridOpensOnlyIfItIsEven() {
        const auto grid = [](const QByteArray& x) {
            return legacy("ASCII",
                          "X_COORDINATES 4 float\n" + x +
                              "\nY_COORDINATES 3 int\n0 -1 -2\nZ_COORDINATES 2 double\n5 8\n" + scalars + asText(24),
                          "RECTILINEAR_GRID");
        };
        QVERIFY(places(open(grid("1 1.5 2 2.5")), {1, 1, 1}, {1.5, -1, 8}));
        VERIFY_REFUSED(write(grid("1 2 4 8")), "uneven.*Resample To Image");
    }

    void inconsistentLegacyFilesAreRefused() {
        VERIFY_REFUSED(write(legacy("ASCII", "", "POLYDATA")), "POLYDATA.*Resample To Image");
        VERIFY_REFUSED(write(legacy("ASCII", "POINT_DATA 25\n")), "line 6.*24");
        VERIFY_REFUSED(write(legacy("ASCII", "DIMENSIONS 2 3 4\n")), "line 6 contradicts");
        VERIFY_REFUSED(write(legacy("ASCII", "SPACING 0,5 1 1\n")), "line 6.*like 1.5");
        VERIFY_REFUSED(write(legacy("ASCII", scalars + asText(23))), "23 numbers.*24");
        VERIFY_REFUSED(write(legacy("ASCII", scalars + asText(24).replace(" ", ",5 "))), "with a point");
        VERIFY_REFUSED(write(legacy("BINARY", scalars + ramp<qint32>(24, true))), "size or type");
        VERIFY_REFUSED(write(legacy("ASCII", "POINT_DATA 24\nCOLOR_SCALARS s 1\n" + asText(24))), "between 0 and 1");
        VERIFY_REFUSED(write(legacy("ASCII", QByteArray(9'000'000, '#'))), "limit");
    }

    void everyPlainXmlEncodingGivesTheSameVoxels() {
        const QByteArray length = lengths<quint32>({48});
        const QByteArray voxels = ramp<qint16>(24);
        const QByteArray wide = lengths<quint64>({48}, true) + ramp<qint16>(24, true);
        for (const QByteArray& file :
             {inlineVti("byte_order='BigEndian' compressor='vtkZLibDataCompressor'", "ascii", asText(24)),
              inlineVti("", "ascii", asText(24) + "<InformationKey><Value>1</Value></InformationKey>"),
              inlineVti("", "binary", (length + voxels).toBase64().insert(10, "\r\n\t")),
              inlineVti("", "binary", length.toBase64() + voxels.toBase64()), appendedVti("", "raw", length + voxels),
              appendedVti("byte_order='BigEndian' header_type='UInt64'", "base64", wide.toBase64())})
            QCOMPARE(valuesOf(open(file)), series(24));
    }

    void blocksMayEndWithinAVoxel() {
        for (const QByteArray compressor : {"ZLib", "LZ4", "LZMA"}) {
            const QByteArray root = "compressor='vtk" + compressor + "DataCompressor'";
            const QByteArray first = compressed(compressor, ramp<qint16>(24).left(31));
            const QByteArray second = compressed(compressor, ramp<qint16>(24).mid(31));
            const QByteArray header = lengths<quint32>({2, 31, 17, first.size(), second.size()});
            const QByteArray raw = appendedVti(root, "raw", header + first + second);
            QCOMPARE(valuesOf(open(raw)), series(24));
            QCOMPARE(valuesOf(open(inlineVti(root, "binary", header.toBase64() + (first + second).toBase64()))),
                     series(24));
            VERIFY_REFUSED(write(appendedVti(root, "raw", header + second + first)), "damaged|truncated");
            QCOMPARE(faultUnderDamage(folder_, "f.vti", raw, 1), "");
        }
    }

    void theOriginIsAtIndexZeroAndDirectionsAreColumns() {
        const Volume volume =
            open(vti("", piece("1 4 -2 0 0 1", shorts("ascii", asText(24))), "",
                     "WholeExtent='1 4 -2 0 0 1' Origin='10 20 30' Spacing='1 2 3' Direction='0 0 1 1 0 0 0 1 0'"));
        QVERIFY(places(volume, {0, 0, 1}, {13, 21, 26}));
    }

    void piecesMustFillTheWholeExtent() {
        const QByteArray lower = piece("0 3 0 2 0 0", shorts("ascii", asText(12)));
        const QByteArray front = piece("0 3 0 1 1 1", shorts("ascii", asText(8, 12)));
        const QByteArray back = piece("0 3 1 2 1 1", shorts("ascii", asText(8, 16)));
        QCOMPARE(valuesOf(open(vti("", back + lower + front))), series(24));
        VERIFY_REFUSED(write(vti("", lower + front + front)), "do not fill");
        VERIFY_REFUSED(write(vti("", lower + piece("0 3 0 2 2 2", shorts("ascii", asText(12))))), "outside");
        const Volume alone = open(vti("", back));
        QVERIFY(places(alone, {0, 0, 0}, {0, 1, 1}) && warningsOf(alone).contains("one piece"));
    }

    void inconsistentXmlFilesAreRefused() {
        VERIFY_REFUSED(write(inlineVti("", "ascii", asText(25))), "more numbers");
        VERIFY_REFUSED(write(inlineVti("", "ascii", asText(23))), "ends before the 24");
        VERIFY_REFUSED(write(inlineVti("", "binary", "MAAAAA!!")), "base64");
        VERIFY_REFUSED(write(appendedVti("", "raw", lengths<quint32>({96}) + ramp<qint32>(24))), "96 bytes.*48");
        VERIFY_REFUSED(write(inlineVti("compressor='other'", "ascii", "")), "other");
        VERIFY_REFUSED(write(inlineVti("", "ascii", "").replace("'ImageData'", "'PolyData'")), "Resample To Image");
        VERIFY_REFUSED(write(vti("", QByteArray("<a>").repeated(100))), "nested.*limit");
        VERIFY_REFUSED(write(vti(QByteArray("a='' ").repeated(300), "")), "attributes.*limit");
        VERIFY_REFUSED(write("<!DOCTYPE a>\n<VTKFile>"), "document type");
    }

    void aVastClaimIsRefusedBeforeAllocating() {
        const QByteArray file = appendedVti("compressor='vtkZLibDataCompressor' header_type='UInt64'", "raw",
                                            lengths<quint64>({1, 2'000'000'000, 0, 4}) + "data");
        VERIFY_REFUSED(write(QByteArray(file).replace("0 3 0 2 0 1", "1 1000 1 1000 1 1000")), "truncated");
    }

    void damagedFilesAreRefusedOrRead() {
        QCOMPARE(faultUnderDamage(folder_, "f.vtk", legacy("BINARY", scalars + ramp<qint16>(24, true))), "");
        QCOMPARE(faultUnderDamage(folder_, "f.vtk", legacy("ASCII", scalars + asText(24)), 3), "");
        QCOMPARE(faultUnderDamage(folder_, "f.vti", inlineVti("", "ascii", asText(24)), 1), "");
    }
};

ADD_SUITE(vtk, runTests<VtkTest>);

} // namespace voxray::vtk_test

#include "vtk_test.moc"
