#include "app/files/blame.hpp"
#include "app/files/picture_file.hpp"
#include "app/files/text_file.hpp"
#include "app/formats/placement.hpp"
#include "app/options/setting.hpp"
#include "app/scans/opened_scan.hpp"
#include "app/scene/calculation.hpp"
#include "app/scene/json_values.hpp"
#include "app/scene/properties.hpp"
#include "app/scene/scene_file.hpp"
#include "app/scene/scene_format.hpp"
#include "render/defaults/framing.hpp"
#include "render/defaults/presets.hpp"
#include "render/panes.hpp"

#include <QLocale>

#include <map>

namespace voxray {
namespace {

bool isPng(const QString& path) {
    return path.endsWith(".png", Qt::CaseInsensitive);
}

QString flagTextOf(const QJsonValue& value) {
    if (value.isDouble()) return QString::number(value.toDouble(), 'g', QLocale::FloatingPointShortest);
    QStringList parts;
    for (const auto& part : value.toArray()) parts.append(flagTextOf(part));
    return value.isArray() ? parts.join(',') : value.toString();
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
    SceneReader(const QString& path, DeviceSupply device, const Allowance& allowance, Relocations relocations,
                Progress progress)
        : path_(path), folder_(folderOf(path)), device_(std::move(device)), allowance_(allowance),
          relocations_(std::move(relocations)), progress_(std::move(progress)) {}

    OpenedScene read() {
        QJsonObject object =
            versionedObject(parseJson(isPng(path_) ? sceneInPng(path_) : readTextFile(path_)).object(), sceneVersion);
        object.remove("version");
        const std::vector<QJsonObject> volumes = takeObjects(object, "volumes", maxVolumes);
        const std::vector<QJsonObject> keyframes = takeObjects(object, "keyframes", maxKeyframes);
        if (volumes.empty()) throw Error(R"(it has no list of "volumes", so it is no scene)");
        // All are sought before any is read, so that the user is not asked after each long wait.
        std::vector<Request> requests;
        requests.reserve(volumes.size());
        for (const QJsonObject& volume : volumes) requests.push_back(requestOf(volume));
        for (Request& request : requests) {
            request.options.progress = partOf(progress_, sources_.size(), requests.size());
            request.options.allowance = allowance_;
            sources_.push_back(request.expression  ? computed(request)
                               : request.scanFlags ? reconstructed(request)
                                                   : openSource(request.paths, request.options));
            allowance_ = allowance_.besides(sources_.back()->volume);
        }
        Scene scene = sceneFrom(object);
        for (const QJsonObject& keyframe : keyframes) scene.keyframes.push_back(sceneFrom(keyframe));
        notices_.removeDuplicates();
        return {scene, notices_ + noticesOf(scene.layers)};
    }

private:
    struct Request {
        QStringList paths;
        OpenOptions options;
        std::optional<QString> expression;
        std::vector<QJsonObject> operands;
        std::optional<ScanFlags> scanFlags;
    };

    QString located(const QString& written) const {
        QString path = QDir::cleanPath(folder_.absoluteFilePath(written));
        if (relocations_.contains(path)) return relocations_[path];
        QStringList places{path};
        for (auto moved = relocations_.begin(); moved != relocations_.end(); ++moved)
            places.append(QFileInfo(*moved).dir().filePath(QFileInfo(moved.key()).dir().relativeFilePath(path)));
        places.append(folder_.absoluteFilePath(QString(written).replace('\\', '/')));
        for (const QString& place : places)
            if (QFileInfo::exists(place)) return place;
        throw VolumeMissing(path_ + ": its volume \"" + written +
                                "\" is missing; put it back, or open the scene in the window to look for it",
                            path);
    }

    QStringList pathsFrom(const QJsonValue& listed) const {
        if (!listed.isArray() && !listed.isString()) throw Error(R"(a volume has no list of "paths")");
        QStringList paths;
        for (const auto& path : listed.isArray() ? listed.toArray() : QJsonArray({listed}))
            paths.append(located(underKey("paths", [&] { return stringFromJson(path); })));
        return paths;
    }

    ScanFlags scanFlagsFrom(const QJsonObject& object) const {
        ScanFlags flags;
        for (auto entry = object.begin(); entry != object.end(); ++entry)
            if (entry.value() != false)
                flags[entry.key()] = namesFile(entry.key()) ? located(entry->toString()) : flagTextOf(entry.value());
        return flags;
    }

    std::shared_ptr<const Source> reconstructed(const Request& request) const {
        Options options = underKey("reconstruct", [&] { return optionsOfScan(request.paths, *request.scanFlags); });
        options.input = {.raw = request.options.raw, .series = request.options.series, .allowance = allowance_};
        const Volume volume = correctedBy(request.options, reconstructScan(options, device_, request.options.progress));
        return std::make_shared<const Source>(Source{.paths = request.paths,
                                                     .options = watched(request.options, {}),
                                                     .volume = volume,
                                                     .scanFlags = request.scanFlags});
    }

    Request requestOf(QJsonObject volume) {
        Request request;
        if (volume.contains("expression")) {
            request.expression = underKey("expression", [&] { return stringFromJson(volume.take("expression")); });
            request.operands = takeObjects(volume, "operands", maxLayers);
        } else {
            request.paths = pathsFrom(volume.take("paths"));
        }
        if (volume.contains("reconstruct"))
            request.scanFlags = scanFlagsFrom(withLowerCaseKeys(volume.take("reconstruct").toObject()));
        Options options;
        // A volume's own unit is saved here too, and may be no length, which the flag would refuse.
        if (volume.contains("unit"))
            options.input.unit =
                lengthUnit(underKey("unit", [&] { return stringFromJson(volume.take("unit")); })).symbol;
        for (const Setting& setting : settings())
            if (setting.group == SettingGroup::Input && volume.contains(setting.name))
                underKey(setting.name, [&] { setting.apply(options, flagTextOf(volume.take(setting.name))); });
        passOver(volume);
        request.options = options.input;
        return request;
    }

    std::shared_ptr<const Source> computed(const Request& request) {
        if (sources_.empty()) throw Error("an expression must come after the volumes that it uses");
        std::vector<Operand> operands;
        for (QJsonObject object : request.operands) {
            const QString name = object.take("name").toString();
            if (!isInputName(name.toStdString()) || std::ranges::count(operands, name, &Operand::name) > 0)
                throw Error(R"("operands": each needs a "name" of its own, such as "a")");
            operands.push_back({name, underKey("operands", [&] { return layerFrom(object); })});
        }
        return underKey("expression",
                        [&] { return computedSource(*request.expression, operands, request.options, device_); });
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
        for (const QJsonObject& layer : takeObjects(object, "layers", maxLayers)) layers.push_back(layerFrom(layer));
        Scene scene{.layers = layers.empty() ? withSources({}, sources_) : layers};
        // What the file leaves out is chosen as for a volume that is opened.
        if (!object.contains("view") && !object.contains("azimuth") && !object.contains("elevation"))
            scene.camera = openingView(scene.layers.front().placed());
        scene.slices = framingSlices(scene);
        setProperties(scene, allSceneProperties(), object);
        if (!object.contains("curve-reach") && !scene.curved.sweep.points.empty())
            scene.curved.sweep.reach = fullReachOf(scene);
        if (object.contains("distance")) return scene;
        const Camera framed = framingVisible(scene, 4.0 / 3);
        scene.camera.distance = framed.distance;
        if (!object.contains("target")) scene.camera.target = framed.target;
        return scene;
    }

    QString path_;
    QDir folder_;
    DeviceSupply device_;
    Allowance allowance_;
    Relocations relocations_;
    Progress progress_;
    std::vector<std::shared_ptr<const Source>> sources_;
    std::map<std::tuple<int, LayerKind, int>, Layer> freshLayers_;
    QStringList notices_;
};

} // namespace

bool holdsScene(const QString& path) {
    return isPng(path) ? !sceneInPng(path).isEmpty() : namesSceneFile(path);
}

bool namesSceneFile(const QString& path) {
    const bool isZarr = QFileInfo(path).fileName().compare("zarr.json", Qt::CaseInsensitive) == 0;
    return path.endsWith(".voxray", Qt::CaseInsensitive) || (path.endsWith(".json", Qt::CaseInsensitive) && !isZarr);
}

bool namesScene(const QStringList& paths) {
    return paths.size() == 1 && holdsScene(paths.front());
}

OpenedScene readScene(const QString& path, const DeviceSupply& device, const Allowance& allowance,
                      const Relocations& relocations, const Progress& progress) {
    try {
        return SceneReader(path, device, allowance, relocations, progress).read();
    } catch (const VolumeMissing&) {
        throw;
    } catch (const Error& error) {
        throw Error(path.toStdString() + ": " + error.what());
    }
}

} // namespace voxray
