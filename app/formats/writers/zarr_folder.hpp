#pragma once

#include "app/formats/cluster/checkpointed_job.hpp"

namespace voxray {

/// A folder that takes the place of the Zarr at its path only when it is committed. Failures throw `Error`.
class ZarrOutputFolder {
public:
    ZarrOutputFolder(const QString& path, const Communicator& communicator);

    const CheckpointedJob& pieces() const { return scratch_; }

    // Any thread may call these.
    void write(const QString& key, QByteArrayView bytes) const;
    QByteArray read(const QString& key) const;

    /// For the root rank.
    void commit();

private:
    void replace();

    QString path_;
    CheckpointedJob scratch_; ///< beside the path, since only a rename within one drive is a single step
};

} // namespace voxray
