#include "app/formats/bytes/stored_voxels.hpp"

#include "app/formats/bytes/gzip.hpp"
#include "app/formats/limits.hpp"
#include "compute/array/host_memory.hpp"
#include "compute/volume/slice_source.hpp"

#include <QtEndian>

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

std::int64_t checkedByteCountOf(const VolumeInfo& info) {
    const std::int64_t bytes = byteCountOf(info);
    if (bytes > limits::voxelBytes)
        throw Error("its header promises " + describeBytes(static_cast<double>(bytes)) +
                    " of voxels, over the limit of " + describeBytes(limits::voxelBytes) +
                    "; if that is right, export a part of it");
    return bytes;
}

Array allocate(ElementType type, std::int64_t bytes) {
    try {
        return {type, {bytes / sizeInBytes(type)}};
    } catch (const Error& error) {
        throw Error(std::string(error.what()) + "; close other programs, or export a part of the volume");
    }
}

/// One file's share of the voxels, found and checked against the file's length.
class Share {
public:
    Share(const QString& path, const StoredVoxels& stored, ElementType type, std::int64_t bytes,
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

    const std::string& warning() const { return warning_; }

    /// Nothing if the voxels are encoded, and so cannot be read in any order.
    std::optional<SliceReader> sliceReader(const QString& path, FileRole role) {
        if (encoding_ != Encoding::Raw) return {};
        const SliceReader reader = [=, start = file_.position(), type = type_,
                                    swaps = needsSwap_](int z, std::span<std::byte> into) {
            InputFile file(path, role);
            file.seek(start + z * std::ssize(into));
            if (file.read(into) < into.size()) throw file.truncated("it has become shorter since it was opened");
            if (swaps) swapBytes(into, type);
        };
        file_.seek(file_.position() + bytes_);
        checkEnd(file_, {});
        return reader;
    }

    /// The quick way for a small gzip file. Nothing where it does not apply, or fails.
    std::optional<Array> readAtOnce() {
        if (encoding_ != Encoding::Gzip || isAtEnd_ || !suitsGunzipAtOnce(file_, skipped_ + bytes_)) return {};
        // What is skipped ends at a page's start, since a CPU device would copy voxels that are not aligned.
        constexpr std::int64_t pageBytes = 4096;
        const std::int64_t lead = (skipped_ + pageBytes - 1) / pageBytes * pageBytes;
        const std::int64_t trailer = hasTrailer_ ? statedGzipLength(file_) - skipped_ - bytes_ : 0;
        if (trailer < 0 || trailer > limits::textHeaderBytes) return {};
        Array whole = allocate(type_, lead + bytes_ + trailer + pageBytes);
        {
            const HostEdit<std::byte> edit = whole.editBytes();
            if (!gunzipAtOnce(file_, edit.span().subspan(lead - skipped_, skipped_ + bytes_ + trailer))) return {};
            if (needsSwap_) swapBytes(edit.span().subspan(lead, bytes_), type_);
        }
        return whole.view(lead / sizeInBytes(type_), {bytes_ / sizeInBytes(type_)});
    }

    void readInto(std::span<std::byte> voxels, Progress progress) {
        if (isAtEnd_ && isCompressed(encoding_)) {
            findLastBytes(stage(progress, 0, 0.5));
            progress = stage(progress, 0.5, 1);
        }
        const std::unique_ptr<ByteStream> stream = decoder(file_, encoding_, type_);
        const std::int64_t passed = discard(*stream, skipped_, stage(progress, 0, 0));
        for (std::size_t done = 0; done < voxels.size(); done += chunkBytes) {
            report(progress, static_cast<double>(done) / static_cast<double>(voxels.size()));
            const std::span<std::byte> chunk = voxels.subspan(done, std::min(chunkBytes, voxels.size() - done));
            const std::size_t got = stream->read(chunk);
            if (got < chunk.size()) throw tooShort(passed + static_cast<std::int64_t>(done + got), 0);
            if (needsSwap_) swapBytes(chunk, type_);
        }
        checkEnd(*stream, stage(progress, 1, 1));
    }

private:
    void findLastBytes(const Progress& progress) {
        const std::int64_t start = file_.position();
        const std::int64_t length = discard(*decoder(file_, encoding_), bytes_ + limits::skippedBytes + 1, progress);
        skipped_ = std::max<std::int64_t>(length - bytes_, 0);
        if (skipped_ > limits::skippedBytes) throw tooMuchToSkip();
        file_.seek(start);
    }

    /// Reading on to the end is also what tests a checksum.
    void checkEnd(ByteStream& stream, const Progress& progress) {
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

    std::string countOf(std::int64_t bytes) const { return std::to_string(bytes / sizeInBytes(type_)); }

    Error tooShort(std::int64_t found, std::int64_t before) const {
        if (encoding_ == Encoding::Decimal)
            return file_.truncated("it holds " + countOf(found) + " numbers where the header promises " +
                                   countOf(bytes_));
        return file_.truncated((encoding_ == Encoding::Raw ? "it has " : "it decodes to ") + std::to_string(found) +
                               " bytes where the header promises " + std::to_string(before + skipped_ + bytes_));
    }

    Error tooMuchToSkip() const {
        return Error{file_.subject() + " holds more than the limit of " + describeBytes(limits::skippedBytes) +
                     " of compressed data besides the voxels; check the header, or unpack it first"};
    }

    InputFile file_;
    ElementType type_;
    std::int64_t bytes_;
    std::int64_t skipped_;
    bool isAtEnd_;
    bool hasTrailer_;
    Encoding encoding_ = Encoding::Raw;
    bool needsSwap_ = false;
    std::string warning_;
};

} // namespace

std::int64_t byteCountOf(const VolumeInfo& info) {
    auto bytes = static_cast<std::int64_t>(sizeInBytes(info.type));
    for (const int count : {info.size.x, info.size.y, info.size.z, info.channels, info.timepoints})
        bytes = limits::cappedProduct(bytes, count);
    return bytes;
}

Array allocateVoxels(const VolumeInfo& info) {
    return allocate(info.type, checkedByteCountOf(info));
}

void swapBytes(std::span<std::byte> bytes, ElementType type) {
    withElementType(type, [&](auto zero) {
        // The parts of a complex element keep their order.
        constexpr int width = sizeof(realValue(zero));
        qbswap<width>(bytes.data(), std::ssize(bytes) / width, bytes.data());
    });
}

std::int64_t unpackedLength(InputFile& file, std::int64_t expected, const Progress& progress) {
    const Encoding encoding = detectedEncoding(file, expected);
    if (encoding == Encoding::Raw) return file.bytesLeft();
    return discard(*decoder(file, encoding), expected + limits::skippedBytes, progress);
}

Array readVoxels(VolumeInfo& info, const StoredVoxels& stored, const Progress& progress) {
    return readNarrowVoxels(info, stored, info.type, byteCountOf(info), progress);
}

Volume storedVolume(VolumeInfo info, const StoredVoxels& stored, const VoxelStrides& strides,
                    const OpenOptions& options) {
    if (options.staysOnDisk && stored.paths.size() == 1 && isPlainStack(info, strides)) {
        Share share(stored.paths.front(), stored, info.type, checkedByteCountOf(info), stage(options.progress, 0, 0));
        if (const std::optional<SliceReader> reader = share.sliceReader(stored.paths.front(), stored.role)) {
            if (!share.warning().empty()) info.warnings.push_back(share.warning());
            return volumeOfSlices(std::move(info), *reader);
        }
    }
    Array voxels = readVoxels(info, stored, options.progress);
    return volumeInMemory(std::move(info), std::move(voxels), strides);
}

Array readNarrowVoxels(VolumeInfo& info, const StoredVoxels& stored, ElementType storedType, std::int64_t storedBytes,
                       const Progress& progress) {
    const std::int64_t bytes = checkedByteCountOf(info);
    const qsizetype fileCount = stored.paths.size();
    const std::int64_t bytesEach = storedBytes / fileCount;
    const auto shareOf = [&](qsizetype index, const Progress& skipping) {
        return Share(stored.paths[index], stored, storedType, bytesEach, skipping);
    };

    for (qsizetype index = 0; index < fileCount; ++index) {
        report(progress, 0);
        Share share = shareOf(index, stage(progress, 0, 0));
        if (fileCount > 1 || storedType != info.type || storedBytes != bytes) continue;
        if (std::optional<Array> voxels = share.readAtOnce()) return std::move(*voxels);
    }

    Array voxels = allocate(info.type, bytes);
    const HostEdit<std::byte> edit = voxels.editBytes();
    std::string warning;
    for (qsizetype index = 0; index < fileCount; ++index) {
        const double from = static_cast<double>(index) / static_cast<double>(fileCount);
        const double to = static_cast<double>(index + 1) / static_cast<double>(fileCount);
        Share share = shareOf(index, stage(progress, from, from));
        share.readInto(edit.span().subspan(index * bytesEach, bytesEach), stage(progress, from, to));
        if (warning.empty()) warning = share.warning();
    }
    if (!warning.empty()) info.warnings.push_back(warning);
    return voxels;
}

VoxelStrides interleavedStrides(const VolumeInfo& info) {
    const auto voxel = static_cast<std::size_t>(info.channels);
    const std::size_t row = voxel * info.size.x;
    return {voxel, row, row * info.size.y, 1, voxel * info.voxelCount()};
}

bool isColourByCustom(const VolumeInfo& info) {
    return info.type == ElementType::UInt8 && (info.channels == 3 || info.channels == 4);
}

} // namespace voxray
