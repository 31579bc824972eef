#pragma once

#include "app/formats/writers/interruption.hpp"

#include <QTemporaryDir>

#include <optional>

namespace voxray {

/// A hidden, private folder beside an output, and so on its drive. It goes when this does, or a signal ends the
/// process.
class ScratchFolder {
public:
    /// Throws `Error`.
    explicit ScratchFolder(const QString& outputPath);

    QString path() const { return folder_->path(); }
    void keep();

private:
    std::optional<UnfinishedPath> unfinished_; ///< outlives the folder
    std::optional<QTemporaryDir> folder_;
};

} // namespace voxray
