#include "tests/app/cli/program.hpp"
#include "tests/suite.hpp"

namespace voxray::calc_test {

class CalcTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        folder_.write("cubes_32x32x32_uint8.raw", twoCubes());
        VERIFY_SUCCEEDS(run("convert cubes_32x32x32_uint8.raw --spacing 2 --unit mm -o cubes.nrrd"));
        VERIFY_SUCCEEDS(run("convert cubes_32x32x32_uint8.raw --spacing 2000 --unit um -o microns.nrrd"));
        VERIFY_SUCCEEDS(run("convert cubes.nrrd --resize 16x16x16 -o coarse.nrrd"));
    }

    void aNumberIsPrintedAndNothingElse() {
        const Outcome sum = run("calc sum(scan) scan=cubes.nrrd");
        QCOMPARE(sum.out + sum.errors, QString::number(1728 * 100 + 216 * 250) + '\n');
        QCOMPARE(
            runVoxray(folder_, "calc -- -1/3", {{"LC_ALL", "de_DE.UTF-8"}, {"OCL_ICD_VENDORS", folder_.path()}}).out,
            "-0.3333333333333333\n");
        QCOMPARE(run("calc sum(a-b) a=cubes.nrrd b=microns.nrrd").out, "0\n");
    }

    void aMistakeIsShownUnderTheExpression() {
        const Outcome outcome = run("calc \"2 × sqr(a)\" a=missing.nii");
        QCOMPARE(outcome.status, 2);
        QCOMPARE(outcome.errors,
                 "voxray: column 5: there is no function named sqr; is it sqrt(a)?\n  2 × sqr(a)\n      ^\n");
    }

    void wrongUseIsRefused() {
        VERIFY_REFUSES(run("calc a+1 a=cubes.nrrd"), 2, "name the file to write with -o");
        VERIFY_REFUSES(run("calc a + 1 a=cubes.nrrd"), 2, "put the expression in quotes");
        VERIFY_REFUSES(run("calc a a=cubes.nrrd a=coarse.nrrd"), 2, "two volumes are named a");
        VERIFY_REFUSES(run("calc sum(a) a=cubes.nrrd --crop :9,:,:"), 2, "only a volume that is written");
        VERIFY_REFUSES(run("calc -a a=cubes.nrrd"), 2, "goes after --");
        VERIFY_REFUSES(run("calc sum(a) a=missing.nii"), 1, "missing.nii");
        const Outcome grids = run("calc a-b a=cubes.nrrd b=coarse.nrrd -o never.nrrd");
        QCOMPARE(grids.status, 1);
        VERIFY_CONTAINS(grids.errors, "resample(b, a)");
        QVERIFY(!QFile::exists(folder_.path("never.nrrd")));
    }

    void aSceneRemembersItsExpressionsAndCleanups() {
        folder_.write(
            "masked.voxray",
            R"json({"volumes": [{"paths": ["cubes.nrrd"]}, {"expression": "a > 50", "operands": [{"name": "a", "volume": 1}]},
            {"expression": "2 * s * m", "operands": [{"name": "s", "volume": 1, "hide": [["all-but-largest", 50, 999]]}, {"name": "m", "volume": 2}]}],
            "layers": [{"volume": 3}], "mode": "mip"})json");
        const QString flags = " --size 48x48 --view anterior --zoom 1 --range 0,200 --mode mip";
        const QImage picture = pictureFromVoxray(folder_, "render masked.voxray" + flags, "masked.png");
        const QImage expected = pictureFromVoxray(
            folder_, "render cubes.nrrd --keep-pieces largest" + flags + " --range 0,100", "kept.png");
        QVERIFY(differenceBetween(picture, expected) <= 1);
        QVERIFY(differenceBetween(picture, pictureFromVoxray(folder_, "render cubes.nrrd" + flags + " --range 0,100",
                                                             "all.png")) > 200);
        for (const QString name : {"masked.png", "kept.png"})
            QCOMPARE(differenceBetween(pictureFromVoxray(folder_, "render --size 48x48 " + name, "again.png"),
                                       QImage(folder_.path(name))),
                     0);

        QCOMPARE(run("calc sum(a) a=masked.voxray").out, QString::number(2 * 1728 * 100) + '\n');
        folder_.write("ahead.voxray",
                      R"({"volumes": [{"paths": []}, {"expression": "a", "operands": [{"name": "a", "volume": 2}]}]})");
        VERIFY_REFUSES(run("render ahead.voxray -o x.png"), 1, R"("operands": "volume")");
    }

    void statisticsAreATableInWhichNamesStayText() {
        VERIFY_SUCCEEDS(run("calc a>200 a=cubes.nrrd -o mask.nrrd"));
        const Outcome outcome = run("stats cubes.nrrd mask.nrrd --crop-to 0.5,1,1 --labels 1,red,true,=cmd()");
        const QStringList lines = outcome.out.split('\n');
        QVERIFY2(lines.size() == 5, qPrintable(outcome.out + outcome.errors));
        QVERIFY(lines[0].startsWith("Layer\tRegion\tLabel\tVoxels\tVolume (mm³)"));
        QVERIFY(lines[2].startsWith("cubes.nrrd\tCrop box\t\t16384\t131072\tcubes.nrrd\t5.2734375\t"));
        VERIFY_CONTAINS(lines[3], "mask.nrrd\t'=cmd()\t1\t216\t1728\tcubes.nrrd\t250\t0\t250\t250\t");
    }

    void aSurfaceGivesAPictureOrAClearError() {
        const auto reformat = [&](const QByteArray& surface, const QString& flags = "-o flat.png") {
            folder_.write("surface.json", surface);
            return run("reformat cubes.nrrd --surface surface.json --size 32x32 " + flags);
        };
        const QByteArray plane = R"({"degree": 1, "control_points": [[[0,31,0], [62,31,0]], [[0,31,62], [62,31,62]]]})";
        VERIFY_SUCCEEDS(reformat(plane, "--range 0,255 -o flat.png"));
        const QImage flat(folder_.path("flat.png"));
        QCOMPARE(QList({qGray(flat.pixel(15, 15)), qGray(flat.pixel(26, 26)), qGray(flat.pixel(26, 5))}),
                 QList({100, 250, 0}));
        VERIFY_CONTAINS(reformat(QByteArray(plane).replace("degree", "degre")).errors, "unknown key \"degre\"");
        VERIFY_CONTAINS(
            reformat(R"({"control_points": [[[0,0,0], [1,0,0], [2,0,0]], [[0,0,1], [1,0,1], [2,0,1]]]})").errors,
            "along u its 3 control points allow only degree 2");
        VERIFY_CONTAINS(reformat(QByteArray(plane).replace("31", "-31")).errors, "misses the volume");
        VERIFY_REFUSES(reformat(QByteArray(plane).replace("[62,31,62]", "[62,31]")), 1,
                       "control_points[1][1] is not a point");
        VERIFY_REFUSES(reformat(QByteArray(plane).replace(", [62,31,62]", "")), 1, "control_points[1] has 1 entries");
        VERIFY_REFUSES(reformat(QByteArray(plane).replace("\"degree\"", "\"knots\"")), 1, "only uniform");
        VERIFY_REFUSES(reformat(QByteArray(plane).replace("\"degree\": 1", "\"version\": 2")), 1, "newer Voxray");
        VERIFY_REFUSES(reformat(plane, "--slab 1e9 -o flat.png"), 1, "at most 4096 voxels");
        VERIFY_REFUSES(reformat(plane, "--frames 3 -o flat.png"), 2, "surface that moves");
        VERIFY_REFUSES(run("render cubes.nrrd --layout unrolled -o x.png"), 1, "no curve");
    }

private:
    Outcome run(const QString& arguments) const { return runVoxray(folder_, arguments); }

    Scratch folder_;
};

ADD_SUITE(calc, runTests<CalcTest>);

} // namespace voxray::calc_test

#include "calc_test.moc"
