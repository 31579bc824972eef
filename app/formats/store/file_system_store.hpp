#pragma once

#include "app/formats/store/store_path.hpp"

namespace voxray {

/// The folders of this machine, whose keys are paths. Each call gives a store of its own, to be cancelled by itself.
std::shared_ptr<Store> fileSystemStore();

inline StorePath onFileSystem(const QString& path) {
    return {fileSystemStore(), path};
}

} // namespace voxray
