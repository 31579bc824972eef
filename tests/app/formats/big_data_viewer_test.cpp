#include "compute/pyramid/pyramid.hpp"
#include "tests/app/formats/hdf5_files.hpp"
#include "tests/app/formats/support.hpp"
#include "tests/suite.hpp"

namespace voxray::big_data_viewer_test {

using namespace hdf5_files;

QByteArray cellsOf(int timepoint, int setup, int level = 0) {
    return QString::asprintf("/t%05d/s%02d/%d/cells", timepoint, setup, level).toUtf8();
}

QString setupXml(int id, int channel, int tile = 0) {
    return QString("<ViewSetup><id>%1</id><name>%1</name><voxelSize><unit>micron</unit><size>0.5 0.5 2.0</size>"
                   "</voxelSize><attributes><channel>%2</channel><tile>%3</tile></attributes></ViewSetup>")
        .arg(id)
        .arg(channel)
        .arg(tile);
}

QString registrationXml(int setup, const QStringList& affines) {
    return QString(R"(<ViewRegistration timepoint="0" setup="%1"><ViewTransform type="affine"><affine>%2</affine>)"
                   "</ViewTransform></ViewRegistration>")
        .arg(setup)
        .arg(affines.join(R"(</affine></ViewTransform><ViewTransform type="affine"><affine>)"));
}

class BigDataViewerTest : public QObject {
    Q_OBJECT

    Folder folder_;
    const QString path_ = folder_.path("data.h5"), xml_ = folder_.path("dataset.xml");

    void writeXml(const QString& setups, const QString& registrations) const {
        folder_.write("dataset.xml",
                      QString(R"(<?xml version="1.0"?><SpimData version="0.2"><BasePath type="relative">.</BasePath>
            <SequenceDescription><ImageLoader format="bdv.hdf5"><hdf5 type="relative">data.h5</hdf5></ImageLoader>
            <ViewSetups>%1<Attributes name="channel"><Channel><id>0</id><name>488</name></Channel>
            <Channel><id>1</id><name>mCherry</name></Channel></Attributes></ViewSetups></SequenceDescription>
            <ViewRegistrations>%2</ViewRegistrations></SpimData>)")
                          .arg(setups, registrations)
                          .toUtf8());
    }

private Q_SLOTS:
    void init() { QFile::remove(xml_); }

    void signedCellsAreUnsignedUnlessTheFileStatesTheirType() {
        for (const bool isStated : {false, true}) {
            {
                const NewFile file(path_);
                file.ramp(cellsOf(0, 0), {2, 2, 2}, H5T_STD_I16BE, {}, -8)
                    .dataset("s00/resolutions", {1, 3}, {1, 1, 1});
                if (isStated) file.texts("s00", "dataType", {"int16"});
            }
            for (const Volume& volume : {openVolume(path_), openStreamed(path_)})
                QCOMPARE(valuesOf(volume), series(8, isStated ? -8 : 65'528));
        }
    }

    void setupsOnOneGridAreChannelsAndOthersAreSeries() {
        {
            const NewFile file(path_);
            for (const int timepoint : {0, 5})
                for (const int setup : {0, 1, 2})
                    file.ramp(cellsOf(timepoint, setup), {2, 2, 2}, H5T_STD_I16LE, {}, 100 * timepoint + 10 * setup);
        }
        const QString calibration = "1 0 0 0 0 1 0 0 0 0 4 0";
        writeXml(setupXml(0, 0) + setupXml(1, 1) + setupXml(2, 0, 1),
                 registrationXml(0, {calibration}) + registrationXml(1, {calibration}) +
                     registrationXml(2, {"1 0 0 100 0 1 0 0 0 0 1 6", calibration}));
        for (const QString& path : {path_, xml_}) {
            const Volume both = openVolume(path, {.series = 1}), tile = openVolume(path, {.series = 2});
            QVERIFY(both.info.channels == 2 && both.info.timepoints == 2 && tile.info.channels == 1);
            QCOMPARE(valuesOf(both, {1, 1}), series(8, 510));
            QVERIFY(both.info.semantics.channel(0).name == "488" && both.info.semantics.channel(1).name == "mCherry");
            QCOMPARE(both.info.files->size(), 2);
            // BigStitcher's world is in the shortest voxel edge.
            QVERIFY(tile.info.unit == "µm" && places(tile, {1, 1, 1}, {50.5, 0.5, 5}));
        }
    }

    void aSubsampledFirstLevelAndItsPyramidLieOnTheFullGrid() {
        NewFile(path_)
            .ramp(cellsOf(0, 0), {32, 32, 32})
            .ramp(cellsOf(0, 0, 1), {16, 16, 16}, H5T_STD_U16LE, {}, 7)
            .dataset("s00/resolutions", {2, 3}, {2, 2, 1, 4, 4, 2});
        for (const char* affine : {"0.5 0 0 0 0 0.5 0 0 0 0 2 0", "1 0 0 0 0 1 0 0 0 0 1 0"}) {
            writeXml(setupXml(0, 0), registrationXml(0, {affine}));
            const Volume volume = openStreamed(xml_);
            QVERIFY(places(volume, {0, 1, 1}, {0.25, 1.25, 2}));
            const Volume level = volume.source->pyramid({}, Interpolation::Linear, {})->levels.at(0);
            QCOMPARE(valuesOf(level).first(3), series(3, 7));
            QVERIFY(places(level, {0, 1, 0}, {0.5, 2.5, 0.5}));
        }
    }

    void aMissingPartIsNamed() {
        NewFile(path_).ramp(cellsOf(0, 0), {2, 2, 2}).link(cellsOf(1, 0), cellsOf(1, 0), "data-01-00.h5");
        VERIFY_REFUSED(path_, "data-01-00.h5.*missing");
        writeXml(setupXml(0, 0), registrationXml(0, {"1 2 3"}));
        VERIFY_REFUSED(xml_, "12 numbers");
        writeXml(setupXml(0, 0), {});
        QFile::remove(path_);
        VERIFY_REFUSED(xml_, "data.h5.*missing");
        VERIFY_REFUSED(folder_.write("dataset.xml", bytesAt(xml_).replace("bdv.hdf5", "bdv.n5")), "bdv.n5");
    }
};

ADD_SUITE(big_data_viewer, runTests<BigDataViewerTest>);

} // namespace voxray::big_data_viewer_test

#include "big_data_viewer_test.moc"
