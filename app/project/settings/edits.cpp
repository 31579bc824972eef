#include "app/project/settings/edits.hpp"

#include "app/project/defaults/overlays.hpp"
#include "app/project/layers/labels.hpp"
#include "app/project/layers/values.hpp"
#include "app/project/sources/source.hpp"
#include "compute/volume/label_evidence.hpp"

namespace voxray {
namespace {

void takeAs(Layer& layer, const LayerKind& kind) {
    const std::string name = layer.name;
    layer = reinterpreted(layer, kind, layer.channel);
    layer.name = name;
}

bool hasLayerOf(const Project& project, const LayerKind& kind) {
    return std::ranges::any_of(project.layers, [&](const Layer& layer) { return &layer.kind() == &kind; });
}

/// If no layer has values to draw, those of the world's own volume are wanted.
void provideValues(Project& project) {
    if (std::ranges::any_of(project.layers, [](const Layer& layer) { return layer.kind().holdsAmounts; })) return;
    const std::shared_ptr<const Source> source = anchorOf(project).source;
    for (Layer& layer : project.layers)
        if (layer.source == source) takeAs(layer, valuesKind);
}

void provideLabels(Project& project) {
    if (hasLayerOf(project, labelsKind)) return;
    for (Layer& layer : project.layers)
        if (layer.kind().showsOneChannel && labelEvidenceOf(*layer.field()) != LabelEvidence::None)
            takeAs(layer, labelsKind);
}

void provide(Project& project, const LayerKind& kind) {
    kind.holdsAmounts ? provideValues(project) : provideLabels(project);
}

template <class Owner> void checkOnBlank(const Setting<Owner>& setting, const QJsonValue& value) {
    Owner blank;
    try {
        setting.set(blank, value);
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
}

/// What was guessed of the layers' looks gives way where the edits say something else.
void dropOverruledGuesses(Project& project, std::span<const Edit> edits) {
    const auto gives = [&](const QStringList& names) {
        return std::ranges::any_of(edits, [&](const Edit& edit) { return names.contains(edit.setting->name); });
    };
    const bool isScanWithOwnGreys = std::ranges::none_of(project.layers, isUnderlay) &&
                                    !gives({"threshold", "signed"}) &&
                                    gives({"range", "slice-range", "colour", "colour-map", "iso-value"});
    for (Layer& layer : project.layers) {
        if (isScanWithOwnGreys) layer = withoutSign(layer);
        if (gives({"preset", "tf", "points", "density", "colour-by"})) layer.appearance.showsThrough = false;
    }
}

} // namespace

Edit editOf(const Setting<Project>& setting, const QJsonValue& value) {
    checkOnBlank(setting, value);
    return {&setting, [&setting, value](Project& project, bool mayChangeKinds) {
                if (mayChangeKinds && setting.impliesKind) provide(project, *setting.forKind);
                setting.set(project, value);
            }};
}

Edit editOf(const Setting<Layer>& setting, const QJsonValue& value, std::optional<std::size_t> layer) {
    checkOnBlank(setting, value);
    return {&setting, [&setting, value, layer](Project& project, bool mayChangeKinds) {
                if (layer && (*layer < 1 || *layer > project.layers.size()))
                    throw UsageError(QString("expected a layer from 1 to %1").arg(project.layers.size()));
                const std::span<Layer> named = layer ? std::span(&project.layers[*layer - 1], 1) : project.layers;
                if (mayChangeKinds && setting.impliesKind) {
                    if (!layer) provide(project, *setting.forKind);
                    if (layer && named.front().kind().showsOneChannel) takeAs(named.front(), *setting.forKind);
                }
                const bool takesAnyKind = layer || setting.forKind == nullptr || !hasLayerOf(project, *setting.forKind);
                const Project before = project;
                for (Layer& one : named)
                    if (takesAnyKind || &one.kind() == setting.forKind)
                        setting.edit ? setting.edit(before, one, value, !layer) : setting.set(one, value);
            }};
}

void applyEdits(Project& project, std::span<const Edit> edits, bool areKindsGuessed) {
    if (areKindsGuessed) dropOverruledGuesses(project, edits);
    for (const Edit& edit : edits) {
        areKindsGuessed = areKindsGuessed && edit.setting->decides != Chosen::Kind;
        try {
            edit.apply(project, areKindsGuessed);
        } catch (const UsageError& error) {
            throw SettingError(edit.setting->name, error.notice());
        }
    }
}

bool decides(std::span<const Edit> edits, Chosen what) {
    return std::ranges::any_of(edits, [what](const Edit& edit) { return edit.setting->decides == what; });
}

} // namespace voxray
