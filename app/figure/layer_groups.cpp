#include "app/figure/layer_groups.hpp"

#include "app/project/captions.hpp"
#include "app/project/sources/source.hpp"
#include "app/project/views.hpp"

namespace voxray {
namespace {

using LayerList = std::vector<const Layer*>;

std::vector<LayerGroup> channelGroupsOf(const Project& project, const LayerList& visible) {
    std::vector<LayerGroup> groups;
    LayerGroup merge{.name = "Merge"};
    for (const Layer* layer : visible) {
        groups.push_back(groupOf(project, *layer));
        merge.layers.push_back(layer->id);
    }
    groups.push_back(merge);
    return groups;
}

/// The channels of a volume stay together, unless it is the only volume.
std::vector<LayerGroup> volumeGroupsOf(const Project& project, const LayerList& layers) {
    const bool areOfOneVolume =
        std::ranges::count(layers, layers.front()->source, &Layer::source) == std::ssize(layers);
    std::vector<LayerGroup> groups;
    std::vector<const Source*> sources;
    for (const Layer* layer : layers) {
        const auto found = std::ranges::find(sources, layer->source.get());
        if (areOfOneVolume || found == sources.end()) {
            groups.push_back(groupOf(project, *layer));
            sources.push_back(layer->source.get());
            continue;
        }
        LayerGroup& group = groups[found - sources.begin()];
        const bool namesFiles = project.annotations.overlays.layerNames;
        group = {group.layers,
                 namesFiles ? layer->source->name() : QString("Volume %1").arg(found - sources.begin() + 1)};
        group.layers.push_back(layer->id);
    }
    return groups;
}

void joinAllButFirst(std::vector<LayerGroup>& groups) {
    for (const LayerGroup& later : std::span(groups).subspan(2)) {
        groups[1] = {groups[1].layers, groups[1].name + " + " + later.name};
        std::ranges::copy(later.layers, std::back_inserter(groups[1].layers));
    }
    groups.resize(2);
}

} // namespace

bool showsWindow(const Layer& layer) {
    return layer.isVisible && layer.shownIn != ShownIn::Volume && layer.kind().holdsAmounts;
}

const Layer* underlayOf(const Project& project) {
    const auto found = std::ranges::find_if(project.layers,
                                            [](const Layer& layer) { return showsWindow(layer) && isUnderlay(layer); });
    return found != project.layers.end() ? &*found : nullptr;
}

const Layer* windowedLayerOf(const Project& project, std::optional<LayerId> selected) {
    if (const Layer* const chosen = selected ? findLayer(project, *selected) : nullptr;
        chosen != nullptr && showsWindow(*chosen))
        return chosen;
    if (const Layer* const underlay = underlayOf(project)) return underlay;
    const auto first = std::ranges::find_if(project.layers, showsWindow);
    return first != project.layers.end() ? &*first : nullptr;
}

LayerGroup groupOf(const Project& project, const Layer& layer) {
    return {{layer.id}, captionOf(project, layer), layer.appearance.tint};
}

std::vector<LayerGroup> layerGroupsOf(const Project& project) {
    const Split split = project.views.comparison.split;
    LayerList visible, images, labels;
    const bool has3d = showsPane(project, Pane::Volume), hasOnly3d = project.views.layout == Layout::Volume;
    for (const Layer& layer : project.layers) {
        const bool isElsewhere =
            layer.shownIn == ShownIn::Volume ? !has3d : layer.shownIn == ShownIn::Slices && hasOnly3d;
        if (!layer.isVisible || isElsewhere) continue;
        visible.push_back(&layer);
        (layer.kind().holdsAmounts ? images : labels).push_back(&layer);
    }
    if (split == Split::None || visible.size() < 2) return {};
    if (split == Split::Channels) return channelGroupsOf(project, visible);

    // Labels and geometry are what two images are judged against, so they lie over each.
    const bool sharesLabels = images.size() > 1;
    std::vector<LayerGroup> groups = volumeGroupsOf(project, sharesLabels ? images : visible);
    if (dividesPictures(split)) joinAllButFirst(groups);
    if (sharesLabels)
        for (LayerGroup& group : groups)
            for (const Layer* layer : labels) group.layers.push_back(layer->id);
    return groups;
}

std::vector<QRect> partsOfSecondGroup(const Comparison& comparison, QSize picture) {
    const QRect whole({}, picture);
    if (comparison.split == Split::Swipe) return {whole.adjusted(qRound(comparison.swipe * picture.width()), 0, 0, 0)};
    // The squares are counted from the middle, so that a picture of another shape has them over the same anatomy.
    const double side = std::max(static_cast<double>(picture.height()) / comparison.checkers, 1.0);
    const int columnsAside = static_cast<int>(std::ceil(picture.width() / 2.0 / side));
    const auto cornerOf = [&](int column, int row) {
        return QPoint(qRound(picture.width() / 2.0 + column * side), qRound(row * side));
    };
    std::vector<QRect> squares;
    for (int row = 0; row < comparison.checkers; ++row)
        for (int column = -columnsAside; column < columnsAside; ++column)
            if ((row + column) % 2 == 0)
                squares.push_back(QRect(cornerOf(column, row), cornerOf(column + 1, row + 1) - QPoint(1, 1)) & whole);
    return squares;
}

} // namespace voxray
