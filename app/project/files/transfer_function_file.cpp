#include "app/project/files/transfer_function_file.hpp"

#include "app/formats/blame.hpp"
#include "app/project/appearance.hpp"
#include "app/project/defaults/presets.hpp"
#include "app/project/files/foreign_transfer.hpp"
#include "app/project/files/text_file.hpp"
#include "app/project/settings/json_values.hpp"

namespace voxray {
namespace {

constexpr int transferFileVersion = 1;

Layer withOwnTransfer(Layer layer, const QJsonObject& written) {
    const QJsonObject object = versionedObject(written, transferFileVersion);
    if (!object["points"].isArray())
        throw Error(R"(it has no list of "points"; expected {"points": [[value, r, g, b, opacity], ...]})");
    layer = withTransfer(std::move(layer), transferFromJson(object["points"]));
    const auto readIfGiven = [&](const QString& key, auto read) {
        if (object.contains(key)) underKey(key, [&] { read(object[key]); });
    };
    readIfGiven("gradient",
                [&](const QJsonValue& value) { layer.appearance.gradientOpacity = gradientFromJson(value); });
    readIfGiven("opacity", [&](const QJsonValue& value) {
        layer.appearance.density = numberFromJson(value, {leastDensity, mostDensity});
    });
    readIfGiven("slice-range",
                [&](const QJsonValue& value) { layer.appearance.window = rangeFromJson(value, layer.field().get()); });
    return layer;
}

} // namespace

Layer withTransferFile(Layer layer, const QString& path) {
    return blaming(path, [&] {
        const QString text = readTextFile(path);
        if (path.endsWith(".vp", Qt::CaseInsensitive)) return withSlicerProperty(std::move(layer), text);
        const QJsonDocument document = parseJson(text);
        if (document.array().size() > 1 && document[0].isObject())
            throw Error("it holds several of ParaView's presets; export the one that you want");
        const QJsonObject object = withLowerCaseKeys(document.isArray() ? document[0].toObject() : document.object());
        if (object.contains("volumeproperties"))
            return withSlicerProperties(std::move(layer), object["volumeproperties"].toArray());
        return object.contains("rgbpoints") ? withParaViewPreset(std::move(layer), object)
                                            : withOwnTransfer(std::move(layer), object);
    });
}

bool holdsTransfer(const QString& path) {
    if (!path.endsWith(".json", Qt::CaseInsensitive)) return path.endsWith(".vp", Qt::CaseInsensitive);
    try {
        const QJsonDocument document = parseJson(readTextFile(path));
        const QJsonObject object = withLowerCaseKeys(document.object());
        return document.isArray() || object.contains("points") || object.contains("rgbpoints") ||
               object.contains("volumeproperties");
    } catch (const Error&) {
        return path.endsWith(".vp.json", Qt::CaseInsensitive); // whoever reads it next says what is wrong
    }
}

void writeTransferFile(const Layer& layer, const QString& path) {
    const Appearance& appearance = layer.appearance;
    writeTextFile(
        path, readableJson({{"version", transferFileVersion},
                            {"points", jsonOf(hasCurve(layer) ? appearance.transfer : transferOf(layer))},
                            {"gradient", jsonOf(appearance.gradientOpacity)},
                            {"opacity", appearance.density},
                            {"slice-range", jsonOf(appearance.window ? appearance.window : appearance.greyRange)}}));
}

} // namespace voxray
