#pragma once

#include <QStringList>

#include <functional>

namespace voxray {

/// The processes that share a job. By default this one works alone, and leaves nothing behind if it fails.
struct Communicator {
    int rank = 0;
    int size = 1;
    /// Waits until all have called it, and gives each the minimum of their numbers. Empty outside a cluster.
    std::function<qint64(qint64)> minOfAll;
    QString job;        ///< what was asked for
    QStringList inputs; ///< the files and folders that the result depends on

    bool isCluster() const { return minOfAll != nullptr; }
    /// One does what cannot be divided.
    bool isRoot() const { return rank == 0; }
    qint64 allReduceMin(qint64 own) const { return isCluster() ? minOfAll(own) : own; }
    void barrier() const { allReduceMin(0); }
};

} // namespace voxray
