#include "app/scene/source.hpp"

#include "app/files/blame.hpp"
#include "app/formats/label_table.hpp"
#include "app/formats/placement.hpp"
#include "compute/volume/label_evidence.hpp"
#include "compute/volume/label_map.hpp"
#include "compute/volume/padding.hpp"
#include "compute/volume/radiolarian.hpp"
#include "render/defaults/layers.hpp"

#include <QDir>

#include <set>

namespace voxray {
namespace {

using Sources = std::vector<std::shared_ptr<const Source>>;

/// `isAmongOthers` if there are other sources, whose channels may be called the same.
std::string layerNameOf(const Layer& layer, bool isAmongOthers) {
    const VolumeInfo& info = layer.source->volume.info;
    std::string file = layer.source->name().toStdString();
    if (layer.kind == LayerKind::Colour) return file;
    const std::string
        stated =
            QString::fromStdString(info.semantics.channel(layer.channel).name).simplified().left(100).toStdString(),
        number = std::to_string(layer.channel + 1);
    if (info.channels == 1) return stated.empty() || layer.labels ? file : file + ": " + stated;
    const std::string channel = !stated.empty() ? stated : layer.labels ? "Layer " + number : "Channel " + number;
    return isAmongOthers || layer.labels ? file + ": " + channel : channel;
}

Layer attributed(Layer layer, const std::shared_ptr<const Source>& source, bool isAmongOthers = false) {
    layer.source = source;
    layer.name = layerNameOf(layer, isAmongOthers);
    if (layer.labels && source->paths.size() == 1 && !source->volume.info.semantics.channel(layer.channel).labels)
        layer.labels =
            std::make_shared<const std::vector<Label>>(describedBy(labelTableBeside(source->path()), *layer.labels));
    return layer;
}

const Volume& shownAs(const Source& source, LayerKind kind) {
    return kind == LayerKind::Values && source.drawn ? *source.drawn : source.volume;
}

/// A source, and the layers that would show it.
struct Candidate {
    std::shared_ptr<const Source> source;
    std::vector<Layer> layers;
    LabelEvidence evidence = LabelEvidence::None;
    bool isLabels = false;
};

Candidate candidateFor(const std::shared_ptr<const Source>& source, const Progress& progress) {
    const bool isDeclared = source->volume.info.semantics.content == Content::Labels;
    Candidate candidate{source};
    try {
        candidate.layers = layersOf(shownAs(*source, isDeclared ? LayerKind::Labels : LayerKind::Values), progress);
    } catch (const TooManyLabels&) {
        candidate.layers = {layerOf(source->volume, LayerKind::Values, 0, stage(progress, 1, 1))};
    }
    const Layer& first = candidate.layers.front();
    if (first.kind != LayerKind::Colour)
        candidate.evidence = first.labels ? LabelEvidence::Certain : labelEvidenceOf(*first.field);
    candidate.isLabels = candidate.evidence != LabelEvidence::None;
    if (candidate.isLabels && candidate.evidence < LabelEvidence::Certain && source->paths.size() == 1 &&
        !labelTableBeside(source->path()).empty())
        candidate.evidence = LabelEvidence::Certain;
    return candidate;
}

/// What lies over another volume is likely a label map. With nothing beneath them all, the least likely has to show
/// more: alone that it is no phantom, and among others that it is not their image.
Candidate* settleBase(std::span<Candidate> candidates) {
    Candidate& least = *std::ranges::min_element(candidates, {}, &Candidate::evidence);
    const bool isAlone = candidates.size() == 1;
    // An expression that gives a mask was written to.
    const LabelEvidence needed = !isAlone                             ? LabelEvidence::Certain
                                 : least.source->expression.isEmpty() ? LabelEvidence::Strong
                                                                      : LabelEvidence::Fair;
    least.isLabels = least.evidence >= needed;
    return isAlone ? &least : nullptr;
}

void addSegmentationsOf(const Source& image, const QStringList& picked, OpenOptions& options, Sources& sources,
                        std::vector<std::string>& warnings) {
    const std::size_t most = 8; // which leaves room among the layers that can be composited
    const std::vector<std::string>& paths = image.volume.info.segmentations;
    for (const std::string& stored : std::span(paths).first(std::min(paths.size(), most))) {
        const QString path = QString::fromStdString(stored);
        if (std::ranges::any_of(picked, [&](const QString& one) { return QFileInfo(one) == QFileInfo(path); }))
            continue;
        try {
            sources.push_back(openSource({path}, {.progress = stage(options.progress, 1, 1),
                                                  .spacing = options.spacing,
                                                  .unit = options.unit,
                                                  .allowance = options.allowance}));
            options.allowance = options.allowance.besides(sources.back()->volume);
        } catch (const Error& error) {
            warnings.push_back(std::string("a segmentation that is stored with it is left out: ") + error.what());
        }
    }
    if (paths.size() > most)
        warnings.push_back("of its " + std::to_string(paths.size()) + " segmentations the first " +
                           std::to_string(most) + " are shown; add others by their paths");
}

void addSourcesAmong(const QStringList& paths, const QStringList& picked, OpenOptions& options, Sources& sources) {
    try {
        const std::size_t place = sources.size();
        Source image = *sources.emplace_back(openSource(paths, options));
        options.allowance = options.allowance.besides(image.volume);
        addSegmentationsOf(*sources[place], picked, options, sources, image.volume.info.warnings);
        sources[place] = std::make_shared<const Source>(std::move(image));
    } catch (const SeparateVolumes& separate) {
        const std::vector<QStringList>& groups = separate.groups;
        if (groups.size() > maxChannelLayers) throw;
        const Progress progress = options.progress;
        options.mayAsk = false;
        for (std::size_t index = 0; index < groups.size(); ++index) {
            options.progress = partOf(progress, index, groups.size());
            try {
                addSourcesAmong(groups[index], picked, options, sources);
            } catch (const RawLayoutNeeded& error) {
                throw Error(error.what()); // a layout is asked for one file at a time
            }
        }
    }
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
    Volume stored = paths.isEmpty() ? correctedBy(options, radiolarian()) : openVolume(paths, options);
    Unpadded volume =
        blaming(paths.value(0), [&] { return unpadded(std::move(stored), stage(options.progress, 1, 1)); });
    Source source{.options = options, .volume = std::move(volume.measured), .drawn = std::move(volume.drawn)};
    source.options.progress = {};
    source.options.mayAsk = source.options.wantsEachSeries = false;
    for (const QString& path : paths) source.paths.append(QDir::cleanPath(QFileInfo(path).absoluteFilePath()));
    return std::make_shared<const Source>(std::move(source));
}

Sources openSources(const QStringList& paths, const OpenOptions& options) {
    OpenOptions each = options;
    each.wantsEachSeries = true;
    Sources sources;
    addSourcesAmong(paths, paths, each, sources);
    return sources;
}

Layer layerOf(const std::shared_ptr<const Source>& source, LayerKind kind, int channel, const Progress& progress) {
    return blaming(source->name(),
                   [&] { return attributed(layerOf(shownAs(*source, kind), kind, channel, progress), source); });
}

double scaleToJoin(const VolumeInfo& volume, std::span<const Layer> layers) {
    if (layers.empty()) return 1;
    const auto metresOf = [](const VolumeInfo& info) { return lengthUnit(QString::fromStdString(info.unit)).metres; };
    const std::optional<double> own = metresOf(volume), theirs = metresOf(layers.front().field->volume.info);
    return own && theirs ? *own / *theirs * layers.front().placement.scale : 1;
}

std::vector<Layer> withSources(std::vector<Layer> layers, const Sources& sources, const Progress& progress) {
    const bool areSeveral = !layers.empty() || sources.size() > 1;
    std::vector<Candidate> candidates;
    for (const std::shared_ptr<const Source>& source : sources)
        candidates.push_back(blaming(
            source->name(), [&] { return candidateFor(source, partOf(progress, candidates.size(), sources.size())); }));
    const Candidate* const lone = layers.empty() ? settleBase(candidates) : nullptr;
    // An atlas goes over its scan, in whichever order the two were picked.
    std::stable_partition(candidates.begin(), candidates.end(), std::not_fn(&Candidate::isLabels));

    for (Candidate& candidate : candidates) {
        Source source = *candidate.source;
        try {
            if (candidate.isLabels && !candidate.layers.front().labels)
                candidate.layers = {layerOf(source.volume, LayerKind::Labels, 0, stage(progress, 1, 1))};
        } catch (const TooManyLabels& error) {
            if (lone == nullptr) throw Error(source.name().toStdString() + ": " + error.what());
            source.volume.info.warnings.push_back(error.what() + std::string(", so their numbers are shown as values"));
            candidate.source = std::make_shared<const Source>(source);
        }
        const double scale = scaleToJoin(source.volume.info, layers);
        const bool needsTints = !layers.empty();
        for (Layer& layer : candidate.layers) {
            layer.placement.scale = scale;
            if (layer.kind == LayerKind::Values && needsTints && layer.colourMap == 0)
                layer = tintedAfter(std::move(layer), layers.size());
            layers.push_back(attributed(std::move(layer), candidate.source, areSeveral));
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
        if (volume.channels > (layer.labels ? static_cast<int>(maxLayers) : maxChannelLayers))
            tell(QString("it has %1 channels, so one is shown at a time").arg(volume.channels));
        if (volume.channels == 1 && layer.field->summary.range.width() == 0)
            tell("no two voxels shown differ in value");
    }
    return notices;
}

Layer asMeasured(Layer layer) {
    if (layer.kind != LayerKind::Values || !layer.source || !layer.source->drawn) return layer;
    Field field = *layer.field;
    field.volume = layer.source->volume;
    layer.field = std::make_shared<const Field>(std::move(field));
    return layer;
}

double timeStepOf(std::span<const Layer> layers) {
    for (const Layer& layer : layers)
        if (const VolumeInfo& info = layer.source->volume.info; info.timepoints > 1 && info.timeStep)
            return *info.timeStep;
    return 0;
}

QString unitOf(const Scene& scene) {
    return scene.layers.empty() ? QString() : QString::fromStdString(scene.layers.front().field->volume.info.unit);
}

} // namespace voxray
