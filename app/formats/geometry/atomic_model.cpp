#include "app/formats/geometry/assembly.hpp"
#include "app/formats/geometry/cif_table.hpp"
#include "app/formats/geometry/geometry_readers.hpp"
#include "app/formats/text.hpp"
#include "compute/geometry/bonds.hpp"

#include <gemmi/pdb.hpp>
#include <gemmi/resinfo.hpp>

#include <map>

// gemmi parses PDB. Its CIF parser, in Debian 12's version, does not compile as C++20 with Clang.
namespace voxray {
namespace {

std::array<char, 4> paddedName(const std::string& name) {
    std::array<char, 4> padded{};
    name.copy(padded.data(), padded.size());
    return padded;
}

/// For a file that does not say. Amino acids that are ligands come as HETATM, but so do modified ones in a chain.
bool looksLikePolymer(const gemmi::Residue& residue) {
    const gemmi::ResidueInfo info = gemmi::find_tabulated_residue(residue.name);
    if (info.is_amino_acid() || info.is_nucleic_acid()) return residue.het_flag != 'H' || !info.is_standard();
    const auto has = [&](const char* name) { return residue.find_atom(name, '*') != nullptr; };
    return (has("N") && has("CA") && has("C")) || (residue.het_flag != 'H' && has("P") && has("O3'") && has("C1'"));
}

bool belongsToPolymer(const gemmi::Residue& residue) {
    if (residue.label_seq.has_value() && residue.het_flag != 'H') return !residue.is_water();
    // Some programs write TER at each gap, after which gemmi takes all of the chain for ligands.
    const bool isLigand = residue.entity_type == gemmi::EntityType::NonPolymer && residue.het_flag == 'H';
    return !isLigand && looksLikePolymer(residue);
}

Geometry geometryOfModel(const gemmi::Model& source, bool hasMoreModels) {
    Geometry model{.kind = Geometry::Kind::Model, .unit = "Å"};
    std::map<std::string, std::uint16_t> chainNumbers;
    std::string locations;
    bool hasMoreConformers = false;
    for (const gemmi::Chain& chain : source.chains) {
        const std::uint16_t number =
            chainNumbers.emplace(chain.name, static_cast<std::uint16_t>(chainNumbers.size())).first->second;
        gemmi::SeqId place;
        char kept = 0; // the first alternative location at that place in the sequence
        for (const gemmi::Residue& residue : chain.residues) {
            if (residue.seqid != place) kept = 0;
            place = residue.seqid;
            const bool isInPolymer = belongsToPolymer(residue);
            for (const gemmi::Atom& atom : residue.atoms) {
                if (!kept) kept = atom.altloc;
                if (atom.altloc && atom.altloc != kept) {
                    hasMoreConformers = true;
                    continue;
                }
                addVertex(model, glm::dvec3(atom.pos.x, atom.pos.y, atom.pos.z));
                model.values.push_back(atom.b_iso);
                model.atoms.push_back({static_cast<std::uint8_t>(atom.element.atomic_number()), isInPolymer, number,
                                       place.num.has_value() ? place.num.value : 0, paddedName(atom.name),
                                       paddedName(residue.name), paddedName(chain.name)});
                locations += atom.altloc;
            }
        }
    }
    if (model.atoms.empty()) throw Error("it lists no atoms; open the file of the model's coordinates");
    if (hasMoreModels) model.warnings.emplace_back("only the first of its models is shown");
    if (hasMoreConformers) model.warnings.emplace_back("only the first of its alternative conformations is shown");
    model.segments = bondsOf(model, locations);
    return model;
}

/// Without the uncertainty that may follow in brackets.
double cifNumberOf(std::string_view cell) {
    return parseNumber<double>(cell.substr(0, cell.find('('))).value_or(NAN);
}

/// Only the coordinates are required, since prediction programs leave out much else.
gemmi::Model firstModelOf(CifTable& table, bool& hasMoreModels) {
    const auto x = table.column("cartn_x"), y = table.column("cartn_y"), z = table.column("cartn_z"),
               group = table.column("group_pdb"), symbol = table.column("type_symbol"),
               location = table.column("label_alt_id"), bFactor = table.column("b_iso_or_equiv"),
               insertion = table.column("pdbx_pdb_ins_code"), modelNumber = table.column("pdbx_pdb_model_num"),
               placeInPolymer = table.column("label_seq_id");
    // The author's names, which papers use, come before the archive's.
    const auto either = [&](const std::string& name) {
        return [&table, own = table.column("auth_" + name), label = table.column("label_" + name)] {
            return table.cell(table.cell(own).empty() ? label : own);
        };
    };
    const auto atomName = either("atom_id"), residueName = either("comp_id"), chainName = either("asym_id"),
               residueNumber = either("seq_id");
    const auto letterIn = [&](std::optional<std::size_t> column, char otherwise) {
        return table.cell(column).empty() ? otherwise : table.cell(column).front();
    };

    gemmi::Model model("1");
    std::string_view firstNumber;
    while (table.next()) {
        if (model.chains.empty()) firstNumber = table.cell(modelNumber);
        if (table.cell(modelNumber) != firstNumber) {
            hasMoreModels = true;
            continue;
        }
        if (model.chains.empty() || model.chains.back().name != chainName())
            model.chains.emplace_back(std::string(chainName()));
        std::vector<gemmi::Residue>& residues = model.chains.back().residues;
        const gemmi::SeqId place(parseNumber<int>(residueNumber()).value_or(0), letterIn(insertion, ' '));
        if (residues.empty() || residues.back().seqid != place || residues.back().name != residueName()) {
            gemmi::Residue& residue = residues.emplace_back();
            residue.seqid = place;
            residue.name = residueName();
            residue.het_flag = letterIn(group, 'A');
            if (const std::optional<int> number = parseNumber<int>(table.cell(placeInPolymer)))
                residue.label_seq = *number;
        }
        gemmi::Atom& atom = residues.back().atoms.emplace_back();
        atom.name = atomName();
        atom.altloc = letterIn(location, 0);
        atom.element =
            gemmi::Element(std::string(table.cell(symbol).empty() ? atomName().substr(0, 1) : table.cell(symbol)));
        atom.pos = {cifNumberOf(table.cell(x)), cifNumberOf(table.cell(y)), cifNumberOf(table.cell(z))};
        atom.b_iso = static_cast<float>(cifNumberOf(table.cell(bFactor)));
    }
    return model;
}

/// Only the records of atoms, so that a flaw in a remark does no harm. gemmi takes a garbled coordinate for 0.
std::string atomRecordsOf(const GeometryBytes& file, bool& hasMoreModels, Notices& warnings) {
    ByteCursor cursor(file.bytes, stage(file.progress, 0, 0.2));
    cursor.skipByteOrderMark();
    const bool isFromArchive = cursor.rest().starts_with("HEADER");
    std::string records;
    bool hasEnded = false;
    for (std::size_t number = 1; !cursor.isAtEnd() && !hasMoreModels; ++number) {
        const std::string_view line = cursor.line();
        const bool isAtom = line.starts_with("ATOM") || line.starts_with("HETATM");
        hasEnded |=
            line.starts_with("END") && !line.starts_with("ENDB") && !line.starts_with("ENDR") && !records.empty();
        hasMoreModels = hasEnded && isAtom;
        if (hasEnded || (!isAtom && !line.starts_with("TER"))) continue;
        if (isAtom && line.size() < 54 && cursor.isAtEnd()) throw cursor.endsEarly();
        for (std::size_t at = 30; isAtom && at < 54; at += 8) {
            const std::string_view field = line.size() < 54 ? "" : ByteCursor(line.substr(at, 8)).word();
            if (field.empty() || field.find_first_not_of("+-.0123456789") != std::string_view::npos)
                throw damagedGeometry("the atom in line " + std::to_string(number) + " has no position");
        }
        records.append(line) += '\n';
        cursor.reportProgress();
    }
    if (isFromArchive && !hasEnded) warnings.emplace_back("it has no END record, so it may be truncated");
    return records;
}

gemmi::Structure structureOfRecords(const std::string& records) {
    try {
        return gemmi::read_pdb_from_memory(records.data(), records.size(), "model");
    } catch (const std::runtime_error& failure) {
        throw damagedGeometry("gemmi says " + inQuotes(failure.what()));
    }
}

} // namespace

Geometry readPdb(const GeometryBytes& file) {
    bool hasMoreModels = false;
    Notices warnings;
    const std::string records = atomRecordsOf(file, hasMoreModels, warnings);
    const gemmi::Structure structure = structureOfRecords(records);
    report(file.progress, 0.7);
    Geometry model = geometryOfModel(structure.models.at(0), hasMoreModels);
    model.warnings = warnings + model.warnings;
    return model;
}

Geometry readMmcif(const GeometryBytes& file) {
    CifTable table(file.bytes, "_atom_site.cartn_x", stage(file.progress, 0, 0.7));
    bool hasMoreModels = false;
    const gemmi::Model model = firstModelOf(table, hasMoreModels);
    return geometryOfModel(model, hasMoreModels);
}

} // namespace voxray
