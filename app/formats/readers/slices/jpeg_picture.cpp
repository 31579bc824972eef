#include "app/formats/readers/slices/jpeg_picture.hpp"

#include "app/formats/readers/slices/exif.hpp"

#include <csetjmp>
#include <cstdio>

// Each of these needs what is above it.
#include <jpeglib.h>

#include <jerror.h>

namespace voxray {
namespace {

/// libjpeg's state for one picture. What it has to say is kept here and never printed.
class JpegDecompressor {
public:
    JpegDecompressor() {
        state.err = jpeg_std_error(&errors_);
        state.client_data = this;
        errors_.error_exit = [](j_common_ptr common) { giveUp(common); };
        errors_.emit_message = [](j_common_ptr common, int level) {
            if (level >= 0 || !tellsOfCorruption(common->err->msg_code)) return;
            common->err->format_message(common, selfOf(common).corruption_.data());
            giveUp(common);
        };
    }
    ~JpegDecompressor() { jpeg_destroy_decompress(&state); }
    Q_DISABLE_COPY_MOVE(JpegDecompressor)

    /// For all calls to the library, which leaves them by a jump, so `calls` must hold nothing with a destructor.
    template <class Calls> bool attempt(const Calls& calls) {
        if (setjmp(failure_) != 0) return false;
        calls();
        return true;
    }

    /// The library's words for corrupt data, or else `otherwise`.
    std::string fault(const char* otherwise) const {
        if (errors_.msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
        return corruption_.front() != '\0' ? corruption_.data() : otherwise;
    }

    jpeg_decompress_struct state{};

private:
    /// It only warns of these, and makes up the pixels.
    static bool tellsOfCorruption(int code) {
        return code == JWRN_EXTRANEOUS_DATA || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
               code == JWRN_ARITH_BAD_CODE || code == JWRN_MUST_RESYNC || code == JWRN_JPEG_EOF;
    }
    static JpegDecompressor& selfOf(j_common_ptr common) {
        return *static_cast<JpegDecompressor*>(common->client_data);
    }
    [[noreturn]] static void giveUp(j_common_ptr common) { std::longjmp(selfOf(common).failure_, 1); }

    jpeg_error_mgr errors_{};
    std::jmp_buf failure_{};
    std::array<char, JMSG_LENGTH_MAX> corruption_{};
};

/// A picture whose header has been read.
class JpegPicture {
public:
    explicit JpegPicture(InputFile& file) : file_(file), bytes_(file.read(file.size())) {
        // Told now, though the pixels may be decoded much later.
        const QByteArray startOfScan = "\xff\xda", endOfImage = "\xff\xd9";
        if (bytes_.lastIndexOf(endOfImage) <= bytes_.lastIndexOf(startOfScan))
            throw file_.truncated("its last scan has no end");

        jpeg_decompress_struct& jpeg = decompressor_.state;
        const bool isRead = decompressor_.attempt([&] {
            jpeg_create_decompress(&jpeg);
            jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes_.constData()), bytes_.size());
            jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xffff);
            jpeg_read_header(&jpeg, TRUE);
        });
        if (!isRead) throw file_.damaged(decompressor_.fault("its header cannot be read"));
        if (jpeg.out_color_space == JCS_UNKNOWN) throw file_.damaged("its pixels cannot be decoded");
        requirePlausiblePicture(file_, std::int64_t{jpeg.image_width} * jpeg.image_height);
    }

    PixelLayout layout() const {
        const jpeg_decompress_struct& jpeg = decompressor_.state;
        const bool isColour = jpeg.out_color_space != JCS_GRAYSCALE;
        return {{jpeg.image_width, jpeg.image_height}, ElementType::UInt8, isColour ? 3 : 1, isColour};
    }

    int exifOrientation() const {
        for (jpeg_saved_marker_ptr marker = decompressor_.state.marker_list; marker != nullptr; marker = marker->next)
            if (const std::optional<int> orientation = orientationInExif({marker->data, marker->data_length}))
                return *orientation;
        return 1;
    }

    void decode(const PlaneJob& job, const PixelLayout& expected) {
        if (layout() != expected) throw file_.damaged("it changed while it was read");
        jpeg_decompress_struct& jpeg = decompressor_.state;
        std::vector<JSAMPLE> row(std::size_t{jpeg.image_width} * jpeg.num_components);
        const bool isDecoded = decompressor_.attempt([&] {
            jpeg_start_decompress(&jpeg);
            for (std::size_t y = 0; y < jpeg.output_height; ++y) {
                JSAMPROW into = row.data();
                jpeg_read_scanlines(&jpeg, &into, 1);
                for (int sample = 0; sample < expected.samples; ++sample)
                    copySample(row, sample, {job.sliceOf(sample) + y * jpeg.output_width, jpeg.output_width});
            }
            jpeg_finish_decompress(&jpeg);
        });
        if (!isDecoded) throw file_.damaged(decompressor_.fault("its pixels cannot be decoded"));
    }

private:
    /// Four components are CMYK, which Adobe stores inverted.
    static void copySample(std::span<const JSAMPLE> row, int sample, std::span<std::byte> into) {
        const std::size_t step = row.size() / into.size();
        if (step == 1) {
            std::ranges::copy(std::as_bytes(row), into.begin());
            return;
        }
        for (std::size_t x = 0; x < into.size(); ++x) {
            const JSAMPLE* const pixel = &row[x * step];
            into[x] = static_cast<std::byte>(step == 4 ? pixel[sample] * pixel[3] / 255 : pixel[sample]);
        }
    }

    const InputFile& file_;
    QByteArray bytes_;
    JpegDecompressor decompressor_;
};

} // namespace

JpegDescription describeJpegPicture(InputFile& file) {
    const JpegPicture picture(file);
    return {picture.layout(), picture.exifOrientation()};
}

void decodeJpegPicture(InputFile& file, const PlaneJob& job, const PixelLayout& expected) {
    JpegPicture(file).decode(job, expected);
}

} // namespace voxray
