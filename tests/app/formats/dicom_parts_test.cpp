#include "tests/app/formats/dicom_support.hpp"
#include "tests/suite.hpp"

namespace voxray::dicom_parts_test {

using Marking = std::function<void(Dicom& slice, int repeat)>;

/// Three positions. A slice's first value is 100 times its repeat, plus its z. Instance numbers are in no order.
void addRepeats(Disc& disc, int repeats, const Marking& mark, Syntax syntax = Syntax::Explicit) {
    for (int repeat = 0; repeat < repeats; ++repeat)
        for (const int z : {0, 1, 2}) {
            Dicom slice =
                ctSlice(z, 100 * repeat + z).modality("MR").instance(z * repeats + (repeat + z + 1) % repeats);
            mark(slice, repeat);
            disc.add(slice, ".", syntax);
        }
}

bool holdsRepeats(const Volume& volume, const QList<int>& repeats) {
    bool holds = volume.info.timepoints == repeats.size();
    for (int time = 0; holds && time < repeats.size(); ++time)
        holds = firstOfEachSlice(volume, time) == series(3, 100 * repeats[time]);
    return holds;
}

/// In another block than the usual one.
Dicom& madeBy(Dicom& slice, quint32 group, const QByteArray& creator) {
    return slice.text(group << 16 | 0x10, "LO", "Another maker").text(group << 16 | 0x20, "LO", creator);
}

QByteArray clockAt(double seconds) {
    return QString::asprintf("1200%06.3f", seconds).toLatin1();
}

std::vector<QStringList> groupsAmong(const QStringList& paths, bool wantsEachSeries = true) {
    try {
        openVolume(paths, {.wantsEachSeries = wantsEachSeries});
    } catch (const SeparateVolumes& separate) {
        return separate.groups;
    }
    return {};
}

class DicomPartsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void repeatsLineUpWhateverTheirInstanceNumbers() {
        const Marking markings[] = {
            [](Dicom& slice, int at) { slice.floats(0x0018'9087, {500.0 * at}); },
            [](Dicom& slice, int at) {
                slice.floats(0x0018'9087, {900.0}).floats(0x0018'9089, {0.3 * at, 0.0, 1.0});
            },
            [](Dicom& slice, int at) {
                madeBy(slice, 0x2005, "Philips MR Imaging DD 005").numbers(0x2005'2013, {1.0 + at}, "IS");
            },
            [](Dicom& slice, int at) {
                madeBy(slice, 0x0019, "SIEMENS MR HEADER").numbers(0x0019'200C, {50.0 * at}, "IS");
            },
            [](Dicom& slice, int at) {
                madeBy(slice, 0x0043, "GEMS_PARM_01").numbers(0x0043'2039, {1e3 * at, 8}, "IS");
            },
            [](Dicom& slice, int at) {
                madeBy(slice, 0x0019, "GEMS_ACQU_01").words(0x0019'20A2, {at, 0}, "SL");
            },
            [](Dicom& slice, int at) { madeBy(slice, 0x0065, "Image Private Header").floats(0x0065'200A, {9.0 * at}); },
            [](Dicom& slice, int at) {
                slice.floats(0x0018'9087, {5.0}).text(0x0020'4000, "LT", "b=5(0." + QByteArray::number(at) + ",0,1)");
            },
            [](Dicom& slice, int at) { slice.numbers(0x0018'0081, {5}).numbers(0x0018'0086, {1.0 + at}, "IS"); },
            [](Dicom& slice, int at) { slice.numbers(0x0018'0082, {100.0 + at}); }};
        for (const Marking& marking : markings)
            for (const Syntax syntax : {Syntax::Explicit, Syntax::Implicit}) {
                Disc disc;
                addRepeats(disc, 3, marking, syntax);
                QVERIFY2(holdsRepeats(disc.open(), {0, 1, 2}), QByteArray::number(&marking - markings));
            }
    }

    void diffusionKeepsItsOrderOfAcquisitionAndHasNoTimeStep() {
        Disc disc;
        addRepeats(disc, 3, [](Dicom& slice, int at) {
            slice.instance(at).floats(0x0018'9087, {at == 1 ? 0.0 : 800.0}).numbers(0x0018'0080, {3000});
        });
        QVERIFY(holdsRepeats(disc.open(), {0, 1, 2}));
        QVERIFY(!disc.open().info.timeStep);
    }

    void componentsAndMapsAreVolumesOfTheirOwn() {
        const Marking markings[] = {
            [](Dicom& slice, int at) { madeBy(slice, 0x0043, "GEMS_PARM_01").words(0x0043'202F, {at}, "SS"); },
            [](Dicom& slice, int at) { slice.text(0x0008'9208, "CS", at ? "IMAGINARY" : "MAGNITUDE"); },
            [](Dicom& slice, int at) {
                slice.text(0x0008'0008, "CS", at ? "DERIVED\\PRIMARY\\OP" : "DERIVED\\PRIMARY\\IP");
            },
            [](Dicom& slice, int at) {
                slice.text(0x0008'0008, "CS", at ? "DERIVED\\PRIMARY\\T2 MAP" : "ORIGINAL\\PRIMARY\\M");
            },
            [](Dicom& slice, int at) {
                madeBy(slice, 0x0019, "GEMS_ACQU_01").text(0x0019'209E, "LO", "B0map").instance(-at);
            }};
        for (const Marking& marking : markings) {
            Disc disc;
            addRepeats(disc, 2, marking);
            QVERIFY2(holdsRepeats(disc.open(), {0}) && holdsRepeats(disc.open({.series = 2}), {1}),
                     QByteArray::number(&marking - markings));
        }
    }

    void waterAndFatPartByTheirFrameType() {
        std::vector<Dicom> frames;
        for (const int z : {0, 1})
            for (const QByteArray type : {"WATER", "FAT"})
                frames.push_back(
                    Dicom()
                        .items(0x0018'9226, {Dicom().text(0x0008'9007, "CS", "DERIVED\\PRIMARY\\T1\\" + type)})
                        .items(0x0020'9113, {Dicom().at({0, 0, z})}));
        Disc disc;
        const std::vector<SeriesChoice> choices =
            choicesFor({disc.add(ctSlice().frames(4).pixels(ramp<qint16>(24)).items(0x5200'9230, frames))});
        QCOMPARE(choices.size(), 2U);
        QVERIFY(choices[1].label.contains("water"));
        QCOMPARE(firstOfEachSlice(openChoice(choices[1])), QList<double>({0, 12}));
    }

    void repeatedEchoesAreEachATimeSeries() {
        Disc disc;
        addRepeats(disc, 4, [](Dicom& slice, int at) {
            slice.acquisition(at < 2 ? 1 : 2).numbers(0x0018'0081, {15.0 + at % 2}).numbers(0x0018'0080, {2000});
        });
        QVERIFY(holdsRepeats(disc.open(), {0, 2}) && holdsRepeats(disc.open({.series = 2}), {1, 3}));
        QCOMPARE(disc.open().info.timeStep, 2.0);
    }

    void aTimeStepIsGivenOnlyWhereItIsTrue() {
        const auto stepOf = [](const QByteArray& sequence, double repetitionMs, quint32 tag,
                               const QByteArrayList& times) {
            Disc disc;
            addRepeats(disc, 3, [&](Dicom& slice, int at) {
                slice.instance(at).text(0x0018'0020, "CS", sequence).numbers(0x0018'0080, {repetitionMs});
                if (tag != 0) slice.text(tag, tag == 0x0008'0032 ? "TM" : "DS", times[at]);
            });
            return disc.open().info.timeStep;
        };
        QCOMPARE(stepOf("EP", 2000, 0, {}), 2.0);
        QCOMPARE(stepOf("SE", 2000, 0, {}), std::nullopt);
        QCOMPARE(stepOf("GR", 4, 0, {}), std::nullopt);
        QCOMPARE(stepOf("EP", 2000, 0x0008'0032, {clockAt(0.5), clockAt(2.502), clockAt(4.497)}), 2.0);
        QCOMPARE(stepOf("EP", 2500, 0x0008'0032, {"120000", "120002", "120005"}), 2.5);
        QCOMPARE(stepOf("EP", 2000, 0x0008'0032, {clockAt(0.5), clockAt(8.5), clockAt(16.5)}), 8.0);
        QCOMPARE(stepOf("GR", 4, 0x0008'0032, {"115950", "120010", "120030"}), 20.0);
        QCOMPARE(stepOf("GR", 4, 0x0018'1060, {"10", "45", "80"}), 0.035);
        QCOMPARE(stepOf("GR", 4, 0x0054'1300, {"5000", "15000", "60000"}), std::nullopt);

        Dicom cine = ctSlice().frames(3).pixels(ramp<qint16>(18));
        QCOMPARE(Folder().open("a", Dicom(cine).numbers(0x0018'1063, {40}).file()).info.timeStep, 0.04);
        QCOMPARE(Folder().open("b", cine.numbers(0x0018'1065, {0, 20, 20}).file()).info.timeStep, 0.02);
    }

    void twoPassesHalfASliceApartAreTwoVolumes() {
        for (const bool isNumbered : {true, false}) {
            Disc disc;
            for (const int pass : {0, 1})
                for (const int z : {0, 2, 4, 6})
                    disc.add(ctSlice(z + pass, pass)
                                 .numbers(0x0018'0050, {2})
                                 .acquisition(isNumbered ? pass : 1)
                                 .instance(8 * pass + z));
            QCOMPARE(firstOfEachSlice(disc.open()), series(4, 0, 0));
            QCOMPARE(firstOfEachSlice(disc.open({.series = 2})), series(4, 1, 0));
        }
    }

    void aShorterPassIsNeitherMixedInNorLeftOut() {
        Disc disc;
        for (const int z : {2, 3, 4}) disc.add(ctSlice(z, 1).acquisition(1));
        for (const int z : {0, 1, 2, 3, 4, 5}) disc.add(ctSlice(z, 2).acquisition(2));
        QCOMPARE(firstOfEachSlice(disc.open()), series(6, 2, 0));
        QCOMPARE(firstOfEachSlice(disc.open({.series = 2})), series(3, 1, 0));
    }

    void acquisitionsThatFillOneVolumeStayOne() {
        // Interleaved; in blocks, in order and not; one for each slice.
        for (const QList<int>& numbers :
             {QList{1, 2, 1, 2, 1, 2}, {1, 1, 2, 2, 3, 3}, {3, 3, 1, 1, 2, 2}, {1, 2, 3, 4, 5, 6}}) {
            Disc disc;
            for (int z = 0; z < 6; ++z) disc.add(ctSlice(z, z).numbers(0x0018'0050, {1}).acquisition(numbers[z]));
            QCOMPARE(firstOfEachSlice(disc.open()), series(6));
            QCOMPARE(warningsOf(disc.open()), "");
        }
    }

    void aUnitedImagingMosaicHasAPositionForEachTile() {
        Dicom grid = ctSlice().without(0x0020'0032).size(6, 2).pixels(ramp<qint16>(12));
        grid.text(0x0008'0008, "CS", "ORIGINAL\\PRIMARY\\M\\VFRAME");
        const Folder folder;
        VERIFY_REFUSED(folder.write("grid", grid.file()), "United Imaging mosaic");
        std::vector<Dicom> tiles;
        for (const int z : {8, 6, 4, 2, 0}) tiles.push_back(Dicom().at({1, 2, z}));
        for (const Syntax syntax : {Syntax::Explicit, Syntax::Implicit}) {
            madeBy(grid, 0x0065, "Image Private Header").items(0x0065'2051, tiles, syntax);
            const Volume volume = folder.open("grid", grid.file(syntax));
            QCOMPARE(valuesOf(volume), QList<double>({8, 9, 6, 7, 4, 5, 2, 3, 0, 1}));
            QVERIFY(places(volume, {1, 0, 4}, {1.5, 2, 8}));
        }
    }

    void pickedFilesThatAreNotOneVolumeStaySeveral() {
        Disc disc;
        const QStringList first = disc.addSlices({0, 1, 2});
        const QStringList second{disc.add(ctSlice(0).series("1.2.5")), disc.add(ctSlice(1).series("1.2.5"))};
        const QString mask = disc.write("mask.nii", Nifti1().file()), screenshot = disc.add(ctSlice().series("1.2.6"));
        using Groups = std::vector<QStringList>;
        QCOMPARE(groupsAmong(second + first + QStringList{mask}), Groups({second, first, {mask}}));
        QCOMPARE(groupsAmong(second + first + QStringList{mask}, false), Groups({second + first, {mask}}));
        QCOMPARE(groupsAmong({first[0], second[0]}), Groups({{first[0]}, {second[0]}}));
        QCOMPARE(groupsAmong(first + QStringList{screenshot}), Groups());

        QStringList many;
        for (int number = 0; number < 17; ++number)
            many += disc.add(ctSlice().series("1.3." + QByteArray::number(number)));
        QCOMPARE(groupsAmong(many), Groups());

        const QString report = disc.add(Dicom().text(0x0008'0016, "UI", "1.2.840.10008.5.1.4.1.1.88.11"));
        QVERIFY(warningsOf(openVolume(first + QStringList{report})).contains("passed over: 1"));

        QVERIFY(QFile::resize(first[1], 0));
        QCOMPARE(groupsAmong(first + QStringList{mask}), Groups({first, {mask}}));
        QVERIFY_THROWS_EXCEPTION(Error, groupsAmong(first));
    }
};

ADD_SUITE(dicom_parts, runTests<DicomPartsTest>);

} // namespace voxray::dicom_parts_test

#include "dicom_parts_test.moc"
