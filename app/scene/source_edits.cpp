#include "app/scene/source_edits.hpp"

#include "app/formats/blame.hpp"
#include "app/scene/calculation.hpp"
#include "compute/volume/derived.hpp"
#include "render/defaults/grey_range.hpp"

#include <map>

namespace voxray {
namespace {

std::shared_ptr<const std::vector<Label>> withLookOf(const std::vector<Label>& old, std::vector<Label> labels) {
    for (Label& label : labels)
        if (const auto same = std::ranges::lower_bound(old, label.value, {}, &Label::value);
            same != old.end() && same->value == label.value && same->isBackground == label.isBackground &&
            (label.name.empty() || label.name == same->name)) // another name is another thing
            label = *same;
    return std::make_shared<const std::vector<Label>>(std::move(labels));
}

/// Takes the view, the planes and the measures to other coordinates, in which lengths are `scale` times as large.
void moveThroughWorld(Scene& scene, const std::function<glm::dvec3(glm::dvec3)>& moved, double scale) {
    for (glm::dvec3* point : {&scene.camera.target, &scene.slices.crosshair, &scene.slices.centre})
        *point = moved(*point);
    if (std::optional<glm::dvec3>& focus = scene.photography.focus) focus = moved(*focus);
    for (ClipPlane& plane : scene.cuts.planes) plane.point = moved(plane.point);
    for (Measure& measure : scene.measures) std::ranges::transform(measure, measure.begin(), moved);
    Curved& curved = scene.curved;
    std::ranges::transform(curved.sweep.points, curved.sweep.points.begin(), moved);
    for (double* length : {&scene.camera.distance, &scene.slices.halfHeight, &scene.slices.thickness, &curved.thickness,
                           &curved.sweep.reach.x, &curved.sweep.reach.y, &curved.centre.x, &curved.centre.y})
        *length *= scale;
}

bool restsOn(const Layer& layer, const Source& source) {
    return layer.source.get() == &source || layer.source->isMadeFrom(source);
}

/// Puts one source in another's place, in layers and in the operands of what was computed from it.
struct Replacement {
    const Source& old;
    double scale;      ///< from the new source's unit to the scene's old one
    double placeScale; ///< and to its new one
    Mode mode;
    const DeviceSupply& device;
    const Progress& progress;
    std::map<const Source*, std::shared_ptr<const Source>> successors;

    std::shared_ptr<const Source> successorOf(const Source& source) {
        if (const auto known = successors.find(&source); known != successors.end()) return known->second;
        std::vector<Operand> operands = source.operands;
        for (Operand& operand : operands) applyTo(operand.layer);
        OpenOptions options = watched(source.options, progress);
        if (scale != placeScale) options.unit.reset();
        return blaming(source.name(), [&] {
            return successors[&source] = computedSource(source.expression, std::move(operands), options, device);
        });
    }

    void applyTo(Layer& layer) {
        if (!restsOn(layer, old)) return;
        const Layer fresh = layerOf(successorOf(*layer.source), layer.kind, layer.channel, progress);
        // What was chosen from the old data must not be chosen anew, or equal values would look different.
        layer.window = windowOf(layer);
        if (isProjection(mode)) layer.greyRange = greyRangeOf(layer, mode);
        const double oldEdge = layer.placed().shortestEdge();
        if (fresh.labels) layer.labels = withLookOf(*layer.labels, *fresh.labels);
        // A name that came with the old data must not stay on the new.
        const std::string stated = layer.source->volume.info.semantics.channel(layer.channel).name;
        if (layer.name.starts_with(old.name().toStdString()) || (!stated.empty() && layer.name == stated))
            layer.name = fresh.name;
        if (layer.source.get() == &old) layer.placement.scale = placeScale;
        layer.field = fresh.field;
        layer.colours = fresh.colours;
        layer.source = fresh.source;
        // A lasso was drawn around things in the old voxels.
        std::erase_if(layer.cleanups, [](const Cleanup& step) { return std::holds_alternative<Lasso>(step); });
        // Opacity is given for a voxel's depth, and the same matter should stay as clear in other voxels.
        layer.density = std::clamp(layer.density * layer.placed().shortestEdge() * scale / placeScale / oldEdge,
                                   leastDensity, mostDensity);
    }
};

/// Keyframes blend only layers that share their field, so each is corrected once.
using CorrectedFields = std::map<std::shared_ptr<const Field>, std::shared_ptr<const Field>>;

void correctLayers(Scene& scene, const Source& old, const std::shared_ptr<const Source>& source,
                   CorrectedFields& corrected) {
    const auto correct = [&](std::shared_ptr<const Field>& field) {
        std::shared_ptr<const Field>& known = corrected[field];
        if (!known) {
            Field copy = *field;
            copy.volume = withSpacing(field->volume, *source->options.spacing, source->options.unit);
            known = std::make_shared<const Field>(std::move(copy));
        }
        field = known;
    };
    const Layer first = scene.layers.front();
    for (Layer& layer : scene.layers) {
        if (layer.source->isMadeFrom(old))
            throw Error("\"" + layer.name + "\" was computed with the old spacing; remove that layer first");
        if (layer.source.get() != &old) continue;
        layer.source = source;
        correct(layer.field);
        if (layer.kind == LayerKind::Colour) std::ranges::for_each(layer.colours, correct);
    }
    carryMarks(scene, scene.layers.front().placed().worldFromVoxel * glm::inverse(first.placed().worldFromVoxel));

    for (Scene& keyframe : scene.keyframes) {
        const Extent before = extentOf(keyframe);
        const glm::dmat4 voxelFromOld = glm::inverse(keyframe.layers.front().placed().worldFromVoxel);
        correctLayers(keyframe, old, source, corrected);
        carryView(keyframe, keyframe.layers.front().placed().worldFromVoxel * voxelFromOld,
                  extentOf(keyframe).radius / before.radius);
    }
}

} // namespace

void carryMarks(Scene& scene, const glm::dmat4& newFromOld) {
    for (Measure& measure : scene.measures)
        for (glm::dvec3& point : measure) point = newFromOld * glm::dvec4(point, 1);
    if (std::optional<glm::dvec3>& focus = scene.photography.focus) focus = newFromOld * glm::dvec4(*focus, 1);
    Sweep& sweep = scene.curved.sweep;
    for (glm::dvec3& point : sweep.points) point = newFromOld * glm::dvec4(point, 1);
    if (!sweep.points.empty()) sweep.reach *= glm::length(glm::dmat3(newFromOld) * glm::normalize(sweep.direction));
    for (ClipPlane& plane : scene.cuts.planes)
        plane = {newFromOld * glm::dvec4(plane.point, 1),
                 glm::normalize(plane.normal * glm::inverse(glm::dmat3(newFromOld)))};
}

void carryView(Scene& scene, const glm::dmat4& newFromOld, double scale) {
    for (glm::dvec3* point : {&scene.camera.target, &scene.slices.crosshair, &scene.slices.centre})
        *point = newFromOld * glm::dvec4(*point, 1);
    for (double* length : {&scene.camera.distance, &scene.slices.halfHeight}) *length *= scale;
}

Scene withoutLayer(Scene scene, std::size_t index) {
    std::erase_if(scene.keyframes, [&](const Scene& keyframe) { return index == 0 && keyframe.layers.size() == 1; });
    for (Scene& keyframe : scene.keyframes)
        if (index < keyframe.layers.size()) keyframe = withoutLayer(std::move(keyframe), index);
    if (scene.layers.size() == 1) throw Error("a scene needs at least one layer");
    const Layer oldFirst = scene.layers.front();
    scene.layers.erase(scene.layers.begin() + static_cast<std::ptrdiff_t>(index));
    if (scene.layers.front().source == oldFirst.source) return scene;

    scene.cuts.cropFrom = glm::dvec3(0);
    scene.cuts.cropTo = glm::dvec3(1);
    const double scale = scene.layers.front().placement.scale;
    for (Layer& layer : scene.layers) {
        layer.placement.scale /= scale;
        layer.placement.shift /= scale;
    }
    moveThroughWorld(
        scene, [scale](glm::dvec3 point) { return point / scale; }, 1 / scale);
    return scene;
}

Scene withReplaced(Scene scene, const Source& old, const std::shared_ptr<const Source>& source,
                   const DeviceSupply& device, const Progress& progress) {
    const Extent before = extentOf(scene);
    const bool isAlone = std::ranges::all_of(scene.layers, [&](const Layer& layer) { return restsOn(layer, old); });
    const double scale = scaleToJoin(source->volume.info, scene.layers);
    std::erase_if(scene.layers, [&](const Layer& layer) {
        return layer.source.get() == &old && layer.channel >= source->volume.info.channels;
    });
    if (scene.layers.empty()) throw Error(source->name().toStdString() + ": it lacks the channel that is shown");
    Replacement replacement{old, scale, isAlone ? 1 : scale, scene.mode, device, progress, {{&old, source}}};
    for (Layer& layer : scene.layers) replacement.applyTo(layer);
    // The old volume's time step would mislabel the new one's frames.
    if (old.volume.info.timeStep || source->volume.info.timeStep) scene.secondsPerTimepoint = timeStepOf(scene.layers);
    scene.measures.clear();
    scene.keyframes.clear();
    scene.timepoint = std::min(scene.timepoint, scene.timepoints() - 1);
    if (!isAlone) return scene;

    // A specimen that was scanned elsewhere, or in another unit, would be out of sight: the view follows its centre.
    const glm::dvec3 centre = extentOf(scene).centre;
    const bool overlaps = scale == 1 && glm::distance(centre, before.centre) < before.radius / 2;
    if (!overlaps)
        moveThroughWorld(
            scene, [&](glm::dvec3 point) { return centre + (point - before.centre) / scale; }, 1 / scale);
    return scene;
}

Scene withCorrected(Scene scene, const Source& old, glm::dvec3 spacing, const std::string& unit) {
    CorrectedFields corrected;
    correctLayers(scene, old, correctedSource(old, spacing, unit), corrected);
    return scene;
}

} // namespace voxray
