#include "app/formats/writers/scratch_folder.hpp"

#include "app/formats/writers/output_file.hpp"

namespace voxray {

ScratchFolder::ScratchFolder(const QString& outputPath) {
    const auto deferred = deferInterruption();
    folder_.emplace(QFileInfo(QDir::cleanPath(outputPath)).dir().absoluteFilePath(".voxray-XXXXXX"));
    if (!folder_->isValid()) throw notWritten(folder_->errorString());
    unfinished_.emplace(folder_->path());
}

void ScratchFolder::keep() {
    folder_->setAutoRemove(false);
    unfinished_.reset();
}

} // namespace voxray
