#include "app/formats/geometry/assembly.hpp"
#include "app/formats/geometry/byte_cursor.hpp"
#include "app/formats/geometry/geometry_readers.hpp"
#include "compute/geometry/bonds.hpp"

#include <gemmi/cif.hpp>
#include <gemmi/numb.hpp>
#include <gemmi/pdb.hpp>
#include <gemmi/resinfo.hpp>

#include <map>

// The only file that has gemmi's parsers, which are slow to compile.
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

/// gemmi's own conversion refuses the tables of prediction programs, which lack columns that we do not need.
gemmi::Model firstModelOf(gemmi::cif::Block& block, bool& hasMoreModels) {
    namespace cif = gemmi::cif;
    enum {
        X,
        Y,
        Z,
        Group,
        Symbol,
        Location,
        BFactor,
        Insertion,
        ModelNumber,
        Entity,
        Name = 10,
        Compound = 12,
        Chain = 14,
        Number = 16
    };
    cif::Table table =
        block.find("_atom_site.", {"Cartn_x", "Cartn_y", "Cartn_z", "?group_PDB", "?type_symbol", "?label_alt_id",
                                   "?B_iso_or_equiv", "?pdbx_PDB_ins_code", "?pdbx_PDB_model_num", "?label_entity_id",
                                   "?auth_atom_id", "?label_atom_id", "?auth_comp_id", "?label_comp_id",
                                   "?auth_asym_id", "?label_asym_id", "?auth_seq_id", "?label_seq_id"});
    gemmi::Model model("1");
    std::string modelNumber;
    for (const cif::Table::Row row : table) {
        const auto text = [&](int column) { return row.has2(column) ? row.str(column) : std::string(); };
        // The author's names, which papers use, come before the archive's.
        const auto name = [&](int column) { return text(row.has2(column) ? column : column + 1); };
        if (model.chains.empty()) modelNumber = text(ModelNumber);
        if (text(ModelNumber) != modelNumber) {
            hasMoreModels = true;
            continue;
        }
        if (model.chains.empty() || model.chains.back().name != name(Chain)) model.chains.emplace_back(name(Chain));
        std::vector<gemmi::Residue>& residues = model.chains.back().residues;
        const std::string digits = name(Number);
        int number = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), number);
        const gemmi::SeqId place(number, (text(Insertion) + ' ')[0]);
        if (residues.empty() || residues.back().seqid != place || residues.back().name != name(Compound)) {
            gemmi::Residue& residue = residues.emplace_back();
            residue.seqid = place;
            residue.name = name(Compound);
            residue.het_flag = text(Group) == "HETATM" ? 'H' : 'A';
            if (row.has2(Number + 1))
                residue.label_seq = number;
            else if (row.has(Number + 1) && row.has2(Entity))
                residue.entity_type = gemmi::EntityType::NonPolymer;
        }
        gemmi::Atom& atom = residues.back().atoms.emplace_back();
        atom.name = name(Name);
        atom.altloc = text(Location)[0];
        atom.element = gemmi::Element(row.has2(Symbol) ? text(Symbol) : atom.name.substr(0, 1));
        atom.pos = {cif::as_number(row[X]), cif::as_number(row[Y]), cif::as_number(row[Z])};
        atom.b_iso = row.has(BFactor) ? static_cast<float>(cif::as_number(row[BFactor])) : NAN;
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

/// With gemmi's exceptions as ours.
template <class Parse> auto parsedByGemmi(Parse parse) {
    try {
        return parse();
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& failure) {
        const std::string_view cause = failure.what();
        throw Error("the file is truncated or damaged (" +
                    std::string(cause.substr(0, std::min<std::size_t>(cause.find('\n'), 120))) +
                    "); copy or download it again");
    }
}

} // namespace

Geometry readPdb(const GeometryBytes& file) {
    bool hasMoreModels = false;
    Notices warnings;
    const std::string records = atomRecordsOf(file, hasMoreModels, warnings);
    const gemmi::Structure structure =
        parsedByGemmi([&] { return gemmi::read_pdb_from_memory(records.data(), records.size(), "model"); });
    report(file.progress, 0.7);
    Geometry model = geometryOfModel(structure.models.at(0), hasMoreModels);
    model.warnings = warnings + model.warnings;
    return model;
}

Geometry readMmcif(const GeometryBytes& file) {
    ByteCursor cursor(file.bytes);
    cursor.skipByteOrderMark();
    bool hasMoreModels = false;
    const gemmi::Model model = parsedByGemmi([&] {
        gemmi::cif::Document document = gemmi::cif::read_memory(cursor.rest().data(), cursor.rest().size(), "line");
        for (gemmi::cif::Block& block : document.blocks)
            if (block.has_tag("_atom_site.Cartn_x")) return firstModelOf(block, hasMoreModels);
        return gemmi::Model("1");
    });
    report(file.progress, 0.7);
    return geometryOfModel(model, hasMoreModels);
}

} // namespace voxray
