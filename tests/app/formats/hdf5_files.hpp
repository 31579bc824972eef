#pragma once

#include "app/formats/readers/hdf5/hdf5_library.hpp"

#include <QByteArrayList>
#include <QString>

#include <functional>
#include <numeric>

// Writes HDF5 files with the library alone.
namespace voxray::hdf5_files {

using Lengths = std::vector<hsize_t>;
using Settings = std::function<void(hid_t creation)>;

inline Hdf5Handle spaceOf(const Lengths& shape) {
    return Hdf5Handle(H5Screate_simple(int(shape.size()), shape.data(), nullptr));
}

/// The file is complete once this is gone.
class NewFile {
public:
    explicit NewFile(const QString& path)
        : file_(H5Fcreate(qPrintable(path), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)),
          links_(H5Pcreate(H5P_LINK_CREATE)) {
        H5Pset_create_intermediate_group(links_, 1);
    }
    operator hid_t() const { return file_; }

    Hdf5Handle create(const QByteArray& name, const Lengths& shape, hid_t type, const Settings& settings = {}) const {
        const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
        if (settings) settings(creation);
        return Hdf5Handle(H5Dcreate2(file_, name, type, spaceOf(shape), links_, creation, H5P_DEFAULT));
    }

    /// Each value is its own place, plus `first`.
    const NewFile& ramp(const QByteArray& name, const Lengths& shape, hid_t type = H5T_STD_U16LE,
                        const Settings& settings = {}, int first = 0) const {
        std::vector<double> values(H5Sget_simple_extent_npoints(spaceOf(shape)));
        std::iota(values.begin(), values.end(), first);
        return dataset(name, shape, values, type, settings);
    }

    /// An empty shape is a list's.
    const NewFile& dataset(const QByteArray& name, Lengths shape, const std::vector<double>& values,
                           hid_t type = H5T_IEEE_F64LE, const Settings& settings = {}) const {
        if (shape.empty()) shape = {values.size()};
        checked(H5Dwrite(create(name, shape, type, settings), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                         values.data()));
        return *this;
    }

    const NewFile& numbers(const QByteArray& holder, const QByteArray& name, const std::vector<double>& values) const {
        return attribute(holder, name, H5T_NATIVE_DOUBLE, values.size(), values.data());
    }
    const NewFile& texts(const QByteArray& holder, const QByteArray& name,
                         const std::vector<const char*>& values) const {
        const Hdf5Handle type(H5Tcopy(H5T_C_S1));
        H5Tset_size(type, H5T_VARIABLE);
        return attribute(holder, name, type, values.size(), values.data());
    }
    /// As Imaris writes them: lists of letters. Each setting is "name=text".
    void letters(const QByteArray& holder, const QByteArrayList& settings) const {
        for (const QByteArray& setting : settings) {
            const QByteArrayList parts = setting.split('=');
            attribute(holder, parts[0], H5T_C_S1, parts[1].size(), parts[1].data());
        }
    }
    const NewFile& quantity(const QByteArray& name, const std::vector<double>& values, const char* unit) const {
        return dataset(name, {}, values).texts(name, "units", {unit});
    }
    /// A soft one, unless a file is named.
    const NewFile& link(const QByteArray& name, const QByteArray& target, const QByteArray& file = {}) const {
        checked(file.isEmpty() ? H5Lcreate_soft(target, file_, name, links_, H5P_DEFAULT)
                               : H5Lcreate_external(file, target, file_, name, links_, H5P_DEFAULT));
        return *this;
    }
    void group(const QByteArray& name) const { H5Gclose(H5Gcreate2(file_, name, links_, H5P_DEFAULT, H5P_DEFAULT)); }

private:
    const NewFile& attribute(const QByteArray& holder, const QByteArray& name, hid_t type, hsize_t count,
                             const void* values) const {
        const Hdf5Handle id(
            H5Acreate_by_name(file_, holder, name, type, spaceOf({count}), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
        checked(H5Awrite(id, type, values));
        return *this;
    }

    Hdf5Handle file_;
    Hdf5Handle links_;
};

inline void compressedChunks(hid_t creation) {
    H5Pset_chunk(creation, 3, Lengths{2, 3, 2}.data());
    H5Pset_shuffle(creation);
    H5Pset_deflate(creation, 1);
}

} // namespace voxray::hdf5_files
