#include "app/formats/readers/dicom/timepoints.hpp"

#include <functional>
#include <map>

namespace voxray::dicom {
namespace {

/// Deals the members out by a label. Nothing, unless there are `repeats` labels, and no level has one twice.
template <class LabelOf> std::vector<Timepoint> dealtBy(const Stack& stack, std::size_t repeats, LabelOf labelOf) {
    std::map<std::invoke_result_t<LabelOf, const AcquisitionKey&>, Timepoint> byLabel;
    for (std::size_t level = 0; level < stack.levels.size(); ++level) {
        for (const Member& member : stack.levels[level]) {
            const Member*& place =
                byLabel.try_emplace(labelOf(member.slice->acquisitionKey), stack.levels.size()).first->second[level];
            if (place || byLabel.size() > repeats) return {};
            place = &member;
        }
    }
    std::vector<Timepoint> timepoints;
    timepoints.reserve(byLabel.size());
    for (auto& [label, timepoint] : byLabel) timepoints.push_back(std::move(timepoint));
    return timepoints;
}

/// Where some levels have fewer members than others, their order alone does not tell which timepoint is missing.
std::vector<Timepoint> incompleteTimepointsOf(const Stack& stack, std::size_t repeats) {
    const auto levels = static_cast<double>(stack.levels.size());
    // No timepoint could be half full, and the table of them all would be vast.
    if (levels * static_cast<double>(repeats) > 4 * static_cast<double>(stack.sliceCount())) return {};

    using Label = std::pair<Contrast, std::array<double, 2>>;
    const std::function<Label(const AcquisitionKey&)> labellings[] = {
        [](const AcquisitionKey& at) {
            return Label{at.contrast, {at.temporalIndex}};
        },
        [](const AcquisitionKey& at) {
            return Label{at.contrast, {at.temporalIndex, at.acquisition}};
        },
        [](const AcquisitionKey& at) {
            return Label{at.contrast, {at.triggerTime, at.elapsed}};
        },
        [&](const AcquisitionKey& at) {
            return Label{{}, {std::floor((at.instance - 1) / levels)}};
        },
        [&](const AcquisitionKey& at) {
            return Label{{}, {std::fmod(at.instance - 1, static_cast<double>(repeats))}};
        }};
    std::vector<Timepoint> timepoints;
    for (const auto& labelOf : labellings)
        if (timepoints.empty()) timepoints = dealtBy(stack, repeats, labelOf);

    // Gaps can be bridged, but missing ends cannot.
    std::erase_if(timepoints, [](const Timepoint& members) {
        return !members.front() || !members.back() || 2 * std::ranges::count(members, nullptr) > std::ssize(members);
    });
    std::ranges::sort(timepoints, {}, [](const Timepoint& members) { return members.front(); });
    return timepoints;
}

/// The step of ascending times in seconds, if they keep to it but for rounding. It is the repetition time, if that
/// explains them.
std::optional<double> evenStepOf(const std::vector<double>& times, std::optional<double> repetitionTime) {
    const auto steps = static_cast<double>(times.size() - 1);
    const double step = (times.back() - times.front()) / steps;
    const bool areWhole = std::ranges::all_of(times, [](double time) { return time == std::floor(time); });
    const double rounding = areWhole ? 0.99 : 0;
    for (double index = 0; const double time : times)
        if (!(std::abs(time - times.front() - step * index++) <= std::max(0.15 * step, rounding))) return std::nullopt;
    if (repetitionTime && step <= 1.02 * *repetitionTime + rounding / steps) return repetitionTime;
    return step >= 1e-6 ? std::optional(std::round(step * 1e6) / 1e6) : std::nullopt;
}

} // namespace

std::vector<Timepoint> timepointsOf(const Stack& stack, Notices& warnings) {
    const std::size_t repeats = stack.mostRepeats();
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

std::optional<double> timeStepOf(const std::vector<Timepoint>& timepoints) {
    if (timepoints.size() < 2) return std::nullopt;
    const Member& first = *timepoints.front().front();
    // Echoes, b-values and the like follow each other in a table, not in time.
    for (const Timepoint& members : timepoints)
        if (members.front()->slice->acquisitionKey.contrast != first.slice->acquisitionKey.contrast)
            return std::nullopt;

    const StatedSteps& stated = first.image->statedSteps;
    for (const auto clock : {&AcquisitionKey::triggerTime, &AcquisitionKey::elapsed, &AcquisitionKey::acquiredAt}) {
        std::vector<double> times;
        times.reserve(timepoints.size());
        for (const Timepoint& members : timepoints) times.push_back(members.front()->slice->acquisitionKey.*clock);
        // A heart's phases may share lines, and so be closer than the repetition time.
        if (times.back() != times.front())
            return evenStepOf(times, clock == &AcquisitionKey::triggerTime ? std::nullopt : stated.repetitionTime);
    }
    const bool leavesNoneOut = timepoints.back().front() - &first == std::ssize(timepoints) - 1;
    if (!leavesNoneOut) return std::nullopt;
    return stated.temporalResolution ? stated.temporalResolution : stated.repetitionTime;
}

} // namespace voxray::dicom
