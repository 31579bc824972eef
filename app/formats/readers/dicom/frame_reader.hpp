#pragma once

#include "app/formats/readers/dicom/codecs.hpp"

#include <mutex>

namespace voxray::dicom {

/// Decodes the frames of one file, on any number of threads at once.
class FrameReader {
public:
    explicit FrameReader(const Image& image) : image_(image) {}

    /// Grey or interleaved RGB, of the format's `channelType`. Throws `Error` if the frame is damaged.
    QByteArray pixels(int frame);

private:
    Samples uncompressed(int frame);
    Samples samplesIn(QByteArray bytes, int firstBit) const;
    Samples decompressed(int frame);
    QByteArray run(std::int64_t start, std::int64_t length);
    QByteArray codestream(int frame);
    const ParsedFile& parsed();

    const Image& image_;
    std::mutex mutex_; ///< guards the members below
    std::optional<ParsedFile> file_;
    bool isUnchanged_ = true;
    std::vector<std::size_t> firstFragments_; ///< of each frame, and one past the last
};

} // namespace voxray::dicom
