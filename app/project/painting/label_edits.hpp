// What the user can do to a label map, given the project as it then is.
#pragma once

#include "app/project/painting/painting.hpp"
#include "compute/painting/flooding.hpp"

namespace voxray {

inline constexpr double widestBrush = 256;

/// Lengths are in the label map's shortest edges, so that they suit any volume.
struct PaintOptions {
    std::optional<LabelId> label; ///< that is worked on; if the layer lacks it, its first
    std::optional<LayerId> image; ///< whose values count; if it has none, the first visible layer of values
    bool isIn3d = false;
    double brushDiameter = 9;
    bool sparesOthers = false; ///< with the hand's tools; the others always do
    bool keepsToRange = false;
    std::optional<ValueRange> range; ///< else from the image's threshold up
    RegionGrowing growing{.leastWidth = 3};
    double smoothing = 1.5; ///< a Gaussian's sigma

    bool operator==(const PaintOptions&) const = default;
};

/// Null if there is none.
const Layer* imageFor(const Project& project, const PaintOptions& options);
ValueRange rangeFor(const Project& project, const PaintOptions& options);
/// Nothing if there is only the background.
std::optional<LabelIndex> chosenAmong(const std::vector<Label>& labels, const PaintOptions& options);

/// What an edit of that layer begins with. Throws `Error`.
LabelVersion editableVersionOf(const Project& project, const Layer& layer, const PaintOptions& options,
                               const DeviceSupply& device);

/// One edit in the making.
struct LabelWork {
    /// On the project's timepoint. Throws `Error`.
    LabelWork(const Project& project, const Layer& layer, LabelVersion from, const PaintOptions& chosen,
              DeviceSupply supply, Progress reported = {});

    /// Of the canvas, for what finds its voxels by itself.
    LabelCanvas sparing() const;
    void setVoxels(LabelVoxels voxels) { version.timepoints[timepoint] = std::move(voxels); }
    /// With higher ids than any. Returns the first one's index.
    LabelIndex addLabels(std::size_t count);

    LabelVersion version;
    PaintOptions options; ///< with nothing left to choose
    std::size_t timepoint;
    LabelCanvas canvas;
    DeviceSupply device;
    Progress progress;
};

using LabelEdit = std::function<void(LabelWork&)>;

// Points are in world space. Edits at one throw `Error` where the image has a voxel and the layer has none.

void paintStroke(LabelWork& work, glm::dvec3 from, glm::dvec3 to, const SlicePlane& slice, bool erases);
void floodFill(LabelWork& work, const SlicePlane& at);
void growRegion(LabelWork& work, glm::dvec3 point);
/// The label there becomes part of the chosen one, at all timepoints.
void mergeLabelAt(LabelWork& work, glm::dvec3 point);
/// At all timepoints. The only label is emptied instead.
void removeLabel(LabelWork& work);
void addLabel(LabelWork& work);
void threshold(LabelWork& work);
/// Strokes that were added since it last ran count together with the first ones.
void growAllLabels(LabelWork& work);
void smoothLabel(LabelWork& work);
void interpolateSlices(LabelWork& work);
void splitLabel(LabelWork& work);

} // namespace voxray
