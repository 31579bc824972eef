#pragma once

#include "app/formats/writers/interruption.hpp"
#include "compute/error.hpp"

#include <QSaveFile>

#include <functional>
#include <future>
#include <optional>
#include <span>

namespace voxray {

Error notWritten(const QString& cause);

/// A file that takes the place of the one at its path, with its permissions, only when it is committed. A link stays,
/// and what it points to is replaced. Failures throw `Error`.
class OutputFile {
public:
    explicit OutputFile(const QString& path);

    void write(std::span<const std::byte> bytes);
    void write(const QString& text);

    /// After this, a full disk can no longer make `commit` fail.
    void flush();
    void commit();

private:
    void require(bool success) const;

    std::optional<UnfinishedPath> draft_; ///< outlives the file
    QSaveFile file_;
    std::future<void> writeback_; ///< ends before the file does
};

/// The same in one step. Its `Error` also names the file.
void writeFile(const QString& path, QByteArrayView bytes);

/// Writes a detached header and a data file beside it, whose name is added to `text` as the last word. Neither is
/// replaced unless both are complete.
void commitDetached(OutputFile& header, const QString& headerPath, const QString& text,
                    const std::function<void(OutputFile&)>& writeData);

} // namespace voxray
