#include "tests/app/cli/program.hpp"
#include "tests/suite.hpp"

#include <QDir>

#include <cmath>

namespace voxray::commands_test {

class CommandsTest : public QObject {
    Q_OBJECT

    Scratch folder_;
    const QString cubes_ = "cubes_32x32x32_uint8.raw ";

    Outcome run(const QString& arguments, const QMap<QString, QString>& variables = {}) const {
        return runVoxray(folder_, arguments, variables);
    }

    QImage rendered(const QString& flags, const QMap<QString, QString>& variables = {}) const {
        return pictureFromVoxray(folder_, "render " + cubes_ + "--size 111x111 " + flags, "out.png", variables);
    }

private Q_SLOTS:
    void initTestCase() {
        folder_.write(cubes_.trimmed(), twoCubes());
        folder_.write("fog.json", R"({"points": [[0, 0.2, 0.4, 1.0, 0.025]]})");
    }

    void infoGivesTheFactsOfAKnownVolume() {
        const Outcome outcome = run("info " + cubes_ + "--raw-spacing 0.5,1,2 --json");
        VERIFY_SUCCEEDS(outcome);
        const QJsonDocument facts = outcome.json();
        const double large = 12 * 12 * 12 * 100, small = 6 * 6 * 6 * 250;
        const double centroid = (15.5 * large + 26.5 * small) / (large + small);
        QCOMPARE(facts["format"], "raw");
        QCOMPARE(facts["type"], "uint8");
        QCOMPARE(facts["size"], QJsonArray({32, 32, 32}));
        QCOMPARE(facts["spacing"], QJsonArray({0.5, 1, 2}));
        QCOMPARE(facts["world_from_voxel"][2], QJsonArray({0, 0, 2, 0}));
        QCOMPARE(facts["max"], 250);
        QCOMPARE(facts["mean"].toDouble(), (large + small) / 32768);
        QCOMPARE(facts["centroid_voxel"][0].toDouble(), centroid);
        QCOMPARE(facts["centroid_lps"][2].toDouble(), 2 * centroid);
        QCOMPARE(facts["warnings"], QJsonArray());
    }

    void theSamplesUnitIsCorrectedWithoutItsSpacing() {
        QCOMPARE(run("info --sample --unit nm --json").json()["unit"], "nm");
    }

    // At zoom 1 the 111 pixels span the bounding sphere's 55.4 voxels: two pixels a voxel.
    void mipShowsThePatientsLeftOnTheRightFromTheFront() {
        const QString mip = "--mode mip --range 0,250 --ortho --zoom 1 --view ";
        const QImage front = rendered(mip + "anterior"), back = rendered(mip + "POSTERIOR");
        QCOMPARE(front.size(), QSize(111, 111));
        QCOMPARE(front.pixelColor(55, 55), QColor(102, 102, 102));
        QCOMPARE(front.pixelColor(77, 33), Qt::white);
        QCOMPARE(front.pixelColor(33, 33), Qt::black);
        QCOMPARE(back.pixelColor(33, 33), Qt::white);
        QVERIFY(differenceBetween(rendered(mip + "left"), rendered(mip + "anterior --azimuth 90")) <= 2);
    }

    void transparentPictureHasStraightAlpha() {
        const QImage picture = rendered("--tf fog.json --no-shading --view left --ortho --background transparent");
        QCOMPARE(picture.pixelColor(55, 55), QColor(51, 102, 255, qRound(255 * (1 - std::pow(0.975, 32)))));
        QCOMPARE(rendered("--zoom 0.5 --background #102030").pixelColor(0, 0), QColor(16, 32, 48));
    }

    void lastFrameOfBenchIsRendersPicture() {
        const Outcome outcome = run("bench " + cubes_ + "--size 111x111 --azimuth 20 --frames 3 -o last.png --json");
        VERIFY_SUCCEEDS(outcome);
        QVERIFY(outcome.json()["median_ms"].toDouble() > 0);
        VERIFY_CONTAINS(run("devices").out, outcome.json()["device"].toString("none"));
        QCOMPARE(differenceBetween(QImage(folder_.path("last.png")), rendered("--azimuth 20")), 0);
    }

    void benchInTheWindowShowsRendersPicture() {
        if (!qEnvironmentVariableIsSet("DISPLAY")) QSKIP("there is no display");
        const Outcome outcome = run("bench " + cubes_ + "--size 111x111 --frames 3 --window -o shown.png --json",
                                    {{"DISPLAY", qEnvironmentVariable("DISPLAY")}});
        VERIFY_SUCCEEDS(outcome);
        QVERIFY((QStringList{"shared", "copy"}.contains(outcome.json()["present"].toString())));
        QCOMPARE(differenceBetween(QImage(folder_.path("shown.png")), rendered("")), 0);
    }

    void cinematicBenchEndsWithRendersPicture() {
        const QString view = "--mode cinematic --samples 5 ", bench = "bench " + cubes_ + "--size 111x111 --frames 2 ";
        QCOMPARE(differenceBetween(pictureFromVoxray(folder_, bench + view, "last.png"), rendered(view)), 0);
        QVERIFY(differenceBetween(rendered(view + "--no-denoise"), rendered(view)) > 10);
        if (!qEnvironmentVariableIsSet("DISPLAY")) QSKIP("there is no display");
        const QImage shown = pictureFromVoxray(folder_, bench + view + "--window", "shown.png",
                                               {{"DISPLAY", qEnvironmentVariable("DISPLAY")}});
        QCOMPARE(differenceBetween(shown, rendered(view)), 0);
    }

    void numbersAreTheSameWhereTheDecimalMarkIsAComma() {
        if (QProcess::execute("localedef", {"-i", "de_DE", "-f", "UTF-8", folder_.path("de_DE.UTF-8")}) != 0)
            QSKIP("the German locale cannot be built here");
        const QMap<QString, QString> german{{"LOCPATH", folder_.path()}, {"LC_ALL", "de_DE.UTF-8"}};
        const QString info = "info " + cubes_ + "--raw-spacing 0.5,1.25,2",
                      view = "--tf fog.json --zoom 1.5 --step 0.7";
        VERIFY_CONTAINS(run(info, german).out, "0.5  1.25  2");
        QCOMPARE(run(info + " --json", german).out, run(info + " --json").out);
        QCOMPARE(differenceBetween(rendered(view, german), rendered(view)), 0);
    }

    void transferFunctionReadsTheSameHoweverItWasSaved() {
        const QImage clean = rendered("--tf fog.json");
        folder_.write("saved.json",
                      "\xEF\xBB\xBF{\r\n\t\"Version\": 1,\r\n\r\n\"POINTS\": [[0, 2e-1, 0.40, 1, 2.5E-2]]}\r\n");
        QCOMPARE(differenceBetween(rendered("--tf saved.json"), clean), 0);
    }

    void badTransferFunctionIsNamedWithItsCause() {
        const std::pair<QByteArray, QString> cases[] = {
            {"{\"points\":\n[[0, 1, 1, 1, 1],]}", "line 2"},
            {R"({"points": [[0, 1, 1, 1, 0,5]]})", "point 1 is not five"},
            {R"({"points": [[0, 255, 0, 0, 1]]})", "outside 0 to 1"},
            {"[[0, 1, 1, 1, 0], [9, 1, 1, 1, 1]]", "no list of \"points\""},
            {R"({"points": [[0, 1, 1, 1, 1]], "gradient": [1]})", "\"gradient\": expected 2"},
            {R"({"version": 2, "points": []})", "newer Voxray"}};
        for (const auto& [text, cause] : cases) {
            folder_.write("bad.json", text);
            VERIFY_REFUSES(run("render " + cubes_ + "--tf bad.json -o x.png"), 1,
                           QRegularExpression("bad.json: .*" + cause));
        }
    }

    void damagedFileIsNamedAndTheOldPictureStays() {
        folder_.write("cut.nrrd", "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 9 9 9\nencoding: raw\n\nabc");
        QFile old(folder_.write("old.png", "precious"));
        VERIFY_REFUSES(run("render cut.nrrd -o old.png"), 1, QRegularExpression("cut.nrrd: .*(truncated|cut short)"));
        QVERIFY(old.open(QIODevice::ReadOnly));
        QCOMPARE(old.readAll(), "precious");
        VERIFY_REFUSES(run("info missing.nii"), 1, "missing.nii");
        VERIFY_REFUSES(run("render " + cubes_ + "--size 8x8 -o nowhere/x.png"), 1, "nowhere/x.png");
    }

    void wrongUsageIsStatusTwo() {
        const QString render = "render " + cubes_ + "-o x.png ";
        const std::pair<QString, QString> cases[] = {
            {"rendr x", "neither a command nor a file"}, {"render " + cubes_, "-o"},
            {render + "--size 0x5", "--size"},           {render + "--size 99999x5", "16384"},
            {render + "--zoom 1,5", "--zoom"},           {render + "--step nan", "--step"},
            {render + "--mode xray", "composite"},       {render + "--range 5,1", "below"},
            {render + "--json", "not an option"},        {render + "--frames 3", "needs --movie"},
            {render + "--nonsense", "nonsense"}};
        for (const auto& [arguments, words] : cases) VERIFY_REFUSES(run(arguments), 2, words);
        QVERIFY(!QFile::exists(folder_.path("x.png")));
    }

    void terminalCountsKernelsAndGivesMessagesTheirOwnLine() {
        const QString onTerminal = "python3 -c \"import pty, sys; pty.spawn(sys.argv[1:])\"";
        const Scratch cache;
        folder_.write("ones_2x2x2_uint8.raw", QByteArray(8, 1));
        const Outcome outcome = runVoxray(folder_, "calc sum(a) a=ones_2x2x2_uint8.raw -o unused.nii",
                                          {{"XDG_CACHE_HOME", cache.path()}}, onTerminal);
        VERIFY_CONTAINS(outcome.out, "Compiling kernel 1,");
        // What stays on the screen, once the rewritten lines are gone.
        QCOMPARE(QString(outcome.out).remove(QRegularExpression("[^\n]*\r\033\\[K")),
                 "voxray: warning: unused.nii: the result is one number, so this file is not written\r\n8\r\n");
    }

    void aMessageCannotSteerTheTerminal() {
        VERIFY_REFUSES(run("\"a\tb\033c\rd\u200Fe\""), 2, "\"a?b?c?d?e\" is neither");
    }

    void withoutOpenClItSaysWhatToInstall() {
        QDir(folder_.path()).mkdir("no-drivers");
        const QMap<QString, QString> noDrivers{{"OCL_ICD_VENDORS", folder_.path("no-drivers")},
                                               {"OCL_ICD_FILENAMES", ""}};
        VERIFY_REFUSES(run("render " + cubes_ + "-o x.png", noDrivers), 1, "pocl-opencl-icd");
        VERIFY_SUCCEEDS(run("info " + cubes_, noDrivers));
        VERIFY_REFUSES(run("render " + cubes_ + "-o x.png --device 99"), 1, "99");
    }

    void windowWithoutADisplayPointsToRender() {
        const Outcome outcome = run(cubes_);
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.errors, "`voxray render` needs none");
    }
};

ADD_SUITE(commands, runTests<CommandsTest>);

} // namespace voxray::commands_test

#include "commands_test.moc"
