#pragma once

#include "app/cli/options.hpp"

// This process as one of the ranks that `mpirun` or `srun` has started. Only cluster.cpp knows MPI.
namespace voxray {

/// If a launcher started it, joins the other ranks and sets `options.communicator`, which already says what the job is.
/// Ranks on one machine get different GPUs, and share its memory. Throws `Error` if the others were given another job.
void joinCluster(Options& options);

/// A failure ends all other ranks, which would otherwise wait for this one. Does nothing unless it has joined.
void leaveCluster(int exitCode);

} // namespace voxray
