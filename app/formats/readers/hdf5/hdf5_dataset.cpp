#include "app/formats/readers/hdf5/hdf5_dataset.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/text.hpp"

#include <array>

namespace voxray {
namespace {

using Hdf5Point = std::array<hsize_t, H5S_MAX_RANK>;

Hdf5Lengths lengthsOfSpace(hid_t space) {
    Hdf5Lengths lengths(checked(H5Sget_simple_extent_ndims(space)));
    checked(H5Sget_simple_extent_dims(space, lengths.data(), nullptr));
    return lengths;
}

/// A selection that repeats without end along one axis, as that of a dataset which grows with its sources.
struct EndlessHyperslab {
    Hdf5Point start{}, stride{}, count{}, block{};
    std::size_t axis = 0;

    static std::optional<EndlessHyperslab> of(hid_t space) {
        if (H5Sget_select_type(space) != H5S_SEL_HYPERSLABS || H5Sis_regular_hyperslab(space) <= 0) return {};
        EndlessHyperslab slab;
        checked(H5Sget_regular_hyperslab(space, slab.start.data(), slab.stride.data(), slab.count.data(),
                                         slab.block.data()));
        while (slab.axis < H5S_MAX_RANK && std::max(slab.count[slab.axis], slab.block[slab.axis]) != H5S_UNLIMITED)
            ++slab.axis;
        if (slab.axis == H5S_MAX_RANK) return {};
        if (slab.block[slab.axis] == H5S_UNLIMITED) slab.block[slab.axis] = slab.stride[slab.axis] = 1;
        if (slab.block[slab.axis] == 0 || slab.stride[slab.axis] == 0) return {};
        return slab;
    }

    hsize_t slicesWithin(const Hdf5Lengths& shape) const {
        const hsize_t room = axis < shape.size() ? shape[axis] - std::min(shape[axis], start[axis]) : 0;
        return room / stride[axis] * block[axis] + std::min(room % stride[axis], block[axis]);
    }

    void select(hid_t space, hsize_t firstBlock, hsize_t slices) const {
        EndlessHyperslab part = *this;
        const auto apply = [&](H5S_seloper_t operation) {
            checked(H5Sselect_hyperslab(space, operation, part.start.data(), stride.data(), part.count.data(),
                                        part.block.data()));
        };
        part.start[axis] += firstBlock * stride[axis];
        part.count[axis] = slices / block[axis];
        apply(H5S_SELECT_SET);
        part.start[axis] += std::exchange(part.count[axis], 1) * stride[axis];
        part.block[axis] = slices % block[axis];
        apply(H5S_SELECT_OR);
    }
};

/// The first and the last element of a selection that is not empty.
std::pair<Hdf5Point, Hdf5Point> cornersOfSelection(hid_t space) {
    std::pair<Hdf5Point, Hdf5Point> corners{};
    checked(H5Sget_select_bounds(space, corners.first.data(), corners.second.data()));
    return corners;
}

bool selectionsMayMeet(hid_t one, hid_t other) {
    const auto [first, last] = cornersOfSelection(one);
    const auto [otherFirst, otherLast] = cornersOfSelection(other);
    return std::ranges::equal(first, otherLast, std::less_equal()) &&
           std::ranges::equal(otherFirst, last, std::less_equal());
}

/// In a source's name, %b is the number of a block, and %% the sign itself.
QByteArray nameOfSourceBlock(const QByteArray& pattern, hsize_t block) {
    QByteArray name;
    for (qsizetype at = 0; at < pattern.size(); ++at) {
        const bool isEscape = pattern[at] == '%' && at + 1 < pattern.size();
        if (isEscape) ++at;
        name += isEscape && pattern[at] == 'b' ? QByteArray::number(qulonglong{block}) : pattern.mid(at, 1);
    }
    return name;
}

QByteArray nameInMapping(decltype(H5Pget_virtual_filename) get, hid_t creation, std::size_t index) {
    QByteArray name(checked(get(creation, index, nullptr, 0)), '\0');
    checked(get(creation, index, name.data(), name.size() + 1));
    return name;
}

void requireHdf5Filters(hid_t creation) {
    for (int index = 0; index < checked(H5Pget_nfilters(creation)); ++index) {
        char name[64] = {};
        const H5Z_filter_t filter =
            checked(H5Pget_filter2(creation, index, nullptr, nullptr, nullptr, sizeof name - 1, name, nullptr));
        if (H5Zfilter_avail(filter) <= 0)
            throw Error("needs the filter " + inQuotes(name) + " (number " + std::to_string(filter) +
                        "), which is not installed; put its plugin in HDF5_PLUGIN_PATH, or save the file with gzip");
    }
}

/// A mapping keeps its source's selection, but not the extent that it was made in.
Hdf5Handle selectionInSource(hid_t selection, const Hdf5Dataset& source, hid_t mapped, const std::string& name) {
    const bool isWhole = H5Sget_select_type(selection) == H5S_SEL_ALL;
    Hdf5Handle space = isWhole ? source.space() : Hdf5Handle(H5Scopy(selection));
    if (H5Sget_simple_extent_ndims(space) != std::ssize(source.shape()) || H5Sextent_copy(space, source.space()) < 0 ||
        H5Sselect_valid(space) <= 0 || H5Sget_select_npoints(space) != H5Sget_select_npoints(mapped))
        throw Error("leads to " + name + ", which has another shape than it expects; copy that file again");
    return space;
}

} // namespace

Hdf5Dataset::Hdf5Dataset(Hdf5Links& links, const Hdf5Place& place, int nesting)
    : links_(links), place_(place), nesting_(nesting), id_(links.open(place)), creation_(H5Dget_create_plist(id_)),
      isVirtual_(checked(H5Pget_layout(creation_)) == H5D_VIRTUAL),
      // Asking a virtual dataset for its space would have the library open other files.
      space_(isVirtual_ ? readMappings() : Hdf5Handle(H5Dget_space(id_))) {
    if (checked(H5Pget_external_count(creation_)) > 0)
        throw Error("is kept in other files as raw bytes, which are not read; join them with h5repack -l CONTI");
}

Hdf5Lengths Hdf5Dataset::shape() const {
    return lengthsOfSpace(space_);
}

Hdf5Dataset Hdf5Dataset::sourceOf(const Mapping& mapping) const {
    constexpr int deepest = 8;
    if (nesting_ == deepest) throw Error("leads into a loop of virtual datasets; export the file again");
    const Hdf5Place root =
        mapping.file == "." ? Hdf5Place{place_.file, {}} : links_.rootOfNamed(mapping.file, place_.file);
    return {links_, links_.follow(root, mapping.path), nesting_ + 1};
}

void Hdf5Dataset::addNumberedSources(const Mapping& pattern) {
    const EndlessHyperslab slab = *EndlessHyperslab::of(pattern.here);
    const hsize_t stated = slab.slicesWithin(lengthsOfSpace(pattern.here)), each = slab.block[slab.axis];
    std::exception_ptr gap;
    for (hsize_t block = 0; std::ssize(mappings_) < limits::dataFiles; ++block) {
        Mapping mapping{nameOfSourceBlock(pattern.file, block), nameOfSourceBlock(pattern.path, block),
                        Hdf5Handle(H5Scopy(pattern.here)), Hdf5Handle(H5Scopy(pattern.there))};
        try {
            sourceOf(mapping);
        } catch (const MissingLinkTarget&) {
            if (gap) return;
            if (block == 0 || block * each < stated) throw;
            gap = std::current_exception();
            continue;
        }
        if (gap) std::rethrow_exception(gap);
        slab.select(mapping.here, block, each);
        mappings_.push_back(std::move(mapping));
    }
}

Hdf5Handle Hdf5Dataset::readMappings() {
    std::size_t count = 0;
    checked(H5Pget_virtual_count(creation_, &count));
    if (count == 0) throw Error("is virtual, but names no source; export the file again");
    Hdf5Lengths shape = lengthsOfSpace(Hdf5Handle(H5Pget_virtual_vspace(creation_, 0)));
    std::set<std::size_t> growingAxes;
    for (std::size_t index = 0; index < count; ++index) {
        Mapping mapping{nameInMapping(H5Pget_virtual_filename, creation_, index),
                        nameInMapping(H5Pget_virtual_dsetname, creation_, index),
                        Hdf5Handle(H5Pget_virtual_vspace(creation_, index)),
                        Hdf5Handle(H5Pget_virtual_srcspace(creation_, index))};
        const auto here = EndlessHyperslab::of(mapping.here), there = EndlessHyperslab::of(mapping.there);
        if (here) growingAxes.insert(here->axis);
        if (here && !there) {
            addNumberedSources(mapping);
            continue;
        }
        mapping.file = nameOfSourceBlock(mapping.file, 0);
        mapping.path = nameOfSourceBlock(mapping.path, 0);
        if (here) {
            const hsize_t slices = there->slicesWithin(sourceOf(mapping).shape());
            here->select(mapping.here, 0, slices);
            there->select(mapping.there, 0, slices);
        }
        if (checked(H5Sget_select_npoints(mapping.here)) > 0) mappings_.push_back(std::move(mapping));
    }
    for (const std::size_t axis : growingAxes) {
        shape.at(axis) = 0;
        for (const Mapping& mapping : mappings_)
            shape[axis] = std::max(shape[axis], cornersOfSelection(mapping.here).second[axis] + 1);
    }
    Hdf5Handle space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
    for (const Mapping& mapping : mappings_) checked(H5Sextent_copy(mapping.here, space));
    return space;
}

Hdf5Dataset::Storage Hdf5Dataset::examineOwnStorage() const {
    requireHdf5Filters(creation_);
    const Hdf5Lengths lengths = shape();
    Hdf5Lengths mostLengths(lengths.size());
    checked(H5Sget_simple_extent_dims(space_, nullptr, mostLengths.data()));
    std::error_code ignored;
    const hsize_t storedBytes = H5Dget_storage_size(id_);
    Storage storage{.isUnwritten = storedBytes == 0};
    bool isSound =
        storedBytes <= file_size(place_.file, ignored) && std::ranges::equal(lengths, mostLengths, std::less_equal());
    if (H5Pget_layout(creation_) == H5D_CHUNKED) {
        const auto rank = static_cast<int>(lengths.size());
        storage.chunkShape.resize(rank);
        isSound = isSound && H5Pget_chunk(creation_, rank, storage.chunkShape.data()) == rank &&
                  std::ranges::count(storage.chunkShape, 0) == 0;
    } else if (!storage.isUnwritten) {
        hsize_t left = storedBytes / H5Tget_size(storedType());
        for (const hsize_t length : lengths) left = length > 0 && left % length == 0 ? left / length : 0;
        isSound = isSound && left == 1;
    }
    if (!isSound) throw Error("is damaged: its shape does not agree with its storage; copy or export it again");
    return storage;
}

Hdf5Dataset::Storage Hdf5Dataset::examine(const std::function<void()>& afterEachSource) const {
    if (!isVirtual_) return examineOwnStorage();
    Storage storage;
    double covered = 0, all = 1;
    for (const hsize_t length : shape()) all *= static_cast<double>(length);
    for (const Mapping& mapping : mappings_) {
        const std::string name = inQuotes(mapping.path) + (mapping.file == "." ? "" : " in " + inQuotes(mapping.file));
        const Hdf5Dataset source = sourceOf(mapping);
        const Storage own = source.examine();
        selectionInSource(mapping.there, source, mapping.here, name);
        if (own.isUnwritten) throw Error("leads to " + name + ", which was never written; copy that file again");
        if (storage.chunkShape.empty() && own.chunkShape.size() == shape().size()) storage.chunkShape = own.chunkShape;
        storage.hasGaps = storage.hasGaps || own.hasGaps;
        covered += static_cast<double>(H5Sget_select_npoints(mapping.here));
        if (afterEachSource) afterEachSource();
    }
    storage.hasGaps = storage.hasGaps || covered < all;
    return storage;
}

void Hdf5Dataset::read(hid_t type, hid_t inMemory, hid_t selected, void* into) const {
    if (!isVirtual_) {
        checked(H5Dread(id_, type, inMemory, selected, H5P_DEFAULT, into));
        return;
    }
    std::vector<std::byte> fill(H5Tget_size(type));
    if (H5Pget_fill_value(creation_, type, fill.data()) >= 0) checked(H5Dfill(fill.data(), type, into, type, inMemory));
    for (const Mapping& mapping : mappings_) {
        if (!selectionsMayMeet(mapping.here, selected)) continue;
        const Hdf5Handle partInMemory(H5Sselect_project_intersection(selected, inMemory, mapping.here));
        if (checked(H5Sget_select_npoints(partInMemory)) == 0) continue;
        const Hdf5Dataset source = sourceOf(mapping);
        const Hdf5Handle there = selectionInSource(mapping.there, source, mapping.here, inQuotes(mapping.path));
        source.read(type, partInMemory, Hdf5Handle(H5Sselect_project_intersection(mapping.here, there, selected)),
                    into);
    }
}

} // namespace voxray
