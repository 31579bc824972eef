#pragma once

#include "app/project/layer.hpp"

namespace voxray {

extern const LayerKind valuesKind;

/// One channel of amounts.
class Values : public Payload {
public:
    using Payload::Payload;

    const LayerKind& kind() const override { return valuesKind; }
    std::shared_ptr<const Payload> withFields(const FieldChange& change) const override;

    void classify(const Layer& layer, const Depiction& how, RenderLayer& drawn) const override;
    bool mayShow(const Layer& layer, Mode mode, const ValueRange& values) const override;

    std::vector<ValueRange> foreground(const Layer& layer, Mode mode) const override;
    std::optional<double> unseenValue(const Layer& layer, const Field& of, Mode mode) const override;

    Volume edited(const Layer& layer, bool dropsHiddenLabels, const DeviceSupply& device,
                  const Progress& progress) const override;
    SurfaceInput surface(const Layer& layer, int timepoint, const DeviceSupply& device,
                         const Progress& progress) const override;

    std::string defaultName(const Layer& layer, bool isAmongOthers) const override;
    QString textAt(const Layer& layer, glm::dvec3 voxel, int timepoint) const override;
    QString textOfRange(const Layer& layer) const override;
    glm::dvec3 swatch(const Layer& layer) const override;

protected:
    /// `uncleaned` is those of the source's channels.
    Volume cleanedChannels(const Layer& layer, Volume uncleaned, std::span<const int> channels,
                           const DeviceSupply& device, const Progress& progress) const;
    QString textOfChannels(const Layer& layer, std::span<const int> channels, glm::dvec3 voxel, int timepoint) const;
};

inline std::shared_ptr<const Payload> valuesOf(std::shared_ptr<const Field> field) {
    return std::make_shared<const Values>(std::move(field));
}

/// The colour that the field's file gives it, unless that is black, which would show nothing.
std::optional<glm::dvec3> statedColourOf(const Field& field);

} // namespace voxray
