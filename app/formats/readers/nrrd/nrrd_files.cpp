#include "app/formats/readers/nrrd/nrrd_files.hpp"

#include "app/formats/data_files.hpp"
#include "app/formats/limits.hpp"

#include <QRegularExpression>

namespace voxray {
namespace {

/// Each file holds the first `axesEach` axes whole or, if those are all, an equal slab of the last.
void checkFileCount(const HeaderField& field, std::int64_t count, const QString& axesEach,
                    const std::vector<std::int64_t>& sizes) {
    limits::checkedCount(count, limits::dataFiles, "data files");
    const std::int64_t whole = axesEach.isEmpty() ? std::ssize(sizes) - 1 : field.integer(axesEach, 1);
    if (whole > std::ssize(sizes)) throw field.wrong("gives each file more axes than the volume has");
    std::int64_t needed = 1;
    for (std::size_t axis = whole; axis < sizes.size(); ++axis) needed = limits::cappedProduct(needed, sizes[axis]);
    const std::string names = "names " + std::to_string(count) + " files";
    if (whole == std::ssize(sizes)) {
        if (sizes.back() % count != 0) throw field.wrong(names + ", which cannot share the last axis equally");
    } else if (count != needed) {
        throw field.wrong(names + " where the sizes need " + std::to_string(needed));
    }
}

QStringList namesOf(const NrrdHeader& header, const std::vector<std::int64_t>& sizes) {
    static const QRegularExpression numbered(R"(^(.*?)\s++([-+]?\d+)\s+([-+]?\d+)\s+([-+]?\d+)(?:\s+(\d+))?$)");
    const HeaderField& field = header.require("datafile");
    if (!header.listedFiles.isEmpty() || field.value == "LIST") {
        checkFileCount(field, header.listedFiles.size(), field.value.simplified().section(' ', 1), sizes);
        return header.listedFiles;
    }
    const QRegularExpressionMatch match = numbered.match(field.value);
    if (!isNumberedName(match.captured(1))) return {field.value + field.comment};

    constexpr std::int64_t least = std::numeric_limits<int>::min();
    QStringList names = numberedNames(field, match.captured(1), field.integer(match.captured(2), least),
                                      field.integer(match.captured(3), least), field.integer(match.captured(4), least));
    checkFileCount(field, names.size(), match.captured(5), sizes);
    return names;
}

} // namespace

QList<StorePath> nrrdDataFiles(const NrrdHeader& header, const StorePath& headerPath,
                               const std::vector<std::int64_t>& sizes, Notices& warnings) {
    return findDataFiles(namesOf(header, sizes), headerPath, warnings);
}

} // namespace voxray
