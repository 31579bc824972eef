#pragma once

#include "compute/volume/label_id.hpp"
#include "compute/volume/value_range.hpp"

#include <glm/vec3.hpp>

#include <array>
#include <map>
#include <memory>
#include <vector>

namespace voxray {

enum class Content {
    Unknown, ///< only the voxels can tell
    Values,  ///< amounts, which may be averaged
    Labels   ///< names, which may not
};

struct LabelDescription {
    std::string name;
    std::optional<glm::dvec3> colour; ///< sRGB, from 0 to 1

    bool operator==(const LabelDescription&) const = default;
};

using LabelTable = std::map<LabelId, LabelDescription>;

/// Values are true ones, after the rescale.
struct ChannelDescription {
    std::string name;
    std::optional<glm::dvec3> colour; ///< sRGB, from 0 to 1
    std::optional<ValueRange> displayRange;
    bool isInverted = false; ///< the lowest value shows white
    /// Null if none has a name or a colour. Segments that overlap lie in different channels.
    std::shared_ptr<const LabelTable> labels;
};

/// NIfTI's statement of what the values are, such as a t-statistic and its degrees of freedom.
struct NiftiIntent {
    int code = 0;
    std::array<double, 3> parameters{};
    std::string name;

    bool operator==(const NiftiIntent&) const = default;
};

/// What a file says that its values mean, and how they are to be shown. Moving voxels keeps it; arithmetic voids it.
struct Semantics {
    Content content = Content::Unknown;
    std::string unit; ///< of the values, such as "HU"
    NiftiIntent intent;
    std::optional<ValueRange> padding;        ///< true values that stand where nothing was measured
    std::vector<ChannelDescription> channels; ///< one for each, or none

    ChannelDescription channel(int index) const {
        return static_cast<std::size_t>(index) < channels.size() ? channels[index] : ChannelDescription{};
    }
};

} // namespace voxray
