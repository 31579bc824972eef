#pragma once

#include <QStringList>

#include <functional>

namespace voxray {

/// The processes that share a job. By default this one works alone, and leaves nothing behind if it fails.
struct Team {
    int rank = 0;
    int size = 1;
    /// Waits until all have called it, and gives each the least of their numbers. Empty outside a cluster.
    std::function<qint64(qint64)> leastOfAll;
    QString job;        ///< what was asked for
    QStringList inputs; ///< the files and folders that the result depends on

    bool isCluster() const { return leastOfAll != nullptr; }
    /// One does what cannot be divided.
    bool leads() const { return rank == 0; }
    qint64 agreeOnLeast(qint64 own) const { return isCluster() ? leastOfAll(own) : own; }
    void meet() const { agreeOnLeast(0); }
};

} // namespace voxray
