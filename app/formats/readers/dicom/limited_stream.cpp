#include "app/formats/readers/dicom/limited_stream.hpp"

#include "app/formats/limits.hpp"

#include <QtEndian>

#include <cstring>
#include <utility>

namespace voxray::dicom {
namespace {

std::intptr_t stackPosition() {
#ifdef _MSC_VER
    return reinterpret_cast<std::intptr_t>(_AddressOfReturnAddress());
#else
    return reinterpret_cast<std::intptr_t>(__builtin_frame_address(0));
#endif
}

/// Items and their delimiters are in the group FFFE, in either byte order.
bool beginsItem(const void* group) {
    return std::memcmp(group, "\xFE\xFF", 2) == 0 || std::memcmp(group, "\xFF\xFE", 2) == 0;
}

Error tooLongToParse() {
    return Error{"is damaged, or unpacks to over the limit of " + std::to_string(limits::dicomParsedBytes) +
                 " bytes; export it uncompressed"};
}

} // namespace

LimitedStream::LimitedStream(const StorePath& path) : StoreStream(path), stackAtStart_(stackPosition()) {}

void LimitedStream::mark() {
    constexpr std::intptr_t mostStackBytes = 200'000; // over 100 levels, and fits any thread's stack
    const std::intptr_t stackBytes = std::abs(stackPosition() - stackAtStart_);
    if (stackBytes > mostStackBytes) excess_ = Error("has a header that is nested too deeply; export it again");
    while (!levels_.empty() && levels_.back().stackBytes > stackBytes) levels_.pop_back();
    if (levels_.empty() || levels_.back().stackBytes < stackBytes) levels_.push_back({stackBytes});

    if (++elements_ > limits::dicomElements)
        excess_ = Error("has a header over the limit of " + std::to_string(limits::dicomElements) +
                        " elements; export it as single slices");
    isAtTag_ = true;
    StoreStream::mark();
}

offile_off_t LimitedStream::read(void* into, offile_off_t wanted) {
    if (excess_) return 0;
    const offile_off_t count = StoreStream::read(into, wanted);
    bytes_ += count;
    if (bytes_ > limits::dicomParsedBytes) excess_ = tooLongToParse();
    lastWord_ = count == 4 ? qFromLittleEndian<quint32>(into) : 0;
    if (std::exchange(isAtTag_, false) && count >= 2 && !beginsItem(into)) countAttribute();
    return count;
}

DcmInputStreamFactory* LimitedStream::newFactory() const {
    if (DcmInputStreamFactory* const factory = StoreStream::newFactory()) return factory;
    if (bytes_ + lastWord_ > limits::dicomParsedBytes)
        excess_ = tooLongToParse();
    else if (lastWord_ > fileBytes() * limits::deflateRatio)
        excess_ = Error("is truncated or damaged: a value is longer than the file can hold; copy it again");
    return nullptr;
}

OFBool LimitedStream::eos() {
    return excess_ || StoreStream::eos();
}

offile_off_t LimitedStream::avail() {
    return excess_ ? 0 : StoreStream::avail();
}

void LimitedStream::countAttribute() {
    comparisons_ += levels_.back().attributes++;
    if (comparisons_ > limits::dicomAttributes * limits::dicomAttributes / 2)
        excess_ = Error("has a header with far more attributes than any image needs; export it again");
}

} // namespace voxray::dicom
