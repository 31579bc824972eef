#include "app/formats/bytes/voxel_file.hpp"

#include "app/formats/bytes/gzip.hpp"
#include "app/formats/limits.hpp"
#include "compute/array/host_memory.hpp"

#include <bit>

namespace voxray {
namespace {

/// The encoding of data whose header does not say, and which would take `rawBytes` if they were raw.
Encoding detectedEncoding(InputFile& file, std::int64_t rawBytes) {
    const Encoding announced = compressionOf(file);
    if (announced == Encoding::Raw || file.bytesLeft() != rawBytes) return announced;

    // Either raw voxels begin like compressed data by chance, or compression happened to save nothing.
    const std::int64_t start = file.position();
    Encoding encoding = announced;
    try {
        discard(*decoder(file, announced), chunkBytes, {});
    } catch (const Error&) {
        encoding = Encoding::Raw;
    }
    file.seek(start);
    return encoding;
}

void skipLines(InputFile& file, std::int64_t count, const Progress& progress) {
    while (count > 0) {
        report(progress, 0);
        const QByteArray chunk = file.read(chunkBytes / 16);
        if (chunk.isEmpty()) throw file.truncated("it ends within the lines to be skipped");
        qsizetype used = 0;
        while (used < chunk.size() && count > 0) count -= chunk[used++] == '\n' ? 1 : 0;
        file.seek(file.position() - (chunk.size() - used));
    }
}

} // namespace

std::int64_t unpackedLength(InputFile& file, std::int64_t expected, const Progress& progress) {
    const Encoding encoding = detectedEncoding(file, expected);
    if (encoding == Encoding::Raw) return file.bytesLeft();
    return discard(*decoder(file, encoding), expected + limits::skippedBytes, progress);
}

VoxelFile::VoxelFile(const StorePath& path, const StoredVoxels& stored, ElementType type, std::int64_t bytes,
                     const Progress& progress)
    : file_(path, stored.role), type_(type), bytes_(bytes), skipped_(stored.skippedBytes), isAtEnd_(stored.isAtEnd),
      hasTrailer_(stored.hasTrailer) {
    file_.seek(stored.start);
    if (stored.end) file_.endAt(*stored.end);
    skipLines(file_, stored.skippedLines, progress);
    if (skipped_ > limits::voxelBytes) throw file_.damaged("its header puts the voxels far beyond its end");

    const Encoding detected = detectedEncoding(file_, skipped_ + bytes_);
    encoding_ = stored.encoding.value_or(detected);
    if (isCompressed(encoding_) && compressionOf(file_) == Encoding::Raw && !isAtZlib(file_) &&
        file_.bytesLeft() == skipped_ + bytes_ && stored.role == FileRole::Data) {
        encoding_ = Encoding::Raw;
        warning_ = file_.subject() + " is already unpacked, though the header says that it is compressed";
    }
    needsSwap_ = encoding_ != Encoding::Decimal && stored.bigEndian != (std::endian::native == std::endian::big);

    if (encoding_ == Encoding::Raw && isAtEnd_) skipped_ = std::max<std::int64_t>(file_.bytesLeft() - bytes_, 0);
    if (encoding_ == Encoding::Raw && file_.bytesLeft() < skipped_ + bytes_) {
        if (isCompressed(detected))
            throw Error(file_.subject() + " is compressed, but the header says raw; correct the header's encoding");
        throw tooShort(file_.size(), file_.position());
    }
    if (!isCompressed(encoding_)) file_.seek(file_.position() + std::exchange(skipped_, 0));
    if (skipped_ + bytes_ > mostDecodedBytes(file_, encoding_, type))
        throw file_.truncated("its " + std::to_string(file_.size()) + " bytes cannot hold the " +
                              describeBytes(static_cast<double>(bytes_)) + " of voxels that the header promises");
    if (skipped_ > limits::skippedBytes) throw tooMuchToSkip();
}

std::optional<FileRanges::ByteRange> VoxelFile::inPlace(const QString& path) {
    if (encoding_ != Encoding::Raw) return {};
    const std::int64_t start = file_.position();
    file_.seek(start + bytes_);
    checkEnd(file_, {});
    return {{path, start, needsSwap_}};
}

std::optional<Array> VoxelFile::readAtOnce() {
    if (encoding_ != Encoding::Gzip || isAtEnd_ || !suitsGunzipAtOnce(file_, skipped_ + bytes_)) return {};
    // What is skipped ends at a page's start, since a CPU device would copy voxels that are not aligned.
    constexpr std::int64_t pageBytes = 4096;
    const std::int64_t lead = (skipped_ + pageBytes - 1) / pageBytes * pageBytes;
    const std::int64_t trailer = hasTrailer_ ? statedGzipLength(file_) - skipped_ - bytes_ : 0;
    if (trailer < 0 || trailer > limits::textHeaderBytes) return {};
    Array whole = allocateBytes(type_, lead + bytes_ + trailer + pageBytes);
    {
        const HostEdit<std::byte> edit = whole.editBytes();
        if (!gunzipAtOnce(file_, edit.span().subspan(lead - skipped_, skipped_ + bytes_ + trailer))) return {};
        if (needsSwap_) swapBytes(edit.span().subspan(lead, bytes_), type_);
    }
    return whole.view(lead / sizeInBytes(type_), {bytes_ / sizeInBytes(type_)});
}

void VoxelFile::begin(const Progress& progress) {
    if (isAtEnd_ && isCompressed(encoding_)) findLastBytes(progress);
    stream_ = decoder(file_, encoding_, type_);
    passed_ = discard(*stream_, skipped_, stage(progress, 0, 0));
}

void VoxelFile::readOn(std::int64_t offset, std::span<std::byte> voxels, Progress progress) {
    if (!stream_) {
        const double seeking = isAtEnd_ && isCompressed(encoding_) ? 0.5 : 0;
        begin(stage(progress, 0, seeking));
        progress = stage(progress, seeking, 1);
    }
    done_ += discard(*stream_, offset - done_, stage(progress, 0, 0));
    for (std::size_t at = 0; at < voxels.size(); at += chunkBytes) {
        report(progress, static_cast<double>(at) / static_cast<double>(voxels.size()));
        const std::span<std::byte> chunk = voxels.subspan(at, std::min(chunkBytes, voxels.size() - at));
        const std::size_t got = stream_->read(chunk);
        done_ += static_cast<std::int64_t>(got);
        if (got < chunk.size()) throw tooShort(passed_ + done_, 0);
        if (needsSwap_) swapBytes(chunk, type_);
    }
    if (done_ == bytes_) checkEnd(*stream_, stage(progress, 1, 1));
}

void VoxelFile::findLastBytes(const Progress& progress) {
    const std::int64_t start = file_.position();
    const std::int64_t length = discard(*decoder(file_, encoding_), bytes_ + limits::skippedBytes + 1, progress);
    skipped_ = std::max<std::int64_t>(length - bytes_, 0);
    if (skipped_ > limits::skippedBytes) throw tooMuchToSkip();
    file_.seek(start);
}

/// Reading on to the end is also what tests a checksum.
void VoxelFile::checkEnd(ByteStream& stream, const Progress& progress) {
    const std::int64_t surplus =
        encoding_ == Encoding::Raw ? file_.bytesLeft() : discard(stream, limits::skippedBytes + 1, progress);
    if (surplus == 0) return;
    // A decimal comma would double the count of numbers, and so give a wrong picture.
    if (encoding_ == Encoding::Decimal)
        throw Error(file_.subject() + " holds more numbers than the " + countOf(bytes_) +
                    " that the header promises; correct the sizes, or write decimals with a point");
    if (isCompressed(encoding_) && surplus > limits::skippedBytes) throw tooMuchToSkip();
    if (hasTrailer_) return;
    warning_ = file_.subject() + " has " + std::to_string(surplus) +
               " bytes after the voxels; if the picture looks wrong, check the header's size and type";
}

std::string VoxelFile::countOf(std::int64_t bytes) const {
    return std::to_string(bytes / sizeInBytes(type_));
}

Error VoxelFile::tooShort(std::int64_t found, std::int64_t before) const {
    if (encoding_ == Encoding::Decimal)
        return file_.truncated("it holds " + countOf(found) + " numbers where the header promises " + countOf(bytes_));
    return file_.truncated((encoding_ == Encoding::Raw ? "it has " : "it decodes to ") + std::to_string(found) +
                           " bytes where the header promises " + std::to_string(before + skipped_ + bytes_));
}

Error VoxelFile::tooMuchToSkip() const {
    return Error{file_.subject() + " holds more than the limit of " + describeBytes(limits::skippedBytes) +
                 " of compressed data besides the voxels; check the header, or unpack it first"};
}

} // namespace voxray
