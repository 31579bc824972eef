#pragma once

#include "app/formats/readers/dicom/image.hpp"
#include "app/formats/readers/dicom/structure_set.hpp"
#include "compute/progress.hpp"

#include <QStringList>

namespace voxray::dicom {

/// Whether a file's first kilobyte is that of DICOM, with or without the preamble.
bool beginsLikeDicom(const QByteArray& start);
bool isDicomFile(const StorePath& path);

/// Whether the file is a disc's index, by the name that the standard gives it.
bool isDicomDir(const QString& path);

struct Listing {
    bool hasDicom = false;
    QStringList paths;        ///< of the files that may be DICOM
    std::size_t pictures = 0; ///< TIFF, PNG and such, in the top folder
};

enum class Depth { OneFolder, AllLevels };

/// Gives up if a short search finds no DICOM. Links are followed, and each folder is listed once.
Listing listFolder(const StorePath& folder, Depth depth, const Progress& progress);

/// A file that may be a slice, but cannot be read as one.
struct Unreadable {
    StorePath path;
    std::optional<Error> damage; ///< none if it is no DICOM at all
    QString seriesUid;           ///< empty if unknown
};

/// Reports and other sound DICOM files without pixels are in no list.
struct Survey {
    std::vector<Image> images;
    std::vector<Unreadable> unreadable;
    std::vector<StructureSetFile> structureSets; ///< damaged ones too, since they are no part of an image
};

Survey survey(const SharedStore& store, const QStringList& paths, const Progress& progress);

/// Of a folder and those in it, or of a file and its neighbours.
Survey surveyAround(const StorePath& path, const Progress& progress);

} // namespace voxray::dicom
