#include "app/formats/geometry/read_geometry.hpp"
#include "compute/geometry/molecule.hpp"
#include "tests/app/formats/support.hpp"
#include "tests/suite.hpp"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace voxray::geometry_test {

using Kind = Geometry::Kind;
using Positions = std::vector<glm::vec3>;
using Segments = std::vector<glm::uvec2>;
using Colours = std::vector<glm::u8vec3>;
using Floats = std::vector<float>;
using Names = std::vector<std::string>;

bool liesAt(const Geometry& geometry, const Positions& expected) {
    return std::ranges::equal(geometry.positions, expected,
                              [](glm::vec3 a, glm::vec3 b) { return glm::distance(a, b) < 1e-3F; });
}

float areaOf(const Geometry& mesh) {
    float area = 0;
    const Positions& at = mesh.positions;
    for (const glm::uvec3& t : mesh.triangles)
        area += glm::length(glm::cross(at[t.y] - at[t.x], at[t.z] - at[t.x])) / 2;
    return area;
}

template <class T> QByteArray packed(std::initializer_list<T> numbers, bool bigEndian = false) {
    QByteArray bytes;
    for (const T number : numbers) {
        const T stored = bigEndian ? qToBigEndian(number) : qToLittleEndian(number);
        bytes.append(reinterpret_cast<const char*>(&stored), sizeof stored);
    }
    return bytes;
}

QByteArray binaryStl(const QByteArray& comment) {
    return comment.leftJustified(80, ' ') + packed<quint32>({2}) + packed<float>({0, 0, 1, 0, 0, 1, 2, 0, 1, 2, 3, 1}) +
           QByteArray(2, 0) + packed<float>({0, 0, 1, -0.0F, 0, 1, 2, 3, 1, 0, 3, 1}) + QByteArray(2, 0);
}

/// Each is the same rectangle, whose area is 6.
QMap<QString, QByteArray> rectangles() {
    const QByteArray corners = "0 0 1\n2 0 1\n2 3 1\n0 3 1\n";
    const auto binaryCorners = [](bool isBig) { return packed<float>({0, 0, 1, 2, 0, 1, 2, 3, 1, 0, 3, 1}, isBig); };
    const auto ply = [](const QByteArray& format) {
        return "ply\nformat " + format +
               " 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n" +
               "element face 1\nproperty list uchar int vertex_indices\nend_header\n";
    };
    const QByteArray vtk = "# vtk DataFile Version 4.2\n\n", points = "POINTS 4 float\n";
    return {
        {"binary.STL", binaryStl("solid, though binary")},
        {"text.stl",
         "solid a vertex\r\nfacet normal 0 0 1\r\nouter loop\r\nvertex 0 0 1\r\nvertex 2 0 1\r\nvertex 2 3 1\r\n"
         "endloop\r\nendfacet\r\nFACET NORMAL 0 0 1\r\nOUTER LOOP\r\nVERTEX 0 0 1\r\nVERTEX +2e0 3 1\r\n"
         "VERTEX 0 3 1\r\nENDLOOP\r\nENDFACET\r\nendsolid"},
        {"packed.stl.gz", gzipped(binaryStl(""))},
        {"text.ply", ply("ascii") + corners + "4 0 1 2 3\n"},
        {"little.ply", ply("binary_little_endian") + binaryCorners(false) + '\4' + packed<int>({0, 1, 2, 3})},
        {"big.ply", ply("binary_big_endian") + binaryCorners(true) + '\4' + packed<int>({0, 1, 2, 3}, true)},
        {"a.obj", "# a\nv 0 0 1\nv 2 0 1\nvn 0 0 1\nv 2 3 1 1\nv 0 3 1\nf 1/1/1 2//1 \\\n -2 -1 # b\n"},
        {"text.vtk", vtk + "ASCII\nDATASET POLYDATA\n" + points + corners + "TRIANGLE_STRIPS 1 5\n4 0 1 3 2\n"},
        {"grid.vtk",
         vtk + "ASCII\nDATASET UNSTRUCTURED_GRID\n" + points + corners + "CELLS 1 5\n4 0 1 2 3\nCELL_TYPES 1\n9"},
        {"binary.vtk", vtk + "BINARY\nDATASET POLYDATA\nFIELD FieldData 1\nnote 1 1 string\n\xc3LPS\n" + points +
                           binaryCorners(true) + "\nPOLYGONS 1 5\n" + packed<int>({4, 0, 1, 2, 3}, true)},
        {"new.vtk", "# vtk DataFile Version 5.1\nx\nBINARY\nDATASET POLYDATA\n" + points + binaryCorners(true) +
                        "\nMETADATA\nINFORMATION 0\n\nPOLYGONS 2 4\nOFFSETS vtktypeint64\n" +
                        packed<qint64>({0, 4}, true) + "\nCONNECTIVITY vtktypeint64\n" +
                        packed<qint64>({0, 1, 2, 3}, true)},
    };
}

QString causeOf(const QString& path) {
    try {
        readGeometry(path);
        return {};
    } catch (const Error& error) {
        return error.what();
    }
}

class GeometryTest : public QObject {
    Q_OBJECT

    Folder samples_, folder_;

    Geometry read(const QString& name, const QByteArray& bytes) const {
        const QString path = folder_.write(name, bytes);
        if (!holdsGeometry(path)) throw Error("not taken for geometry: " + bytes.toStdString());
        return readGeometry(path);
    }

private Q_SLOTS:
    void initTestCase() {
        QProcess python;
        python.setWorkingDirectory(samples_.path(""));
        python.start("/usr/bin/python3", {QFINDTESTDATA("geometry_samples.py")});
        QVERIFY2(python.waitForFinished(-1) && python.exitCode() == 0, python.readAllStandardError());
        const QMap<QString, QByteArray> files = rectangles();
        for (const QString& name : files.keys()) samples_.write(name, files[name]);
    }

    void positionsAgreeWithNibabelAndGemmi() {
        const QJsonObject expected = QJsonDocument::fromJson(bytesAt(samples_.path("expected.json"))).object();
        QCOMPARE(expected.size(), 15);
        for (const QString& name : expected.keys()) {
            Positions positions;
            for (const QJsonValue at : expected[name].toArray())
                positions.emplace_back(at[0].toDouble(), at[1].toDouble(), at[2].toDouble());
            QVERIFY2(holdsGeometry(samples_.path(name)) && !holdsVertexData(samples_.path(name)), qPrintable(name));
            const Geometry geometry = readGeometry(samples_.path(name));
            QVERIFY2(liesAt(geometry, positions), qPrintable(name));
            QCOMPARE(geometry.unit, geometry.kind == Kind::Model ? "Å" : "mm");
            QCOMPARE(geometry.hasOrientation, geometry.kind != Kind::Model);
            if (geometry.kind == Kind::Mesh) QCOMPARE(geometry.triangles.size(), 4U);
            if (geometry.kind == Kind::Lines)
                QVERIFY(geometry.segments == Segments({{0, 1}, {1, 2}, {3, 4}, {4, 5}, {5, 6}}));
        }
        QCOMPARE(readGeometry(samples_.path("LPS.trk")).values, Floats({0.5, 1.5, -2, 0.5, 1.5, -2, 4}));
    }

    void modelsHaveOneConformerAndItsBonds() {
        for (const char* name : {"model.pdb", "model.cif"}) {
            const Geometry model = readGeometry(samples_.path(name));
            QVERIFY(model.segments == Segments({{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 6}}));
            QCOMPARE(model.values, Floats({10, 10, 10, 20, 20, 20, 20, 30, 40}));
            QCOMPARE(nameOfAtom(model.atoms[6]), "A/SER 2/OG");
            QVERIFY(model.atoms[4].element == 6 && model.atoms[4].isInPolymer && model.atoms[4].chain == 0);
            QVERIFY(model.atoms[7].element == 20 && !model.atoms[7].isInPolymer && model.atoms[7].chain == 1);
            QCOMPARE(model.warnings.size(), 2U);
        }
    }

    void cifQuotesAndTextFieldsHideKeywords() {
        const QByteArray lead =
            "data_a\n_struct.title\n;loop_\n_atom_site.Cartn_x\n;\n_a.b 'it's _atom_site.Cartn_x' # \"\n";
        const Geometry looped =
            read("a.cif", lead + "loop_\n_atom_site.label_atom_id\n_atom_site.Cartn_z\n"
                                 "_atom_site.Cartn_y\n_atom_site.Cartn_x\n\"O5'\" 3 2\n1.0(2)\n#\n_b.c 1");
        QVERIFY(liesAt(looped, {{1, 2, 3}}) && nameOfAtom(looped.atoms[0]).ends_with("/O5'"));
        QVERIFY(liesAt(read("a.cif", lead + "_atom_site.Cartn_x 1 _atom_site.Cartn_y 2 _atom_site.Cartn_z 3"),
                       {{1, 2, 3}}));
    }

    void vertexDataReplaceEachOther() {
        Geometry surface = readGeometry(samples_.path("B64GZ.gii"));
        for (const QString name : {"depth.shape.gii", "areas.label.gii", "lh.thickness", "lh.aparc.annot"}) {
            QVERIFY(holdsVertexData(samples_.path(name)) && !holdsGeometry(samples_.path(name)));
            QVERIFY(causeOf(samples_.path(name)).contains("holds no vertices"));
            readVertexData(samples_.path(name), surface);
            if (name.contains("label") || name.contains("annot"))
                QVERIFY(surface.values.empty() &&
                        surface.colours == Colours({{255, 102, 0}, {0, 51, 255}, {255, 102, 0}, {0, 51, 255}}));
            else
                QVERIFY(surface.colours.empty() && surface.values == Floats({0.5, 1.5, -2, 4}));
            Geometry other{.positions = Positions(5)};
            QVERIFY_THROWS_EXCEPTION(Error, readVertexData(samples_.path(name), other));
        }
    }

    void eachFormatOfMeshesGivesTheSameRectangle() {
        for (const QString& name : rectangles().keys()) {
            QVERIFY2(holdsGeometry(samples_.path(name)), qPrintable(name));
            const Geometry mesh = readGeometry(samples_.path(name));
            QVERIFY2(liesAt(mesh, {{0, 0, 1}, {2, 0, 1}, {2, 3, 1}, {0, 3, 1}}) && areaOf(mesh) == 6, qPrintable(name));
            QVERIFY(mesh.kind == Kind::Mesh && !mesh.hasOrientation && mesh.unit.empty() && mesh.warnings.empty());
        }
    }

    void commentsGiveTheSpaceAndUnit() {
        const Geometry slicer = read("a.stl", binaryStl("3D Slicer output. SPACE=RAS"));
        QVERIFY(slicer.positions[2] == glm::vec3(-2, -3, 1) && slicer.hasOrientation && slicer.unit == "mm");
        const Geometry own = read("a.stl", binaryStl("Voxray SPACE=LPS UNIT=um"));
        QVERIFY(own.positions[2] == glm::vec3(2, 3, 1) && own.unit == "µm");
        QCOMPARE(read("a.stl", binaryStl("Voxray SPACE=LPS UNIT=angstrom")).unit, "Å");
        QCOMPARE(read("a.stl", binaryStl("Voxray SPACE=LPS")).unit, "");
        QMap<QString, QByteArray> files = rectangles();
        files["text.ply"].replace("1.0\n", "1.0\ncomment SPACE=RAS\n");
        files["a.obj"].replace("# a", "# 3D Slicer output. SPACE=RAS");
        files["new.vtk"].replace("\nx\n", "\n3D Slicer output. SPACE=RAS\n");
        for (const char* name : {"text.ply", "a.obj", "new.vtk"})
            QVERIFY(liesAt(read(name, files[name]), slicer.positions));
    }

    void concavePolygonsKeepTheirArea() {
        const QByteArray corners = "v 0 2 1\nv 0 1 1\nv 0 1 2\nv 0 0 2\nv 0 0 0\nv 0 2 0\n";
        for (const char* face : {"f 1 2 3 4 5 6", "f 6 5 4 3 2 1", "f 3 4 5 6 1 2"})
            QCOMPARE(areaOf(read("l.obj", corners + face)), 3.0F);
    }

    void verticesKeepTheirColoursAndValues() {
        const std::pair<QString, QByteArray> files[] = {
            {"a.ply", "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\n"
                      "property float nx\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n"
                      "property float quality\nend_header\n0 0 0 1 255 0 51 7\n1 1 1 1 0 255 0 8\n"},
            {"a.vtk",
             "# vtk DataFile Version 3.0\nt\nASCII\nDATASET POLYDATA\nPOINTS 2 double\n0 0 0 1 1 1\nVERTICES 1 2\n"
             "1 0\nCELL_DATA 1\nSCALARS c int\nLOOKUP_TABLE default\n3\nPOINT_DATA 2\nNORMALS n float\n0 0 1 0 0 1\n"
             "COLOR_SCALARS c 3\n1 0 0.2 0 1 0\nSCALARS s float 1\nLOOKUP_TABLE default\n7 8\n"},
            {"a.obj", "v 0 0 0 1 0 0.2\nv 1 1 1 0 1 0\n"}};
        for (const auto& [name, bytes] : files) {
            const Geometry cloud = read(name, bytes);
            QVERIFY(cloud.kind == Kind::Points && cloud.balls.size() == 2);
            QVERIFY(cloud.colours == Colours({{255, 0, 51}, {0, 255, 0}}));
            if (name != "a.obj") QCOMPARE(cloud.values, Floats({7, 8}));
        }
    }

    void tablesAreReadAsUsersSaveThem() {
        for (const QString separator : {",", ", ", ";", "\t", "  "})
            for (const QString end : {"\n", "\r\n", "\r"})
                for (const QString lead : {"", "Name|X|Y|Z\n", "\ufeffPoints in x, y and z\n\nlabel|x|y|z|note\n||\n"})
                    for (const bool hasDecimalComma : {false, true}) {
                        QString text = lead + "\"Fp1, \"\"a\"\"\"|1.5|-2.25|3\n\nÖ|4|5e0|+6";
                        if (hasDecimalComma && separator.startsWith(','))
                            text.replace("1.5", "\"1.5\"").replace("-2.25", "\"-2.25\"");
                        if (hasDecimalComma) text.replace('.', ',');
                        const Geometry points = read("a.csv", text.replace('|', separator).replace('\n', end).toUtf8());
                        QVERIFY2(liesAt(points, {{1.5, -2.25, 3}, {4, 5, 6}}), qPrintable(text));
                        QCOMPARE(points.names, Names({"Fp1, \"a\"", "Ö"}));
                        QVERIFY(points.kind == Kind::Points && points.balls.size() == 2 && !points.hasOrientation);
                    }
    }

    void headingsGiveTheAxesSpaceAndUnit() {
        const std::pair<QByteArray, const char*> tables[] = {
            {"1,2,3\n", ""},
            {"name,x,y,z\nA,1,2,3\nTotal,1,2,3\n", ""},
            {"z,y,x\n3,2,1\n", ""},
            {"index,axis-0,axis-1,axis-2\n0,3,2,1\n", ""},
            {"index,axis-0,axis-1,axis-2,axis-3\n0,9,3,2,1\n", ""},
            {"label,r,a,s,defined\nF,-1,-2,3,1\n", "mm"},
            {"label,l,p,s\nF,1,2,3\n", "mm"},
            {"MNI_x,MNI_y,MNI_z\n−1,−2,3\n", "mm"},
            {"Label,Centroid x (µm),Centroid y (µm),Centroid z (µm),Coordinates\n1,-1,-2,3,RAS\n", "µm"},
            {"Measure,Name,Kind,Axes,X (mm),Y (mm),Z (mm)\n1,,point,LPS,1,2,3\n", "mm"},
            {"Position X,Position Y,Position Z,Unit\n1,2,3,um\n", "µm"},
            {"ID,POSITION_X,POSITION_Y,POSITION_Z\nSpot ID,X,Y,Z\n,(micron),(micron),(micron)\n7,1,2,3\n", ""}};
        for (const auto& [text, unit] : tables) {
            const Geometry points = read("a.csv", text);
            QVERIFY2(liesAt(points, {{1, 2, 3}}) && points.unit == unit, text);
        }
        const Geometry sized = read("a.txt", "x y z diameter value\n1 2 3 5 9\n");
        QVERIFY(sized.radii == Floats{2.5} && sized.values == Floats{9});

        folder_.write("sub-1_coordsystem.json", R"({"iEEGCoordinateUnits": "m"})");
        const Geometry bids =
            read("sub-1_electrodes.tsv", "name\tx\ty\tz\tsize\nA\tn/a\tn/a\tn/a\t4\nB\t-1\t-2\t3\t4\n");
        QVERIFY(liesAt(bids, {{1, 2, 3}}) && bids.names == Names{"B"} && bids.unit == "m" && bids.warnings.size() == 1);
    }

    void markupsSayTheirSpace() {
        for (const QByteArray space : {"RAS", "0", "LPS", "1"}) {
            const Geometry points =
                read("a.fcsv", "# CoordinateSystem = " + space + "\n# columns = id,x,y,z,label\n1,1,2,3,\"a,b\"\n");
            const float sign = space == "RAS" || space == "0" ? -1 : 1;
            QVERIFY(liesAt(points, {{sign, 2 * sign, 3}}) && points.names == Names{"a,b"});
        }
        const Geometry line =
            read("a.mrk.json", R"({"markups": [{"type": "Line", "coordinateSystem": "RAS", "controlPoints": [
            {"label": "A", "position": [1, 2, 3]}, {"position": [0, 0, 0], "positionStatus": "undefined"},
            {"label": "B", "position": [4, 5, 6]}]}]})");
        QVERIFY(liesAt(line, {{-1, -2, 3}, {-4, -5, 6}}) && line.names == Names({"A", "B"}) && line.unit == "mm");
        QVERIFY(line.segments == Segments({{0, 1}}) && line.balls.size() == 2);
    }

    void neuritesLeaveTheSomaWithTheirOwnRadius() {
        const Geometry neuron = read("a.swc", "# n\n1 1 0 0 0 5 -1\n30 3 20 0 0 0.5 2\n2 3 10 0 0 1 1\n");
        QVERIFY(liesAt(neuron, {{0, 0, 0}, {20, 0, 0}, {10, 0, 0}, {0, 0, 0}}) && neuron.unit == "µm");
        QVERIFY(neuron.segments == Segments({{2, 1}, {3, 2}}) && neuron.balls == std::vector<std::uint32_t>{0});
        QCOMPARE(neuron.radii, Floats({5, 0.5, 1, 1}));
    }

    void otherFilesHoldNoGeometry() {
        const std::pair<QString, QByteArray> files[] = {
            {"a.vtk", "# vtk DataFile Version 3.0\nPOLYDATA\nASCII\nDATASET STRUCTURED_POINTS\n"},
            {"a.json", R"({"views": []})"},
            {"a.csv", "id,name,r,g,b,a\n1,Liver,255,0,0,255\n"},
            {"a.csv", "1,Liver,255,0,0\n"},
            {"a.csv", "1,255,0,0\n2,0,9,0\n3,0,0,9\n4,9,9,0\n5,0,9,9\n"},
            {"a.csv", "time,left,right\n0,1,2\n1,2,3\n"},
            {"a.csv", "1,0,0,0,0,1,0,0,0,0,1,0.5\n"},
            {"a.txt", "1 0 0 0.5\n0 1 0 0\n0 0 1 0\n0 0 0 1\n"},
            {"a.raw", QByteArray(64, '\xff')},
            {"a.raw", "\xff\xff\xfe" + QByteArray(61, 7)},
            {"a.nii", Nifti1().file()}};
        for (const auto& [name, bytes] : files)
            QVERIFY2(!holdsGeometry(folder_.write(name, bytes)) && !holdsVertexData(folder_.path(name)), bytes);
        QVERIFY(QDir().mkdir(folder_.path("folder.stl")));
        QVERIFY(!holdsGeometry(folder_.path("folder.stl")) && !holdsGeometry(folder_.path("missing.stl")));
    }

    void damageGetsOneLineWithItsCause() {
        const std::tuple<QString, QByteArray, QString> files[] = {
            {"a.stl", "", "empty"},
            {"a.stl", QByteArray(84, '\xff'), "too short for its 4294967295 triangles"},
            {"a.stl", "solid\nendsolid\n", "no vertices"},
            {"a.ply", rectangles()["text.ply"].replace("vertex 4", "vertex 40000000000"), "too short"},
            {"a.obj", "v 0 0 0\nf 1 1 2\n", "beyond its 1"},
            {"a.obj", "v 0 0 0\nv 0 zero 0\n", "line 2 has \"zero\""},
            {"a.obj", "v 0 nan 0\n", "not a number"},
            {"a.csv", "x,y,z\n1,2,3\n4,five,6\n", "line 3 has \"five\" in column 2"},
            {"a.cif", "data_r1sf\nloop_\n_refln.index_h\n1\n", "no atoms"},
            {"a.pdb", "REMARK\n", "no atoms"},
            {"a.pdb", bytesAt(samples_.path("model.pdb")).replace("  -7.000", "********"), "no position"},
            {"a.mrk.json", "{\"markups\": [", "JSON"}};
        for (const auto& [name, bytes, cause] : files) {
            const QString path = folder_.write(name, bytes), line = causeOf(path);
            QVERIFY2(holdsGeometry(path) && isOneLineAbout(path, line) && line.contains(cause),
                     qPrintable(cause + line));
        }
    }

    void truncatedFilesAreRefusedWhereTheFormatCanTell() {
        QStringList names = {"B64GZ.gii", "LPS.trk", "tracts.tck", "lh.sphere.reg", "model.pdb", "model.cif"};
        for (const QString& name : names + rectangles().keys()) {
            const QByteArray whole = bytesAt(samples_.path(name));
            const bool canTell = name.contains(QRegularExpression("gii|trk|tck|STL|stl|little|big"));
            for (qsizetype length = 0; length < whole.size() - 1; length += 1 + whole.size() / 100) {
                const QString path = folder_.write(name, whole.left(length)), line = causeOf(path);
                QVERIFY2(line.isEmpty() ? !canTell : isOneLineAbout(path, line),
                         qPrintable(name + QString::number(length) + line));
            }
        }
    }

    void readingCanBeCancelled() {
        for (const char* name : {"binary.STL", "LPS.trk", "model.cif"})
            QVERIFY_THROWS_EXCEPTION(Cancelled, readGeometry(samples_.path(name), [](double done) {
                                         if (done > 0.2 && done < 1) throw Cancelled();
                                     }));
    }
};

ADD_SUITE(geometry, runTests<GeometryTest>);

} // namespace voxray::geometry_test

#include "geometry_test.moc"
