#include "app/project/layers/labels.hpp"

#include "app/project/cleaning/cleaner.hpp"
#include "app/project/sources/source.hpp"
#include "compute/volume/channels.hpp"
#include "compute/volume/label_map.hpp"
#include "render/scene/colour_map.hpp"

namespace voxray {
namespace {

double numberOfLabel(const Label& label) {
    return label.value.nearestDouble();
}

class Labels : public Payload {
public:
    Labels(std::shared_ptr<const Field> indices, SharedLabels labels, SharedColouring colouring = nullptr)
        : Payload(std::move(indices)), labels_(std::move(labels)), colouring_(std::move(colouring)) {}

    const SharedColouring& colouring() const { return colouring_; }
    SharedLabels drawnAt(int timepoint) const {
        return colouring_ ? coloured_->at(timepoint, labels_, *colouring_) : labels_;
    }

    const LayerKind& kind() const override { return labelsKind; }
    SharedLabels labels() const override { return labels_; }

    std::shared_ptr<const Payload> withFields(const FieldChange& change) const override {
        auto changed = std::make_shared<Labels>(change(field()), labels_, colouring_);
        changed->coloured_ = coloured_;
        return changed;
    }

    void classify(const Layer& layer, const Depiction& how, RenderLayer& drawn) const override {
        const Appearance& appearance = layer.appearance;
        drawn.labels = labels_;
        drawn.density = appearance.density * appearance.opacity;
        drawn.isAdditive = false;
        drawn.isNearest = how.isSlice || appearance.hasBlocks;
        drawn.isOutlined = how.isSlice && appearance.isOutlined;
        if (how.mode == Mode::Isosurface || drawn.isOutlined) drawn.opacity = std::min(appearance.opacity, 1.0);
    }

    bool mayShow(const Layer& /*layer*/, Mode /*mode*/, const ValueRange& values) const override {
        return values.width() > 0 || !labelAt(values.low).isBackground;
    }

    std::vector<ValueRange> foreground(const Layer& /*layer*/, Mode /*mode*/) const override {
        std::vector<ValueRange> ranges = visibleIndices();
        for (ValueRange& range : ranges)
            range = {numberOfLabel(labelAt(range.low)), numberOfLabel(labelAt(range.high))};
        return ranges;
    }

    std::vector<ValueRange> inField(std::vector<ValueRange> values) const override {
        const std::vector<Label>& all = *labels_;
        for (ValueRange& range : values)
            range = {
                static_cast<double>(std::ranges::lower_bound(all, range.low, {}, numberOfLabel) - all.begin()),
                static_cast<double>(std::ranges::upper_bound(all, range.high, {}, numberOfLabel) - all.begin() - 1)};
        return values;
    }

    std::optional<double> unseenValue(const Layer& /*layer*/, const Field& /*of*/, Mode /*mode*/) const override {
        return backgroundIndex();
    }

    // The indices are cleaned, and not the ids, of which a device would keep only 53 bits.
    Volume edited(const Layer& layer, bool dropsHiddenLabels, const DeviceSupply& device,
                  const Progress& progress) const override {
        Volume ids = channelOf(layer.source->volume, layer.channel), indices = field()->volume;
        ids.info.semantics.content = Content::Labels;
        std::vector<bool> kept;
        for (const Label& label : *labels_)
            kept.push_back(!label.isBackground && (label.isVisible || !dropsHiddenLabels));
        if (!layer.cleanups.empty())
            indices = Cleaner(device()).cleaned(indices, countedUpTo(1), countedUpTo(indices.info.timepoints),
                                                cleaningOf(layer), backgroundIndex(), progress);
        if (!layer.cleanups.empty() || std::ranges::count(kept, false) > 1)
            ids = keepingLabels(ids, indices, std::move(kept), labelAt(backgroundIndex()).value);
        ChannelDescription description = layer.source->volume.info.semantics.channel(layer.channel);
        description.labels = table();
        ids.info.semantics.channels = {description};
        return ids;
    }

    SurfaceInput surface(const Layer& layer, int timepoint, const DeviceSupply& device,
                         const Progress& progress) const override {
        timepoint = std::min(timepoint, field()->volume.info.timepoints - 1);
        Volume mask = Cleaner(device()).foreground(*field(), timepoint, visibleIndices(), cleaningOf(layer), progress);
        mask.info.worldFromVoxel = layer.placed().worldFromVoxel;
        return {.voxels = {std::move(mask)}, .whyEmpty = "no label shows"};
    }

    std::string defaultName(const Layer& layer, bool /*isAmongOthers*/) const override {
        std::string file = layer.source->name().toStdString();
        if (layer.source->volume.info.channels == 1) return file;
        const std::string stated = statedNameOf(layer);
        return file + ": " + (stated.empty() ? "Layer " + std::to_string(layer.channel + 1) : stated);
    }

    QString textAt(const Layer& /*layer*/, glm::dvec3 voxel, int timepoint) const override {
        const std::optional<double> index = valueAtHand(field()->volume, {field()->index.channel, timepoint}, voxel);
        return index ? QString::fromStdString(labelAt(*index).value.text() + ' ' + labelAt(*index).name).trimmed() : "";
    }

    QString textOfRange(const Layer& /*layer*/) const override {
        return QString::fromStdString(labels_->front().value.text() + " to " + labels_->back().value.text());
    }

    glm::dvec3 swatch(const Layer& /*layer*/) const override { return labels_->back().colour; }

private:
    const Label& labelAt(double index) const { return labels_->at(static_cast<std::size_t>(index)); }

    double backgroundIndex() const { return backgroundAmong(*labels_); }

    /// In runs.
    std::vector<ValueRange> visibleIndices() const {
        const std::vector<Label>& all = *labels_;
        std::vector<ValueRange> ranges;
        for (std::size_t index = 0; index < all.size(); ++index) {
            if (!all[index].isVisible) continue;
            if (index == 0 || !all[index - 1].isVisible) ranges.emplace_back();
            ranges.back().include(static_cast<double>(index));
        }
        return ranges;
    }

    /// Of those that have a name, or another colour than they would get anyway.
    std::shared_ptr<const LabelTable> table() const {
        LabelTable rows;
        for (const Label& label : *labels_)
            if (!label.isBackground && (!label.name.empty() || label.colour != defaultColourOf(label.value)))
                rows[label.value] = {label.name, label.colour};
        return rows.empty() ? nullptr : std::make_shared<const LabelTable>(std::move(rows));
    }

    SharedLabels labels_;
    SharedColouring colouring_;
    std::shared_ptr<ColouredLabels> coloured_ = std::make_shared<ColouredLabels>();
};

Layer labelLayerOf(const Volume& volume, int channel, const Progress& progress) {
    const LabelMap map = labelMapOf(volume, channel, stage(progress, 0, 0.5));
    std::vector<Label> labels;
    labels.reserve(map.ids.size());
    for (const LabelId id : map.ids)
        labels.push_back({.value = id,
                          .colour = defaultColourOf(id),
                          .isVisible = id != map.background && id != map.enclosing,
                          .isBackground = id == map.background});
    if (const std::shared_ptr<const LabelTable> table = volume.info.semantics.channel(channel).labels)
        labels = describedBy(*table, std::move(labels));
    return {.payload = std::make_shared<const Labels>(fieldOf(map.indices, {}, stage(progress, 0.5, 1)),
                                                      std::make_shared<const std::vector<Label>>(std::move(labels))),
            .channel = channel};
}

} // namespace

const LayerKind labelsKind{.name = "labels", .title = "Labels", .layerOf = labelLayerOf};

std::shared_ptr<const Payload> labelsPayload(std::shared_ptr<const Field> indices, SharedLabels labels) {
    return std::make_shared<const Labels>(std::move(indices), std::move(labels));
}

std::uint32_t backgroundAmong(const std::vector<Label>& labels) {
    const auto found = std::ranges::find_if(labels, &Label::isBackground);
    return found != labels.end() ? static_cast<std::uint32_t>(found - labels.begin()) : 0;
}

void setLabels(Layer& layer, std::vector<Label> labels) {
    if (labels == *layer.labels()) return;
    layer.payload = std::make_shared<const Labels>(
        layer.field(), std::make_shared<const std::vector<Label>>(std::move(labels)), objectColouringOf(layer));
}

SharedColouring objectColouringOf(const Layer& layer) {
    const auto* labels = dynamic_cast<const Labels*>(layer.payload.get());
    return labels != nullptr ? labels->colouring() : nullptr;
}

void setObjectColouring(Layer& layer, SharedColouring colouring) {
    const SharedColouring old = objectColouringOf(layer);
    if (old && colouring ? *old == *colouring : old == colouring) return;
    layer.payload = std::make_shared<const Labels>(layer.field(), layer.labels(), std::move(colouring));
}

SharedLabels labelsDrawnAt(const Layer& layer, int timepoint) {
    return dynamic_cast<const Labels&>(*layer.payload).drawnAt(timepoint);
}

void changeLabels(Layer& layer, const std::function<void(Label&)>& change) {
    std::vector<Label> labels = *layer.labels();
    std::ranges::for_each(labels, change);
    setLabels(layer, std::move(labels));
}

std::vector<Label> withAppearanceOf(const std::vector<Label>& old, std::vector<Label> labels) {
    for (Label& label : labels)
        if (const auto same = std::ranges::lower_bound(old, label.value, {}, &Label::value);
            same != old.end() && same->value == label.value && same->isBackground == label.isBackground &&
            (label.name.empty() || label.name == same->name)) // another name is another thing
            label = *same;
    return labels;
}

glm::dvec3 roundedColour(glm::dvec3 colour) {
    return glm::round(colour * 255.0) / 255.0;
}

std::vector<Label> describedBy(const LabelTable& table, std::vector<Label> labels) {
    for (Label& label : labels) {
        const auto row = table.find(label.value);
        if (row == table.end()) continue;
        const auto& [name, colour] = row->second;
        if (!name.empty()) label.name = name;
        if (colour) label.colour = roundedColour(*colour);
    }
    return labels;
}

glm::dvec3 defaultColourOf(LabelId id) {
    // Its last nine digits.
    const double rounded = std::abs(id.nearestDouble());
    if (rounded < 0x1p53 || rounded > 0x1p64) return distinctColour(static_cast<std::size_t>(std::fmod(rounded, 1e9)));
    const std::string digits = id.text();
    return distinctColour(std::stoul(digits.substr(digits.size() - 9)));
}

} // namespace voxray
