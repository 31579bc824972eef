#include "compute/geometry/bonds.hpp"
#include "compute/geometry/molecule.hpp"
#include "tests/suite.hpp"

#include <glm/glm.hpp>

namespace voxray::molecule_test {

void add(Geometry& model, glm::vec3 position, const Atom& atom) {
    model.positions.push_back(position);
    model.atoms.push_back(atom);
    model.values.push_back(static_cast<float>(atom.residue));
}

/// Carbon monoxide, with a zinc ion and a water close by.
Geometry ligands() {
    Geometry model;
    add(model, {0, 0, 0}, {6, false, 0, 1, {"C"}, {"CMO"}, {"A"}});
    add(model, {1.2, 0, 0}, {8, false, 0, 1, {"O"}, {"CMO"}, {"A"}});
    add(model, {3.2, 0, 0}, {30, false, 1, 2, {"ZN"}, {"ZN"}, {"B"}});
    add(model, {-1.7, 0, 0}, {8, false, 1, 3, {"O"}, {"HOH"}, {"B"}});
    model.segments = bondsOf(model);
    return model;
}

class MoleculeTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void eachHalfOfABondHasItsOwnAtom() {
        const Geometry sticks = sticksOf(ligands());
        QCOMPARE(sticks.segments.size(), 2U);
        for (const glm::uvec2& half : sticks.segments) {
            QCOMPARE(sticks.positions[half.y].x, 0.6F);
            QCOMPARE(sticks.atoms[half.x].element, sticks.atoms[half.y].element);
        }
        QCOMPARE(sticks.balls, std::vector<std::uint32_t>({2, 3}));
        QVERIFY(sticks.radii.empty() && sticks.values.size() == sticks.positions.size());
    }

    void spheresHaveBondisRadii() {
        QCOMPARE(spheresOf(ligands()).radii, std::vector<float>({1.7F, 1.52F, 1.39F, 1.52F}));
    }

    void aLatticeHasABondOnEachEdge() {
        constexpr int side = 20;
        Geometry lattice;
        for (int at = 0; at < side * side * side; ++at)
            add(lattice, 1.5F * glm::vec3(glm::ivec3(at % side, at / side % side, at / side / side)) - 13.0F, {6});
        QCOMPARE(std::ssize(bondsOf(lattice)), 3 * side * side * (side - 1));
    }

    void alternativeLocationsAreNotBonded() {
        QVERIFY(bondsOf(ligands(), "ABAA").empty());
        QCOMPARE(bondsOf(ligands(), std::string_view("A\0AA", 4)).size(), 1U);
    }

    void theBackboneFollowsAHelixAndBreaksAtAGap() {
        constexpr float radius = 2.3F;
        Geometry model = ligands();
        for (int residue = 10; residue < 30; ++residue) {
            if (residue == 20) continue;
            const float turn = glm::radians(100.0F) * static_cast<float>(residue);
            const glm::vec3 at(radius * std::cos(turn), radius * std::sin(turn), 1.5F * static_cast<float>(residue));
            add(model, at, {6, true, 0, residue, {"CA"}, {"SEP"}, {"A"}});
            add(model, 3.0F * at, {15, true, 0, residue, {"P"}, {"SEP"}, {"A"}});
        }
        const Geometry backbone = backboneOf(model);
        QCOMPARE(backbone.segments.size(), 8U * (9 + 8) + 2);
        QCOMPARE(backbone.balls.size(), 1U); // the ion, and not the water
        QCOMPARE(backbone.atoms.size(), backbone.positions.size());
        for (std::size_t vertex = 0; vertex < backbone.positions.size(); ++vertex) {
            const int residue = backbone.atoms[vertex].residue;
            if (residue < 12 || residue > 17) continue;
            QVERIFY(std::abs(glm::length(glm::vec2(backbone.positions[vertex])) - radius) < 0.2F);
            QVERIFY(std::abs(backbone.positions[vertex].z / 1.5F - static_cast<float>(residue)) < 0.51F);
        }
    }

    void coloursAndNamesComeFromTheAtoms() {
        const Geometry model = ligands();
        QVERIFY(coloursByElement(model)[1] == glm::u8vec3(255, 13, 13));
        QVERIFY(coloursByElement(model)[2] == glm::u8vec3(125, 128, 176));
        const std::vector<glm::u8vec3> byChain = coloursByChain(model);
        QVERIFY(byChain[0] == byChain[1] && byChain[1] != byChain[2]);
        QCOMPARE(nameOfAtom({1, true, 0, 296, {'H', 'D', '1', '1'}, {"LEU"}, {"A"}}), "A/LEU 296/HD11");
    }
};

ADD_SUITE(molecule, runTests<MoleculeTest>);

} // namespace voxray::molecule_test

#include "molecule_test.moc"
