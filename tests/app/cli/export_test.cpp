#include "app/figure/colour_bars.hpp"
#include "app/figure/overlays.hpp"
#include "app/project/files/picture_file.hpp"
#include "app/project/operations/open.hpp"
#include "tests/app/cli/program.hpp"
#include "tests/suite.hpp"

#include <QDir>
#include <QRandomGenerator>

namespace voxray::export_test {

/// Of the pixels that pass the test.
template <class Test> QRect boundsOf(const QImage& picture, Test test) {
    QRect bounds;
    for (int y = 0; y < picture.height(); ++y)
        for (int x = 0; x < picture.width(); ++x)
            if (test(picture.pixel(x, y))) bounds |= QRect(x, y, 1, 1);
    return bounds;
}

/// The reds of the large patches on a blue ground, row by row.
std::vector<int> redsOfTiles(const QImage& picture) {
    std::vector<int> reds;
    const auto isGround = [&](int x, int y) { return !picture.valid(x, y) || picture.pixel(x, y) == qRgb(0, 0, 255); };
    for (int y = 0; y < picture.height(); ++y)
        for (int x = 0; x < picture.width(); ++x)
            if (!isGround(x, y) && isGround(x - 1, y) && isGround(x, y - 1))
                reds.push_back(qRed(picture.pixel(x + 9, y + 9)));
    return reds;
}

class ExportTest : public QObject {
    Q_OBJECT

    Scratch folder_;
    const QString cubes_ = "render cubes_32x32x32_uint8.raw ";

    Outcome run(const QString& arguments, const QMap<QString, QString>& variables = {}) const {
        return runVoxray(folder_, arguments, variables);
    }

    QImage rendered(const QString& arguments, const QString& name = "out.png") const {
        return pictureFromVoxray(folder_, arguments, name);
    }

    QImage frame(const QString& stem, int number) const {
        return QImage(folder_.path(stem + QString::asprintf("_%04d.png", number)));
    }

    QByteArray outputOf(const QString& program, const QString& arguments) const {
        QProcess process;
        process.setWorkingDirectory(folder_.path());
        process.start(program, QProcess::splitCommand(arguments));
        return process.waitForFinished(120'000) ? process.readAllStandardOutput() : QByteArray();
    }

private Q_SLOTS:
    void initTestCase() {
        folder_.write("cubes_32x32x32_uint8.raw", twoCubes());
        // Slice k, at z = 2k, holds 100 + k from the 11th to the 36th, and the rest is empty.
        QByteArray stairs;
        for (int slice = 0; slice < 48; ++slice)
            stairs += QByteArray(64, static_cast<char>(slice >= 10 && slice < 36 ? 100 + slice : 0));
        folder_.write("stairs.nrrd",
                      "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 8 8 48\nspacings: 12 12 2\nencoding: raw\n\n" +
                          stairs);
        folder_.write("time.nrrd",
                      "NRRD0004\ntype: uchar\ndimension: 4\nsizes: 2 2 2 3\nkinds: domain domain domain time\n"
                      "encoding: raw\n\n" +
                          QByteArray(8, 50) + QByteArray(8, 100) + QByteArray(8, 125));
    }

    // Pillow is the independent reader.
    void eachFormatHoldsThePictureAndItsResolution() {
        const QString flags = cubes_ + "--size 64x48 --dpi 600";
        const QImage png = rendered(flags);
        for (const QString suffix : {"png", "tif", "jpg"}) {
            VERIFY_SUCCEEDS(run(flags + " -o figure." + suffix));
            const QString script = "from PIL import Image; p = Image.open('figure.%1'); "
                                   "print(round(p.info['dpi'][0]), end=''); p.convert('RGB').save('back.png')";
            QCOMPARE(outputOf("/usr/bin/python3", "-c \"" + script.arg(suffix) + '"'), "600");
            QVERIFY(differenceBetween(QImage(folder_.path("back.png")), png) <= (suffix == "jpg" ? 40 : 0));
        }
    }

    // Noise does not compress, so it fills many chunks. libpng is the independent reader.
    void aPngKeepsEachPixelOfAnyKind() {
        QImage noise(333, 201, QImage::Format_RGBA8888);
        QRandomGenerator(1).fillRange(reinterpret_cast<quint32*>(noise.bits()), noise.sizeInBytes() / 4);
        for (const QImage::Format format :
             {QImage::Format_RGBA8888, QImage::Format_RGB888, QImage::Format_RGB32, QImage::Format_Grayscale8}) {
            const QImage picture = noise.convertToFormat(format);
            writePicture(picture, folder_.path("noise.png"), R"({"name": "头 é"})");
            QCOMPARE(QImage(folder_.path("noise.png")).convertToFormat(format), picture);
            QCOMPARE(sceneInPng(folder_.path("noise.png")), R"({"name":"头\u0020é"})");
        }
    }

    void opaqueFormatsRefuseTransparency() {
        VERIFY_REFUSES(run(cubes_ + "--background transparent -o clear.jpg"), 1, "cannot be transparent");
        QVERIFY(!QFile::exists(folder_.path("clear.jpg")));
    }

    void longestSideWorks() {
        QCOMPARE(rendered(cubes_ + "--size 16384x4 --antialias 2").size(), QSize(16384, 4));
        VERIFY_REFUSES(run(cubes_ + "--size 16385x4 -o out.png"), 2, "16384");
    }

    // The bar is the longest of 1, 2, 5, 10, 20 and so on that is under 2/7 of the height.
    void scaleBarHasItsLength() {
        const QString flags =
            cubes_ + "--layout axial --raw-spacing 3,3,3 --size 400x400 --slice-range 1000,2000 --scale-bar";
        for (const auto& [reach, pixels] : {std::pair(36, 20 * 400 / 72.0), {25, 10 * 400 / 50.0}}) {
            const QImage picture = rendered(flags + " --slice-reach " + QString::number(reach));
            double longest = 0;
            for (int y = 0; y < 400; ++y) {
                double ink = 0;
                for (int x = 0; x < 400; ++x) ink += picture.pixelColor(x, y).valueF();
                longest = std::max(longest, ink);
            }
            QVERIFY2(std::abs(longest - pixels) < 0.06 * pixels, qPrintable(QString::number(longest)));
        }
    }

    // The 32 voxels cover 200 pixels in the middle, and 12 of them 75.
    void scaleBarOfAChosenLengthLiesOnTheImage() {
        const QString flags =
            cubes_ + "--layout axial --size 800x400 --slice-reach 32 --slice-range 1000,2000 --scale-bar ";
        const QImage picture = rendered(flags + "--scale-bar-length 12");
        const QRect ink = boundsOf(picture, [](QRgb pixel) { return qRed(pixel) > 120; });
        QVERIFY(QRect(300, 100, 200, 200).contains(ink));
        QCOMPARE(
            boundsOf(picture.copy(0, ink.bottom() - 1, 800, 1), [](QRgb pixel) { return qRed(pixel) > 120; }).width(),
            75);
        QCOMPARE(differenceBetween(rendered(flags + "--scale-bar-length 500"), rendered(flags)), 0);
    }

    void mosaicShowsEvenlySpacedSlicesInReadingOrder() {
        const QString flags = "render stairs.nrrd --layout mosaic --range 0,255 --slice-range 0,255 --background blue "
                              "--no-captions --size 400x300 ";
        QCOMPARE(redsOfTiles(rendered(flags + "--mosaic-slices 4")), (std::vector{115, 120, 125, 130}));
        const std::vector<int> many = redsOfTiles(rendered(flags + "--mosaic-slices 16"));
        QVERIFY(many.size() == 16 && many.front() <= 112 && many.back() >= 133);
        QVERIFY(std::ranges::adjacent_find(many, std::greater_equal()) == many.end());
        QCOMPARE(redsOfTiles(rendered(flags + "--mosaic-slices 60")).size(), 26U);
        const QImage given =
            rendered(flags + "--mosaic-slices 3 --mosaic-span 60,20 --mosaic-columns 1 --trim", "given.png");
        QCOMPARE(redsOfTiles(given), (std::vector{130, 120, 110}));
        QVERIFY(given.height() > 2.9 * given.width());
        QCOMPARE(differenceBetween(rendered("render given.png --size 400x300 --trim"), given), 0);
    }

    void mosaicGoesThroughWhatLiesOverTheScan() {
        const QString header = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 1 48\nspace dimension: 3\nspace "
                               "directions: (1,0,0) (0,1,0) (0,0,2)\n"
                               "space origin: (40,40,0)\nencoding: raw\n\n";
        QByteArray mask(96, 0);
        for (const qsizetype slice : {30, 31, 32}) mask[2 * slice] = 1;
        folder_.write("mask.nrrd", header.toUtf8() + mask);
        QCOMPARE(
            redsOfTiles(rendered(
                "render stairs.nrrd mask.nrrd --kind 2:labels --layout mosaic --range 1:0,255 --slice-range 1:0,255 "
                "--background blue --no-captions --size 400x300")),
            (std::vector{130, 131, 132}));
    }

    void onlyVolumesThatAreOpenedGetTheirAcquiredPlanes() {
        folder_.write("oblique.nrrd", "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 32 32 32\nspace: LPS\n"
                                      "space directions: (1,0,0) (0,0.8,-0.6) (0,0.6,0.8)\nencoding: raw\n\n" +
                                          twoCubes());
        folder_.write("oblique.voxray", R"({"volumes": [{"paths": ["oblique.nrrd"]}]})");
        const QString flags = " --layout axial --size 48x48 ";
        const QImage ofWorld = rendered("render oblique.nrrd --slice-axes world" + flags);
        QCOMPARE(differenceBetween(rendered("render oblique.voxray" + flags), ofWorld), 0);
        QCOMPARE(differenceBetween(rendered("render oblique.nrrd --slice-tilt 0,0,0" + flags), ofWorld), 0);
        QVERIFY(differenceBetween(rendered("render oblique.nrrd" + flags), rendered(cubes_ + flags)) <= 1);
    }

    void figuresThatCannotBeMadeAreRefused() {
        const QString flags = "render stairs.nrrd stairs.nrrd --layout mosaic -o none.png ";
        VERIFY_REFUSES(run(flags + "--mosaic-slices 40 --mosaic-span 0,90 --split side-by-side"), 1,
                       "at most 65 tiles");
        VERIFY_REFUSES(run(flags + "--size 3x2"), 1, "larger picture");
        VERIFY_REFUSES(run(flags + "--trim --movie turntable"), 2, "not both");
    }

    void checkerboardAndSwipeTakeEachPixelFromOneLayer() {
        const QString flags =
            "render stairs.nrrd cubes_32x32x32_uint8.raw --layout xy --crosshair 15,15,20 --slice-centre 15,15,20 "
            "--slice-reach 9 --no-captions --size 80x60 ";
        const QImage first = rendered(flags + "--visible 2:false"), second = rendered(flags + "--visible 1:false");
        const QImage board = rendered(flags + "--split checkerboard --checkers 3"),
                     swipe = rendered(flags + "--split swipe --swipe 0.25");
        QVERIFY(differenceBetween(first, second) > 50);
        for (int y = 0; y < 60; ++y)
            for (int x = 0; x < 80; ++x) {
                QCOMPARE(board.pixel(x, y), ((x / 20 + y / 20) % 2 == 0 ? second : first).pixel(x, y));
                if (std::abs(x - 20) > 2) QCOMPARE(swipe.pixel(x, y), (x > 20 ? second : first).pixel(x, y));
            }
    }

    void trimmingLeavesExactlyWhatShows() {
        const QString flags = cubes_ + "--mode mip --view anterior --size 200x150 --background transparent ";
        const QImage whole = rendered(flags + "--zoom 0.8");
        const QRect content = boundsOf(whole, [](QRgb pixel) { return qAlpha(pixel) > 2; });
        QVERIFY(content.width() < 150 && content.height() < 120);
        QCOMPARE(differenceBetween(rendered(flags + "--zoom 0.8 --trim"), whole.copy(content)), 0);
    }

    void colourBarsHaveRoundTicksAndTheEndsOfWhatIsHidden() {
        const auto textsOf = [](const Ticks& ticks) {
            QStringList texts;
            for (const Tick& tick : ticks) texts.append(tick.text);
            return texts.join(' ');
        };
        QCOMPARE(textsOf(ticksOfBar({-15, 85}, {}, 6)), "0 20 40 60 80");
        QCOMPARE(textsOf(ticksOfBar({-8.3117, 8.3117}, {{-3.1, 3.1}}, 8)), "−8.31 −3.1 3.1 8.31");
        QCOMPARE(textsOf(ticksOfBar({-9.2, 9.2}, {{-3, 3}}, 8)), "−9 −6 −3 3 6 9");
        QCOMPARE(textsOf(ticksOfBar({0, 85}, {{0, 13.7}}, 6)), "0 13.7 40 60 80");
        QCOMPARE(textsOf(ticksOfBar({7, 7}, {}, 5)), "7");
    }

    void colourBarsOfSeveralViewsStandBesideThem() {
        const QString flags = cubes_ + "--layout four --colour-bar --background blue --slice-reach 2 --size 600x300";
        const QImage picture = rendered(flags);
        const QRect slices =
            boundsOf(picture.copy(0, 150, 600, 150), [](QRgb pixel) { return pixel != qRgb(0, 0, 255); });
        int edge = 0;
        while (edge < 600 && picture.pixel(edge, 299) != qRgb(0, 0, 255)) ++edge;
        QVERIFY(edge > 450 && slices.right() > edge + 30);
        // The slices lie within the cube, so that all their pixels are alike.
        const QRgb cube = picture.pixel(0, 299);
        QVERIFY(boundsOf(picture.copy(0, 150, edge, 150), [=](QRgb pixel) { return pixel != cube; }).isNull());
    }

    void timeIsMinutesAndSeconds() {
        Project project = openProject({{folder_.path("time.nrrd")}}, {}).project;
        project.views.timepoint = 1;
        for (const auto& [step, text] : {std::pair(0.0, "2 / 3"),
                                         {90, "01:30"},
                                         {2.5, "00:02.5"},
                                         {double{0.72F}, "00:00.72"},
                                         {59.9871, "01:00"},
                                         {1.0 / 30, "00:00.033"},
                                         {1800, "0:30:00"},
                                         {2e-9, "2e-09 s"}}) {
            project.world.secondsPerTimepoint = step;
            QCOMPARE(textOfTime(project), text);
        }
    }

    void eachOverlayShows() {
        const QString flags = cubes_ + "--layout four --size 300x300 ";
        const QImage plain = rendered(flags);
        for (const QString overlay : {"--colour-bar", "--orientation", "--show-crosshair", "--layer-names",
                                      "--time-stamp", "--slice-info", "--measures 0,0,0,9,9,9"}) {
            const int difference = differenceBetween(rendered(flags + overlay), plain);
            QVERIFY2(difference > 50 && difference < 256, qPrintable(overlay));
        }
    }

    void fourViewsAreTheSingleOnes() {
        const QImage four = rendered(cubes_ + "--layout four --size 128x96");
        QCOMPARE(differenceBetween(four.copy(0, 0, 64, 48), rendered(cubes_ + "--layout axial --size 64x48")), 0);
    }

    void turntableGoesOnceRound() {
        const QString flags = cubes_ + "--mode mip --zoom 1 --size 48x48 ";
        VERIFY_SUCCEEDS(run(flags + "--view anterior --movie turntable --frames 4 -o turn.png"));
        QCOMPARE(differenceBetween(frame("turn", 1), rendered(flags + "--view anterior")), 0);
        QVERIFY(differenceBetween(frame("turn", 3), rendered(flags + "--view posterior")) <= 2);
        QVERIFY(frame("turn", 5).isNull());
    }

    void noFrameFollowsOneThatCannotBeWritten() {
        QVERIFY(QDir(folder_.path()).mkdir("halted_0003.png"));
        VERIFY_REFUSES(run(cubes_ + "--size 48x48 --movie turntable --frames 9 -o halted.png"), 1, "halted_0003.png");
        QCOMPARE(QDir(folder_.path()).entryList({"halted*"}, QDir::Files),
                 (QStringList{"halted_0001.png", "halted_0002.png"}));
    }

    void framesOfACinematicMovieAreStillsOfOneSampleCount() {
        const QString flags = cubes_ + "--mode cinematic --no-denoise --zoom 1 --size 32x32 --view anterior ";
        VERIFY_SUCCEEDS(run(flags + "--light-fixed --movie turntable --frames 2 -o lit.png"));
        // Seen from behind, the cubes are mostly in the shade, and have other noise.
        const auto samplesOf = [&](int number) {
            return QJsonDocument::fromJson(frame("lit", number).text("VoxrayScene").toUtf8())["samples"].toInt();
        };
        QVERIFY(samplesOf(1) > 0);
        QCOMPARE(samplesOf(2), samplesOf(1));
        QCOMPARE(differenceBetween(frame("lit", 1), rendered(flags + QString("--samples %1").arg(samplesOf(1)))), 0);
    }

    void sliceMovieShowsEachSliceOnce() {
        VERIFY_SUCCEEDS(run(cubes_ + "--layout axial --slice-range 0,255 --size 32x32 --movie slices -o slice.png"));
        int throughLargeCube = 0;
        for (int number = 1; number <= 32; ++number)
            throughLargeCube += qRed(frame("slice", number).pixel(16, 16)) == 100;
        QCOMPARE(throughLargeCube, 12);
        QVERIFY(frame("slice", 33).isNull());
    }

    void timeMovieKeepsItsWindow() {
        VERIFY_SUCCEEDS(run("render time.nrrd --mode mip --range 0,255 --size 16x16 --movie time -o time.png"));
        for (int number = 1; const int value : {50, 100, 125})
            QCOMPARE(qRed(frame("time", number++).pixel(8, 8)), value);
        VERIFY_REFUSES(run(cubes_ + "--movie time -o none.png"), 1, "time");
    }

    void mp4HoldsTheFramesInTheirColours() {
        VERIFY_SUCCEEDS(run(cubes_ + "--background #c04020 --size 65x47 --movie turntable --frames 5 -o \"a -b.mp4\""));
        const QByteArray pixels = outputOf("ffmpeg", "-v error -i \"a -b.mp4\" -f rawvideo -pix_fmt rgb24 -");
        QCOMPARE(pixels.size(), 5 * 66 * 48 * 3);
        for (int part = 0; const int value : {0xc0, 0x40, 0x20})
            QVERIFY(std::abs(static_cast<uchar>(pixels[part++]) - value) <= 5);
        QCOMPARE(QDir(folder_.path()).entryList({".voxray*"}, QDir::AllEntries | QDir::Hidden), QStringList());
    }

    void mp4WithoutFfmpegSaysSo() {
        VERIFY_REFUSES(run(cubes_ + "--movie turntable -o none.mp4", {{"PATH", folder_.path()}}), 1, "needs ffmpeg");
    }
};

ADD_SUITE(export, runTests<ExportTest>);

} // namespace voxray::export_test

#include "export_test.moc"
