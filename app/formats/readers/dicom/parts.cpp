#include "app/formats/readers/dicom/parts.hpp"

#include "app/formats/readers/dicom/spacing.hpp"

#include <map>
#include <set>
#include <utility>

namespace voxray::dicom {
namespace {

/// Members, and the heights of their levels.
struct Sweep {
    std::vector<Member> members;
    std::set<double> heights;

    void add(const Member& member, double height) {
        members.push_back(member);
        heights.insert(height);
    }
    void add(const Sweep& other) {
        members.insert(members.end(), other.members.begin(), other.members.end());
        heights.insert(other.heights.begin(), other.heights.end());
    }
    ValueRange extent() const { return {*heights.begin(), *heights.rbegin()}; }
};

template <class KeyOf> auto sweepsBy(const Stack& stack, KeyOf keyOf) {
    std::map<std::invoke_result_t<KeyOf, const Slice&>, Sweep> sweeps;
    for (const std::vector<Member>& level : stack.levels)
        for (const Member& member : level) sweeps[keyOf(*member.slice)].add(member, level.front().height);
    return sweeps;
}

/// Whether there are several, and each covers most of the stack.
template <class Sweeps> bool areEachWhole(const Sweeps& sweeps, const Stack& stack) {
    return sweeps.size() > 1 && std::ranges::all_of(sweeps, [&](const auto& entry) {
               return 2 * entry.second.heights.size() > stack.levels.size();
           });
}

/// Blocks of one volume may share a slice or two where they meet.
bool reachesInto(const Sweep& sweep, const ValueRange& extent) {
    const ValueRange own = sweep.extent();
    const double shared = std::min(own.high, extent.high) - std::max(own.low, extent.low);
    if (sweep.heights.size() == 1) return shared >= 0;
    return shared > std::min(1.5 * own.width() / static_cast<double>(sweep.heights.size() - 1), own.width() / 2);
}

/// A scanner may number each rotation, or each slice. A pass goes on until it turns back, or starts anew.
std::vector<Sweep> passesBy(const Stack& stack, double AcquisitionKey::*counter) {
    std::vector<Sweep> passes;
    double lastCentre = 0, direction = 0;
    for (auto& [count, block] : sweepsBy(stack, [&](const Slice& slice) { return slice.acquisitionKey.*counter; })) {
        const double centre = block.extent().at(0.5), move = centre - std::exchange(lastCentre, centre);
        const bool goesOn = !passes.empty() && move * direction >= 0 && !reachesInto(block, passes.back().extent());
        direction = goesOn ? move : 0;
        if (goesOn)
            passes.back().add(block);
        else
            passes.push_back(std::move(block));
    }
    return passes;
}

/// MR takes every other slice in one acquisition, and those between in the next. Together they fill the space once.
bool areInterleaved(const std::vector<Sweep>& passes, const Stack& stack) {
    std::size_t positions = 0;
    for (const Sweep& pass : passes) positions += pass.heights.size();
    const std::vector<double> heights = stack.heights();
    const std::optional<Planes> lattice = latticeThrough(heights);
    if (positions > heights.size() || !lattice) return false;
    const Slice& slice = stack.slice();
    const std::optional<double> thickness = slice.thickness ? slice.thickness : slice.pitch;
    if (!thickness) return lattice->count <= 1.25 * static_cast<double>(heights.size());
    return (heights.back() - heights.front()) / (lattice->count - 1) >= 0.75 * std::abs(*thickness);
}

bool isEvenStack(const Sweep& pass) {
    const std::optional<Planes> lattice = latticeThrough({pass.heights.begin(), pass.heights.end()});
    return pass.heights.size() > 2 && lattice && lattice->count == std::ssize(pass.heights);
}

/// Passes of the same extent are the timepoints of one volume.
std::vector<Sweep> clashingPassesBy(const Stack& stack, double AcquisitionKey::*counter) {
    const ValueRange whole{stack.levels.front().front().height, stack.levels.back().front().height};
    std::vector<Sweep> volumes;
    std::map<std::pair<double, double>, std::size_t> byExtent;
    int wholePasses = 0;
    for (const Sweep& pass : passesBy(stack, counter)) {
        const ValueRange extent = pass.extent();
        if (pass.heights.size() == 1) return {};
        wholePasses += extent == whole ? 1 : 0;
        const std::size_t index = byExtent.try_emplace({extent.low, extent.high}, volumes.size()).first->second;
        if (index == volumes.size()) volumes.emplace_back();
        volumes[index].add(pass);
    }
    // The rest are timepoints that were cut short. In CT, a short pass is a phase of contrast in its own right.
    if (wholePasses > 1 && stack.image().modality != "CT") return {};

    bool clash = false;
    ValueRange below;
    for (const auto& [extent, index] : byExtent) {
        clash = clash || reachesInto(volumes[index], below);
        below.include(volumes[index].extent());
    }
    return clash && !areInterleaved(volumes, stack) ? volumes : std::vector<Sweep>();
}

} // namespace

std::vector<Part> partsByType(const Stack& stack) {
    if (stack.slice().type.pairsFieldMap && stack.mostRepeats() == 2 && stack.sliceCount() == 2 * stack.levels.size()) {
        std::vector<Part> parts{{"magnitude"}, {"field map"}};
        for (const std::vector<Member>& level : stack.levels) {
            parts[0].members.push_back(level[1]);
            parts[1].members.push_back(level[0]);
        }
        return parts;
    }
    // Scanners call the weighted images of one diffusion series by other names than the unweighted ones.
    const auto isWeighted = [](const Member& member) { return member.slice->acquisitionKey.contrast.bValue > 0; };
    if (stack.mostRepeats() == 1 || std::ranges::any_of(stack.levels.front(), isWeighted)) return {};
    auto sweeps = sweepsBy(stack, [](const Slice& slice) { return std::pair(slice.type.words, slice.values.unit); });
    if (!areEachWhole(sweeps, stack)) return {};

    std::vector<Part> parts;
    for (auto& [type, sweep] : sweeps) {
        const auto& other = (type == sweeps.begin()->first ? *sweeps.rbegin() : *sweeps.begin()).first;
        QStringList own = (type.first + '\\' + type.second).split('\\');
        for (const QString& word : (other.first + '\\' + other.second).split('\\')) own.removeAll(word);
        own.removeDuplicates();
        parts.push_back({own.join(' ').trimmed(), std::move(sweep.members)});
    }
    std::ranges::stable_sort(parts, {}, [](const Part& part) {
        const Slice& slice = *part.members.front().slice;
        return std::pair(slice.type.words.startsWith("DERIVED"), slice.acquisitionKey);
    });
    return parts;
}

std::vector<Part> partsByEcho(const Stack& stack) {
    if (stack.mostRepeats() < 4) return {};
    auto sweeps = sweepsBy(stack, [](const Slice& slice) { return slice.acquisitionKey.contrast.echo; });
    const auto isRepeated = [&](const auto& entry) { return entry.second.members.size() > stack.levels.size(); };
    if (!areEachWhole(sweeps, stack) || !std::ranges::all_of(sweeps, isRepeated)) return {};
    std::vector<Part> parts;
    parts.reserve(sweeps.size());
    for (auto& [echo, sweep] : sweeps)
        parts.push_back({"echo " + QString::number(parts.size() + 1), std::move(sweep.members)});
    return parts;
}

std::vector<Part> partsByPass(const Stack& stack) {
    const std::size_t repeats = stack.mostRepeats();
    if (repeats > 1 && repeats * stack.levels.size() == stack.sliceCount()) return {};
    std::vector<Sweep> passes = clashingPassesBy(stack, &AcquisitionKey::acquisition);
    // Only CT is sure to take its slices in the order of their positions.
    for (const auto counter : {&AcquisitionKey::acquiredAt, &AcquisitionKey::instance}) {
        if (!passes.empty() || stack.image().modality != "CT") break;
        passes = clashingPassesBy(stack, counter);
        if (!std::ranges::all_of(passes, isEvenStack)) passes.clear();
    }
    std::vector<Part> parts;
    parts.reserve(passes.size());
    for (Sweep& pass : passes)
        parts.push_back({"acquisition " + QString::number(parts.size() + 1), std::move(pass.members)});
    return parts;
}

} // namespace voxray::dicom
