#include "app/project/files/table_file.hpp"

#include "app/formats/writers/output_file.hpp"

#include <cmath>

namespace voxray {

QString textCellOf(QString text) {
    const auto isControl = [](QChar letter) { return letter.category() == QChar::Other_Control; };
    if (std::ranges::any_of(std::as_const(text), isControl)) std::ranges::replace_if(text, isControl, ' ');
    text = text.replace('"', "''").trimmed();
    return !text.isEmpty() && QStringView(u"-=+@").contains(text.front()) ? '\'' + text : text;
}

QString csvFieldOf(const QString& cell) {
    // In many locales a spreadsheet parts cells at semicolons.
    return cell.contains(',') || cell.contains(';') ? '"' + cell + '"' : cell;
}

QString numberCellOf(double number, int digits) {
    return std::isfinite(number) ? QString::number(number + 0.0, 'g', digits) : QString();
}

QString tabSeparated(const TableRows& rows) {
    QString text;
    for (const QStringList& row : rows) text += row.join('\t') + '\n';
    return text;
}

bool namesTable(const QString& path) {
    return path.endsWith(".csv", Qt::CaseInsensitive) || path.endsWith(".tsv", Qt::CaseInsensitive);
}

void writeTable(const TableRows& rows, const QString& path) {
    if (path.endsWith(".tsv", Qt::CaseInsensitive)) return writeFile(path, tabSeparated(rows).toUtf8());
    QString text;
    for (QStringList row : rows) {
        for (QString& cell : row) cell = csvFieldOf(cell);
        text += row.join(',') + '\n';
    }
    writeFile(path, text.toUtf8());
}

} // namespace voxray
