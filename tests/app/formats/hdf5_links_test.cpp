#include "tests/app/formats/hdf5_files.hpp"
#include "tests/app/formats/support.hpp"
#include "tests/suite.hpp"

#include <QDir>

namespace voxray::hdf5_links_test {

using namespace hdf5_files;

/// Every `stride`-th frame of 2×3, from the first on.
Hdf5Handle framesOf(hsize_t all, hsize_t first, hsize_t count, hsize_t stride = 1, hsize_t block = 1) {
    Hdf5Handle space(
        H5Screate_simple(3, Lengths{all, 2, 3}.data(), Lengths{count == H5S_UNLIMITED ? count : all, 2, 3}.data()));
    checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, Lengths{first, 0, 0}.data(), Lengths{stride, 1, 1}.data(),
                                Lengths{count, 1, 1}.data(), Lengths{block, 2, 3}.data()));
    return space;
}

class Hdf5LinksTest : public QObject {
    Q_OBJECT

    std::optional<Folder> folder_;

    QString path(const QString& name) const {
        QDir().mkpath(QFileInfo(folder_->path(name)).path());
        return folder_->path(name);
    }

    QString linkTo(const QByteArray& file) const {
        NewFile(path("scan/main.h5")).link("data", "/v", file);
        return path("scan/main.h5");
    }

    /// `map` is given the creation properties.
    QString virtualFile(hsize_t frames, const Settings& map, const QString& name = "main.h5") const {
        const NewFile file(path(name));
        const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
        map(creation);
        H5Dclose(checked(H5Dcreate2(file, "v", H5T_STD_U16LE, framesOf(frames, 0, H5S_UNLIMITED), H5P_DEFAULT, creation,
                                    H5P_DEFAULT)));
        return path(name);
    }

private Q_SLOTS:
    void init() { folder_.emplace(); }

    void aLinkedDatasetIsReadOnceAndItsFilesAreNoted() {
        NewFile(path("parts/b.h5")).ramp("deep/v", {3, 4, 5}).link("v", "deep/./v");
        NewFile(path("parts/a.h5")).link("g/v", "/v", "b.h5");
        NewFile(path("main.h5")).link("entry", "/g", "parts/a.h5").link("again", "/entry/v");
        for (const Volume& volume : {openVolume(path("main.h5")), openStreamed(path("main.h5"))}) {
            QCOMPARE(valuesOf(volume), series(60));
            QCOMPARE(warningsOf(volume), "");
            QCOMPARE(volume.info.files->size(), 3);
            QVERIFY(volume.info.files->back().ends_with("parts/b.h5"));
        }
    }

    void aMissingTargetIsNamed() {
        VERIFY_REFUSED(linkTo("frames.h5"), R"("frames.h5", which is missing)");
        NewFile(path("scan/frames.h5")).ramp("other", {2, 2, 2});
        VERIFY_REFUSED(linkTo("frames.h5"), R"("/v" in "frames.h5", which is missing)");
        folder_->write("scan/frames.h5", bytesAt(path("scan/frames.h5")).left(900));
        VERIFY_REFUSED(linkTo("frames.h5"), "frames.h5.*truncated");
    }

    void loopsEnd() {
        NewFile(path("a.h5")).link("v", "/w").link("w", "/v");
        VERIFY_REFUSED(path("a.h5"), "loop");
        NewFile(path("a.h5")).link("v", "/v", "b.h5");
        NewFile(path("b.h5")).link("v", "/v", "a.h5");
        VERIFY_REFUSED(path("a.h5"), "loop");
        NewFile(path("a.h5")).ramp("g/v", {2, 2, 2}).link("g/up", "/").link("g/self", "/", "a.h5");
        QCOMPARE(warningsOf(openVolume(path("a.h5"))), "");
        const auto backAndForth = [](const char* file) {
            return [=](hid_t creation) { H5Pset_virtual(creation, framesOf(1, 0, 1), file, "v", framesOf(1, 0, 1)); };
        };
        virtualFile(1, backAndForth("a.h5"), "b.h5");
        VERIFY_REFUSED(virtualFile(1, backAndForth("b.h5"), "a.h5"), "loop");
    }

    void linksStayWithinTheFilesFolder() {
        NewFile(path("raw/v.h5")).ramp("v", {2, 2, 2});
        NewFile(path("scan/v.h5")).ramp("v", {2, 2, 2}, H5T_STD_U16LE, {}, 100);
        for (const QString& name : {QString("../raw/v.h5"), path("raw/v.h5"), QString("a/../../raw/v.h5")})
            VERIFY_REFUSED(linkTo(name.toUtf8()), "outside this file's folder");
        QCOMPARE(valuesOf(openVolume(linkTo(path("scan/v.h5").toUtf8()))), series(8, 100));
        QCOMPARE(valuesOf(openVolume(linkTo(path("gone/v.h5").toUtf8()))), series(8, 100));
        QVERIFY(QFile::link(path("raw"), path("scan/raw")));
        QCOMPARE(valuesOf(openVolume(linkTo("../raw/v.h5"))), series(8));
    }

    void aVirtualDatasetIsPutTogetherFromItsSources() {
        NewFile(path("even.h5")).ramp("v", {2, 2, 3}, H5T_STD_U8LE);
        NewFile(path("sub/100%.h5")).ramp("v", {5, 2, 3}, H5T_STD_U16BE, {}, 1000);
        const QString main = virtualFile(4, [](hid_t creation) {
            H5Pset_virtual(creation, framesOf(4, 0, 2, 2), "even.h5", "v", spaceOf({2, 2, 3}));
            H5Pset_virtual(creation, framesOf(4, 1, 2, 2), "sub/100%%.h5", "/v", framesOf(5, 3, 2));
        });
        const QString outer = virtualFile(
            2, [](hid_t creation) { H5Pset_virtual(creation, framesOf(2, 0, 2), "main.h5", "v", framesOf(4, 1, 2)); },
            "outer.h5");
        for (const Volume& volume : {openVolume(main), openStreamed(main)}) {
            QCOMPARE(valuesOf(volume), series(6) + series(6, 1018) + series(6, 6) + series(6, 1024));
            QCOMPARE(volume.info.files->size(), 3);
            QCOMPARE(warningsOf(volume), "");
        }
        QCOMPARE(valuesOf(openVolume(outer)), series(6, 1018) + series(6, 6));

        const Volume streamed = openStreamed(main);
        NewFile(path("sub/100%.h5")).ramp("v", {4, 2, 3});
        VERIFY_REFUSED(main, "100%.h5.*another shape");
        QFile::remove(path("even.h5"));
        VERIFY_REFUSED(main, R"("even.h5", which is missing)");
        VERIFY_REFUSED(outer, R"("even.h5", which is missing)");
        QVERIFY_THROWS_EXCEPTION(Error, valuesOf(streamed));
    }

    void whatNoSourceCoversHasTheFillValueAndAWarning() {
        NewFile(path("part.h5")).ramp("v", {1, 2, 3});
        const Volume volume = openVolume(virtualFile(2, [](hid_t creation) {
            const int fill = 7;
            H5Pset_fill_value(creation, H5T_NATIVE_INT, &fill);
            H5Pset_virtual(creation, framesOf(2, 1, 1), "part.h5", "v", spaceOf({1, 2, 3}));
        }));
        QCOMPARE(valuesOf(volume), series(6, 7, 0) + series(6));
        QVERIFY(warningsOf(volume).contains("no source"));
    }

    void aVirtualDatasetGrowsWithItsSources() {
        for (const int part : {0, 1, 2})
            NewFile(path(QString("part%1.h5").arg(part))).ramp("v", {2, 2, 3}, H5T_STD_U16LE, {}, 12 * part);
        const auto inTurn = [](hid_t creation) {
            H5Pset_virtual(creation, framesOf(0, 0, H5S_UNLIMITED, 2), "part0.h5", "v", framesOf(0, 0, H5S_UNLIMITED));
            H5Pset_virtual(creation, framesOf(0, 1, H5S_UNLIMITED, 2), "part1.h5", "v", framesOf(0, 0, H5S_UNLIMITED));
        };
        QCOMPARE(valuesOf(openVolume(virtualFile(0, inTurn))),
                 series(6) + series(6, 12) + series(6, 6) + series(6, 18));
        const QString numbered = virtualFile(0, [](hid_t creation) {
            H5Pset_virtual(creation, framesOf(0, 0, H5S_UNLIMITED, 2, 2), "part%b.h5", "v", spaceOf({2, 2, 3}));
        });
        QCOMPARE(valuesOf(openVolume(numbered)), series(36));
        QFile::remove(path("part1.h5"));
        VERIFY_REFUSED(numbered, R"("part1.h5", which is missing)");
    }
};

ADD_SUITE(hdf5_links, runTests<Hdf5LinksTest>);

} // namespace voxray::hdf5_links_test

#include "hdf5_links_test.moc"
