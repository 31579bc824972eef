#pragma once

#include "app/formats/readers/hdf5/hdf5_links.hpp"

#include <functional>
#include <vector>

// Only for use within an `Hdf5Worker`'s process.
namespace voxray {

using Hdf5Lengths = std::vector<hsize_t>;

/// An open dataset. A virtual one is put together here, since the library gives fill values for a missing source.
/// Each function throws `Error` with what is wrong with it: "leads to ...; way out".
class Hdf5Dataset {
public:
    Hdf5Dataset(Hdf5Links& links, const Hdf5Place& place, int nesting = 0);

    Hdf5Handle storedType() const { return Hdf5Handle(H5Dget_type(id_)); }
    /// With all of it selected.
    Hdf5Handle space() const { return Hdf5Handle(H5Scopy(space_)); }
    /// Empty for a single value.
    Hdf5Lengths shape() const;

    struct Storage {
        Hdf5Lengths chunkShape; ///< empty unless it, or its first source, is chunked
        bool isUnwritten = false;
        bool hasGaps = false; ///< whether it is virtual, and names no source for some elements
    };

    /// Checks that it can be read, with all its sources.
    Storage examine(const std::function<void()>& afterEachSource = {}) const;

    /// As `H5Dread`.
    void read(hid_t type, hid_t inMemory, hid_t selected, void* into) const;

private:
    struct Mapping {
        QByteArray file; ///< "." for the same
        QByteArray path;
        Hdf5Handle here;
        Hdf5Handle there;
    };

    Hdf5Handle readMappings();
    void addNumberedSources(const Mapping& pattern);
    Hdf5Dataset sourceOf(const Mapping& mapping) const;
    Storage examineOwnStorage() const;

    Hdf5Links& links_;
    Hdf5Place place_;
    int nesting_;
    Hdf5Handle id_;
    Hdf5Handle creation_;
    bool isVirtual_;
    std::vector<Mapping> mappings_;
    Hdf5Handle space_;
};

} // namespace voxray
