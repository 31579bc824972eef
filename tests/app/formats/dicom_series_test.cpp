#include "tests/app/formats/dicom_support.hpp"
#include "tests/suite.hpp"

namespace voxray::dicom_series_test {

QByteArray csaField(const QByteArray& name, const QByteArrayList& values) {
    const auto word = [](qsizetype value) { return ramp<quint32>(1, false, static_cast<int>(value)); };
    QByteArray field = name.leftJustified(76, '\0') + word(values.size()) + word(77);
    for (const QByteArray& value : values)
        field += word(value.size()).repeated(4) + value.leftJustified((value.size() + 3) / 4 * 4, '\0');
    return field;
}

class DicomSeriesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void evenSlicesStreamAndUnevenOnesSayWhatTheyNeed() {
        Disc disc;
        disc.addSlices({4, 0, 2, 6});
        const Volume streamed = openStreamed(disc.root());
        QVERIFY(streamed.source->isStreamed());
        QCOMPARE(firstOfEachSlice(streamed), series(4, 0, 20));
        disc.addSlices({10});
        QVERIFY(refusalOf(disc.root(), {.allowance = {0}}).contains("of memory at once"));
    }

    void slicesAscendAlongTheirNormalWhateverTheirNamesAndNumbers() {
        Disc disc;
        QStringList paths;
        // Rows run to the back and columns down, so the normal points to the right, which is −x.
        for (const int index : {2, 0, 3, 1})
            paths += disc.add(
                ctSlice(0, 6 * index).facing({0, 1, 0, 0, 0, -1}).at({5 - 3 * index, 20, 30}).instance(9 - index % 3));
        for (const Volume& volume : {disc.open(), openVolume(paths)}) {
            QCOMPARE(valuesOf(volume), series(24));
            QVERIFY(places(volume, {2, 1, 3}, {-4, 21, 28}));
            QVERIFY(volume.info.hasOrientation && volume.info.unit == "mm" && volume.info.type == ElementType::Int16);
            QCOMPARE(warningsOf(volume), "");
        }
    }

    void gantryTiltStaysAShear() {
        Disc disc;
        for (const int index : {0, 1, 2}) disc.add(ctSlice(4 * index, 6 * index).facing({1, 0, 0, 0, 0.8, -0.6}));
        const Volume volume = disc.open();
        QVERIFY(places(volume, {0, 1, 2}, {10, 21.6, 6.8}));
        QCOMPARE(valuesOf(volume), series(18));
        QCOMPARE(warningsOf(volume), "");
    }

    void slicesEndUpWhereTheyBelong_data() {
        QTest::addColumn<QList<double>>("heights");
        QTest::addColumn<int>("planes");
        QTest::addColumn<QString>("warning");
        QTest::newRow("one missing") << QList<double>{0, 1, 3, 4} << 5 << "1 slice is missing";
        QTest::newRow("thicker above") << QList<double>{0, 1, 3, 5, 7} << 8 << "3 slices are missing";
        QTest::newRow("uneven") << QList<double>{0, 2, 4, 7, 10} << 6 << "unevenly";
        QTest::newRow("close pair") << QList<double>{0, 0.2, 2, 4, 6} << 14 << "unevenly";
    }
    void slicesEndUpWhereTheyBelong() {
        QFETCH(QList<double>, heights);
        QFETCH(int, planes);
        QFETCH(QString, warning);
        Disc disc;
        disc.addSlices(heights);
        const Volume volume = disc.open();
        QCOMPARE(volume.info.size.z, planes);
        QVERIFY(places(volume, {0, 0, planes - 1}, {10, 20, heights.back()}));
        for (int z = 0; z < planes; ++z)
            QCOMPARE(firstOfEachSlice(volume)[z], std::round(10 * heights.back() * z / (planes - 1)));
        QVERIFY2(warningsOf(volume).contains(warning), qPrintable(warningsOf(volume)));
    }

    void roundedPositionsCountAsEven() {
        Disc disc;
        disc.addSlices({0, 1.3, 2.5, 3.8, 5});
        QCOMPARE(firstOfEachSlice(disc.open()), QList<double>({0, 13, 25, 38, 50}));
        QCOMPARE(warningsOf(disc.open()), "");
    }

    void aWideGapHoldsNoValues() {
        Disc disc;
        disc.addSlices({1, 2, 22, 23});
        QVERIFY(
            areSame(firstOfEachSlice(disc.open()), QList<double>({10, 20}) + series(19, noValue) + series(2, 220, 10)));
        disc.add(ctSlice(1e6));
        VERIFY_REFUSED(disc.root(), "too far apart");
    }

    void aSliceSetOffSidewaysIsMovedBack() {
        Disc disc;
        disc.addSlices({0, 1, 2, 3});
        disc.add(ctSlice(4, 40).at({11, 20, 4}));
        const Volume volume = disc.open();
        QVERIFY(places(volume, {0, 0, 4}, {10, 20, 4}));
        QVERIFY(areSame(valuesOf(volume).mid(24), {noValue, noValue, 40, noValue, noValue, 43}));
        QVERIFY(warningsOf(volume).contains("to one side"));
    }

    void eachSliceHasItsOwnRescale() {
        Disc disc;
        for (const int z : {0, 1}) disc.add(ctSlice(z, 1).rescale(2, -1024));
        QCOMPARE(disc.open().info.type, ElementType::Int16);
        disc.add(ctSlice(2, 1).rescale(0.5, 7));
        QCOMPARE(valuesOf(disc.open()), series(6, -1022, 2) + series(6, -1022, 2) + series(6, 7.5, 0.5));
    }

    void repeatedPositionsAreTimepoints_data() {
        QTest::addColumn<quint32>("tag");
        QTest::newRow("instance") << 0x0020'0013U;
        QTest::newRow("temporal position") << 0x0020'0100U;
        QTest::newRow("acquisition") << 0x0020'0012U;
        QTest::newRow("echo") << 0x0018'0086U;
    }
    void repeatedPositionsAreTimepoints() {
        QFETCH(quint32, tag);
        Disc disc;
        QStringList paths;
        for (const int time : {0, 1, 2})
            for (const int z : {0, 1, 2}) {
                const double number = 1 + (tag == 0x0020'0013 ? 3 * time + z : time);
                paths += disc.add(
                    ctSlice(z, 100 * time + 10 * z).modality("MR").instance(-time).numbers(tag, {number}, "IS"));
            }
        const auto holds = [&](int timepoints) {
            const Volume volume = disc.open();
            QCOMPARE(volume.info.timepoints, timepoints);
            for (int time = 0; time < timepoints; ++time)
                QCOMPARE(firstOfEachSlice(volume, time), series(3, 100 * time, 10));
        };
        holds(3);
        QFile::remove(paths[1]);
        holds(3);
        QVERIFY(warningsOf(disc.open()).contains("1 slice is missing"));
        QFile::remove(paths[8]);
        holds(2);
        QVERIFY(warningsOf(disc.open()).contains("incomplete timepoint"));
    }

    void passesThatDoNotMeshAreNotShuffledTogether() {
        Disc disc;
        for (const int z : {0, 5, 10, 15}) disc.add(ctSlice(z, 1).acquisition(1));
        for (const double z : {1.9, 6.9, 11.9}) disc.add(ctSlice(z, 2).acquisition(2));
        QCOMPARE(firstOfEachSlice(disc.open()), series(4, 1, 0));
        QCOMPARE(firstOfEachSlice(disc.open({.series = 2})), series(3, 2, 0));
    }

    void slicesWithoutPositionsGoByNumberAndSaySo() {
        Disc disc;
        for (const int number : {2, 10, 1}) disc.add(ctSlice(0, number).without(0x0020'0032).instance(number));
        const Volume volume = disc.open();
        QCOMPARE(firstOfEachSlice(volume), QList<double>({1, 2, 10}));
        QVERIFY(!volume.info.hasOrientation && warningsOf(volume).contains("no position"));
    }

    void enhancedFramesGoByTheirFunctionalGroups() {
        std::vector<Dicom> frames;
        for (const auto& [z, time] : {std::pair(3, 2), {0, 2}, {3, 1}, {0, 1}})
            frames.push_back(Dicom()
                                 .items(0x0020'9111, {Dicom().words(0x0020'9128, {time, 0}, "UL")})
                                 .items(0x0020'9113, {Dicom().at({1, z, 2})})
                                 .items(0x0028'9145, {Dicom().rescale(1, 100 * time)}));
        const Dicom shared = Dicom()
                                 .items(0x0020'9116, {Dicom().facing({1, 0, 0, 0, 0, -1})})
                                 .items(0x0028'9110, {Dicom().numbers(0x0028'0030, {4, 5})});
        Dicom image = ctSlice().frames(4).pixels(ramp<qint16>(24)).items(0x5200'9229, {shared});
        Disc disc;
        const Volume volume = openVolume(disc.add(image.items(0x5200'9230, frames)));
        QCOMPARE(firstOfEachSlice(volume, 0), QList<double>({118, 112}));
        QCOMPARE(firstOfEachSlice(volume, 1), QList<double>({206, 200}));
        QVERIFY(places(volume, {1, 1, 1}, {6, 3, -2}));
        frames.pop_back();
        VERIFY_REFUSED(disc.add(image.items(0x5200'9230, frames)), "describes 3 frames");
    }

    void framesThatShareAPositionAreTimepoints() {
        const Dicom shared = Dicom().items(0x0020'9113, {Dicom().at({1, 2, 3})});
        Dicom image = ctSlice().frames(2).pixels(ramp<qint16>(12)).numbers(0x0018'0050, {5});
        const Folder folder;
        QVERIFY(warningsOf(folder.open("image", image.file())).contains("only its first frame has a position"));
        const Volume volume = folder.open("image", image.items(0x5200'9229, {shared}).file());
        QCOMPARE(valuesOf(volume, {.timepoint = 1}), series(6, 6));
        QVERIFY(places(volume, {0, 0, 0}, {1, 2, 3}));
    }

    void ultrasoundFramesGoByTheirPlaceInTheVolume() {
        std::vector<Dicom> frames;
        for (const double z : {3, 0, 3, 0})
            frames.push_back(Dicom().items(0x0020'930E, {Dicom().numbers(0x0020'9301, {0, 0, z})}));
        Dicom image = ctSlice().without(0x0020'0032).without(0x0020'0037).frames(4).pixels(ramp<qint16>(24));
        const Volume volume = Folder().open("image", image.items(0x5200'9230, frames).file());
        QCOMPARE(firstOfEachSlice(volume, 1), QList<double>({18, 12}));
        QCOMPARE(volume.info.spacing().z, 3.0);
    }

    void doseGridsAndNuclearMedicinePlaceTheirFrames() {
        Disc disc;
        const Dicom image = ctSlice(7).frames(3).pixels(ramp<qint16>(18));
        const Volume dose =
            openVolume(disc.add(Dicom(image).numbers(0x3004'000C, {0, -2, -4}).numbers(0x3004'000E, {0.5})));
        QCOMPARE(firstOfEachSlice(dose), QList<double>({6, 3, 0}));
        QVERIFY(places(dose, {0, 0, 0}, {10, 20, 3}));

        Dicom spect = Dicom(image).without(0x0020'0032).without(0x0020'0037).text(0x0008'0060, "CS", "NM");
        spect.items(0x0054'0022, {Dicom().at({1, 2, 3}).facing({1, 0, 0, 0, 1, 0})}).numbers(0x0018'0088, {-4});
        const Volume tomogram = openVolume(disc.add(spect.words(0x0054'0080, {1, 2, 3})));
        QCOMPARE(firstOfEachSlice(tomogram), QList<double>({12, 6, 0}));
        QVERIFY(places(tomogram, {0, 0, 0}, {1, 2, -5}));

        QCOMPARE(openVolume(disc.add(Dicom(image).numbers(0x0018'1063, {33}))).info.timepoints, 3);
    }

    void aMosaicIsUnpackedInTheDirectionThatItStates() {
        Dicom mosaic = ctSlice().size(4, 4).pixels(ramp<qint16>(16)).numbers(0x0018'0088, {3});
        mosaic.text(0x0008'0008, "CS", "ORIGINAL\\PRIMARY\\M\\MOSAIC");
        const Folder folder;
        VERIFY_REFUSED(folder.write("mosaic", mosaic.file()), "Siemens mosaic");

        const QByteArray csa = QByteArray("SV10").leftJustified(16, '\0') + csaField("NumberOfImagesInMosaic", {"3 "}) +
                               csaField("SliceNormalVector", {"0.0", "0.0", "-1.000"});
        mosaic.text(0x0029'0011, "LO", "SIEMENS CSA HEADER").text(0x0029'1110, "OB", csa);
        const Volume volume = folder.open("mosaic", mosaic.file());
        QCOMPARE(valuesOf(volume), QList<double>({8, 9, 12, 13, 2, 3, 6, 7, 0, 1, 4, 5}));
        QVERIFY(places(volume, {0, 0, 0}, {10.5, 22, -6}));
    }

    void aDiscOpensItsLargestSeriesAndOffersTheRest() {
        Disc disc;
        const QStringList paths = disc.addSlices({0, 1, 2}, "DICOM/1/2");
        for (const int z : {0, 1})
            disc.add(ctSlice(z)
                         .series("1.2.5")
                         .text(0x0008'0005, "CS", "ISO_IR 100")
                         .text(0x0008'103E, "LO",
                               "Sch\xE4"
                               "del"));
        for (const int z : {0, 1, 2, 3}) disc.add(ctSlice(z).text(0x0008'0008, "CS", "ORIGINAL\\PRIMARY\\LOCALIZER"));
        disc.add(ctSlice().facing({0, 1, 0, 0, 0, -1}), "DICOM/1/2");
        disc.add(Dicom().text(0x0008'0016, "UI", "1.2.840.10008.5.1.4.1.1.88.11").series("1.2.6"), "DICOM/1/2");
        QVERIFY(QFile::copy(paths[0], disc.path("DICOM/copy")) && QFile::link(disc.root(), disc.path("DICOM/loop")));
        disc.write("VIEWER.EXE", "MZ");
        disc.write("DICOM/1/2/NOTES", "some text");
        const QString index = disc.write("DICOMDIR", Dicom().text(0x0008'0016, "UI", "1.2.840.10008.1.3.10").file());

        for (const QString& path : {disc.root(), index}) {
            const Volume volume = openVolume(path);
            QCOMPARE(firstOfEachSlice(volume), series(3, 0, 10));
            QVERIFY(warningsOf(volume).contains("4 series") && warningsOf(volume).contains("1 duplicate"));
            QVERIFY(volume.info.timepoints == 1 && !warningsOf(volume).contains("Secret"));
        }
        const std::vector<SeriesChoice> choices = choicesFor({disc.root()});
        QCOMPARE(choices.size(), 4U);
        QCOMPARE(choices[1].label, "Schädel (CT, 3×2×2)");
        QCOMPARE(choices[2].label, "CT, localiser, 3×2×4");
        QCOMPARE(openChoice(choices[1]).info.size.z, 2);
    }

    void oneSliceOffersItsSeries() {
        Disc disc;
        const QStringList paths = disc.addSlices({0, 1, 2});
        for (const int z : {0, 1, 2, 3}) disc.add(ctSlice(z).series("1.2.5"));
        const std::vector<SeriesChoice> choices = choicesFor({paths[1]});
        QCOMPARE(choices.size(), 2U);
        QCOMPARE(firstOfEachSlice(openChoice(choices[0])), series(3, 0, 10));
        QCOMPARE(firstOfEachSlice(openChoice(choices[1])), QList<double>{10});
        QVERIFY(warningsOf(openVolume(paths[1])).contains("one of 3 files"));
        QVERIFY(choicesFor({disc.add(ctSlice().series("1.2.6"))}).empty());

        QVERIFY(QFile::resize(paths[2], 200));
        QVERIFY_THROWS_EXCEPTION(Error, openChoice(choicesFor({paths[1]}).at(0)));
    }

    void nothingOfThePatientLeavesTheReader() {
        Disc disc;
        const QStringList paths = disc.addSlices({0, 1, 3}, "Secret^Name");
        disc.add(ctSlice().series("1.2.5"));
        disc.write("Secret.dcm", ctSlice().series("1.2.6").file().chopped(3));
        QString told = warningsOf(disc.open()) + warningsOf(openVolume(paths[0]));
        for (const QString& path : {disc.root(), paths[0]})
            for (const SeriesChoice& choice : choicesFor({path})) told += choice.label;
        QVERIFY(told.contains("The whole series") && !told.contains("Secret"));
    }

    void aSliceCutAnywhereIsAnErrorThatNamesIt() {
        Disc disc;
        const QString last = disc.addSlices({0, 1, 2}).back();
        for (qint64 length = QFileInfo(last).size() - 1; length >= 0; --length) {
            QVERIFY(QFile::resize(last, length));
            VERIFY_REFUSED(disc.root(), QFileInfo(last).fileName());
        }
    }

    void damageInAnotherSeriesOnlyWarns() {
        Disc disc;
        disc.addSlices({0, 1, 2});
        disc.write("other", ctSlice().series("1.2.5").file().chopped(3));
        QVERIFY(warningsOf(disc.open()).contains("cannot be read: 1"));
    }

    void aFolderWithoutImagesSaysSo() {
        Disc disc;
        disc.write("notes", "text");
        QVERIFY(!refusalOf(disc.root()).contains("holds DICOM"));
        disc.add(Dicom().text(0x0008'0016, "UI", "1.2.840.10008.5.1.4.1.1.88.11"));
        VERIFY_REFUSED(disc.root(), "DICOM without images");
    }
};

ADD_SUITE(dicom_series, runTests<DicomSeriesTest>);

} // namespace voxray::dicom_series_test

#include "dicom_series_test.moc"
