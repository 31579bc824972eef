#include "app/project/files/text_file.hpp"

#include "app/formats/text.hpp"
#include "app/formats/writers/output_file.hpp"
#include "compute/error.hpp"

#include <QFileInfo>
#include <QJsonArray>

namespace voxray {
namespace {

QByteArray compactTextOf(const QJsonValue& value) {
    QJsonArray wrapped; // a document cannot be a bare number or string
    wrapped.append(value);
    return QJsonDocument(wrapped).toJson(QJsonDocument::Compact).sliced(1).chopped(1);
}

QByteArray jsonTextOf(const QJsonValue& value, const QByteArray& indent) {
    const QJsonArray array = value.toArray();
    const auto isNested = [](const QJsonValue& part) { return part.isArray() || part.isObject(); };
    const QByteArray deeper = indent + "  ";
    QByteArrayList lines;
    if (value.isObject()) {
        const QJsonObject object = value.toObject();
        for (auto member = object.begin(); member != object.end(); ++member)
            lines.append(deeper + compactTextOf(member.key()) + ": " + jsonTextOf(member.value(), deeper));
        return "{\n" + lines.join(",\n") + '\n' + indent + '}';
    }
    if (std::none_of(array.begin(), array.end(), isNested)) return compactTextOf(value);
    for (const auto& part : array) lines.append(deeper + jsonTextOf(part, deeper));
    return "[\n" + lines.join(",\n") + '\n' + indent + ']';
}

} // namespace

QString readTextFile(const QString& path, qint64 mostBytes) {
    QFile file(path);
    if (QFileInfo::exists(path) && !QFileInfo(path).isFile()) throw Error("it is not a file");
    if (!file.open(QIODevice::ReadOnly)) throw Error(file.errorString().toStdString());
    if (file.size() > mostBytes)
        throw Error("it is over " + std::to_string(mostBytes >> 20) + " MB, which is too long for such a file");
    return textOf(file.readAll());
}

QJsonDocument parseJson(const QString& text) {
    const QByteArray bytes = text.toUtf8();
    QJsonParseError error{};
    QJsonDocument document = QJsonDocument::fromJson(bytes, &error);
    if (error.error == QJsonParseError::NoError) return document;
    const qsizetype line = bytes.left(error.offset).count('\n') + 1;
    throw Error("it is not valid JSON: " + error.errorString().toStdString() + " in line " + std::to_string(line));
}

QJsonObject withLowerCaseKeys(const QJsonObject& object) {
    QJsonObject lowered;
    for (auto member = object.begin(); member != object.end(); ++member)
        lowered.insert(member.key().toLower(), member.value());
    return lowered;
}

QJsonObject versionedObject(const QJsonObject& object, int newest) {
    QJsonObject lowered = withLowerCaseKeys(object);
    if (lowered.value("version").isString()) throw Error("its version must be a number, without quotes");
    const int version = lowered.contains("version") ? lowered.value("version").toInt() : 1;
    if (version < 1 || version > newest)
        throw Error("its version is not " + std::string(newest > 1 ? "from 1 to " : "") + std::to_string(newest) +
                    "; it may need a newer Voxray");
    return lowered;
}

QByteArray readableJson(const QJsonObject& object) {
    return jsonTextOf(object, {}) + '\n';
}

void writeTextFile(const QString& path, const QByteArray& text, qint64 mostBytes) {
    if (text.size() > mostBytes)
        throw Error(path.toStdString() + ": not saved; it would be over " + std::to_string(mostBytes >> 20) +
                    " MB, which is too long to open again");
    writeFile(path, text);
}

} // namespace voxray
