#pragma once

#include "app/formats/readers/nrrd/nrrd_header.hpp"

namespace voxray {

/// The paths that a detached header's "data file" stands for: one name, a list, or a numbered pattern.
QList<StorePath> nrrdDataFiles(const NrrdHeader& header, const StorePath& headerPath,
                               const std::vector<std::int64_t>& sizes, Notices& warnings);

} // namespace voxray
