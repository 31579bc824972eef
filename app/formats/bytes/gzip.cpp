#include "app/formats/bytes/gzip.hpp"

#include "app/formats/bytes/decompressors.hpp"

#include <QtEndian>

#include <zlib.h>

#include <new>

namespace voxray {
namespace {

class GzipDecoder final : public ByteStream {
public:
    explicit GzipDecoder(InputFile& file) : file_(file) {
        // Some writers put a zlib stream where their format asks for gzip.
        constexpr int eitherWrapper = 32;
        if (inflateInit2(&stream_, MAX_WBITS + eitherWrapper) != Z_OK) throw std::bad_alloc();
    }
    GzipDecoder(const GzipDecoder&) = delete;
    GzipDecoder& operator=(const GzipDecoder&) = delete;
    ~GzipDecoder() override { inflateEnd(&stream_); }

    std::size_t read(std::span<std::byte> into) override {
        stream_.next_out = reinterpret_cast<Bytef*>(into.data());
        stream_.avail_out = static_cast<uInt>(into.size());
        while (stream_.avail_out > 0 && !ended_) {
            if (stream_.avail_in == 0) refill();
            const int status = inflate(&stream_, Z_NO_FLUSH);
            if (status == Z_MEM_ERROR) throw std::bad_alloc();
            if (status == Z_BUF_ERROR) throw file_.truncated("its gzip data end early");
            if (status != Z_OK && status != Z_STREAM_END) throw file_.damaged(fault());
            if (status == Z_STREAM_END) startNextMember();
        }
        return into.size() - stream_.avail_out;
    }

private:
    void refill() {
        input_ = file_.read(chunkBytes / 16);
        stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
        stream_.avail_in = static_cast<uInt>(input_.size());
    }

    void startNextMember() {
        file_.seek(file_.position() - stream_.avail_in);
        stream_.avail_in = 0;
        ended_ = !isAtGzip(file_);
        inflateReset(&stream_);
    }

    std::string fault() const {
        const std::string reason = stream_.msg ? stream_.msg : "unknown method";
        if (reason == "incorrect data check") return "its gzip data fail their CRC checksum";
        return "its gzip data are corrupt (" + reason + ')';
    }

    InputFile& file_;
    QByteArray input_;
    z_stream stream_{};
    bool ended_ = false;
};

} // namespace

bool isAtGzip(InputFile& file) {
    return file.peek(3) == "\x1f\x8b\x08";
}

bool isAtZlib(InputFile& file) {
    const auto mark = qFromBigEndian<quint16>(file.peek(2).leftJustified(2, '\0').constData());
    return (mark & 0x8f00) == Z_DEFLATED << 8 && mark % 31 == 0;
}

std::int64_t statedGzipLength(InputFile& file) {
    const std::int64_t start = file.position();
    file.seek(std::max(start, file.size() - 4));
    const QByteArray length = file.read(4).leftJustified(4, '\0');
    file.seek(start);
    return qFromLittleEndian<quint32>(length.constData());
}

std::unique_ptr<ByteStream> gzipDecoder(InputFile& file) {
    return std::make_unique<GzipDecoder>(file);
}

bool suitsGunzipAtOnce(const InputFile& file, std::int64_t unpackedBytes) {
    // Either takes about half a second.
    return file.bytesLeft() <= std::int64_t{64} << 20 && unpackedBytes <= std::int64_t{384} << 20;
}

bool gunzipAtOnce(InputFile& file, std::span<std::byte> into) {
    const QByteArray packed = file.read(file.bytesLeft());
    return unpackDeflate(std::as_bytes(std::span(packed)), into) == into.size();
}

} // namespace voxray
