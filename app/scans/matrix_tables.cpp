// Plain matrices, and CONRAD's projtable.
#include "app/formats/text.hpp"
#include "app/formats/text_header.hpp"
#include "app/scans/geometry_file.hpp"
#include "compute/error.hpp"

#include <QRegularExpression>

namespace voxray {
namespace {

std::optional<std::vector<double>> numbersOfWords(const QStringList& words) {
    std::vector<double> numbers;
    for (QString word : words) {
        // Fortran writes its exponents with a D.
        const std::optional<double> number =
            parseNumber<double>(word.replace(',', '.').replace("d", "e", Qt::CaseInsensitive).toStdString());
        if (!number) return std::nullopt;
        numbers.push_back(*number);
    }
    return numbers;
}

/// Words, or the columns' own numbers. Many numbers with a word among them are a view with a mistake.
bool isTitle(const QString& line, const std::optional<std::vector<double>>& numbers) {
    static const QRegularExpression number(R"((^|[\s,;])\(?[-+]?\d[\d.]*(e[-+]?\d+)?[-)]?(?=$|[\s,;]))");
    if (!numbers) return line.count(number) < 9;
    return numbers->size() >= 12 && std::ranges::adjacent_find(*numbers, [](double one, double next) {
                                        return next != one + 1;
                                    }) == numbers->end();
}

Error wrongLine(qsizetype line, const std::string& cause) {
    return Error{"line " + std::to_string(line) + ": " + cause};
}

int viewNumberOf(double number, qsizetype line) {
    if (!(number >= 0 && number <= maxViews && number == std::floor(number)))
        throw wrongLine(line, "expected a view's number, from 0 to " + std::to_string(maxViews));
    return static_cast<int>(number);
}

} // namespace

std::optional<std::vector<double>> numbersOfLine(QString line) {
    static const QRegularExpression comment("(#|//|%).*"), betweenQuotes("\"\\s*,|,\\s*\""), wrapping("[\\[\\]()\"]"),
        apart("[\\s;]+", QRegularExpression::UseUnicodePropertiesOption),
        apartOrComma("[\\s;,]+", QRegularExpression::UseUnicodePropertiesOption),
        commaBetween(",(?!\\d)|(?<!\\d),|\\..*,|,.*\\.");
    // As spreadsheets, R and Windows spell what is no number.
    static const QRegularExpression noNumber(
        R"(#(N/A|DIV/0!|VALUE!|NUM!|REF!)|\bN/?A\b|\bnan\(\w*\)|1\.#(QNAN|IND)\d*)",
        QRegularExpression::CaseInsensitiveOption);
    // Accountants' brackets around one number mean a minus, and must not pass for those around a row.
    static const QRegularExpression bracketed(R"(^[^#%/]*\([-+\d.eE]+\))");
    if (line.contains(bracketed)) return std::nullopt;
    line.replace(noNumber, "nan")
        .remove(comment)
        .replace(betweenQuotes, ";")
        .replace(wrapping, " ")
        .replace(QChar(0x2212), '-');
    // Commas are decimal if something else separates the numbers, each stands between digits, and there is no point.
    const QStringList words = line.split(apart, Qt::SkipEmptyParts);
    if (words.size() > 1 && !line.contains(commaBetween))
        if (std::optional<std::vector<double>> numbers = numbersOfWords(words)) return numbers;
    return numbersOfWords(line.split(apartOrComma, Qt::SkipEmptyParts));
}

std::optional<ProjectionMatrix> matrixOfNumbers(std::span<const double> twelve) {
    if (std::ranges::any_of(twelve, [](double number) { return std::isnan(number); }) ||
        std::ranges::count(twelve, 0) == 12)
        return std::nullopt;
    ProjectionMatrix matrix;
    for (int index = 0; index < 12; ++index) matrix[index % 4][index / 4] = twelve[index];
    return matrix;
}

GeometryFile readMatrixTable(const QString& text) {
    GeometryFile file;
    std::vector<double> gathered;
    std::size_t each = 0; // numbers on a line: a matrix, a numbered one, or one of its rows
    qsizetype line = 0;
    for (const QStringView words : linesOf(text)) {
        ++line;
        const std::optional<std::vector<double>> numbers = numbersOfLine(words.toString());
        if ((each == 0 && isTitle(words.toString(), numbers)) || (numbers && numbers->empty())) continue;
        const std::string view = "view " + std::to_string(file.views.size() + 1);
        if (!numbers) throw wrongLine(line, view + " has a word that is no number");
        const bool isBlankView = gathered.empty() && each != 13 && numbers->size() == 1 && std::isnan(numbers->front());
        if (isBlankView) {
            file.views.emplace_back();
            continue;
        }
        if (each == 0) each = numbers->size();
        if (numbers->size() != each || (each != 12 && each != 13 && each != 4))
            throw wrongLine(line, view + " has " + std::to_string(numbers->size()) + " numbers; expected " +
                                      (each == numbers->size() ? "12" : std::to_string(each)));
        if (each == 13) file.numbers.push_back(viewNumberOf(numbers->front(), line));
        gathered.insert(gathered.end(), numbers->begin() + (each == 13 ? 1 : 0), numbers->end());
        if (gathered.size() == 12) file.views.push_back(matrixOfNumbers(std::exchange(gathered, {})));
    }
    if (!gathered.empty()) throw Error("it ends within view " + std::to_string(file.views.size() + 1));
    if (file.views.empty()) throw Error("it holds no matrix; expected 12 numbers on a line for each view");
    return file;
}

GeometryFile readProjtable(const QString& text) {
    GeometryFile file{.firstNumber = 1};
    std::vector<std::vector<double>> entries;
    std::optional<double> count;
    qsizetype line = 0;
    for (const QStringView words : linesOf(text)) {
        ++line;
        const QString trimmed = words.trimmed().toString();
        const bool beginsView = trimmed.startsWith('@');
        const std::optional<std::vector<double>> numbers = numbersOfLine(trimmed.mid(beginsView ? 1 : 0));
        if (beginsView) {
            file.numbers.push_back(viewNumberOf(numbers && numbers->size() == 1 ? numbers->front() : -1, line));
            entries.emplace_back();
        } else if (entries.empty()) {
            // Later versions have other lines about the count, so only that of version 3 is relied on.
            if (numbers && numbers->size() == 1) count = numbers->front();
        } else if (numbers) {
            entries.back().insert(entries.back().end(), numbers->begin(), numbers->end());
        } else {
            throw wrongLine(line, "view " + std::to_string(file.numbers.back()) + " has a word that is no number");
        }
    }
    if (entries.empty()) throw Error("it holds no view; expected lines such as @1");
    if (count && text.contains(QRegularExpression("version\\s+3\\b", QRegularExpression::CaseInsensitiveOption)))
        file.statedCount = static_cast<int>(std::clamp<double>(std::isnan(*count) ? 0 : *count, 0, maxViews));
    for (const std::vector<double>& entry : entries) {
        if (entry.size() != 14)
            throw Error("view " + std::to_string(file.numbers[file.views.size()]) + " has " +
                        std::to_string(entry.size()) + " numbers; expected two angles and twelve of its matrix");
        file.views.push_back(matrixOfNumbers(std::span(entry).subspan(2)));
    }
    return file;
}

} // namespace voxray
