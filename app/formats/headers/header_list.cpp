#include "app/formats/headers/header_list.hpp"

#include "app/formats/text.hpp"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QXmlStreamReader>

namespace voxray {
namespace {

constexpr std::size_t mostHeaderEntries = 100'000;
constexpr qsizetype longestHeaderValue = 2000;
constexpr int deepestHeaderEntry = 32;

/// Converters copy DICOM's fields into other formats, under their names or their tags.
bool soundsPersonal(const QString& name, const QString& value) {
    const auto pattern = [](const char* text) {
        return QRegularExpression(text, QRegularExpression::CaseInsensitiveOption);
    };
    static const QRegularExpression
        tag = pattern(R"((?:^|[^0-9a-f.])(\d[0-9a-f]{3})[_|,.]([0-9a-f]{4})(?![0-9a-f]))"),
        geometry = pattern(R"((position|orientation)\W*patient\)?|patient\W*(position|orientation))"),
        personal =
            pattern("patient|subject|participant|birth|physician|operator|institution|experimenter|artist|author|"
                    "owner|user.?name|(first|last|family|given).?name|e-?mail|accession|db_name|scannum|"
                    "\\bdescrip\\b|aux_file|"
                    "study.?id|instance.?uid|serial.?n|host.?computer|computer.?name"),
        inValue = pattern("patient.{0,3}(name|id|birth)");
    const QRegularExpressionMatch numbered = tag.match(name);
    if (numbered.hasMatch() &&
        isPersonalDicomTag(numbered.captured(1).toUInt(nullptr, 16), numbered.captured(2).toUInt(nullptr, 16)))
        return true;
    return QString(name.isEmpty() ? value : name).remove(geometry).contains(personal) || value.contains(inValue);
}

QString shownInHeader(const QString& text) {
    const QString cut = text.size() > longestHeaderValue ? text.left(longestHeaderValue) + "…" : text;
    return QString::fromStdString(printable(cut.simplified().toStdString()));
}

} // namespace

bool HeaderList::isFull() const {
    return entries_.size() >= mostHeaderEntries;
}

void HeaderList::add(HeaderEntry entry) {
    if (isFull()) return;
    if (personalDepth_ >= entry.depth) personalDepth_.reset();
    if (!personalDepth_ && entry.isPersonal) personalDepth_ = entry.depth;
    entries_.push_back({std::min(entry.depth, deepestHeaderEntry), entry.tag, shownInHeader(entry.name),
                        shownInHeader(entry.value), personalDepth_.has_value()});
}

void HeaderList::addField(int depth, const QString& name, const QString& value, const QString& tag) {
    if (isFull()) return;
    const QString text = value.trimmed();
    const QJsonDocument json = text.startsWith('{') ? QJsonDocument::fromJson(text.toUtf8()) : QJsonDocument();
    const bool isXml = text.startsWith('<') && text.endsWith('>');
    if (depth >= deepestHeaderEntry || (!json.isObject() && !isXml && !text.contains('\n')))
        return add({depth, tag, name, text, soundsPersonal(name, text)});
    add({depth, tag, name, {}, soundsPersonal(name, {})});
    if (isXml) return addXml(depth + 1, text);
    if (!json.isObject()) return addLines(depth + 1, text);
    const QJsonObject object = json.object();
    for (auto part = object.begin(); part != object.end(); ++part) addJson(depth + 1, part.key(), *part);
}

void HeaderList::addLines(int depth, const QString& text) {
    static const QRegularExpression field(R"(^([^#=:][^=:]{0,200})(?::=|=|:)(.*)$)");
    for (const QStringView line : QStringTokenizer(text, u'\n')) {
        if (isFull()) return;
        const QRegularExpressionMatch match = field.match(line.trimmed().toString());
        if (match.hasMatch())
            addField(depth, match.captured(1), match.captured(2));
        else if (!line.trimmed().isEmpty())
            addField(depth, {}, line.toString());
    }
}

void HeaderList::addXml(int depth, const QString& text) {
    QXmlStreamReader xml(text);
    QString element;
    while (!xml.atEnd() && !isFull()) {
        xml.readNext();
        if (xml.isEndElement()) --depth;
        if (xml.isStartElement()) {
            element = xml.name().toString();
            // OME's key-value pairs name their key in an attribute.
            add({depth++, {}, element, {}, soundsPersonal(element + ' ' + xml.attributes().value("K").toString(), {})});
            for (const QXmlStreamAttribute& attribute : xml.attributes())
                addField(depth, attribute.name().toString(), attribute.value().toString());
        }
        const bool holdsVoxels = element == "DataArray" || element == "AppendedData" || element == "BinData";
        if (xml.isCharacters() && !xml.isWhitespace() && !holdsVoxels) addLines(depth, xml.text().toString());
    }
}

void HeaderList::addJson(int depth, const QString& name, const QJsonValue& value) {
    const QJsonArray list = value.toArray();
    const bool isNested =
        std::ranges::any_of(list, [](const QJsonValue& part) { return part.isObject() || part.isArray(); });
    if (!value.isObject() && !isNested) {
        QStringList parts;
        for (const QJsonValue part : value.isArray() ? list : QJsonArray({value}))
            parts.append(part.toVariant().toString());
        return addField(depth, name, parts.join(", "));
    }
    add({depth, {}, name, {}, soundsPersonal(name, {})});
    const QJsonObject object = value.toObject();
    for (auto part = object.begin(); part != object.end() && !isFull(); ++part) addJson(depth + 1, part.key(), *part);
    for (qsizetype index = 0; index < list.size() && !isFull(); ++index)
        addJson(depth + 1, QString::number(index + 1), list[index]);
}

HeaderEntries HeaderList::take() {
    if (isFull()) entries_.push_back({.value = "Only the first 100 000 fields are listed."});
    return std::move(entries_);
}

} // namespace voxray
