#include "app/files/text_file.hpp"
#include "app/scene/input_files.hpp"
#include "app/scene/json_values.hpp"
#include "app/scene/properties.hpp"
#include "app/scene/scene_file.hpp"
#include "app/scene/scene_format.hpp"

namespace voxray {
namespace {

template <class Owner>
QJsonObject jsonOfProperties(const Owner& owner, const std::vector<Property<Owner>>& properties) {
    QJsonObject object;
    for (const Property<Owner>& property : properties) object.insert(property.name, property.get(owner));
    return object;
}

/// From 1.
int numberOf(const Source& source, const std::vector<const Source*>& sources) {
    return static_cast<int>(std::ranges::find(sources, &source) - sources.begin()) + 1;
}

/// A layer without its look.
QJsonObject jsonOfOperand(const Operand& operand, const std::vector<const Source*>& sources) {
    const QJsonObject all = jsonOfProperties(operand.layer, layerProperties());
    QJsonObject object{{"name", operand.name}, {"volume", numberOf(*operand.layer.source, sources)}};
    for (const char* key : {"kind", "channel", "hide", "move", "turn", "mirror", "scale"}) object.insert(key, all[key]);
    return object;
}

/// A volume's keys are its input flags, with their text.
QJsonObject jsonOfSource(const Source& source, const QDir& folder, const std::vector<const Source*>& sources) {
    QJsonArray paths;
    for (const QString& path : source.paths) paths.append(relativePathFrom(folder, path));
    // All are named, so that a new option does not compile until it has been thought of here.
    const auto& [raw, progress, series, mayAsk, wantsEachSeries, spacing, unit, staysOnDisk, slicesAreViews, allowance,
                 picked] = source.options;
    QJsonObject object{{"paths", paths}};
    if (!source.expression.isEmpty()) {
        QJsonArray operands;
        for (const Operand& operand : source.operands) operands.append(jsonOfOperand(operand, sources));
        object = {{"expression", source.expression}, {"operands", operands}};
    }
    if (source.scanFlags) {
        QJsonObject flags;
        for (auto flag = source.scanFlags->begin(); flag != source.scanFlags->end(); ++flag)
            flags.insert(flag.key(), flag->isEmpty()         ? QJsonValue(true)
                                     : namesFile(flag.key()) ? relativePathFrom(folder, *flag)
                                                             : *flag);
        object.insert("reconstruct", flags);
    }
    if (series) object.insert("series", *series);
    if (spacing) object.insert("spacing", jsonOfVector(*spacing));
    if (unit) object.insert("unit", QString::fromStdString(*unit));
    if (raw.size) object.insert("raw-size", jsonOfVector(*raw.size));
    if (raw.type) object.insert("raw-type", QString::fromUtf8(nameOf(*raw.type)));
    if (raw.spacing) object.insert("raw-spacing", jsonOfVector(*raw.spacing));
    if (raw.bigEndian) object.insert("raw-endian", *raw.bigEndian ? "big" : "little");
    if (raw.headerBytes) object.insert("raw-offset", *raw.headerBytes);
    return object;
}

QJsonObject jsonOfScene(const Scene& scene, const std::vector<const Source*>& sources) {
    QJsonArray layers, keyframes;
    for (const Layer& layer : scene.layers) {
        QJsonObject object = jsonOfProperties(layer, layerProperties());
        object.insert("volume", numberOf(*layer.source, sources));
        object.insert("preset", QString::fromStdString(layer.preset));
        layers.append(object);
    }
    for (const Scene& keyframe : scene.keyframes) keyframes.append(jsonOfScene(keyframe, sources));
    QJsonObject object = jsonOfProperties(scene, allSceneProperties());
    object.insert("layers", layers);
    if (!keyframes.isEmpty()) object.insert("keyframes", keyframes);
    return object;
}

} // namespace

QJsonObject sceneJson(const Scene& scene, const QString& holderPath) {
    const std::vector<const Source*> sources = sourcesOf(scene);
    QJsonObject object = jsonOfScene(scene, sources);
    if (std::ssize(sources) > maxVolumes)
        throw Error("a scene can hold at most 256 volumes, with those that its expressions use; remove some layers");
    QJsonArray volumes;
    for (const Source* source : sources) volumes.append(jsonOfSource(*source, folderOf(holderPath), sources));
    object.insert("volumes", volumes);
    object.insert("version", sceneVersion);
    return object;
}

QByteArray sceneText(const Scene& scene, const QString& holderPath) {
    return readableJson(sceneJson(scene, holderPath));
}

} // namespace voxray
