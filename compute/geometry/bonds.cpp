#include "compute/geometry/bonds.hpp"

#include <gemmi/elem.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <bit>

namespace voxray {
namespace {

constexpr float bondTolerance = 0.4F, shortestBond = 0.4F;

/// A hashed grid of cells, each with a list of its atoms, the newest first.
class AtomGrid {
public:
    static constexpr std::uint32_t none = ~std::uint32_t{0};

    AtomGrid(std::size_t atoms, float edge) : edge_(edge), firsts_(std::bit_ceil(2 * atoms + 1), none) {}

    /// Atoms are numbered in the order in which they are added.
    void add(glm::vec3 position) {
        cells_.push_back(cellOf(position));
        std::uint32_t& first = firsts_[bucketOf(cells_.back())];
        nexts_.push_back(first);
        first = static_cast<std::uint32_t>(cells_.size() - 1);
    }

    template <class Visit> void forEachNear(glm::vec3 position, Visit visit) const {
        // Far more than matter has. It keeps the time linear where a file puts all atoms in one place.
        constexpr int mostInCell = 96;
        const glm::ivec3 centre = cellOf(position);
        for (int neighbour = 0; neighbour < 27; ++neighbour) {
            const glm::ivec3 cell = centre + glm::ivec3(neighbour % 3, neighbour / 3 % 3, neighbour / 9) - 1;
            std::uint32_t atom = firsts_[bucketOf(cell)];
            for (int seen = 0; atom != none && seen < mostInCell; ++seen, atom = nexts_[atom])
                if (cells_[atom] == cell) visit(atom);
        }
    }

private:
    glm::ivec3 cellOf(glm::vec3 position) const {
        const auto along = [&](float at) { return std::abs(at) < 1e8F ? static_cast<int>(std::floor(at / edge_)) : 0; };
        return {along(position.x), along(position.y), along(position.z)};
    }

    std::size_t bucketOf(glm::uvec3 cell) const {
        return (cell.x + cell.y * 19'349'663U + cell.z * 83'492'791U) & (firsts_.size() - 1);
    }

    float edge_;
    std::vector<std::uint32_t> firsts_, nexts_;
    std::vector<glm::ivec3> cells_;
};

bool mayBeBonded(const Atom& a, const Atom& b) {
    if (a.element == 1 && b.element == 1) return false;
    const auto keepsToItself = [](const Atom& atom) {
        return gemmi::Element(atom.element).is_metal() || isInWater(atom);
    };
    return shareResidue(a, b) || (!keepsToItself(a) && !keepsToItself(b));
}

} // namespace

bool isInWater(const Atom& atom) {
    using Name = std::array<char, 4>;
    static constexpr Name names[] = {{"HOH"}, {"DOD"}, {"WAT"}, {"H2O"}, {"SOL"}, {"TIP"}};
    return std::ranges::find(names, atom.residueName) != std::end(names);
}

bool shareResidue(const Atom& a, const Atom& b) {
    return a.chain == b.chain && a.residue == b.residue && a.residueName == b.residueName;
}

std::vector<glm::uvec2> bondsOf(const Geometry& model, std::string_view locations) {
    std::vector<float> radii(model.atoms.size());
    std::ranges::transform(model.atoms, radii.begin(),
                           [](const Atom& atom) { return gemmi::Element(atom.element).covalent_r(); });
    if (radii.empty()) return {};
    AtomGrid grid(radii.size(), 2 * std::ranges::max(radii) + bondTolerance);
    std::vector<glm::uvec2> bonds;
    for (std::uint32_t atom = 0; atom < radii.size(); ++atom) {
        int room = 12; // no atom has more neighbours
        grid.forEachNear(model.positions[atom], [&](std::uint32_t other) {
            const glm::vec3 step = model.positions[atom] - model.positions[other];
            const float squared = glm::dot(step, step), longest = radii[atom] + radii[other] + bondTolerance;
            if (!(squared < longest * longest && squared > shortestBond * shortestBond)) return;
            if (!locations.empty() && locations[atom] && locations[other] && locations[atom] != locations[other])
                return;
            if (mayBeBonded(model.atoms[atom], model.atoms[other]) && room-- > 0) bonds.emplace_back(other, atom);
        });
        grid.add(model.positions[atom]);
    }
    return bonds;
}

} // namespace voxray
