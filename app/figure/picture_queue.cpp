#include "app/figure/picture_queue.hpp"

#include "app/formats/writers/output_file.hpp"
#include "app/project/files/picture_file.hpp"
#include "compute/parallel.hpp"

namespace voxray {

void PictureQueue::add(PictureFile file) {
    constexpr std::size_t mostPendingBytes = std::size_t{256} << 20;
    const std::size_t room = mostPendingBytes / std::max<std::size_t>(file.picture.sizeInBytes(), 1);
    auto write = [this, index = added_, file = std::move(file)]() mutable {
        QByteArray bytes;
        sequencer_.run(
            index, [&] { bytes = encodedPicture(std::exchange(file.picture, {}), file.path, file.scene); },
            [&] { writeFile(file.path, bytes); });
        if (file.whenWritten) file.whenWritten();
    };
    // A thread of its own, since it waits for the drive and for the others.
    pending_.push_back(std::async(std::launch::async, std::move(write)));
    ++added_;
    waitUntilAtMost(std::min(room, coreCount()));
}

void PictureQueue::waitUntilAtMost(std::size_t count) {
    // Those that have ended go too, so that a failure stops slow frames at the next one.
    while (!pending_.empty() && (pending_.size() > count ||
                                 pending_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready)) {
        std::future<void> oldest = std::move(pending_.front());
        pending_.pop_front();
        oldest.get();
    }
}

} // namespace voxray
