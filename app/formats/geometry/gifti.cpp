#include "app/formats/bytes/decompressors.hpp"
#include "app/formats/bytes/input_file.hpp"
#include "app/formats/geometry/assembly.hpp"
#include "app/formats/geometry/byte_cursor.hpp"
#include "app/formats/geometry/geometry_readers.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/open_volume.hpp"
#include "app/formats/text.hpp"

#include <QFileInfo>
#include <QHash>
#include <QXmlStreamReader>

#include <glm/ext/vector_float1.hpp>
#include <glm/matrix.hpp>

namespace voxray {
namespace {

struct GiftiTransform {
    QString from, to;
    QByteArray rows;
};

struct GiftiArray {
    QXmlStreamAttributes attributes;
    QHash<QString, QString> metadata;
    std::vector<GiftiTransform> transforms;
    QByteArray data;

    QString operator[](const char* name) const { return attributes.value(QLatin1String(name)).toString(); }
    bool is(const char* intent) const { return (*this)["Intent"] == QString("NIFTI_INTENT_") + intent; }
    bool holdsData() const { return !is("POINTSET") && !is("TRIANGLE") && !is("NODE_INDEX") && !is("VECTOR"); }
    /// Old versions of nibabel wrote gifticlib's names for the encodings.
    QString encoding() const {
        return (*this)["Encoding"]
            .remove("GIFTI_ENCODING_")
            .replace("B64BIN", "Base64Binary")
            .replace("B64GZ", "GZipBase64Binary");
    }
    bool isBigEndian() const { return (*this)["Endian"].contains("big", Qt::CaseInsensitive); }
    std::size_t rows() const { return (*this)["Dim0"].toUInt(); }
    std::size_t columns() const { return (*this)["Dimensionality"].toInt() > 1 ? (*this)["Dim1"].toUInt() : 1; }
};

struct GiftiContents {
    std::vector<GiftiArray> arrays;
    QHash<qint64, glm::u8vec3> labelColours;

    const GiftiArray* with(const char* intent) const {
        const auto found = std::ranges::find_if(arrays, [&](const GiftiArray& array) { return array.is(intent); });
        return found == arrays.end() ? nullptr : &*found;
    }
};

void readGiftiLabel(const QXmlStreamAttributes& label, GiftiContents& contents) {
    if (!label.hasAttribute("Red")) return;
    const auto byteOf = [&](const char* name) { return colourByteOf(label.value(QLatin1String(name)).toDouble(), 1); };
    const bool isClear = label.hasAttribute("Alpha") && byteOf("Alpha") == 0 && label.value("Key") == u"0";
    contents.labelColours[label.value(label.hasAttribute("Key") ? "Key" : "Index").toLongLong()] =
        isClear ? unlabelledGrey : glm::u8vec3(byteOf("Red"), byteOf("Green"), byteOf("Blue"));
}

GiftiContents parseGifti(const GeometryBytes& file) {
    QXmlStreamReader xml(file.shared());
    GiftiContents contents;
    QString key;
    while (!xml.atEnd()) {
        xml.readNext();
        if (xml.isDTD() && !xml.entityDeclarations().isEmpty()) throw damagedGeometry("it declares XML entities");
        if (!xml.isStartElement()) continue;
        const QString tag = xml.name().toString();
        if (tag == "Label") readGiftiLabel(xml.attributes(), contents);
        if (tag == "DataArray") {
            contents.arrays.push_back({xml.attributes()});
            report(file.progress, std::min(1.0, double(xml.characterOffset()) / double(file.bytes.size())));
        }
        if (contents.arrays.empty()) continue;
        GiftiArray& array = contents.arrays.back();
        if (tag == "Name") key = xml.readElementText().trimmed();
        if (tag == "Value") array.metadata[key] = xml.readElementText().trimmed();
        if (tag == "Data") array.data = xml.readElementText().toLatin1();
        if (tag == "CoordinateSystemTransformMatrix") array.transforms.emplace_back();
        if (array.transforms.empty()) continue;
        if (tag == "DataSpace") array.transforms.back().from = xml.readElementText().trimmed();
        if (tag == "TransformedSpace") array.transforms.back().to = xml.readElementText().trimmed();
        if (tag == "MatrixData") array.transforms.back().rows = xml.readElementText().toLatin1();
    }
    if (xml.error() == QXmlStreamReader::PrematureEndOfDocumentError) throw truncatedGeometry("it ends within its XML");
    if (xml.hasError()) throw damagedGeometry("its XML is wrong in line " + std::to_string(xml.lineNumber()));
    return contents;
}

QByteArray giftiBytesOf(const GiftiArray& array, std::int64_t length, const QString& path) {
    const QString encoding = array.encoding();
    if (encoding == "ASCII") return array.data;
    if (encoding == "Base64Binary") return QByteArray::fromBase64(array.data);
    if (encoding == "ExternalFileBinary") {
        // The specification keeps it in the same folder.
        InputFile file(onFileSystem(path).parent() / QFileInfo(array["ExternalFileName"]).fileName(), FileRole::Data);
        file.seek(std::max(0LL, array["ExternalFileOffset"].toLongLong()));
        if (file.bytesLeft() < length) throw file.truncated("it ends within an array");
        return file.read(length);
    }
    if (encoding != "GZipBase64Binary") throw damagedGeometry("an array has the encoding " + inQuotes(encoding));
    const QByteArray packed = QByteArray::fromBase64(array.data);
    if (length <= packed.size() * limits::deflateRatio) {
        QByteArray bytes(length, Qt::Uninitialized);
        if (unpackDeflate(std::as_bytes(std::span(packed)), std::as_writable_bytes(std::span(bytes))) ==
            static_cast<std::size_t>(length))
            return bytes;
    }
    throw damagedGeometry("an array does not unpack to its stated size");
}

/// The first `Width` columns of each row.
template <int Width, class T, class Convert>
std::vector<glm::vec<Width, T>> giftiRowsOf(const GiftiArray& array, const QString& path, Convert convert) {
    const std::optional<ElementType> type = elementTypeFromName(array["DataType"].remove("NIFTI_TYPE_"));
    if (!type) throw damagedGeometry("an array has the type " + inQuotes(array["DataType"]));
    const std::size_t rows = array.rows(), columns = array.columns();
    if (columns < Width) throw damagedGeometry("an array has too few columns");
    (array.is("TRIANGLE") ? checkPrimitiveCount : checkVertexCount)(rows);
    const auto length = static_cast<std::int64_t>(rows * sizeInBytes(*type));
    if (limits::cappedProduct(length + 1, static_cast<std::int64_t>(columns)) > limits::geometryFileBytes)
        throw damagedGeometry("an array has an impossible size");

    const QByteArray bytes = giftiBytesOf(array, length * static_cast<std::int64_t>(columns), path);
    const NumberCoding coding = array.encoding() == "ASCII" ? NumberCoding::Text
                                : array.isBigEndian()       ? NumberCoding::BigEndian
                                                            : NumberCoding::LittleEndian;
    const bool isByColumns = array["ArrayIndexingOrder"] == "ColumnMajorOrder";
    ByteCursor cursor(std::string_view(bytes.constData(), bytes.size()));
    cursor.requireRoom(rows, columns, "rows");
    std::vector<glm::vec<Width, T>> result(rows);
    for (std::size_t outer = 0; outer < (isByColumns ? Width : rows); ++outer)
        for (std::size_t inner = 0; inner < (isByColumns ? rows : columns); ++inner) {
            const double number = cursor.number(*type, coding);
            if (const std::size_t column = isByColumns ? outer : inner; column < Width)
                result[isByColumns ? inner : outer][static_cast<int>(column)] = convert(number);
        }
    return result;
}

template <int Width> std::vector<glm::vec<Width, float>> giftiFloatsOf(const GiftiArray& array, const QString& path) {
    return giftiRowsOf<Width, float>(array, path, [](double number) { return static_cast<float>(number); });
}

glm::dmat4 giftiMatrixOf(const GiftiTransform& transform) {
    ByteCursor cursor(std::string_view(transform.rows.constData(), transform.rows.size()));
    glm::dmat4 matrix(1);
    for (int entry = 0; entry < 12; ++entry) {
        const std::optional<double> number = parseNumber<double>(cursor.word());
        if (!number) throw damagedGeometry("a matrix lacks numbers");
        matrix[entry % 4][entry / 4] = *number;
    }
    return matrix;
}

/// Aims at the space of the subject's own scan. FreeSurfer's matrix to Talairach space would lead away from that, and
/// Workbench keeps FreeSurfer's volume geometry in files that it has already moved, but names their space.
glm::dmat4 rasFromGifti(const GiftiArray& points) {
    const auto isKnown = [](const QString& space) { return !space.isEmpty() && space != "NIFTI_XFORM_UNKNOWN"; };
    for (const GiftiTransform& transform : points.transforms)
        if (transform.to == "NIFTI_XFORM_SCANNER_ANAT") return giftiMatrixOf(transform);
    for (const GiftiTransform& transform : points.transforms)
        if (isKnown(transform.from)) return glm::dmat4(1);
    if (points.metadata.contains("VolGeomC_R")) {
        const auto vector = [&](const QString& name) {
            const auto part = [&](const char* side) { return points.metadata["VolGeom" + name + side].toDouble(); };
            return glm::dvec3(part("_R"), part("_A"), part("_S"));
        };
        const glm::dmat3 directions(vector("X"), vector("Y"), vector("Z"));
        if (glm::determinant(directions) != 0) return scannerFromTkr(directions, vector("C"));
        glm::dmat4 shift(1);
        shift[3] = glm::dvec4(vector("C"), 1);
        return shift;
    }
    for (const GiftiTransform& transform : points.transforms)
        if (isKnown(transform.to)) return giftiMatrixOf(transform);
    return glm::dmat4(1);
}

void addGiftiData(const GiftiContents& contents, const QString& path, Geometry& geometry) {
    const auto array = std::ranges::find_if(contents.arrays, &GiftiArray::holdsData);
    if (array == contents.arrays.end()) return;
    if (contents.with("NODE_INDEX"))
        throw Error("its values are for only some vertices, which cannot be read; save one for each vertex");
    if (array->is("RGB_VECTOR") || array->is("RGBA_VECTOR")) {
        const double full = (*array)["DataType"].contains("FLOAT") ? 1 : 255;
        geometry.colours =
            giftiRowsOf<3, std::uint8_t>(*array, path, [&](double number) { return colourByteOf(number, full); });
    } else if (array->is("LABEL") && !contents.labelColours.isEmpty()) {
        const auto keyOf = [](double number) { return std::abs(number) < 1e15 ? static_cast<qint64>(number) : 0; };
        for (const auto& key : giftiRowsOf<1, qint64>(*array, path, keyOf))
            geometry.colours.push_back(contents.labelColours.value(key.x, unlabelledGrey));
    } else {
        for (const auto& value : giftiFloatsOf<1>(*array, path)) geometry.values.push_back(value.x);
        if (array->columns() > 1 || std::ranges::count_if(contents.arrays, &GiftiArray::holdsData) > 1)
            geometry.warnings.emplace_back("only the first of its maps is shown");
    }
}

} // namespace

bool beginsGiftiVertexData(const GeometryBytes& start) {
    const auto has = [&](const char* text) { return start.bytes.find(text) != std::string_view::npos; };
    if (has("NIFTI_INTENT_POINTSET") || has("NIFTI_INTENT_TRIANGLE")) return false;
    for (const char* kind : {".func.gii", ".shape.gii", ".label.gii", ".time.gii", ".rgba.gii"})
        if (QFileInfo(start.path).fileName().contains(kind, Qt::CaseInsensitive)) return true;
    return !start.path.contains(".surf.gii", Qt::CaseInsensitive) && (has("NIFTI_INTENT_") || has("<Label "));
}

Geometry readGiftiSurface(const GeometryBytes& file) {
    const GiftiContents contents = parseGifti(file);
    const GiftiArray* const points = contents.with("POINTSET");
    if (!points) throw Error("it holds no vertices; open the surface that it belongs to first");
    Geometry surface{.unit = "mm", .positions = giftiFloatsOf<3>(*points, file.path)};
    if (const GiftiArray* const triangles = contents.with("TRIANGLE"))
        surface.triangles = giftiRowsOf<3, std::uint32_t>(*triangles, file.path, vertexIndexOf);
    addGiftiData(contents, file.path, surface);
    placeFromRas(surface, rasFromGifti(*points));
    return surface;
}

Geometry readGiftiVertexData(const GeometryBytes& file) {
    Geometry data;
    addGiftiData(parseGifti(file), file.path, data);
    return data;
}

} // namespace voxray
