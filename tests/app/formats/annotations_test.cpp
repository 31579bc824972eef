#include "app/formats/annotations.hpp"
#include "app/formats/write_volume.hpp"
#include "compute/volume/memory_source.hpp"
#include "tests/app/formats/support.hpp"
#include "tests/suite.hpp"

#include <QDataStream>
#include <QProcess>

namespace voxray::annotations_test {

/// Such as "1=Liver#ff0000|2=Spleen".
QString labelsOf(const Volume& volume, int channel = 0) {
    QStringList entries;
    if (const auto table = volume.info.semantics.channel(channel).labels)
        for (const auto& [id, label] : *table)
            entries += QString::fromStdString(id.text() + '=' + label.name) +
                       (label.colour ? '#' + hexOfColour(*label.colour) : QString());
    return entries.join('|');
}

/// Of two voxels, which count up from 0 through channels and time.
Volume counting(VolumeInfo info) {
    info.size = {2, 1, 1};
    Array voxels(info.type, {info.voxelCount() * info.fieldCount()});
    std::ranges::generate(voxels.edit<std::uint8_t>(), [next = std::uint8_t{0}]() mutable { return next++; });
    return volumeInMemory(info, std::move(voxels));
}

/// One voxel of each of `count` frames, or layers.
QByteArray listNrrd(int count, const QByteArray& lines) {
    return "NRRD0004\ntype: uchar\ndimension: 4\nspace: RAS\nencoding: raw\nkinds: list domain domain domain\n"
           "space directions: none (1,0,0) (0,1,0) (0,0,1)\nsizes: " +
           QByteArray::number(count) + " 1 1 1\n" + lines + '\n' + ramp<quint8>(count);
}

/// Three frames of one voxel, with a repetition time of 720 ms, and then these tags.
QByteArray mghWith(const std::function<void(QDataStream&)>& addTags, qint32 version = 1) {
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    stream.setFloatingPointPrecision(QDataStream::SinglePrecision);
    stream << version << 1 << 1 << 1 << 3 << 1;
    stream.writeRawData(QByteArray(260, '\0').constData(), 260);
    stream << 17 << 0 << 53 << 720.0F << 0.0F << 0.0F << 0.0F << 0.0F;
    addTags(stream);
    return bytes;
}

class AnnotationsTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void niftisIntentTellsLabelsFromValues() {
        const auto contentOf = [&](qint16 code) {
            return folder_.open("v.nii", Nifti1().put<qint16>(68, {code}).file()).info.semantics.content;
        };
        QCOMPARE(contentOf(0), Content::Unknown);
        QCOMPARE(contentOf(3), Content::Values);
        QCOMPARE(contentOf(1002), Content::Labels);
        QCOMPARE(contentOf(1003), Content::Labels);
    }

    void niftisTimeStepIsInItsUnit() {
        const auto stepOf = [&](float step, quint8 units) {
            const Nifti1 file = Nifti1().dim({4, 4, 3, 1, 2}).pixdim({1, 1, 1, 1, step}).put<quint8>(123, {units});
            return folder_.open("v.nii", file.file()).info.timeStep.value_or(-1);
        };
        QCOMPARE(stepOf(0.72F, 8), 0.72);
        QCOMPARE(stepOf(2500, 16), 2.5);
        QCOMPARE(stepOf(1, 8), 1);
        QCOMPARE(stepOf(2, 0), 2);
        QCOMPARE(stepOf(1, 0), -1);
        QCOMPARE(stepOf(0, 8), -1);
        QCOMPARE(stepOf(50, 32), -1); // hertz
    }

    void nibabelFindsWhatItWroteAfterAConversion_data() {
        QTest::addColumn<QString>("suffix");
        for (const char* suffix : {".nii.gz", ".nrrd", ".seq.nrrd", ".mha"}) QTest::newRow(suffix) << suffix;
    }
    void nibabelFindsWhatItWroteAfterAConversion() {
        QFETCH(QString, suffix);
        QCOMPARE(python("i = nibabel.Nifti1Image(numpy.ones((2, 2, 2, 3), 'f4'), numpy.eye(4))\n"
                        "i.set_sform(i.affine, 'mni'); h = i.header; h.set_intent('f test', (3, 12.5), 'faces')\n"
                        "h.set_zooms((1, 1, 1, 2500)); h.set_xyzt_units(None, 'msec')\n"
                        "h['cal_min'], h['cal_max'] = -2, 8; i.to_filename('in.nii')"),
                 "");
        QVERIFY(writeVolume(openVolume(folder_.path("in.nii")), folder_.path("v" + suffix)).empty());
        QVERIFY(writeVolume(openVolume(folder_.path("v" + suffix)), folder_.path("out.nii")).empty());
        QCOMPARE(python("h = nibabel.load('out.nii').header\n"
                        "print(h['sform_code'], h['intent_code'], h['intent_p1'], h['intent_p2'], h.get_intent()[2],\n"
                        "      h['pixdim'][4], *h.get_xyzt_units(), h['cal_min'], h['cal_max'])"),
                 "4 4 3.0 12.5 faces 2.5 mm sec -2.0 8.0");
    }

    void whatIsUnknownStaysUnknown_data() { nibabelFindsWhatItWroteAfterAConversion_data(); }
    void whatIsUnknownStaysUnknown() {
        QFETCH(QString, suffix);
        for (const std::optional<double> step : {std::optional<double>(), std::optional(1.0)}) {
            const VolumeInfo read = written({.timepoints = 2, .hasOrientation = true, .timeStep = step}, suffix).info;
            QCOMPARE(read.timepoints, 2);
            QCOMPARE(read.timeStep, step);
            QCOMPARE(read.unit, "");
            QCOMPARE(read.semantics.content, Content::Unknown);
        }
    }

    void labelsStayLabels_data() { nibabelFindsWhatItWroteAfterAConversion_data(); }
    void labelsStayLabels() {
        QFETCH(QString, suffix);
        QCOMPARE(written({.semantics = {Content::Labels}}, suffix).info.semantics.content, Content::Labels);
    }

    void channelsAreKeptOrNamedInAWarning() {
        const VolumeInfo info{
            .channels = 2,
            .hasOrientation = true,
            .semantics = {.unit = "µg/ml",
                          .padding = ValueRange{-3, -2},
                          .channels = {{"GFP #1 = 50% \\n \"α\"", glm::dvec3(0, 1, 0), ValueRange{1, 9.5}},
                                       {"a\nElementDataFile = LOCAL", {}, {}, true}}}};
        for (const char* suffix : {".nrrd", ".nhdr", ".mha", ".mhd"}) {
            const Semantics read = written(info, suffix).info.semantics;
            QCOMPARE(read.unit, "µg/ml");
            QVERIFY(read.padding == info.semantics.padding);
            QCOMPARE(read.channel(0).name, info.semantics.channel(0).name);
            QVERIFY(read.channel(0).colour == glm::dvec3(0, 1, 0));
            QVERIFY(read.channel(0).displayRange == ValueRange({1, 9.5}));
            QCOMPARE(read.channel(1).name, "a?ElementDataFile = LOCAL");
            QVERIFY(read.channel(1).isInverted && !read.channel(1).colour);
        }
        QCOMPARE(writeVolume(counting(info), folder_.path("v.nii")),
                 Notices{"NIfTI does not keep which values are padding, the channels' names, the "
                         "channels' colours or that low values show white"});
        QCOMPARE(openVolume(folder_.path("v.nii")).info.semantics.unit, "µg/ml");
    }

    void anAnatomicalFileWithNoUnitIsInMillimetres() {
        QCOMPARE(folder_.open("v.nii", Nifti1().file()).info.unit, "mm");
        QCOMPARE(folder_.open("v.nrrd", listNrrd(1, "")).info.unit, "mm");
        QCOMPARE(folder_.open("v.nrrd", listNrrd(1, "").replace("RAS", "3D-right-handed")).info.unit, "");
    }

    void nrrdsTimeAxisHasItsSpacingAndUnit() {
        const Volume volume = folder_.open("v.nrrd", "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 1 2\nencoding: raw\n"
                                                     "kinds: space time\nspacings: 1 40\nunits: \"mm\" \"ms\"\n"
                                                     "sample units: \"HU\"\n\nab");
        QCOMPARE(volume.info.timeStep, 0.04);
        QCOMPARE(volume.info.semantics.unit, "HU");
    }

    void aSlicerSequenceIsTime() {
        const auto sequence = [&](const QByteArray& label, const QByteArray& unit, const QByteArray& values) {
            return folder_.open("v.nrrd", listNrrd(3, "labels: \"" + label + "\" \"\" \"\" \"\"\nunits: \"" + unit +
                                                          "\" \"\" \"\" \"\"\naxis 0 index type:=numeric\n"
                                                          "axis 0 index values:=" +
                                                          values + '\n'));
        };
        const Volume even = sequence("time", "ms", "100 350 600");
        QCOMPARE(even.info.channels, 1);
        QCOMPARE(valuesOf(even, {.timepoint = 2}), QList<double>{2});
        QCOMPARE(even.info.timeStep, 0.25);
        QVERIFY(!sequence("frame", "", "0 5 10").info.timeStep);
        const Volume uneven = sequence("time", "s", "0 1 10");
        QVERIFY(!uneven.info.timeStep && warningsOf(uneven).contains("not evenly"));
        QCOMPARE(folder_.open("v.seq.nrrd", listNrrd(3, "")).info.timepoints, 3);
        QCOMPARE(folder_.open("v.nrrd", listNrrd(3, "")).info.channels, 3);
    }

    void slicersSegmentsLieInTheirLayers() {
        const Volume layered = folder_.open(
            "v.nrrd", listNrrd(2, "Segment0_ID:=a\nSegment0_Name:=Rib #1\nSegment0_Layer:=1\nSegment0_LabelValue:=4\n"
                                  "Segment0_Color:=1 0.2 0\nSegment1_ID:=b\nSegment1_Name:=a\\\\n: b\n"
                                  "Segment1_Layer:=0\nSegment1_LabelValue:=4\n"));
        QCOMPARE(layered.info.semantics.content, Content::Labels);
        QCOMPARE(labelsOf(layered, 0), "4=a\\n: b");
        QCOMPARE(labelsOf(layered, 1), "4=Rib #1#ff3300");

        const Volume old = folder_.open("v.nrrd", listNrrd(2, "Segment0_ID:=a\nSegment0_Name:=Liver\nSegment1_ID:=b\n"
                                                              "Segment1_Name:=Tumour\nSegment1_DefaultColor:=0 0 1\n"));
        QCOMPARE(labelsOf(old, 0), "1=Liver");
        QCOMPARE(labelsOf(old, 1), "1=Tumour#0000ff");
    }

    void aWrittenSegmentationListsEveryLabelInItsLayer() {
        const auto table = std::make_shared<const LabelTable>(
            LabelTable{{0, {"Background"}}, {2, {"Thalamus, \\left", glm::dvec3(1, 0.2, 0)}}});
        const Volume read = written(
            {.channels = 2, .semantics = {.content = Content::Labels, .channels = {{}, {.labels = table}}}}, ".nrrd");
        QCOMPARE(labelsOf(read, 0), "");
        QCOMPARE(labelsOf(read, 1), "2=Thalamus, \\left#ff3300");
        const QByteArray header = bytesAt(folder_.path("v.nrrd"));
        for (const char* lines :
             {"Segment0_LabelValue:=1\nSegment0_Layer:=0\n", "Segment1_LabelValue:=2\nSegment1_Layer:=1\n",
              "Segment2_LabelValue:=3\nSegment2_Layer:=1\n", "Segment1_Name:=Thalamus, \\\\left\n"})
            QVERIFY2(header.contains(lines), lines);
        QVERIFY(!header.contains("Segment3"));
    }

    void aCaretExtensionNamesTheLabelsAndIsWrittenAgain() {
        QCOMPARE(
            python("i = nibabel.Nifti1Image(numpy.ones((2, 2, 2), 'u1'), numpy.eye(4))\n"
                   "x = '<CaretExtension><VolumeInformation Index=\"0\"><LabelTable><Label Key=\"0\">?\?\?</Label>'\n"
                   "x += '<Label Key=\"1\" Red=\"1\" Green=\"0.2\" Blue=\"0\">Rib &lt;1]]&gt; é</Label>'\n"
                   "x += '</LabelTable></VolumeInformation></CaretExtension>'\n"
                   "i.header.extensions += [nibabel.nifti1.Nifti1Extension(*e) for e in ((6, b'a'), (0, x.encode()))]\n"
                   "i.to_filename('in.nii.gz'); nibabel.save(i, 'in.hdr')"),
            "");
        for (const char* name : {"in.nii.gz", "in.img"}) {
            const Volume volume = openVolume(folder_.path(name));
            QCOMPARE(volume.info.semantics.content, Content::Labels);
            QCOMPARE(labelsOf(volume), "1=Rib <1]]> é#ff3300");
            QVERIFY(writeVolume(volume, folder_.path("out.nii")).empty());
        }
        QCOMPARE(
            python("import xml.etree.ElementTree as xml; i = nibabel.load('out.nii'); e = i.header.extensions[0]\n"
                   "label = xml.fromstring(e.get_content()).find('.//Label')\n"
                   "print(i.header['intent_code'], e.get_code(), label.get('Green'), label.text, i.get_fdata().sum())"),
            "1002 30 0.2 Rib <1]]> é 8.0");
    }

    void anMghsTrailerGivesItsTimeStepAndColourTable() {
        const QByteArray file = mghWith([](QDataStream& stream) {
            stream << 3 << qint64{3};
            stream.writeRawData("ls", 3);
            stream << 1 << -2 << 54 << "lut.txt" << 2;
            stream << 17 << "Left-Hippocampus" << 220 << 216 << 20 << 0 << 53 << "Right" << 1 << 2 << 3 << 0;
        });
        for (const QByteArray& bytes :
             {file, gzipped(file), QByteArray(gzipped(file.left(300)) + gzipped(file.mid(300)))})
            for (const Volume& volume : {folder_.open("v.mgz", bytes), openStreamed(folder_.path("v.mgz"))}) {
                QCOMPARE(valuesOf(volume, {.timepoint = 2}), QList<double>{53});
                QCOMPARE(volume.info.timeStep, 0.72);
                QCOMPARE(volume.info.semantics.content, Content::Labels);
                QCOMPARE(labelsOf(volume), "17=Left-Hippocampus#dcd814|53=Right#010203");
            }
        QVERIFY(warningsOf(folder_.open("v.mgh", file.chopped(20))).contains("colour table is damaged"));
        const auto noTags = [](QDataStream&) {};
        QCOMPARE(folder_.open("v.mgh", mghWith(noTags)).info.semantics.content, Content::Unknown);
        QCOMPARE(folder_.open("v.mgh", mghWith(noTags, 0x101)).info.semantics.content, Content::Labels);
    }

    void analyzeIsPlacedAndScaledAsInSpm_data() {
        QTest::addColumn<QString>("matrixFile");
        QTest::newRow("origin") << "os.remove('a.mat')";
        QTest::newRow("level 4") << "scipy.io.savemat('a.mat', {'M': m}, format='4')";
        QTest::newRow("level 5") << "scipy.io.savemat('a.mat', {'M': -m, 'mat': m})";
        QTest::newRow("compressed") << "scipy.io.savemat('a.mat', {'note': 'x', 'mat': m}, do_compression=True)";
    }
    void analyzeIsPlacedAndScaledAsInSpm() {
        QFETCH(QString, matrixFile);
        const QStringList expected =
            python("i = nibabel.Spm2AnalyzeImage(numpy.arange(24.).reshape(4, 3, 2) / 7, numpy.diag([-2, 3, 4, 1]))\n"
                   "i.set_data_dtype('i2'); i.header['origin'][:3] = 3, 1, 2; i.to_filename('a.hdr')\n"
                   "m = numpy.array([[0, 2, 0, 5], [3, 0, 0, -6], [0, 1, 4, 7.5], [0, 0, 0, 1]])\n" +
                   matrixFile +
                   "\ni = nibabel.load('a.hdr'); print(*(i.affine @ [1, 2, 3, 1])[:3], i.get_fdata()[3, 2, 1])")
                .split(' ');
        QVERIFY2(expected.size() == 4, qPrintable(expected.join(' ')));
        const Volume volume = openVolume(folder_.path("a.img"));
        QVERIFY(volume.info.hasOrientation);
        QVERIFY(places(volume, {1, 2, 3}, {-expected[0].toDouble(), -expected[1].toDouble(), expected[2].toDouble()}));
        QVERIFY(std::abs(valuesOf(volume).back() - expected[3].toDouble()) < 1e-6);
    }

    void aVgisMirroredAxesRunBackwardsInTheSameBox() {
        folder_.write("v.vol", ramp<quint8>(24));
        const auto vgi = [&](const QByteArray& ofWhole, const QByteArray& ofFile) {
            return folder_.open("v.vgi",
                                "{volume1}\n[representation]\nsize = 4 3 2\nmirror = " + ofWhole +
                                    "\ndatatype = unsigned integer\nbitsperelement = 8\n[file1]\nName = v.vol\n"
                                    "Mirror = " +
                                    ofFile + "\n{volumeprimitive1}\n[geometry]\nresolution = 2 2 5\n");
        };
        QVERIFY(places(vgi("0 0 0 0", "0 0 0"), {1, 0, 0}, {2, 0, 0}));
        QVERIFY(places(vgi("1 0 0 0", "0 0 0"), {1, 0, 0}, {4, 0, 0}));
        QVERIFY(places(vgi("0 1 0 0", "0 0 1"), {1, 0, 0}, {2, 4, 5}));
        QCOMPARE(warningsOf(vgi("0 1 0 0", "0 0 1")), "");
    }

    void vtksComponentsNameTheChannels() {
        const Volume xml = folder_.open(
            "v.vti", "<VTKFile type='ImageData'><ImageData WholeExtent='0 0 0 0 0 0'><Piece Extent='0 0 0 0 0 0'>"
                     "<PointData><DataArray type='Int16' NumberOfComponents='2' ComponentName1='a b' format='ascii'>"
                     "1 2</DataArray></PointData></Piece></ImageData></VTKFile>");
        const Volume legacy = folder_.open(
            "v.vtk", "# vtk DataFile Version 4.2\nt\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 1 1 1\nPOINT_DATA 1\n"
                     "SCALARS s short 2\nLOOKUP_TABLE default\n1 2\nMETADATA\nCOMPONENT_NAMES\n\na%20b\n\n");
        for (const Volume& volume : {xml, legacy}) {
            QCOMPARE(volume.info.semantics.channel(0).name, "");
            QCOMPARE(volume.info.semantics.channel(1).name, "a b");
        }
    }

private:
    Volume written(const VolumeInfo& info, const QString& suffix) const {
        writeVolume(counting(info), folder_.path("v" + suffix));
        return openVolume(folder_.path("v" + suffix));
    }

    /// What it prints, errors included.
    QString python(const QString& script) const {
        QProcess process;
        process.setWorkingDirectory(folder_.path(""));
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start("/usr/bin/python3", {"-W", "ignore", "-c", "import os, nibabel, numpy, scipy.io\n" + script});
        return process.waitForFinished(-1) ? QString(process.readAll().trimmed()) : "Python is not installed";
    }

    Folder folder_;
};

ADD_SUITE(annotations, runTests<AnnotationsTest>);

} // namespace voxray::annotations_test

#include "annotations_test.moc"
