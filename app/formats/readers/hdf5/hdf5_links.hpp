#pragma once

#include "app/formats/readers/hdf5/hdf5_library.hpp"

#include <QByteArrayList>

#include <filesystem>
#include <map>
#include <set>

// Only for use within an `Hdf5Worker`'s process.
namespace voxray {

/// Where an object is, by hard links alone.
struct Hdf5Place {
    std::filesystem::path file;
    QByteArray path; ///< empty for the root
};

class MissingLinkTarget : public Error {
public:
    using Error::Error;
};

/// Follows links in the library's stead, which would open any file that they name, and look in the working directory.
/// Here they lead only to regular files in or below the folder of the opened one.
class Hdf5Links {
public:
    explicit Hdf5Links(const QByteArray& encodedPath);

    Hdf5Place root() const { return {opened_, {}}; }

    /// Throws `Error` of the form "leads to ...; way out".
    Hdf5Place follow(Hdf5Place from, const QByteArray& path);

    /// The root of the file that a link or a virtual dataset in `holder` names. Throws the same.
    Hdf5Place rootOfNamed(const QByteArray& name, const std::filesystem::path& holder);

    Hdf5Handle open(const Hdf5Place& place);

    /// All others that were opened.
    const std::set<std::filesystem::path>& linkedFiles() const { return linked_; }

private:
    hid_t fileAt(const std::filesystem::path& path);
    bool isInside(const std::filesystem::path& path) const;

    std::filesystem::path opened_;
    std::filesystem::path realFolder_; ///< differs if the opened file is a symbolic link
    std::map<std::filesystem::path, Hdf5Handle> files_;
    std::map<std::filesystem::path, std::filesystem::path> statedNames_; ///< of files that were found elsewhere
    std::set<std::filesystem::path> linked_;
};

} // namespace voxray
