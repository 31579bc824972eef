#pragma once

#include "app/formats/bytes/input_file.hpp"

#include <tiffio.h>

#include <memory>
#include <optional>

namespace voxray {

/// libtiff's handle on one file, for one thread. What libtiff has to say is kept here and never printed.
class TiffFile {
public:
    /// Starts before the first page.
    TiffFile(const StorePath& path, FileRole role);
    Q_DISABLE_COPY_MOVE(TiffFile)

    TIFF* handle() const { return handle_.get(); }
    const InputFile& file() const { return file_; }

    /// False after the last page.
    bool nextPage();
    /// Pixels are then read `shift` bytes behind where the page says that they are.
    void goToPage(std::uint64_t directory, std::int64_t shift);

    /// A tag of the current page that has one value, of exactly this type.
    template <class T> std::optional<T> tag(std::uint32_t code) const {
        T value{};
        return TIFFGetField(handle(), code, &value) == 1 ? std::optional(value) : std::nullopt;
    }

    /// Call after a function of libtiff that reads pixels. Some codecs report success on data that they call damaged.
    void requireDecoded(bool succeeded);

    /// How much has been read, counting what was read twice.
    std::int64_t bytesRead() const { return bytesRead_; }

private:
    static tmsize_t read(thandle_t self, void* into, tmsize_t count);
    static toff_t seek(thandle_t self, toff_t offset, int origin);
    static int noteError(TIFF*, void* self, const char*, const char* format, va_list arguments);
    static int noteWarning(TIFF*, void* self, const char*, const char* format, va_list arguments);

    void open();
    void require(bool succeeded);

    InputFile file_;
    QByteArray header_; ///< what libtiff reads in place of the first bytes
    std::uint64_t position_ = 0;
    std::int64_t shift_ = 0;
    std::int64_t bytesRead_ = 0;
    std::exception_ptr readFailure_; // since an exception must not pass through C
    std::string firstError_;
    std::string lastWarning_;
    std::unique_ptr<TIFF, void (*)(TIFF*)> handle_{nullptr, TIFFClose};
};

} // namespace voxray
