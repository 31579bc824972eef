#pragma once

#include "app/formats/store/store_path.hpp"
#include "app/formats/text_header.hpp"

#include <QHash>

namespace voxray {

struct NrrdHeader : TextHeader {
    QString fileName;
    QHash<QString, QString> keys; ///< from lines of "key:=value", with the keys in lower case
    QStringList listedFiles;      ///< what follows "data file: LIST"
    std::int64_t length = 0;      ///< in bytes; attached data begin here
    Notices warnings;

    /// The word for one axis in a field such as "units". Empty if there is none.
    QString wordOfAxis(const QString& field, std::size_t axis) const;
};

/// Of a field such as "none (1,0,0)". A vector that is absent is empty.
std::vector<std::vector<double>> nrrdVectors(const HeaderField& field);

bool beginsLikeNrrd(const QByteArray& bytes);

NrrdHeader readNrrdHeader(const StorePath& path);

} // namespace voxray
