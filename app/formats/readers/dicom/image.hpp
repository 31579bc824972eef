#pragma once

#include "app/formats/readers/dicom/acquisition.hpp"
#include "app/formats/readers/dicom/segments.hpp"
#include "app/formats/readers/dicom/tables.hpp"
#include "app/formats/readers/dicom/values.hpp"

#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include <algorithm>

namespace voxray::dicom {

enum class ColourModel { Grey, Palette, Rgb, YbrFull, YbrPartial };

/// How the bytes of a stored frame stand for pixels.
struct PixelFormat {
    glm::ivec2 size{0};
    ColourModel model = ColourModel::Grey;
    ElementType sampleType = ElementType::UInt8;
    int bitsAllocated = 8;
    int bitsStored = 8;
    int lowBit = 0;
    bool isSigned = false;
    bool isPlanar = false;
    bool sharesChroma = false;  ///< two pixels are stored as Y Y Cb Cr
    std::vector<Table> palette; ///< red, green and blue, or none

    int samples() const { return model == ColourModel::Grey || model == ColourModel::Palette ? 1 : 3; }
    std::int64_t pixelCount() const { return std::int64_t{size.x} * size.y; }
    std::int64_t bitsPerFrame() const { return pixelCount() * (sharesChroma ? 2 : samples()) * bitsAllocated; }

    /// Of the decoded pixels, which are grey or RGB.
    int channels() const { return model == ColourModel::Grey ? 1 : 3; }
    ElementType channelType() const {
        if (palette.empty()) return sampleType;
        return std::ranges::any_of(palette, &Table::isDeep) ? ElementType::UInt16 : ElementType::UInt8;
    }
};

/// The unit directions in which the column and the row index grow.
struct Orientation {
    glm::dvec3 x{1, 0, 0};
    glm::dvec3 y{0, 1, 0};

    glm::dvec3 normal() const { return glm::normalize(glm::cross(x, y)); }
};

/// One plane of pixels: a stored frame, or a tile of a mosaic.
struct Slice {
    glm::ivec2 corner{0}; ///< within its frame
    glm::ivec2 size{0};
    std::optional<Orientation> orientation;
    std::optional<glm::dvec3> position; ///< of the first pixel's centre
    std::optional<double> location;     ///< along an unknown normal
    std::optional<glm::dvec2> spacing;  ///< in mm
    std::optional<double> pitch;        ///< the stated spacing between slices
    std::optional<double> thickness;
    ValueScale values;
    FrameType type;
    int segment = 0;
    AcquisitionKey acquisitionKey;

    /// The stated distance to the next slice, which an image's positions overrule.
    std::optional<double> depth() const { return pitch ? pitch : thickness; }
};

/// What one file holds.
struct Image {
    StorePath path;
    QString sopClassUid;
    QString instanceUid;
    QString seriesUid;
    QString concatenationUid; ///< if it is one part of a multi-frame image that was split into files
    QString frameOfReferenceUid;
    QString seriesNumber;
    QString description;
    QString modality;
    QString transferSyntax;
    PixelFormat format;
    PixelStorage storage;
    int frames = 1;
    bool isCine = false;     ///< its frames follow each other in time
    bool padsFrames = false; ///< against the standard, each frame of single bits begins with a byte
    bool isInverted = false;
    std::optional<ValueRange> padding; ///< stored values
    StatedSteps statedSteps;
    std::shared_ptr<const Segments> segments; ///< null unless it is a segmentation
    double pixelAspect = 1;                   ///< height over width
    std::vector<Slice> slices;
    Notices warnings;
};

/// Throws `Error` if the file is damaged, or holds pixels that cannot be read.
Image describeImage(const StorePath& path, const ParsedFile& file);

/// The slices of an image whose other members are known. May add to its warnings.
std::vector<Slice> slicesOf(const DataSet& data, Image& image);

/// The tiles of a Siemens mosaic, which packs all the slices of one timepoint into one frame.
std::vector<Slice> tilesOfMosaic(const DataSet& data, const Slice& mosaic);

/// The same for United Imaging's.
std::vector<Slice> tilesOfGrid(const DataSet& data, const Slice& grid);

/// The size in mm of an ultrasound image's pixels, if all its regions of space agree on one. May add to its warnings.
std::optional<glm::dvec2> spacingOfRegions(const DataSet& data, Image& image);

} // namespace voxray::dicom
