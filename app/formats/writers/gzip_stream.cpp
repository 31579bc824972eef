#include "app/formats/writers/gzip_stream.hpp"

#include "compute/parallel.hpp"

#include <QtEndian>

#include <libdeflate.h>
#include <zlib.h>

namespace voxray {
namespace {

constexpr std::size_t pieceBytes = std::size_t{1} << 19;

/// Deflate blocks that end on a whole byte, and of which none is marked as the last, so that pieces can be joined.
/// libdeflate cannot make those.
std::vector<std::byte> deflated(std::span<const std::byte> piece) {
    constexpr int memoryLevel = 8;
    constexpr std::size_t flushBytes = 16;
    std::vector<std::byte> packed(deflateBound(nullptr, piece.size()) + flushBytes);
    z_stream stream{.next_in = reinterpret_cast<const Bytef*>(piece.data()),
                    .avail_in = static_cast<uInt>(piece.size()),
                    .next_out = reinterpret_cast<Bytef*>(packed.data()),
                    .avail_out = static_cast<uInt>(packed.size())};
    // Noise in the low bits leaves higher levels little to gain.
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, memoryLevel, Z_DEFAULT_STRATEGY) != Z_OK)
        throw std::bad_alloc();
    deflate(&stream, Z_SYNC_FLUSH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

} // namespace

GzipStream::GzipStream(OutputFile& file) : file_(file) {
    // RFC 1952: the magic, deflate, no flags, no time, no hint of the level, an unknown system.
    constexpr std::uint8_t header[] = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 0xff};
    file_.write(std::as_bytes(std::span(header)));
}

void GzipStream::write(std::span<const std::byte> bytes) {
    const std::size_t batchBytes = 4 * coreCount() * pieceBytes;
    while (!bytes.empty()) {
        const std::span<const std::byte> taken = bytes.first(std::min(bytes.size(), batchBytes - pending_.size()));
        pending_.insert(pending_.end(), taken.begin(), taken.end());
        bytes = bytes.subspan(taken.size());
        if (pending_.size() == batchBytes) compressPending();
    }
}

void GzipStream::finish() {
    compressPending();
    constexpr std::uint8_t emptyLastBlock[] = {3, 0};
    const std::uint32_t trailer[] = {qToLittleEndian(checksum_), qToLittleEndian(length_)};
    file_.write(std::as_bytes(std::span(emptyLastBlock)));
    file_.write(std::as_bytes(std::span(trailer)));
}

void GzipStream::compressPending() {
    if (pending_.empty()) return;
    std::vector<std::vector<std::byte>> pieces((pending_.size() + pieceBytes - 1) / pieceBytes);
    forEachInParallel(pieces.size(), [&](std::size_t index) {
        const std::span<const std::byte> rest = std::span(pending_).subspan(index * pieceBytes);
        pieces[index] = deflated(rest.first(std::min(rest.size(), pieceBytes)));
    });
    for (const std::vector<std::byte>& piece : pieces) file_.write(piece);
    checksum_ = libdeflate_crc32(checksum_, pending_.data(), pending_.size());
    length_ += static_cast<std::uint32_t>(pending_.size());
    pending_.clear();
}

} // namespace voxray
