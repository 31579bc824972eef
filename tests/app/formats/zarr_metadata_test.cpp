// What OME-Zarr says besides its voxels: labels, channels, time and placement, read and written.
#include "app/formats/write_volume.hpp"
#include "compute/volume/boxes.hpp"
#include "tests/app/formats/zarr_support.hpp"
#include "tests/suite.hpp"

#include <QProcess>

#include <glm/ext/matrix_transform.hpp>

namespace voxray::zarr_test {

const QByteArray zyxInMicrons = "{'name':'z', 'type':'space', 'unit':'micrometer'}, {'name':'y', 'type':'space', "
                                "'unit':'micrometer'}, {'name':'x', 'type':'space', 'unit':'micrometer'}";
const QByteArray scaledAndMoved = "{'type':'scale', 'scale':[4,3,2]}, {'type':'translation', 'translation':[30,20,10]}";

template <class T, class Function> Volume tabulated(VolumeInfo info, Function valueAt) {
    Array voxels(info.type, {info.voxelCount()});
    for (std::size_t index = 0; T & voxel : voxels.edit<T>()) voxel = valueAt(cellIn(info.size, index++));
    return volumeInMemory(std::move(info), std::move(voxels));
}

/// Runs it with `image`, the store as Python's zarr opens it.
bool holdsInPython(const Store& store, const QString& script) {
    const QString start = "import sys, numpy, zarr\nimage = zarr.open(sys.argv[1], mode='r')\n";
    return QProcess::execute("/usr/bin/python3", {"-c", start + script, store.path()}) == 0;
}

class ZarrMetadataTest : public QObject {
    Q_OBJECT

    /// Three channels of 4×5.
    static Volume withOmero(const QByteArray& type, const QByteArray& channels) {
        return Store()
            .json(".zattrs", multiscales("'c', 'y', 'x'", unitScale) + ", 'omero':{'channels':[" + channels + "]}")
            .json("0/.zarray", array2 + ", 'dtype':'" + type + "'")
            .open();
    }

private Q_SLOTS:
    void anImageListsItsLabelImages() {
        const QByteArray image = multiscales(zyx, unitScale);
        const Store store;
        store.image(image)
            .json("labels/.zattrs", "'labels':['old/0', 'cells', 'gone']")
            .image(image, "labels/cells/")
            .image(image, "labels/old/0/")
            .image(image, "labels/unlisted/");
        for (const Volume& volume : {store.open(), openStreamed(store.path())}) {
            QStringList names;
            for (const std::string& path : volume.info.segmentations) {
                names += QString::fromStdString(path).section("a.zarr/labels/", 1);
                QVERIFY(openVolume(QString::fromStdString(path)).info.semantics.content == Content::Labels);
            }
            QCOMPARE(names, QStringList({"old/0", "cells", "unlisted"}));
            QVERIFY(warningsOf(volume).contains(R"("labels/gone" is left out)"));
            QVERIFY(volume.info.semantics.content == Content::Unknown);
        }
    }

    void labelsHaveTheirNamesColoursAndExactIds() {
        QByteArray attributes = '{' + multiscales(zyx, scaledAndMoved) + R"(, "image-label": {
            "colors": [{"label-value": 1, "rgba": [0,0,0,255]}, {"label-value": 1, "rgba": [255,0,51,255]}],
            "properties": [{"label-value": 1, "area": 7, "class": "cell", "name": "Thalamus, left"},
                           {"label-value": 9007199254740993, "class": "odd"},
                           {"label-value" : 18446744073709551614, "name": "last but one"}]}})";
        attributes.replace('\'', '"');
        const Store second, third;
        second.image({}).put(".zattrs", attributes);
        third.put("zarr.json", R"({"zarr_format": 3, "node_type": "group", "attributes": {"ome": )" + attributes + "}}")
            .json("0/zarr.json", array3);
        const LabelTable expected{{1, {"Thalamus, left", glm::dvec3(1, 0, 0.2)}},
                                  {(std::uint64_t{1} << 53) + 1, {"odd"}},
                                  {UINT64_MAX - 1, {"last but one"}}};
        for (const QString& path : {second.path(), second.path("0"), third.path(), third.path("0/zarr.json")})
            for (const Volume& volume : {openVolume(path), openStreamed(path)}) {
                const Semantics& semantics = volume.info.semantics;
                QVERIFY(semantics.content == Content::Labels && semantics.channel(0).labels);
                QVERIFY(*semantics.channel(0).labels == expected);
                QVERIFY(places(volume, {1, 1, 1}, {12, 23, 34}));
            }
    }

    void aFillValueOf64BitsIsExact() {
        const QByteArray text = '{' + QByteArray(array2).replace('\'', '"').replace("<u2", "<u8");
        const Volume volume = Store().put(".zarray", text + R"(, "fill_value": 18446744073709551614})").open();
        QCOMPARE(volume.source->read({.size = glm::ivec3(1)}).read<std::uint64_t>()[0], UINT64_MAX - 1);
    }

    void labelsLieOnTheirImage() {
        const Store store;
        store.image(multiscales(zyxInMicrons, scaledAndMoved));
        const auto labels = [&](const QByteArray& transformations) {
            return openVolume(store.image(multiscales(zyx, transformations), "labels/a/").path("labels/a"));
        };
        QVERIFY(places(labels(unitScale), {1, 1, 1}, {12, 23, 34}));
        QCOMPARE(labels(unitScale).info.unit, "µm");
        const QByteArray ownPlace = "{'type':'scale', 'scale':[8,6,4]}, {'type':'translation', 'translation':[3,2,1]}";
        QVERIFY(places(labels(ownPlace), {1, 1, 1}, {5, 8, 11}));

        // Another program copies the "multiscales" of a mirrored image.
        const glm::dmat4 mirrored = {{-2, 0, 0, 0}, {0, 3, 0, 0}, {0, 0, 4, 0}, {10, 20, 30, 1}};
        const Store ours;
        writeVolume(rampVolume({.size = {5, 4, 3}, .worldFromVoxel = mirrored}), ours.path());
        const QJsonObject copied{{"multiscales", QJsonDocument::fromJson(ours.get(".zattrs"))["multiscales"]}};
        ours.image({}, "labels/a/").put("labels/a/.zattrs", QJsonDocument(copied).toJson());
        QVERIFY(places(openVolume(ours.path("labels/a")), {1, 1, 1}, {8, 23, 34}));
    }

    void omeroDescribesTheChannels() {
        const Volume volume = withOmero("<u2", "{'label':'GFP', 'color':'00FF00', 'window':{'start':3, 'end':246}}, "
                                               "{'color':'ff00ff', 'inverted':true}, {}");
        const Semantics& semantics = volume.info.semantics;
        QCOMPARE(semantics.channel(0).name, "GFP");
        QVERIFY(semantics.channel(0).colour == glm::dvec3(0, 1, 0) &&
                semantics.channel(1).colour == glm::dvec3(1, 0, 1));
        QVERIFY(semantics.channel(0).displayRange == (ValueRange{3, 246}) && !semantics.channel(1).displayRange);
        QVERIFY(semantics.channel(1).isInverted && !semantics.channel(2).colour);
        QVERIFY(warningsOf(withOmero("<u2", "{'label':'GFP'}")).contains("describes 1 where there are 3"));
    }

    void stainsNamedAfterColoursAreNoColour() {
        const QByteArray named = "{'label':'Red'}, {'label':'Green'}, {'label':'Blue'";
        QVERIFY(withOmero("|u1", named + '}').info.isColour);
        QVERIFY(!withOmero("|u1", named + ", 'window':{'start':0, 'end':40}}").info.isColour);
        const VolumeInfo deep = withOmero("<u2", named + '}').info;
        QVERIFY(!deep.isColour && deep.semantics.channel(2).name == "Blue");
    }

    void theTimeStepIsInSeconds() {
        const auto stepIn = [](const QByteArray& unit) {
            return Store()
                .image(multiscales("{'name':'t', 'type':'time'" + unit + "}, 'y', 'x'",
                                   "{'type':'scale', 'scale':[4,1,1]}",
                                   ", 'coordinateTransformations':[{'type':'scale', 'scale':[0.5,1,1]}]"))
                .open()
                .info.timeStep;
        };
        QVERIFY(stepIn(", 'unit':'minute'") == 120 && stepIn(", 'unit':'millisecond'") == 0.002 && !stepIn(""));
    }

    void allThatAVolumeSaysComesBack() {
        const Store store;
        const Semantics semantics{
            .content = Content::Values,
            .unit = "HU",
            .intent = {3, {12, 0, 0}, "t \"map\""},
            .padding = ValueRange{-HUGE_VAL, -2000},
            .channels = {{"NaN \"label-value\": \"7\"", glm::dvec3(1, 0, 1), ValueRange{5, 9}, true}, {"Green"}}};
        const VolumeInfo info{.size = {4, 3, 2},
                              .channels = 2,
                              .timepoints = 3,
                              .space = ReferenceSpace::Mni152,
                              .timeStep = 2.5,
                              .semantics = semantics};
        QVERIFY(writeVolume(rampVolume(info), store.path()).empty());
        for (const VolumeInfo& read : {store.open().info, openStreamed(store.path()).info}) {
            QVERIFY(read.space == info.space && read.timeStep == 2.5 && read.semantics.content == Content::Values);
            QVERIFY(read.semantics.unit == "HU" && read.semantics.intent == semantics.intent);
            QVERIFY(read.semantics.padding == semantics.padding);
            for (const int index : {0, 1}) {
                const ChannelDescription was = semantics.channel(index), is = read.semantics.channel(index);
                QVERIFY(is.name == was.name && is.colour == was.colour && is.displayRange == was.displayRange &&
                        is.isInverted == was.isInverted);
            }
        }
        QVERIFY(holdsInPython(store,
                              "first, second = image.attrs['omero']['channels']\n"
                              "assert (first['color'], first['window']['end']) == ('FF00FF', 9)\n"
                              "assert second['window'] == dict(min=24, start=24, end=47, max=47), second\n"
                              "scales = image.attrs['multiscales'][0]\n"
                              "assert scales['axes'][0]['unit'] == 'second'\n"
                              "assert scales['datasets'][0]['coordinateTransformations'][0]['scale'][0] == 2.5"));
    }

    void anyPlacementComesBack() {
        const glm::dmat4 flipped = {{-2, 0, 0, 0}, {0, 0, 3, 0}, {0, 4, 0, 0}, {10, 20, 30, 1}};
        const glm::dmat4 sheared = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0.5, -1, 0}, {1, 2, 3, 1}};
        for (const glm::dmat4& grid : {flipped, sheared, glm::rotate(flipped, 0.7, glm::dvec3(1, 2, 3))})
            for (const bool hasOrientation : {false, true}) {
                const Store store;
                const Volume volume =
                    rampVolume({.size = {70, 4, 2}, .worldFromVoxel = grid, .hasOrientation = hasOrientation});
                writeVolume(volume, store.path());
                const Volume read = store.open();
                QCOMPARE(valuesOf(read), valuesOf(volume));
                QCOMPARE(read.info.hasOrientation, hasOrientation);
                for (int column = 0; column < 4; ++column)
                    QVERIFY(glm::distance(read.info.worldFromVoxel[column], grid[column]) < 1e-12);
            }
    }

    void otherProgramsGetTheSidesOfTheAxes() {
        const Store store;
        const glm::dmat4 flipped = {{-2, 0, 0, 0}, {0, 0, 3, 0}, {0, 4, 0, 0}, {10, 20, 30, 1}};
        writeVolume(rampVolume({.worldFromVoxel = flipped, .hasOrientation = true}), store.path());
        QVERIFY(holdsInPython(store,
                              "scales = image.attrs['multiscales'][0]\n"
                              "sides = [axis['orientation']['value'] for axis in scales['axes']]\n"
                              "assert sides == ['anterior-to-posterior', 'inferior-to-superior', 'left-to-right']\n"
                              "scale, shift = scales['datasets'][0]['coordinateTransformations']\n"
                              "assert (scale['scale'], shift['translation']) == ([4, 3, 2], [20, 30, -10])"));
        VERIFY_REFUSED(store.put(".zattrs", store.get(".zattrs").replace("\"version\": 1", "\"version\": 2")).path(),
                       "update Voxray");
    }

    void eachLevelOfLabelsHoldsTheMostFrequentIds() {
        const Store store;
        constexpr std::uint64_t big = UINT64_MAX - 9;
        const auto table = std::make_shared<const LabelTable>(LabelTable{{big + 1, {"Rib 1", glm::dvec3(1, 0.2, 0)}}});
        const VolumeInfo info{.type = ElementType::UInt64,
                              .size = {131, 10, 6},
                              .semantics = {.content = Content::Labels, .channels = {{.labels = table}}}};
        // The first voxel of each block is outvoted.
        const auto idAt = [](glm::ivec3 voxel) {
            return voxel % 2 == glm::ivec3(0) ? 0 : big + (voxel.x / 4 % 2 == 0 ? 1 : 3);
        };
        QVERIFY(writeVolume(tabulated<std::uint64_t>(info, idAt), store.path()).empty());
        QVERIFY(*store.open().info.semantics.channel(0).labels == *table);
        QVERIFY(holdsInPython(store,
                              "big = 2**64 - 10\n"
                              "for level in (1, 2):\n"
                              "    ids = [big + 1 + (x << level) // 4 % 2 * 2 for x in range(image[level].shape[2])]\n"
                              "    assert all(row.tolist() == ids for plane in image[level][:] for row in plane)\n"
                              "labels = image.attrs['image-label']\n"
                              "assert labels['colors'] == [{'label-value': big + 1, 'rgba': [255, 51, 0, 255]}]\n"
                              "assert labels['properties'] == [{'label-value': big + 1, 'name': 'Rib 1'}]"));
    }

    void overlappingSegmentsKeepTheirOwnTables() {
        const Store store;
        const auto named = [](const char* name) {
            return ChannelDescription{.labels = std::make_shared<const LabelTable>(LabelTable{{1, {name}}})};
        };
        writeVolume(
            rampVolume({.channels = 2,
                        .semantics = {.content = Content::Labels, .channels = {named("liver"), named("tumour")}}}),
            store.path());
        QCOMPARE(store.open().info.semantics.channel(1).labels->at(1).name, "tumour");
    }

    void meansLeaveOutGapsAndPadding() {
        const Store store;
        const auto valueAt = [](glm::ivec3 voxel) {
            return voxel.x < 8 || voxel == glm::ivec3(9, 1, 0) ? NAN : static_cast<float>(voxel.x * voxel.y + voxel.z);
        };
        writeVolume(tabulated<float>({.type = ElementType::Float32, .size = {66, 4, 4}}, valueAt), store.path());
        QVERIFY(holdsInPython(store, "import warnings; warnings.simplefilter('ignore')\n"
                                     "means = numpy.nanmean(image[0][:].reshape(2, 2, 2, 2, 33, 2), axis=(1, 3, 5))\n"
                                     "assert numpy.allclose(image[1][:], means, equal_nan=True)"));

        const VolumeInfo padded{
            .type = ElementType::Int16, .size = {66, 1, 1}, .semantics = {.padding = ValueRange{-2000, -2000}}};
        writeVolume(
            tabulated<std::int16_t>(padded, [](glm::ivec3 voxel) { return std::int16_t(voxel.x < 3 ? -2000 : 40); }),
            store.path());
        QCOMPARE(valuesOf(openVolume(store.path("1"))).first(3), QList<double>({-2000, 40, 40}));
    }
};

ADD_SUITE(zarr_metadata, runTests<ZarrMetadataTest>);

} // namespace voxray::zarr_test

#include "zarr_metadata_test.moc"
