#pragma once

#include "app/formats/readers/slices/stack.hpp"

// Micro-Manager's image stacks and NDTiff, whose pages are in any order and in any number of files. An index says which
// plane each is (micro-manager.org, "Micro-Manager File Formats"; github.com/micro-manager/NDStorage).
namespace voxray {

/// Whether the TIFF file has the header of either.
bool isFromMicroManager(const StorePath& path);

/// Whether it is, and other files are named like parts of the same acquisition.
bool hasMicroManagerSiblings(const StorePath& path);

/// The stage position that the options choose. Nothing if the file has no such header, or nothing places its pages.
std::optional<Stack> planMicroManager(const StorePath& path, FileRole role, const OpenOptions& options);

} // namespace voxray
