#include "app/formats/open_volume.hpp"
#include "app/project/layers/values.hpp"
#include "app/project/operations/simulate.hpp"
#include "app/project/scans/scan_search.hpp"
#include "app/project/scans/slab_files.hpp"
#include "app/project/sources/source.hpp"
#include "compute/volume/derived.hpp"
#include "tests/app/cli/program.hpp"
#include "tests/app/scan_files.hpp"
#include "tests/suite.hpp"

#include <QDir>
#include <QRegularExpression>

namespace voxray::scans_test {

class ScansTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        Volume projections = rig_.scan().projections;
        projections.info.worldFromVoxel =
            glm::translate(glm::dmat4(1), {-50, -30, 0}) * glm::scale(glm::dmat4(1), {1.5, 1.65, 1});
        for (const char* name : {"views.mha", "views.nii.gz", "views.tif"})
            writeVolume(projections, folder_.path(name));
        folder_.write("matrices.txt", table_.toUtf8());
    }

    void aSpecimenIsNotTakenForTheFlatField() {
        for (const QString specimen : {"airway", "flatworm", "darkling"}) {
            const Scratch scan;
            scan.write("matrices.txt", table_.toUtf8());
            const QString views = scan.write(specimen + ".mha", "-"), flat = scan.write("WhiteField_01.tif", "-");
            const ScanFiles found = findScan(scan.path()).value();
            QCOMPARE(found.projections, QStringList{views});
            QCOMPARE(found.settings.calibration.flat, flat);
        }
    }

    void aTableReadsTheSameHoweverItIsSaved() {
        const auto with = [&](const char* pattern, const QString& after) {
            return QString(table_).replace(QRegularExpression(pattern, QRegularExpression::MultilineOption), after);
        };
        QString inRows, numbered;
        for (int view = 0; const auto& matrix : rig_.geometry()) {
            inRows += textOfMatrix(*matrix, "\n") + "\n\n";
            numbered.prepend(QString::number(view++) + ' ' + textOfMatrix(*matrix) + '\n');
        }
        for (const QString& text :
             {with(" ", ","), with(" ", ", "), with(" ", "\t"), with("\n", "\r\n"), with("\n", "\r"),
              with("\n", " # note 1, 2\n\n,,,,\n"), "\uFEFFScan 12 of 2024\np11,p12,p13\n" + with(" ", ";"),
              with("\\.", ",").replace(' ', ';'), with("\\.", ","), with("\\.", ",").replace(" ", ", "),
              with("(\\S+)", "\"\\1\"").replace(' ', ',').replace('.', ','), with("^(.+)$", "[\\1]"), with("e-", "D-"),
              "0,1,2,3,4,5,6,7,8,9,10,11\n" + table_, with("-", "\u2212"), inRows, numbered})
            QVERIFY2(viewsFor(readScanGeometry(folder_.write("variant.txt", text.toUtf8())), 120) == rig_.geometry(),
                     qPrintable(text.left(300)));
    }

    void eachKindOfGeometryGivesThePhantom() {
        QString xml = "<?xml version=\"1.0\"?>\n<!DOCTYPE RTKGEOMETRY>\n<RTKThreeDCircularGeometry version=\"3\">\n";
        for (const auto& matrix : withPixelsMapped(rig_.geometry(), {{1.5, 0, 0}, {0, 1.65, 0}, {-50, -30, 1}}))
            xml += "<Projection><GantryAngle>0</GantryAngle><Matrix>\n" + textOfMatrix(*matrix, "\n") +
                   "</Matrix></Projection>\n";
        folder_.write("rtk.xml", (xml + "</RTKThreeDCircularGeometry>").toUtf8());
        folder_.write("projtable.txt", projtable().toUtf8());
        for (const char* arguments :
             {"views.tif --geometry matrices.txt", "views.mha --geometry rtk.xml",
              "views.nii.gz --geometry projtable.txt",
              "views.mha --source-distance 120 --detector-distance 180 --start 17 --centre auto"}) {
            VERIFY_SUCCEEDS(run(QString("reconstruct -o out.nrrd ") + arguments));
            QVERIFY2(errorOfPhantom(openVolume(folder_.path("out.nrrd"))) < 0.015, arguments);
        }
        folder_.write(
            "curved.xml",
            (xml + "<RadiusCylindricalDetector>180</RadiusCylindricalDetector></RTKThreeDCircularGeometry>").toUtf8());
        VERIFY_REFUSES(run("reconstruct views.mha --geometry curved.xml -o out.nrrd"), 1, "curved");
    }

    void aHeaderSaysWhichColumnHoldsWhat() {
        using Cell = std::function<QString(int row, int column)>;
        const auto tableWith = [&](const QString& before, const Cell& name, const QString& separator) {
            QStringList header = before.split(',');
            for (int at = 0; at < 12; ++at) header.append(name(at % 3, at / 3));
            QString text;
            for (int view = 0; const auto& matrix : rig_.geometry()) {
                QStringList cells{QString::number(3 * view), QString::number(view + 1)};
                for (int at = 0; at < 12; ++at) cells.append(QString::number((*matrix)[at / 3][at % 3], 'g', 17));
                text.prepend(cells.join(separator) + '\n');
                ++view;
            }
            return header.join(separator) + '\n' + text;
        };
        const auto named = [](const char* form, int first) {
            return [=](int row, int column) { return QString(form).arg(row + first).arg(column + first); };
        };
        for (const QString& text :
             {tableWith("Angle (deg),View", named("p%1%2", 1), ","), tableWith("t,index", named("P[%1][%2]", 0), ";"),
              tableWith("# angle,frame", named("m_%1_%2", 0), " "), tableWith("phi,No.", named("\"P(%1,%2)\"", 1), ","),
              tableWith("time,id", named("c%2r%1", 0), "\t"),
              tableWith(
                  "angle,view", [](int row, int column) { return "V" + QString::number(4 * row + column + 1); },
                  ",")}) {
            const QString path = folder_.write("named.csv", text.toUtf8());
            QVERIFY2(viewsFor(readScanGeometry(path), 120) == rig_.geometry(), qPrintable(text.left(300)));
            QVERIFY(holdsScanGeometry(path));
        }

        QString angled = "angle,p11,p12,p13,p14,p21,p22,p23,p24,p31,p32,p33,p34,file\n";
        for (int view = 0; const auto& matrix : rig_.geometry())
            angled += QString::number(119 - view++) + ',' + textOfMatrix(*matrix).replace(' ', ',') + ",\"a, b.tif\"\n";
        QVERIFY(viewsFor(readScanGeometry(folder_.write("angled.csv", angled.toUtf8())), 120) == rig_.geometry());
        VERIFY_ERROR("ASTRA's vectors",
                     readScanGeometry(folder_.write("vectors.csv",
                                                    "srcX,srcY,srcZ,dX,dY,dZ,uX,uY,uZ,vX,vY,vZ\n" + table_.toUtf8())));
    }

    void aDecimalCommaThatCannotBeReadIsNamed() {
        const auto withCommas = [](QString text) {
            return text.replace(QRegularExpression("(\\d)[. ](?=-?\\d)"), "\\1,");
        };
        const QString first = table_.section('\n', 0, 0);
        for (const QString& text :
             {withCommas(table_), withCommas(projtable()), QString(first).replace(first.indexOf('.'), 1, ',') + " 1,5",
              "<RTKThreeDCircularGeometry><Projection><Matrix>" + withCommas(first) +
                  "</Matrix></Projection></RTKThreeDCircularGeometry>"})
            VERIFY_ERROR("decimal comma", readScanGeometry(folder_.write("commas.txt", text.toUtf8())));
    }

    void aViewWithoutGeometryIsSkippedWithAWarning() {
        QStringList lines = table_.split('\n');
        lines[4] = QString("NaN #N/A -nan(ind) NA ").repeated(3);
        lines[50] = QString("0 ").repeated(12);
        folder_.write("holes.txt", lines.join('\n').toUtf8());
        folder_.write("holes.projtable", projtable({5, 51}).toUtf8());
        for (const QString name : {"holes.txt", "holes.projtable"}) {
            const Outcome outcome = run("reconstruct views.mha -o out.nrrd --geometry " + name);
            VERIFY_SUCCEEDS(outcome);
            VERIFY_CONTAINS(outcome.errors, "are skipped: 5, 51\n");
            VERIFY_CONTAINS(outcome.errors, "118 cone-beam views");
            VERIFY_NEAR(errorOfPhantom(openVolume(folder_.path("out.nrrd"))), 0, 0.02);
        }
    }

    void aViewWithoutBeamIsSkippedWithAWarning() {
        writeVolume(madeVolume(rig_.pictures(ElementType::UInt16),
                               [&](glm::ivec3 pixel, FieldIndex) {
                                   return pixel.z == 40 || pixel.z == 99 ? pixel.x % 5
                                                                         : 50'000 * std::exp(-rig_.integralAt(pixel));
                               }),
                    folder_.path("counts.mha"));
        const Outcome outcome = run("reconstruct counts.mha --geometry matrices.txt -o out.nrrd");
        VERIFY_SUCCEEDS(outcome);
        VERIFY_CONTAINS(outcome.errors, "no beam, and are skipped: 41, 100\n");
        VERIFY_NEAR(errorOfPhantom(openVolume(folder_.path("out.nrrd"))), 0, 0.02);
        VERIFY_CONTAINS(run("reconstruct views.mha --geometry matrices.txt --white 50000 -o never.nrrd").errors,
                        "line integrals already");
    }

    void whatCannotBeRightIsRefused() {
        const auto withTable = [&](const QString& text) {
            folder_.write("bad.txt", text.toUtf8());
            return run("reconstruct views.mha --geometry bad.txt -o never.nrrd");
        };
        VERIFY_REFUSES(withTable(table_.section('\n', 0, 117)), 1,
                       "118 views, but there are 120 projections, so view 119");
        VERIFY_REFUSES(withTable(table_.section('\n', 0, 8) + " 1\n"), 1, "line 9: view 9 has 13 numbers");
        VERIFY_REFUSES(withTable(table_.section('\n', 0, 118) + "\n1 1 1 1 1 1 1 1 1 1 1 1"), 1,
                       "view 120 is degenerate");
        VERIFY_REFUSES(withTable(projtable().replace("@7\n", "@8\n")), 1, "view 8 twice");
        VERIFY_REFUSES(withTable("oops" + table_), 1, "line 1: view 1 has a word");
        VERIFY_REFUSES(withTable(QString(table_).replace(QRegularExpression(" -(\\S+)"), " (\\1)")), 1, "no number");
        VERIFY_REFUSES(withTable("[XTekCT]\nSrcToObject=120\nSrcToObject=130\n"), 1, "on line 3 contradicts line 2");
        VERIFY_REFUSES(withTable(""), 1, "no matrix");
        VERIFY_REFUSES(run("reconstruct views.mha -o never.nrrd"), 2, "give the geometry");
        VERIFY_REFUSES(run("reconstruct views.mha --geometry matrices.txt --arc 200 -o never.nrrd"), 2, "not both");
        VERIFY_REFUSES(run("reconstruct views.mha --geometry matrices.txt --dark views.tif -o never.nrrd"), 2,
                       "--dark needs");
        VERIFY_CONTAINS(
            run("reconstruct views.mha --geometry matrices.txt --grid 60000x60000x60000 -o never.nrrd").errors,
            "larger voxels");
        QVERIFY(!QFile::exists(folder_.path("never.nrrd")));
    }

    void projectingAndReconstructingGiveAVolumeBack() {
        VolumeInfo info{.type = ElementType::Float32,
                        .size = {64, 64, 64},
                        .unit = "µm",
                        .worldFromVoxel = glm::translate(glm::dmat4(glm::dmat3(1000)), glm::dvec3(-31.5))};
        writeVolume(volumeOfWorld(info, [](glm::dvec3 world) { return densityAt(world / 1000.0); }),
                    folder_.path("phantom.nrrd"));
        VERIFY_SUCCEEDS(run("project phantom.nrrd --source-distance 300 --detector-distance 450 --pixel 1.5 --detector "
                            "70x30 --views 100 --arc -200 --save-geometry made.txt -o made.nii"));
        VERIFY_SUCCEEDS(run("reconstruct made.nii --geometry made.txt --like phantom.nrrd --filter hann -o out.nrrd"));
        VERIFY_NEAR(errorOfPhantom(openVolume(folder_.path("out.nrrd"))), 0, 0.03);
    }

    // The views that are left out hold nothing of use.
    void eachMethodTakesEveryFourthView() {
        writeVolume(
            madeVolume(rig_.pictures(),
                       [&](glm::ivec3 pixel, FieldIndex) { return pixel.z % 4 == 0 ? rig_.integralAt(pixel) : 3; }),
            folder_.path("fourth.mha"));
        const QString scan =
            "reconstruct fourth.mha --geometry matrices.txt --white none --every 4 --voxel 1.3 -o out.nrrd ";
        for (const auto& [method, allowed] : {std::pair("fdk", 0.08), {"sirt", 0.04}, {"cgls", 0.06}, {"tv", 0.01}}) {
            const Outcome outcome = run(scan + "--method " + method);
            VERIFY_SUCCEEDS(outcome);
            VERIFY_CONTAINS(outcome.errors, "30 cone-beam views");
            VERIFY_NEAR(errorOfPhantom(openVolume(folder_.path("out.nrrd"))), 0, allowed);
        }
        VERIFY_CONTAINS(run(scan + "--method tv --iterations 2").errors, "after 2 iterations");
        const std::vector<Complex> whole = valuesOf(openVolume(folder_.path("out.nrrd")));
        VERIFY_SUCCEEDS(run(scan + "--method tv --iterations 2 --memory-limit 800K"));
        VERIFY_VALUES(openVolume(folder_.path("out.nrrd")), whole, 5e-5);
        VERIFY_CONTAINS(run(scan + "--method tv --memory-limit 50K").errors, "--memory-limit");
        VERIFY_CONTAINS(run(scan + "--iterations 2").errors, "FDK does not iterate");
        VERIFY_REFUSES(run(scan + "--paganin 100"), 2, "--energy");
    }

    void aHelixIteratesUnasked() {
        const Rig helix{.detector = {72, 20}, .degrees = evenDegrees(120, 9, 0), .risePerTurn = 20};
        writeVolume(helix.scan().projections, folder_.path("helix.mha"));
        const QString scan =
            "reconstruct helix.mha --source-distance 120 --detector-distance 180 --pixel 1.5,1.65 --arc 1080 "
            "--pitch 20 --voxel 1.5 -o out.nrrd";
        const Outcome outcome = run(scan);
        VERIFY_SUCCEEDS(outcome);
        VERIFY_CONTAINS(outcome.errors, "so SIRT is used");
        VERIFY_NEAR(errorOfPhantom(openVolume(folder_.path("out.nrrd"))), 0, 0.04);
        VERIFY_REFUSES(run(scan + " --method fdk"), 1, "not a helix; try --method");
    }

    void slabsCanBeReadWhileTheyAreMade() {
        const Volume whole = noise({.type = ElementType::Float32, .size = {5, 4, 11}}, 0, 1);
        const auto made = [&](int failing) {
            return slabsAsTheyCome(whole.info, slabsOf(whole.info, {}, 60), [=](const VoxelBox& slab, const Progress&) {
                if (slab.origin.z == failing) throw Error("no more");
                return cropped(whole, slab.origin, slab.size);
            });
        };
        for (const VoxelBox box : {VoxelBox{.size = whole.info.size}, {{1, 2, 4}, {3, 2, 2}}, {{1, 0, 2}, {2, 3, 9}}})
            VERIFY_VALUES(cropped(made(-1), box.origin, box.size), valuesOf(cropped(whole, box.origin, box.size)), 0);
        QCOMPARE(errorOf([&] { valuesOf(made(6)); }), "no more");
    }

    // Without bone it does not look like a patient. The first view's middle ray crosses 16 mm of water.
    void waterInAirIsProjectedAsHounsfieldUnits() {
        const Volume cube =
            madeVolume({.type = ElementType::Int16, .size = {24, 24, 24}},
                       [](glm::ivec3 voxel, FieldIndex) { return glm::clamp(voxel, 4, 19) == voxel ? 0 : -1000; });
        writeVolume(cube, folder_.path("water.nrrd"));
        VERIFY_SUCCEEDS(run("project water.nrrd --parallel --pixel 1 --detector 9x9 --views 1 -o projected.mha"));
        const Layer water = layerOf(openSource({folder_.path("water.nrrd")}, {}), valuesKind, 0);
        simulateScan(testDevice(), water, 0, folder_.path("simulated.mha"));
        for (const char* name : {"projected.mha", "simulated.mha"}) {
            const Volume views = openVolume(folder_.path(name));
            const glm::ivec3 size = views.info.size;
            VERIFY_NEAR(pixelsOf(views, 0)[size.y / 2 * size.x + size.x / 2], 16 * 0.02, 0.005);
        }
    }

    void projectWarnsOnlyIfAllRaysMiss() {
        folder_.write("cubes_32x32x32_uint8.raw", twoCubes());
        const QString project =
            "project cubes_32x32x32_uint8.raw --parallel --pixel 1 --detector 9x9 --views 2 -o rays.mha";
        VERIFY_CONTAINS(run(project + " --isocentre 0,0,500").errors, "no ray meets any matter");
        // In each case, only one of the two views looks through the cube.
        for (const char* isocentre : {"100,16,16", "16,100,16"}) {
            const Outcome outcome = run(project + " --isocentre " + isocentre);
            VERIFY_SUCCEEDS(outcome);
            QVERIFY(!outcome.errors.contains("no ray"));
        }
    }

    // This is version 1's form, and must keep opening.
    void aSceneReconstructsItsScan() {
        folder_.write(
            "scan.voxray",
            R"({"version": 1, "volumes": [{"paths": ["views.mha"], "reconstruct": {"geometry": "matrices.txt", "voxel": "2", "rings": true}}]})");
        QVERIFY(QDir(folder_.path()).mkdir("elsewhere"));
        const QImage first = pictureFromVoxray(folder_, "render scan.voxray --size 40x40", "elsewhere/scan.png");
        QCOMPARE(
            differenceBetween(pictureFromVoxray(folder_, "render elsewhere/scan.png --size 40x40", "again.png"), first),
            0);
        VERIFY_SUCCEEDS(run("convert scan.voxray -o out.nrrd"));
        VERIFY_NEAR(errorOfPhantom(openVolume(folder_.path("out.nrrd"))), 0, 0.04);
    }

    void aReconstructionsUnitIsCorrectedWithoutItsSpacing() {
        folder_.write(
            "small.voxray",
            R"({"volumes": [{"paths": ["views.mha"], "unit": "um", "reconstruct": {"geometry": "matrices.txt", "voxel": "2"}}]})");
        const QJsonDocument facts = run("info small.voxray --json").json();
        QCOMPARE(facts["unit"], "µm");
        QCOMPARE(facts["spacing"], QJsonArray({2, 2, 2}));
    }

private:
    Outcome run(const QString& arguments) const { return runVoxray(folder_, arguments); }

    QString projtable(const QList<int>& without = {}) const {
        QString text = "projtable.txt version 3\nThu Jan 01 00:00:00 1970\n\n# format: angle / entries of projection "
                       "matrices\n120\n";
        for (int view = 0; const auto& matrix : rig_.geometry())
            if (!without.contains(++view))
                text += "\n@" + QString::number(view) + "\n1.5 0\n" + textOfMatrix(*matrix, "\n") + '\n';
        return text;
    }

    Scratch folder_;
    Rig rig_{{72, 40}, evenDegrees(120, 3), false, 1.5};
    QString table_ = tableOf(rig_.geometry());
};

ADD_SUITE(scans, runTests<ScansTest>);

} // namespace voxray::scans_test

#include "scans_test.moc"
