#include "app/scene/source.hpp"

#include "app/files/blame.hpp"
#include "app/files/label_names.hpp"
#include "app/formats/placement.hpp"
#include "compute/volume/label_map.hpp"
#include "compute/volume/radiolarian.hpp"
#include "render/defaults/layers.hpp"

#include <QDir>

#include <set>

namespace voxray {
namespace {

Layer attributed(Layer layer, const std::shared_ptr<const Source>& source) {
    layer.source = source;
    const bool isOneOfSeveral = source->volume.info.channels > 1 && layer.kind != LayerKind::Colour;
    layer.name = (isOneOfSeveral ? QString("Channel %1").arg(layer.channel + 1) : source->name()).toStdString();
    if (layer.kind == LayerKind::Labels && source->paths.size() == 1)
        layer.labels = std::make_shared<const std::vector<Label>>(withNamesBeside(source->path(), *layer.labels));
    return layer;
}

} // namespace

QString pathStandingFor(const QStringList& paths) {
    if (paths.isEmpty()) return {};
    const QFileInfo first(paths.front());
    return paths.size() > 2 ? first.absolutePath() : QDir::cleanPath(first.absoluteFilePath());
}

QString Source::path() const {
    if (scanFlags && paths.isEmpty()) return scanFlags->value("geometry");
    return operands.empty() ? pathStandingFor(paths) : operands.front().layer.source->path();
}

QString Source::name() const {
    if (!expression.isEmpty()) return expression.simplified().left(200);
    if (scanFlags) return QFileInfo(path()).baseName() + " (reconstructed)";
    return paths.isEmpty() ? "Radiolarian (sample)" : QFileInfo(path()).fileName();
}

bool Source::isMadeFrom(const Source& other) const {
    std::vector<const Source*> sources;
    listSource(*this, sources);
    return &other != this && std::ranges::count(sources, &other) > 0;
}

void listSource(const Source& source, std::vector<const Source*>& sources) {
    if (std::ranges::count(sources, &source) > 0) return;
    for (const Operand& operand : source.operands) listSource(*operand.layer.source, sources);
    sources.push_back(&source);
}

std::shared_ptr<const Source> openSource(const QStringList& paths, const OpenOptions& options) {
    Source source{.options = options,
                  .volume = paths.isEmpty() ? correctedBy(options, radiolarian()) : openVolume(paths, options)};
    source.options.progress = {};
    source.options.mayAsk = false;
    for (const QString& path : paths) source.paths.append(QDir::cleanPath(QFileInfo(path).absoluteFilePath()));
    return std::make_shared<const Source>(std::move(source));
}

std::vector<std::shared_ptr<const Source>> openSources(const QStringList& paths, const OpenOptions& options) {
    try {
        return {openSource(paths, options)};
    } catch (const SeparateVolumes&) {
        if (paths.size() > maxChannelLayers) throw;
    }
    std::vector<std::shared_ptr<const Source>> sources;
    OpenOptions each = options;
    each.mayAsk = false;
    for (const QString& path : paths) {
        each.progress = partOf(options.progress, sources.size(), paths.size());
        try {
            each.allowance = each.allowance.besides(sources.emplace_back(openSource({path}, each))->volume);
        } catch (const RawLayoutNeeded& error) {
            throw Error(error.what()); // a layout is asked for one file at a time
        }
    }
    return sources;
}

Layer layerOf(const std::shared_ptr<const Source>& source, LayerKind kind, int channel, const Progress& progress) {
    return blaming(source->name(),
                   [&] { return attributed(layerOf(source->volume, kind, channel, progress), source); });
}

double scaleToJoin(const VolumeInfo& volume, std::span<const Layer> layers) {
    if (layers.empty()) return 1;
    const auto metresOf = [](const VolumeInfo& info) { return lengthUnit(QString::fromStdString(info.unit)).metres; };
    const std::optional<double> own = metresOf(volume), theirs = metresOf(layers.front().field->volume.info);
    return own && theirs ? *own / *theirs * layers.front().placement.scale : 1;
}

std::vector<Layer> withSources(std::vector<Layer> layers, std::vector<std::shared_ptr<const Source>> sources,
                               const Progress& progress) {
    // An atlas goes over its scan, in whichever order the two were picked.
    if (layers.empty() && sources.size() > 1)
        std::stable_partition(sources.begin(), sources.end(),
                              [](const auto& source) { return !looksLikeLabels(*fieldOf(source->volume)); });
    for (std::size_t index = 0; index < sources.size(); ++index) {
        const Volume& volume = sources[index]->volume;
        const double scale = scaleToJoin(volume.info, layers);
        for (Layer& layer : layersOf(volume, layers.size(), partOf(progress, index, sources.size()))) {
            layer.placement.scale = scale;
            layers.push_back(attributed(std::move(layer), sources[index]));
        }
        if (layers.size() > maxLayers) throw Error("a scene can have at most 64 layers; remove some");
    }
    return layers;
}

Layer reinterpreted(const Layer& layer, LayerKind kind, int channel) {
    if (layer.kind == kind && layer.channel == channel) return layer;
    Layer fresh = layerOf(layer.source, kind, channel);
    fresh.placement = layer.placement;
    fresh.isCut = layer.isCut;
    fresh.cleanups = layer.cleanups;
    // Pieces were found by values, which now mean something else.
    std::erase_if(fresh.cleanups, [](const Cleanup& step) { return std::holds_alternative<Sieve>(step); });
    return fresh;
}

QStringList noticesOf(std::span<const Layer> layers) {
    QStringList notices;
    std::set<const Source*> told;
    for (const Layer& layer : layers) {
        if (!told.insert(layer.source.get()).second) continue;
        const auto tell = [&](const QString& notice) { notices.append(layer.source->name() + ": " + notice); };
        const VolumeInfo& volume = layer.source->volume.info;
        for (const std::string& warning : volume.warnings) tell(QString::fromStdString(warning));
        if (volume.channels > maxChannelLayers)
            tell(QString("it has %1 channels, so one is shown at a time").arg(volume.channels));
        if (volume.channels == 1 && layer.field->summary.range.width() == 0)
            tell("no two voxels shown differ in value");
    }
    return notices;
}

QString unitOf(const Scene& scene) {
    return scene.layers.empty() ? QString() : QString::fromStdString(scene.layers.front().field->volume.info.unit);
}

} // namespace voxray
