#include "app/formats/readers/dicom/layout.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/dicom/spacing.hpp"
#include "app/formats/readers/dicom/timepoints.hpp"
#include "app/formats/text.hpp"

#include <glm/matrix.hpp>

#include <algorithm>

namespace voxray::dicom {
namespace {

/// From plane to plane.
glm::dvec3 stepOf(const Stack& stack, const Planes& planes) {
    const Member &first = stack.levels.front().front(), &last = stack.levels.back().front();
    if (planes.count == 1) return stack.orientation.normal() * std::abs(first.slice->depth().value_or(1));
    const double height = (last.height - first.height) / (planes.count - 1.0);
    if (const std::optional<glm::dvec3> direction = straightDirectionOf(stack)) return *direction * height;

    // If one part of the stack is set off sideways, most neighbours still show the true direction.
    std::vector<glm::dvec3> directions;
    for (std::size_t level = 1; level < stack.levels.size(); ++level) {
        const Member &below = stack.levels[level - 1].front(), &above = stack.levels[level].front();
        directions.push_back((above.position - below.position) / (above.height - below.height));
    }
    const auto median = directions.begin() + (std::ssize(directions) - 1) / 2;
    std::ranges::nth_element(directions, median, {}, [](glm::dvec3 direction) { return glm::length(direction); });
    return *median * height;
}

void markHoles(std::vector<PlacedSlice>& slices) {
    const auto gapAfter = [&](std::size_t at) { return at < slices.size() - 1 ? slices[at + 1].z - slices[at].z : 0; };
    constexpr double widestBridge = 8.5;
    for (std::size_t index = 0; index < slices.size(); ++index)
        slices[index].precedesHole =
            gapAfter(index) > widestBridge * std::max({index > 0 ? gapAfter(index - 1) : 0, gapAfter(index + 1), 1.0});
}

void placeSlices(const Stack& stack, Layout& layout) {
    VolumeInfo& info = layout.info;
    const std::vector<double> heights = stack.heights();
    const std::optional<Planes> lattice = latticeThrough(heights);
    const Planes planes = lattice ? *lattice : planesAcross(heights);
    info.size = {stack.slice().size, planes.count};
    info.worldFromVoxel = {glm::dvec4(stack.orientation.x * stack.pixelSpacing.x, 0),
                           glm::dvec4(stack.orientation.y * stack.pixelSpacing.y, 0),
                           glm::dvec4(stepOf(stack, planes), 0), glm::dvec4(stack.levels.front().front().position, 1)};
    const glm::dmat4 voxelFromWorld = glm::inverse(info.worldFromVoxel);

    std::size_t missing = 0, shifted = 0;
    const std::vector<Timepoint> timepoints = timepointsOf(stack, info.warnings);
    info.timeStep = timeStepOf(timepoints);
    for (const Timepoint& members : timepoints) {
        std::vector<PlacedSlice>& placed = layout.timepoints.emplace_back();
        for (std::size_t level = 0; level < members.size(); ++level) {
            const Member* const member = members[level];
            if (!member) continue;
            const glm::dvec2 shift = glm::round(glm::dvec2(voxelFromWorld * glm::dvec4(member->position, 1)));
            if (!(std::abs(shift.x) < info.size.x && std::abs(shift.y) < info.size.y))
                throw Error("its slices lie side by side, not in a stack; open only the files that belong together");
            placed.push_back({member->image, member->slice, planes.indices[level], shift});
            shifted += shift != glm::dvec2(0) ? 1 : 0;
        }
        markHoles(placed);
        missing += planes.count - placed.size();
    }
    info.timepoints = limits::checkedCount(std::ssize(layout.timepoints), limits::timepoints, "timepoints");

    if (!lattice)
        info.warnings.push_back("its " + std::to_string(heights.size()) + " slices are unevenly spaced, so they were " +
                                "interpolated onto " + std::to_string(planes.count) +
                                " even ones; wide gaps hold no values");
    else if (missing > 0)
        info.warnings.push_back(counted(missing, "slice is", "slices are") + " missing, or the spacing is uneven; " +
                                "narrow gaps were filled from their neighbours, and wide ones hold no values");
    if (shifted > 0)
        info.warnings.push_back(counted(shifted, "slice lies", "slices lie") +
                                " to one side of the rest; whole pixels were moved to make up for it");
}

void chooseType(Layout& layout) {
    VolumeInfo& info = layout.info;
    const PlacedSlice& first = layout.timepoints.front().front();
    info.type = first.image->format.channelType();
    const std::optional<ValueRange> padding = first.image->padding;
    const bool marksGaps =
        padding || info.isColour || info.type == ElementType::Float32 || info.type == ElementType::Float64;
    bool needsDouble = false;
    for (const std::vector<PlacedSlice>& slices : layout.timepoints)
        for (const PlacedSlice& placed : slices) {
            const ElementType type = placed.image->format.channelType();
            const ValueScale& values = placed.slice->values;
            const bool leavesGap = placed.precedesHole || placed.shift != glm::ivec2(0);
            if (type != info.type || values.pieces || values.rescale != first.slice->values.rescale ||
                placed.image->padding != padding || (leavesGap && !marksGaps))
                layout.holdsTrueValues = true;
            needsDouble = needsDouble || isWide(type);
        }
    if (layout.holdsTrueValues) {
        info.type = needsDouble ? ElementType::Float64 : ElementType::Float32;
        return;
    }
    info.rescale = first.slice->values.rescale;
    layout.padding = padding;
    if (padding)
        info.semantics.padding = rangeBetween(info.rescale.valueOf(padding->low), info.rescale.valueOf(padding->high));
}

void describeValues(Layout& layout) {
    const PlacedSlice& first = layout.timepoints.front().front();
    bool sharesUnit = true;
    for (const std::vector<PlacedSlice>& slices : layout.timepoints)
        for (const PlacedSlice& placed : slices)
            sharesUnit = sharesUnit && placed.slice->values.unit == first.slice->values.unit;
    if (sharesUnit) layout.info.semantics.unit = printable(first.slice->values.unit.toStdString());

    // MR scanners give each slice its own window, and those of the end slices show only noise.
    std::vector<ValueRange> windows;
    for (const PlacedSlice& placed : layout.timepoints.front())
        if (placed.slice->values.window) windows.push_back(*placed.slice->values.window);
    std::ranges::stable_sort(windows, {}, &ValueRange::width);
    ChannelDescription channel{.isInverted = first.image->isInverted};
    if (!windows.empty()) channel.displayRange = windows[windows.size() / 2];
    if (channel.displayRange || channel.isInverted) layout.info.semantics.channels = {channel};
}

} // namespace

VolumeInfo outlineOf(const Stack& stack) {
    const bool isInPatient = stack.placement == Placement::InPatient;
    VolumeInfo info{.format = "dicom",
                    .unit = stack.slice().spacing ? "mm" : "",
                    .hasOrientation = isInPatient,
                    .space = isInPatient ? ReferenceSpace::Scanner : ReferenceSpace::Unknown};
    Notices& warnings = info.warnings;
    if (!stack.slice().spacing) warnings.emplace_back("it gives no pixel spacing, so 1 is assumed");
    if (stack.placement == Placement::ByLocation && stack.levels.size() > 1)
        warnings.emplace_back("its slices give no position and orientation in the patient, so check left and right");
    if (stack.placement == Placement::ByNumber && stack.levels.size() > 1)
        warnings.emplace_back("its slices give no position and orientation, so they are stacked in the order of their "
                              "numbers; check their spacing, and left and right");
    if (stack.duplicates > 0)
        warnings.push_back(counted(stack.duplicates, "duplicate slice is", "duplicate slices are") + " left out");
    for (const std::vector<Member>& level : stack.levels)
        for (const Member& member : level)
            for (const Notice& warning : member.image->warnings)
                if (std::ranges::find(warnings, warning) == warnings.end()) warnings.push_back(warning);
    return info;
}

std::optional<glm::dvec3> straightDirectionOf(const Stack& stack) {
    if (stack.levels.size() == 1) return std::nullopt;
    const Member &first = stack.levels.front().front(), &last = stack.levels.back().front();
    const glm::dvec3 overall = (last.position - first.position) / (last.height - first.height);
    const bool isStraight = std::ranges::all_of(stack.levels, [&](const std::vector<Member>& level) {
        const glm::dvec3 expected = first.position + overall * (level.front().height - first.height);
        return glm::distance(level.front().position, expected) <
               std::min(stack.pixelSpacing.x, stack.pixelSpacing.y) / 2;
    });
    return isStraight ? std::optional(overall) : std::nullopt;
}

Layout layoutOf(const Stack& stack) {
    Layout layout{.info = outlineOf(stack)};
    layout.info.channels = stack.image().format.channels();
    layout.info.isColour = layout.info.channels == 3;
    placeSlices(stack, layout);
    chooseType(layout);
    describeValues(layout);
    return layout;
}

} // namespace voxray::dicom
