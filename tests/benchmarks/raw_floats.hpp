#pragma once

#include "compute/error.hpp"
#include "compute/volume/memory_source.hpp"

#include <fstream>

namespace voxray {

inline Volume floatsInFile(const char* path, glm::ivec3 size) {
    const VolumeInfo info{.type = ElementType::Float32, .size = size};
    Array voxels(info.type, {info.voxelCount()});
    std::ifstream file(path, std::ios::binary);
    if (!file.read(reinterpret_cast<char*>(voxels.editBytes().span().data()),
                   static_cast<std::streamsize>(info.fieldBytes())))
        throw Error(std::string(path) + ": it is missing or too short");
    return volumeInMemory(info, std::move(voxels));
}

} // namespace voxray
