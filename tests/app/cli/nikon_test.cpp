// Scans of ellipsoids, made with the points and turns that CIL's NikonDataReader gives for an .xtekct.
#include "app/formats/open_volume.hpp"
#include "tests/app/cli/program.hpp"
#include "tests/app/scan_files.hpp"
#include "tests/suite.hpp"

namespace voxray::nikon_test {

struct Stage {
    QMap<QString, double> keys{{"SrcToObject", 120},    {"SrcToDetector", 180},      {"DetectorPixelsX", 80},
                               {"DetectorPixelsY", 48}, {"DetectorPixelSizeX", 1.5}, {"DetectorPixelSizeY", 1.65},
                               {"Projections", 120},    {"InitialAngle", 17},        {"AngularStep", 3},
                               {"WhiteLevel", 60'000},  {"ObjectOffsetX", 2},        {"ObjectRoll", 4},
                               {"ObjectTilt", -3},      {"DetectorOffsetX", 3},      {"DetectorOffsetY", -4}};
    double unevenDegrees = 0;

    double degreesAt(int view) const {
        const double even = view * keys["AngularStep"];
        return keys["InitialAngle"] + even + unevenDegrees * std::sin(glm::radians(even));
    }

    /// The source, and a pixel's centre, in the object's frame. The first pixel is at the top right.
    std::pair<glm::dvec3, glm::dvec3> rayOf(int view, glm::dvec2 pixel) const {
        const auto turned = [](glm::dvec3 point, double degrees, int from, int to) {
            const double cosine = std::cos(glm::radians(degrees)), sine = std::sin(glm::radians(degrees));
            const glm::dvec3 was = point;
            point[from] = cosine * was[from] - sine * was[to];
            point[to] = sine * was[from] + cosine * was[to];
            return point;
        };
        const auto inObject = [&](glm::dvec3 point) {
            point.x += keys["ObjectOffsetX"];
            point = turned(turned(point, keys["ObjectTilt"], 1, 2), -keys["ObjectRoll"], 2, 0);
            return turned(point, degreesAt(view) - 180, 0, 1);
        };
        const double x = ((keys["DetectorPixelsX"] - 1) / 2 - pixel.x) * keys["DetectorPixelSizeX"],
                     z = ((keys["DetectorPixelsY"] - 1) / 2 - pixel.y) * keys["DetectorPixelSizeY"];
        return {inObject({0, -keys["SrcToObject"], 0}),
                inObject({x - keys["DetectorOffsetX"], keys["SrcToDetector"] - keys["SrcToObject"],
                          z + keys["DetectorOffsetY"]})};
    }

    QByteArray text() const {
        QByteArray lines = "[XTekCT]\r\nName=part 7\r\nInputSeparator=_\r\n";
        for (auto key = keys.begin(); key != keys.end(); ++key)
            lines += key.key().toUtf8() + '=' + QByteArray::number(*key, 'g', 17) + "\r\n";
        return lines + "[Xrays]\r\nProjections=1\r\n";
    }

    /// With a last picture back at the start.
    void scanInto(const Scratch& folder) const {
        const glm::ivec2 size(keys["DetectorPixelsX"], keys["DetectorPixelsY"]);
        for (int view = 0; view <= keys["Projections"]; ++view) {
            const auto [source, first] = rayOf(view, {0, 0});
            const glm::dmat3 rays(rayOf(view, {1, 0}).second - first, rayOf(view, {0, 1}).second - first,
                                  first - source);
            const auto countAt = [&, source = source](glm::ivec3 pixel, FieldIndex) {
                return 60'000 * std::exp(-integralAlong(source, rays * glm::dvec3(pixel.x, pixel.y, 1)));
            };
            writeVolume(madeVolume({.type = ElementType::UInt16, .size = {size, 1}}, countAt),
                        folder.path(QString::asprintf("part 7_%04d.tif", view + 1)));
        }
    }
};

/// How far from `pixel` the matrices show a point on its ray, at worst.
double missOf(const ScanGeometry& views, const Stage& stage, glm::dvec2 pixel, glm::dvec2 firstStored = {0, 0}) {
    double worst = 0;
    for (int view = 0; view < std::ssize(views); ++view) {
        const auto [source, target] = stage.rayOf(view, pixel + firstStored);
        const glm::dvec3 shown = views[view].value() * glm::dvec4(glm::mix(source, target, 0.6), 1);
        worst = std::max(worst, glm::distance(glm::dvec2(shown) / shown.z, pixel));
    }
    return worst;
}

class NikonTest : public QObject {
    Q_OBJECT

    Scratch scan_;

    Outcome reconstructed(const Stage& stated) const {
        scan_.write("part 7.xtekct", stated.text());
        return runVoxray(scan_, "reconstruct . -o out.nrrd");
    }
    Volume result() const { return openVolume(scan_.path("out.nrrd")); }

private Q_SLOTS:
    void initTestCase() { Stage().scanInto(scan_); }

    void raysAreThoseOfCil() {
        const Scratch folder;
        Stage stage;
        stage.keys["ObjectTilt"] = 30;
        const ScanGeometry views =
            readScanGeometry(folder.write("new.xtekct", stage.text().replace("=1.5", "=1,5").replace("=1.6", "=1,6")))
                .views;
        for (const glm::dvec2 pixel : {glm::dvec2(0, 0), {79, 3}, {11, 47}})
            VERIFY_NEAR(missOf(views, stage, pixel), 0, 1e-9);
        VERIFY_ERROR("group thousands",
                     readScanGeometry(folder.write("odd.xtekct", stage.text().replace("=60000", "=60,000"))));
    }

    void anOlderFileSaysWhereTheAxisShows() {
        const Scratch folder;
        Stage stated, meant;
        stated.keys.remove("ObjectOffsetX");
        stated.keys.remove("ObjectRoll");
        stated.keys.insert({{"CentreOfRotationTop", 5}, {"CentreOfRotationBottom", 1}});
        meant.keys["ObjectRoll"] = -glm::degrees(std::atan(4 / (48 * 1.65)));
        VERIFY_NEAR(missOf(readScanGeometry(folder.write("old.xtekct", stated.text())).views, meant, {3, 40}), 0, 1e-9);
    }

    void theDetectorsRegionCountsOnlyIfThePicturesAreCutToIt() {
        const Scratch folder;
        Stage stage;
        stage.keys.insert({{"RegionStartX", 9}, {"RegionStartY", 2}, {"RegionPixelsX", 60}, {"RegionPixelsY", 30}});
        for (const auto& [size, first] : {std::pair(glm::ivec2(80, 48), glm::dvec2(0, 0)), {{60, 30}, {9, 2}}}) {
            writeVolume(madeVolume({.size = {size, 1}}, [](glm::ivec3, FieldIndex) { return 1; }),
                        folder.path("part 7_0001.tif"));
            const GeometryFile file = readScanGeometry(folder.write("part 7.xtekct", stage.text()));
            QVERIFY(file.detector == size);
            VERIFY_NEAR(missOf(file.views, stage, {5, 7}, first), 0, 1e-9);
        }
    }

    void aFolderNeedsNoFlagsAndGivesItsRegion() {
        Stage stage;
        stage.keys.insert({{"VoxelsX", 40},
                           {"VoxelsY", 36},
                           {"VoxelsZ", 12},
                           {"VoxelSizeX", 1.3},
                           {"VoxelSizeY", 1.3},
                           {"VoxelSizeZ", 1.3},
                           {"OffsetX", 5},
                           {"OffsetY", -4},
                           {"OffsetZ", 2}});
        const Outcome outcome = reconstructed(stage);
        VERIFY_SUCCEEDS(outcome);
        QVERIFY2(!outcome.errors.contains("warning"), qPrintable(outcome.errors));
        QVERIFY(result().info.size == glm::ivec3(40, 36, 12));
        VERIFY_NEAR(glm::distance(result().info.centre(), glm::dvec3(5, -4, 2)), 0, 1e-6);
        VERIFY_NEAR(errorOfPhantom(result()), 0, 0.03);
    }

    void theProjectionsOverruleSignsThatCannotBeRight() {
        Stage stated;
        for (const char* key : {"InitialAngle", "AngularStep", "ObjectOffsetX", "ObjectRoll"}) stated.keys[key] *= -1;
        VERIFY_CONTAINS(reconstructed(stated).errors, "the other sign");
        VERIFY_NEAR(errorOfPhantom(result()), 0, 0.03);
    }

    void listedAnglesCountOnlyIfTheProjectionsAgree() {
        const Stage uneven{.unevenDegrees = 25};
        QByteArray data = "Projs\tFrames\tExposure(ms)\r\n120\t1\t708\r\nProj\tAngle(deg)\tTime(s)\r\n",
                   ang = "Proj\tAngle(deg)\r\n";
        for (int view = 0; view <= 120; ++view) {
            data += QString("%1\t%2\t%1\r\n").arg(view + 1).arg(uneven.degreesAt(view)).toUtf8();
            ang += QString("%1: %2\r\n").arg(view + 1).arg(-uneven.degreesAt(view)).toUtf8();
        }
        scan_.write("part 7.ang", ang);
        QVERIFY(!reconstructed({}).errors.contains("warning"));
        VERIFY_NEAR(errorOfPhantom(result()), 0, 0.03);

        uneven.scanInto(scan_);
        VERIFY_CONTAINS(reconstructed({}).errors, "fit better");
        VERIFY_NEAR(errorOfPhantom(result()), 0, 0.03);
        QVERIFY(QFile::remove(scan_.path("part 7.ang")));
        scan_.write("_ctdata.txt", data);
        VERIFY_CONTAINS(reconstructed({}).errors, "fit better");
        VERIFY_NEAR(errorOfPhantom(result()), 0, 0.03);
    }
};

ADD_SUITE(nikon, runTests<NikonTest>);

} // namespace voxray::nikon_test

#include "nikon_test.moc"
