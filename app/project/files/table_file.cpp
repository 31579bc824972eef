#include "app/project/files/table_file.hpp"

#include "app/formats/writers/output_file.hpp"

#include <QRegularExpression>

#include <cmath>

namespace voxray {

QString textCellOf(QString text) {
    static const QRegularExpression control("\\p{Cc}"), formula("^[-=+@]");
    text = text.replace(control, " ").replace('"', "''").trimmed();
    return text.contains(formula) ? '\'' + text : text;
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
        // In many locales a spreadsheet parts cells at semicolons.
        for (QString& cell : row)
            if (cell.contains(',') || cell.contains(';')) cell = '"' + cell + '"';
        text += row.join(',') + '\n';
    }
    writeFile(path, text.toUtf8());
}

} // namespace voxray
