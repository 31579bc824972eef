#include "app/formats/readers/nrrd/nrrd_axes.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/nrrd/nrrd_slicer.hpp"
#include "app/formats/readers/nrrd/nrrd_space.hpp"
#include "app/formats/text.hpp"
#include "app/formats/time_step.hpp"

#include <algorithm>

namespace voxray {
namespace {

enum class Role { Space, Time, Channel };

struct Axis {
    std::size_t index = 0;
    std::int64_t size = 1;
    std::size_t stride = 1;
    Role role = Role::Space;
    QString kind; ///< as a keyword
    bool isStatedSpace = false;
    bool hasStep = false; ///< a direction in space or, in a file without directions, a spacing
};

/// An axis of no stated kind holds components if it is interleaved, and else is time.
Role roleByPlace(const Axis& axis) {
    return axis.index == 0 ? Role::Channel : Role::Time;
}

std::vector<Axis> statedAxes(const NrrdHeader& header, const std::vector<std::int64_t>& sizes, const NrrdSpace& space) {
    const HeaderField* const kindsField = header.find("kinds");
    const QStringList kinds = kindsField ? kindsField->words(sizes.size()) : QStringList(std::ssize(sizes));
    std::vector<Axis> axes;
    std::size_t stride = 1;
    for (std::size_t index = 0; index < sizes.size(); ++index) {
        Axis axis{.index = index, .size = sizes[index], .stride = stride, .hasStep = space.steps[index].has_value()};
        stride *= sizes[index];
        const QString& kind = axis.kind = keyword(kinds[static_cast<qsizetype>(index)]);
        axis.isStatedSpace = kind == "space" || kind == "domain";
        const bool holdsSegments = space.hasDirections && !axis.hasStep && hasSlicerSegments(header);
        if (kind == "time" || (!holdsSegments && space.timeSteps.contains(index))) {
            axis.role = Role::Time;
        } else if (!holdsSegments && (axis.isStatedSpace || (space.hasDirections && axis.hasStep))) {
            axis.role = Role::Space;
        } else if (holdsSegments || (!kind.isEmpty() && kind != "none")) {
            axis.role = Role::Channel;
        } else if (space.hasDirections) {
            axis.role = roleByPlace(axis);
        }
        axes.push_back(axis);
    }
    return axes;
}

/// A list of frames is time, though NRRD's kind does not say so.
void findFrames(const NrrdHeader& header, std::vector<Axis>& axes) {
    if (std::ranges::count(axes, "time", &Axis::kind) > 0) return;
    const auto frames = std::find_if(axes.rbegin(), axes.rend(), [&](const Axis& axis) {
        return axis.kind == "list" &&
               (isSlicerSequence(header) || keyword(header.wordOfAxis("labels", axis.index)) == "time");
    });
    if (frames != axes.rend()) frames->role = Role::Time;
}

void describeNrrdTimeStep(const NrrdHeader& header, const NrrdSpace& space, std::size_t axis, VolumeInfo& info) {
    const QString unit = header.wordOfAxis("units", axis);
    if (space.timeSteps.contains(axis)) {
        describeTimeStep(space.timeSteps.at(axis), header.wordOfAxis("spaceunits", 3), info);
    } else if (!space.hasDirections && space.steps[axis]) {
        describeTimeStep(space.steps[axis]->x, unit, info);
    } else {
        describeTimeStep(header.wordOfAxis("spacings", axis).toDouble(), unit, info);
    }
    if (isSlicerSequence(header)) describeSlicerFrames(header, header.wordOfAxis("labels", axis), unit, info);
}

/// A first axis of real and imaginary parts goes into the type.
void joinComplexParts(std::vector<Axis>& axes, VolumeInfo& info) {
    const bool isFloating = info.type == ElementType::Float32 || info.type == ElementType::Float64;
    if (!isFloating || axes.front().kind != "complex" || axes.front().size != 2 || axes.front().role != Role::Channel)
        return;
    info.type = info.type == ElementType::Float32 ? ElementType::Complex64 : ElementType::Complex128;
    axes.erase(axes.begin());
    for (Axis& axis : axes) axis.stride /= 2;
}

/// Of more than three axes that could be space, the one with the weakest claim.
Axis& leastSpatial(const std::vector<Axis*>& spatial) {
    const auto claim = [](const Axis* axis) { return 2 * int{axis->hasStep} + int{axis->isStatedSpace}; };
    // Searched from the back, so that a tie goes to the slowest axis.
    Axis* const weakest = *std::min_element(spatial.rbegin(), spatial.rend(),
                                            [&](const Axis* a, const Axis* b) { return claim(a) < claim(b); });
    constexpr std::int64_t mostColours = 4;
    Axis* const first = spatial.front();
    const bool firstLooksLikeColour = first->index == 0 && first->size <= mostColours && !first->isStatedSpace &&
                                      !first->hasStep && claim(first) == claim(weakest);
    return firstLooksLikeColour ? *first : *weakest;
}

std::vector<Axis*> keepThreeSpatial(std::vector<Axis>& axes, VolumeInfo& info) {
    std::vector<Axis*> spatial;
    for (Axis& axis : axes)
        if (axis.role == Role::Space) spatial.push_back(&axis);
    while (spatial.size() > 3) {
        Axis& axis = leastSpatial(spatial);
        axis.role = roleByPlace(axis);
        std::erase(spatial, &axis);
        if (axis.size > 1)
            info.warnings.push_back("its axis " + std::to_string(axis.index) + " is taken as " +
                                    (axis.role == Role::Time ? "time" : "channels") +
                                    "; a \"kinds:\" line can say otherwise");
    }
    return spatial;
}

/// The axes of one role as a single one, which they are only if they follow each other.
Axis merged(const std::vector<Axis>& axes, Role role) {
    Axis whole;
    for (const Axis& axis : axes) {
        if (axis.role != role || axis.size == 1) continue;
        if (whole.size == 1) whole.stride = axis.stride;
        if (axis.stride != whole.stride * whole.size)
            throw Error("it has more axes than space, time and channels; slice or join some with Teem's unu");
        whole.size = limits::cappedProduct(whole.size, axis.size);
    }
    return whole;
}

} // namespace

std::vector<std::int64_t> nrrdSizes(const NrrdHeader& header, VolumeInfo& info) {
    constexpr std::size_t mostNrrdAxes = 16;
    const HeaderField& field = header.require("sizes");
    std::optional<std::size_t> count;
    if (const HeaderField* const dimension = header.find("dimension")) {
        count = dimension->integer(dimension->value, 1);
    } else {
        info.warnings.emplace_back("its header has no \"dimension:\" line, so the sizes are counted");
    }
    std::vector<std::int64_t> sizes;
    for (const QString& word : field.words(count)) sizes.push_back(field.integer(word, 1));
    if (sizes.empty() || sizes.size() > mostNrrdAxes) throw field.wrong("must have from 1 to 16 values");
    return sizes;
}

VoxelStrides describeNrrdAxes(const NrrdHeader& header, const std::vector<std::int64_t>& sizes, VolumeInfo& info) {
    const NrrdSpace space = readNrrdSpace(header, sizes, info);
    std::vector<Axis> axes = statedAxes(header, sizes, space);
    findFrames(header, axes);
    joinComplexParts(axes, info);
    const std::vector<Axis*> spatial = keepThreeSpatial(axes, info);

    // A list of vectors or of colour volumes is a sequence.
    const auto has = [](Role role) { return [=](const Axis& axis) { return axis.role == role && axis.size > 1; }; };
    if (std::none_of(axes.begin(), axes.end(), has(Role::Time)) &&
        std::count_if(axes.begin(), axes.end(), has(Role::Channel)) > 1)
        std::find_if(axes.rbegin(), axes.rend(), has(Role::Channel))->role = Role::Time;

    const Axis channels = merged(axes, Role::Channel);
    const Axis time = merged(axes, Role::Time);
    info.channels = limits::checkedCount(channels.size, limits::channels, "channels");
    info.isColour = std::any_of(axes.begin(), axes.end(), [&](const Axis& axis) {
        return axis.role == Role::Channel && axis.size == channels.size &&
               ((axis.kind == "rgbcolor" && axis.size == 3) || (axis.kind == "rgbacolor" && axis.size == 4));
    });
    info.timepoints = limits::checkedCount(time.size, limits::timepoints, "timepoints");
    if (const auto axis = std::ranges::find_if(axes, has(Role::Time)); axis != axes.end())
        describeNrrdTimeStep(header, space, axis->index, info);

    std::array<std::size_t, 3> strides{};
    std::vector<std::size_t> indices;
    for (const Axis* const axis : spatial) {
        info.size[static_cast<int>(indices.size())] =
            limits::checkedCount(axis->size, limits::axisLength, "voxels along an axis");
        strides.at(indices.size()) = axis->stride;
        indices.push_back(axis->index);
    }
    describeNrrdPlacement(header, space, indices, info);
    return {strides[0], strides[1], strides[2], channels.stride, time.stride};
}

} // namespace voxray
