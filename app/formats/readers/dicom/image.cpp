#include "app/formats/readers/dicom/image.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/text.hpp"

namespace voxray::dicom {
namespace {

int wholeNumber(const DataSet& data, Tag tag, int otherwise) {
    constexpr double largest = std::numeric_limits<int>::max();
    return static_cast<int>(std::clamp(data.number(tag).value_or(otherwise), -largest, largest));
}

ColourModel colourModelOf(const QString& photometric, int samples) {
    if (samples == 1) return photometric == "PALETTE COLOR" ? ColourModel::Palette : ColourModel::Grey;
    if (samples == 3) {
        // The last two name transforms that JPEG 2000 undoes by itself.
        if (photometric == "RGB" || photometric == "YBR_RCT" || photometric == "YBR_ICT") return ColourModel::Rgb;
        if (photometric.startsWith("YBR_FULL")) return ColourModel::YbrFull;
        if (photometric.startsWith("YBR_PARTIAL")) return ColourModel::YbrPartial;
    }
    throw unsupported("pixels of " + std::to_string(samples) + " samples in the colour model " + inQuotes(photometric));
}

ElementType sampleTypeOf(const DataSet& data, const PixelFormat& format) {
    const int bits = format.bitsAllocated;
    const bool isGrey = format.model == ColourModel::Grey;
    if (data.has(Tag::FloatPixelData) || data.has(Tag::DoubleFloatPixelData)) {
        if (isGrey && bits == 32) return ElementType::Float32;
        if (isGrey && bits == 64) return ElementType::Float64;
    } else {
        if (bits == 1 && isGrey) return ElementType::UInt8;
        if (bits == 8) return format.isSigned ? ElementType::Int8 : ElementType::UInt8;
        if (bits == 16) return format.isSigned ? ElementType::Int16 : ElementType::UInt16;
        if (bits == 32) return format.isSigned ? ElementType::Int32 : ElementType::UInt32;
    }
    throw unsupported("samples of " + std::to_string(bits) + " bits");
}

PixelFormat pixelFormatOf(const DataSet& data, const PixelStorage& storage) {
    const QString photometric = data.code(Tag::PhotometricInterpretation).toUpper();
    // A label map's palette only suggests colours for its numbers.
    const QString model = isSegmentation(data) ? QString() : photometric;
    PixelFormat format{.size = {wholeNumber(data, Tag::Columns, 0), wholeNumber(data, Tag::Rows, 0)},
                       .model = colourModelOf(model, wholeNumber(data, Tag::SamplesPerPixel, 1)),
                       .bitsAllocated = wholeNumber(data, Tag::BitsAllocated, 0)};
    if (std::min(format.size.x, format.size.y) < 1 || std::max(format.size.x, format.size.y) > 65535)
        throw damaged("it has no valid number of rows and columns");
    format.isSigned = format.samples() == 1 && wholeNumber(data, Tag::PixelRepresentation, 0) == 1;
    format.sampleType = sampleTypeOf(data, format);
    format.bitsStored = wholeNumber(data, Tag::BitsStored, format.bitsAllocated);
    if (format.bitsStored < 1 || format.bitsStored > format.bitsAllocated)
        throw damaged("it uses " + std::to_string(format.bitsStored) + " bits of " +
                      std::to_string(format.bitsAllocated));
    if (const int highBit = wholeNumber(data, Tag::HighBit, 0); highBit < format.bitsAllocated)
        format.lowBit = std::max(highBit + 1, format.bitsStored) - format.bitsStored;
    format.isPlanar = wholeNumber(data, Tag::PlanarConfiguration, 0) == 1;
    if (format.model == ColourModel::Palette) format.palette = paletteOf(data, format.isSigned);

    // Programs that unpack a JPEG often leave its "422" behind; the length tells.
    const double fullBits = static_cast<double>(format.bitsPerFrame()) * wholeNumber(data, Tag::NumberOfFrames, 1);
    format.sharesChroma = format.samples() == 3 && photometric.endsWith("422") && storage.fragments == 0 &&
                          format.size.x % 2 == 0 && 8 * static_cast<double>(storage.bytes) < fullBits;
    return format;
}

void checkLength(Image& image) {
    const std::int64_t needed = (limits::cappedProduct(image.format.bitsPerFrame(), image.frames) + 7) / 8;
    const std::int64_t padded = limits::cappedProduct((image.format.bitsPerFrame() + 7) / 8, image.frames);
    const PixelStorage& storage = image.storage;
    image.padsFrames =
        storage.fragments == 0 && storage.bytes > needed + needed % 2 && storage.bytes == padded + padded % 2;
    if (image.padsFrames) return;
    const std::string counts =
        std::to_string(storage.bytes) + " bytes of pixels where its header describes " + std::to_string(needed);
    if (storage.fragments == 0) {
        // A frame's worth too much is a sign of a wrong size or depth, which would scramble the picture.
        if (storage.bytes < needed || storage.bytes > needed + std::max<std::int64_t>(needed / image.frames / 4, 256))
            throw damaged("it holds " + counts);
        if (storage.bytes > needed + 1) image.warnings.emplace_back("there are bytes after its pixels");
        return;
    }
    if (storage.fragments < static_cast<std::size_t>(image.frames))
        throw damaged("it holds fewer than its " + std::to_string(image.frames) + " frames");
    if (needed > limits::dicomUnquestionedBytes + storage.bytes * limits::dicomCompression)
        throw damaged("it holds only " + counts);
    if (image.format.bitsPerFrame() / 8 > limits::dicomCompressedFrameBytes)
        throw unsupported("a compressed frame of over " + std::to_string(limits::dicomCompressedFrameBytes) + " bytes");
}

} // namespace

Image describeImage(const StorePath& path, const ParsedFile& file) {
    if (file.damage()) throw Error(*file.damage());
    const std::optional<PixelStorage> storage = file.pixelStorage();
    if (!storage) throw Error("is truncated: it ends before its pixels; copy or download it again");

    const DataSet& data = file.data();
    Image image{.path = path,
                .sopClassUid = data.code(Tag::SopClassUid),
                .instanceUid = data.code(Tag::SopInstanceUid),
                .seriesUid = data.code(Tag::SeriesInstanceUid),
                .concatenationUid = data.code(Tag::ConcatenationUid),
                .frameOfReferenceUid = data.code(Tag::FrameOfReferenceUid),
                .seriesNumber = data.code(Tag::SeriesNumber),
                .description = data.text(Tag::SeriesDescription, data),
                .modality = data.code(Tag::Modality),
                .transferSyntax = file.meta().code(Tag::TransferSyntaxUid),
                .format = pixelFormatOf(data, *storage),
                .storage = *storage,
                .frames = std::max(wholeNumber(data, Tag::NumberOfFrames, 1), 1),
                .statedSteps = statedStepsOf(data)};
    if (image.frames > limits::dicomSlices)
        throw unsupported("over " + std::to_string(limits::dicomSlices) + " frames");
    if (image.frames > 1 && wholeNumber(data, Tag::TotalPixelMatrixColumns, 0) > 0)
        throw Error("holds the tiles of a microscope slide; convert it with bioformats2raw");
    checkLength(image);
    if (image.storage.isBigEndian && image.format.bitsAllocated == 32 && data.has(Tag::PixelData))
        image.warnings.emplace_back("writers differ on the order of big-endian 32-bit pixels; check the values");

    if (isSegmentation(data)) {
        if (image.format.bitsAllocated > 16) throw unsupported("segments of over 16 bits");
        image.segments = std::make_shared<const Segments>(segmentsOf(data));
    } else if (image.format.model == ColourModel::Grey) {
        // A radiograph states both, and means one inversion.
        image.isInverted = data.code(Tag::PhotometricInterpretation).toUpper() == "MONOCHROME1" ||
                           data.code(Tag::PresentationLutShape) == "INVERSE";
        image.padding = paddingOf(data, image.format.sampleType);
    }

    image.isCine = (data.has(Tag::FrameTime) || data.has(Tag::FrameTimeVector)) && !data.has(Tag::SpacingBetweenSlices);
    if (const std::vector<double> ratio = data.numbers(Tag::PixelAspectRatio); ratio.size() == 2)
        if (ratio[0] > 0 && ratio[1] > 0) image.pixelAspect = ratio[0] / ratio[1];
    image.slices = slicesOf(data, image);
    return image;
}

} // namespace voxray::dicom
