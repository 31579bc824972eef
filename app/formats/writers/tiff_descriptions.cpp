#include "app/formats/writers/tiff_descriptions.hpp"

#include "app/formats/annotations.hpp"
#include "app/formats/writers/adaptation.hpp"

#include <QXmlStreamWriter>

#include <glm/common.hpp>

namespace voxray {
namespace {

QString spelledAlone(double number) {
    return spelled({&number, 1}, ' ');
}

int planesOfChannels(const VolumeInfo& info) {
    return info.isColour ? 1 : info.channels;
}

QString planeCountOf(const VolumeInfo& info) {
    return QString::number(qint64{planesOfChannels(info)} * info.size.z * info.timepoints);
}

/// As the value of a Java property.
QString javaEscaped(const QString& text) {
    QString escaped;
    for (const QChar letter : text)
        if (letter >= ' ' && letter <= '~' && letter != '\\')
            escaped += letter;
        else
            escaped += "\\u" + QString::number(letter.unicode(), 16).rightJustified(4, '0');
    return escaped;
}

bool someChannelHas(const VolumeInfo& info, const auto& property) {
    return !info.isColour && std::ranges::any_of(info.semantics.channels, [&](const ChannelDescription& channel) {
        return static_cast<bool>(std::invoke(property, channel));
    });
}

/// ImageJ moves signed samples into the unsigned range.
ValueRange imageJRangeOf(ValueRange range, ElementType type) {
    const double shift = type == ElementType::Int16 ? 32768 : 0;
    return {range.low + shift, range.high + shift};
}

Palette imageJLutOf(const ChannelDescription& channel, ElementType type) {
    const auto inBytes = [](glm::dvec3 colour) { return glm::ivec3(glm::round(255.0 * glm::clamp(colour, 0.0, 1.0))); };
    Palette lut(256);
    for (int index = 0; index < 256; ++index)
        lut[index] =
            inBytes(channel.colour.value_or(glm::dvec3(1)) * ((channel.isInverted ? 255 - index : index) / 255.0));
    if (channel.labels && type == ElementType::UInt8)
        for (int index = 1; index < 256; ++index)
            if (const auto label = channel.labels->find(index); label != channel.labels->end() && label->second.colour)
                lut[index] = inBytes(*label->second.colour);
    return lut;
}

/// XML cannot hold most control characters, even as references.
QString withoutControls(const std::string& text) {
    QString kept = QString::fromStdString(text);
    for (QChar& letter : kept)
        if (letter < ' ' || letter.unicode() >= 0xfffe) letter = ' ';
    return kept;
}

QString omeNameOf(ElementType type) {
    switch (type) {
    case ElementType::Float32: return "float";
    case ElementType::Float64: return "double";
    case ElementType::Complex64: return "complex";
    case ElementType::Complex128: return "double-complex";
    default: return QString::fromStdString(std::string(nameOf(type)));
    }
}

void writeOmeLengths(QXmlStreamWriter& xml, const QString& name, glm::dvec3 lengths, const std::string& unit) {
    for (int axis = 0; axis < 3; ++axis) {
        xml.writeAttribute(name + "XYZ"[axis], spelledAlone(lengths[axis]));
        xml.writeAttribute(name + "XYZ"[axis] + "Unit", unit.empty() ? "pixel" : QString::fromStdString(unit));
    }
}

} // namespace

QByteArray imageJDescription(const VolumeInfo& info) {
    QStringList lines{"ImageJ=1.11a", "images=" + planeCountOf(info)};
    if (planesOfChannels(info) > 1)
        lines += {"channels=" + QString::number(info.channels),
                  someChannelHas(info, &ChannelDescription::colour) ? "mode=composite" : "mode=grayscale"};
    lines += "slices=" + QString::number(info.size.z);
    if (info.timepoints > 1) lines += "frames=" + QString::number(info.timepoints);
    if (planesOfChannels(info) > 1 || info.timepoints > 1) lines += "hyperstack=true";
    lines += "unit=" + (info.unit.empty() ? "pixel" : javaEscaped(asciiUnit(info.unit)));
    lines += "spacing=" + spelledAlone(info.spacing().z);
    const glm::dvec3 originInVoxels = -glm::dvec3(info.worldFromVoxel[3]) / info.spacing();
    for (int axis = 0; axis < 3; ++axis)
        if (originInVoxels[axis] != 0) lines += "xyz"[axis] + ("origin=" + spelledAlone(originInVoxels[axis]));
    if (info.timeStep) lines += "finterval=" + spelledAlone(*info.timeStep);

    const std::string& valueUnit = info.semantics.unit;
    const bool isSigned = info.type == ElementType::Int16;
    // ImageJ shows the unit of small integers only with a calibration.
    if (isSigned ? !valueUnit.empty() || someChannelHas(info, &ChannelDescription::displayRange)
                 : !valueUnit.empty() && (info.type == ElementType::UInt8 || info.type == ElementType::UInt16))
        lines += {"cf=0", isSigned ? "c0=-32768" : "c0=0", "c1=1"};
    if (!valueUnit.empty()) lines += "vunit=" + javaEscaped(QString::fromStdString(valueUnit));
    if (const std::optional<ValueRange> range = info.semantics.channel(0).displayRange; range && !info.isColour) {
        const auto [low, high] = imageJRangeOf(*range, info.type);
        lines += {"min=" + spelledAlone(low), "max=" + spelledAlone(high)};
    }
    return lines.join('\n').toLatin1() + '\n';
}

ImageJMetadata imageJMetadataFor(const VolumeInfo& info) {
    const std::vector<ChannelDescription>& channels = info.semantics.channels;
    ImageJMetadata metadata;
    if (someChannelHas(info, [](const ChannelDescription& one) { return !one.name.empty(); })) {
        QStringList names;
        for (const ChannelDescription& channel : channels) names += QString::fromStdString(channel.name);
        for (qint64 done = 0; done < qint64{info.size.z} * info.timepoints; ++done) metadata.labels += names;
    }
    if (info.channels > 1 && !info.isColour && !someChannelHas(info, [](const auto& one) { return !one.displayRange; }))
        for (const ChannelDescription& channel : channels)
            metadata.ranges.push_back(imageJRangeOf(*channel.displayRange, info.type));
    if (someChannelHas(info, [&](const ChannelDescription& one) {
            return imageJLutOf(one, info.type) != imageJLutOf({}, info.type);
        }))
        for (const ChannelDescription& channel : channels) metadata.luts.push_back(imageJLutOf(channel, info.type));
    return metadata;
}

QByteArray omeDescription(const VolumeInfo& info) {
    QByteArray text;
    QXmlStreamWriter xml(&text);
    const auto start = [&](const char* name, std::initializer_list<std::pair<const char*, QString>> attributes) {
        xml.writeStartElement(name);
        for (const auto& [key, value] : attributes) xml.writeAttribute(key, value);
    };
    xml.writeStartDocument();
    start("OME", {{"xmlns", "http://www.openmicroscopy.org/Schemas/OME/2016-06"}, {"Creator", "Voxray"}});
    start("Image", {{"ID", "Image:0"}});
    start("Pixels", {{"ID", "Pixels:0"},
                     {"DimensionOrder", "XYCZT"},
                     {"Type", omeNameOf(info.type)},
                     {"Interleaved", info.isColour ? "true" : "false"},
                     {"SizeX", QString::number(info.size.x)},
                     {"SizeY", QString::number(info.size.y)},
                     {"SizeZ", QString::number(info.size.z)},
                     {"SizeC", QString::number(info.channels)},
                     {"SizeT", QString::number(info.timepoints)}});
    writeOmeLengths(xml, "PhysicalSize", info.spacing(), info.unit);
    if (info.timeStep) {
        xml.writeAttribute("TimeIncrement", spelledAlone(*info.timeStep));
        xml.writeAttribute("TimeIncrementUnit", "s");
    }
    for (int channel = 0; channel < planesOfChannels(info); ++channel) {
        start("Channel", {{"ID", "Channel:0:" + QString::number(channel)},
                          {"SamplesPerPixel", QString::number(info.channels / planesOfChannels(info))}});
        const ChannelDescription own = info.isColour ? ChannelDescription{} : info.semantics.channel(channel);
        if (!own.name.empty()) xml.writeAttribute("Name", withoutControls(own.name));
        if (own.colour) // red, green, blue and alpha, as a signed number
            xml.writeAttribute(
                "Color", QString::number(static_cast<qint32>((hexOfColour(*own.colour) + "ff").toUInt(nullptr, 16))));
        xml.writeEndElement();
    }
    start("TiffData", {{"IFD", "0"}, {"PlaneCount", planeCountOf(info)}});
    xml.writeEndElement();
    if (const glm::dvec3 origin = info.worldFromVoxel[3]; origin != glm::dvec3(0)) {
        start("Plane", {{"TheZ", "0"}, {"TheT", "0"}, {"TheC", "0"}});
        writeOmeLengths(xml, "Position", origin, info.unit);
    }
    xml.writeEndDocument();
    return text.trimmed(); // tifffile knows the document by its last characters
}

} // namespace voxray
