#pragma once

#include "compute/sequencer.hpp"

#include <QImage>

#include <deque>
#include <future>

namespace voxray {

struct PictureFile {
    QImage picture;
    QString path;
    QByteArray scene;
    std::function<void()> whenWritten; ///< may be empty; is called on another thread
};

/// Encodes pictures on all cores while the next are drawn. Their files appear in order, and none after one that failed.
/// Its end waits for those that were added.
class PictureQueue {
public:
    /// Waits while too many are under way. Throws the `Error` of this picture or an earlier one.
    void add(PictureFile file);
    /// Waits for all, and throws the first `Error`.
    void finish() { waitUntilAtMost(0); }

private:
    void waitUntilAtMost(std::size_t count);

    Sequencer sequencer_;
    std::size_t added_ = 0;
    std::deque<std::future<void>> pending_; ///< last, since its jobs use the rest until it is gone
};

} // namespace voxray
