#include "compute/calculator/calculator.hpp"

#include "compute/algebra/totals.hpp"
#include "compute/calculator/functions.hpp"
#include "compute/filters/resample.hpp"
#include "compute/volume/label_evidence.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <map>
#include <utility>

namespace voxray {
namespace {

using StepKind = Expression::Step::Kind;

/// Of the inputs that the expression uses or, if it uses none, of all.
Grid gridForCoordinates(const Expression& expression, std::span<const DeviceVolume> inputs) {
    const bool usesAny = std::ranges::count(expression.steps, StepKind::Input, &Expression::Step::kind) > 0;
    std::optional<Grid> grid;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        if (usesAny && !expression.uses(index)) continue;
        if (!grid) grid = {inputs[index].info, expression.names[index]};
        if (!isSameGrid(grid->info, inputs[index].info))
            throw Error("it is not clear on which volume's grid x, y and z lie; say so, as in x + 0 * " + grid->name);
    }
    if (!grid) throw Error("x, y and z need a volume, on whose grid they lie");
    grid->info.channels = grid->info.timepoints = 1;
    grid->info.isColour = false;
    return *grid;
}

bool isBeyondFloats(double number) {
    return std::isfinite(number) && number != 0 && (std::abs(number) > FLT_MAX || std::abs(number) < FLT_MIN);
}

/// Beside a large intercept, a float cannot tell neighbouring stored values apart.
bool isBeyondFloats(const VolumeInfo& input) {
    const auto [slope, intercept] = input.rescale;
    return isWide(input.type) || isBeyondFloats(slope) || std::abs(intercept) > 1e6 * std::abs(slope);
}

/// Whether an input may be what `resample` is given.
bool isResampled(const Expression& expression, std::size_t input) {
    return expression.uses(input) &&
           std::ranges::count(expression.steps, functionNamed("resample"), &Expression::Step::function) > 0;
}

/// Whether an input, as it is, is what morphology is given.
bool isMorphed(const Expression& expression, std::size_t input) {
    constexpr std::array<std::string_view, 4> names{"erode", "dilate", "opening", "closing"};
    std::vector<bool> stack; // whether each value is that input
    for (const Expression::Step& step : expression.steps) {
        const std::size_t first = stack.size() - (step.function ? step.index : 0);
        if (step.function && std::ranges::count(names, step.function->name) > 0 && stack[first]) return true;
        stack.resize(first);
        stack.resize(first + (step.kind == StepKind::Link ? 2 : 1),
                     step.kind == StepKind::Input && step.index == input);
    }
    return false;
}

/// Whether its voxels tell a label map, and not a mask of 1 or 255.
bool hasIdsToKeep(const Volume& volume, const DeviceVolume& voxels, Workspace& workspace) {
    if (!forbidsInterpolation(volume)) return false;
    const Term stored = Term::stored(voxels);
    return rangeOf(workspace, voxels.info, stored * (stored - 255)) != ValueRange{0, 0};
}

/// A channel of the result is still that of the first input which has as many, whatever became of its values.
void nameChannelsAfter(const Expression& expression, std::span<const Volume> inputs, VolumeInfo& result) {
    for (std::size_t index = 0; index < inputs.size() && result.semantics.channels.empty(); ++index)
        if (const VolumeInfo& input = inputs[index].info;
            expression.uses(index) && result.channels > 1 && input.channels == result.channels &&
            std::ranges::count(expression.steps, functionNamed("stack_channels"), &Expression::Step::function) == 0)
            for (const ChannelDescription& channel : input.semantics.channels)
                result.semantics.channels.push_back({channel.name, channel.colour});
}

/// Whether the inputs fit the device whole, with a result in the working precision beside them.
bool fitTogether(const Expression& expression, std::span<const Volume> inputs, const Workspace& workspace) {
    double bytes = 0, result = 0;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        if (!expression.uses(index)) continue;
        const VolumeInfo& info = inputs[index].info;
        const std::size_t working = holding(info, workspace.realType()).fieldBytes();
        if (std::max(working, info.fieldBytes()) >= workspace.device().info().maxAllocationBytes) return false;
        bytes += static_cast<double>(info.fieldBytes()) * info.fieldCount();
        result = std::max(result, static_cast<double>(working) * info.fieldCount());
    }
    return bytes + result <= static_cast<double>(workspace.device().memoryLimit());
}

Value evaluateVolumes(const Expression& expression, std::span<const Volume> inputs, bool streams,
                      const std::function<Workspace&()>& workspace) {
    std::vector<DeviceVolume> taken;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        const Volume& input = inputs[index];
        taken.push_back(!expression.uses(index) ? DeviceVolume{input.info}
                        : streams               ? workspace().stream(input)
                                                : workspace().take(input));
        if (isResampled(expression, index))
            taken.back().info.semantics.content = forbidsInterpolation(input) ? Content::Labels : Content::Unknown;
        if (input.info.semantics.content == Content::Unknown && isMorphed(expression, index) &&
            hasIdsToKeep(input, taken.back(), workspace()))
            taken.back().info.semantics.content = Content::Labels;
    }
    return evaluate(expression, taken, workspace);
}

/// Streams the inputs if they do not fit, or if what is made of them turns out not to.
Value evaluateWithinMemory(const Expression& expression, std::span<const Volume> inputs,
                           const std::function<Workspace&()>& workspace) {
    const bool usesAny = std::ranges::count(expression.steps, StepKind::Input, &Expression::Step::kind) > 0;
    const bool streams = usesAny && !fitTogether(expression, inputs, workspace());
    try {
        return evaluateVolumes(expression, inputs, streams, workspace);
    } catch (const Error& error) {
        if (streams || !usesAny || error.notice().remedy != Remedy::MoreMemory) throw;
    }
    return evaluateVolumes(expression, inputs, true, workspace);
}

/// Keeps the result of a call that the expression makes again with the same arguments, until the last time.
class CommonSubexpressions {
public:
    explicit CommonSubexpressions(const Expression& expression) {
        using Form = std::tuple<const Function*, std::size_t, std::vector<std::uint64_t>>;
        std::map<Form, std::uint64_t> forms;
        std::vector<std::uint64_t> stack;
        for (const Expression::Step& step : expression.steps) {
            const std::span<const std::uint64_t> arguments = std::span(stack).last(step.function ? step.index : 0);
            std::vector<std::uint64_t> parts(arguments.begin(), arguments.end());
            stack.resize(stack.size() - parts.size());
            if (step.function == nullptr)
                parts = {static_cast<std::uint64_t>(step.kind), std::bit_cast<std::uint64_t>(step.number.real()),
                         std::bit_cast<std::uint64_t>(step.number.imag())};
            stack.push_back(forms.try_emplace({step.function, step.index, parts}, forms.size()).first->second);
            formOfStep_[&step] = stack.back();
            ++kept_[stack.back()].usesLeft;
            if (step.kind == StepKind::Link) stack.push_back(parts.back());
        }
    }

    Value resultOf(const Expression::Step& step, const std::function<Value()>& compute) {
        auto& [usesLeft, value] = kept_.at(formOfStep_.at(&step));
        if (!value) value = compute();
        return --usesLeft > 0 ? *value : *std::exchange(value, std::nullopt);
    }

private:
    struct Kept {
        int usesLeft = 0;
        std::optional<Value> value;
    };

    std::map<const Expression::Step*, std::uint64_t> formOfStep_;
    std::map<std::uint64_t, Kept> kept_;
};

} // namespace

Precision precisionFor(const Expression& expression, std::span<const VolumeInfo> inputs) {
    bool needsDoubles = false;
    for (const Expression::Step& step : expression.steps) {
        needsDoubles = needsDoubles || isBeyondFloats(std::abs(step.number)) ||
                       (step.function != nullptr && step.function->name == "double") ||
                       (step.kind == StepKind::Input && isBeyondFloats(inputs[step.index]));
    }
    // This far from the origin, as on a microscope's stage, a float's step is a hundredth of a voxel.
    const auto isFarOut = [](const VolumeInfo& info) { return glm::length(info.centre()) > 1e5 * info.shortestEdge(); };
    needsDoubles = needsDoubles || (expression.usesCoordinates() && std::ranges::any_of(inputs, isFarOut));
    return needsDoubles ? Precision::Double : Precision::Single;
}

Value evaluate(const Expression& expression, std::span<const DeviceVolume> inputs,
               const std::function<Workspace&()>& workspace) {
    const std::function<Grid()> defaultGrid = [&] { return gridForCoordinates(expression, inputs); };
    std::vector<Value> named, stack;
    for (std::size_t index = 0; index < inputs.size(); ++index)
        named.push_back(Value::of(inputs[index], expression.names[index]));

    CommonSubexpressions common(expression);
    int column = 1;
    try {
        for (const Expression::Step& step : expression.steps) {
            column = step.column;
            if (step.kind == StepKind::Number) stack.push_back(Value::of(step.number));
            if (step.kind == StepKind::Input) stack.push_back(named[step.index]);
            if (step.kind == StepKind::Coordinate) stack.push_back({Term::coordinate(static_cast<int>(step.index))});
            if (step.function == nullptr) continue;

            const auto workspaceHere = [&]() -> Workspace& {
                workspace().reach(static_cast<double>(&step - expression.steps.data()) /
                                  static_cast<double>(expression.steps.size()));
                return workspace();
            };
            Value result = common.resultOf(step, [&] {
                return step.function->apply(
                    {*step.function, std::span(stack).last(step.index), workspaceHere, defaultGrid});
            });
            Value last = std::move(stack.back());
            stack.resize(stack.size() - step.index);
            stack.push_back(std::move(result));
            if (step.kind == StepKind::Link) stack.push_back(std::move(last));
        }
        Value& result = stack.back();
        if (result.number()) return result;
        if (!result.grid) result.grid = defaultGrid();
        // Even voxels that are streamed as they are go through a formula, whose source can make a pyramid.
        const std::shared_ptr<const DeviceVolume> own = result.voxels;
        if (own && own->streamed) result.voxels.reset();
        DeviceVolume voxels = voxelsOrStreamOf(workspace(), result);
        if (own && own->info.semantics.content == Content::Labels) voxels.info.semantics = own->info.semantics;
        return Value::of(std::move(voxels), {});
    } catch (const Error& error) {
        throw ExpressionError(column, error.notice());
    }
}

Calculation calculate(const Expression& expression, std::span<const Volume> inputs, const DeviceSupply& device,
                      const Progress& progress) {
    std::vector<VolumeInfo> infos;
    for (const Volume& input : inputs) infos.push_back(input.info);
    std::optional<Workspace> opened;
    const auto workspace = [&]() -> Workspace& {
        return opened ? *opened : opened.emplace(device(), precisionFor(expression, infos), progress);
    };
    const Value result = evaluateWithinMemory(expression, inputs, workspace);
    Calculation calculation{.number = result.number()};
    if (opened) calculation.warnings = opened->warnings();
    if (!calculation.number) {
        DeviceVolume voxels = *result.voxels;
        voxels.info.format = "expression";
        voxels.info.warnings = calculation.warnings;
        nameChannelsAfter(expression, inputs, voxels.info);
        calculation.volume =
            voxels.streamed ? Volume{voxels.info, voxels.streamed} : workspace().give(std::move(voxels));
    }
    return calculation;
}

} // namespace voxray
