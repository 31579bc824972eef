#include "app/formats/geometry/assembly.hpp"
#include "app/formats/geometry/byte_cursor.hpp"
#include "app/formats/geometry/geometry_readers.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/open_volume.hpp"

namespace voxray {
namespace {

/// The first seven index a vertex's numbers.
enum class PlyRole { X, Y, Z, Red, Green, Blue, Value, Corners, EdgeEnd, None };

struct PlyProperty {
    ElementType type = ElementType::Float32;
    std::optional<ElementType> lengthType; ///< of a list
    PlyRole role = PlyRole::None;
};

struct PlyElement {
    std::string_view name;
    std::uint64_t count = 0;
    std::vector<PlyProperty> properties;

    const PlyProperty* with(PlyRole role) const {
        const auto found = std::ranges::find(properties, role, &PlyProperty::role);
        return found == properties.end() ? nullptr : &*found;
    }
};

struct PlyHeader {
    std::optional<NumberCoding> coding;
    std::vector<PlyElement> elements;
    std::string comments;
};

PlyRole plyRoleOf(const PlyElement& element, std::string_view name, bool isList) {
    if (isList) {
        const bool listsCorners = name == "vertex_indices" || name == "vertex_index";
        return listsCorners && (element.name == "face" || element.name == "tristrips") ? PlyRole::Corners
                                                                                       : PlyRole::None;
    }
    if (element.name == "edge") return name == "vertex1" || name == "vertex2" ? PlyRole::EdgeEnd : PlyRole::None;
    if (element.name != "vertex") return PlyRole::None;
    if (name.starts_with("diffuse_")) name.remove_prefix(8);
    for (int role = 0; const char* known : {"x", "y", "z", "red", "green", "blue"}) {
        if (spellsWord(name, known)) return static_cast<PlyRole>(role);
        ++role;
    }
    // Any other number is a value, unless it is for shading.
    for (const char* other : {"nx", "ny", "nz", "alpha", "s", "t", "u", "v", "texture_u", "texture_v", "flags"})
        if (spellsWord(name, other)) return PlyRole::None;
    return element.with(PlyRole::Value) ? PlyRole::None : PlyRole::Value;
}

PlyProperty readPlyProperty(ByteCursor& cursor, const PlyElement& element) {
    const auto typeOf = [&](std::string_view name) {
        const std::optional<ElementType> type = elementTypeFromName(stringOf(name));
        if (!type) throw cursor.unexpected(name, "a type");
        return *type;
    };
    PlyProperty property;
    std::string_view word = cursor.wordInLine();
    if (word == "list") {
        property.lengthType = typeOf(cursor.wordInLine());
        word = cursor.wordInLine();
    }
    property.type = typeOf(word);
    property.role = plyRoleOf(element, cursor.wordInLine(), property.lengthType.has_value());
    return property;
}

PlyHeader readPlyHeader(ByteCursor& cursor) {
    cursor.skipByteOrderMark();
    if (!spellsWord(cursor.word(), "ply")) throw damagedGeometry("it does not begin with \"ply\"");
    PlyHeader header;
    constexpr int mostLines = 10'000;
    for (int lines = 0;; ++lines) {
        const std::string_view key = cursor.word();
        if (key.empty()) throw truncatedGeometry("it ends within the header");
        if (lines > mostLines) throw damagedGeometry("its header has no end");
        if (key == "format") {
            const std::string_view name = cursor.wordInLine();
            if (name == "ascii") header.coding = NumberCoding::Text;
            if (name == "binary_little_endian") header.coding = NumberCoding::LittleEndian;
            if (name == "binary_big_endian") header.coding = NumberCoding::BigEndian;
        } else if (key == "element") {
            header.elements.push_back({cursor.wordInLine(), cursor.parsed<std::uint64_t>(cursor.wordInLine())});
        } else if (key == "property" && !header.elements.empty()) {
            header.elements.back().properties.push_back(readPlyProperty(cursor, header.elements.back()));
        }
        const std::string_view rest = cursor.line();
        if (key == "comment" || key == "obj_info") header.comments += rest.substr(0, limits::fieldCharacters);
        if (key == "end_header") break;
    }
    if (!header.coding) throw damagedGeometry("its header names no known format");
    return header;
}

void readPlyList(ByteCursor& cursor, const PlyProperty& property, NumberCoding coding,
                 std::vector<std::uint32_t>& corners) {
    const std::uint32_t length = vertexIndexOf(cursor.number(*property.lengthType, coding));
    if (length > maxGeometryVertices) throw damagedGeometry("a list has an impossible length");
    for (std::uint32_t item = 0; item < length; ++item) {
        const double number = cursor.number(property.type, coding);
        if (property.role == PlyRole::Corners) corners.push_back(vertexIndexOf(number));
    }
}

/// An index of -1 begins the next strip.
void addPlyStrips(Geometry& mesh, std::span<const std::uint32_t> corners) {
    while (!corners.empty()) {
        const std::size_t length = std::ranges::find(corners, vertexIndexOf(-1)) - corners.begin();
        addTriangleStrip(mesh, corners.first(length));
        corners = corners.subspan(std::min(length + 1, corners.size()));
    }
}

void readPlyElement(ByteCursor& cursor, const PlyElement& element, NumberCoding coding, Geometry& mesh) {
    const bool isVertex = element.name == "vertex", isFace = element.name == "face", isEdge = element.name == "edge";
    if (isVertex && !(element.with(PlyRole::X) && element.with(PlyRole::Y)))
        throw damagedGeometry("its vertices have no x and y");
    if (element.properties.empty()) return;
    cursor.requireRoom(element.count, element.properties.size(), isVertex ? "vertices" : isFace ? "faces" : "elements");
    if (isVertex) checkVertexCount(element.count);
    if (isFace) checkPrimitiveCount(element.count);

    const PlyProperty* const red = element.with(PlyRole::Red);
    const bool hasColours = red && element.with(PlyRole::Green) && element.with(PlyRole::Blue);
    const bool hasValues = element.with(PlyRole::Value) != nullptr;
    const bool hasRealColours = red && (red->type == ElementType::Float32 || red->type == ElementType::Float64);
    const double full = hasRealColours ? 1 : red && red->type == ElementType::UInt16 ? 65535 : 255;

    std::vector<std::uint32_t> corners;
    for (std::uint64_t record = 0; record < element.count; ++record) {
        std::array<double, static_cast<std::size_t>(PlyRole::None) + 1> numbers{};
        corners.clear();
        for (const PlyProperty& property : element.properties) {
            if (property.lengthType)
                readPlyList(cursor, property, coding, corners);
            else if (property.role == PlyRole::EdgeEnd)
                corners.push_back(vertexIndexOf(cursor.number(property.type, coding)));
            else
                numbers[static_cast<std::size_t>(property.role)] = cursor.number(property.type, coding);
        }
        if (isVertex) addVertex(mesh, glm::dvec3(numbers[0], numbers[1], numbers[2]));
        if (hasColours)
            mesh.colours.emplace_back(colourByteOf(numbers[3], full), colourByteOf(numbers[4], full),
                                      colourByteOf(numbers[5], full));
        if (hasValues) mesh.values.push_back(static_cast<float>(numbers[6]));
        (isFace ? addPolygon : isEdge ? addPolyline : addPlyStrips)(mesh, corners);
        cursor.reportProgress();
    }
}

} // namespace

Geometry readPly(const GeometryBytes& file) {
    ByteCursor cursor(file.bytes, file.progress);
    const PlyHeader header = readPlyHeader(cursor);
    Geometry mesh;
    for (const PlyElement& element : header.elements) readPlyElement(cursor, element, *header.coding, mesh);
    // Beside faces, edges only mark creases and selections.
    if (!mesh.triangles.empty()) mesh.segments.clear();
    placeByComment(mesh, header.comments);
    return mesh;
}

} // namespace voxray
