#include "app/formats/writers/zarr_label_layout.hpp"

#include "app/formats/readers/zarr/zarr_description.hpp"
#include "app/formats/readers/zarr/zarr_labels.hpp"
#include "app/formats/store/file_system_store.hpp"
#include "app/formats/writers/output_file.hpp"

#include <QDir>

namespace voxray {
namespace {

ZarrImage imageAroundLabels(const QString& groupPath) {
    const ZarrNodes nodes(onFileSystem(QFileInfo(groupPath).path()));
    const std::vector<ZarrImage> images = zarrImagesOf(nodes, nodes.root());
    if (images.empty()) throw Error("the Zarr around it is no image; name the labels folder of one of its images");
    return images.front();
}

/// A group's files, in the version of that node. From 0.5 on, OME's own attributes stand under a key.
std::map<QString, QJsonObject> zarrGroupFilesLike(const ZarrNode& model, QJsonObject attributes, QJsonObject ome) {
    if (model.attributes.contains("ome")) {
        ome["version"] = model.ome().value("version");
        attributes["ome"] = ome;
    } else {
        for (auto member = ome.begin(); member != ome.end(); ++member) attributes[member.key()] = *member;
    }
    if (model.version == 2) return {{".zgroup", {{"zarr_format", 2}}}, {".zattrs", attributes}};
    return {{"zarr.json", {{"zarr_format", 3}, {"node_type", "group"}, {"attributes", attributes}}}};
}

/// The same array, whose chunks have the same keys and bytes, as Zarr 3 describes it.
QJsonObject asZarr3Array(const QJsonObject& array, ElementType type, const QJsonArray& axes) {
    const auto named = [](const char* name, const QJsonObject& configuration) {
        return QJsonObject{{"name", name}, {"configuration", configuration}};
    };
    QJsonArray names;
    for (const QJsonValue axis : axes) names.append(axis["name"]);
    const QJsonObject blosc{{"cname", zarrBloscCompressor},
                            {"clevel", zarrBloscLevel},
                            {"shuffle", "shuffle"},
                            {"typesize", static_cast<int>(sizeInBytes(type))},
                            {"blocksize", 0}};
    const char* const order = array["dtype"].toString().startsWith('>') ? "big" : "little";
    return {{"zarr_format", 3},
            {"node_type", "array"},
            {"shape", array["shape"]},
            {"data_type", QString::fromUtf8(nameOf(type))},
            {"chunk_grid", named("regular", {{"chunk_shape", array["chunks"]}})},
            {"chunk_key_encoding", named("v2", {{"separator", "/"}})},
            {"fill_value", 0},
            {"codecs", QJsonArray{named("bytes", {{"endian", order}}), named("blosc", blosc)}},
            {"dimension_names", names}};
}

} // namespace

ZarrLabelLayout::ZarrLabelLayout(const QString& path)
    : name_(QFileInfo(QDir::cleanPath(path)).fileName()), groupPath_(QFileInfo(QDir::cleanPath(path)).absolutePath()),
      image_(imageAroundLabels(groupPath_)) {
    if (const StorePath folder = onFileSystem(groupPath_); isZarrFolder(folder)) group_ = ZarrNodes(folder).root();
    const std::vector<AxisRole> roles = placeZarrLevel(image_, 0, grid_);
    const auto isSpace = [](AxisRole role) { return role <= AxisRole::Z; };
    const auto space = std::ranges::find_if(roles, isSpace);
    if (roles.end() - space < 2 || !std::all_of(space, roles.end(), isSpace) ||
        !std::is_sorted(roles.begin(), space, std::greater()))
        throw Error("the image's axes are not in the order of time, channel and space; write the labels as a Zarr of "
                    "their own");
    const auto has = [&](AxisRole role) { return std::ranges::count(roles, role) > 0; };
    axes_ = {has(AxisRole::Time), has(AxisRole::Channel), roles.end() - space == 3};

    const int fastest = static_cast<int>(roles.back()), next = static_cast<int>(roles[roles.size() - 2]);
    const glm::ivec3 order(fastest, next, 3 - fastest - next);
    for (int index = 0; index < image_.levelCount(); ++index) {
        VolumeInfo level;
        placeZarrLevel(image_, index, level);
        VolumeInfo& stored = levels_.emplace_back(level);
        for (int axis = 0; axis < 3; ++axis) {
            stored.size[axis] = level.size[order[axis]];
            stored.worldFromVoxel[axis] = level.worldFromVoxel[order[axis]];
        }
    }
}

std::map<QString, QJsonObject> ZarrLabelLayout::metadataOf(VolumeInfo& labels) const {
    const ZarrNode& image = image_.group();
    const QJsonObject model = image.ome().value("multiscales")[0].toObject();
    std::map<QString, QJsonObject> files;
    QJsonArray datasets;
    for (const QJsonValue level : model["datasets"].toArray()) {
        QJsonObject dataset = level.toObject();
        const QString key = QString::number(datasets.size());
        const QJsonObject array = zarrArrayMetadata(labels, axes_, levels_[datasets.size()].size);
        if (image.version == 2) files[key + "/.zarray"] = array;
        if (image.version == 3) files[key + "/zarr.json"] = asZarr3Array(array, labels.type, model["axes"].toArray());
        dataset["path"] = key;
        datasets.append(dataset);
    }
    QJsonObject multiscale{{"name", name_}, {"type", "nearest"}, {"datasets", datasets}};
    for (const char* const key : {"version", "axes", "coordinateTransformations"})
        if (model.contains(key)) multiscale[key] = model[key];

    QJsonObject ome{{"multiscales", QJsonArray{multiscale}}}, unused;
    addImageLabel(labels, ome, unused);
    QJsonObject imageLabel = ome["image-label"].toObject();
    imageLabel["source"] = QJsonObject{{"image", "../../"}};
    imageLabel["version"] = model["version"]; // which removes it, if the version stands elsewhere
    ome["image-label"] = imageLabel;
    files.merge(zarrGroupFilesLike(image, {}, ome));
    if ((image.folder / ".zmetadata").exists())
        labels.warnings.emplace_back(
            "the image's consolidated metadata do not list the labels; consolidate them again");
    return files;
}

void ZarrLabelLayout::enlist() const {
    QJsonObject ome = group_.ome();
    QJsonArray names = ome["labels"].toArray();
    if (names.contains(name_)) return;
    names.append(name_);
    ome["labels"] = names;
    for (const auto& [key, json] : zarrGroupFilesLike(image_.group(), group_.attributes, ome))
        writeFile(groupPath_ + '/' + key, zarrJsonOf(json));
}

} // namespace voxray
