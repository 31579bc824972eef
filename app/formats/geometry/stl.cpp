#include "app/formats/geometry/assembly.hpp"
#include "app/formats/geometry/byte_cursor.hpp"
#include "app/formats/geometry/geometry_readers.hpp"

#include <bit>

namespace voxray {
namespace {

/// Gives equal positions one vertex, through a hash table with linear probing.
class VertexWelder {
public:
    VertexWelder(Geometry& geometry, std::size_t expected) : geometry_(geometry) {
        resize(std::bit_ceil(2 * expected + 64));
    }

    std::uint32_t vertexAt(glm::vec3 position) {
        position += 0.0F; // which makes -0 into 0
        std::uint32_t& slot = slotOf(position);
        if (slot != vacant) return slot;
        const std::uint32_t vertex = slot = static_cast<std::uint32_t>(geometry_.positions.size());
        addVertex(geometry_, position);
        if (2 * geometry_.positions.size() > slots_.size()) resize(2 * slots_.size());
        return vertex;
    }

private:
    static constexpr std::uint32_t vacant = ~std::uint32_t{0};

    /// By their bits, so that a NaN equals itself.
    static glm::uvec3 bitsOf(glm::vec3 position) {
        return {std::bit_cast<std::uint32_t>(position.x), std::bit_cast<std::uint32_t>(position.y),
                std::bit_cast<std::uint32_t>(position.z)};
    }

    std::uint32_t& slotOf(glm::vec3 position) {
        const glm::uvec3 bits = bitsOf(position);
        std::uint64_t hash = 0;
        for (int axis = 0; axis < 3; ++axis) hash = (std::rotl(hash, 32) ^ bits[axis]) * 0x9e3779b97f4a7c15;
        for (std::size_t at = hash >> 32;; ++at) {
            std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
            if (slot == vacant || bitsOf(geometry_.positions[slot]) == bits) return slot;
        }
    }

    void resize(std::size_t size) {
        slots_.assign(size, vacant);
        for (std::uint32_t vertex = 0; const glm::vec3& position : geometry_.positions) slotOf(position) = vertex++;
    }

    Geometry& geometry_;
    std::vector<std::uint32_t> slots_;
};

constexpr std::size_t stlCommentBytes = 80, stlHeaderBytes = 84, stlFacetBytes = 50;

/// Many binary files begin with "solid" too, but their count of facets has a zero byte or fits their length.
bool isTextStl(std::string_view bytes) {
    ByteCursor cursor(bytes);
    cursor.skipByteOrderMark();
    if (!spellsWord(cursor.word().substr(0, 5), "solid")) return false;
    if (bytes.size() < stlHeaderBytes) return true;
    const std::size_t facets = qFromLittleEndian<quint32>(bytes.data() + stlCommentBytes);
    return bytes.size() != stlHeaderBytes + facets * stlFacetBytes &&
           bytes.substr(stlCommentBytes, 256).find('\0') == std::string_view::npos;
}

/// Returns the comment.
std::string_view readTextStl(ByteCursor& cursor, Geometry& mesh) {
    while (!cursor.isAtEnd() && (cursor.rest().front() == '\r' || cursor.rest().front() == '\n')) cursor.line();
    const std::string_view comment = cursor.line();
    VertexWelder welder(mesh, 0);
    std::vector<std::uint32_t> corners;
    bool hasEnded = false;
    for (std::string_view word = cursor.word(); !word.empty(); word = cursor.word()) {
        if (spellsWord(word, "vertex")) {
            corners.push_back(welder.vertexAt({cursor.floatInLine(), cursor.floatInLine(), cursor.floatInLine()}));
            hasEnded = false;
        } else if (spellsWord(word, "endloop")) {
            if (corners.size() < 3) throw cursor.unexpected(word, "a facet's third vertex");
            addPolygon(mesh, corners);
            corners.clear();
            cursor.reportProgress();
        } else if (spellsWord(word, "endsolid") || spellsWord(word, "solid")) {
            hasEnded = word.size() > 5;
            cursor.line();
        }
    }
    if (!hasEnded) throw truncatedGeometry("it does not end with \"endsolid\"");
    return comment;
}

std::string_view readBinaryStl(ByteCursor& cursor, Geometry& mesh) {
    const std::string_view comment = cursor.take(stlCommentBytes);
    const std::size_t facets = cursor.binary<quint32>(NumberCoding::LittleEndian);
    cursor.requireRoom(facets, stlFacetBytes, "triangles");
    checkPrimitiveCount(facets);
    if (cursor.rest().size() >= (facets + 1) * stlFacetBytes)
        mesh.warnings.emplace_back("more data follow the triangles that its header counts, and are left out");
    // A closed surface has half as many vertices as triangles.
    VertexWelder welder(mesh, facets / 2);
    mesh.triangles.resize(facets);
    for (glm::uvec3& triangle : mesh.triangles) {
        std::array<float, 12> numbers{}; // a normal, and the corners
        qFromLittleEndian<float>(cursor.take(stlFacetBytes).data(), numbers.size(), numbers.data());
        for (int corner = 0, at = 3; corner < 3; ++corner, at += 3)
            triangle[corner] = welder.vertexAt({numbers[at], numbers[at + 1], numbers[at + 2]});
        cursor.reportProgress();
    }
    return comment;
}

} // namespace

Geometry readStl(const GeometryBytes& file) {
    Geometry mesh;
    ByteCursor cursor(file.bytes, file.progress);
    const std::string_view comment = isTextStl(file.bytes) ? readTextStl(cursor, mesh) : readBinaryStl(cursor, mesh);
    placeByComment(mesh, comment);
    return mesh;
}

} // namespace voxray
