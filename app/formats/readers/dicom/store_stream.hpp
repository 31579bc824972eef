#pragma once

#include "app/formats/bytes/input_file.hpp"

#include <dcmtk/dcmdata/dcerror.h>
#include <dcmtk/dcmdata/dcistrmf.h>

namespace voxray::dicom {

/// DCMTK is not written for exceptions, so a failure or a cancellation only spoils the status.
class StoreProducer final : public DcmProducer {
public:
    StoreProducer(const StorePath& path, std::int64_t start);

    std::int64_t fileBytes() const { return file_ ? file_->size() : 0; }

    OFBool good() const override { return status_.good(); }
    OFCondition status() const override { return status_; }
    OFBool eos() override { return avail() == 0; }
    offile_off_t avail() override { return file_ ? file_->bytesLeft() : 0; }
    offile_off_t read(void* into, offile_off_t wanted) override;
    offile_off_t skip(offile_off_t wanted) override;
    void putback(offile_off_t count) override;

private:
    std::optional<InputFile> file_;
    OFCondition status_ = EC_Normal;
};

/// A store's file as DCMTK reads it. Long values are left there, and get a stream of their own when they are asked for.
class StoreStream : public DcmInputStream {
public:
    explicit StoreStream(const StorePath& path, std::int64_t start = 0)
        : DcmInputStream(&producer_), path_(path), start_(start), producer_(path, start) {}

    std::int64_t fileBytes() const { return producer_.fileBytes(); }
    /// Whether the store has failed, whatever the bytes were.
    bool hasFailed() const { return producer_.status() == EC_InvalidStream; }

    /// Null within deflated data. Else a `DcmInputFileStreamFactory`, which knows its offset.
    DcmInputStreamFactory* newFactory() const override;

private:
    StorePath path_;
    std::int64_t start_;
    StoreProducer producer_;
};

} // namespace voxray::dicom
