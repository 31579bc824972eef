#pragma once

#include "app/formats/cluster/communicator.hpp"
#include "app/formats/writers/scratch_folder.hpp"
#include "compute/progress.hpp"

#include <optional>

namespace voxray {

/// A folder beside an output, where the ranks make it piece by piece. A cluster's outlives a failure, so that the same
/// job on the same inputs goes on from the pieces that are done. All ranks make the same calls. Failures throw
/// `Error`.
class CheckpointedJob {
public:
    struct Task {
        QString name;
        std::size_t pieces = 0;
        std::function<void(std::size_t piece, const Progress& progress)> make;
        /// The file that a piece comes to, if it is not in this folder, where nobody would remove it.
        std::function<QString(std::size_t piece)> result;
    };

    /// `kind` is a word for the pieces.
    CheckpointedJob(Communicator communicator, const QString& outputPath, const QString& kind);

    QString pathOf(const QString& name) const { return folder_ + '/' + name; }

    /// Makes this rank's part of the pieces that are not done, in order, and waits for the others.
    void divide(const Task& task, const Progress& progress) const;

    // The rest is for the root rank alone.

    /// No later run will take these pieces for its own.
    void disown() const;
    /// Not even a lone process removes the folder.
    void keep();
    /// Once the output is whole.
    void remove() const;

private:
    void claim() const;
    void note(const QString& name, const QString& text) const;

    Communicator communicator_;
    std::optional<ScratchFolder> temporary_;
    QString folder_;
};

} // namespace voxray
