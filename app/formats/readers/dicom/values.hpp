// From stored numbers to true values.
#pragma once

#include "app/formats/readers/dicom/frame_attributes.hpp"
#include "compute/volume/volume.hpp"

namespace voxray::dicom {

inline bool holds(const ValueRange& range, double value) {
    return value >= range.low && value <= range.high;
}

inline ValueRange rangeBetween(double one, double other) {
    return {std::min(one, other), std::max(one, other)};
}

/// Maps a range of stored numbers by a line, or by a table if it has one.
struct MappingPiece {
    ValueRange stored;
    Rescale line;
    double firstIndex = 0;
    std::vector<double> table; ///< numbers beyond its ends stand for the first and the last entry
};

struct ValueScale {
    Rescale rescale;
    std::shared_ptr<const std::vector<MappingPiece>> pieces; ///< in place of the rescale, if no one line will do
    QString unit;
    std::optional<ValueRange> window; ///< in true values

    /// NaN for a number that is not mapped.
    double valueOf(double stored) const { return pieces ? valueInPieces(stored) : rescale.valueOf(stored); }

private:
    double valueInPieces(double stored) const;
};

/// Gives the scale of each frame of one grey image. What they share is parsed once.
class ValueScales {
public:
    ValueScales(const DataSet& top, const DataSet& shared, ElementType sampleType);

    ValueScale of(const FrameAttributes& frame) const;

private:
    ElementType sampleType_;
    std::optional<ValueScale> modalityTable_;
    std::optional<ValueScale> realWorld_;
};

/// The stored numbers that the image declares to be no measurement.
std::optional<ValueRange> paddingOf(const DataSet& data, ElementType sampleType);

} // namespace voxray::dicom
