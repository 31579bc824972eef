"""Holds exported labels against other programs' readers, and RTSTRUCT against scikit-image: label_files_oracle.py VOXRAY."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import nibabel
import numpy as np
import pydicom
import zarr
from oracle import VOXRAY
from pydicom.uid import CTImageStorage, ExplicitVRLittleEndian, RTStructureSetStorage, generate_uid
from scipy.spatial.transform import Rotation
from skimage import color, measure

RANDOM = np.random.default_rng(7)
LPS = np.diag([-1.0, -1, 1, 1])
SIZE = (37, 29, 6)  # a frame's bits fill no whole bytes
TURN = Rotation.from_euler("xyz", [25, -15, 40], degrees=True).as_matrix()
GRID = nibabel.affines.from_matvec(TURN * [0.8, 1.1, 2.5], [-12, 30, 7])
TABLE = {3: ("Leber, größer", (200, 30, 90)), 17: ("Cyst <1>", (10, 220, 140))}


def run(*arguments: str, status: int = 0) -> str:
    done = subprocess.run([VOXRAY, *arguments], capture_output=True, text=True)
    assert done.returncode == status, (arguments, done.stderr)
    return done.stdout + done.stderr


def item(**attributes: Any) -> Any:
    data: Any = pydicom.Dataset()
    data.update(attributes)
    return data


def decimals(numbers: Any) -> list[str]:
    return [f"{number:.6f}" for number in np.ravel(numbers)]


def save_dicom(name: str, sop_class: str, **attributes: Any) -> Any:
    data = item(SpecificCharacterSet="ISO_IR 100", SOPClassUID=sop_class, SOPInstanceUID=generate_uid(), PatientName="Müller^Test",
                PatientID="P7", StudyInstanceUID="1.2.3", StudyDate="20200102", **attributes)
    data.file_meta = pydicom.dataset.FileMetaDataset(item(TransferSyntaxUID=ExplicitVRLittleEndian))
    data.is_little_endian, data.is_implicit_VR = True, False
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    data.save_as(name, write_like_original=False)
    return data


def world(voxels: Any) -> Any:
    return nibabel.affines.apply_affine(GRID, voxels)


def save_series(folder: str, heights: Any = range(SIZE[2]), uid: str = "1.2.3.4") -> list[Any]:
    return [save_dicom(f"{folder}/{uid}-{9 - number}.dcm", CTImageStorage, Modality="CT", SeriesInstanceUID=uid,
                       FrameOfReferenceUID="1.2.3.5", ImagePositionPatient=decimals(world([0, 0, z])),
                       ImageOrientationPatient=decimals(TURN.T[:2]), PixelSpacing=[1.1, 0.8], SliceThickness=2.5,
                       Columns=SIZE[0], Rows=SIZE[1], SamplesPerPixel=1, PhotometricInterpretation="MONOCHROME2",
                       BitsAllocated=16, BitsStored=16, HighBit=15, PixelRepresentation=0,
                       PixelData=RANDOM.integers(0, 1000, SIZE[1::-1], np.uint16).tobytes()) for number, z in enumerate(heights)]


def save_labels(name: str, voxels: Any, grid: Any = GRID) -> None:
    nibabel.save(nibabel.Nifti1Image(voxels, LPS @ grid), name + ".nii")
    Path(name + ".txt").write_text("".join(f'{value} {r} {g} {b} 1 1 1 "{text}"\n' for value, (text, (r, g, b)) in TABLE.items()))


def some_labels(size: Any = SIZE) -> Any:
    voxels = np.zeros(size, np.uint8)
    voxels[2:20, 3:15, 1:4], voxels[22:, 10:, 2:] = 3, 17
    voxels[RANDOM.random(size) < 0.01] = 17
    voxels[0, 0, 0] = 40
    return voxels


def in_bytes(fractions: Any) -> tuple[int, ...]:
    return tuple(round(255 * float(fraction)) for fraction in fractions)


def check_names_and_colours() -> None:
    labels = some_labels()
    save_labels("labels", labels)
    for name in ("out.nii.gz", "out.seg.nrrd", "out.ome.zarr"):
        run("convert", "labels.nii", "-o", name)

    nifti = nibabel.load("out.nii.gz")
    np.testing.assert_array_equal(nifti.dataobj, labels)
    rows = ElementTree.fromstring(nifti.header.extensions[0].get_content().rstrip(b"\0")).iter("Label")
    listed = {int(row.attrib["Key"]): (row.text, in_bytes(row.attrib[part] for part in ("Red", "Green", "Blue"))) for row in rows}
    assert nifti.header.get_intent()[0] == "label" and TABLE.items() <= listed.items()

    header, body = subprocess.check_output(["teem-unu", "save", "-i", "out.seg.nrrd", "-f", "nrrd", "-e", "raw"]).split(b"\n\n", 1)
    np.testing.assert_array_equal(np.frombuffer(body, np.uint8).reshape(SIZE, order="F"), labels)
    keys = dict(line.split(":=") for line in header.decode().splitlines() if ":=" in line)
    listed = {int(keys[f"Segment{n}_LabelValue"]): (keys[f"Segment{n}_Name"], in_bytes(keys[f"Segment{n}_Color"].split()))
              for n in range(3)}
    assert TABLE.items() <= listed.items()

    group = zarr.open("out.ome.zarr", "r")
    np.testing.assert_array_equal(group["0"], labels.T)
    colours = {entry["label-value"]: tuple(entry["rgba"][:3]) for entry in group.attrs["image-label"]["colors"]}
    named = group.attrs["image-label"]["properties"]
    assert {entry["label-value"]: (entry["name"], colours[entry["label-value"]]) for entry in named} == TABLE
    assert colours[40] == listed[40][1]  # which the table does not give


def files_in(folder: str) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def placed(scale: list[float], translation: list[float]) -> list[Any]:
    return [{"type": "scale", "scale": scale}, {"type": "translation", "translation": translation}]


def check_labels_in_zarr() -> None:
    image = zarr.open("cells.zarr", "w")
    levels: Any = [{"path": f"s{n}", "coordinateTransformations": placed([1, 1, 2, 0.5 * 3**n, 0.5 * 3**n], [0, 0, 8, n / 2, n / 2])}
                   for n in range(2)]
    axes = [{"name": "t", "type": "time"}, {"name": "c", "type": "channel"}]
    axes += [{"name": name, "type": "space", "unit": "millimeter"} for name in "zyx"]
    image.attrs["multiscales"] = [{"version": "0.4", "axes": axes, "datasets": levels}]
    image["s0"], image["s1"] = RANDOM.random((1, 2, 6, 29, 70)), RANDOM.random((1, 2, 6, 9, 23))
    before = files_in("cells.zarr")
    labels = some_labels((70, 29, 6))
    save_labels("nuclei", labels, nibabel.affines.from_matvec(np.diag([0.5, 0.5, 2]), [0, 0, 8]))
    assert run("convert", "nuclei.nii", "-o", "cells.zarr/labels/nuclei") == ""
    run("calc", "channel(a, 2) > 0.5", "a=cells.zarr", "-o", "cells.zarr/labels/bright")
    run("convert", "nuclei.nii", "-o", "cells.zarr/labels/nuclei")
    assert "only labels" in run("calc", "channel(a, 2)", "a=cells.zarr", "-o", "cells.zarr/labels/values", status=1)
    assert "inside the input" in run("calc", "a > 0.5", "a=cells.zarr", "-o", "cells.zarr/s0/labels.zarr", status=1)

    assert before.items() <= files_in("cells.zarr").items()
    assert image["labels"].attrs["labels"] == ["nuclei", "bright"] and len(os.listdir("cells.zarr/labels")) == 4
    written = image["labels/nuclei"]
    assert written.attrs["image-label"]["source"] == {"image": "../../"} and written.attrs["multiscales"][0]["axes"] == axes
    assert written.attrs["multiscales"][0]["datasets"] == [{**level, "path": str(n)} for n, level in enumerate(levels)]
    np.testing.assert_array_equal(written["0"], labels.T[None, None])
    np.testing.assert_array_equal(written["1"], labels.T[None, None, :, 1:27:3, 1::3])
    np.testing.assert_array_equal(image["labels/bright/0"], image["s0"][:, 1:] > 0.5)
    assert TABLE[3][0] in run("stats", "cells.zarr/labels/nuclei")

    turned = zarr.open("xyz.zarr", "w")
    turned.attrs["multiscales"] = [{"version": "0.4", "axes": axes[:1:-1], "datasets": [
        {"path": "0", "coordinateTransformations": placed([0.5, 0.5, 2], [0, 0, 8])}]}]
    turned["0"] = RANDOM.random(labels.shape)
    run("convert", "nuclei.nii", "-o", "xyz.zarr/labels/nuclei")
    np.testing.assert_array_equal(turned["labels/nuclei/0"], labels)

    # Zarr 3, of which the zarr package here knows nothing.
    Path("new.zarr/0").mkdir(parents=True)
    attributes = {"ome": {"version": "0.5", "multiscales": [{"axes": axes, "datasets": [{**levels[0], "path": "0"}]}]}}
    Path("new.zarr/zarr.json").write_text(json.dumps({"zarr_format": 3, "node_type": "group", "attributes": attributes}))
    Path("new.zarr/0/zarr.json").write_text(json.dumps({"zarr_format": 3, "node_type": "array", "shape": image["s0"].shape}))
    run("convert", "nuclei.nii", "-o", "new.zarr/labels/nuclei")
    assert json.loads(Path("new.zarr/labels/zarr.json").read_text())["attributes"] == {"ome": {"version": "0.5", "labels": ["nuclei"]}}
    assert not list(Path("new.zarr").rglob(".z*"))
    np.testing.assert_array_equal(converted("new.zarr/labels/nuclei").dataobj, labels)


def masks_of_seg(name: str, series: list[Any]) -> Any:
    """For each segment, placed by its frames' source images alone."""
    seg = pydicom.dcmread(name)
    uids = [image.SOPInstanceUID for image in series]
    assert (seg.PatientName, seg.PatientID, seg.StudyInstanceUID, seg.FrameOfReferenceUID) == ("Müller^Test", "P7", "1.2.3", "1.2.3.5")
    assert seg.ReferencedSeriesSequence[0].SeriesInstanceUID == series[0].SeriesInstanceUID != seg.SeriesInstanceUID
    assert [entry.ReferencedSOPInstanceUID for entry in seg.ReferencedSeriesSequence[0].ReferencedInstanceSequence] == uids
    shared = seg.SharedFunctionalGroupsSequence[0]
    np.testing.assert_allclose(shared.PlaneOrientationSequence[0].ImageOrientationPatient, series[0].ImageOrientationPatient, atol=1e-5)
    assert shared.PixelMeasuresSequence[0].PixelSpacing == series[0].PixelSpacing
    masks = np.zeros((len(seg.SegmentSequence), *SIZE[:2], len(series)), bool)
    for groups, pixels in zip(seg.PerFrameFunctionalGroupsSequence, seg.pixel_array, strict=True):
        z = uids.index(groups.DerivationImageSequence[0].SourceImageSequence[0].ReferencedSOPInstanceUID)
        np.testing.assert_allclose(groups.PlanePositionSequence[0].ImagePositionPatient, series[z].ImagePositionPatient)
        masks[groups.SegmentIdentificationSequence[0].ReferencedSegmentNumber - 1, :, :, z] = pixels.T
    return masks


def check_seg() -> None:
    series, labels = save_series("ct"), some_labels()
    save_labels("labels", labels)
    expected = np.array([labels == value for value in (3, 17, 40)])
    assert "--source-series" in run("convert", "labels.nii", "-o", "seg.dcm", status=2)
    assert "replace" in run("convert", "labels.nii", "--source-series", "ct", "-o", "ct/1.2.3.4-9.dcm", status=1)
    assert "another grid" not in run("convert", "labels.nii", "--source-series", "ct", "-o", "seg.dcm")
    np.testing.assert_array_equal(masks_of_seg("seg.dcm", series), expected)
    segments = pydicom.dcmread("seg.dcm").SegmentSequence
    assert [segment.SegmentLabel for segment in segments] == [TABLE[3][0], TABLE[17][0], "Label 40"]
    lab = np.array(segments[0].RecommendedDisplayCIELabValue) / 65535 * [100, 255, 255] - [0, 128, 128]
    np.testing.assert_allclose(color.lab2rgb(lab) * 255, TABLE[3][1], atol=0.5)

    # Mirrored, with other axes, and three times as fine.
    fine = nibabel.affines.from_matvec([[0, -1 / 3, 0], [1 / 3, 0, 0], [0, 0, 1]], [SIZE[0] - 2 / 3, -1 / 3, 0])
    repeated = labels.repeat(3, 0).repeat(3, 1)[::-1].swapaxes(0, 1)
    save_labels("fine", np.pad(repeated, [(0, 0), (0, 0), (0, 1)], constant_values=3), GRID @ fine)
    warnings = run("convert", "fine.nii", "--source-series", "ct", "-o", "seg.dcm")
    assert "another grid" in warnings and "reach past" in warnings
    np.testing.assert_array_equal(masks_of_seg("seg.dcm", series), expected)

    uneven = save_series("uneven", [0, 1, 2.3, 4.8])
    run("convert", "labels.nii", "--source-series", "uneven", "-o", "seg.dcm")
    np.testing.assert_array_equal(masks_of_seg("seg.dcm", uneven), expected[..., [0, 1, 2, 5]])

    run("calc", "(a > 300) + (a > 600)", "a=ct", "-o", "seg.dcm")
    np.testing.assert_array_equal(masks_of_seg("seg.dcm", series)[1].T, [image.pixel_array > 600 for image in series])
    assert "only labels" in run("convert", "ct", "-o", "seg.dcm", status=1)

    second = save_series("ct", uid="1.2.3.6")
    assert "any of 2 series" in run("convert", "labels.nii", "--source-series", "ct", "-o", "seg.dcm", status=1)
    run("convert", "labels.nii", "--source-series", "ct/1.2.3.6-9.dcm", "-o", "seg.dcm")
    masks_of_seg("seg.dcm", second)
    save_labels("far", labels, GRID @ nibabel.affines.from_matvec(np.eye(3), [500, 0, 0]))
    assert "no label lies within" in run("convert", "far.nii", "--source-series", "uneven", "-o", "seg.dcm", status=1)


def star(x: float, y: float, radius: float, points: int = 23) -> Any:
    angles = np.linspace(0, 2 * np.pi, points, endpoint=False)
    return [x, y] + radius * RANDOM.uniform(0.8, 1, (points, 1)) * np.c_[np.cos(angles), np.sin(angles)]


def inside(polygon: Any) -> Any:
    return measure.grid_points_in_poly(SIZE[:2], polygon)


def save_structures(name: str, structures: dict[int, Any], series: str = "1.2.3.4") -> None:
    """Each structure is a list of (type, z, points in pixels)."""
    def contour(kind: str, z: float, points: Any) -> Any:
        places = world(np.c_[points, [z] * len(points)])
        return item(ContourGeometricType=kind, NumberOfContourPoints=len(points), ContourData=decimals(places))

    study = item(RTReferencedSeriesSequence=[item(SeriesInstanceUID=series)])
    save_dicom(name, RTStructureSetStorage, Modality="RTSTRUCT", SeriesInstanceUID="1.2.3.9",
               ReferencedFrameOfReferenceSequence=[item(FrameOfReferenceUID="1.2.3.5", RTReferencedStudySequence=[study])],
               StructureSetROISequence=[item(ROINumber=n, ROIName=f"Rückenmark {n}", ReferencedFrameOfReferenceUID="1.2.3.5")
                                        for n in structures],
               ROIContourSequence=[item(ReferencedROINumber=n, ROIDisplayColor=[n, 128, 255],
                                        ContourSequence=[contour(*one) for one in contours])
                                   for n, contours in reversed(structures.items())])


def converted(*paths: str) -> Any:
    run("convert", *paths, "-o", "rt.nii")
    return nibabel.load("rt.nii")


def mask_of(image: Any, label: int) -> Any:
    return (np.asanyarray(image.dataobj) == label).reshape(*image.shape[:3], -1).any(axis=3)


def check_structures() -> None:
    save_series("plan")
    outer, hole, island, beside = star(14, 14, 13), star(14, 14, 7), star(14, 14, 3), star(27, 14, 8)
    keyhole = np.concatenate([outer, outer[:1], hole[:1], hole[::-1]])
    square = np.array([[30, 23], [35, 23], [35, 27], [30, 27]])
    plain, exclusive = "CLOSED_PLANAR", "CLOSEDPLANAR_XOR"
    save_structures("plan/rs.dcm", {
        2: [(plain, 0, island), (plain, 0, outer), (plain, 0, hole), (plain, 1, keyhole), (plain, 2, outer), (plain, 2, beside),
            (exclusive, 3, outer), (exclusive, 3, beside), (plain, 4, outer), (plain, 4, outer)],
        5: [(plain, z, hole) for z in range(1, 6)], 9: [(plain, 5, square)], 11: [("POINT", 2, [[3, 3]])]})
    big, small, empty = inside(outer), inside(hole), np.zeros(SIZE[:2], bool)
    expected = np.stack([big & ~small | inside(island), big & ~small, big | inside(beside), big ^ inside(beside), big, empty], axis=2)

    def check_voxels(image: Any) -> None:
        np.testing.assert_allclose(image.affine, LPS @ GRID, atol=1e-4)
        assert image.shape == (*SIZE, 1, 2)
        # A centre within a thousandth of a pixel of a contour counts as on it.
        assert (mask_of(image, 2) >= expected).all() and (mask_of(image, 2) > expected).sum() < 0.002 * expected.sum()
        assert abs(mask_of(image, 5).sum() - 5 * small.sum()) <= 5 and mask_of(image, 9).sum() == 6 * 5

    check_voxels(converted("plan/rs.dcm"))
    assert json.loads(run("info", "plan", "--json"))["segmentations"] == [os.path.realpath("plan/rs.dcm")]
    table = run("stats", "plan")
    assert "Rückenmark 9\t" in table and "left out: Rückenmark 11" in table
    run("convert", "plan/rs.dcm", "-o", "rt.seg.nrrd")
    assert b"_Color:=0.0196078431372549 0.5019607843137255 1\n" in Path("rt.seg.nrrd").read_bytes()

    os.mkdir("apart")
    shutil.move("plan/rs.dcm", "apart")
    check_voxels(converted("apart/rs.dcm", "plan"))
    run("render", "plan", "apart/rs.dcm", "--size", "16x16", "-o", "scene.png")
    for together in (["plan", "apart/rs.dcm"], ["scene.png"]):
        assert "Rückenmark 9\t9\t30\t" in run("stats", *together, "--layer", "2")

    alone = converted("apart/rs.dcm")
    area = abs(np.cross(hole, np.roll(hole, 1, axis=0)).sum()) / 2
    np.testing.assert_allclose(mask_of(alone, 5).sum() * abs(np.linalg.det(alone.affine)), 5 * area * np.linalg.det(GRID), rtol=0.01)
    centre = nibabel.affines.apply_affine(LPS @ alone.affine, np.argwhere(mask_of(alone, 9)).mean(axis=0))
    np.testing.assert_allclose(centre, world([32.5, 25, 5]), atol=0.05)

    # Thick slices fill the thin planes that a series of two spacings gets.
    heights = [0, 1, 2, 3, 4, 6, 8]
    save_series("zones", heights)
    save_structures("zones/rs.dcm", {1: [(plain, z, square) for z in heights[2:]]}, series="9.9")
    assert mask_of(converted("zones/rs.dcm"), 1).sum(axis=(0, 1)).tolist() == [0, 0] + [30] * 7


def check_damaged_structures() -> None:
    save_series("broken")
    save_structures("broken/rs.dcm", {1: [("CLOSED_PLANAR", 1, star(14, 14, 9))]})
    whole = Path("broken/rs.dcm").read_bytes()
    last = whole.rindex(b"\\")
    for contents, words in ((whole[:-300], "truncated"), (whole[: whole.index(b"\x06\x30\x39\x00")], "ends before its contours"),
                            (whole[: last + 1] + b"x" + whole[last + 2 :], "not a number"),
                            (whole.replace(b"CLOSED_PLANAR", b"OPEN_PLANAR  "), "no closed contours")):
        Path("broken/rs.dcm").write_bytes(contents)
        assert words in run("info", "broken/rs.dcm", status=1)
        assert "is left out" in run("stats", "broken")


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    os.environ["XDG_DATA_HOME"] = scratch
    for check in (check_names_and_colours, check_labels_in_zarr, check_seg, check_structures, check_damaged_structures):
        check()
