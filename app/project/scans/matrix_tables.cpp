// Plain matrices, and CONRAD's projtable.
#include "app/formats/text.hpp"
#include "app/formats/text_header.hpp"
#include "app/project/scans/geometry_file.hpp"
#include "app/project/scans/matrix_columns.hpp"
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

/// What the lines before a table's first matrix say of its columns.
class TableTitles {
public:
    void take(const QString& title, qsizetype line) {
        static const QRegularExpression vector(R"(\b(src|source|ray)[_ .]?x\b.*\b(src|source|ray)[_ .]?y\b)",
                                               QRegularExpression::CaseInsensitiveOption);
        if (const std::optional<MatrixColumns> columns = matrixColumnsOf(title)) {
            named_ = columns;
        } else if (title.contains(vector)) {
            vectorsLine_ = line;
        }
    }

    QString withoutSpareCells(const QString& line) const { return named_ ? named_->withoutSpareCells(line) : line; }

    /// For lines of that many numbers. A matrix may also take three lines of four.
    MatrixColumns columnsFor(std::size_t numbers) const {
        if (vectorsLine_ && !named_)
            throw wrongLine(*vectorsLine_, "its columns are named as ASTRA's vectors are; give 3x4 matrices");
        if (numbers == 4) return {};
        MatrixColumns columns = named_.value_or(MatrixColumns{});
        // R, too, gives the rows' numbers no title.
        if (numbers != columns.count + 1 || columns.viewNumber) return columns;
        for (std::size_t& entry : columns.entries) ++entry;
        return {numbers, columns.entries, 0};
    }

private:
    std::optional<MatrixColumns> named_;
    std::optional<qsizetype> vectorsLine_;
};

} // namespace

std::string adviceOnCommasIn(const QString& numbers) {
    static const QRegularExpression betweenDigits(R"(\d,\d)"), otherSeparator(R"(\d"|\d[\s;]+[-+]?\d)");
    if (!numbers.contains(betweenDigits)) return {};
    if (!numbers.contains('.'))
        return "; a decimal comma cannot be told from one between numbers, so write decimal points";
    return numbers.contains(otherSeparator) ? "; it has both points and commas within numbers, so write decimal points "
                                              "and no decimal comma or thousands separator"
                                            : "";
}

std::optional<std::vector<double>> numbersOfLine(QString line) {
    static const QRegularExpression comment("(#|//|%).*"), betweenQuotes("\"\\s*,|,\\s*\""), wrapping("[\\[\\]()\"]"),
        apart("[\\s;]+", QRegularExpression::UseUnicodePropertiesOption),
        apartOrComma("[\\s;,]+", QRegularExpression::UseUnicodePropertiesOption), commaAndSpace(",(\\s|$)"),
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
        .replace(commaAndSpace, " ")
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
    TableTitles titles;
    MatrixColumns columns;
    std::size_t each = 0; // numbers on a line: a view's, or one row of its matrix
    qsizetype line = 0;
    for (const QStringView words : linesOf(text)) {
        ++line;
        const std::optional<std::vector<double>> numbers = numbersOfLine(titles.withoutSpareCells(words.toString()));
        const bool isEmpty = numbers && numbers->empty();
        if (each == 0 && (isEmpty || isTitle(words.toString(), numbers))) {
            titles.take(words.toString(), line);
            continue;
        }
        if (isEmpty) continue;
        const std::string view = "view " + std::to_string(file.views.size() + 1);
        if (!numbers) throw wrongLine(line, view + " has a word that is no number");
        const bool isBlankView =
            gathered.empty() && !columns.viewNumber && numbers->size() == 1 && std::isnan(numbers->front());
        if (isBlankView) {
            file.views.emplace_back();
            continue;
        }
        if (each == 0) {
            columns = titles.columnsFor(numbers->size());
            each = numbers->size() == 4 ? 4 : columns.count;
        }
        if (numbers->size() != each)
            throw wrongLine(line, view + " has " + std::to_string(numbers->size()) + " numbers; expected " +
                                      std::to_string(each) +
                                      (numbers->size() > 4 ? adviceOnCommasIn(words.toString()) : ""));
        gathered.insert(gathered.end(), numbers->begin(), numbers->end());
        if (gathered.size() < columns.count) continue;
        if (columns.viewNumber) file.numbers.push_back(viewNumberOf(gathered[*columns.viewNumber], line));
        std::array<double, 12> entries{};
        std::ranges::transform(columns.entries, entries.begin(), [&](std::size_t column) { return gathered[column]; });
        file.views.push_back(matrixOfNumbers(entries));
        gathered.clear();
    }
    if (!gathered.empty()) throw Error("it ends within view " + std::to_string(file.views.size() + 1));
    if (file.views.empty()) throw Error("it holds no matrix; expected 12 numbers on a line for each view");
    return file;
}

GeometryFile readProjtable(const QString& text) {
    GeometryFile file{.firstNumber = 1};
    std::vector<std::vector<double>> entries;
    std::vector<std::string> advice; // for each, should it have too many numbers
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
            advice.emplace_back();
        } else if (entries.empty()) {
            // Later versions have other lines about the count, so only that of version 3 is relied on.
            if (numbers && numbers->size() == 1) count = numbers->front();
        } else if (numbers) {
            entries.back().insert(entries.back().end(), numbers->begin(), numbers->end());
            if (advice.back().empty()) advice.back() = adviceOnCommasIn(trimmed);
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
                        std::to_string(entry.size()) + " numbers; expected two angles and twelve of its matrix" +
                        (entry.size() > 14 ? advice[file.views.size()] : ""));
        file.views.push_back(matrixOfNumbers(std::span(entry).subspan(2)));
    }
    return file;
}

} // namespace voxray
