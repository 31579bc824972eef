#include "compute/algebra/fusion.hpp"

#include "kernels/compute/arguments.h"

#include <algorithm>
#include <bit>

namespace voxray {
namespace {

/// The defines that fused.cl asks for, and the arguments that go with them.
class Formula {
public:
    explicit Formula(std::span<const Term> results) : nodes_(nodesOf(results)) {
        std::string statements = "STATEMENTS=", declared = "INPUTS=", passed = "INPUT_NAMES=";
        for (const Term::Node* node : nodes_)
            statements += "const Real " + nameOf(node) + " = " + codeFor(*node) + "; ";
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            declared += ", global const " + kernelTypeOf(inputs[index]->info.type) + "* restrict " + inputName(index);
            passed += ", " + inputName(index);
        }
        defines.insert(defines.end(), {statements, declared, passed, "FIRST=" + nameOf(&results.front().node()),
                                       "SECOND=" + nameOf(&results.back().node())});
    }

    double cost() const { return 20 * static_cast<double>(nodes_.size()); }

    std::vector<std::string> defines;
    std::vector<const DeviceVolume*> inputs;
    std::vector<double> numbers;

private:
    static std::string inputName(std::size_t index) { return "input" + std::to_string(index); }

    std::string nameOf(const Term::Node* node) const {
        return "term" + std::to_string(std::ranges::find(nodes_, node) - nodes_.begin());
    }

    std::string loadOf(const Term::Node& node) {
        const auto index = static_cast<std::size_t>(std::ranges::find(inputs, node.voxels.get()) - inputs.begin());
        if (index == inputs.size()) inputs.push_back(node.voxels.get());
        const ElementType type = node.voxels->info.type;
        const std::string buffer = kernelTypeOf(type) + ", " + inputName(index);
        if (!isComplex(type)) return "LOAD(" + buffer + ")";
        return "LOAD_PART(" + buffer + (node.part == 0 ? ", even)" : ", odd)");
    }

    std::string codeFor(const Term::Node& node) {
        switch (node.kind) {
        case Term::Kind::Number:
            numbers.push_back(node.number);
            return "numbers->at[affineNumbers + " + std::to_string(numbers.size() - 1) + "]";
        case Term::Kind::Coordinate:
            defines = {"USES_COORDINATES"};
            return "mapped(numbers, " + std::to_string(node.part) + ", voxel.x, voxel.y, voxel.z)";
        case Term::Kind::Voxels: return loadOf(node);
        case Term::Kind::Result: break;
        }
        const std::string_view pattern = codeOf(node.operation);
        std::string code;
        for (std::size_t at = 0; at < pattern.size(); ++at) {
            if (pattern[at] == '$') {
                code += nameOf(&node.operands.at(pattern[++at] - '0').node());
            } else {
                code += pattern[at];
            }
        }
        return code;
    }

    std::vector<const Term::Node*> nodes_;
};

/// A formula's kernel, and how the voxels of a field are dealt out to its work-groups.
class FusedKernel {
public:
    FusedKernel(const Workspace& workspace, Formula formula, const VolumeInfo& grid, bool isTotal)
        : workspace_(workspace), formula_(std::move(formula)), grid_(grid) {
        const bool isCpu = workspace.device().info().sharesHostMemory();
        lanes_ = isCpu ? 16 : 4;
        name_ = workspace.kernel("fused.cl", isTotal ? "total" : "store", formula_.defines, lanes_);
        if (!isCpu)
            groupItems_ =
                std::bit_floor(std::min<std::size_t>(kernel::maxGroupItems, workspace.device().longestGroup(name_)));
        // A lane adds up at most this many values, which keeps the error of its error term below 1e-8.
        const std::size_t mostRuns = 1024, enoughGroups = 1024;
        const std::size_t steps = divideRoundingUp(grid.voxelCount(), lanes_ * groupItems_);
        runs_ = isCpu ? mostRuns : isTotal ? std::clamp<std::size_t>(steps / enoughGroups, 4, mostRuns) : 1;
        groups_ = divideRoundingUp(steps, runs_);
    }

    std::size_t groups() const { return groups_; }

    void launch(FieldIndex field, Array& output) const {
        const auto count = static_cast<std::int64_t>(grid_.voxelCount());
        const auto runs = static_cast<int>(runs_);
        const glm::ivec2 size(grid_.size);
        const Numbers numbers(workspace_.precision(), grid_.worldFromVoxel, formula_.numbers);
        std::int64_t firstGroup = 0;
        std::vector<KernelArgument> arguments{count, firstGroup, runs, size, numbers, overwrites(output)};
        for (const DeviceVolume* input : formula_.inputs) arguments.emplace_back(*input->field(field));

        const double costOfGroup = formula_.cost() * static_cast<double>(lanes_ * runs_ * groupItems_);
        const std::size_t mostGroups = 1 << 22;
        workspace_.inStretches(groups_, costOfGroup, mostGroups, [&](std::size_t first, std::size_t end) {
            firstGroup = static_cast<std::int64_t>(first);
            workspace_.device().launch(name_, {{(end - first) * groupItems_, 1, 1}, {groupItems_, 1, 1}}, arguments);
        });
    }

private:
    const Workspace& workspace_;
    Formula formula_;
    const VolumeInfo& grid_;
    KernelName name_;
    int lanes_ = 1;
    std::size_t groupItems_ = 1;
    std::size_t runs_ = 1;
    std::size_t groups_ = 1;
};

} // namespace

bool isSmall(std::span<const Term> terms) {
    const std::vector<const Term::Node*> nodes = nodesOf(terms);
    return nodes.size() <= 64 && std::ranges::count(nodes, Term::Kind::Number, &Term::Node::kind) <= 12 &&
           std::ranges::count(nodes, Term::Kind::Voxels, &Term::Node::kind) <= 12;
}

DeviceVolume store(Workspace& workspace, const VolumeInfo& info, std::vector<Term> parts) {
    const bool isRescaled = info.rescale != Rescale{};
    if (isRescaled)
        for (Term& part : parts) part = (part - info.rescale.intercept) / info.rescale.slope;
    Formula formula(parts);
    formula.defines.push_back("OUTPUT=" + kernelTypeOf(info.type));
    if (isComplex(info.type)) formula.defines.emplace_back("IS_COMPLEX");
    // The largest wide integers round up, to what their type cannot hold.
    if (isInteger(info.type) && (isRescaled || isWide(info.type))) formula.defines.emplace_back("IS_INEXACT");
    const FusedKernel fused(workspace, std::move(formula), info, false);
    return workspace.volumeOf(info, [&](FieldIndex field, Array& output) { fused.launch(field, output); });
}

std::vector<PartialTotal> partialTotals(Workspace& workspace, const VolumeInfo& grid, Totalling totalling,
                                        std::span<const Term> terms) {
    Formula formula(terms);
    if (totalling != Totalling::Sum)
        formula.defines.emplace_back(totalling == Totalling::Range ? "FINDS_RANGE" : "SUMS_PRODUCTS");
    const FusedKernel fused(workspace, std::move(formula), grid, true);
    const std::shared_ptr<Array> output = workspace.array(workspace.realType(), {3, fused.groups(), 1});
    std::vector<PartialTotal> totals;
    totals.reserve(fused.groups() * grid.fieldCount());
    for (const FieldIndex field : fieldsOf(grid)) {
        fused.launch(field, *output);
        const std::vector<double> numbers = workspace.numbersIn(*output);
        for (std::size_t at = 0; at < numbers.size(); at += 3)
            totals.push_back({numbers[at], numbers[at + 1], numbers[at + 2]});
    }
    return totals;
}

} // namespace voxray
