#pragma once

namespace voxray {

/// The first call in the `main` of any program that opens volumes. HDF5 is read by a child, which is the same program
/// started again; there this serves the parent, and does not return.
void serveReadersIfAsked(int argc, char** argv);

} // namespace voxray
