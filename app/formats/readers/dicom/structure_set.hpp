#pragma once

#include "app/formats/readers/dicom/data_set.hpp"
#include "compute/progress.hpp"
#include "compute/volume/semantics.hpp"

#include <QStringList>

// What an RT structure set says (PS3.3, C.8.8.5 and C.8.8.6).
namespace voxray::dicom {

/// Enough to tell which images it belongs to.
struct StructureSetFile {
    StorePath path;
    QString description;
    QStringList sourceSeries;
    QStringList framesOfReference;
};

/// A closed polygon, in mm.
struct Contour {
    std::vector<glm::dvec3> points;
    bool isExclusive = false; ///< CLOSEDPLANAR_XOR
};

/// A region of interest.
struct Structure {
    int label = 0;
    LabelDescription description;
    QString frameOfReference;
    std::vector<Contour> contours; ///< none for a point or a line
};

bool isStructureSet(const ParsedFile& file);

/// Of a damaged file, as much as can be read.
StructureSetFile describeStructureSet(const StorePath& path, const ParsedFile& file);

/// Throws `Error` if the file is damaged.
std::vector<Structure> structuresOf(const ParsedFile& file, const Progress& progress);

} // namespace voxray::dicom
