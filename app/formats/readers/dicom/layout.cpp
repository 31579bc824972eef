#include "app/formats/readers/dicom/layout.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/dicom/spacing.hpp"

#include <glm/matrix.hpp>

#include <algorithm>
#include <map>

namespace voxray::dicom {
namespace {

/// A member at each level of its stack, or null.
using Timepoint = std::vector<const Member*>;
using Warnings = std::vector<std::string>;

std::string counted(std::size_t count, const std::string& one, const std::string& many) {
    return std::to_string(count) + ' ' + (count == 1 ? one : many);
}

/// Deals the members out by a label. Nothing, unless there are `repeats` labels, which ascend at every level.
template <class LabelOf> std::vector<Timepoint> dealtBy(const Stack& stack, std::size_t repeats, LabelOf labelOf) {
    std::map<std::invoke_result_t<LabelOf, const Moment&>, Timepoint> byLabel;
    for (std::size_t level = 0; level < stack.levels.size(); ++level) {
        const Member* previous = nullptr;
        for (const Member& member : stack.levels[level]) {
            const auto label = labelOf(member.slice->moment);
            if (previous && !(labelOf(previous->slice->moment) < label)) return {};
            previous = &member;
            byLabel.try_emplace(label, stack.levels.size()).first->second[level] = &member;
            if (byLabel.size() > repeats) return {};
        }
    }
    std::vector<Timepoint> timepoints;
    timepoints.reserve(byLabel.size());
    for (auto& [label, timepoint] : byLabel) timepoints.push_back(std::move(timepoint));
    return timepoints;
}

/// Where some levels have fewer members than others, their order alone does not tell which moment is missing.
std::vector<Timepoint> incompleteTimepointsOf(const Stack& stack, std::size_t repeats) {
    const auto levels = static_cast<double>(stack.levels.size());
    // No timepoint could be half full, and the table of them all would be vast.
    if (levels * static_cast<double>(repeats) > 4 * static_cast<double>(stack.sliceCount())) return {};

    using Label = std::array<double, 3>;
    const std::function<Label(const Moment&)> labellings[] = {
        [](const Moment& at) {
            return Label{at.temporalIndex, at.echo};
        },
        [](const Moment& at) {
            return Label{at.temporalIndex, at.acquisition, at.echo};
        },
        [](const Moment& at) {
            return Label{at.echo, at.triggerTime};
        },
        [&](const Moment& at) { return Label{std::floor((at.instance - 1) / levels)}; },
        [&](const Moment& at) { return Label{std::fmod(at.instance - 1, static_cast<double>(repeats))}; }};
    std::vector<Timepoint> timepoints;
    for (const auto& labelOf : labellings)
        if (timepoints.empty()) timepoints = dealtBy(stack, repeats, labelOf);

    // Gaps can be bridged, but missing ends cannot.
    std::erase_if(timepoints, [](const Timepoint& members) {
        return !members.front() || !members.back() || 2 * std::ranges::count(members, nullptr) > std::ssize(members);
    });
    return timepoints;
}

std::vector<Timepoint> timepointsOf(const Stack& stack, Warnings& warnings) {
    std::size_t repeats = 0;
    for (const std::vector<Member>& level : stack.levels) repeats = std::max(repeats, level.size());
    const auto firstOfEachLevel = [&](std::size_t count) {
        std::vector<Timepoint> timepoints(count);
        for (const std::vector<Member>& level : stack.levels)
            for (std::size_t time = 0; time < count; ++time) timepoints[time].push_back(&level[time]);
        return timepoints;
    };
    if (repeats * stack.levels.size() == stack.sliceCount()) return firstOfEachLevel(repeats);

    std::vector<Timepoint> timepoints = incompleteTimepointsOf(stack, repeats);
    if (timepoints.empty()) {
        warnings.push_back("only some positions were imaged more than once, so the first image of each is shown and " +
                           counted(stack.sliceCount() - stack.levels.size(), "is", "are") + " left out");
        return firstOfEachLevel(1);
    }
    if (timepoints.size() < repeats)
        warnings.push_back(
            counted(repeats - timepoints.size(), "incomplete timepoint is", "incomplete timepoints are") + " left out");
    return timepoints;
}

/// The step from plane to plane. It leaves the normal if the gantry was tilted.
glm::dvec3 stepOf(const Stack& stack, const Planes& planes) {
    const Member &first = stack.levels.front().front(), &last = stack.levels.back().front();
    if (planes.count == 1) return stack.orientation.normal() * std::abs(first.slice->depth.value_or(1));

    // If one part of the stack is set off sideways, most neighbours still show the true direction.
    std::vector<glm::dvec3> directions;
    for (std::size_t level = 1; level < stack.levels.size(); ++level) {
        const Member &below = stack.levels[level - 1].front(), &above = stack.levels[level].front();
        directions.push_back((above.position - below.position) / (above.height - below.height));
    }
    const auto median = directions.begin() + (std::ssize(directions) - 1) / 2;
    std::ranges::nth_element(directions, median, {}, [](glm::dvec3 direction) { return glm::length(direction); });

    const glm::dvec3 overall = (last.position - first.position) / (last.height - first.height);
    const bool isStraight = std::ranges::all_of(stack.levels, [&](const std::vector<Member>& level) {
        const glm::dvec3 expected = first.position + overall * (level.front().height - first.height);
        return glm::distance(level.front().position, expected) <
               std::min(stack.pixelSpacing.x, stack.pixelSpacing.y) / 2;
    });
    return (isStraight ? overall : *median) * (last.height - first.height) / (planes.count - 1.0);
}

void placeSlices(const Stack& stack, Layout& layout) {
    VolumeInfo& info = layout.info;
    std::vector<double> heights;
    for (const std::vector<Member>& level : stack.levels) heights.push_back(level.front().height);
    const std::optional<Planes> lattice = latticeThrough(heights);
    const Planes planes = lattice ? *lattice : planesAcross(heights);
    info.size = {stack.slice().size, planes.count};
    info.worldFromVoxel = {glm::dvec4(stack.orientation.x * stack.pixelSpacing.x, 0),
                           glm::dvec4(stack.orientation.y * stack.pixelSpacing.y, 0),
                           glm::dvec4(stepOf(stack, planes), 0), glm::dvec4(stack.levels.front().front().position, 1)};
    const glm::dmat4 voxelFromWorld = glm::inverse(info.worldFromVoxel);

    std::size_t missing = 0, shifted = 0;
    for (const Timepoint& members : timepointsOf(stack, info.warnings)) {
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
        missing += planes.count - placed.size();
    }
    info.timepoints = limits::checkedCount(std::ssize(layout.timepoints), limits::timepoints, "timepoints");

    if (!lattice)
        info.warnings.push_back("its " + std::to_string(heights.size()) + " slices are unevenly spaced, so they were " +
                                "interpolated onto " + std::to_string(planes.count) +
                                " even ones; wide gaps stay blank");
    else if (missing > 0 && !layout.omitsEmptySlices)
        info.warnings.push_back(counted(missing, "slice is", "slices are") + " missing, or the spacing is uneven; " +
                                "narrow gaps were filled from their neighbours, and wide ones left blank");
    if (shifted > 0)
        info.warnings.push_back(counted(shifted, "slice lies", "slices lie") +
                                " to one side of the rest; whole pixels were moved to make up for it");
}

void chooseType(Layout& layout) {
    VolumeInfo& info = layout.info;
    const PlacedSlice& first = layout.timepoints.front().front();
    info.type = first.image->format.channelType();
    info.rescale = first.slice->rescale;
    bool needsDouble = false;
    for (const std::vector<PlacedSlice>& slices : layout.timepoints)
        for (const PlacedSlice& placed : slices) {
            const ElementType type = placed.image->format.channelType();
            if (type != info.type || placed.slice->rescale != info.rescale) layout.rescalesEachSlice = true;
            needsDouble = needsDouble || isWide(type);
        }
    if (!layout.rescalesEachSlice) return;
    info.type = needsDouble ? ElementType::Float64 : ElementType::Float32;
    info.rescale = {};
}

void warnOfHeaders(const Stack& stack, Warnings& warnings) {
    if (!stack.slice().spacing) warnings.emplace_back("it gives no pixel spacing, so 1 is assumed");
    if (stack.placement == Placement::ByLocation)
        warnings.emplace_back("its slices give no position and orientation in the patient, so check left and right");
    if (stack.placement == Placement::ByNumber && stack.levels.size() > 1)
        warnings.emplace_back("its slices give no position and orientation, so they are stacked in the order of their "
                              "numbers; check their spacing, and left and right");
    if (stack.duplicates > 0)
        warnings.push_back(counted(stack.duplicates, "duplicate slice is", "duplicate slices are") + " left out");
    for (const std::vector<Member>& level : stack.levels)
        for (const Member& member : level)
            for (const std::string& warning : member.image->warnings)
                if (std::ranges::find(warnings, warning) == warnings.end()) warnings.push_back(warning);
}

} // namespace

Layout layoutOf(const Stack& stack) {
    const int channels = stack.image().format.channels();
    Layout layout{.info = {.format = "dicom",
                           .channels = channels,
                           .isColour = channels == 3,
                           .unit = stack.slice().spacing ? "mm" : "",
                           .hasOrientation = stack.placement == Placement::InPatient},
                  .omitsEmptySlices = stack.image().modality == "SEG"};
    warnOfHeaders(stack, layout.info.warnings);
    placeSlices(stack, layout);
    chooseType(layout);
    return layout;
}

} // namespace voxray::dicom
