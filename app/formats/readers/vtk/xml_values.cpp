#include "app/formats/readers/vtk/xml_values.hpp"

#include "app/formats/bytes/binary_header.hpp"
#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/readers/vtk/block_codecs.hpp"
#include "app/formats/text.hpp"

#include <bit>

namespace voxray {
namespace {

/// An array's header and its values may be encoded apart, so padding can stand in the middle.
class Base64Decoder final : public ByteStream {
public:
    explicit Base64Decoder(InputFile& file) : file_(file) {}

    std::size_t read(std::span<std::byte> into) override {
        std::size_t done = 0;
        while (done < into.size() && (given_ < bytes_.size() || refill())) {
            const qsizetype count = std::min(static_cast<qsizetype>(into.size() - done), bytes_.size() - given_);
            std::memcpy(&into[done], bytes_.constData() + given_, count);
            done += count;
            given_ += count;
        }
        return done;
    }

private:
    bool refill() {
        while (text_.size() < 4 && file_.bytesLeft() > 0)
            text_ += file_.read(16'384).removeIf(
                [](char character) { return character == ' ' || (character >= '\t' && character <= '\r'); });
        const qsizetype padding = text_.indexOf('=');
        const qsizetype length = std::min(text_.size() / 4, padding < 0 ? text_.size() : padding / 4 + 1) * 4;
        auto result = QByteArray::fromBase64Encoding(text_.left(length), QByteArray::AbortOnBase64DecodingErrors);
        if (!result) throw file_.damaged("its base64 data have a character that does not belong there");
        text_.remove(0, length);
        bytes_ = std::move(*result);
        given_ = 0;
        return !bytes_.isEmpty();
    }

    InputFile& file_;
    QByteArray text_;
    QByteArray bytes_;
    qsizetype given_ = 0;
};

} // namespace

XmlValues::XmlValues(const StorePath& path, const XmlPacking& packing, const XmlArray& array, std::int64_t bytes)
    : file_(path), packing_(packing), array_(array), bytes_(bytes) {
    file_.seek(array.start);
    file_.endAt(array.end);
    if (array.encoding == XmlEncoding::Text) {
        if (bytes > mostDecodedBytes(file_, Encoding::Decimal, array.type)) throw endsEarly();
        decoded_ = decoder(file_, Encoding::Decimal, array.type);
        packing_ = {.bigEndian = std::endian::native == std::endian::big};
        return;
    }
    decoded_ =
        array.encoding == XmlEncoding::Raw ? decoder(file_, Encoding::Raw) : std::make_unique<Base64Decoder>(file_);
    if (packing.compressor != XmlCompressor::None) {
        readBlockLengths();
        return;
    }
    if (const std::int64_t stated = readLength(); stated != bytes) throw wrongLength(stated);
    if (bytes > array.end - array.start) throw endsEarly();
}

std::int64_t XmlValues::readLength() {
    BinaryHeader length{QByteArray(packing_.lengthBytes, '\0'), packing_.bigEndian};
    const std::span<std::byte> into = std::as_writable_bytes(std::span(length.bytes.data(), length.bytes.size()));
    if (decoded_->read(into) < into.size()) throw endsEarly();
    const quint64 value = packing_.lengthBytes == 4 ? length.at<quint32>(0) : length.at<quint64>(0);
    if (value > limits::voxelBytes)
        throw file_.damaged("the header of its array " + inQuotes(array_.name) + " is corrupt");
    return static_cast<std::int64_t>(value);
}

void XmlValues::readBlockLengths() {
    const int count = limits::checkedCount(readLength(), limits::chunks, "compressed blocks");
    blockBytes_ = readLength();
    // Zero stands for a last block that is full.
    const std::int64_t partial = readLength();
    const std::int64_t stated = (count - 1) * blockBytes_ + (partial > 0 ? partial : blockBytes_);
    if (stated != bytes_ || partial > blockBytes_) throw wrongLength(stated);
    std::int64_t packed = 0;
    for (int index = 0; index < count; ++index) packed += packedLengths_.emplace_back(readLength());
    if (packed > array_.end - array_.start || bytes_ / highestRatioOf(packing_.compressor) > packed) throw endsEarly();
}

void XmlValues::read(std::span<std::byte> into) {
    if ((packedLengths_.empty() ? decoded_->read(into) : readBlocks(into)) < into.size()) throw endsEarly();
    if (packing_.bigEndian != (std::endian::native == std::endian::big)) swapBytes(into, array_.type);
}

std::size_t XmlValues::readBlocks(std::span<std::byte> into) {
    std::size_t done = 0;
    while (done < into.size()) {
        if (leftInBlock_ == 0) {
            finishBlock();
            leftInBlock_ = std::min(blockBytes_, bytes_ - blocksBegun_ * blockBytes_);
            block_ =
                blockDecoder(packing_.compressor, *decoded_, packedLengths_.at(blocksBegun_++), leftInBlock_, file_);
        }
        const std::size_t count = std::min<std::size_t>(into.size() - done, leftInBlock_);
        if (block_->read(into.subspan(done, count)) < count) break;
        done += count;
        leftInBlock_ -= static_cast<std::int64_t>(count);
    }
    return done;
}

void XmlValues::finishBlock() {
    if (block_ && discard(*block_, 1, {}) > 0) throw file_.damaged("one of its compressed blocks is too long");
}

void XmlValues::finish() {
    finishBlock();
    const auto element = static_cast<std::int64_t>(sizeInBytes(array_.type));
    // A decimal comma would double the count of numbers, and so give a wrong picture.
    if (array_.encoding == XmlEncoding::Text && discard(*decoded_, element, {}) > 0)
        throw Error("its array " + inQuotes(array_.name) + " holds more numbers than the " +
                    std::to_string(bytes_ / element) +
                    " that its extent needs; correct the extent, or write decimals with a point");
}

Error XmlValues::endsEarly() const {
    return file_.truncated("its array " + inQuotes(array_.name) + " ends before the " +
                           std::to_string(bytes_ / sizeInBytes(array_.type)) + " values that its extent needs");
}

Error XmlValues::wrongLength(std::int64_t stated) const {
    return file_.damaged("its array " + inQuotes(array_.name) + " has " + std::to_string(stated) +
                         " bytes where its extent and type need " + std::to_string(bytes_));
}

} // namespace voxray
