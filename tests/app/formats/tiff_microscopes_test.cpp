#include "app/formats/annotations.hpp"
#include "tests/app/formats/memory_store.hpp"
#include "tests/app/formats/tiff_support.hpp"
#include "tests/suite.hpp"

namespace voxray::tiff_microscopes_test {

class TiffMicroscopesTest : public QObject {
    Q_OBJECT

    Folder folder_;
    Volume open(const QString& name, const OpenOptions& options = {}) const {
        return openVolume(folder_.path(name), options);
    }

    /// With the settings in each page's description, as before 2016.
    Volume oldScanImage(int count, const QByteArray& settings) const {
        QList<TestPage> pages = countingPages(count);
        for (TestPage& page : pages) page.description = settings;
        return openVolume(writeTiff(folder_.path("scan.tif"), pages));
    }

private Q_SLOTS:
    void initTestCase() { QCOMPARE(runTiffSamples(folder_, "microscopes"), ""); }

    void scanImagesPagesRunThroughChannelsThenFramesThenSlices() {
        for (const char* settings :
             {"state.acq.numberOfChannelsSave=2\rstate.acq.numberOfZSlices=3\rstate.acq.numberOfFrames=2\rstate.acq."
              "zStepSize=-4\r",
              "scanimage.SI4.channelsSave = [1;3]\nscanimage.SI4.stackNumSlices = 3\nscanimage.SI4.acqNumFrames = 10\n"
              "scanimage.SI4.acqNumAveragedFrames = 5\nscanimage.SI4.stackZStepSize = 4\n",
              "scanimage.SI.hChannels.channelSave = [1 2]\r\nscanimage.SI.hStackManager.numSlices = 3\r\n"
              "scanimage.SI.hStackManager.framesPerSlice = 2\r\nscanimage.SI.hStackManager.stackZStepSize = 4\r\n"}) {
            const Volume volume = oldScanImage(12, settings);
            QCOMPARE(pagesIn(volume, {1, 0}), QList({1, 5, 9}));
            QCOMPARE(pagesIn(volume, {0, 1}), QList({2, 6, 10}));
            QCOMPARE(volume.info.spacing().z, 4.0);
        }
    }

    void scanImagesFramesOfOnePlaneAreTime() {
        const Volume volume = oldScanImage(3, "SI.hChannels.channelSave = 2\nSI.hStackManager.enable = false\n"
                                              "SI.hStackManager.numSlices = 3\nSI.hStackManager.framesPerSlice = Inf\n"
                                              "SI.hScan2D.logAverageFactor = 2\nSI.hRoiManager.scanFrameRate = 8");
        QCOMPARE(pagesIn(volume, {0, 2}), QList({2}));
        QCOMPARE(volume.info.timeStep, 0.25);
    }

    void scanImagesFlybackIsNoSlice() {
        const Volume volume = open("fast.tif");
        QCOMPARE(volume.info.timepoints, 2);
        QCOMPARE(pagesIn(volume, {1, 1}), QList({9, 11, 13}));
        QCOMPARE(volume.info.spacing(), glm::dvec3(10, 20, 5));
        QCOMPARE(volume.info.timeStep, 0.4);
        QCOMPARE(volume.info.semantics.channel(1).name, "Bob's red");
        QCOMPARE(hexOfColour(*volume.info.semantics.channel(1).colour), "ff0000");
        QCOMPARE(warningsOf(volume), "");
    }

    void aScanImageFileThatBeginsWithinAVolumeKeepsItsSlicesInOrder() {
        const Volume volume = oldScanImage(7, "frameNumberAcquisition = 101\nSI.hChannels.channelSave = 1\n"
                                              "SI.hFastZ.enable = true\nSI.hStackManager.numSlices = 3");
        QCOMPARE(pagesIn(volume), QList({2, 3, 4}));
        QVERIFY(warningsOf(volume).contains("4 of its 7 pages"));
    }

    void microManagersIndexMapPlacesPagesAcrossFiles() {
        for (const char* name : {"stack/run_MMStack_Pos0.ome.tif", "stack/run_MMStack_Pos0_1.ome.tif", "stack"}) {
            const Volume volume = open(name);
            QCOMPARE(pagesIn(volume, {0, 0}), QList({1, 0}));
            QCOMPARE(pagesIn(volume, {1, 1}), QList({7, 6}));
            QCOMPARE(volume.info.spacing(), glm::dvec3(0.5, 0.5, 2));
            QCOMPARE(volume.info.timeStep, 3.0); // as it took, and not the second that was asked for
            QCOMPARE(volume.info.semantics.channel(1).name, "Cy5");
            QCOMPARE(hexOfColour(*volume.info.semantics.channel(1).colour), "ff00ff");
        }
    }

    void eachStagePositionIsAVolume() {
        QCOMPARE(pagesIn(open("stack/run_MMStack_Pos1.ome.tif")), QList({9, 8}));
        QCOMPARE(pagesIn(open("stack", {.series = 2})), QList({9, 8}));
        const QString start = folder_.path("stack/run_MMStack_Pos");
        QCOMPARE(openVolume({start + "0.ome.tif", start + "0_1.ome.tif"}).info.timepoints, 2);
        QVERIFY_THROWS_EXCEPTION(SeparateVolumes, openVolume({start + "0.ome.tif", start + "1.ome.tif"}));
    }

    void ndTiffsIndexOrItsPagesGiveTheAxes() {
        for (const char* name : {"nd", "nd/a_NDTiffStack.tif", "bare/a_NDTiffStack.tif"}) {
            const Volume volume = open(name);
            QCOMPARE(pagesIn(volume, {0, 0}), QList({2, 0, 1}));
            QCOMPARE(pagesIn(volume, {1, 0}), QList({5, 3, 4}));
            QCOMPARE(volume.info.semantics.channel(0).name, "GFP");
        }
    }

    void aCutIndexIsRefused() {
        const Folder folder;
        const QString path = folder.write("a_NDTiffStack.tif", bytesAt(folder_.path("nd/a_NDTiffStack.tif")));
        folder.write("NDTiff.index", bytesAt(folder_.path("nd/NDTiff.index")).chopped(3));
        VERIFY_REFUSED(path, "NDTiff.index.*truncated");
    }

    void microManagersSingleImagesFollowTheirNotes() {
        for (const char* name : {"singles-1", "singles-2"}) {
            const Volume volume = open(name);
            QCOMPARE(pagesIn(volume, {1, 0}), QList({2, 3}));
            QCOMPARE(volume.info.semantics.channel(1).name, "Cy5");
            QCOMPARE(volume.info.spacing(), glm::dvec3(0.5, 0.5, 2));
            QCOMPARE(warningsOf(volume), "");
        }
    }

    void metaMorphsPlanesFollowTheFirst() {
        const Volume stack = open("depth.stk"), movie = open("time.stk");
        QCOMPARE(valuesOf(stack), series(36));
        QCOMPARE(valuesOf(openStreamed(folder_.path("depth.stk"))), series(36));
        QCOMPARE(stack.info.spacing(), glm::dvec3(0.25, 0.25, 1.5));
        QCOMPARE(stack.info.unit, "µm");
        QCOMPARE(pagesIn(movie, {0, 2}), QList({2}));
        QCOMPARE(movie.info.timeStep, 0.5);
    }

    void fluoViewsHeaderGivesTheAxes() {
        const Volume volume = open("fluoview.tif");
        QCOMPARE(pagesIn(volume, {1, 0}), QList({3, 4, 5}));
        QCOMPARE(volume.info.spacing(), glm::dvec3(0.25, 0.5, 2));
    }

    void acquisitionsOpenWithoutALocalPath() {
        const auto store = std::make_shared<MemoryStore>(folder_.path(""));
        for (const char* key : {"stack", "stack/run_MMStack_Pos0_1.ome.tif", "nd", "singles-1", "singles-2"}) {
            const Volume local = openVolume(folder_.path(key)), stored = openVolume(key, {.store = store});
            QCOMPARE(valuesOf(stored), valuesOf(local));
            QCOMPARE(stored.info.fieldCount(), local.info.fieldCount());
            QVERIFY(stored.info.worldFromVoxel == local.info.worldFromVoxel);
            QCOMPARE(stored.info.semantics.channel(0).name, local.info.semantics.channel(0).name);
        }
    }
};

ADD_SUITE(tiff_microscopes, runTests<TiffMicroscopesTest>);

} // namespace voxray::tiff_microscopes_test

#include "tiff_microscopes_test.moc"
