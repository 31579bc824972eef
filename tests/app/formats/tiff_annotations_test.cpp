#include "app/formats/annotations.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/write_volume.hpp"
#include "compute/volume/memory_source.hpp"
#include "tests/app/formats/tiff_support.hpp"
#include "tests/suite.hpp"

#include <QImage>

namespace voxray::tiff_annotations_test {

/// Each channel's name, colour and display range.
QString channelsOf(const Volume& volume) {
    QStringList all;
    for (const ChannelDescription& channel : volume.info.semantics.channels) {
        QStringList parts{QString::fromStdString(channel.name)};
        if (channel.colour) parts += '#' + hexOfColour(*channel.colour);
        if (channel.displayRange)
            parts += QString("%1..%2").arg(channel.displayRange->low).arg(channel.displayRange->high);
        if (channel.isInverted) parts += "inverted";
        all += parts.join(' ').trimmed();
    }
    return all.join(" | ");
}

Volume blankVolume(const VolumeInfo& info) {
    return volumeInMemory(info, Array(info.type, {info.voxelCount() * info.fieldCount()}));
}

/// Two named channels in time, on a mirrored and sheared grid.
VolumeInfo annotatedScan() {
    VolumeInfo info{.type = ElementType::Int16,
                    .size = {4, 3, 2},
                    .channels = 2,
                    .timepoints = 2,
                    .unit = "mm",
                    .worldFromVoxel = {{0, -0.5, 0, 0}, {-2, 0, 0, 0}, {0, 0.25, 3, 0}, {10, 20, -30, 1}},
                    .hasOrientation = true,
                    .space = ReferenceSpace::Mni152,
                    .timeStep = 2.5};
    info.semantics = {.unit = "HU", .intent = {3, {12, 0, 0}, "t"}, .padding = ValueRange{-2000, -2000}};
    info.semantics.channels = {{"a<&\"=µ", glm::dvec3(1, 0, 1), ValueRange{-100, 200}},
                               {"Rib 1", glm::dvec3(0, 1, 0), ValueRange{0, 7}}};
    return info;
}

class TiffAnnotationsTest : public QObject {
    Q_OBJECT

    Folder folder_;
    Volume open(const QString& name) const { return openVolume(folder_.path(name)); }

private Q_SLOTS:
    void initTestCase() { QCOMPARE(runTiffSamples(folder_, "annotated"), ""); }

    void imageJsTablesRangesAndLabelsDescribeTheChannels() {
        for (const char* name : {"composite-little.tif", "composite-big.tif"}) {
            const Volume volume = open(name);
            QCOMPARE(channelsOf(volume), "mCherry #ff00ff 10..200 | GFP, live #00ff00 0..50");
            QCOMPARE(volume.info.timeStep, 90.0);
            QCOMPARE(warningsOf(volume), "");
        }
    }

    void labelsOfSlicesAreNoNamesOfChannels() { QCOMPARE(channelsOf(open("slice-labels.tif")), ""); }

    void imageJsRangeAndUnitAreInCalibratedValues() {
        const Volume volume = open("calibrated.tif");
        QCOMPARE(channelsOf(volume), "-160..240");
        QCOMPARE(volume.info.semantics.unit, "HU");
    }

    void samplesThatAreNoTrueColoursAreChannels() {
        for (const char* name : {"composite-as-rgb.tif", "shaped-channels.tif"}) {
            const Volume volume = open(name);
            QVERIFY2(!volume.info.isColour, name);
            QCOMPARE(pagesIn(volume, {1, 0}), QList({1, 4}));
            QCOMPARE(warningsOf(volume), "");
        }
        QCOMPARE(pagesIn(open("shaped-slices.tif"), {0, 1}), QList({3, 4, 5}));
    }

    void omesChannelsAndTimeAreRead() {
        const Volume volume = open("stated.ome.tif");
        QCOMPARE(channelsOf(volume), "DAPI #0000ff | Cy3 #ff8000");
        QCOMPARE(volume.info.timeStep, 0.25);
    }

    void omesPlanesGiveTheStepsThatItDoesNotState() {
        const Volume volume = open("stamped.ome.tif");
        QCOMPARE(volume.info.timeStep, 120.0);
        QCOMPARE(volume.info.spacing().z, 1.5);
        QCOMPARE(warningsOf(volume), "");
    }

    void whiteAtZeroInvertsTheDisplayAndNotTheValues() {
        const Volume volume = open("white.tif");
        QCOMPARE(channelsOf(volume), "inverted");
        QCOMPARE(valuesOf(volume), series(12));
    }

    void onlyAPaletteOfUnlikeColoursMakesLabels() {
        const Semantics labels = open("palette-labels.tif").info.semantics;
        QCOMPARE(labels.content, Content::Labels);
        QCOMPARE(hexOfColour(*labels.channel(0).labels->at(2).colour), "00ff00");
        for (const auto& [name, channels] :
             {std::pair("grey", ""), {"heat", ""}, {"cyan", "#00ffff"}, {"negative", "inverted"}}) {
            const Volume volume = open(QString("palette-%1.tif").arg(name));
            QCOMPARE(volume.info.semantics.content, Content::Unknown);
            QCOMPARE(channelsOf(volume), channels);
        }
    }

    void picturesKeepTheirIndicesOnlyIfTheyShareAPalette() {
        const Folder folder;
        const auto save = [&](const char* name, const QList<QRgb>& palette) {
            QImage picture(1, 1, QImage::Format_Indexed8);
            picture.setColorTable(palette);
            picture.fill(2);
            picture.save(folder.path(name));
        };
        const QRgb black = qRgb(0, 0, 0), red = qRgb(255, 0, 0), green = qRgb(0, 255, 0);
        for (const char* name : {"m1.png", "m2.png"}) save(name, {black, red, green});
        const Volume labels = openVolume(folder.path(""));
        QCOMPARE(valuesOf(labels), QList<double>({2, 2}));
        QCOMPARE(labels.info.semantics.content, Content::Labels);
        save("m2.png", {black, green, red});
        QCOMPARE(valuesOf(openVolume(folder.path("")), {.channel = 1}), QList<double>({255, 0}));
    }

    void exifsTurnIsApplied() {
        QImage picture(4, 3, QImage::Format_Grayscale8);
        picture.fill(0);
        QVERIFY(picture.save(folder_.path("photo.jpg")));
        // An APP1 segment whose only tag is Orientation 6: the first row is the right side.
        const QByteArray exif =
            QByteArray::fromHex("ffe1 0022 457869660000 4d4d002a00000008 0001 011200030000000100060000 00000000");
        QVERIFY(places(folder_.open("photo.jpg", bytesAt(folder_.path("photo.jpg")).insert(2, exif)), {3, 2, 0},
                       {-2, 3, 0}));
    }

    void aWrittenVolumeComesBackAsItWas() {
        const Volume written = blankVolume(annotatedScan());
        for (const char* name : {"w.tif", "w.btf", "w.ome.tif"}) {
            writeVolume(written, folder_.path(name));
            const Volume read = open(name);
            QCOMPARE(read.info.worldFromVoxel, written.info.worldFromVoxel);
            QVERIFY(read.info.hasOrientation);
            QCOMPARE(read.info.space, ReferenceSpace::Mni152);
            QCOMPARE(read.info.timeStep, 2.5);
            QCOMPARE(read.info.semantics.unit, "HU");
            QCOMPARE(read.info.semantics.intent, written.info.semantics.intent);
            QCOMPARE(read.info.semantics.padding, written.info.semantics.padding);
            QCOMPARE(channelsOf(read), channelsOf(written));
            QCOMPARE(warningsOf(read), "");
        }
    }

    void tifffileReadsTheChannelsAndTimeThatAreWritten() {
        const Folder folder;
        for (const char* name : {"w.tif", "w.ome.tif"}) writeVolume(blankVolume(annotatedScan()), folder.path(name));
        QCOMPARE(runTiffSamples(folder, "check"), "");
    }

    void aWrittenLabelMapKeepsItsNamesColoursAndIds() {
        const std::uint64_t id = (std::uint64_t{1} << 60) + 1;
        const LabelTable table{{3, {"Thalamus, left", glm::dvec3(0.1, 0.2, 0.3)}}, {id, {"5-HT neurons"}}};
        VolumeInfo info{
            .semantics = {.content = Content::Labels, .channels = {{.labels = std::make_shared<LabelTable>(table)}}}};
        for (const char* name : {"l.tif", "l.ome.tif"}) {
            writeVolume(blankVolume(info), folder_.path(name));
            QCOMPARE(open(name).info.semantics.content, Content::Labels);
            QVERIFY(*open(name).info.semantics.channel(0).labels == table);
        }
        info.type = ElementType::UInt64;
        Array voxels(info.type, {1});
        voxels.edit<std::uint64_t>()[0] = id;
        QVERIFY_THROWS_EXCEPTION(Error,
                                 writeVolume(volumeInMemory(info, std::move(voxels)), folder_.path("l.ome.tif")));
    }

    void theRecordGivesWayToWhatAnotherProgramChanged() {
        writeVolume(blankVolume(annotatedScan()), folder_.path("e.ome.tif"));
        const auto edited = [&](const char* before, const char* after) {
            QByteArray bytes = bytesAt(folder_.path("e.ome.tif"));
            return folder_.open("edited.tif", bytes.replace(before, after));
        };
        for (const auto& [before, after] : {std::pair("SizeX=\"0.5\"", "SizeX=\"0.7\""),
                                            {"SizeZ=\"2\" SizeC=\"2\"", "SizeZ=\"4\" SizeC=\"1\""},
                                            {"\"voxray\":1", "\"voxray\":2"}}) {
            const Volume volume = edited(before, after);
            QVERIFY2(!volume.info.hasOrientation && warningsOf(volume).contains("record"), after);
        }
        const Volume renamed = edited("Name=\"Rib 1\"", "Name=\"Rib 2\"");
        QCOMPARE(renamed.info.semantics.channel(1).name, "Rib 2");
        QCOMPARE(renamed.info.worldFromVoxel, annotatedScan().worldFromVoxel);
    }
};

ADD_SUITE(tiff_annotations, runTests<TiffAnnotationsTest>);

} // namespace voxray::tiff_annotations_test

#include "tiff_annotations_test.moc"
