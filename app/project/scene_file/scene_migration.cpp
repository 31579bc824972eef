#include "app/project/scene_file/scene_migration.hpp"

#include "app/formats/annotations.hpp"
#include "app/formats/peek.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/readers/dicom/series_numbers.hpp"
#include "app/formats/text.hpp"
#include "app/project/defaults/framing.hpp"
#include "app/project/layers/labels.hpp"
#include "app/project/sources/source_edits.hpp"
#include "app/project/views.hpp"

#include <QFileInfo>
#include <QJsonArray>

#include <glm/matrix.hpp>

namespace voxray {
namespace {

/// Of several volumes, one was read and the others were dropped: DICOM's first of all.
std::shared_ptr<const Source> openFirstOf(const std::vector<QStringList>& groups, const OpenOptions& options) {
    const auto isImage = [](const QStringList& group) { return dicom::holdsDicom(group.front()); };
    const auto first = std::ranges::find_if(groups, isImage);
    return openSource(first != groups.end() ? *first : groups.front(), options);
}

/// How much of what either range covers they share.
double likenessOf(const ValueRange& one, const ValueRange& other) {
    ValueRange either = one;
    either.include(other);
    return std::max(std::min(one.high, other.high) - std::max(one.low, other.low), 0.0) / either.width();
}

/// Analyze's scale factor and DICOM's real-world mapping were not applied. Only the transfer function tells whether it
/// was made then.
bool isMadeForStoredValues(const Layer& layer) {
    const VolumeInfo& info = layer.field()->volume.info;
    if (!layer.kind().hasColourMap || info.rescale == Rescale{} || info.rescale.slope < 0) return false;
    const ValueRange span = layer.appearance.transfer.span(), values = layer.field()->summary.range,
                     stored{info.rescale.storedOf(values.low), info.rescale.storedOf(values.high)};
    if (info.format == "analyze") return likenessOf(span, stored) > likenessOf(span, values);
    return info.format == "dicom" && info.semantics.unit != "HU" && span.high > values.at(3) &&
           span.high <= stored.at(1.01);
}

void rescaleAppearance(Layer& layer) {
    const Rescale& rescale = layer.field()->volume.info.rescale;
    const auto rescaled = [&](const ValueRange& range) {
        return ValueRange{rescale.valueOf(range.low), rescale.valueOf(range.high)};
    };
    layer.appearance.transfer = layer.appearance.transfer.spanning(rescaled(layer.appearance.transfer.span()));
    layer.appearance.isoValue = rescale.valueOf(layer.appearance.isoValue);
    for (GradientPoint& point : layer.appearance.gradientOpacity) point.magnitude *= rescale.slope;
    for (std::optional<ValueRange>* range : {&layer.appearance.window, &layer.appearance.greyRange})
        if (*range) *range = rescaled(**range);
    for (Cleanup& step : layer.cleanups)
        if (auto* filter = std::get_if<ComponentFilter>(&step))
            for (ValueRange& range : filter->foreground)
                for (double* end : {&range.low, &range.high}) *end = std::clamp(rescale.valueOf(*end), -1e300, 1e300);
}

/// These had no place of their own, and lay along the world's axes from its origin.
std::optional<glm::dmat4> formerWorldFromVoxelOf(const Source& source) {
    const VolumeInfo& info = source.volume.info;
    if (info.format == "analyze") return alignedGrid(info.spacing());
    const bool hadNoSpacing = info.format == "bigdataviewer" || info.format == "emd" ||
                              (info.format == "dicom" && !info.hasOrientation && info.size.z == 1);
    return hadNoSpacing ? std::optional(alignedGrid(source.options.spacing.value_or(glm::dvec3(1)))) : std::nullopt;
}

bool holdsPoint(const Project& project, glm::dvec3 point) {
    return std::ranges::any_of(project.layers, [&](const Layer& layer) {
        const VolumeInfo placed = layer.placed();
        const glm::dvec3 voxel = glm::inverse(placed.worldFromVoxel) * glm::dvec4(point, 1);
        return glm::all(glm::lessThanEqual(glm::abs(voxel - glm::dvec3(placed.size - 1) / 2.0),
                                           0.5 * glm::dvec3(placed.size) + 1.0));
    });
}

/// Of a segmentation whose segments were volumes of 0 and 1.
void showOnlySegment(QJsonObject& layer, const VolumeInfo& info, int segment) {
    for (int channel = 0; channel < info.channels; ++channel) {
        const std::shared_ptr<const LabelTable> table = info.semantics.channel(channel).labels;
        if (!table || !table->contains(segment)) continue;
        const bool isAsItWas =
            info.channels == 1 && table->size() == 1 && segment == 1 && layer.value("iso-value").toDouble() <= 1;
        if (isAsItWas) return;
        QJsonArray rows;
        for (const auto& [id, label] : *table)
            rows.append(QJsonArray{id.nearestDouble(), '#' + hexOfColour(label.colour.value_or(defaultColourOf(id))),
                                   id == segment});
        layer.insert("kind", "labels");
        layer.insert("channel", channel + 1);
        layer.insert("labels", rows);
    }
}

std::shared_ptr<const Source> openAsVersion1Did(const QStringList& paths, OpenOptions options, Notices& notices) {
    try {
        return openSource(paths, options);
    } catch (const SeparateVolumes& separate) {
        try {
            options.series = options.series.value_or(1); // the largest among pictures
            return openSource(paths, options);
        } catch (const SeparateVolumes&) {
            options.series.reset();
            return openFirstOf(separate.groups, options);
        }
    } catch (const Error&) {
        // Each of BigDataViewer's datasets was a series.
        const bool hadSeries = options.series.has_value();
        options.series.reset();
        if (!hadSeries || peekAtVolume(paths, options).format != "bigdataviewer") throw;
        notices.push_back(noticeOf(QFileInfo(paths.front()).fileName() +
                                   ": its datasets are now one volume; choose the timepoint and channel again"));
        return openSource(paths, options);
    }
}

} // namespace

OpenedVolume openVolumeOfVersion1(QStringList paths, OpenOptions options, Notices& notices) {
    const std::optional<dicom::PresentSeries> present = dicom::seriesOfVersion1(paths, options.series.value_or(1));
    if (present) {
        paths = present->paths;
        if (options.series || present->series > 1) options.series = present->series;
    }
    return {openAsVersion1Did(paths, options, notices), true, present ? present->segment : 0};
}

void migrateLayerKeys(std::vector<QJsonObject>& layers, QJsonObject& scene, const std::vector<OpenedVolume>& volumes) {
    std::vector<const Source*> shown;
    for (QJsonObject& layer : layers) {
        const int number = layer.value("volume").toInt(1), channel = layer.value("channel").toInt(1);
        if (number < 1 || number > std::ssize(volumes)) continue;
        const Source* const source = volumes[number - 1].source.get();
        const VolumeInfo& info = source->volume.info;
        if (const int segment = volumes[number - 1].segment; segment > 0) showOnlySegment(layer, info, segment);
        // A palette's indices were turned into colours.
        if (layer.value("kind") == "rgb" && info.channels == 1 && info.semantics.content == Content::Labels)
            layer.insert("kind", "labels");
        // A sequence's frames were channels, of which one stays in view.
        if (info.format != "nrrd" || info.channels > 1 || channel > info.timepoints || info.timepoints == 1) continue;
        const auto isFrame = [&](const QJsonObject& other) {
            return other.value("volume").toInt(1) == number && other.value("channel").toInt(1) > 1;
        };
        const bool isShown = std::ranges::count(shown, source) > 0;
        if (!isShown && std::ranges::none_of(layers, isFrame)) continue;
        layer.insert("channel", 1);
        if (isShown) layer.insert("visible", false);
        if (isShown || !layer.value("visible").toBool(true)) continue;
        scene.insert("timepoint", channel);
        shown.push_back(source);
    }
}

void migrateAppearances(Project& project, Notices& notices) {
    for (Layer& layer : project.layers) {
        if (isMadeForStoredValues(layer)) rescaleAppearance(layer);
        // No rule could take an expression's numbers along.
        for (const Operand& operand : layer.source->operands) {
            const VolumeInfo& info = operand.layer.source->volume.info;
            const bool isUnseen = layer.appearance.transfer.span().high > layer.field()->summary.range.at(3);
            if (info.rescale != Rescale{} && (info.format == "analyze" || (info.format == "dicom" && isUnseen)))
                notices.push_back(noticeOf(operand.layer.source->name() +
                                           ": its values are now rescaled; check the expression " +
                                           layer.source->name() + " and its appearance"));
        }
    }
}

void keepLooksOfVersion1(Project& project) {
    for (Layer& layer : project.layers) {
        Appearance& appearance = layer.appearance;
        const Field& field = *layer.field();
        appearance.density = std::exchange(appearance.opacity, 1);
        appearance.hasBlocks = layer.labels() != nullptr;
        if (!layer.kind().holdsAmounts || appearance.isSigned) continue;
        const bool wasStated =
            appearance.window && !field.volume.info.hasOrientation && appearance.window == statedRangeOf(field);
        if (project.rendering.mode == Mode::Maximum && !appearance.greyRange && !wasStated && layer.kind().hasColourMap)
            appearance.greyRange = {field.landmarks.background,
                                    std::max(field.landmarks.top, field.summary.quantile(0.9999))};
        if (!appearance.window && windowOf(layer) != layer.payload->defaultWindow())
            appearance.window = layer.payload->defaultWindow();
    }
}

void migrateView(Project& project, Notices& notices) {
    const Layer& first = anchorOf(project);
    const std::optional<glm::dmat4> former = formerWorldFromVoxelOf(*first.source);
    if (!former) {
        // Such as a mosaic, which was one wide slice.
        if (holdsPoint(project, project.views.camera.target) || holdsPoint(project, project.views.slices.crosshair))
            return;
        project.views.camera = framingVisible(project, 4.0 / 3);
        project.views.slices = framingSlices(project);
        notices.push_back(
            noticeOf(first.source->name() + ": it no longer lies where the scene looked, so it is framed anew"));
        return;
    }
    Layer formerly = first;
    formerly.payload = first.payload->withFields([&](const std::shared_ptr<const Field>& present) {
        Field field = *present;
        field.volume.info.worldFromVoxel = *former;
        return std::make_shared<const Field>(std::move(field));
    });
    const VolumeInfo then = formerly.placed(), now = first.placed();
    // A scene that was typed for the volume's present place looks there already.
    if (glm::distance(project.views.camera.target, now.centre()) / now.boundingRadius() <
        glm::distance(project.views.camera.target, then.centre()) / then.boundingRadius())
        return;
    const glm::dmat4 nowFromThen = now.worldFromVoxel * glm::inverse(then.worldFromVoxel);
    carryMarks(project, nowFromThen);
    carryView(project, nowFromThen, now.boundingRadius() / then.boundingRadius());
}

} // namespace voxray
