#pragma once

#include "compute/progress.hpp"
#include "compute/volume/volume.hpp"

#include <QStringList>

// Changes that fit a volume to what a format can hold. Each says what it did in the volume's warnings.
namespace voxray {

/// Replaces stored values by rescaled ones. Returns the part of `progress` that is left for writing.
Progress applyRescale(Volume& volume, const std::string& format, const Progress& progress);

/// Converts lengths to one of the format's `units`, given largest first. A unit of unknown length is dropped.
void convertUnit(VolumeInfo& info, const std::string& format, const QStringList& units);

/// What a format keeps of all that a volume may say besides its voxels and its grid.
struct KeptAnnotations {
    bool timeStep = false;
    bool valueUnit = false;
    bool padding = false;
    bool channelNames = false;
    bool channelColours = false; ///< with whether low values show white
    bool labelTables = false;    ///< the names and colours of labels
    bool intent = false;
    bool space = false;
};

/// Gives one warning that lists what the volume says and the format does not keep. Display ranges are not worth one.
void warnOfLostAnnotations(VolumeInfo& info, const std::string& format, const KeptAnnotations& kept);

/// "um" for "µm", as programs that expect ASCII know it.
QString asciiUnit(const std::string& symbol);

/// With the fewest digits that read back as the same numbers.
QString spelled(std::span<const double> numbers, QChar separator);

} // namespace voxray
