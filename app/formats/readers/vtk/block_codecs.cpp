#include "app/formats/readers/vtk/block_codecs.hpp"

#include "app/formats/bytes/decompressors.hpp"
#include "app/formats/limits.hpp"

#include <lz4.h>
#include <lzma.h>
#include <zlib.h>

#include <cstring>

namespace voxray {
namespace {

/// Takes its input a part at a time, since some programs write a whole volume as one block.
class PackedBlock : public ByteStream {
public:
    PackedBlock(ByteStream& source, std::int64_t packedBytes, const InputFile& file)
        : source_(source), left_(packedBytes), file_(file) {}
    PackedBlock(const PackedBlock&) = delete;
    PackedBlock& operator=(const PackedBlock&) = delete;

protected:
    std::span<std::uint8_t> nextInput(std::int64_t most = chunkBytes) {
        input_.resize(std::min(left_, most));
        if (source_.read(std::as_writable_bytes(std::span(input_))) < input_.size())
            throw file_.truncated("it ends within a compressed block");
        left_ -= std::ssize(input_);
        return input_;
    }

    /// Input that is left over would be taken for the next block.
    void end(std::size_t unusedInput) {
        if (left_ > 0 || unusedInput > 0) throw corrupt();
        hasEnded_ = true;
    }

    bool hasEnded() const { return hasEnded_; }
    Error corrupt() const { return file_.damaged("one of its compressed blocks is corrupt"); }

private:
    ByteStream& source_;
    std::int64_t left_;
    const InputFile& file_;
    std::vector<std::uint8_t> input_;
    bool hasEnded_ = false;
};

/// zlib and liblzma name the parts of their streams alike. `step` tells whether the data have ended.
template <class Stream> class StreamedBlock : public PackedBlock {
public:
    using PackedBlock::PackedBlock;

    std::size_t read(std::span<std::byte> into) final {
        stream_.next_out = reinterpret_cast<std::uint8_t*>(into.data());
        stream_.avail_out = static_cast<unsigned>(into.size());
        while (stream_.avail_out > 0 && !hasEnded()) {
            if (stream_.avail_in == 0) {
                const std::span<std::uint8_t> input = nextInput();
                stream_.next_in = input.data();
                stream_.avail_in = static_cast<unsigned>(input.size());
            }
            if (step()) end(stream_.avail_in);
        }
        return into.size() - stream_.avail_out;
    }

protected:
    virtual bool step() = 0;

    Stream stream_{};
};

class ZlibBlock final : public StreamedBlock<z_stream> {
public:
    ZlibBlock(ByteStream& source, std::int64_t packedBytes, const InputFile& file)
        : StreamedBlock(source, packedBytes, file) {
        if (inflateInit(&stream_) != Z_OK) throw std::bad_alloc();
    }
    ~ZlibBlock() override { inflateEnd(&stream_); }

private:
    bool step() override {
        const int status = inflate(&stream_, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END) throw corrupt();
        return status == Z_STREAM_END;
    }
};

class LzmaBlock final : public StreamedBlock<lzma_stream> {
public:
    LzmaBlock(ByteStream& source, std::int64_t packedBytes, const InputFile& file)
        : StreamedBlock(source, packedBytes, file) {
        // Twice what the strongest preset needs.
        constexpr std::uint64_t mostMemory = std::uint64_t{128} << 20;
        if (lzma_stream_decoder(&stream_, mostMemory, 0) != LZMA_OK) throw std::bad_alloc();
    }
    ~LzmaBlock() override { lzma_end(&stream_); }

private:
    bool step() override {
        const lzma_ret status = lzma_code(&stream_, LZMA_RUN);
        if (status != LZMA_OK && status != LZMA_STREAM_END) throw corrupt();
        return status == LZMA_STREAM_END;
    }
};

/// This one can only be unpacked whole.
class Lz4Block final : public PackedBlock {
public:
    Lz4Block(ByteStream& source, std::int64_t packedBytes, std::int64_t unpackedBytes, const InputFile& file)
        : PackedBlock(source, packedBytes, file) {
        if (std::max(packedBytes, unpackedBytes) > LZ4_MAX_INPUT_SIZE) throw corrupt();
        const std::span<std::uint8_t> input = nextInput(packedBytes);
        output_.resize(unpackedBytes);
        if (unpackLz4Block(std::as_bytes(input), output_) != output_.size()) throw corrupt();
    }

    std::size_t read(std::span<std::byte> into) override {
        const std::size_t count = std::min(into.size(), output_.size() - given_);
        std::memcpy(into.data(), output_.data() + given_, count);
        given_ += count;
        return count;
    }

private:
    std::vector<std::byte> output_;
    std::size_t given_ = 0;
};

} // namespace

std::int64_t highestRatioOf(XmlCompressor compressor) {
    switch (compressor) {
    case XmlCompressor::Zlib: return limits::deflateRatio;
    case XmlCompressor::Lz4: return 255;
    case XmlCompressor::Lzma: return 8000;
    case XmlCompressor::None: break;
    }
    return 1;
}

std::unique_ptr<ByteStream> blockDecoder(XmlCompressor compressor, ByteStream& source, std::int64_t packedBytes,
                                         std::int64_t unpackedBytes, const InputFile& file) {
    if (compressor == XmlCompressor::Zlib) return std::make_unique<ZlibBlock>(source, packedBytes, file);
    if (compressor == XmlCompressor::Lzma) return std::make_unique<LzmaBlock>(source, packedBytes, file);
    return std::make_unique<Lz4Block>(source, packedBytes, unpackedBytes, file);
}

} // namespace voxray
