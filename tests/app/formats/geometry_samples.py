"""Writes geometry into the current folder with nibabel and gemmi, and what they read back into expected.json."""

import importlib
import json
from pathlib import Path
from typing import Any

import numpy as np

nib: Any = importlib.import_module("nibabel")  # these have no types here
gemmi: Any = importlib.import_module("gemmi")

CORNERS = np.array([[1, 2, 3], [11, 2, 3], [1, 22, 3], [1, 2, 33]], np.float32)
FACES = np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]], np.int32)
VALUES = np.array([0.5, 1.5, -2, 4], np.float32)
LABELS = np.array([1, 0, 1, 0], np.int32)
OBLIQUE = np.array([[0, -1.2, 1.6, 10], [0, 1.6, 1.2, -20], [-3, 0, 0, 30], [0, 0, 0, 1]])

expected: dict[str, Any] = {}


def expect_ras(name: str, points: Any) -> None:
    expected[name] = (np.asarray(points, float) * [-1, -1, 1]).tolist()


def write_gifti(name: str, arrays: list[Any], **more: Any) -> None:
    nib.save(nib.GiftiImage(darrays=arrays, **more), name)


def write_surfaces() -> None:
    array = nib.gifti.GiftiDataArray
    faces = array(FACES, "triangle")
    for encoding in ("ASCII", "B64BIN", "B64GZ"):
        write_gifti(encoding + ".gii", [array(CORNERS, "pointset", encoding=encoding), faces])
        expect_ras(encoding + ".gii", nib.load(encoding + ".gii").agg_data("pointset"))
    to_scanner = nib.gifti.GiftiCoordSystem(0, 1, OBLIQUE)
    write_gifti("matrix.gii", [array(CORNERS, "pointset", coordsys=to_scanner), faces])
    expect_ras("matrix.gii", nib.affines.apply_affine(OBLIQUE, CORNERS))

    scan = nib.MGHImage(np.zeros((4, 6, 8), np.uint8), OBLIQUE).header
    in_scanner = nib.affines.apply_affine(scan.get_vox2ras() @ np.linalg.inv(scan.get_vox2ras_tkr()), CORNERS)
    vectors = dict(zip("xyzc", [*scan["Mdc"], scan["Pxyz_c"]]))
    volume = {"head": [2, 0, 20], "valid": "1  # volume info valid", "filename": "orig.mgz", "volume": [4, 6, 8],
              "voxelsize": scan["delta"], **{key + "ras": vector for key, vector in vectors.items()}}
    nib.freesurfer.write_geometry("lh.sphere.reg", CORNERS, FACES, volume_info=volume)
    expect_ras("lh.sphere.reg", in_scanner)

    meta = {f"VolGeom{key.upper()}_{side}": str(part) for key in vectors for side, part in zip("RAS", vectors[key])}
    for name, space, points in (("freesurfer.gii", 0, in_scanner), ("workbench.gii", 3, CORNERS)):
        to_talairach = nib.gifti.GiftiCoordSystem(space, 3, np.eye(4) if space else np.diag([2, 2, 2, 1]))
        write_gifti(name, [array(CORNERS, "pointset", meta=meta, coordsys=to_talairach), faces])
        expect_ras(name, points)


def write_vertex_data() -> None:
    write_gifti("depth.shape.gii", [nib.gifti.GiftiDataArray(VALUES, "shape")])
    nib.freesurfer.write_morph_data("lh.thickness", VALUES)
    table = nib.gifti.GiftiLabelTable()
    for key, colour in enumerate([(0, 0.2, 1, 1), (1, 0.4, 0, 1)]):
        table.labels.append(nib.gifti.GiftiLabel(key, *colour))
        table.labels[-1].label = f"area {key}"
    write_gifti("areas.label.gii", [nib.gifti.GiftiDataArray(LABELS, "label")], labeltable=table)
    nib.freesurfer.write_annot("lh.aparc.annot", LABELS, np.array([[0, 51, 255, 0], [255, 102, 0, 0]]), ["a", "b"])


def write_tracts() -> None:
    tracts = nib.streamlines.Tractogram([CORNERS[:3], CORNERS[::-1] + 5], affine_to_rasmm=np.eye(4))
    nib.streamlines.save(tracts, "tracts.tck")
    tracts.data_per_point["fa"] = [VALUES[:3, None], VALUES[:, None]]
    tracts.data_per_streamline["weight"] = [[1.0], [2.0]]
    orders = ("RAS", "LPS", "IAR", "ASL", "SRP")
    for order in orders:
        header = {"voxel_to_rasmm": OBLIQUE, "voxel_sizes": (3, 2, 2), "dimensions": (40, 50, 60), "voxel_order": order}
        nib.streamlines.save(tracts, order + ".trk", header=header)
    for name in ["tracts.tck"] + [order + ".trk" for order in orders]:
        expect_ras(name, nib.streamlines.load(name).streamlines.get_data())


def write_models() -> None:
    """Two models of a dipeptide, whose OG has two locations, with a calcium ion and a water."""
    rows = [("A", "GLY", 1, "N", "", "N", 0, 0), ("A", "GLY", 1, "CA", "", "C", 1.2, 0.8),
            ("A", "GLY", 1, "C", "", "C", 2.4, 0), ("A", "SER", 2, "N", "", "N", 3.6, 0.7),
            ("A", "SER", 2, "CA", "", "C", 4.9, 0), ("A", "SER", 2, "CB", "", "C", 6.1, 0.9),
            ("A", "SER", 2, "OG", "A", "O", 7.3, 0.1), ("A", "SER", 2, "OG", "B", "O", 6.1, 2.3),
            ("B", "CA", 3, "CA", "", "Ca", 9.6, 0.1), ("B", "HOH", 4, "O", "", "O", 11.9, 0.1)]
    structure = gemmi.Structure()
    for number in (1, 2):
        model = structure.find_or_add_model(str(number))
        for chain_name, residue_name, place, name, location, element, x, y in rows:
            chain = model.find_chain(chain_name) or model.add_chain(chain_name)
            if len(chain) == 0 or chain[-1].seqid.num != place:
                residue = gemmi.Residue()
                residue.name, residue.seqid = residue_name, gemmi.SeqId(place, " ")
                residue.het_flag = "A" if chain_name == "A" else "H"
                chain.add_residue(residue)
            atom = gemmi.Atom()
            atom.name, atom.altloc, atom.element = name, location or "\0", gemmi.Element(element)
            atom.pos, atom.b_iso = gemmi.Position(x, y, -7 * number), 10 * place
            chain[-1].add_atom(atom)
    structure.setup_entities()
    structure.write_pdb("model.pdb")
    structure.make_mmcif_document().write_file("model.cif")
    for name in ("model.pdb", "model.cif"):
        again = gemmi.read_structure(name)
        again.remove_alternative_conformations()
        expected[name] = [site.atom.pos.tolist() for site in again[0].all()]


write_surfaces()
write_vertex_data()
write_tracts()
write_models()
Path("expected.json").write_text(json.dumps(expected))
