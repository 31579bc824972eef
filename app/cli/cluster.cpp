#include "app/cli/cluster.hpp"

#include "app/formats/streaming/file_stamp.hpp"
#include "app/project/compute_options.hpp"

#include <thread>

#ifdef VOXRAY_HAS_MPI
#include <mpi.h>
#endif

namespace voxray {
namespace {

/// By Open MPI, by anything that speaks PMIx, or by MPICH's and Slurm's older interface.
bool wasLaunchedAsRank() {
    return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"}, qEnvironmentVariableIsSet);
}

#ifdef VOXRAY_HAS_MPI

qint64 minOfAllRanks(qint64 own) {
    std::int64_t least = own;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, &least, 1, MPI_INT64_T, MPI_MIN, MPI_COMM_WORLD, &request);
    // A blocking call would spin on a core that the other ranks need.
    for (int isDone = 0; MPI_Test(&request, &isDone, MPI_STATUS_IGNORE) == MPI_SUCCESS && isDone == 0;)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return least; // NOLINT(clang-analyzer-optin.mpi.MPI-Checker): the test has completed the request
}

/// Returns this one's place among the ranks on its machine.
LocalRank startMpi(Communicator& communicator) {
    int threading = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &communicator.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &communicator.size);
    communicator.minOfAll = minOfAllRanks;

    LocalRank localRank;
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &localRank.index);
    MPI_Comm_size(machine, &localRank.count);
    MPI_Comm_free(&machine);
    return localRank;
}

#else

LocalRank startMpi(Communicator& /*communicator*/) {
    throw Error("this build has no MPI, so each rank would do the whole job; build it with MPI, or give --no-mpi");
}

#endif

} // namespace

void joinCluster(Options& options) {
    if (options.ignoresMpi || !wasLaunchedAsRank()) return;
    Communicator& communicator = options.communicator;
    options.compute.localRank = startMpi(communicator);
    if (options.compute.allowance.memoryBytes == defaultMemoryLimit())
        options.input.allowance.memoryBytes = options.compute.allowance.memoryBytes /= options.compute.localRank.count;

    const auto job = static_cast<qint64>(digestOf(communicator.job).toULongLong(nullptr, 16) / 2);
    const qint64 least = communicator.allReduceMin(job), most = -communicator.allReduceMin(-job);
    if (least != most)
        throw Error("the ranks were given different jobs; give all the same arguments, or --no-mpi to run each alone");
}

void leaveCluster([[maybe_unused]] int exitCode) {
#ifdef VOXRAY_HAS_MPI
    int hasJoined = 0;
    MPI_Initialized(&hasJoined);
    if (hasJoined == 0) return;
    if (exitCode != 0) MPI_Abort(MPI_COMM_WORLD, exitCode);
    minOfAllRanks(0); // the root rank may still be writing
    MPI_Finalize();
#endif
}

} // namespace voxray
