#include "app/formats/readers/raw/raw_name.hpp"

#include "app/formats/placement.hpp"
#include "app/formats/text.hpp"

#include <QFileInfo>
#include <QRegularExpression>

namespace voxray {
namespace {

/// Takes "0.5x0.5x2mm" or "20um" out of the name, so that it cannot pass for the size.
void takeSpacing(QString& name, RawName& parsed) {
    static const QRegularExpression pattern(
        R"((?<![\d.,x])(\d+(?:[.,]\d+)?)(?:x(\d+(?:[.,]\d+)?)x(\d+(?:[.,]\d+)?))?[ _]?(mm|[uµμ]m|microns?)(?![a-z]))");
    const QRegularExpressionMatch match = pattern.match(name);
    if (!match.hasMatch()) return;
    glm::dvec3 spacing;
    for (int axis = 0; axis < 3; ++axis) {
        const QString number = match.captured(match.capturedLength(2) > 0 ? axis + 1 : 1).replace(',', '.');
        spacing[axis] = parseNumber<double>(number.toStdString()).value_or(0);
    }
    name.replace(match.capturedStart(), match.capturedLength(), "_");
    if (!isUsable(alignedGrid(spacing))) return;
    parsed.layout.spacing = spacing;
    parsed.unit = lengthUnit(match.captured(4)).symbol;
}

/// The most telling match: three numbers joined by x, else by other marks, else the two of a single slice.
QRegularExpressionMatch findSize(const QString& name) {
    static const QRegularExpression patterns[] = {
        QRegularExpression(R"((?<!\d)(\d+)x(\d+)x(\d+)(?!\d))"),
        QRegularExpression(R"((?<![a-z\d])(\d+)[-_, ]+(\d+)[-_, ]+(\d+)(?![a-z\d]|[-_, ]+\d+(?![a-z\d]|[-_ ]bit)))"),
        QRegularExpression(R"((?<!\d)(\d+)x(\d+)(?!\d))"),
    };
    for (const QRegularExpression& pattern : patterns)
        if (QRegularExpressionMatch match = pattern.match(name); match.hasMatch()) return match;
    return {};
}

QStringList wordsOf(const QString& text) {
    // Also parts "uint16be" before the byte order.
    static const QRegularExpression separator(R"([^a-z\d]+|(?<=\d)(?=[bl]e\b|[bl]e_))");
    return text.split(separator, Qt::SkipEmptyParts);
}

/// Words such as "short" and "double" also describe things, so a type with digits wins, and after that the last.
QString typePhraseAmong(const QStringList& words) {
    QString best;
    for (qsizetype first = 0; first < words.size(); ++first) {
        for (qsizetype count = 3; count > 0; --count) {
            const QString phrase = words.mid(first, count).join("");
            if (!elementTypeFromName(phrase)) continue;
            // "16bit" says nothing of the sign, so it yields to "short".
            if (best.isEmpty() || (!phrase.endsWith("bit") && (phrase.back().isDigit() || !best.back().isDigit())))
                best = phrase;
            first += count - 1;
            break;
        }
    }
    return best;
}

/// The sign may stand apart, as in "16bit_signed", but "signed_distance_uint8" has its own.
std::optional<ElementType> typeAmong(const QStringList& words) {
    const QString phrase = typePhraseAmong(words);
    const std::optional<ElementType> type = elementTypeFromName(phrase);
    if (!type || !isInteger(*type) || phrase.startsWith('u') || phrase.back().isDigit()) return type;
    const QString bits = QString::number(8 * sizeInBytes(*type));
    if (words.contains("signed")) return elementTypeFromName('i' + bits);
    return words.contains("unsigned") ? elementTypeFromName('u' + bits) : type;
}

std::optional<bool> isBigEndian(const QString& name, const QStringList& wordsAfterSize) {
    const QString letters = keyword(name);
    if (letters.contains("bigendian")) return true;
    if (letters.contains("littleendian")) return false;
    // Before the size, these are more likely a part of the title.
    for (const QString& word : wordsAfterSize) {
        if (word == "be" || word == "msb") return true;
        if (word == "le" || word == "lsb") return false;
    }
    return std::nullopt;
}

} // namespace

RawName parseRawName(const QString& path) {
    static const QRegularExpression times(R"((?<=\d)[ _]*[x×*][ _]*(?=\d))");
    QString name = QFileInfo(path).fileName().toLower().replace(times, "x");
    RawName parsed;
    takeSpacing(name, parsed);

    QStringList before = wordsOf(name);
    QStringList after;
    if (const QRegularExpressionMatch size = findSize(name); size.hasMatch()) {
        const auto length = [&](int group) { return parseNumber<int>(size.captured(group).toStdString()).value_or(0); };
        parsed.layout.size = {length(1), length(2), size.lastCapturedIndex() == 3 ? length(3) : 1};
        before = wordsOf(name.left(size.capturedStart()));
        after = wordsOf(name.mid(size.capturedEnd()));
    }
    parsed.layout.type = typeAmong(before + after);
    parsed.layout.bigEndian = isBigEndian(name, after);
    return parsed;
}

RawLayout rawLayoutFromName(const QString& fileName) {
    return parseRawName(fileName).layout;
}

} // namespace voxray
