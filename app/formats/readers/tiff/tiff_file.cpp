#include "app/formats/readers/tiff/tiff_file.hpp"

#include "app/formats/readers/slices/stack.hpp"

#include <algorithm>
#include <cstdio>

namespace voxray {
namespace {

constexpr int handled = 1;

std::string formatted(const char* format, va_list arguments) {
    std::array<char, 200> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    return QString::fromUtf8(text.data()).remove("TIFF: ").replace(';', ',').simplified().toStdString();
}

/// The JPEG, fax and PackBits decoders make up pixels, and only warn.
bool tellsOfLostPixels(const std::string& warning) {
    const auto occurs = [&](const char* words) { return warning.find(words) != std::string::npos; };
    return std::ranges::any_of(
        std::array{"Corrupt", "Premature", "Improper JPEG strip", "mismatch at line", "Discarding"}, occurs);
}

} // namespace

TiffFile::TiffFile(const StorePath& path, FileRole role) : file_(path, role) {
    open();
}

void TiffFile::open() {
    handle_.reset();
    position_ = 0;
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), noteError, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), noteWarning, this);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), mostUnpackedBytes(file_.size()));
    const auto write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
    const auto close = [](thandle_t) { return 0; };
    const auto size = [](thandle_t self) -> toff_t { return static_cast<TiffFile*>(self)->file_.size(); };
    // Header only, since the first page's description can be megabytes; no mapping; strips as they are stored.
    handle_.reset(
        TIFFClientOpenExt("TIFF", "rhmc", this, read, write, seek, close, size, nullptr, nullptr, options.get()));
    require(handle_ != nullptr);
}

bool TiffFile::nextPage() {
    if (TIFFLastDirectory(handle()) != 0) return false;
    require(TIFFReadDirectory(handle()) == 1);
    return true;
}

void TiffFile::goToPage(std::uint64_t directory, std::int64_t shift) {
    shift_ = 0;
    // To go to an offset, libtiff 4.5 first walks through all pages. So it is shown a header that begins with this one.
    const bool isBig = TIFFIsBigTIFF(handle()) != 0;
    const qsizetype wordBytes = isBig ? sizeof(std::uint64_t) : sizeof(std::uint32_t);
    file_.seek(0);
    header_ = file_.read(wordBytes);
    for (qsizetype index = 0; index < wordBytes; ++index)
        header_ += static_cast<char>(directory >> 8 * (header_.startsWith('M') ? wordBytes - 1 - index : index));
    open();
    header_.clear();
    require(TIFFReadDirectory(handle()) == 1);
    shift_ = shift;
}

void TiffFile::requireDecoded(bool succeeded) {
    require(succeeded && firstError_.empty() && !tellsOfLostPixels(lastWarning_));
}

void TiffFile::require(bool succeeded) {
    if (readFailure_) std::rethrow_exception(readFailure_);
    if (!succeeded) {
        const std::string& cause = firstError_.empty() ? lastWarning_ : firstError_;
        throw file_.damaged(cause.empty() ? "libtiff cannot read it" : cause);
    }
    firstError_.clear();
    lastWarning_.clear();
}

tmsize_t TiffFile::read(thandle_t self, void* into, tmsize_t count) {
    TiffFile& tiff = *static_cast<TiffFile*>(self);
    try {
        const auto size = static_cast<std::uint64_t>(tiff.file_.size());
        tiff.file_.seek(static_cast<std::int64_t>(std::min(tiff.position_, size)) + tiff.shift_);
        // libtiff passes over a tag that is cut off, and so could lose the description of the axes.
        if (tiff.file_.read({static_cast<std::byte*>(into), static_cast<std::size_t>(count)}) != std::size_t(count))
            throw tiff.file_.truncated("it refers to data beyond its " + std::to_string(size) + " bytes");
    } catch (...) {
        tiff.readFailure_ = std::current_exception();
        return 0;
    }
    if (tiff.position_ < static_cast<std::uint64_t>(tiff.header_.size()))
        std::ranges::copy(tiff.header_.mid(static_cast<qsizetype>(tiff.position_), count), static_cast<char*>(into));
    tiff.position_ += count;
    tiff.bytesRead_ += count;
    return count;
}

toff_t TiffFile::seek(thandle_t self, toff_t offset, int origin) {
    TiffFile& tiff = *static_cast<TiffFile*>(self);
    if (origin == SEEK_CUR) offset += tiff.position_;
    if (origin == SEEK_END) offset += tiff.file_.size();
    return tiff.position_ = offset;
}

int TiffFile::noteError(TIFF*, void* self, const char*, const char* format, va_list arguments) {
    std::string& first = static_cast<TiffFile*>(self)->firstError_;
    if (first.empty()) first = formatted(format, arguments);
    return handled;
}

int TiffFile::noteWarning(TIFF*, void* self, const char*, const char* format, va_list arguments) {
    std::string& last = static_cast<TiffFile*>(self)->lastWarning_;
    if (!tellsOfLostPixels(last)) last = formatted(format, arguments);
    return handled;
}

} // namespace voxray
