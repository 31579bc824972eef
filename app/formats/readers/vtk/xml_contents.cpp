#include "app/formats/readers/vtk/xml_contents.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/vtk/xml_outline.hpp"
#include "app/formats/text.hpp"

#include <QXmlStreamReader>

namespace voxray {
namespace {

class XmlParser {
public:
    XmlParser(const StorePath& path, const Progress& progress)
        : file_(path), outline_(readXmlOutline(file_, progress)), xml_(outline_.markup) {}

    XmlContents parse() {
        while (!xml_.atEnd()) {
            xml_.readNext();
            if (xml_.isStartElement()) beginElement();
            if (xml_.isEndElement()) open_.removeLast();
            if (xml_.isCharacters() && !xml_.isWhitespace()) noteText();
        }
        if (xml_.error() == QXmlStreamReader::PrematureEndOfDocumentError)
            throw file_.truncated("it ends before its closing tags");
        if (xml_.hasError()) throw file_.damaged("its XML is malformed (" + xml_.errorString().toStdString() + ')');
        if (contents_.pieces.empty()) throw file_.damaged("it has no Piece");
        for (XmlPiece& piece : contents_.pieces)
            for (XmlArray& array : piece.arrays)
                if (array.isAppended) placeAppended(array);
        return std::move(contents_);
    }

private:
    HeaderField attribute(const QString& name, const QString& otherwise = {}) const {
        for (const QXmlStreamAttribute& found : xml_.attributes())
            if (found.name().compare(name, Qt::CaseInsensitive) == 0) return {name, found.value().trimmed().toString()};
        if (otherwise.isNull()) throw file_.damaged("its " + inQuotes(open_.last()) + " has no " + inQuotes(name));
        return {name, otherwise};
    }

    void beginElement() {
        open_ += xml_.name().toString();
        limits::checkedCount(open_.size(), limits::groupNesting, "nested elements");
        const auto is = [&](qsizetype depth, const char* name) { return open_.value(depth) == name; };
        const bool isInPiece = is(1, "ImageData") && is(2, "Piece");
        const bool isInData = isInPiece && (is(3, "PointData") || is(3, "CellData"));
        if (open_.size() == 1) readRoot();
        if (open_.size() == 2 && is(1, "ImageData")) readGrid();
        if (open_.size() == 2 && is(1, "AppendedData")) isAppendedRaw_ = keyword(attribute("encoding").value) == "raw";
        if (open_.size() == 3 && isInPiece)
            contents_.pieces.emplace_back(XmlPiece{contents_.grid}).grid.setExtent(attribute("Extent"));
        if (open_.size() == 4) activeName_ = attribute("Scalars", "").value;
        if (open_.size() == 5) wantsText_ = false;
        if (open_.size() == 5 && isInData && (is(4, "DataArray") || is(4, "Array"))) readArray(is(3, "CellData"));
    }

    void readRoot() {
        const QString kind = attribute("type").value;
        if (kind == "PImageData")
            throw Error("it only lists the pieces of a volume; open it in ParaView, and save it as one .vti");
        if (kind != "ImageData") throw notVtkImage(kind);
        XmlPacking& packing = contents_.packing;
        packing.bigEndian = attribute("byte_order", "LittleEndian").saysBigEndian();
        const HeaderField lengths = attribute("header_type", "UInt32");
        const QString lengthType = keyword(lengths.value);
        if (lengthType != "uint32" && lengthType != "uint64") throw lengths.unsupported("use UInt32 or UInt64");
        packing.lengthBytes = lengthType == "uint32" ? 4 : 8;

        static const QStringList compressors = {"", "vtkzlibdatacompressor", "vtklz4datacompressor",
                                                "vtklzmadatacompressor"};
        const HeaderField compressor = attribute("compressor", "");
        const qsizetype index = compressors.indexOf(keyword(compressor.value));
        if (index < 0) throw compressor.unsupported("save it with zlib, LZ4 or LZMA");
        packing.compressor = static_cast<XmlCompressor>(index);
    }

    void readGrid() {
        VtkGrid& grid = contents_.grid;
        grid.setExtent(attribute("WholeExtent"));
        grid.origin = attribute("Origin", "0 0 0").vector();
        grid.spacing = attribute("Spacing", "1 1 1").vector();
        grid.setDirections(attribute("Direction", "1 0 0 0 1 0 0 0 1"));
    }

    void readArray(bool isOfCells) {
        const HeaderField typeName = attribute("type");
        if (typeName.value == "String" || typeName.value == "Bit") return;
        const std::optional<ElementType> type = elementTypeFromName(typeName.value);
        if (!type) throw typeName.unsupported("use a type such as UInt8, Int16 or Float32");
        const QString name = attribute("Name", "").value;
        const HeaderField components = attribute("NumberOfComponents", "1");
        XmlArray array{{name, *type, components.integer(components.value, 1), isOfCells, name == activeName_}};
        for (const QXmlStreamAttribute& found : xml_.attributes()) {
            const QLatin1StringView prefix("ComponentName");
            if (!found.name().startsWith(prefix)) continue;
            const qsizetype component = found.name().sliced(prefix.size()).toUShort();
            if (component >= limits::xmlAttributes) continue;
            array.componentNames.resize(std::max(array.componentNames.size(), component + 1));
            array.componentNames[component] = found.value().toString();
        }

        const HeaderField format = attribute("format");
        if (keyword(format.value) == "appended") {
            const HeaderField offset = attribute("offset");
            array.isAppended = true;
            array.start = offset.integer(offset.value, 0);
        } else if (keyword(format.value) == "binary") {
            array.encoding = XmlEncoding::Base64;
        } else if (keyword(format.value) != "ascii") {
            throw format.unsupported("use ascii, binary or appended");
        }
        wantsText_ = !array.isAppended;
        contents_.pieces.back().arrays.push_back(std::move(array));
    }

    void noteText() {
        if (open_.size() != 5 || !std::exchange(wantsText_, false)) return;
        XmlArray& array = contents_.pieces.back().arrays.back();
        const QString offsets = xml_.text().toString();
        array.start = std::clamp<std::int64_t>(offsets.section(' ', 0, 0).toLongLong(), 0, file_.size());
        array.end = std::clamp<std::int64_t>(offsets.section(' ', 1, 1).toLongLong(), array.start, file_.size());
    }

    void placeAppended(XmlArray& array) const {
        if (!outline_.appendedStart || *outline_.appendedStart + array.start > outline_.appendedEnd)
            throw file_.damaged("its array " + inQuotes(array.name) + " lies outside its appended data");
        array.encoding = isAppendedRaw_ ? XmlEncoding::Raw : XmlEncoding::Base64;
        array.start += *outline_.appendedStart;
        array.end = outline_.appendedEnd;
    }

    InputFile file_;
    XmlOutline outline_;
    QXmlStreamReader xml_;
    QStringList open_; ///< the elements around the parser's place, outermost first
    QString activeName_;
    bool wantsText_ = false;
    bool isAppendedRaw_ = false;
    XmlContents contents_;
};

} // namespace

XmlContents readXmlContents(const StorePath& path, const Progress& progress) {
    return XmlParser(path, progress).parse();
}

} // namespace voxray
