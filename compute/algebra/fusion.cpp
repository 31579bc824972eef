#include "compute/algebra/fusion.hpp"

#include "compute/pyramid/building.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"
#include "compute/volume/memory_source.hpp"
#include "kernels/compute/arguments.h"

#include <algorithm>
#include <bit>
#include <list>
#include <mutex>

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
    std::vector<std::shared_ptr<const DeviceVolume>> inputs;
    std::vector<double> numbers;

private:
    static std::string inputName(std::size_t index) { return "input" + std::to_string(index); }

    std::string nameOf(const Term::Node* node) const {
        return "term" + std::to_string(std::ranges::find(nodes_, node) - nodes_.begin());
    }

    std::string loadOf(const Term::Node& node) {
        const auto index = static_cast<std::size_t>(std::ranges::find(inputs, node.voxels) - inputs.begin());
        if (index == inputs.size()) inputs.push_back(node.voxels);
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

/// A formula's kernel, and how the voxels of a box are dealt out to its work-groups.
class FusedKernel {
public:
    FusedKernel(const Workspace& workspace, const Formula& formula, const VolumeInfo& grid, const VoxelBox& box,
                bool isTotal)
        : workspace_(workspace), formula_(formula), grid_(grid), box_(box) {
        const bool isCpu = workspace.device().info().sharesHostMemory();
        lanes_ = isCpu ? 16 : 4;
        name_ = workspace.kernel("fused.cl", isTotal ? "total" : "store", formula_.defines, lanes_);
        if (!isCpu)
            groupItems_ =
                std::bit_floor(std::min<std::size_t>(kernel::maxGroupItems, workspace.device().longestGroup(name_)));
        // A lane adds up at most this many values, which keeps the error of its error term below 1e-8.
        const std::size_t mostRuns = 1024, enoughGroups = 1024;
        const std::size_t steps = divideRoundingUp(voxelsIn(box), lanes_ * groupItems_);
        runs_ = isCpu ? mostRuns : isTotal ? std::clamp<std::size_t>(steps / enoughGroups, 4, mostRuns) : 1;
        groups_ = divideRoundingUp(steps, runs_);
    }

    std::size_t groups() const { return groups_; }

    void launch(Array& output) const {
        const auto count = static_cast<std::int64_t>(voxelsIn(box_));
        const auto runs = static_cast<int>(runs_);
        const glm::ivec2 size(box_.size);
        const glm::ivec4 origin(box_.origin, 0);
        const Numbers numbers(workspace_.precision(), grid_.worldFromVoxel, formula_.numbers);
        std::int64_t firstGroup = 0;
        std::vector<KernelArgument> arguments{count, firstGroup, runs, size, origin, numbers, overwrites(output)};
        std::list<Array> parts;
        for (const std::shared_ptr<const DeviceVolume>& input : formula_.inputs) {
            if (input->streamed) {
                arguments.emplace_back(
                    parts.emplace_back(input->streamed->read({box_.origin, box_.size, input->own(box_.field)})));
            } else if (box_.size == grid_.size) {
                arguments.emplace_back(*input->field(box_.field));
            } else {
                arguments.emplace_back(parts.emplace_back(
                    boxOf(*input->field(box_.field), planarStrides(grid_), {box_.origin, box_.size})));
            }
        }

        const double costOfGroup = formula_.cost() * static_cast<double>(lanes_ * runs_ * groupItems_);
        const std::size_t mostGroups = 1 << 22;
        workspace_.inStretches(groups_, costOfGroup, mostGroups, [&](std::size_t first, std::size_t end) {
            firstGroup = static_cast<std::int64_t>(first);
            workspace_.device().launch(name_, {{(end - first) * groupItems_, 1, 1}, {groupItems_, 1, 1}}, arguments);
        });
    }

private:
    const Workspace& workspace_;
    const Formula& formula_;
    const VolumeInfo& grid_;
    VoxelBox box_;
    KernelName name_;
    int lanes_ = 1;
    std::size_t groupItems_ = 1;
    std::size_t runs_ = 1;
    std::size_t groups_ = 1;
};

constexpr std::size_t streamedSlabVoxels = 1 << 22;

/// Computes each box when it is read.
class FormulaSource final : public VoxelSource, public std::enable_shared_from_this<FormulaSource> {
public:
    FormulaSource(const Workspace& like, Formula formula, VolumeInfo info)
        : workspace_(like.device().sibling(), like.precision()), formula_(std::move(formula)), info_(std::move(info)) {}

    Array read(const VoxelBox& box) const override {
        requireInside(info_, box);
        const std::lock_guard lock(mutex_);
        Array output(info_.type, shapeOf(box));
        FusedKernel(workspace_, formula_, info_, box, false).launch(output);
        return output.view(0, output.shape());
    }

    bool isStreamed() const override { return true; }

    std::shared_ptr<const Pyramid> pyramid(FieldIndex field, Interpolation downsampling,
                                           const Progress& progress) const override {
        const std::size_t limit = workspace_.device().memoryLimit(), overview = overviewVoxelsFor(info_, limit);
        if (info_.voxelCount() <= overview) return nullptr;
        return std::make_shared<const Pyramid>(pyramidInMemory({{info_, shared_from_this()}, field}, downsampling,
                                                               overview, MemoryShares(limit).overviews, progress));
    }

private:
    Workspace workspace_;
    Formula formula_;
    VolumeInfo info_;
    mutable std::mutex mutex_;
};

} // namespace

bool readsStreamed(std::span<const Term> terms) {
    return std::ranges::any_of(nodesOf(terms),
                               [](const Term::Node* node) { return node->voxels && node->voxels->streamed; });
}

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
    if (readsStreamed(parts))
        return {info, {}, std::make_shared<const FormulaSource>(workspace, std::move(formula), info)};
    return workspace.volumeOf(info, [&](FieldIndex field, Array& output) {
        FusedKernel(workspace, formula, info, {.size = info.size, .field = field}, false).launch(output);
    });
}

std::vector<PartialTotal> partialTotals(Workspace& workspace, const VolumeInfo& grid, Totalling totalling,
                                        std::span<const Term> terms) {
    Formula formula(terms);
    if (totalling != Totalling::Sum)
        formula.defines.emplace_back(totalling == Totalling::Range ? "FINDS_RANGE" : "SUMS_PRODUCTS");
    const bool streams = readsStreamed(terms);
    std::vector<PartialTotal> totals;
    for (const FieldIndex field : fieldsOf(grid)) {
        for (const VoxelBox& box :
             streams ? slabsOf(grid, field, streamedSlabVoxels) : slabsOf(grid, field, grid.voxelCount())) {
            if (streams) workspace.reach(static_cast<double>(box.origin.z) / grid.size.z);
            const FusedKernel fused(workspace, formula, grid, box, true);
            const std::shared_ptr<Array> output = workspace.array(workspace.realType(), {3, fused.groups(), 1});
            fused.launch(*output);
            const std::vector<double> numbers = workspace.numbersIn(*output);
            for (std::size_t at = 0; at < numbers.size(); at += 3)
                totals.push_back({numbers[at], numbers[at + 1], numbers[at + 2]});
        }
    }
    return totals;
}

} // namespace voxray
