#include "app/formats/geometry/assembly.hpp"
#include "app/formats/geometry/byte_cursor.hpp"
#include "app/formats/geometry/geometry_readers.hpp"
#include "app/formats/open_volume.hpp"

#include <QRegularExpression>

namespace voxray {
namespace {

/// VTK's numbers for them.
enum class VtkCellType { Vertex = 1, PolyVertex, Line, PolyLine, Triangle, Strip, Polygon, Pixel, Quad };

struct VtkCells {
    std::vector<std::size_t> offsets{0}; ///< one more than there are cells
    std::vector<std::uint32_t> corners;

    std::size_t count() const { return offsets.size() - 1; }
    std::span<const std::uint32_t> operator[](std::size_t cell) const {
        return std::span(corners).subspan(offsets[cell], offsets[cell + 1] - offsets[cell]);
    }
};

class VtkGeometryParser {
public:
    explicit VtkGeometryParser(const GeometryBytes& file) : cursor_(file.bytes, file.progress) {}

    Geometry parse() {
        if (!stringOf(cursor_.line()).contains("vtk", Qt::CaseInsensitive))
            throw damagedGeometry("it does not begin with \"# vtk DataFile\"");
        const std::string_view title = cursor_.line(), coding = cursor_.word();
        if (spellsWord(coding, "binary"))
            coding_ = NumberCoding::BigEndian;
        else if (!spellsWord(coding, "ascii"))
            throw cursor_.unexpected(coding, "ASCII or BINARY");
        for (std::string_view key = nextKey(); !key.empty(); key = nextKey())
            if (!readStructure(key) && !readAttribute(key)) throw cursor_.unexpected(key, "a keyword");
        if (grid_.count() > 0) throw truncatedGeometry("its cells have no types");
        if (hasOtherCells_ && mesh_.primitiveCount() == 0)
            throw Error("its cells are solid or curved, which cannot be drawn; extract its surface, as ParaView can");
        if (hasOtherCells_) mesh_.warnings.emplace_back("its solid and curved cells are left out");
        placeByComment(mesh_, title);
        return std::move(mesh_);
    }

private:
    /// Passes over the metadata that may follow an array, up to a blank line.
    std::string_view nextKey() {
        std::string_view key = cursor_.word();
        for (; key == "METADATA"; key = cursor_.word()) {
            cursor_.line();
            for (std::string_view line = cursor_.line(); !line.empty(); line = cursor_.line())
                // A component without a name has a blank line too.
                for (std::size_t name = 0; line == "COMPONENT_NAMES" && name < lastComponents_; ++name) cursor_.line();
        }
        return key;
    }

    std::size_t count() { return cursor_.parsed<std::uint32_t>(cursor_.wordInLine()); }

    ElementType typeNamed(std::string_view name) const {
        if (spellsWord(name, "vtkidtype")) return ElementType::Int32;
        if (spellsWord(name, "long")) return ElementType::Int64;
        if (spellsWord(name, "unsigned_long")) return ElementType::UInt64;
        const std::optional<ElementType> type = elementTypeFromName(stringOf(name).remove("vtktype"));
        if (!type) throw cursor_.unexpected(name, "a type of number");
        return *type;
    }

    /// Ends the line, and gives `take` each of the numbers that follow.
    template <class Take> void readArray(std::size_t tuples, std::size_t components, ElementType type, Take take) {
        cursor_.line();
        if (components == 0) return;
        cursor_.requireRoom(tuples, components * (coding_ == NumberCoding::Text ? 1 : sizeInBytes(type)), "entries");
        lastComponents_ = std::min(components, cursor_.rest().size());
        for (std::size_t tuple = 0; tuple < tuples; ++tuple) {
            for (std::size_t component = 0; component < components; ++component)
                take(cursor_.number(type, coding_), component);
            cursor_.reportProgress();
        }
    }

    void skipArray(std::size_t tuples, std::size_t components, ElementType type) {
        readArray(tuples, components, type, [](double, std::size_t) {});
    }

    void skipStrings(std::size_t strings) {
        cursor_.line();
        cursor_.requireRoom(strings, 1, "strings");
        for (std::size_t string = 0; string < strings; ++string) {
            if (coding_ == NumberCoding::Text) {
                cursor_.line();
                continue;
            }
            // The first two bits say whether the length takes 8, 4, 2 or 1 bytes.
            const auto first = cursor_.binary<quint8>(coding_);
            std::size_t length = first & 63;
            for (int more = (8 >> (first >> 6)) - 1; more > 0; --more)
                length = length << 8 | cursor_.binary<quint8>(coding_);
            cursor_.take(length);
        }
    }

    void readPoints() {
        const std::size_t points = count();
        const ElementType type = typeNamed(cursor_.wordInLine());
        cursor_.requireRoom(points, 3, "points");
        checkVertexCount(points);
        glm::dvec3 position(0);
        readArray(points, 3, type, [&](double number, std::size_t axis) {
            position[static_cast<int>(axis)] = number;
            if (axis == 2) addVertex(mesh_, position);
        });
    }

    VtkCells readCells() {
        const std::size_t first = count(), second = count();
        VtkCells cells;
        if (first == 0 && !ByteCursor(cursor_.rest()).word().starts_with("OFFSETS")) return cells;
        if (ByteCursor(cursor_.rest().substr(0, 64)).word() == "OFFSETS") {
            cursor_.word();
            readArray(first, 1, typeNamed(cursor_.wordInLine()), [&](double offset, std::size_t) {
                if (!(offset >= static_cast<double>(cells.offsets.back()) && offset <= static_cast<double>(second)))
                    throw damagedGeometry("its cells' offsets are out of order");
                cells.offsets.push_back(static_cast<std::size_t>(offset));
            });
            if (first > 0) cells.offsets.erase(cells.offsets.begin());
            if (const std::string_view key = nextKey(); key != "CONNECTIVITY")
                throw cursor_.unexpected(key, "CONNECTIVITY");
            readArray(second, 1, typeNamed(cursor_.wordInLine()),
                      [&](double index, std::size_t) { cells.corners.push_back(vertexIndexOf(index)); });
            return cells;
        }
        // Before version 5, each cell's count of corners comes before them.
        readArray(second, 1, ElementType::Int32, [&](double number, std::size_t) {
            if (cells.corners.size() == cells.offsets.back())
                cells.offsets.push_back(cells.offsets.back() + vertexIndexOf(number));
            else
                cells.corners.push_back(vertexIndexOf(number));
        });
        if (cells.corners.size() != cells.offsets.back()) throw damagedGeometry("its cells' lengths do not add up");
        return cells;
    }

    void addCell(VtkCellType type, std::span<const std::uint32_t> corners) {
        switch (type) {
        case VtkCellType::Vertex:
        case VtkCellType::PolyVertex: mesh_.balls.insert(mesh_.balls.end(), corners.begin(), corners.end()); break;
        case VtkCellType::Line:
        case VtkCellType::PolyLine: addPolyline(mesh_, corners); break;
        case VtkCellType::Strip:
        case VtkCellType::Pixel: addTriangleStrip(mesh_, corners); break;
        case VtkCellType::Triangle:
        case VtkCellType::Polygon:
        case VtkCellType::Quad: addPolygon(mesh_, corners); break;
        default: hasOtherCells_ = true;
        }
    }

    bool readStructure(std::string_view key) {
        static constexpr std::pair<std::string_view, VtkCellType> lists[] = {{"vertices", VtkCellType::PolyVertex},
                                                                             {"lines", VtkCellType::PolyLine},
                                                                             {"polygons", VtkCellType::Polygon},
                                                                             {"triangle_strips", VtkCellType::Strip}};
        for (const auto& [name, type] : lists) {
            if (!spellsWord(key, name)) continue;
            const VtkCells cells = readCells();
            for (std::size_t cell = 0; cell < cells.count(); ++cell) addCell(type, cells[cell]);
            return true;
        }
        if (spellsWord(key, "dataset")) {
            const std::string_view kind = cursor_.word();
            if (!spellsWord(kind, "polydata") && !spellsWord(kind, "unstructured_grid"))
                throw cursor_.unexpected(kind, "POLYDATA or UNSTRUCTURED_GRID");
        } else if (spellsWord(key, "points")) {
            readPoints();
        } else if (spellsWord(key, "cells")) {
            grid_ = readCells();
        } else if (spellsWord(key, "cell_types")) {
            if (count() != grid_.count()) throw damagedGeometry("its cells and their types differ in number");
            std::size_t cell = 0;
            readArray(grid_.count(), 1, ElementType::Int32, [&](double type, std::size_t) {
                addCell(static_cast<VtkCellType>(vertexIndexOf(type)), grid_[cell++]);
            });
            grid_ = {};
        } else {
            return false;
        }
        return true;
    }

    void readColours(std::size_t components, ElementType type, double full) {
        const bool isWanted = isOfPoints_ && mesh_.colours.empty();
        readArray(tuples_, components, type, [&](double number, std::size_t channel) {
            if (isWanted && channel == 0) mesh_.colours.emplace_back(colourByteOf(number, full));
            if (isWanted && components >= 3 && channel < 3)
                mesh_.colours.back()[static_cast<int>(channel)] = colourByteOf(number, full);
        });
    }

    /// Keeps the points' first values and their first colours.
    void readData(std::size_t tuples, std::size_t components, ElementType type) {
        const bool fits = isOfPoints_ && tuples == tuples_;
        if (fits && type == ElementType::UInt8 && (components == 3 || components == 4))
            readColours(components, type, 255);
        else if (fits && components == 1 && mesh_.values.empty())
            readArray(tuples, 1, type,
                      [&](double value, std::size_t) { mesh_.values.push_back(static_cast<float>(value)); });
        else
            skipArray(tuples, components, type);
    }

    void readField() {
        cursor_.wordInLine();
        for (std::size_t arrays = count(); arrays > 0; --arrays) {
            if (nextKey() == "NULL_ARRAY") continue;
            const std::size_t components = count(), tuples = count();
            const std::string_view type = cursor_.wordInLine();
            if (type.ends_with("string"))
                skipStrings(components * tuples);
            else
                readData(tuples, components, typeNamed(type));
        }
    }

    void readScalars() {
        cursor_.wordInLine();
        const ElementType type = typeNamed(cursor_.wordInLine());
        const std::string_view stated = cursor_.wordInLine();
        const std::size_t components = stated.empty() ? 1 : cursor_.parsed<std::uint32_t>(stated);
        if (spellsWord(ByteCursor(cursor_.rest().substr(0, 64)).word(), "lookup_table")) cursor_.word();
        readData(tuples_, components, type);
    }

    bool readAttribute(std::string_view key) {
        static constexpr std::pair<std::string_view, std::size_t> unused[] = {
            {"vectors", 3},    {"normals", 3},      {"tensors", 9},   {"tensors6", 6},
            {"global_ids", 1}, {"pedigree_ids", 1}, {"edge_flags", 1}};
        for (const auto& [name, components] : unused) {
            if (!spellsWord(key, name)) continue;
            cursor_.wordInLine();
            skipArray(tuples_, components, typeNamed(cursor_.wordInLine()));
            return true;
        }
        if (spellsWord(key, "point_data") || spellsWord(key, "cell_data")) {
            isOfPoints_ = spellsWord(key, "point_data");
            tuples_ = count();
        } else if (spellsWord(key, "scalars")) {
            readScalars();
        } else if (spellsWord(key, "field")) {
            readField();
        } else if (spellsWord(key, "color_scalars")) {
            cursor_.wordInLine();
            readColours(count(), ElementType::UInt8, coding_ == NumberCoding::Text ? 1 : 255);
        } else if (spellsWord(key, "lookup_table")) {
            cursor_.wordInLine();
            skipArray(count(), 4, ElementType::UInt8);
        } else if (spellsWord(key, "texture_coordinates")) {
            cursor_.wordInLine();
            const std::size_t components = count();
            skipArray(tuples_, components, typeNamed(cursor_.wordInLine()));
        } else {
            return false;
        }
        return true;
    }

    ByteCursor cursor_;
    NumberCoding coding_ = NumberCoding::Text;
    Geometry mesh_;
    VtkCells grid_; ///< waiting for their types
    bool hasOtherCells_ = false;
    bool isOfPoints_ = false; ///< whether the attributes that follow are
    std::size_t tuples_ = 0;  ///< in each of those
    std::size_t lastComponents_ = 0;
};

} // namespace

bool beginsVtkGeometry(const GeometryBytes& start) {
    static const QRegularExpression dataset(R"([\r\n]\s*+DATASET\s++(\w++))",
                                            QRegularExpression::CaseInsensitiveOption);
    const QString kind = dataset.match(QString::fromLatin1(start.shared().left(1024))).captured(1).toUpper();
    return kind == "POLYDATA" || kind == "UNSTRUCTURED_GRID";
}

Geometry readVtkGeometry(const GeometryBytes& file) {
    return VtkGeometryParser(file).parse();
}

} // namespace voxray
