#include "app/project/painting/painting.hpp"

#include "app/project/cleaning/cleaner.hpp"
#include "app/project/defaults/layers.hpp"
#include "app/project/keyframes.hpp"
#include "app/project/layers/labels.hpp"
#include "compute/device/work_size.hpp"
#include "compute/segmentation/numbering.hpp"
#include "compute/volume/computed_source.hpp"
#include "compute/volume/edited_field.hpp"
#include "compute/volume/nearest_element.hpp"

#include <QFileInfo>

#include <charconv>

namespace voxray {
namespace {

/// Only where one channel lies. Whatever was said of files or values no longer holds.
VolumeInfo paintedInfoOn(const VolumeInfo& grid, ElementType type, const LabelVersion& version) {
    const auto timepoints = static_cast<int>(version.timepoints.size());
    return {.type = type,
            .size = grid.size,
            .timepoints = timepoints,
            .unit = grid.unit,
            .worldFromVoxel = grid.worldFromVoxel,
            .hasOrientation = grid.hasOrientation,
            .space = grid.space,
            .timeStep = timepoints > 1 ? grid.timeStep : std::nullopt,
            .semantics = {.content = Content::Labels}};
}

Volume paintedIndicesOn(const VolumeInfo& grid, const LabelVersion& version) {
    return {paintedInfoOn(grid, indexTypeOf(version), version),
            std::make_shared<const EditedSeries>(version.timepoints)};
}

ElementType narrowestTypeOfIds(const std::vector<Label>& labels) {
    const auto isWhole = [](const Label& one) {
        return one.value.nearestDouble() == std::floor(one.value.nearestDouble());
    };
    const double low = labels.front().value.nearestDouble(), high = labels.back().value.nearestDouble();
    const bool fitsIntegers =
        std::ranges::all_of(labels, isWhole) && low >= -0x1p63 && high <= (low < 0 ? 0x1p63 : 0x1p64);
    // The highest ids of 64 bits round up to a double that is out of range.
    return fitsIntegers ? labelTypeFor(low, std::min(high, std::nextafter(0x1p64, 0))) : ElementType::Float64;
}

template <class T> T elementOfId(LabelId id) {
    T element = nearestElement<T>(id.nearestDouble());
    if constexpr (std::is_integral_v<T>) {
        if (id.isDouble()) return element;
        const std::string digits = id.text();
        std::from_chars(digits.data(), digits.data() + digits.size(), element);
    }
    return element;
}

Volume paintedIdsOn(const VolumeInfo& grid, const LabelVersion& version) {
    const VolumeInfo info = paintedInfoOn(grid, narrowestTypeOfIds(*version.labels), version);
    return computedVolume(info, [version, type = info.type](const VoxelBox& box) {
        const Array indices = version.timepoints[box.field.timepoint]->read({box.origin, box.size});
        Array ids(type, shapeOf(box));
        withElementType(type, [&]<class T>(T) {
            const HostEdit<T> to = ids.edit<T>();
            withIndices(indices, [&](auto all) {
                forEachRun<std::ptrdiff_t>(all, [&](LabelIndex index, std::ptrdiff_t first, std::ptrdiff_t end) {
                    std::fill(to.begin() + first, to.begin() + end, elementOfId<T>((*version.labels)[index].value));
                });
            });
        });
        return ids;
    });
}

/// It says only where labels may be, in few cells, since undo keeps one for each stroke.
Summary summaryOfPainted(const VolumeInfo& grid, const std::vector<Label>& labels, const Summary& before,
                         std::span<const VoxelBox> changes) {
    const auto background = static_cast<double>(backgroundAmong(labels));
    const ValueRange blank{background, background};
    Summary summary{.range = {0, static_cast<double>(labels.size() - 1)},
                    .cellSize = divideRoundingUp(grid.size, glm::ivec3(12))};
    summary.cellCount = divideRoundingUp(grid.size, summary.cellSize);
    summary.cells.assign(voxelsIn({.size = summary.cellCount}), blank);
    const auto mark = [&](const VoxelBox& box) {
        const glm::ivec3 first = box.origin / summary.cellSize;
        forEachVoxel({first, divideRoundingUp(box.origin + box.size, summary.cellSize) - first},
                     {.size = summary.cellCount},
                     [&](glm::ivec3, std::size_t cell) { summary.cells[cell] = summary.range; });
    };
    for (std::size_t cell = 0; cell < before.cells.size(); ++cell)
        if (before.cells[cell] != blank) mark({cellIn(before.cellCount, cell) * before.cellSize, before.cellSize});
    std::ranges::for_each(changes, mark);
    return summary;
}

std::shared_ptr<const Field> nextPaintedField(const Field& before, const LabelVersion& version, int timepoint) {
    const Volume indices = paintedIndicesOn(version.grid.value_or(before.volume.info), version);
    const FieldIndex index{0, std::min(timepoint, indices.info.timepoints - 1)};
    const std::vector<VoxelBox> changes = changesBetween({before.volume, before.index}, {indices, index})
                                              .value_or(std::vector<VoxelBox>{{.size = indices.info.size}});
    return editedField(indices, index, summaryOfPainted(indices.info, *version.labels, before.summary, changes),
                       before.origin ? before.origin : before.volume.source);
}

Painting paintingAfter(const Source& source, const LabelVersion& version) {
    Painting painting = source.painting ? *source.painting : Painting{{}, source.path(), source.fileNames()};
    painting.version = version;
    return painting;
}

void requireHeldForPainting(const Layer& layer) {
    if (layer.holdsGeometry()) throw lackOfVoxelsIn(layer);
    if (layer.field()->volume.source->isStreamed())
        throw Error("\"" + layer.name + "\" is too large for the memory, so it cannot be painted; save a cropped or " +
                    "coarser copy of it, and open that");
}

} // namespace

LabelVoxels blankVoxels(glm::ivec3 size, ElementType type, LabelIndex background) {
    const auto fill = [=](const VoxelBox& box) {
        Array indices(type, shapeOf(box));
        if (background != 0)
            withIndexType(type, [&]<class T>(T) { std::ranges::fill(indices.edit<T>(), static_cast<T>(background)); });
        return indices;
    };
    return std::make_shared<const EditedSource>(VolumeField{computedVolume({.type = type, .size = size}, fill)});
}

std::shared_ptr<const Source> paintedSource(const VolumeInfo& grid, Painting painting) {
    return std::make_shared<const Source>(Source{.volume = paintedIdsOn(grid, painting.version),
                                                 .painting = std::make_shared<const Painting>(std::move(painting))});
}

Layer paintedLayerOf(const Source& source, const Progress& progress) {
    const LabelVersion& version = source.painting->version;
    const Volume indices = paintedIndicesOn(source.volume.info, version);
    Summary summary = summarise(indices, {}, progress);
    summary.range = {0, static_cast<double>(version.labels->size() - 1)};
    return {.payload = labelsPayload(editedField(indices, {}, summary, indices.source), version.labels)};
}

Layer blankLabelsOn(const Project& project, const Layer& other) {
    requireHeldForPainting(other);
    const VolumeInfo& grid = other.field()->volume.info;
    const std::vector<Label> labels{{.colour = defaultColourOf(0), .isVisible = false, .isBackground = true},
                                    {.value = 1, .colour = defaultColourOf(1)}};
    const LabelVersion version{{blankVoxels(grid.size, ElementType::UInt16, 0)},
                               std::make_shared<const std::vector<Label>>(labels)};
    std::vector<Layer> layers = project.layers;
    Layer& added = layers.emplace_back(layerOf(paintedSource(grid, {version, other.source->path()}), labelsKind, 0));
    added.placement = other.placement;
    for (int number = 2; std::ranges::count(project.layers, added.name, &Layer::name) > 0; ++number)
        added.name = added.source->name().toStdString() + ' ' + std::to_string(number);
    settleOverlays(layers, layers.size() - 1);
    return added;
}

LabelVersion versionOf(const Layer& layer, const DeviceSupply& device) {
    requireHeldForPainting(layer);
    Volume indices = layer.field()->volume;
    LabelVersion version{.labels = layer.labels()};
    if (!layer.cleanups.empty())
        indices = Cleaner(device()).cleaned(indices, countedUpTo(1), countedUpTo(indices.info.timepoints),
                                            cleaningOf(layer), backgroundAmong(*version.labels), {});
    if (layer.source->painting && dynamic_cast<const EditedSeries*>(indices.source.get()) != nullptr)
        return {layer.source->painting->version.timepoints, version.labels, layer.source->painting->version.growth};
    for (int timepoint = 0; timepoint < indices.info.timepoints; ++timepoint)
        version.timepoints.push_back(std::make_shared<const EditedSource>(VolumeField{indices, {0, timepoint}}));
    return version;
}

LabelVersion extendedOver(const Layer& image, const Layer& layer, LabelVersion version) {
    const VolumeInfo own = layer.placed(), whole = image.placed();
    // A layer is turned about its centre, which would move.
    const Placement unturned{.scale = layer.placement.scale, .shift = layer.placement.shift};
    if (own.size == whole.size || layer.placement != unturned || image.field()->volume.source->isStreamed())
        return version;
    const glm::dmat4 wholeFromOwn = glm::inverse(whole.worldFromVoxel) * own.worldFromVoxel;
    // Its axes may run the other way.
    const glm::ivec3 first = glm::clamp(glm::round(glm::dvec3(wholeFromOwn[3])), -1.0, 1e9),
                     way = glm::sign(glm::dvec3(wholeFromOwn[0].x, wholeFromOwn[1].y, wholeFromOwn[2].z));
    for (std::size_t corner = 0; corner < 8; ++corner) {
        const glm::ivec3 voxel = cellIn(glm::ivec3(2), corner) * (own.size - 1), there = first + way * voxel;
        if (!boxHolds({.size = whole.size}, there) ||
            glm::distance(glm::dvec3(wholeFromOwn * glm::dvec4(voxel, 1)), glm::dvec3(there)) > 0.01)
            return version;
    }
    const VoxelBox covered{glm::min(first, first + way * (own.size - 1)), own.size};
    const ElementType type = indexTypeOf(version);
    for (LabelVoxels& voxels : version.timepoints) {
        const LabelCanvas part{own, voxels},
            blank{{.type = type, .size = whole.size}, blankVoxels(whole.size, type, backgroundAmong(*version.labels))};
        const std::vector<LabelIndex> indices = part.indicesIn({.size = own.size});
        voxels = blank.drawn({&covered, 1}, [&](const VoxelBox& tile, std::span<LabelIndex> to) {
            forEachVoxel(covered, tile, [&](glm::ivec3 voxel, std::size_t offset) {
                to[offset] = indices[indexIn(own.size, (voxel - first) * way)];
            });
        });
    }
    VolumeInfo& grid = version.grid.emplace(layer.field()->volume.info);
    grid.size = whole.size;
    grid.worldFromVoxel = grid.worldFromVoxel * glm::inverse(wholeFromOwn);
    version.growth.reset();
    return version;
}

void setVersion(Project& project, LayerId id, const LabelVersion& version) {
    Layer& edited = *std::ranges::find(project.layers, id, &Layer::id);
    const Layer before = edited;
    std::shared_ptr<const Field> field = nextPaintedField(*before.field(), version, project.views.timepoint);
    edited.source = paintedSource(field->volume.info, paintingAfter(*before.source, version));
    edited.payload = version.labels == before.labels() ? before.payload->withFields([&](const auto&) { return field; })
                                                       : labelsPayload(field, version.labels);
    setObjectColouring(edited, objectColouringOf(before));
    edited.channel = 0;
    edited.cleanups.clear();
    renewVoxelsInKeyframes(project, before, edited);
}

} // namespace voxray
