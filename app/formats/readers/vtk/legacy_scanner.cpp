#include "app/formats/readers/vtk/legacy_scanner.hpp"

#include "app/formats/bytes/text_encodings.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/text.hpp"

#include <QRegularExpression>

#include <QUrl>

namespace voxray {

LegacyScanner::LegacyScanner(InputFile& file, Progress progress)
    : file_(file), progress_(std::move(progress)), lineEnd_(lineEndOf(file.peek(1024))) {
    if (file.peek(2) == "\xff\xfe" || file.peek(2) == "\xfe\xff")
        throw Error("it is saved as UTF-16, which VTK does not allow; save it as UTF-8");
}

QString LegacyScanner::nextLine() {
    limits::checkedCount(++lines_, limits::headerFields, "lines of text");
    QByteArray line;
    while (!line.endsWith(lineEnd_) && file_.bytesLeft() > 0) {
        const qsizetype end = file_.peek(256).indexOf(lineEnd_);
        const QByteArray part = file_.read(end < 0 ? 256 : end + 1);
        line += part;
        if (textBytes_ + line.size() > limits::textHeaderBytes) throw headerTooLong();
        // Values that an array's header left out are no line, however long they run.
        if (!isCounting_ && part.contains('\0')) break;
    }
    textBytes_ += line.size();
    return QString::fromUtf8(line).remove(QChar::ByteOrderMark).simplified();
}

std::optional<HeaderField> LegacyScanner::nextField() {
    while (file_.bytesLeft() > 0) {
        const QString line = nextLine().section(" #", 0, 0);
        if (line.isEmpty() || line.startsWith('#')) continue;
        return HeaderField{line.section(' ', 0, 0), line.section(' ', 1), isCounting_ ? lines_ : 0};
    }
    return std::nullopt;
}

HeaderField LegacyScanner::requireField() {
    std::optional<HeaderField> field = nextField();
    if (!field) throw file_.truncated("it ends within the header");
    return *field;
}

bool LegacyScanner::skipLineOf(const QByteArray& word) {
    static const QRegularExpression comments(R"(\A(\s*+#[\t -~]*+[\r\n])*+\s*+)");
    const QString next = QString::fromLatin1(file_.peek(256)).remove(comments);
    return next.startsWith(word, Qt::CaseInsensitive) && nextField();
}

QStringList LegacyScanner::readMetadata(std::int64_t components) {
    QStringList names;
    if (!skipLineOf("METADATA")) return names;
    // A blank line ends them, but also stands for a component that has no name.
    for (QString line = nextLine(); !line.isEmpty(); line = nextLine())
        while (keyword(line) == "componentnames" && names.size() < components) {
            if (file_.bytesLeft() == 0) throw file_.truncated("it ends within the names of an array's components");
            limits::checkedCount(names.size() + 1, limits::channels, "names of components");
            names += QUrl::fromPercentEncoding(nextLine().toUtf8());
        }
    return names;
}

void LegacyScanner::skipBytes(std::int64_t count, const QString& name) {
    isCounting_ = false;
    if (count > file_.bytesLeft())
        throw file_.truncated("it has " + std::to_string(file_.bytesLeft()) + " bytes for the array " + inQuotes(name) +
                              " where the header promises " + std::to_string(count));
    file_.seek(file_.position() + count);
}

void LegacyScanner::skipNumbers(std::int64_t count, const QString& name) {
    isCounting_ = false;
    const std::int64_t found = skipDecimals(file_, count, progress_);
    if (found < count)
        throw file_.truncated("it holds " + std::to_string(found) + " numbers for the array " + inQuotes(name) +
                              " where the header promises " + std::to_string(count));
}

void LegacyScanner::skipStrings(std::int64_t count, bool isBinary, const QString& name) {
    if (count > 0) limits::checkedCount(lines_ + count, limits::headerFields, "lines of text");
    for (std::int64_t index = 0; index < count; ++index) {
        if (file_.bytesLeft() == 0) throw file_.truncated("it ends within the array " + inQuotes(name));
        if (!isBinary) {
            nextLine();
            continue;
        }
        // A string's length comes first, in 8, 4, 2 or 1 bytes as its top two bits say.
        const auto first = static_cast<quint8>(file_.read(1).front());
        std::int64_t length = first & 63;
        for (const char byte : file_.read((8 >> (first >> 6)) - 1)) length = length << 8 | static_cast<quint8>(byte);
        skipBytes(length, name);
        ++lines_;
    }
}

} // namespace voxray
