#include "app/project/scans/geometry_file.hpp"

#include "app/formats/blame.hpp"
#include "app/formats/text.hpp"
#include "app/formats/text_header.hpp"
#include "app/project/files/text_file.hpp"
#include "app/project/scans/matrix_columns.hpp"

#include <QFileInfo>
#include <QLocale>
#include <QRegularExpression>

namespace voxray {
namespace {

bool isRtk(const QString& text) {
    return text.contains("<RTKThreeDCircularGeometry", Qt::CaseInsensitive);
}

bool hasLine(const QString& text, const QString& start) {
    return text.contains(QRegularExpression("(*ANYCRLF)^\\s*" + start, QRegularExpression::MultilineOption |
                                                                           QRegularExpression::CaseInsensitiveOption));
}

bool isProjtable(const QString& text) {
    return hasLine(text, "projtable\\.txt\\s+version");
}

bool isXtekct(const QString& text) {
    return hasLine(text, "\\[\\s*XTekCT\\s*\\]");
}

Error countsDiffer(std::size_t views, int projections) {
    return Error{"it has " + std::to_string(views) + " views, but there are " + std::to_string(projections) +
                 " projections, so view " + std::to_string(std::min<std::size_t>(views, projections) + 1) +
                 " has no partner"};
}

} // namespace

bool holdsScanGeometry(const QString& path) {
    QFile file(path);
    if (!QStringList{"txt", "csv", "tsv", "xml", "xtekct"}.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive) ||
        !QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly))
        return false;
    const QString start = textOf(file.read(16'000));
    int matrices = 0;
    for (const QStringView line : linesOf(start)) {
        const std::size_t count = numbersOfLine(line.toString()).value_or(std::vector<double>()).size();
        if (count == 12 || count == 13) ++matrices;
        if (count == 0 && matrixColumnsOf(line.toString())) return true;
    }
    return isRtk(start) || isProjtable(start) || isXtekct(start) || matrices >= 3;
}

GeometryFile readScanGeometry(const QString& path) {
    return blaming(path, [&] {
        const QString text = readTextFile(path);
        if (!isRtk(text) && text.trimmed().startsWith('<'))
            throw Error("it is XML, but not RTK's geometry; give that, or plain matrices");
        GeometryFile file = isRtk(text)         ? readRtkGeometry(text)
                            : isProjtable(text) ? readProjtable(text)
                            : isXtekct(text)    ? readXtekct(text, path)
                                                : readMatrixTable(text);
        if (file.views.size() > maxViews) throw Error("it has over " + std::to_string(maxViews) + " views");
        return file;
    });
}

ScanGeometry viewsFor(const GeometryFile& file, std::optional<int> count) {
    if (file.numbers.empty()) {
        if (count && std::ssize(file.views) != *count) throw countsDiffer(file.views.size(), *count);
        return file.views;
    }
    const auto [lowest, highest] = std::ranges::minmax(file.numbers);
    const int first = lowest == 0 ? 0 : file.firstNumber.value_or(1), listed = static_cast<int>(file.numbers.size());
    // A table may count all views, or only those that it lists.
    const bool statesAll = file.statedCount > listed;
    const int total = statesAll ? *file.statedCount : highest + 1 - first;
    if (count && *count != total) {
        if (*count < total && !statesAll)
            throw Error("it numbers its views up to " + std::to_string(highest) + ", but there are " +
                        std::to_string(*count) + " projections");
        // A table that says how many views it has, and has them all, belongs to other projections.
        if (statesAll || file.statedCount == total) throw countsDiffer(total, *count);
        if (lowest > 0 && !file.firstNumber)
            throw Error("it is not clear whether its views count from 0 or from 1; add the first or the last, as a "
                        "line of NaN");
    }
    ScanGeometry geometry(count.value_or(total));
    std::vector<bool> isTaken(geometry.size());
    for (std::size_t at = 0; at < file.numbers.size(); ++at) {
        const int index = file.numbers[at] - first;
        const std::string view = "view " + std::to_string(file.numbers[at]);
        if (index >= std::ssize(geometry))
            throw Error("it has a " + view + ", but says that there are " + std::to_string(total));
        if (isTaken[index]) throw Error("it has " + view + " twice");
        isTaken[index] = true;
        geometry[index] = file.views[at];
    }
    return geometry;
}

void writeGeometry(const ScanGeometry& geometry, const QString& path) {
    QByteArray text = "# A line for each view: the 3x4 matrix from world millimetres to pixels, row by row.\n";
    for (const std::optional<ProjectionMatrix>& matrix : geometry)
        for (int index = 0; index < 12; ++index)
            text += QByteArray::number(matrix ? (*matrix)[index % 4][index / 4] : NAN, 'g',
                                       QLocale::FloatingPointShortest) +
                    (index < 11 ? ' ' : '\n');
    writeTextFile(path, text);
}

} // namespace voxray
