#include "tests/app/cli/program.hpp"
#include "tests/suite.hpp"

namespace voxray::convert_test {

class ConvertTest : public QObject {
    Q_OBJECT

    Scratch folder_;

    Outcome run(const QString& arguments) const { return runVoxray(folder_, arguments); }
    QJsonDocument factsOf(const QString& arguments) const { return run("info --json " + arguments).json(); }

private Q_SLOTS:
    void initTestCase() {
        folder_.write("cubes.raw", twoCubes());
        folder_.write("cubes.nhdr", "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 32 32 32\nspace: LPS\n"
                                    "space directions: (1,0,0) (0,1,0) (0,0,2)\nspace origin: (10,20,30)\n"
                                    "space units: \"mm\" \"mm\" \"mm\"\nencoding: raw\ndata file: cubes.raw\n");
    }

    void everyFormatKeepsValuesAndSpacing() {
        for (const QString name : {"a.nii.gz", "a.nrrd", "a.MHD", "a.tif", "a.ome.zarr"}) {
            VERIFY_SUCCEEDS(run("convert cubes.nhdr -o " + name));
            const QJsonDocument facts = factsOf(name);
            QCOMPARE(facts["mean"].toDouble(), (12 * 12 * 12 * 100 + 6 * 6 * 6 * 250) / 32768.0);
            QCOMPARE(facts["spacing"], QJsonArray({1, 1, 2}));
            QCOMPARE(facts["unit"], "mm");
        }
    }

    void whatAFormatCannotKeepIsSaid() {
        QCOMPARE(run("convert cubes.nhdr -o b.nrrd").errors, "");
        VERIFY_CONTAINS(run("convert cubes.nhdr -o b.tif").errors, "warning: b.tif: ");
    }

    void cropLeavesVoxelsWhereTheyWere() {
        VERIFY_SUCCEEDS(run("convert cubes.nhdr --crop 24:30,13:19,24: -o c.nrrd"));
        const QJsonDocument facts = factsOf("c.nrrd");
        QCOMPARE(facts["size"], QJsonArray({6, 6, 8}));
        QCOMPARE(facts["centroid_lps"], QJsonArray({10 + 26.5, 20 + 15.5, 30 + 2 * 26.5}));
    }

    void resamplingIntoFloatsKeepsFractions() {
        VERIFY_SUCCEEDS(run("convert cubes.nhdr --resize 1x1x1 --type float -o d.nrrd"));
        QCOMPARE(factsOf("d.nrrd")["mean"].toDouble(), (12 * 12 * 12 * 100 + 6 * 6 * 6 * 250) / 32768.0);
        VERIFY_SUCCEEDS(run("convert cubes.nhdr --resample 2 --nearest -o d.nrrd"));
        QCOMPARE(factsOf("d.nrrd")["size"], QJsonArray({16, 16, 32}));
    }

    void clampingIsSaid() {
        VERIFY_CONTAINS(run("convert cubes.nhdr --type int8 -o e.nrrd").errors, "216");
        QCOMPARE(factsOf("e.nrrd")["max"], 127);
    }

    void spacingAndUnitCanBeCorrected() {
        const QJsonDocument facts = factsOf("cubes.nhdr --spacing 0.5,0.5,3 --unit Microns");
        QCOMPARE(facts["spacing"], QJsonArray({0.5, 0.5, 3}));
        QCOMPARE(facts["unit"], "µm");
        VERIFY_REFUSES(run("info cubes.nhdr --spacing 0,5"), 2, "3 numbers");
        VERIFY_REFUSES(run("info cubes.nhdr --spacing 1e-30,1,1e30"), 1, "spacing");
        VERIFY_REFUSES(run("info cubes.nhdr --unit kg"), 2, "unit of length");
    }

    void aHeaderMayComeWithItsData() { QCOMPARE(factsOf("cubes.raw cubes.nhdr")["format"], "nrrd"); }

    void whatCannotBeDoneLeavesTheOldFile() {
        QFile old(folder_.write("old.nrrd", "precious"));
        VERIFY_REFUSES(run("convert cubes.nhdr --crop 0:33,:,: -o old.nrrd"), 1, "32x32x32");
        VERIFY_REFUSES(run("convert cubes.nhdr --crop 5:5,:,: -o old.nrrd"), 2, "--crop");
        VERIFY_REFUSES(run("convert cubes.nhdr --resample 1e-9 -o old.nrrd"), 1, "old.nrrd");
        VERIFY_REFUSES(run("convert cubes.nhdr -o old.xyz"), 2, ".nii.gz");
        QVERIFY(old.open(QIODevice::ReadOnly));
        QCOMPARE(old.readAll(), "precious");
    }
};

ADD_SUITE(convert, runTests<ConvertTest>);

} // namespace voxray::convert_test

#include "convert_test.moc"
