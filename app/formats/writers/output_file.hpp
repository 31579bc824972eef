#pragma once

#include "compute/error.hpp"

#include <QSaveFile>

#include <functional>
#include <span>

namespace voxray {

Error notWritten(const QString& cause);

/// A file that takes the place of the one at its path only when it is committed. Failures throw `Error`.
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

    QSaveFile file_;
};

/// Writes a detached header and a data file beside it, whose name is added to `text` as the last word. Neither is
/// replaced unless both are complete.
void commitDetached(OutputFile& header, const QString& headerPath, const QString& text,
                    const std::function<void(OutputFile&)>& writeData);

} // namespace voxray
