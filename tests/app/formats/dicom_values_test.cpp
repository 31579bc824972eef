#include "tests/app/formats/dicom_support.hpp"
#include "tests/suite.hpp"

namespace voxray::dicom_values_test {

Dicom mapping(const QByteArray& unit, int first, int last) {
    const Dicom code = Dicom().text(0x0008'0100, "SH", unit).text(0x0008'0102, "SH", "UCUM");
    return Dicom().items(0x0040'08EA, {code}).words(0x0040'9216, {first}).words(0x0040'9211, {last});
}

Dicom line(double slope, double intercept, const QByteArray& unit, int first = 0, int last = 4095) {
    return mapping(unit, first, last).floats(0x0040'9225, {slope}).floats(0x0040'9224, {intercept});
}

Dicom windowed(Dicom data, double centre, double width) {
    return data.numbers(0x0028'1050, {centre, 7}).numbers(0x0028'1051, {width, 9});
}

Dicom padded(Dicom slice, int value) {
    return slice.words(0x0028'0120, {value}, "SS");
}

Dicom region(int unitX, int unitY, double deltaX, double deltaY) {
    return Dicom()
        .words(0x0018'6024, {unitX})
        .words(0x0018'6026, {unitY})
        .floats(0x0018'602C, {deltaX})
        .floats(0x0018'602E, {deltaY});
}

class DicomValuesTest : public QObject {
    Q_OBJECT

    Folder folder_;

    Volume open(const Dicom& image) const { return folder_.open("image", image.file()); }
    Semantics semanticsOf(const Dicom& image) const { return open(image).info.semantics; }

private Q_SLOTS:
    void paddingIsDeclaredInTrueValuesAndVoxelsStay() {
        QVERIFY(!semanticsOf(ctSlice()).padding);
        const Volume volume = open(padded(ctSlice(0, -2000), -2000).rescale(1, -1024));
        QCOMPARE(volume.info.semantics.padding, (ValueRange{-3024, -3024}));
        QCOMPARE(valuesOf(volume), series(6, -3024));
        // As an unsigned word, and with a limit.
        Dicom range = ctSlice().words(0x0028'0120, {65536 - 5}).words(0x0028'0121, {-9}, "SS");
        QCOMPARE(semanticsOf(range.rescale(-2, 0)).padding, (ValueRange{10, 18}));

        Dicom map = ctSlice().without(0x7FE0'0010).without(0x0028'0101).words(0x0028'0100, {32});
        map.text(0x7FE0'0008, "OF", ramp<float>(6));
        QCOMPARE(semanticsOf(map.floats<float>(0x0028'0122, {-0.1F})).padding, (ValueRange{-0.1F, -0.1F}));
        QVERIFY(!semanticsOf(map.floats<float>(0x0028'0122, {std::nanf("")})).padding);
    }

    void paddingIsNotBlendedIntoAMissingSlice() {
        Disc disc;
        const std::pair<int, QList<int>> slices[] = {
            {0, {0, 0, 0}}, {1, {-9, 10, -10}}, {4, {30, 40, -7}}, {5, {0, 0, 0}}, {6, {0, 0, 0}}};
        for (const auto& [z, values] : slices)
            disc.add(padded(ctSlice(z), -9).size(3, 1).words(0x7FE0'0010, values, "OW"));
        QCOMPARE(valuesOf(disc.open()).mid(6, 6), QList<double>({-9, 20, -10, 30, 30, -8}));
    }

    void paddingFillsAWideGap() {
        Disc disc;
        for (const int z : {0, 1, 20, 21}) disc.add(padded(ctSlice(z, 5), 999));
        QCOMPARE(firstOfEachSlice(disc.open()), series(2, 5, 0) + series(18, 999, 0) + series(2, 5, 0));
    }

    void paddingUnderSeveralRescalesIsNaN() {
        Disc disc;
        for (const int z : {0, 1}) disc.add(padded(ctSlice(z), 0).rescale(1 + z, 1 - z));
        const Volume volume = disc.open();
        QVERIFY(areSame(valuesOf(volume), {noValue, 2, 3, 4, 5, 6, noValue, 2, 4, 6, 8, 10}));
        QVERIFY(!volume.info.semantics.padding);
    }

    void aRealWorldMappingGivesValuesUnitAndWindow() {
        Dicom map = windowed(ctSlice(), 100, 40).modality("NM");
        const Volume volume = open(map.items(0x0040'9096, {line(0.5, 3, "{SUVbw}g/ml"), line(7, 0, "Bq/ml")}));
        QCOMPARE(valuesOf(volume), series(6, 3, 0.5));
        QCOMPARE(volume.info.type, ElementType::Int16);
        QCOMPARE(volume.info.semantics.unit, "SUVbw g/ml");
        QCOMPARE(volume.info.semantics.channel(0).displayRange, (ValueRange{43, 63}));
    }

    void aRescaleGivesWayUnlessItNamesAUnit() {
        Dicom slice = ctSlice().rescale(2, -10).items(0x0040'9096, {line(3, 0, "ms")});
        QCOMPARE(valuesOf(open(slice)), series(6, -10, 2));
        QCOMPARE(semanticsOf(slice).unit, "HU");
        QCOMPARE(valuesOf(open(slice.text(0x0028'1054, "LO", "US"))), series(6, 0, 3));
    }

    void mappingsMayBeTablesAndPieces() {
        const Dicom table = mapping("ms", 1, 2).floats(0x0040'9212, {0.25, 8.0});
        QVERIFY(areSame(valuesOf(open(ctSlice().items(0x0040'9096, {table, line(10, 0, "ms", 3, 4)}))),
                        {noValue, 0.25, 8, 30, 40, noValue}));
        VERIFY_REFUSED(
            folder_.write("image", ctSlice().items(0x0040'9096, {Dicom(table).words(0x0040'9211, {9})}).file()),
            "shorter than it says");
    }

    void eachFrameMayHaveItsOwnMappingAndWindow() {
        std::vector<Dicom> frames;
        for (const int z : {0, 1, 2})
            frames.push_back(
                Dicom().items(0x0020'9113, {Dicom().at({0, 0, z})}).items(0x0028'9132, {windowed({}, 0, 2 + 2 * z)}));
        frames[2].items(0x0040'9096, {line(5, 0, "ms")});
        Dicom image = ctSlice().frames(3).pixels(ramp<qint16>(18)).items(0x5200'9230, frames);
        const Volume volume = open(image.items(0x5200'9229, {Dicom().items(0x0040'9096, {line(2, 0, "ms")})}));
        QCOMPARE(firstOfEachSlice(volume), QList<double>({0, 12, 60}));
        QCOMPARE(volume.info.semantics.unit, "ms");
        QCOMPARE(volume.info.semantics.channel(0).displayRange, (ValueRange{-4, 4}));
    }

    void unitsAreNamedAsPeopleWriteThem() {
        QCOMPARE(semanticsOf(ctSlice().modality("MR").rescale(2, 0)).unit, "");
        QCOMPARE(semanticsOf(ctSlice().rescale(2, 0).text(0x0028'1054, "LO", "MGML")).unit, "mg/ml");
        QCOMPARE(semanticsOf(ctSlice().modality("PT").text(0x0054'1001, "CS", "BQML")).unit, "Bq/ml");
        QCOMPARE(semanticsOf(ctSlice().numbers(0x3004'000E, {0.5}).text(0x3004'0002, "CS", "GY")).unit, "Gy");
    }

    void theFirstWindowIsTheDisplayRange() {
        QCOMPARE(semanticsOf(windowed(ctSlice().rescale(1, -1024), 40, 400)).channel(0).displayRange,
                 (ValueRange{-160, 240}));
        QVERIFY(!semanticsOf(windowed(ctSlice(), 0, 0)).channel(0).displayRange);
        QVERIFY(!semanticsOf(windowed(ctSlice(), 0, 9).text(0x0028'1050, "DS", "x")).channel(0).displayRange);
    }

    void monochrome1IsShownInvertedOnceAndKeepsItsValues() {
        Dicom slice = ctSlice();
        QVERIFY(!semanticsOf(slice).channel(0).isInverted);
        QVERIFY(semanticsOf(ctSlice().colour("MONOCHROME1", 1)).channel(0).isInverted);
        QVERIFY(semanticsOf(slice.text(0x2050'0020, "CS", "INVERSE")).channel(0).isInverted);
        const Volume volume = open(slice.colour("MONOCHROME1", 1));
        QVERIFY(volume.info.semantics.channel(0).isInverted);
        QCOMPARE(valuesOf(volume), series(6));
        QCOMPARE(warningsOf(volume), "");
    }

    void onlyAPlaceInThePatientIsInTheScannersSpace() {
        QCOMPARE(open(ctSlice()).info.space, ReferenceSpace::Scanner);
        QCOMPARE(open(ctSlice().without(0x0020'0032)).info.space, ReferenceSpace::Unknown);
    }

    void ultrasoundRegionsGiveTheSpacingWhereTheyAgree() {
        Dicom image = ctSlice().without(0x0028'0030);
        const Dicom tissue = region(3, 3, 0.05, 0.025);
        const Volume volume = open(image.items(0x0018'6011, {region(4, 7, 0.01, -2), tissue, tissue}));
        QCOMPARE(volume.info.spacing(), glm::dvec3(0.5, 0.25, 1));
        QCOMPARE(volume.info.unit, "mm");
        const Volume zoomed = open(image.items(0x0018'6011, {tissue, region(3, 3, 0.01, 0.01)}));
        QVERIFY(zoomed.info.unit.empty() && warningsOf(zoomed).contains("differ in scale"));
    }
};

ADD_SUITE(dicom_values, runTests<DicomValuesTest>);

} // namespace voxray::dicom_values_test

#include "dicom_values_test.moc"
