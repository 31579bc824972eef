#include "compute/algebra/workspace.hpp"

#include "compute/error.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/channels.hpp"
#include "compute/volume/computed_source.hpp"
#include "compute/volume/resident_source.hpp"
#include "kernels/compute/arguments.h"

#include <algorithm>
#include <limits>

namespace voxray {
namespace {

/// Kernels that have no doubles cannot even read them.
template <class Narrow, class Wide> Array narrowed(const Array& stored) {
    Array narrow(elementTypeOf<Narrow>(), stored.shape());
    std::ranges::transform(stored.read<Wide>(), narrow.edit<Narrow>().begin(),
                           [](Wide element) { return static_cast<Narrow>(element); });
    return narrow;
}

Array readableBy(const DeviceInfo& device, Array stored) {
    if (!device.hasDoubles && stored.type() == ElementType::Float64) return narrowed<float, double>(stored);
    if (!device.hasDoubles && stored.type() == ElementType::Complex128)
        return narrowed<std::complex<float>, std::complex<double>>(stored);
    if (stored.hasSlack()) return stored;
    Array roomy(stored.type(), stored.shape());
    std::ranges::copy(stored.bytes(), roomy.editBytes().begin());
    return roomy;
}

} // namespace

Numbers::Numbers(Precision precision, const glm::dmat4& map, std::span<const double> others) {
    std::vector<double> all(kernel::affineNumbers);
    for (int index = 0; index < kernel::affineNumbers; ++index) all[index] = map[index % 4][index / 4];
    all.insert(all.end(), others.begin(), others.end());
    if (all.size() > kernel::maxNumbers) throw Error("a kernel cannot take this many numbers");
    all.resize(kernel::maxNumbers);
    const std::vector<float> singles(all.begin(), all.end());
    const std::span<const std::byte> bytes =
        precision == Precision::Double ? std::as_bytes(std::span(all)) : std::as_bytes(std::span(singles));
    bytes_.assign(bytes.begin(), bytes.end());
}

Workspace::Workspace(Device device, Precision precision, Progress progress)
    : device_(std::move(device)), precision_(device_.info().hasDoubles ? precision : Precision::Single),
      progress_(std::move(progress)) {
    if (precision_ != precision)
        warn({device_.info().name + " has no double precision, so each voxel keeps about 7 digits",
              Remedy::OtherDevice});
}

ElementType Workspace::realType() const {
    return precision_ == Precision::Double ? ElementType::Float64 : ElementType::Float32;
}

ElementType Workspace::complexType() const {
    return precision_ == Precision::Double ? ElementType::Complex128 : ElementType::Complex64;
}

void Workspace::requireRoomFor(double bytes) {
    const auto count = [&](const Array& array) {
        bytes += static_cast<double>(array.size() * sizeInBytes(array.type()));
    };
    std::erase_if(taken_, [](const auto& array) { return array.expired(); });
    for (const std::weak_ptr<const Array>& weak : taken_)
        if (const std::shared_ptr<const Array> array = weak.lock()) count(*array);
    for (const std::shared_ptr<Array>& array : arrays_)
        if (array.use_count() > 1) count(*array);
    // Tables and partial sums are no voxels, and a tiny limit must leave room for a slab.
    const std::size_t least = std::size_t{64} << 20;
    if (bytes > least) requireWithinLimit(bytes, device_.memoryLimit(), "this", "take a part of the volume");
}

DeviceVolume Workspace::stream(const Volume& volume) const {
    const DeviceInfo& device = device_.info();
    VolumeInfo info = volume.info;
    info.type = readableBy(device, Array(volume.info.type, {1})).type();
    const auto read = [device, source = volume.source](const VoxelBox& box) {
        return readableBy(device, source->read(box));
    };
    return {info, {}, computedVolume(info, read).source};
}

DeviceVolume Workspace::take(const Volume& volume, std::optional<FieldIndex> only) {
    requireRoomFor(static_cast<double>(volume.info.fieldBytes()) * (only ? 1 : volume.info.fieldCount()));
    DeviceVolume taken{volume.info};
    for (const FieldIndex index : only ? std::vector{*only} : fieldsOf(volume.info)) {
        std::shared_ptr<const Array> field = residentField(volume, index, device_);
        if (!field)
            field = std::make_shared<const Array>(
                readableBy(device_.info(), volume.source->read({.size = volume.info.size, .field = index})));
        taken.info.type = field->type();
        taken_.emplace_back(field);
        taken.fields.push_back(std::move(field));
    }
    if (only) {
        taken.info = infoOfChannel(taken.info, only->channel);
        taken.info.timepoints = 1;
    }
    return taken;
}

std::size_t Workspace::groupItems(const KernelName& name) const {
    return device_.info().sharesHostMemory() ? 1
                                             : std::min<std::size_t>(kernel::maxGroupItems, device_.longestGroup(name));
}

Volume Workspace::give(DeviceVolume volume) {
    std::erase_if(arrays_, [&](const auto& array) { return std::ranges::count(volume.fields, array) > 0; });
    return residentVolume(device_, std::move(volume.info), std::move(volume.fields));
}

std::shared_ptr<Array> Workspace::array(ElementType type, glm::ivec3 size) {
    const Shape shape = shapeOf({.size = size});
    const auto isFree = [](const std::shared_ptr<Array>& array) { return array.use_count() == 1; };
    for (const std::shared_ptr<Array>& array : arrays_)
        if (isFree(array) && array->type() == type && array->shape() == shape) return array;
    // Others make room, but not for something as small as a reduction's partial sums.
    const double enough = 100.0 * size.x * size.y * size.z;
    std::erase_if(arrays_,
                  [&](const auto& array) { return isFree(array) && static_cast<double>(array->size()) < enough; });
    requireRoomFor(static_cast<double>(voxelsIn({.size = size}) * sizeInBytes(type)));
    return arrays_.emplace_back(std::make_shared<Array>(type, shape));
}

Array Workspace::table(std::span<const double> numbers) const {
    if (precision_ == Precision::Double) return Array::copyOf(numbers, {numbers.size()});
    const std::vector<float> singles(numbers.begin(), numbers.end());
    return Array::copyOf(std::span(singles), {singles.size()});
}

std::vector<double> Workspace::numbersIn(const Array& array) const {
    if (precision_ == Precision::Double) return {array.read<double>().begin(), array.read<double>().end()};
    return {array.read<float>().begin(), array.read<float>().end()};
}

DeviceVolume Workspace::volumeOf(const VolumeInfo& info, const std::function<void(FieldIndex, Array&)>& fill) {
    DeviceVolume made{info};
    for (const FieldIndex index : fieldsOf(info)) {
        const std::shared_ptr<Array> output = array(info.type, info.size);
        fill(index, *output);
        made.fields.push_back(output);
    }
    return made;
}

KernelName Workspace::kernel(const std::string& file, const std::string& function, std::vector<std::string> defines,
                             int lanes) const {
    defines.push_back("SCALAR=" + kernelTypeOf(realType()));
    defines.push_back("LANES=" + std::to_string(lanes));
    if (device_.info().sharesHostMemory()) defines.emplace_back("ON_CPU");
    return {"compute/" + file, function, std::move(defines), true};
}

KernelName Workspace::kernelReading(ElementType stored, const std::string& file, const std::string& function) const {
    std::vector<std::string> defines{"STORED=" + kernelTypeOf(stored)};
    if (isComplex(stored)) defines.emplace_back("IS_COMPLEX");
    return kernel(file, function, std::move(defines));
}

void Workspace::inStretches(std::size_t count, double costOfEach, std::size_t most,
                            const std::function<void(std::size_t, std::size_t)>& launch) const {
    device_.inStretches(count, costOfEach, most, [&](std::size_t first, std::size_t end) {
        if (progress_) {
            device_.finish(); // or the work would be queued before anybody could cancel it
            progress_(done_);
        }
        launch(first, end);
    });
}

void Workspace::launchRows(const KernelName& name, glm::ivec3 size, int lanes, double cost,
                           std::span<const KernelArgument> arguments) const {
    const std::size_t rowCount = static_cast<std::size_t>(size.y) * size.z, mostRows = 1 << 18;
    if (rowCount > std::numeric_limits<int>::max()) throw Error("the volume has too many rows to compute on");
    kernel::Rows rows{size.x, size.y, size.z};
    std::vector<KernelArgument> all{rows};
    all.insert(all.end(), arguments.begin(), arguments.end());
    const auto across = static_cast<std::size_t>(divideRoundingUp(size.x, lanes));
    const WorkExtent group = across == 1 ? WorkExtent{1, 64, 1}
                             : lanes > 1 ? WorkExtent{2, 8, 1}
                                         : WorkExtent{32, 8, 1};
    inStretches(rowCount, cost * size.x, mostRows, [&](std::size_t first, std::size_t end) {
        rows.first = static_cast<int>(first);
        rows.end = static_cast<int>(end);
        device_.launch(name, {{across, end - first, 1}, group}, all);
    });
}

void Workspace::warn(const Notice& warning) {
    if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(warning);
}

std::string kernelTypeOf(ElementType type) {
    constexpr std::array<const char*, elementTypeCount> names{"uchar", "char", "ushort", "short",  "uint",  "int",
                                                              "ulong", "long", "float",  "double", "float", "double"};
    return names.at(static_cast<std::size_t>(type));
}

} // namespace voxray
