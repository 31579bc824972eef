#include "app/formats/open_volume.hpp"
#include "tests/app/cli/program.hpp"
#include "tests/app/stored_scans.hpp"
#include "tests/suite.hpp"

namespace voxray::stored_scans_test {

using namespace hdf5_files;

class StoredScansTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    // The beam fades to 60% between the flats, and the axis is at column 35.5 − 2.5.
    void anNxTomoScanNeedsNoFlags() {
        CountedFrames frames{rig_};
        frames.add(2, 0).add(1, 0.9).add(1, 1.1).add(3, 0.2);
        for (int view = 0; view < 91; ++view) {
            frames.add(0, 1 - 0.4 * (view + 0.5) / 91, view);
            if (view == 40) frames.add(3, 0.5);
        }
        frames.add(1, 0.6).add(2, 0).writeNxTomo(NewFile(folder_.path("fading.nxs")));
        folder_.write("scan.voxray", R"({"version": 1, "volumes": [{"paths": ["fading.nxs"], "reconstruct": {}}]})");

        const Outcome outcome = run("reconstruct fading.nxs");
        VERIFY_SUCCEEDS(outcome);
        VERIFY_CONTAINS(outcome.errors, "91 parallel-beam views");
        QVERIFY2(!outcome.errors.contains("warning"), qPrintable(outcome.errors));
        VERIFY_NEAR(outcome.errors.section("at column ", 1).section('\n', 0, 0).toDouble(), 33, 0.1);
        VERIFY_NEAR(errorOfResult(), 0, 0.02);
        VERIFY_SUCCEEDS(run("convert scan.voxray"));
        VERIFY_NEAR(errorOfResult(), 0, 0.02);
    }

    void flagsOverrideWhatTheScanSays() {
        CountedFrames frames{rig_};
        frames.add(2, 0).add(1, 1).addViews().writeNxTomo(NewFile(folder_.path("good.nxs")));
        frames = {rig_};
        frames.add(2, 0.3).add(1, 0.7).addViews();
        for (double& angle : frames.degrees) angle /= 2;
        frames.writeNxTomo(NewFile(folder_.path("bad.nxs")));
        const Outcome outcome =
            run("reconstruct bad.nxs --arc 182 --start 17 --flat good.nxs --dark good.nxs --centre 33");
        VERIFY_SUCCEEDS(outcome);
        QVERIFY(!outcome.errors.contains("centre of rotation"));
        VERIFY_NEAR(errorOfResult(), 0, 0.02);
        VERIFY_SUCCEEDS(run("reconstruct good.nxs --pixel 0.25"));
        VERIFY_NEAR(openVolume(folder_.path("out.nrrd")).info.spacing().x, 0.25, 1e-9);
    }

    void statedDistancesMakeAConeThatMayTurnEitherWay() {
        CountedFrames frames{{{72, 12}, evenDegrees(120, 3), false, 1.5}};
        frames.add(2, 0).add(1, 1).addViews();
        for (const bool isReversed : {false, true}) {
            {
                const NewFile file(folder_.path("cone.nxs"));
                frames.writeNxTomo(file);
                file.quantity("/entry/instrument/source/distance", {-0.12}, "m")
                    .quantity("/entry/instrument/detector/distance", {60}, "mm");
            }
            const Outcome outcome = run("reconstruct cone.nxs");
            VERIFY_CONTAINS(outcome.errors, "120 cone-beam views");
            QCOMPARE(outcome.errors.contains("other sign"), isReversed);
            VERIFY_NEAR(errorOfResult(), 0, 0.02);
            for (double& angle : frames.degrees) angle = -angle;
        }
    }

    void dataExchangeMayHoldSinogramsAndRadians() {
        CountedFrames views{rig_}, flat{rig_}, dark{rig_};
        views.addViews();
        flat.add(1, 0.8).add(1, 1.2);
        dark.add(2, 0);
        std::vector<double> sinograms(views.counts.size());
        for (std::size_t at = 0; at < sinograms.size(); ++at)
            sinograms[(at / 72 % 12 * 91 + at / 72 / 12) * 72 + at % 72] = views.counts[at];
        for (double& angle : views.degrees) angle = glm::radians(angle);
        for (const bool hasFlats : {true, false}) {
            {
                const NewFile file(folder_.path("exchange.h5"));
                file.dataset("/exchange/data", {12, 91, 72}, sinograms, H5T_IEEE_F32LE)
                    .texts("/exchange/data", "axes", {"y:theta:x"})
                    .quantity("/exchange/theta", views.degrees, "rad")
                    .quantity("/measurement/instrument/detector/pixel_size_x", {2}, "mm")
                    .quantity("/measurement/instrument/detector/pixel_size_y", {2.2}, "mm")
                    .dataset("/measurement/instrument/detection_system/objective/magnification", {}, {2});
                file.dataset("/exchange/data_white", flat.shape(),
                             hasFlats ? flat.counts : std::vector<double>(flat.counts.size()))
                    .dataset("/exchange/data_dark", {12, 72}, dark.counts);
            }
            const Outcome outcome = run("reconstruct exchange.h5");
            VERIFY_SUCCEEDS(outcome);
            QCOMPARE(outcome.errors.contains("look like counts"), !hasFlats);
            if (hasFlats) VERIFY_NEAR(errorOfResult(), 0, 0.02);
        }
    }

    void framesAndAnglesMayLieInOtherFiles() {
        CountedFrames frames{rig_};
        frames.add(1, 1).add(2, 0).addViews();
        NewFile(folder_.path("frames.h5")).dataset("v", frames.shape(), frames.counts, H5T_STD_U16LE);
        NewFile(folder_.path("motor.h5")).dataset("v", {}, frames.degrees);
        NewFile(folder_.path("raw.nxs"))
            .dataset("/entry/instrument/camera/image_key", {}, frames.keys)
            .link("/entry/instrument/camera/data", "/v", "frames.h5")
            .link("/entry/camera/data", "/v", "frames.h5")
            .link("/entry/camera/stage_theta_value", "/v", "motor.h5")
            .texts("/entry/camera", "NX_class", {"NXdata"});
        VERIFY_CONTAINS(run("reconstruct raw.nxs").errors, "give --pixel");
        VERIFY_SUCCEEDS(run("reconstruct raw.nxs --pixel 1,1.1"));
        VERIFY_NEAR(errorOfResult(), 0, 0.02);
        QFile::remove(folder_.path("motor.h5"));
        VERIFY_REFUSES(run("reconstruct raw.nxs"), 1, "motor.h5");
        QFile::remove(folder_.path("frames.h5"));
        VERIFY_REFUSES(run("reconstruct raw.nxs"), 1, "frames.h5");
    }

    // A ball at the top of the detector, about an axis at column 20.
    void theCentreIsFoundThoughNothingCrossesTheMiddleRow() {
        std::vector<double> integrals;
        const std::vector<double> degrees = evenDegrees(61, 3, 0);
        for (const double angle : degrees)
            for (int y = 0; y < 32; ++y)
                for (int x = 0; x < 48; ++x) {
                    const double across = x - 20 - 9 * std::cos(glm::radians(angle));
                    integrals.push_back(0.1 * std::sqrt(std::max(16 - across * across - (y - 5) * (y - 5), 0.0)));
                }
        NewFile(folder_.path("ball.h5"))
            .dataset("/exchange/data", {61, 32, 48}, integrals)
            .dataset("/exchange/theta", {}, degrees);
        VERIFY_NEAR(run("reconstruct ball.h5").errors.section("at column ", 1).section('\n', 0, 0).toDouble(), 20, 0.1);
    }

private:
    Outcome run(const QString& arguments) const {
        QFile::remove(folder_.path("out.nrrd"));
        return runVoxray(folder_, arguments + " -o out.nrrd");
    }
    double errorOfResult() const { return errorOfPhantom(openVolume(folder_.path("out.nrrd"))); }

    Scratch folder_;
    Rig rig_{{72, 12}, evenDegrees(91, 2), true, 2.5};
};

ADD_SUITE(stored_scans, runTests<StoredScansTest>);

} // namespace voxray::stored_scans_test

#include "stored_scans_test.moc"
