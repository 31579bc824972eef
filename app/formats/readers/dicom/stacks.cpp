#include "app/formats/readers/dicom/stacks.hpp"

#include "app/formats/readers/dicom/parts.hpp"
#include "app/formats/text.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace voxray::dicom {
namespace {

using Members = std::vector<Member>;

bool isPlaced(const Slice& slice) {
    return slice.position && slice.orientation;
}

/// What the slices of a stack share exactly.
auto keyOf(const Image& image, const Slice& slice) {
    // Nothing relates the frames of two files that have no positions, or the segments of two segmentations.
    const bool standsAlone = image.segments || (image.frames > 1 && !isPlaced(slice));
    const QString lonePath = !standsAlone                                          ? QString()
                             : image.segments && !image.concatenationUid.isEmpty() ? image.concatenationUid
                                                                                   : image.path.key;
    const ElementType colourType = image.format.channels() == 3 ? image.format.channelType() : ElementType::Float64;
    return std::tuple(image.seriesUid, image.seriesUid.isEmpty() ? image.seriesNumber : QString(), image.modality,
                      slice.type.kind, slice.size.x, slice.size.y, colourType, isPlaced(slice), lonePath,
                      image.segments != nullptr);
}

/// What they share but for rounding.
bool haveOneGrid(const Slice& a, const Slice& b) {
    constexpr double tolerance = 2e-3;
    const Orientation first = a.orientation.value_or(Orientation{}), second = b.orientation.value_or(Orientation{});
    const glm::dvec2 ratio = a.spacing.value_or(glm::dvec2(1)) / b.spacing.value_or(glm::dvec2(1));
    return glm::distance(first.x, second.x) < tolerance && glm::distance(first.y, second.y) < tolerance &&
           glm::length(ratio - 1.0) < tolerance;
}

std::vector<Members> parallelSlicesOf(const std::vector<Image>& images) {
    // A rotating projection has a direction for each frame, so looking at all groups would take quadratic time.
    constexpr std::ptrdiff_t mostCompared = 256;
    std::map<decltype(keyOf({}, {})), std::vector<Members>> groupsByKey;
    for (const Image& image : images)
        for (const Slice& slice : image.slices) {
            std::vector<Members>& groups = groupsByKey[keyOf(image, slice)];
            const auto group =
                std::find_if(groups.end() - std::min(std::ssize(groups), mostCompared), groups.end(),
                             [&](const Members& members) { return haveOneGrid(*members.front().slice, slice); });
            (group == groups.end() ? groups.emplace_back() : *group).push_back({&image, &slice});
        }
    std::vector<Members> all;
    for (auto& [key, groups] : groupsByKey) std::ranges::move(groups, std::back_inserter(all));
    return all;
}

/// Some anonymisers give all files one identifier, so a copy must have the same number and place too.
std::size_t removeCopies(Members& members) {
    std::set<std::tuple<QString, AcquisitionKey, double, double, double>> seen;
    return std::erase_if(members, [&](const Member& member) {
        const glm::dvec3 at = member.slice->position.value_or(glm::dvec3(0, 0, member.slice->location.value_or(0)));
        const QString& uid = member.image->instanceUid;
        return !uid.isEmpty() && !seen.emplace(uid, member.slice->acquisitionKey, at.x, at.y, at.z).second;
    });
}

Placement placementOf(const Members& members) {
    const Member& first = members.front();
    if (isPlaced(*first.slice)) return Placement::InPatient;
    if (first.image->segments) return Placement::ByLocation;
    if (first.image->frames > 1 && first.image->isCine) return Placement::InTime;
    const bool hasLocations =
        std::ranges::all_of(members, [](const Member& each) { return each.slice->location.has_value(); });
    const bool vary =
        std::ranges::any_of(members, [&](const Member& each) { return each.slice->location != first.slice->location; });
    return hasLocations && vary ? Placement::ByLocation : Placement::ByNumber;
}

/// Whether the images at each position have their contrasts in the same order, but for missing ones.
bool agreeOnContrasts(const std::vector<Members>& levels) {
    const Members& fullest = *std::ranges::max_element(levels, {}, &Members::size);
    return std::ranges::all_of(levels, [&](const Members& level) {
        auto next = level.begin();
        for (auto member = fullest.begin(); member != fullest.end() && next != level.end(); ++member)
            if (member->slice->acquisitionKey.contrast == next->slice->acquisitionKey.contrast) ++next;
        return next == level.end();
    });
}

/// The order of acquisition is kept wherever the numbers give one. If it differs from slice to slice, it is none.
void orderRepeats(std::vector<Members>& levels) {
    const auto sortBy = [](std::vector<Members>& all, auto isBefore) {
        for (Members& level : all)
            std::ranges::stable_sort(
                level, isBefore, [](const Member& each) -> auto& { return each.slice->acquisitionKey; });
    };
    sortBy(levels, std::less());
    if (agreeOnContrasts(levels)) return;
    std::vector<Members> byContrast = levels;
    sortBy(byContrast, [](const AcquisitionKey& a, const AcquisitionKey& b) { return a.contrast < b.contrast; });
    if (agreeOnContrasts(byContrast)) levels = std::move(byContrast);
}

Stack stackOf(Members members) {
    Stack stack{.duplicates = removeCopies(members)};
    const Slice& first = *members.front().slice;
    stack.placement = placementOf(members);
    if (stack.placement == Placement::InPatient) stack.orientation = *first.orientation;
    stack.pixelSpacing = first.spacing.value_or(glm::dvec2(1, members.front().image->pixelAspect));

    std::ranges::stable_sort(members, {}, [](const Member& member) {
        return std::pair(member.slice->acquisitionKey.instance, member.slice->acquisitionKey.frame);
    });
    const double depth = std::abs(first.depth().value_or(1));
    for (double index = 0; Member & member : members) {
        if (stack.placement == Placement::InPatient) member.position = *member.slice->position;
        if (stack.placement == Placement::ByLocation) member.position.z = member.slice->location.value_or(0);
        if (stack.placement == Placement::ByNumber) member.position.z = depth * index++;
        member.height = glm::dot(member.position, stack.orientation.normal());
    }

    std::ranges::stable_sort(members, {}, &Member::height);
    const double tolerance = 0.02 * std::min({stack.pixelSpacing.x, stack.pixelSpacing.y, depth});
    for (const Member& member : members) {
        if (stack.levels.empty() || member.height - stack.levels.back().front().height > tolerance)
            stack.levels.emplace_back();
        stack.levels.back().push_back(member);
    }
    if (!stack.image().segments) orderRepeats(stack.levels);
    return stack;
}

std::vector<Stack> split(std::vector<Stack> stacks, std::vector<Part> (*partsOf)(const Stack&)) {
    std::vector<Stack> all;
    for (Stack& whole : stacks) {
        std::vector<Part> parts = whole.image().segments ? std::vector<Part>() : partsOf(whole);
        for (Part& part : parts) {
            Stack& stack = all.emplace_back(stackOf(std::move(part.members)));
            stack.duplicates = whole.duplicates;
            stack.part = (whole.part + ' ' + part.name).trimmed();
        }
        if (parts.empty()) all.push_back(std::move(whole));
    }
    return all;
}

auto rankOf(const Stack& stack) {
    const bool isVolume =
        stack.placement == Placement::InPatient && stack.levels.size() > 1 && stack.slice().type.kind != localiserKind;
    return std::tuple(!stack.image().segments, isVolume, stack.sliceCount(),
                      std::int64_t{stack.slice().size.x} * stack.slice().size.y);
}

} // namespace

std::size_t Stack::sliceCount() const {
    std::size_t count = 0;
    for (const Members& level : levels) count += level.size();
    return count;
}

std::size_t Stack::mostRepeats() const {
    return std::ranges::max_element(levels, {}, &Members::size)->size();
}

std::vector<double> Stack::heights() const {
    std::vector<double> all;
    all.reserve(levels.size());
    for (const Members& level : levels) all.push_back(level.front().height);
    return all;
}

QStringList Stack::paths() const {
    QStringList all;
    for (const Members& level : levels)
        for (const Member& member : level) all.append(member.image->path.key);
    all.removeDuplicates();
    return all;
}

std::vector<Stack> undividedStacksOf(const std::vector<Image>& images) {
    std::vector<Stack> stacks;
    for (Members& members : parallelSlicesOf(images)) stacks.push_back(stackOf(std::move(members)));
    return stacks;
}

std::vector<Stack> stacksOf(const std::vector<Image>& images) {
    std::vector<Stack> stacks = undividedStacksOf(images);
    for (const auto partsOf : {partsByType, partsByEcho, partsByPass}) stacks = split(std::move(stacks), partsOf);
    std::ranges::stable_sort(stacks, std::greater(), rankOf);
    return stacks;
}

QString labelOf(const Stack& stack) {
    const Image& image = stack.image();
    const Slice& slice = stack.slice();
    const std::size_t repeats = (stack.sliceCount() + stack.levels.size() / 2) / stack.levels.size();
    QStringList facts{image.modality.left(16),
                      slice.type.kind,
                      stack.part.left(48),
                      stack.showsFractions ? "fractions" : "",
                      image.seriesNumber.isEmpty() ? "" : "no. " + image.seriesNumber.left(12),
                      QString("%1×%2×%3").arg(slice.size.x).arg(slice.size.y).arg(stack.levels.size()),
                      repeats > 1 && !image.segments ? QString("%1 timepoints").arg(repeats) : ""};
    facts.removeAll(QString());
    const QString label =
        image.description.isEmpty() ? facts.join(", ") : image.description.left(64) + " (" + facts.join(", ") + ')';
    return QString::fromStdString(printable(label.toStdString()));
}

} // namespace voxray::dicom
