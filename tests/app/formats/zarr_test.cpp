#include "app/formats/readers/zarr/zarr_chunks.hpp"
#include "app/formats/write_volume.hpp"
#include "tests/app/formats/zarr_support.hpp"
#include "tests/suite.hpp"

#include <QProcess>

#include <blosc.h>
#include <lz4.h>

namespace voxray::zarr_test {

QByteArray withBlosc(const QByteArray& bytes) {
    QByteArray out(bytes.size() + BLOSC_MAX_OVERHEAD, '\0');
    return out.left(
        blosc_compress_ctx(5, BLOSC_SHUFFLE, 2, bytes.size(), bytes.data(), out.data(), out.size(), "lz4", 0, 1));
}

QByteArray withLz4(const QByteArray& bytes) {
    QByteArray out(bytes.size() + 100, '\0');
    out.truncate(LZ4_compress_default(bytes.data(), out.data(), int(bytes.size()), int(out.size())));
    return littleEndian({quint32(bytes.size())}) + out;
}

class ZarrTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyCodecGivesTheSameVoxelsAndNoticesTruncation() {
        const std::pair<QByteArray, Packer> codecs[] = {{"blosc", withBlosc},  {"zstd", withZstd}, {"lz4", withLz4},
                                                        {"zlib", deflated},    {"gzip", gzipped},  {"bz2", bzipped},
                                                        {"crc32c", withCrc32c}};
        for (const auto& [name, pack] : codecs) {
            const Store second, third;
            second.json(".zarray", array2 + ", 'compressor':{'id':'" + name + "'}").chunks("%1.%2.%3", pack);
            third.json("zarr.json", array3 + ", 'codecs':[" + littleBytes + ", {'name':'" + name + "'}]")
                .chunks("c/%1/%2/%3", pack);
            QCOMPARE(second.open().info.size, glm::ivec3(5, 4, 3));
            QCOMPARE(valuesOf(second.open()), series(60));
            QCOMPARE(valuesOf(third.open()), series(60));
            const QByteArray whole = second.get("1.0.1");
            for (qsizetype length = 0; length < whole.size(); ++length)
                VERIFY_REFUSED(second.put("1.0.1", whole.left(length)).path(), R"("1\.0\.1" is damaged)");
            VERIFY_REFUSED(second.put("1.0.1", pack(ramp<quint16>(11))).path(), "22 bytes instead of 24");
            VERIFY_REFUSED(second.put("1.0.1", pack(ramp<quint16>(13))).path(), "damaged");
        }
    }

    void checksumIsThatOfRfc3720() {
        const Store store;
        store.json("zarr.json", array3 + grid("[4,4]") + ", 'shape':[4,4], 'codecs':['bytes', 'crc32c']");
        QCOMPARE(valuesOf(store.put("c/0/0", QByteArray(32, '\0') + "\xaa\x36\x91\x8a").open()), series(16, 0, 0));
        VERIFY_REFUSED(store.put("c/0/0", QByteArray(32, '\1') + "\xaa\x36\x91\x8a").path(), "crc32c");
    }

    void chunksAreFoundUnderEveryKindOfKey() {
        QCOMPARE(valuesOf(Store().json(".zarray", array2 + ", 'dimension_separator':'/'").chunks("%1/%2/%3").open()),
                 series(60));
        QCOMPARE(valuesOf(Store().json(".zarray", array2).chunks("%1/%2/%3").open()), series(60));
        const std::pair<QByteArray, QString> keys[] = {{"'default', 'configuration':{'separator':'.'}", "c.%1.%2.%3"},
                                                       {"'v2'", "%1.%2.%3"}};
        for (const auto& [encoding, pattern] : keys)
            QCOMPARE(valuesOf(Store()
                                  .json("zarr.json", array3 + ", 'chunk_key_encoding':{'name':" + encoding + '}')
                                  .chunks(pattern)
                                  .open()),
                     series(60));
    }

    void storedOrderOfBytesAndAxesIsUndone() {
        const QByteArray stored = ramp<quint16>(8, true);
        const Volume fortran =
            Store()
                .json(".zarray", array2 + ", 'shape':[2,2,2], 'chunks':[2,2,2], 'dtype':'>u2', 'order':'F'")
                .put("0.0.0", stored)
                .open();
        QCOMPARE(valuesOf(fortran), QList<double>({0, 4, 2, 6, 1, 5, 3, 7}));
        // The stored axes are y, x, z.
        const Volume transposed =
            Store()
                .json("zarr.json",
                      array3 + grid("[2,2,2]") +
                          ", 'shape':[2,2,2], 'codecs':[{'name':'transpose', "
                          "'configuration':{'order':[1,2,0]}}, {'name':'bytes', 'configuration':{'endian':'big'}}]")
                .put("c/0/0/0", stored)
                .open();
        QCOMPARE(valuesOf(transposed), QList<double>({0, 2, 4, 6, 1, 3, 5, 7}));
    }

    void halfFloatsAreWidened() {
        const Volume volume =
            Store()
                .json(".zarray", array2 + ", 'shape':[1,3], 'chunks':[1,2], 'dtype':'<f2', 'fill_value':'Infinity'")
                .put("0.0", littleEndian<quint16>({0x3e00, 0xc000}))
                .open();
        QCOMPARE(valuesOf(volume), QList<double>({1.5, -2, qInf()}));
    }

    void absentChunksGetTheFillValueAndAWarning() {
        const Store store;
        store.json("zarr.json", array3 + ", 'fill_value':7").chunks("c/%1/%2/%3");
        QCOMPARE(warningsOf(store.open()), "");
        QDir(store.path("c/1")).removeRecursively();
        QCOMPARE(valuesOf(store.open()), series(40) + series(20, 7, 0));
        QVERIFY(warningsOf(store.open()).contains("4 of its 8 chunk files"));
        VERIFY_REFUSED(store.put("c/1", "a file").path(), "not a folder");
        QCOMPARE(
            valuesOf(Store().json("zarr.json", array3 + ", 'data_type':'float32', 'fill_value':'0x3fc00000'").open()),
            series(60, 1.5, 0));
    }

    void absentChunksAreKnownToBeEmptyWithoutReading() {
        const Store store;
        store.json("zarr.json", array3 + ", 'fill_value':7").chunks("c/%1/%2/%3");
        QDir(store.path("c/1")).removeRecursively();
        const Volume volume = openStreamed(store.path());
        QVERIFY(volume.source->boundsOf({{0, 0, 2}, {5, 4, 1}}) == (ValueRange{7, 7}));
        QVERIFY(!volume.source->boundsOf({{4, 3, 1}, {1, 1, 2}}));
    }

    void absentChunksWarnAlikeWhenStreamed() {
        const Store flat, nested;
        flat.json(".zarray", array2).chunks("%1.%2.%3").put("9.0.0", "stray").put("00.0.0", "stray");
        nested.json("zarr.json", array3).chunks("c/%1/%2/%3");
        QCOMPARE(warningsOf(openStreamed(flat.path())) + warningsOf(openStreamed(nested.path())), "");
        QVERIFY(QFile::remove(flat.path("1.0.1")) && QDir(nested.path("c/1")).removeRecursively());
        QVERIFY(warningsOf(openStreamed(flat.path())).contains("lacks 1 of its 8"));
        QCOMPARE(warningsOf(openStreamed(nested.path())), warningsOf(nested.open()));
    }

    void aHugeSparseArrayIsCountedByWhatItStores() {
        const Store store;
        store.json(".zarray", array2 + ", 'shape':[2000,2000,3000]").put("999.999.999", rampChunk(0, 0, 0));
        int steps = 0;
        const Volume volume = store.open({.progress = [&](double) { ++steps; }, .allowance = {1 << 20}});
        QVERIFY(warningsOf(volume).contains("lacks 999999999 of its 1000000000"));
        QVERIFY(steps < 10);
    }

    void aLevelWithHolesIsNotUsed() {
        const Store store;
        writeVolume(rampVolume({.size = {130, 70, 4}}), store.path());
        QVERIFY(QFile::remove(store.path("1/0/0/0")));
        QVERIFY(warningsOf(openStreamed(store.path())).contains("not used from level 1 on: it lacks 1 of"));
    }

    void lastChunkOfAVerySparseArrayIsFound() {
        const Store store;
        store.json(".zarray", array2 + ", 'shape':[2,2000], 'chunks':[1,1], 'dtype':'|u1'")
            .put("0.1999", "\1")
            .put("1.1999", "\2");
        const QList<double> expected = series(1999, 0, 0) + series(1, 1) + series(1999, 0, 0) + series(1, 2);
        QCOMPARE(valuesOf(store.open()), expected);
    }

    void shardsAreReadByTheirIndex() {
        QList<double> expected = series(60);
        for (const int at : {3, 4, 8, 9, 23, 24, 28, 29}) expected[at] = 99;
        for (const bool isIndexFirst : {false, true}) {
            const Store store;
            const Volume volume = store.shards(isIndexFirst).open();
            QCOMPARE(valuesOf(volume), expected);
            QCOMPARE(valuesOf(openStreamed(store.path())), expected);
            QCOMPARE(warningsOf(volume), "");
            const QByteArray whole = store.get("c/1/0/0");
            for (qsizetype length = 0; length < whole.size(); ++length)
                VERIFY_REFUSED(store.put("c/1/0/0", whole.left(length)).path(), R"("c/1/0/0" is damaged)");
        }
    }

    void anUnknownPlaceOfTheIndexIsRefused() {
        const Store store;
        const QByteArray metadata = store.shards(true).get("zarr.json").replace("start", "middle");
        VERIFY_REFUSED(store.put("zarr.json", metadata).path(), "index_location");
    }

    void boxTouchesOnlyItsOwnFiles() {
        const Store store;
        store.shards(false).put("c/0/0/0", "damaged");
        std::vector<quint16> box(4);
        readZarrBox(zarrArrayOf(ZarrNodes(onFileSystem(store.path())).root()), {{2, 1, 2}, {1, 2, 2}},
                    std::as_writable_bytes(std::span(box)), {});
        QCOMPARE(box, std::vector<quint16>({47, 48, 52, 53}));
    }

    void transformationsOfLevelAndImageApplyInThatOrder() {
        const QByteArray axes = "{'name':'z', 'type':'space', 'unit':'millimeter'}, {'name':'y', 'type':'space', "
                                "'unit':'micrometer'}, {'name':'x', 'type':'space', 'unit':'micrometer'}";
        const QByteArray image = multiscales(
            axes, "{'type':'scale', 'scale':[0.004,3,2]}, {'type':'translation', 'translation':[0.03,20,10]}",
            ", 'coordinateTransformations':[{'type':'scale', 'scale':[1,1,0.5]}]");
        const Store second, third;
        second.image(image);
        third.json("zarr.json", "'zarr_format':3, 'node_type':'group', 'attributes':{'ome':{" + image + "}}")
            .json("0/zarr.json", array3)
            .chunks("0/c/%1/%2/%3");
        for (const QString& path :
             {second.path(), second.path(".zattrs"), third.path() + '/', third.path("zarr.json")}) {
            const Volume volume = openVolume(path);
            QCOMPARE(volume.info.format, "ome-zarr");
            QCOMPARE(volume.info.unit, "µm");
            QVERIFY(places(volume, {0, 0, 0}, {5, 20, 30}) && places(volume, {1, 1, 1}, {6, 23, 34}));
            QVERIFY(!volume.info.hasOrientation);
            QCOMPARE(warningsOf(volume), "");
        }
        QVERIFY(places(openVolume(second.path("0")), {1, 1, 1}, {6, 23, 34}));
        QVERIFY(warningsOf(openVolume(second.put(".zattrs", "{").path("0"))).contains("one level of an OME-Zarr"));
    }

    void axesGoByTheirNames() {
        const Volume turned = Store().image(multiscales("'x', 'y', 'z'", "{'type':'scale', 'scale':[1,2,3]}")).open();
        QCOMPARE(turned.info.size, glm::ivec3(3, 4, 5));
        QCOMPARE(turned.info.spacing(), glm::dvec3(1, 2, 3));
        QCOMPARE(valuesOf(turned).first(4), QList<double>({0, 20, 40, 5}));
        const Volume movie = Store().image(multiscales("{'name':'frame', 'type':'time'}, 'y', 'x'", unitScale)).open();
        QCOMPARE(movie.info.timepoints, 3);
        QCOMPARE(valuesOf(movie, {.timepoint = 2}), series(20, 40));
        const Volume stains = Store().image(multiscales("'y', 'x', 'c'", unitScale)).open();
        QCOMPARE(valuesOf(stains, {.channel = 2}), series(12, 2, 5));
    }

    void anatomicalAxesGiveAnOrientation() {
        const auto open = [](const QByteArray& z) {
            return Store()
                .image(multiscales("{'name':'z', 'orientation':{'value':'" + z +
                                       "'}}, "
                                       "{'name':'y', 'orientation':{'value':'superior-to-inferior'}}, "
                                       "{'name':'x', 'orientation':{'value':'left-to-right'}}",
                                   unitScale))
                .open();
        };
        QVERIFY(open("anterior-to-posterior").info.hasOrientation);
        QVERIFY(places(open("anterior-to-posterior"), {1, 2, 3}, {-1, 3, -2}));
        QVERIFY(warningsOf(open("dorsal-to-palmar")).contains("orientation is ignored"));
    }

    void imagesOfBioformats2rawAndOfPlatesAreSeries() {
        const QByteArray image = multiscales(zyx, unitScale);
        const Store store;
        store.json(".zattrs", "'bioformats2raw.layout':3").json("OME/.zattrs", "'series':['0']").image(image, "0/");
        QCOMPARE(warningsOf(store.open()), "");
        store.image(image, "1/").json("0/0/.zarray", array2 + ", 'shape':[1,4,5]");
        QCOMPARE(store.open().info.size.z, 3);
        QVERIFY(warningsOf(store.open()).contains("2 series"));
        QCOMPARE(store.open({.series = 2}).info.size.z, 1);

        const Store plate;
        plate.json(".zattrs", "'plate':{'wells':[{'path':'A/1'}]}")
            .json("A/1/.zattrs", "'well':{'images':[{'path':'0'}]}");
        VERIFY_REFUSED(plate.path(), R"("A/1/0" is missing)");
        QCOMPARE(valuesOf(plate.image(image, "A/1/0/").open()), series(60));
    }

    void metadataMayBeSavedByWindowsOrPython() {
        const QByteArray text =
            "\xef\xbb\xbf{\r\n\t\"note\": \"NaN\", \"most\": -Infinity, \"voxel_size\": [2, 2.0, 2e0]\r\n}\r\n";
        const Volume volume = Store().json(".zarray", array2).chunks("%1.%2.%3").put(".zattrs", text).open();
        QCOMPARE(volume.info.spacing(), glm::dvec3(2));
    }

    void inconsistentArraysAreRefusedByCause() {
        const std::pair<QByteArray, QString> changes[] = {{"'shape':[3,4]", "number of axes"},
                                                          {"'shape':[3,-4,5]", "whole numbers"},
                                                          {"'shape':[3,0,5]", "0 voxels"},
                                                          {"'shape':[60]", "1 axes"},
                                                          {"'chunks':[2,0,3]", "whole numbers"},
                                                          {"'chunks':[2,2,4]", "24 bytes for a chunk of 32"},
                                                          {"'dtype':'<U2'", "data type"},
                                                          {"'dtype':'|u2'", "byte order"},
                                                          {"'order':'K'", "order"},
                                                          {"'fill_value':-1", "fill_value"},
                                                          {"'compressor':{'id':'zfpy'}", "zfpy"},
                                                          {"'filters':[{'id':'delta'}]", "delta"},
                                                          {"'shape':[1e6,1e6,1e6]", "limit"},
                                                          {"'chunks':[1e6,1e6,1e6]", "limit"},
                                                          {"'shape':[200,200,200], 'chunks':[1,1,1]", "limit"},
                                                          {"'shape':[1000,4,5], 'chunks':[1,1e4,1e4]", "limit"}};
        const Store store;
        store.chunks("%1.%2.%3");
        for (const auto& [change, cause] : changes)
            VERIFY_REFUSED(store.json(".zarray", array2 + ',' + change).path(), cause);
    }

    void inconsistentImagesAreRefusedByCause() {
        const Store store;
        VERIFY_REFUSED(store.image(multiscales("'y', 'x'", unitScale)).path(), "2 axes for an array of 3");
        VERIFY_REFUSED(store.image(multiscales("'x', 'y', 'x'", unitScale)).path(), "name each axis once");
        VERIFY_REFUSED(store.image(multiscales(zyx, "{'type':'scale', 'scale':[1,1]}")).path(), "one number for each");
        VERIFY_REFUSED(store.image(multiscales(zyx, "{'type':'affine'}")).path(), "affine");
        VERIFY_REFUSED(store.image(multiscales(zyx, unitScale).replace("'0'", "'../a.zarr/0'")).path(),
                       "out of its folder");
        VERIFY_REFUSED(store.put(".zattrs", "{\n\"multiscales\": [").path(), "not valid JSON.*line 2");
        VERIFY_REFUSED(store.put(".zattrs", QByteArray(100'000, '[')).path(), "not valid JSON");
        VERIFY_REFUSED(store.json(".zattrs", "'plate':{'wells':[{'path':'.'}]}").path(), "nested deeper");
        QFile::remove(store.path(".zattrs"));
        VERIFY_REFUSED(store.path(), "hidden files");
    }

    void writtenImageKeepsValuesAndPlacement() {
        const Store store;
        const glm::dmat4 worldFromVoxel = {{0.5, 0, 0, 0}, {0, 0.25, 0, 0}, {0, 0, 3, 0}, {-1, 2, 7, 1}};
        const Volume original = rampVolume({.size = {70, 3, 67},
                                            .channels = 3,
                                            .isColour = true,
                                            .timepoints = 2,
                                            .unit = "µm",
                                            .worldFromVoxel = worldFromVoxel});
        QVERIFY(writeVolume(original, store.path()).empty());
        const Volume copy = store.open();
        QCOMPARE(valuesOf(copy, {2, 1}), valuesOf(original, {2, 1}));
        QCOMPARE(copy.info.worldFromVoxel, worldFromVoxel);
        QVERIFY(copy.info.isColour && copy.info.unit == "µm" && copy.info.warnings.empty());
    }

    // The mean of a ramp is its value at the centre, so this also proves each level's scale and translation.
    void pythonFindsTheRampAtEveryWrittenLevel() {
        const Store store;
        const glm::dmat4 thickSlices = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 2, 0}, {10, 20, 30, 1}};
        writeVolume(rampVolume({.size = {132, 8, 130}, .worldFromVoxel = thickSlices}), store.path());
        const QString script =
            "import sys, numpy, zarr\n"
            "image = zarr.open(sys.argv[1], mode='r')\n"
            "levels = image.attrs['multiscales'][0]['datasets']\n"
            "shapes = [image[level['path']].shape for level in levels]\n"
            "assert shapes == [(130, 8, 132), (130, 4, 66), (65, 2, 33), (33, 1, 17)], shapes\n"
            "for level in levels[:3]:\n"
            "    voxels, (scale, shift) = image[level['path']][:], level['coordinateTransformations']\n"
            "    z, y, x = (i * s + t for i, s, t in zip(numpy.indices(voxels.shape), scale['scale'], "
            "shift['translation']))\n"
            "    assert (voxels == x - 10 + 132 * (y - 20) + 132 * 8 * (z - 30) / 2).all(), level\n";
        QCOMPARE(QProcess::execute("/usr/bin/python3", {"-c", script, store.path()}), 0);
    }

    void writerWarnsOfWhatOtherProgramsWillMiss() {
        const auto warnings = [](const VolumeInfo& info) {
            return warningsOf({{.warnings = writeVolume(rampVolume(info), Store().path())}});
        };
        QVERIFY(warnings({.worldFromVoxel = glm::dmat3(-1, 0, 0, 0, 1, 0, 0, 0, 1)}).contains("mirror"));
        QVERIFY(warnings({.worldFromVoxel = glm::dmat3(1, 0, 0, 0, 1, 0, 0, 1, 1)}).contains("shear"));
        QCOMPARE(warnings({.worldFromVoxel = glm::dmat3(0, 2, 0, 1, 0, 0, 0, 0, 3), .hasOrientation = true}), "");
    }

    void folderIsReplacedWholeOrNotAtAll() {
        const Store store;
        store.image(multiscales(zyx, unitScale));
        const Volume next = rampVolume({.size = {2, 2, 2}, .timepoints = 2});
        const Progress cancel = [](double fraction) {
            if (fraction > 0.5) throw Cancelled();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, writeVolume(next, store.path(), cancel));
        QCOMPARE(valuesOf(store.open()), series(60));
        QCOMPARE(store.siblings(), QStringList{"a.zarr"});
        writeVolume(next, store.path());
        QCOMPARE(valuesOf(store.open()), series(8));
        QVERIFY(!QFile::exists(store.path("0/0.0.0")));
        QCOMPARE(store.siblings(), QStringList{"a.zarr"});
    }

    void otherFoldersAreReplacedOnlyIfEmpty() {
        const Store store;
        QVERIFY_THROWS_EXCEPTION(Error, writeVolume(rampVolume({}), store.put(".notes", "mine").path()));
        QVERIFY(QFile::remove(store.path(".notes")));
        writeVolume(rampVolume({}), store.path());
        QCOMPARE(valuesOf(store.open()), series(1));
    }
};

ADD_SUITE(zarr, runTests<ZarrTest>);

} // namespace voxray::zarr_test

#include "zarr_test.moc"
