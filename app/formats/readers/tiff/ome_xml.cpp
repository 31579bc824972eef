#include "app/formats/readers/tiff/ome_xml.hpp"

#include "app/formats/annotations.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/readers/slices/palette.hpp"
#include "app/formats/readers/tiff/page_order.hpp"
#include "app/formats/text.hpp"

#include <QRegularExpression>
#include <QXmlStreamReader>

namespace voxray {
namespace {

class OmeParser {
public:
    OmeParser(const QByteArray& xml, QString ownName) : xml_(textOf(xml).trimmed()), ownName_(std::move(ownName)) {}

    OmeDocument document() {
        OmeDocument document;
        while (!xml_.atEnd() && xml_.readNext() != QXmlStreamReader::StartElement)
            if (xml_.isDTD()) throw wrong("it has a DTD");
        ownUuid_ = text("UUID");
        while (xml_.readNextStartElement()) {
            if (xml_.name() == u"BinaryOnly") document.metadataFile = text("MetadataFile");
            if (xml_.name() == u"Image")
                readImage(document.images);
            else
                xml_.skipCurrentElement();
        }
        if (xml_.hasError()) throw wrong(xml_.errorString().toLower().remove('.').toStdString());
        return document;
    }

private:
    void readImage(std::vector<OmeImage>& images) {
        const QString name = text("Name");
        while (xml_.readNextStartElement())
            if (xml_.name() == u"Pixels")
                readPixels(images.emplace_back(OmeImage{name}));
            else
                xml_.skipCurrentElement();
    }

    void readPixels(OmeImage& image) {
        image.type = xml_.attributes().hasAttribute("Type") ? text("Type") : text("PixelType");
        const auto count = [&](const char* name, std::int64_t limit, const char* what) {
            const std::optional<int> value = number<int>(name);
            if (!value) throw wrong(std::string(name) + " is missing");
            return limits::checkedCount(*value, limit, what);
        };
        image.size = {count("SizeX", limits::axisLength, "columns"), count("SizeY", limits::axisLength, "rows")};
        image.lengths = {count("SizeZ", limits::axisLength, "slices"), count("SizeC", limits::channels, "channels"),
                         count("SizeT", limits::timepoints, "timepoints")};

        const QString order = text("DimensionOrder").toUpper();
        if (!order.startsWith("XY") || !std::ranges::is_permutation(order, QStringView(u"XYZCT")))
            throw wrong("DimensionOrder is " + inQuotes(order));
        std::ranges::transform(order.mid(2), image.order.begin(), [](QChar letter) { return *axisOfLetter(letter); });
        image.spacing = lengths("PhysicalSize", "µm");
        for (std::optional<OmeLength>& edge : image.spacing)
            if (edge && edge->value == 0) edge.reset();

        image.timeIncrement = number<double>("TimeIncrement").value_or(0);
        image.timeIncrementUnit = text("TimeIncrementUnit", "s");

        while (xml_.readNextStartElement()) {
            if (xml_.name() == u"Channel") image.channels.push_back(channel());
            if (xml_.name() == u"Plane" && text("TheC") == "0") readPlane(image);
            if (xml_.name() == u"TiffData")
                image.runs.push_back(readTiffData());
            else
                xml_.skipCurrentElement();
        }
    }

    ChannelDescription channel() const {
        ChannelDescription channel{text("Name", text("Fluor")).toStdString()};
        // Red, green, blue and alpha, as a number that should be signed.
        const std::int64_t rgb = parseNumber<std::int64_t>(text("Color").toStdString()).value_or(0) >> 8 & 0xffffff;
        if (rgb != 0) channel.colour = colourOfRgbNumber(rgb);
        return channel;
    }

    void readPlane(OmeImage& image) const {
        const std::optional<int> z = number<int>("TheZ"), time = number<int>("TheT");
        if (z == 0 && time == 0) image.position = lengths("Position", "reference frame");
        if (z == image.lengths[SliceAxis] - 1 && time == 0)
            image.lastSlicePosition = lengths("Position", "reference frame")[2];
        if (z != 0 || !time) return;
        const std::optional<double> delay = number<double>("DeltaT"), seconds = secondsInUnit(text("DeltaTUnit", "s"));
        if (delay && seconds) image.timeStamps[*time] = *delay * *seconds;
    }

    OmeTiffData readTiffData() {
        const auto index = [&](const char* name) {
            const std::optional<int> value = number<int>(name);
            if (value && *value < 0) throw wrong(std::string(name) + " is negative");
            return value;
        };
        OmeTiffData run{.firstPage = index("IFD").value_or(0), .pageCount = index("PlaneCount")};
        if (!run.pageCount) run.pageCount = index("NumPlanes"); // its name until 2009
        if (!run.pageCount && index("IFD")) run.pageCount = 1;
        run.firstPlane = {index("FirstZ").value_or(0), index("FirstC").value_or(0), index("FirstT").value_or(0)};

        while (xml_.readNextStartElement()) {
            const bool isUuid = xml_.name() == u"UUID";
            const QString fileName = text("FileName");
            const QString uuid = xml_.readElementText(QXmlStreamReader::SkipChildElements).trimmed();
            // The UUID still tells after the file has been renamed.
            if (!isUuid || fileName == ownName_ || (!uuid.isEmpty() && uuid == ownUuid_)) continue;
            if (fileName.isEmpty() && !ownUuid_.isEmpty()) throw wrong("a UUID of another file has no FileName");
            run.fileName = fileName;
        }
        return run;
    }

    std::array<std::optional<OmeLength>, 3> lengths(const QString& prefix, const QString& defaultUnit) const {
        std::array<std::optional<OmeLength>, 3> found;
        for (int axis = 0; axis < 3; ++axis) {
            const QString name = prefix + "XYZ"[axis], unit = text(name + "Unit", defaultUnit);
            if (const std::optional<double> value = number<double>(name)) found[axis] = {*value, lengthUnit(unit)};
        }
        return found;
    }

    QString text(const QString& attribute, const QString& fallback = {}) const {
        const QString written = xml_.attributes().value(attribute).trimmed().toString();
        return written.isEmpty() ? fallback : written;
    }

    template <class T> std::optional<T> number(const QString& attribute) const {
        const QString written = text(attribute);
        if (written.isEmpty()) return std::nullopt;
        const std::optional<T> value = parseNumber<T>(written.toStdString());
        if (!value) throw wrong(attribute.toStdString() + " is " + inQuotes(written));
        return std::isfinite(*value) ? value : std::nullopt;
    }

    Error wrong(const std::string& fault) const {
        return Error{"its OME-XML is damaged in line " + std::to_string(xml_.lineNumber()) + ": " + fault +
                     "; correct it, or export the file again"};
    }

    QXmlStreamReader xml_;
    QString ownName_;
    QString ownUuid_;
};

/// A TIFF file whose planes are all said to be in one other file has been renamed.
void forgetFormerName(OmeDocument& document) {
    std::optional<QString> only;
    for (const OmeImage& image : document.images)
        for (const OmeTiffData& run : image.runs)
            if (std::exchange(only, run.fileName).value_or(run.fileName) != run.fileName) return;
    for (OmeImage& image : document.images)
        for (OmeTiffData& run : image.runs) run.fileName.clear();
}

} // namespace

bool OmeDocument::namesOtherFiles() const {
    return !metadataFile.isEmpty() || std::ranges::any_of(images, [](const OmeImage& image) {
        return std::ranges::any_of(image.runs, [](const OmeTiffData& run) { return !run.fileName.isEmpty(); });
    });
}

bool beginsLikeOmeXml(const QByteArray& bytes) {
    static const QRegularExpression root(R"(^\s*(<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^>]*>\s*)*+<(\w+:)?OME[\s>])",
                                         QRegularExpression::DotMatchesEverythingOption);
    return textOf(bytes.left(omeXmlStartBytes)).contains(root);
}

OmeDocument parseOmeXml(const QByteArray& xml, const QString& ownName) {
    OmeDocument document = OmeParser(xml, ownName).document();
    if (!ownName.isEmpty()) forgetFormerName(document);
    return document;
}

} // namespace voxray
