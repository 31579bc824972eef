#include "app/formats/readers/nrrd/nrrd_header.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/text.hpp"

#include <QRegularExpression>

namespace voxray {
namespace {

/// Nothing unless the line sets one of the format's own fields.
std::optional<HeaderField> nrrdField(const QString& line, qsizetype number) {
    static const QStringList keys =
        QString("dimension type sizes encoding endian datafile lineskip byteskip kinds spacings thicknesses axismins "
                "axismaxs centers labels units space spacedimension spaceunits spaceorigin spacedirections "
                "measurementframe content min max oldmin oldmax number sampleunits blocksize")
            .split(' ');
    static const QRegularExpression pattern(R"(^[A-Za-z][A-Za-z _\t-]{0,40}(?::(?!=)|=))");
    std::optional<HeaderField> field = line.contains(pattern) ? parseField(line, number) : std::nullopt;
    if (field && keyword(field->name) == "centerings") field->name = "centers";
    return field && keys.contains(keyword(field->name)) ? field : std::nullopt;
}

/// Whether the first line that is neither blank nor a comment is a field, which no voxels would spell by chance.
bool beginsWithField(const QByteArray& bytes) {
    for (const QStringView line : linesOf(bytes)) {
        const QStringView text = line.trimmed();
        if (!text.isEmpty() && !text.startsWith('#')) return nrrdField(text.toString(), 0).has_value();
    }
    return false;
}

/// Up to and with the blank line that ends the header, or the whole file if there is none.
QByteArray readUpToData(InputFile& file) {
    constexpr std::int64_t lookAhead = 1024;
    const char lineEnd = lineEndOf(file.peek(lookAhead));

    QByteArray bytes;
    bool isBlank = true;
    bool wasBlank = true;
    int gaps = 0;
    for (std::byte next{}; file.read(std::span(&next, 1)) == 1;) {
        const auto character = static_cast<char>(next);
        bytes += character;
        if (bytes.size() > limits::textHeaderBytes) throw headerTooLong("check that a blank line ends it");
        if (character != lineEnd) {
            isBlank = isBlank && (character == ' ' || character == '\t' || character == '\r');
            continue;
        }
        if (isBlank && !wasBlank) {
            if (!beginsWithField(file.peek(lookAhead))) break;
            // Each costs a look ahead.
            constexpr int mostGaps = 1000;
            if (++gaps > mostGaps) throw Error("its header has more than the limit of 1000 blank rows; remove them");
        }
        wasBlank = std::exchange(isBlank, true);
    }
    return bytes;
}

QString unescapedNrrdValue(const QString& value) {
    QStringList pieces = value.split(R"(\\)");
    return pieces.replaceInStrings(R"(\n)", " ").join('\\');
}

NrrdHeader parse(const QByteArray& bytes, const StorePath& path) {
    static const QRegularExpression list(R"(^list(\s+\d+)?$)", QRegularExpression::CaseInsensitiveOption);
    NrrdHeader header;
    header.fileName = path.name();
    header.length = bytes.size();
    bool hasMagic = false;
    bool isInList = false;
    qsizetype number = 0;
    for (const QStringView untrimmed : linesOf(bytes)) {
        ++number;
        const QString line = untrimmed.trimmed().toString();
        if (line.isEmpty() || line.startsWith('#') || !std::exchange(hasMagic, true)) continue;
        if (isInList) {
            header.listedFiles += line;
            continue;
        }
        if (std::optional<HeaderField> field = nrrdField(line, number)) {
            isInList = keyword(field->name) == "datafile" && list.match(field->value).hasMatch();
            header.add(std::move(*field));
        } else if (const qsizetype middle = line.indexOf(":="); middle >= 0) {
            header.keys[line.left(middle).trimmed().toLower()] = unescapedNrrdValue(line.mid(middle + 2).trimmed());
        } else {
            warnOfStrayLine(line, number, header.warnings);
        }
    }
    return header;
}

} // namespace

QString NrrdHeader::wordOfAxis(const QString& field, std::size_t axis) const {
    const HeaderField* const found = find(field);
    return found ? found->words().value(static_cast<qsizetype>(axis)) : QString();
}

std::vector<std::vector<double>> nrrdVectors(const HeaderField& field) {
    static const QRegularExpression item(R"(\(([^()]*+)\)|[^\s,;]++)", QRegularExpression::UseUnicodePropertiesOption);
    std::vector<std::vector<double>> found;
    for (const QRegularExpressionMatch& match : item.globalMatch(field.value)) {
        std::vector<double>& vector = found.emplace_back();
        if (keyword(match.captured()) == "none") continue;
        if (match.lastCapturedIndex() == 0)
            throw field.wrong("has " + inQuotes(match.captured()) + ", which is not a vector",
                              "write it like (0.5,0,0)");
        QString inside = match.captured(1);
        if (!inside.contains(';')) inside.replace(',', ' ');
        for (const QString& word : HeaderField{field.name, inside, field.line}.words())
            vector.push_back(field.number(word));
        // Teem's other way to say "none".
        if (std::all_of(vector.begin(), vector.end(), [](double part) { return std::isnan(part); })) vector.clear();
    }
    return found;
}

bool beginsLikeNrrd(const QByteArray& bytes) {
    static const QRegularExpression magic(R"(\A(\s*#[^\r\n]*[\r\n])*\s*NRRD00)",
                                          QRegularExpression::CaseInsensitiveOption);
    return magic.match(textOf(bytes)).hasMatch();
}

NrrdHeader readNrrdHeader(const StorePath& path) {
    InputFile file(path);
    // In a file that is all header, no blank line is the end.
    if (path.key.endsWith(".nhdr", Qt::CaseInsensitive) && file.size() <= limits::textHeaderBytes) {
        NrrdHeader header = parse(file.read(file.size()), path);
        if (header.find("datafile")) return header;
        file.seek(0);
    }
    return parse(readUpToData(file), path);
}

} // namespace voxray
