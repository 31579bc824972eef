#include "render/raycaster/pass_arguments.hpp"

namespace voxray {
namespace {

/// What has not changed is not sent again.
template <class T> void keepCopy(Array& array, const std::vector<T>& values) {
    const std::span bytes(reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * sizeof(T));
    if (!std::ranges::equal(std::as_bytes(bytes), array.bytes())) array.assign(bytes, {bytes.size()});
}

} // namespace

Tracer tracerOf(const Pass& pass) {
    const auto isInPlainBuffer = [](const Slot& slot) { return slot.field->tracer() == Tracer::Buffer; };
    return std::ranges::any_of(pass.slots, isInPlainBuffer) ? Tracer::Buffer : pass.slots.front().field->tracer();
}

std::vector<std::string> definesOf(const Pass& pass) {
    std::vector<const DeviceField*> fields(pass.slots.size());
    std::ranges::transform(pass.slots, fields.begin(), &Slot::field);
    std::vector<std::string> defines = definesFor(fields, tracerOf(pass));
    const auto any = [&](const auto& holds) { return std::ranges::any_of(pass.slots, holds); };
    if (any([](const Slot& slot) { return slot.parameters.holdsLabels != 0; })) defines.emplace_back("HAS_LABELS");
    if (any([](const Slot& slot) { return slot.parameters.normalisation.rowsPerSlope > 0; }))
        defines.emplace_back("HAS_GRADIENT_AXIS");
    if (pass.slots.size() > 1) defines.emplace_back("MANY_LAYERS");
    return defines;
}

std::vector<KernelArgument> PassArguments::of(const Device& device, const Pass& pass, BlockMap map) {
    std::vector<glm::vec3> colours;
    std::vector<kernel::Parameters> all;
    for (const Slot& slot : pass.slots) {
        colours.insert(colours.end(), slot.palette.begin(), slot.palette.end());
        all.push_back(slot.parameters);
    }
    keepCopy(palettes_, colours);

    const auto partsOf = [&](std::size_t index) {
        const Slot& slot = pass.slots[index];
        // No kernel reads the map of a colour's channel, or one that it does not skip by. Any buffer can stand in.
        const bool isWalked = static_cast<int>(index) < pass.layerCount;
        const Array& blocks = isWalked && map == BlockMap::Majorants
                                  ? slot.classification->majorants(device, *slot.field)
                              : isWalked && (slot.parameters.skipsEmptySpace != 0 || slot.field->pool() != nullptr)
                                  ? slot.classification->distanceMap(device, *slot.field)
                                  : palettes_;
        return std::array{slot.field->samples(), slot.classification->table(), KernelArgument(blocks)};
    };
    if (pass.slots.size() == 1) {
        const auto [voxels, table, blocks] = partsOf(0);
        return {pass.slots.front().parameters, voxels, table, blocks, palettes_};
    }
    keepCopy(parameters_, all);
    std::vector<KernelArgument> arguments{pass.layerCount, parameters_, palettes_};
    for (std::size_t slot = 0; slot < kernel::maxSlots; ++slot)
        std::ranges::copy(partsOf(slot % pass.slots.size()), std::back_inserter(arguments));
    return arguments;
}

} // namespace voxray
