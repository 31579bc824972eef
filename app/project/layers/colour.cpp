#include "app/project/layers/colour.hpp"

#include "app/project/cleaning/cleaner.hpp"
#include "app/project/defaults/presets.hpp"
#include "app/project/layers/values.hpp"
#include "app/project/sources/source.hpp"
#include "compute/volume/derived.hpp"

namespace voxray {
namespace {

using Primaries = std::array<std::shared_ptr<const Field>, 3>;

class Colour : public Values {
public:
    Colour(std::shared_ptr<const Field> brightness, Primaries primaries)
        : Values(std::move(brightness)), primaries_(std::move(primaries)) {}

    const LayerKind& kind() const override { return colourKind; }

    std::vector<std::shared_ptr<const Field>> fields() const override {
        return {field(), primaries_[0], primaries_[1], primaries_[2]};
    }

    std::shared_ptr<const Payload> withFields(const FieldChange& change) const override {
        return std::make_shared<const Colour>(
            change(field()), Primaries{change(primaries_[0]), change(primaries_[1]), change(primaries_[2])});
    }

    void classify(const Layer& layer, const Depiction& how, RenderLayer& drawn) const override {
        Values::classify(layer, how, drawn);
        drawn.colours = primaries_;
        if (!isProjection(how.mode)) drawn.greyRange = windowOf(layer);
        drawn.hidden.reset();
        drawn.isAdditive = true; // as its three channels must be
    }

    // Colours are shown as they are stored, so that they keep their hue.
    ValueRange defaultWindow() const override {
        const double highest = field()->summary.range.high;
        return {0, field()->volume.info.type == ElementType::UInt8 ? 255 : highest > 0 ? highest : 1};
    }

    ValueRange defaultGreyRange(const Layer& layer, Mode mode) const override {
        return mode == Mode::Average ? Values::defaultGreyRange(layer, mode) : defaultWindow();
    }

    std::vector<std::shared_ptr<const Field>> fieldsToClean(Mode mode) const override {
        return isProjection(mode) ? std::vector(primaries_.begin(), primaries_.end()) : Values::fieldsToClean(mode);
    }

    Volume edited(const Layer& layer, bool /*dropsHiddenLabels*/, const DeviceSupply& device,
                  const Progress& progress) const override {
        const Volume& all = layer.source->volume;
        return cleanedChannels(layer, all, countedUpTo(all.info.channels), device, progress);
    }

    std::string defaultName(const Layer& layer, bool /*isAmongOthers*/) const override {
        return layer.source->name().toStdString();
    }

    QString textAt(const Layer& layer, glm::dvec3 voxel, int timepoint) const override {
        return textOfChannels(layer, countedUpTo(3), voxel, timepoint);
    }

    QString remarkOnField() const override { return "the highest of red, green and blue"; }

    QString expressionOfField(const QString& operand) const override {
        return QString("max(channel(%1, 1), channel(%1, 2), channel(%1, 3))").arg(operand);
    }

private:
    Primaries primaries_;
};

Layer colourLayerOf(const Volume& volume, int /*channel*/, const Progress& progress) {
    if (volume.info.channels < 3) throw Error("a layer of colour needs three channels");
    const std::shared_ptr<const Field> brightness = fieldOf(brightnessOf(volume), {}, stage(progress, 0, 0.4));
    Primaries primaries;
    for (int channel = 0; channel < 3; ++channel)
        primaries[channel] = fieldOf(volume, {channel}, stage(progress, 0.4 + 0.2 * channel, 0.6 + 0.2 * channel));
    return withPreset({std::make_shared<const Colour>(brightness, primaries)}, "solid");
}

} // namespace

const LayerKind colourKind{.name = "rgb",
                           .title = "Red, green and blue",
                           .layerOf = colourLayerOf,
                           .holdsAmounts = true,
                           .showsOneChannel = false};

} // namespace voxray
