// What tells apart the images that lie at one position.
#pragma once

#include "app/formats/readers/dicom/frame_attributes.hpp"

#include <array>
#include <compare>

namespace voxray::dicom {

inline constexpr const char* localiserKind = "localiser";

struct FrameType {
    QString kind;  ///< such as "phase" or "localiser": what must not be stacked with the rest of its series
    QString words; ///< all that the file calls the frame, parted by backslashes
    bool pairsFieldMap = false; ///< GE follows a field map with its magnitude, and calls both the same
};

/// The settings of an MR scanner that make two images differ, though they were taken at one time.
struct Contrast {
    /// Philips's own numbers for a diffusion weighting and a spin label, whose instance numbers are in no order.
    std::array<double, 4> vendorIndices{};
    double bValue = 0;
    std::array<double, 3> gradient{};
    std::array<double, 2> echo{}; ///< its time and its number, since either may be the same for all
    double inversionTime = 0;
    double flipAngle = 0;

    std::partial_ordering operator<=>(const Contrast&) const = default; // NOLINT(modernize-use-nullptr)
};

/// Times are in seconds, and 0 where they are not given.
struct AcquisitionKey {
    double temporalIndex = 0;
    std::vector<double> dimensionIndices;
    double acquisition = 0;
    double phase = 0;
    double triggerTime = 0;
    double elapsed = 0; ///< since the series began
    double acquiredAt = 0;
    double run = 0; ///< GE's count of its raw data, which alone orders the echoes of some sequences
    double instance = 0;
    int frame = 0;
    Contrast contrast;

    /// The weightiest first. B-values are left out, since diffusion weightings keep their order of acquisition.
    auto order() const {
        return std::tie(temporalIndex, dimensionIndices, contrast.vendorIndices, acquisition, contrast.echo, phase,
                        triggerTime, elapsed, acquiredAt, run, instance, frame);
    }
    bool operator<(const AcquisitionKey& other) const { return order() < other.order(); }
};

/// What an image says of the time between volumes, in seconds.
struct StatedSteps {
    std::optional<double> repetitionTime; ///< only for sequences that take a whole volume in one
    std::optional<double> temporalResolution;
};

FrameType frameTypeOf(const FrameAttributes& frame);
AcquisitionKey acquisitionKeyOf(const FrameAttributes& frame);
StatedSteps statedStepsOf(const DataSet& data);

/// Since the year 2000, or since midnight if no date is given.
std::optional<double> acquisitionTimeOf(const DataSet& data);

} // namespace voxray::dicom
