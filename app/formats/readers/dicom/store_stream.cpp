#include "app/formats/readers/dicom/store_stream.hpp"

namespace voxray::dicom {
namespace {

class StoreStreamFactory final : public DcmInputFileStreamFactory {
public:
    StoreStreamFactory(StorePath path, std::int64_t start)
        : DcmInputFileStreamFactory(OFFilename(), start), path_(std::move(path)) {}

    DcmInputStream* create() const override { return new StoreStream(path_, getOffset()); }
    DcmInputStreamFactory* clone() const override { return new StoreStreamFactory(*this); }

private:
    StorePath path_;
};

} // namespace

StoreProducer::StoreProducer(const StorePath& path, std::int64_t start) {
    try {
        file_.emplace(path).seek(start);
    } catch (const std::exception&) {
        status_ = EC_InvalidStream;
    }
}

offile_off_t StoreProducer::read(void* into, offile_off_t wanted) {
    if (!good() || into == nullptr || wanted <= 0) return 0;
    try {
        return static_cast<offile_off_t>(
            file_->read({static_cast<std::byte*>(into), static_cast<std::size_t>(wanted)}));
    } catch (const std::exception&) {
        status_ = EC_InvalidStream;
        return 0;
    }
}

offile_off_t StoreProducer::skip(offile_off_t wanted) {
    if (!good()) return 0;
    const offile_off_t count = std::clamp<offile_off_t>(wanted, 0, avail());
    file_->seek(file_->position() + count);
    return count;
}

void StoreProducer::putback(offile_off_t count) {
    if (!good()) return;
    if (count > file_->position())
        status_ = EC_PutbackFailed;
    else
        file_->seek(file_->position() - count);
}

DcmInputStreamFactory* StoreStream::newFactory() const {
    return currentProducer() == &producer_ ? new StoreStreamFactory(path_, start_ + tell()) : nullptr;
}

} // namespace voxray::dicom
