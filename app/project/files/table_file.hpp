// Tables as spreadsheets read them.
#pragma once

#include <QStringList>

#include <vector>

namespace voxray {

/// The first row has the titles.
using TableRows = std::vector<QStringList>;

/// For words. A spreadsheet would run a name that begins like a formula, and a quote or a tab would shift its columns.
QString textCellOf(QString text);
/// Such a cell, in quotes if it needs them.
QString csvFieldOf(const QString& cell);
/// Empty for a gap.
QString numberCellOf(double number, int digits = 12);

/// With tabs, as spreadsheets take it from the clipboard.
QString tabSeparated(const TableRows& rows);

/// CSV or TSV.
bool namesTable(const QString& path);
/// In the format that the path names. Throws `Error`, which names the file and the cause.
void writeTable(const TableRows& rows, const QString& path);

} // namespace voxray
