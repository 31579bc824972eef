#include "render/raycaster/pass_arguments.hpp"

namespace voxray {
namespace {

/// What has not changed is not sent again.
template <class T> void keepCopy(Array& array, const std::vector<T>& values) {
    const std::span bytes(reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * sizeof(T));
    if (!std::ranges::equal(std::as_bytes(bytes), array.bytes())) array.assign(bytes, {bytes.size()});
}

const Array& distanceMapOfPack(const Device& device, const Pass& pass, ChannelPack& pack) {
    std::vector<const DeviceField*> fields;
    std::vector<DeviceClassification*> classifications;
    for (const Slot& slot : pass.slots) {
        if (slot.pack != &pack) continue;
        fields.push_back(slot.field);
        classifications.push_back(slot.classification);
    }
    return pack.distanceMap(device, fields, classifications);
}

void spellOut(const std::string& thing, int count, std::vector<std::string>& defines) {
    std::string each = "EACH_" + thing + "(X)=";
    for (int index = 0; index < count; ++index) each += " X(" + std::to_string(index) + ')';
    defines.insert(defines.end(), {each, thing + "_COUNT=" + std::to_string(count)});
}

/// Only if the kernel knows each slot's number as it is compiled, which it does not for colours.
bool hasParametersByValue(const Pass& pass) {
    const std::size_t mostSlots = 4, bytesOfOthers = 768;
    return tracerOf(pass) == Tracer::Image && std::ssize(pass.slots) == pass.layerCount &&
           pass.slots.size() <= mostSlots &&
           pass.slots.size() * sizeof(kernel::Parameters) + bytesOfOthers <= pass.mostArgumentBytes;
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
    if (any([](const Slot& slot) { return slot.parameters.holdsLabels != 0 && slot.field->grid().sampleBytes > 2; }))
        defines.emplace_back("HAS_WIDE_LABELS");
    if (any([](const Slot& slot) { return slot.parameters.normalisation.rowsPerSlope > 0; }))
        defines.emplace_back("HAS_GRADIENT_AXIS");
    if (pass.slots.size() == 1) return defines;
    defines.emplace_back("MANY_LAYERS");
    if (std::ssize(pass.slots) > pass.layerCount) defines.emplace_back("HAS_COLOURS");
    if (tracerOf(pass) != Tracer::Image) return defines;
    int sharedGrids = 0, labelSlots = 0;
    for (int slot = 0; slot < std::ssize(pass.slots); ++slot) {
        sharedGrids |= pass.slots[slot].parameters.sharesGrid << slot;
        labelSlots |= pass.slots[slot].parameters.holdsLabels << slot;
    }
    spellOut("LAYER", pass.layerCount, defines);
    spellOut("SLOT", static_cast<int>(pass.slots.size()), defines);
    if (hasParametersByValue(pass)) defines.emplace_back("PARAMETERS_BY_VALUE");
    defines.push_back("SHARED_GRIDS=" + std::to_string(sharedGrids));
    defines.push_back("LABEL_SLOTS=" + std::to_string(labelSlots));
    std::string components;
    for (const Slot& slot : pass.slots) components.insert(0, std::to_string(slot.parameters.grid.component));
    if (any([](const Slot& slot) { return slot.pack != nullptr; }))
        defines.push_back("PACK_COMPONENTS=0x" + components + "UL");
    return defines;
}

int mostRegistersOf(const Pass& pass) {
    const auto grids = std::ranges::count(std::span(pass.slots).first(pass.layerCount), 0,
                                          [](const Slot& slot) { return slot.parameters.sharesGrid; });
    return tracerOf(pass) == Tracer::Image && pass.layerCount > 1 && grids <= 2 ? 128 : 0;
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
        if (slot.pack != nullptr)
            return std::array{slot.pack->samples(), KernelArgument(slot.classification->table()),
                              KernelArgument(distanceMapOfPack(device, pass, *slot.pack))};
        // No kernel reads the map of a colour's channel, or one that it does not skip by. Any buffer can stand in.
        const bool skips =
            map == BlockMap::Majorants || slot.parameters.skipsEmptySpace != 0 || slot.field->pool() != nullptr;
        const Array& blocks = static_cast<int>(index) < pass.layerCount && skips
                                  ? slot.classification->blockMap(device, *slot.field, map)
                                  : palettes_;
        return std::array{slot.field->samples(), KernelArgument(slot.classification->table()), KernelArgument(blocks)};
    };
    if (pass.slots.size() == 1) {
        const auto [voxels, table, blocks] = partsOf(0);
        return {pass.slots.front().parameters, voxels, table, blocks, palettes_};
    }
    const bool isByValue = hasParametersByValue(pass);
    if (!isByValue) keepCopy(parameters_, all);
    std::vector<KernelArgument> arguments{pass.layerCount, isByValue ? palettes_ : parameters_, palettes_};
    const std::size_t slots = tracerOf(pass) == Tracer::Image ? pass.slots.size() : std::size_t{kernel::maxSlots};
    for (std::size_t slot = 0; slot < slots; ++slot) {
        std::ranges::copy(partsOf(slot % pass.slots.size()), std::back_inserter(arguments));
        if (isByValue) arguments.emplace_back(pass.slots[slot].parameters);
    }
    return arguments;
}

} // namespace voxray
