#include "app/formats/bytes/encoding.hpp"

#include "app/formats/bytes/bzip2.hpp"
#include "app/formats/bytes/gzip.hpp"
#include "app/formats/bytes/text_encodings.hpp"
#include "app/formats/limits.hpp"

#include <vector>

namespace voxray {
namespace {

class Undecoded final : public ByteStream {
public:
    explicit Undecoded(InputFile& file) : file_(file) {}

    std::size_t read(std::span<std::byte> into) override { return file_.read(into); }

private:
    InputFile& file_;
};

} // namespace

Encoding compressionOf(InputFile& file) {
    if (isAtGzip(file)) return Encoding::Gzip;
    return isAtBzip2(file) ? Encoding::Bzip2 : Encoding::Raw;
}

std::unique_ptr<ByteStream> decoder(InputFile& file, Encoding encoding, ElementType type) {
    switch (encoding) {
    case Encoding::Gzip: return gzipDecoder(file);
    case Encoding::Bzip2: return bzip2Decoder(file);
    case Encoding::Hex: return hexDecoder(file);
    case Encoding::Decimal: return decimalDecoder(file, type);
    case Encoding::Raw: break;
    }
    return std::make_unique<Undecoded>(file);
}

std::int64_t mostDecodedBytes(const InputFile& file, Encoding encoding, ElementType type) {
    const std::int64_t stored = file.bytesLeft();
    switch (encoding) {
    case Encoding::Gzip: return limits::cappedProduct(stored, limits::deflateRatio);
    // A block takes over 20 bytes, and gives under 46 MB.
    case Encoding::Bzip2: return limits::cappedProduct(stored, 2'300'000);
    case Encoding::Hex: return stored / 2;
    case Encoding::Decimal: return (stored + 1) / 2 * static_cast<std::int64_t>(sizeInBytes(type));
    case Encoding::Raw: break;
    }
    return stored;
}

std::int64_t discard(ByteStream& stream, std::int64_t count, const Progress& progress) {
    std::vector<std::byte> chunk(std::min<std::size_t>(count, chunkBytes / 16));
    std::int64_t done = 0;
    while (done < count) {
        report(progress, static_cast<double>(done) / static_cast<double>(count));
        const std::size_t wanted = std::min<std::size_t>(chunk.size(), count - done);
        const std::size_t got = stream.read(std::span(chunk).first(wanted));
        done += static_cast<std::int64_t>(got);
        if (got < wanted) break;
    }
    return done;
}

QByteArray firstBytes(const StorePath& path, FileRole role) {
    InputFile file(path, role);
    std::array<char, 1024> bytes{};
    const std::size_t count = decoder(file, compressionOf(file))->read(std::as_writable_bytes(std::span(bytes)));
    return {bytes.data(), static_cast<qsizetype>(count)};
}

} // namespace voxray
