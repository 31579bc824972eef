#include "app/formats/readers/hdf5/spim_data.hpp"

#include "app/formats/bytes/input_file.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/readers/arrays/array_attributes.hpp"
#include "app/formats/text.hpp"

#include <QDir>
#include <QRegularExpression>
#include <QXmlStreamReader>

namespace voxray {
namespace {

/// The texts within an element by their paths from it, such as "voxelSize/unit", in the file's order.
using SpimFields = std::multimap<QString, QString>;

SpimFields fieldsOfElement(QXmlStreamReader& xml) {
    SpimFields fields;
    QStringList path;
    QString text;
    while (!xml.atEnd() && path.size() < limits::groupNesting) {
        xml.readNext();
        if (xml.isCharacters()) text += xml.text();
        if (xml.isStartElement()) {
            path.append(xml.name().left(64).toString());
            text.clear();
        }
        if (!xml.isEndElement()) continue;
        if (path.isEmpty()) break;
        fields.emplace(path.join('/'), std::exchange(text, {}).trimmed());
        path.removeLast();
    }
    return fields;
}

QString spimText(const SpimFields& fields, const QString& path) {
    const auto field = fields.find(path);
    return field == fields.end() ? QString() : field->second;
}

/// The last that is listed is applied first.
glm::dmat4 registrationIn(const SpimFields& fields) {
    glm::dmat4 whole(1);
    for (auto [field, end] = fields.equal_range("ViewTransform/affine"); field != end; ++field) {
        const std::vector<double> numbers = numbersOfAttribute(field->second);
        if (numbers.size() != 12)
            throw Error("its transform " + inQuotes(field->second) + " is not 12 numbers; correct the XML file");
        glm::dmat4 affine(1);
        for (int index = 0; index < 12; ++index) affine[index % 4][index / 4] = numbers[index];
        whole *= affine;
    }
    return whole;
}

/// `entities` are the channels and display settings that setups refer to, by their element's name and id.
SpimSetup setupIn(const SpimFields& fields, const std::map<QString, SpimFields>& entities) {
    const auto entity = [&](const QString& kind) {
        const auto found = entities.find(kind + spimText(fields, "attributes/" + kind));
        return found == entities.end() ? SpimFields() : found->second;
    };
    SpimSetup setup{.viewpoint = spimText(fields, "attributes/tile") + ' ' + spimText(fields, "attributes/angle"),
                    .unit = spimText(fields, "voxelSize/unit")};
    const std::vector<double> size = numbersOfAttribute(spimText(fields, "voxelSize/size"));
    if (size.size() == 3 && std::ranges::min(size) > 0) setup.voxelSize = {size[0], size[1], size[2]};

    // Programs put the dye's name in either place, and number the other.
    static const QRegularExpression numbered(R"(^(setup|channel)?[ _]?\d{0,2}$)",
                                             QRegularExpression::CaseInsensitiveOption);
    const QString own = spimText(fields, "name"), ofChannel = spimText(entity("channel"), "name");
    const bool isOwnSerial = own.contains(numbered) || own == spimText(fields, "id");
    setup.channel.name = printable((isOwnSerial && !ofChannel.contains(numbered) ? ofChannel : own).toStdString());

    const SpimFields display = entity("displaysettings");
    if (spimText(display, "isset") != "true") return setup;
    if (const std::vector<double> colour = numbersOfAttribute(spimText(display, "color")); colour.size() >= 3)
        setup.channel.colour = glm::clamp(glm::dvec3(colour[0], colour[1], colour[2]) / 255.0, 0.0, 1.0);
    const std::vector<double> range = numbersOfAttribute(spimText(display, "min") + ' ' + spimText(display, "max"));
    if (range.size() == 2 && range[0] < range[1]) setup.channel.displayRange = ValueRange{range[0], range[1]};
    return setup;
}

} // namespace

std::optional<SpimData> readSpimData(const StorePath& path) {
    InputFile file(path);
    const QString start = textOf(file.peek(16'000)).trimmed();
    if (!start.startsWith('<') || !start.contains("<SpimData")) return std::nullopt;
    limits::checkedCount(file.size(), limits::omeXmlBytes, "bytes of XML");

    SpimData data;
    QString base = ".";
    std::vector<SpimFields> setups;
    std::map<QString, SpimFields> entities;
    std::map<int, std::map<int, glm::dmat4>> registrations;
    QXmlStreamReader xml(file.read(file.size()));
    while (!xml.atEnd()) {
        if (xml.readNext() != QXmlStreamReader::StartElement) continue;
        const QString name = xml.name().toString();
        const QXmlStreamAttributes attributes = xml.attributes();
        if (name == "BasePath") {
            base = xml.readElementText().trimmed();
        } else if (name == "ImageLoader") {
            data.loader = attributes.value("format").toString();
            data.dataFile = spimText(fieldsOfElement(xml), "hdf5");
        } else if (name == "ViewSetup") {
            setups.push_back(fieldsOfElement(xml));
        } else if (name == "Channel" || name == "Displaysettings") {
            const SpimFields fields = fieldsOfElement(xml);
            entities[name.toLower() + spimText(fields, "id")] = fields;
        } else if (name == "ViewRegistration") {
            registrations[attributes.value("setup").toInt()][attributes.value("timepoint").toInt()] =
                registrationIn(fieldsOfElement(xml));
        }
    }
    if (xml.hasError())
        throw Error("its XML is damaged in line " + std::to_string(xml.lineNumber()) + "; copy or export it again");
    data.dataFile = QDir::cleanPath(QDir(base).filePath(data.dataFile));
    for (const SpimFields& fields : setups) {
        const int id = spimText(fields, "id").toInt();
        const auto [setup, isNew] = data.setups.try_emplace(id, setupIn(fields, entities));
        if (isNew) setup->second.registrations = std::move(registrations[id]);
    }
    return data;
}

} // namespace voxray
