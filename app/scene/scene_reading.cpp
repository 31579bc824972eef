#include "app/files/picture_file.hpp"
#include "app/files/text_file.hpp"
#include "app/files/transfer_function_file.hpp"
#include "app/formats/blame.hpp"
#include "app/formats/placement.hpp"
#include "app/options/setting.hpp"
#include "app/scene/calculation.hpp"
#include "app/scene/json_values.hpp"
#include "app/scene/picture_scene.hpp"
#include "app/scene/properties.hpp"
#include "app/scene/scene_file.hpp"
#include "app/scene/scene_format.hpp"
#include "app/scene/scene_migration.hpp"
#include "app/scene/scene_names.hpp"
#include "app/scene/stored_volumes.hpp"
#include "render/defaults/framing.hpp"
#include "render/defaults/presets.hpp"
#include "render/panes.hpp"

#include <map>
#include <set>

namespace voxray {
namespace {

bool isPng(const QString& path) {
    return path.endsWith(".png", Qt::CaseInsensitive);
}

/// Removes a list of objects, and returns them with their keys in lower case. A lone object is a list of one.
std::vector<QJsonObject> takeObjects(QJsonObject& owner, const QString& key, qsizetype most) {
    const QJsonValue value = owner.take(key);
    if (value.isUndefined() || value.isNull()) return {};
    return underKey(key, [&] {
        const QJsonArray listed = value.isArray() ? value.toArray() : QJsonArray({value});
        if (listed.size() > most) throw UsageError(QString("expected at most %1").arg(most));
        std::vector<QJsonObject> objects;
        for (const auto& entry : listed) {
            if (!entry.isObject()) throw UsageError("expected a list of objects, such as [{…}, {…}]");
            objects.push_back(withLowerCaseKeys(entry.toObject()));
        }
        return objects;
    });
}

class SceneReader {
public:
    SceneReader(QString path, DeviceSupply device, const Allowance& allowance, Progress progress)
        : path_(std::move(path)), device_(std::move(device)), allowance_(allowance), progress_(std::move(progress)) {}

    OpenedScene read(const Relocations& relocations, const Replacements& replacements) {
        QJsonObject object = versionedObject(
            isPng(path_) ? sceneOfPicture(path_) : parseJson(readTextFile(path_)).object(), sceneVersion);
        statesVersion_ = object.contains("version");
        isOfVersion1_ = object.take("version").toInt(1) == 1;
        const std::vector<QJsonObject> volumes = takeObjects(object, "volumes", maxVolumes);
        const std::vector<QJsonObject> keyframes = takeObjects(object, "keyframes", maxKeyframes);
        if (volumes.empty()) throw Error(R"(it has no list of "volumes", so it is no scene)");
        openVolumes(volumes, relocations, replacements);
        Scene scene = sceneFrom(object);
        for (const QJsonObject& keyframe : keyframes) scene.keyframes.push_back(sceneFrom(keyframe));
        notices_.removeDuplicates();
        return {scene, notices_ + noticesOf(scene.layers)};
    }

private:
    void openVolumes(const std::vector<QJsonObject>& volumes, const Relocations& relocations,
                     const Replacements& replacements) {
        std::vector<StoredVolume> inFiles;
        for (const QJsonObject& volume : volumes)
            if (!volume.contains("expression")) inFiles.push_back(storedVolumeFrom(volume));
        StoredVolumes stored(path_, std::move(inFiles), relocations, replacements);
        for (std::size_t opened = 0; const QJsonObject& volume : volumes) {
            const Progress progress = partOf(progress_, sources_.size(), volumes.size());
            const auto [source, isOwn, segment] = volume.contains("expression")
                                                      ? computed(volume, progress)
                                                      : stored.open(opened++, allowance_, progress, device_);
            if (!isOwn) foreign_.insert(source.get());
            sources_.push_back(source);
            formerVolumes_.push_back({source, segment});
            allowance_ = allowance_.besides(source->volume);
        }
        notices_ += stored.notices();
    }

    StoredVolume storedVolumeFrom(QJsonObject volume) {
        // Typed without a version, a lone folder means its image, and not a segmentation that once outranked it.
        const bool wasChosen =
            statesVersion_ || volume.contains("series") || volume.value("paths").toArray().size() > 1;
        StoredVolume stored{.isOfVersion1 = isOfVersion1_ && wasChosen};
        if (volume.contains("fingerprint")) {
            stored.fingerprint = underKey("fingerprint", [&] { return stringFromJson(volume.take("fingerprint")); });
        } else {
            const QJsonValue listed = volume.take("paths");
            if (!listed.isArray() && !listed.isString()) throw Error(R"(a volume has no list of "paths")");
            for (const auto& path : listed.isArray() ? listed.toArray() : QJsonArray({listed}))
                stored.writtenPaths.append(underKey("paths", [&] { return stringFromJson(path); }));
        }
        if (volume.contains("reconstruct")) stored.scanFlags = withLowerCaseKeys(volume.take("reconstruct").toObject());
        stored.options = inputOptionsFrom(volume);
        return stored;
    }

    OpenOptions inputOptionsFrom(QJsonObject volume) {
        Options options;
        // A volume's own unit is saved here too, and may be no length, which the flag would refuse.
        if (volume.contains("unit"))
            options.input.unit =
                lengthUnit(underKey("unit", [&] { return stringFromJson(volume.take("unit")); })).symbol;
        for (const Setting& setting : settings())
            if (setting.group == SettingGroup::Input && volume.contains(setting.name))
                underKey(setting.name, [&] { setting.apply(options, flagTextOf(volume.take(setting.name))); });
        passOver(volume);
        return options.input;
    }

    OpenedVolume computed(QJsonObject volume, const Progress& progress) {
        const QString expression = underKey("expression", [&] { return stringFromJson(volume.take("expression")); });
        if (sources_.empty()) throw Error("an expression must come after the volumes that it uses");
        std::vector<Operand> operands;
        bool isOwn = true;
        for (QJsonObject object : takeObjects(volume, "operands", maxLayers)) {
            const QString name = object.take("name").toString();
            if (!isInputName(name.toStdString()) || std::ranges::count(operands, name, &Operand::name) > 0)
                throw Error(R"("operands": each needs a "name" of its own, such as "a")");
            operands.push_back({name, underKey("operands", [&] { return layerFrom(object); })});
            isOwn = isOwn && !foreign_.contains(operands.back().layer.source.get());
        }
        OpenOptions options = watched(inputOptionsFrom(volume), progress);
        options.allowance = allowance_;
        return {underKey("expression", [&] { return computedSource(expression, operands, options, device_); }), isOwn};
    }

    void passOver(const QJsonObject& rest) {
        for (const QString& key : rest.keys().mid(0, 5))
            notices_.append(QFileInfo(path_).fileName() + ": the unknown key \"" + key.left(40) + "\" is passed over");
    }

    template <class Owner>
    void setProperties(Owner& owner, const std::vector<Property<Owner>>& properties, QJsonObject object) {
        for (const Property<Owner>& property : properties)
            if (object.contains(property.name))
                underKey(property.name, [&] { property.set(owner, object.take(property.name)); });
        passOver(object);
    }

    Layer layerFrom(QJsonObject object) {
        const auto indexAt = [&](const QString& key, double most) {
            if (!object.contains(key)) return 0;
            const Bounds fromOne{1, most};
            return underKey(key, [&] { return wholeNumberFromJson(object.take(key), fromOne) - 1; });
        };
        const int volume = indexAt("volume", static_cast<double>(sources_.size())), channel = indexAt("channel", 1e9);
        const LayerKind kind = object.contains("kind")
                                   ? underKey("kind", [&] { return layerKindFromJson(object.take("kind")); })
                                   : LayerKind::Values;
        // Keyframes name the same fields again and again.
        Layer& fresh = freshLayers_[{volume, kind, channel}];
        if (!fresh.field) fresh = layerOf(sources_[volume], kind, channel, stage(progress_, 1, 1));

        if (foreign_.contains(sources_[volume].get())) takeNamesOfLayer(object);
        Layer layer = fresh;
        const QJsonValue preset = object.take("preset");
        const bool isCustom = preset.isUndefined() || preset.isNull() || preset == "";
        if (!isCustom) layer = withPreset(layer, underKey("preset", [&] { return presetFrom(preset.toString()); }));
        if (isCustom && object.contains("points")) layer.preset.clear();
        setProperties(layer, layerProperties(), object);
        return layer;
    }

    Scene sceneFrom(QJsonObject object) {
        std::vector<Layer> layers;
        std::vector<QJsonObject> listed = takeObjects(object, "layers", maxLayers);
        if (isOfVersion1_) migrateLayerKeys(listed, object, formerVolumes_);
        layers.reserve(listed.size());
        for (const QJsonObject& layer : listed) layers.push_back(layerFrom(layer));
        Scene scene{.layers = layers.empty() ? withSources({}, sources_) : layers};
        // What the file leaves out is chosen as for a volume that is opened.
        if (!object.contains("view") && !object.contains("azimuth") && !object.contains("elevation"))
            scene.camera = openingView(scene.layers.front().placed());
        scene.slices = framingSlices(scene);
        scene.secondsPerTimepoint = timeStepOf(scene.layers);
        setProperties(scene, allSceneProperties(), object);
        if (isOfVersion1_) migrateLooks(scene, notices_);
        if (isOfVersion1_ && object.contains("target") && object.contains("crosshair")) migrateView(scene, notices_);
        if (!object.contains("curve-reach") && !scene.curved.sweep.points.empty())
            scene.curved.sweep.reach = fullReachOf(scene);
        if (object.contains("distance")) return scene;
        const Camera framed = framingVisible(scene, 4.0 / 3);
        scene.camera.distance = framed.distance;
        if (!object.contains("target")) scene.camera.target = framed.target;
        return scene;
    }

    QString path_;
    bool statesVersion_ = false;
    bool isOfVersion1_ = false;
    std::vector<FormerVolume> formerVolumes_;
    DeviceSupply device_;
    Allowance allowance_;
    Progress progress_;
    std::vector<std::shared_ptr<const Source>> sources_;
    std::set<const Source*> foreign_; ///< in place of those that the scene's names belong to
    std::map<std::tuple<int, LayerKind, int>, Layer> freshLayers_;
    QStringList notices_;
};

} // namespace

bool holdsScene(const QString& path) {
    return isPng(path) ? !sceneInPng(path).isEmpty() : namesSceneFile(path);
}

bool namesSceneFile(const QString& path) {
    const bool isZarr = QFileInfo(path).fileName().compare("zarr.json", Qt::CaseInsensitive) == 0;
    const bool isTransfer = path.endsWith(".vp.json", Qt::CaseInsensitive); // Slicer's
    return path.endsWith(".voxray", Qt::CaseInsensitive) ||
           (path.endsWith(".json", Qt::CaseInsensitive) && !isZarr && !isTransfer);
}

bool namesScene(const QStringList& paths) {
    return !paths.isEmpty() && holdsScene(paths.front()) && std::none_of(paths.begin() + 1, paths.end(), holdsScene);
}

OpenedScene readScene(const QString& path, const DeviceSupply& device, const Allowance& allowance,
                      const Relocations& relocations, const Progress& progress, const Replacements& replacements) {
    try {
        if (holdsTransfer(path))
            throw Error("it is a transfer function, not a scene; give it with --tf, or drop it on the window");
        return SceneReader(path, device, allowance, progress).read(relocations, replacements);
    } catch (const VolumeMissing&) {
        throw;
    } catch (const Error& error) {
        throw Error(path.toStdString() + ": " + error.what());
    }
}

} // namespace voxray
