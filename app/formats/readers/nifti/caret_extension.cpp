#include "app/formats/readers/nifti/caret_extension.hpp"

#include "app/formats/text.hpp"

#include <QXmlStreamReader>

#include <glm/common.hpp>

#include <set>

namespace voxray {
namespace {

constexpr std::array caretColourNames = {"Red", "Green", "Blue"};

std::optional<glm::dvec3> caretColourOf(const QXmlStreamAttributes& attributes) {
    glm::dvec3 colour;
    for (int part = 0; part < 3; ++part) {
        colour[part] =
            parseNumber<double>(attributes.value(caretColourNames.at(part)).toString().toStdString()).value_or(NAN);
        if (!std::isfinite(colour[part])) return std::nullopt;
    }
    return glm::clamp(colour, 0.0, 1.0);
}

/// By channel. Each timepoint may have its own table, and an id on which they disagree gets no name.
std::map<int, LabelTable> caretTablesIn(const QByteArray& text, const VolumeInfo& info) {
    std::map<int, LabelTable> tables;
    std::set<std::pair<int, LabelId>> disputed;
    int channel = 0;
    QXmlStreamReader xml(text);
    while (!xml.atEnd() && xml.readNext() != QXmlStreamReader::DTD) {
        if (xml.isEndElement() && xml.name() == u"CaretExtension") return tables;
        if (!xml.isStartElement()) continue;
        const QXmlStreamAttributes attributes = xml.attributes();
        if (xml.name() == u"VolumeInformation") channel = attributes.value("Index").toInt() / info.timepoints;
        const std::optional<LabelId> id = LabelId::parse(attributes.value("Key").toString().toStdString());
        if (xml.name() != u"Label" || !id || channel < 0 || channel >= info.channels) continue;
        const LabelDescription label{printable(xml.readElementText().trimmed().toStdString()),
                                     caretColourOf(attributes)};
        if (label.name == "???" || disputed.contains({channel, *id})) continue; // Workbench's name for no label
        if (tables[channel].emplace(*id, label).first->second.name == label.name) continue;
        tables[channel].erase(*id);
        disputed.emplace(channel, *id);
    }
    return {};
}

} // namespace

void describeCaretLabels(const BinaryHeader& extensions, VolumeInfo& info) {
    constexpr qsizetype start = 8;
    for (qsizetype at = 0; extensions.at<qint32>(at) > start; at += extensions.at<qint32>(at)) {
        // Its code is no guide, since TotalSegmentator gives 0.
        const QByteArray text = extensions.bytes.mid(at + start, extensions.at<qint32>(at) - start).constData();
        if (!text.contains("<CaretExtension")) continue;
        for (auto& [channel, table] : caretTablesIn(text.trimmed(), info)) {
            info.semantics.content = Content::Labels;
            info.semantics.channels.resize(info.channels);
            info.semantics.channels[channel].labels = std::make_shared<const LabelTable>(std::move(table));
        }
        return;
    }
}

QByteArray caretExtensionOf(const VolumeInfo& info) {
    QByteArray text;
    QXmlStreamWriter xml(&text);
    xml.writeStartDocument();
    xml.writeStartElement("CaretExtension");
    bool hasLabels = false, allHaveColours = true;
    for (int channel = 0; channel < info.channels; ++channel) {
        const std::shared_ptr<const LabelTable> table = info.semantics.channel(channel).labels;
        if (!table) continue;
        xml.writeStartElement("VolumeInformation");
        xml.writeAttribute("Index", QString::number(qint64{channel} * info.timepoints));
        xml.writeStartElement("LabelTable");
        for (const auto& [id, label] : *table) {
            hasLabels = true;
            allHaveColours = allHaveColours && label.colour;
            xml.writeStartElement("Label");
            xml.writeAttribute("Key", QString::fromStdString(id.text()));
            for (int part = 0; label.colour && part < 3; ++part)
                xml.writeAttribute(caretColourNames.at(part), QString::number((*label.colour)[part]));
            xml.writeAttribute("Alpha", id == LabelId(0) ? "0" : "1");
            xml.writeCDATA(QString::fromStdString(printable(label.name)));
            xml.writeEndElement();
        }
        xml.writeEndElement();
        xml.writeTextElement("VolumeType", "Label");
        xml.writeEndElement();
    }
    xml.writeEndDocument();
    if (!hasLabels) return {};

    // Under Workbench's own code, every label has a colour.
    constexpr qint32 caretCode = 30, noCode = 0;
    const qsizetype length = (text.size() + 8 + 15) / 16 * 16;
    const std::array prefix = {static_cast<qint32>(length), allHaveColours ? caretCode : noCode};
    return (QByteArray(reinterpret_cast<const char*>(prefix.data()), sizeof prefix) + text).leftJustified(length, ' ');
}

} // namespace voxray
