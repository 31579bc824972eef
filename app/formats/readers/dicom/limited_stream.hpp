#pragma once

#include "app/formats/readers/dicom/store_stream.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace voxray::dicom {

/// DCMTK's parser has no limits: it recurses into sequences, keeps every element, sorts them by insertion and inflates
/// whatever comes. This stream watches it work, and runs dry when it goes too far.
class LimitedStream final : public StoreStream {
public:
    explicit LimitedStream(const StorePath& path);

    /// Why the stream ran dry, if a limit was the cause.
    const std::optional<Error>& excess() const { return excess_; }

    /// The parser marks the stream before each tag that it reads.
    void mark() override;
    offile_off_t read(void* into, offile_off_t wanted) override;
    /// The parser asks for this before each long value. A deflated file has none to give, so the value is loaded.
    DcmInputStreamFactory* newFactory() const override;
    offile_off_t avail() override;
    OFBool eos() override;

private:
    /// A data set that is being parsed, known by how far the parser's stack has grown.
    struct Level {
        std::intptr_t stackBytes = 0;
        std::int64_t attributes = 0;
    };

    void countAttribute();

    std::intptr_t stackAtStart_;
    std::vector<Level> levels_;
    bool isAtTag_ = false;
    std::int64_t elements_ = 0;
    std::int64_t comparisons_ = 0; ///< that sorting takes at worst
    std::int64_t bytes_ = 0;
    std::int64_t lastWord_ = 0; ///< before a value, its length
    mutable std::optional<Error> excess_;
};

} // namespace voxray::dicom
