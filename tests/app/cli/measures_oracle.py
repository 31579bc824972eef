"""Holds measure, header and series against NumPy, SciPy, pydicom, nibabel and tifffile: measures_oracle.py VOXRAY."""

import csv
import io
import json
import os
import tempfile
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
import pydicom
import tifffile
import zarr
from oracle import refusal, run
from PIL import Image
from scipy import ndimage, special

RANDOM = np.random.default_rng(18)
# To RAS: turned, sheared and anisotropic.
AFFINE = np.array([[0, -0.5, 0.25, 9], [0.75, 0, 0.5, -4], [0, 0, 2, 3], [0, 0, 0, 1]])
TILT = np.radians(20)
COLUMN = np.array([0, np.cos(TILT), -np.sin(TILT)])
PADDING = -2000


def table(*arguments: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(run(*arguments)), delimiter="\t"))


def column(rows: list[dict[str, str]], title: str) -> Any:
    return np.array([float(row[title] or "nan") for row in rows])


def spelled(*parts: Any) -> str:
    return ",".join(repr(float(number)) for number in np.hstack(parts))


def ras(*voxel: float) -> Any:
    return AFFINE[:3] @ [*voxel, 1]


def check_values(row: dict[str, str], values: Any) -> None:
    values = values[np.isfinite(values)].astype(float)
    got = [float(row[title]) for title in ("Voxels", "Mean", "Deviation", "Minimum", "Maximum")]
    np.testing.assert_allclose(got, [values.size, values.mean(), values.std(), values.min(), values.max()], rtol=1e-9)


def write_ct(folder: str, number: int, description: str, stored: Any) -> None:
    """The table moves along z under a tilted gantry, which shears the grid."""
    Path(folder).mkdir(exist_ok=True)
    for index, pixels in enumerate(stored):
        data = pydicom.Dataset()
        data.file_meta = pydicom.dataset.FileMetaDataset()
        data.file_meta.TransferSyntaxUID = pydicom.uid.ExplicitVRLittleEndian
        data.is_little_endian, data.is_implicit_VR = True, False
        data.SpecificCharacterSet = "ISO_IR 100"
        data.SOPClassUID, data.SOPInstanceUID = pydicom.uid.CTImageStorage, f"1.2.99.{number}.{index + 1}"
        data.SeriesInstanceUID, data.SeriesNumber, data.SeriesDescription = f"1.2.99.{number}", number, description
        data.Modality, data.SeriesDate, data.SeriesTime = "CT", f"2019031{number}", "092653.5"
        data.PatientName, data.PatientID, data.PatientBirthDate = "Secret^Name", "Secret-7", "19570203"
        data.InstitutionName, data.ImageComments, data.OperatorsName = "Secret clinic", "Secret remark", "Secret^Op"
        data.private_block(0x0029, "Vendor", create=True).add_new(1, "LO", "Secret copy")
        code = pydicom.Dataset()
        code.CodeMeaning, code.PatientID = "Kidney", "Secret-8"
        data.AnatomicRegionSequence = [code]
        data.ImagePositionPatient, data.InstanceNumber = [-10, -20, 3 * index], index + 1
        data.ImageOrientationPatient = [1, 0, 0, *(f"{part:.12f}" for part in COLUMN)]
        data.PixelSpacing, data.GantryDetectorTilt, data.KVP = [0.75, 0.5], 20, 120
        data.Rows, data.Columns = pixels.shape
        data.SamplesPerPixel, data.PhotometricInterpretation = 1, "MONOCHROME2"
        data.BitsAllocated, data.BitsStored, data.HighBit, data.PixelRepresentation = 16, 16, 15, 1
        data.RescaleSlope, data.RescaleIntercept = 1, -1024
        data.add_new(0x00280120, "SS", PADDING)
        data.PixelData = pixels.astype("<i2").tobytes()
        data.save_as(f"{folder}/{number}-{index}.dcm", write_like_original=False)


def check_tilted_ct() -> None:
    stored = RANDOM.integers(0, 2000, (5, 40, 48))
    stored[:, :, :9] = PADDING
    write_ct("ct", 1, "Schädel, 3 mm", stored)
    data = pydicom.dcmread("ct/1-3.dcm")
    hounsfield = np.where(data.pixel_array == PADDING, np.nan, data.pixel_array - 1024.0)
    down, across = np.mgrid[:40, :48] * np.array([0.75, 0.5])[:, None, None]

    def at(x: float, y: float) -> Any:
        return np.array(data.ImagePositionPatient, float) + [x, 0, 0] + y * COLUMN

    normal = np.cross([1, 0, 0], COLUMN)
    # The circle takes in padding, and the rectangle leaves the picture.
    ell = [(5.1, 2.1), (20.1, 2.1), (20.1, 8.1), (11.1, 8.1), (11.1, 22.1), (5.1, 22.1)]
    rows = table(
        *("measure", "ct", "--circle", "=A1=" + spelled(at(7.1, 15.2), 6.3, normal)),
        *("--rectangle", spelled(at(20.1, 10.1), 12, 7, normal), "--point", spelled(at(10.1, 15.2))),
        *("--freehand", spelled(*(at(*corner) for corner in ell))),
    )
    check_values(rows[0], hounsfield[np.hypot(across - 7.1, down - 15.2) < 6.3])
    check_values(rows[1], hounsfield[(abs(across - 20.1) < 6) & (abs(down - 10.1) < 3.5)])
    arms = ((across < 20.1) & (down < 8.1)) | ((across < 11.1) & (down < 22.1))
    check_values(rows[2], hounsfield[(across > 5.1) & (down > 2.1) & arms])
    check_values(rows[3], hounsfield[20, 20:21])
    np.testing.assert_allclose(column(rows, "Area (mm²)"), [np.pi * 6.3**2, 84, 15 * 6 + 6 * 14, np.nan])
    np.testing.assert_allclose(column(rows, "Length (mm)"), [2 * np.pi * 6.3, 38, 70, np.nan])
    assert (rows[0]["Name"], rows[0]["Unit of values"], rows[0]["Axes"]) == ("'=A1", "HU", "LPS")

    run("measure", "ct", "--point", 'a, "b"=' + spelled(at(1, 1)), "-o", "table.csv")
    (padded,) = csv.DictReader(io.StringIO(Path("table.csv").read_text(encoding="utf-8")))
    assert (padded["Name"], padded["Voxels"], padded["Mean"]) == ("a, ''b''", "0", "")


def check_grids() -> None:
    voxels = RANDOM.normal(1e6, 3, (60, 70, 24))
    voxels[RANDOM.random(voxels.shape) < 0.05] = np.nan
    nibabel.save(nibabel.Nifti1Image(voxels, AFFINE), "noise.nii")

    # A plane along each pair of axes, with its corners on voxel centres, which count.
    boxes: list[Any] = [np.s_[3:21, 5:31, 7], np.s_[3:21, 9, 2:12], np.s_[11, 5:31, 2:12]]
    corners: list[list[tuple[int, int, int]]] = [
        [(3, 5, 7), (20, 5, 7), (20, 30, 7), (3, 30, 7)],
        [(3, 9, 2), (20, 9, 2), (20, 9, 11), (3, 9, 11)],
        [(11, 5, 2), (11, 30, 2), (11, 30, 11), (11, 5, 11)],
    ]
    flags = [word for outline in corners for word in ("--freehand", spelled(*(ras(*one) for one in outline)))]
    for limit in ("1G", "256K"):
        for row, box in zip(table("measure", "noise.nii", "--ras", *flags, "--memory-limit", limit), boxes, strict=True):
            check_values(row, voxels[box])

    # An outline that crosses itself encloses two triangles.
    (bow,) = table("measure", "noise.nii", "--freehand", "0,0,5;4,2,5;4,0,5;0,2,5")
    np.testing.assert_allclose(float(bow["Area (mm²)"]), 4)

    # Over a disc of radius r, a ramp of slope g has the value of its centre as its mean, and deviates by g r / 2.
    grid = np.tensordot(AFFINE[:3, :3], np.indices(voxels.shape), 1) + AFFINE[:3, 3, None, None, None]
    gradient, normal, centre = np.array([2.0, -1, 0.5]), np.array([2, 3, 6]) / 7, ras(30.2, 35.1, 11.6)
    nibabel.save(nibabel.Nifti1Image(np.tensordot(gradient, grid, 1), AFFINE), "ramp.nii")
    ramp, noise = table("measure", "ramp.nii", "noise.nii", "--ras", "--circle", spelled(centre, 12, normal))
    slope = np.linalg.norm(gradient - normal * (gradient @ normal))
    np.testing.assert_allclose(float(ramp["Mean"]), gradient @ centre, atol=0.1)
    np.testing.assert_allclose(float(ramp["Deviation"]), slope * 12 / 2, rtol=0.01)
    np.testing.assert_allclose([float(ramp[f"{axis} (mm)"]) for axis in "XYZ"], centre)
    assert (ramp["Axes"], noise["Values of"]) == ("RAS", "noise.nii")

    # A layer is measured where it is put, and --ras holds for that too. Without it, flags are LPS.
    (moved,) = table("measure", "ramp.nii", "--ras", "--move", "1,2,3", "--point", spelled(ras(9, 8, 7) + [1, 2, 3]))
    (plain,) = table("measure", "ramp.nii", "--point", spelled(ras(9, 8, 7) * [-1, -1, 1]))
    np.testing.assert_allclose(column([moved, plain], "Mean"), gradient @ ras(9, 8, 7))

    atlas = np.zeros(voxels.shape, np.uint8)
    atlas[5:20, 5:20, 5:20] = 7
    nibabel.save(nibabel.Nifti1Image(atlas, AFFINE), "atlas.nii")
    points = ("--point", spelled(ras(5, 5, 5)), "--point", spelled(ras(4, 5, 5)), "--point", spelled(ras(-1, 5, 5)))
    assert [row["Label"] for row in table("measure", "atlas.nii", "--kind", "labels", "--ras", *points)] == ["7", "0", ""]

    start, end = np.array([2.3, 4.1, 1.2]), np.array([55.5, 60.2, 21.7])
    line = ("noise.nii", "--ras", "--line", spelled(ras(*start), ras(*end)))
    profile = table("measure", *line, "--plot", "profile")
    shares = column(profile, "Distance (mm)") / np.linalg.norm(ras(*end) - ras(*start))
    assert len(profile) > np.linalg.norm(end - start) and shares[0] == 0 and abs(shares[-1] - 1) < 1e-9
    wanted = ndimage.map_coordinates(voxels, (start + np.outer(shares, end - start)).T, order=1)
    np.testing.assert_allclose(column(profile, "noise.nii") - 1e6, wanted - 1e6, atol=1e-6)
    along = table("measure", "noise.nii", "--ras", "--line", spelled(ras(-2, 4, 5), ras(59, 4, 5)), "--plot", "profile")
    np.testing.assert_allclose(column(along, "noise.nii"), [np.nan, np.nan, *voxels[:, 4, 5]], rtol=1e-13)

    # A circle that is stretched is an ellipse.
    (ellipse,) = table("measure", "noise.nii", "--measures", "circle,0,0,5,3,0,5,0,2,5")
    np.testing.assert_allclose(float(ellipse["Length (mm)"]), 12 * special.ellipe(1 - 4 / 9))
    line_row, angle = table("measure", "noise.nii", "--measures", "0,0,0,3,4,0;1,0,0,0,0,0,1,1,0")
    assert (line_row["Length (mm)"], angle["Angle (°)"]) == ("5", "45")

    assert "one plane" in refusal("measure", "noise.nii", "--freehand", "0,0,0;9,0,0;9,9,5;0,9,0")
    assert "--circle" in refusal("measure", "noise.nii", "--circle", "0,0,0,-1")
    assert "nothing to measure" in refusal("measure", "noise.nii")
    assert "--of" in refusal("measure", *line, "--line", "0,0,0,1,1,1", "--plot", "profile")
    assert "timepoints" in refusal("measure", "noise.nii", "--point", "0,0,0", "--plot", "time")


def check_time_courses() -> None:
    cells = RANDOM.integers(0, 4000, (9, 3, 2, 16, 20), np.uint16)
    channels: dict[str, Any] = {"Name": ["DAPI", "GFP"], "Color": [0x0000FFFF, 0x00FF00FF]}
    metadata = {"axes": "TZCYX", "TimeIncrement": 2.5, "Channel": channels}
    tifffile.imwrite("cells.ome.tif", cells, metadata=metadata)
    marks = ("cells.ome.tif", "--rectangle", "soma=6,5,1,5,3,0,0,1", "--point", "tip=2,3,2", "--plot", "time")
    rows = table("measure", *marks)
    np.testing.assert_allclose(column(rows, "Time (s)"), 2.5 * np.arange(9))
    for channel, name in enumerate(channels["Name"]):
        np.testing.assert_allclose(column(rows, f"soma, {name}"), cells[:, 1, channel, 4:7, 4:9].mean(axis=(1, 2)))
        np.testing.assert_allclose(column(rows, f"tip, {name}"), cells[:, 2, channel, 3, 2])

    # Each channel's curve has its colour, and is highest where its values are.
    run("measure", *marks, "--of", "2", "--size", "640x400", "-o", "plot.png")
    red, green, blue = np.moveaxis(np.asarray(Image.open("plot.png").convert("RGB"), int)[56:], 2, 0)
    for channel, drawn in enumerate([blue - np.maximum(red, green) > 100, green - np.maximum(red, blue) > 100]):
        down, across = np.nonzero(drawn)
        peak = 8 * (across[down.argmin()] - across.min()) / np.ptp(across)
        assert round(peak) == cells[:, 2, channel, 3, 2].argmax(), (channel, peak)
    run("measure", *marks, "-o", "plot.pdf")
    assert Path("plot.pdf").read_bytes().startswith(b"%PDF")


def fields(*arguments: str) -> dict[str, Any]:
    return {field["name"]: field["value"] for field in json.loads(run("header", "--json", *arguments))["fields"]}


def check_headers() -> None:
    shown = run("header", "ct")
    assert "Secret" not in shown and "1957" not in shown and "1.2.99" not in shown, shown
    assert "Secret" not in run("header", "ct", "--json") and not run("header", "ct", "--find", "secret")
    assert run("header", "ct", "--show-patient").count("Secret") == 7
    assert fields("ct", "--find", "gantry TILT") == {"Gantry Detector Tilt": "20.0"}
    assert fields("ct", "--find", "0018,0060") == {"KVP": "120.0"}
    assert fields("ct", "--find", "kidney") == {"Anatomic Region Sequence": "1 item", "Code Meaning": "Kidney"}
    assert fields("ct", "--find", "SeriesDescription") == {"Series Description": "Schädel, 3 mm"}
    assert fields("ct", "--file", "4")["Instance Number"] == "4"

    report = pydicom.dcmread("ct/1-0.dcm")
    del report.PixelData
    report.save_as("report.dcm")
    assert fields("report.dcm")["Modality"] == "CT"

    voxels = np.zeros((4, 5, 6), np.int16)
    kinds = {"one.nii.gz": nibabel.Nifti1Image, "two.nii": nibabel.Nifti2Image, "old.img": nibabel.AnalyzeImage}
    for name, kind in kinds.items():
        image = kind(voxels, AFFINE, kind.header_class(endianness=">"))
        image.header["descrip"], image.header["cal_max"] = b"TE=30", 7.5
        if kind is nibabel.AnalyzeImage:
            image.header["patient_id"], image.header["smin"] = b"Secret", -5
        nibabel.save(image, name)
        with nibabel.openers.ImageOpener(name.replace(".img", ".hdr")) as file:
            header, listed = kind.header_class.from_fileobj(file), fields(name)
        assert fields(name, "--show-patient")["descrip"] == "TE=30"
        assert listed["aux_file"] is None and "TE=30" not in str(listed) and "Secret" not in str(listed)
        for key in set(header.keys()) & set(listed):
            if header[key].dtype.kind in "if":
                numbers = [float(part) for part in listed[key].split(" (")[0].split(", ")]
                np.testing.assert_allclose(numbers, header[key].ravel(), rtol=1e-6, err_msg=key)
        assert len(listed) > 33
    nibabel.save(nibabel.MGHImage(voxels, np.diag([2.0, 3, 4, 1])), "brain.mgz")
    assert fields("brain.mgz")["spacing"] == "2, 3, 4"

    listed = fields("cells.ome.tif")
    assert (listed["ImageWidth"], listed["TimeIncrement"], listed["SizeT"]) == ("20", "2.5", "9")
    info = "0010,0010  Name: Secret\nExposure = 20 ms"
    tifffile.imwrite("plain.tif", voxels, description=info, extratags=[(315, "s", 0, "Secret")], metadata=None)
    assert fields("plain.tif")["Exposure"] == "20 ms" and "Secret" not in run("header", "plain.tif")
    head = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 4 2 2\nencoding: raw\nDICOM_0010_0010:=Secret\nb-value:=900\n\n"
    Path("small.nrrd").write_text(head + "voxels: all text", encoding="ascii")
    assert list(fields("small.nrrd").items())[-2:] == [("DICOM_0010_0010", None), ("b-value", "900")]
    Path("pair.raw").write_bytes(bytes(8))
    Path("pair.mhd").write_text("NDims = 3\nDimSize = 2 2 2\nElementType = MET_UCHAR\nElementDataFile = pair.raw\n")
    assert fields("pair.raw")["DimSize"] == "2 2 2"
    zarr.array(voxels, store="plain.zarr").attrs.update(stain="DAPI", patient={"born": "Secret"})
    assert fields("plain.zarr")["stain"] == "DAPI" and "Secret" not in run("header", "plain.zarr")
    np.save("plain.npy", voxels)
    assert fields("plain.npy")["shape"] == "(4, 5, 6)"


def check_series() -> None:
    assert [row["Date"] for row in table("series", "ct")] == ["2019-03-11 09:26"]
    write_ct("ct", 2, "Bone", RANDOM.integers(0, 2000, (7, 8, 8)))
    rows = table("series", "ct")
    assert [(row["Description"], row["Date"][:10]) for row in rows] == [
        ("Bone", "2019-03-12"),
        ("Schädel, 3 mm", "2019-03-11"),
    ]
    assert fields("ct", "--series", rows[1]["Series"])["Rows"] == "40"


def check_pictures() -> None:
    """Names are drawn, but stay out of the scene. The shapes come back, and so do the names on this machine."""
    marks = ("--circle", "Secret liver=0,0,9,4,0,0,1", "--text", "Secret; words=5,5,9", "--arrow", "0,9,9,4,4,9")
    before = table("measure", "ramp.nii", *marks)
    run("render", "ramp.nii", *marks, "--layout", "axial", "--crosshair", "0,0,9", "--size", "200x200", "-o", "cut.png")
    scene = "".join(Image.open("cut.png").text.values())
    assert "circle" in scene and "Secret" not in scene
    assert table("measure", "cut.png") == before

    # With --ras, x and y of all that lies in the world change their signs.
    flags = ("--crosshair", "1,2,3", "--clip", "1,2,3,0,1,0", "--slice-tilt", "4,5,6", "--mosaic-span", "-3,8")
    mosaic = ("--mosaic-plane", "sagittal", "--layout", "axial", "--size", "32x32")
    run("render", "ramp.nii", "--ras", *flags, *mosaic, "-o", "ras.png")
    keys = json.loads("".join(Image.open("ras.png").text.values()))
    wanted = [[-1, -2, 3], [[-1, -2, 3, 0, -1, 0]], [-4, -5, 6], [3, -8]]
    assert [keys[flag[2:]] for flag in flags[::2]] == wanted, keys


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    os.environ["XDG_DATA_HOME"] = scratch
    check_tilted_ct()
    check_grids()
    check_time_courses()
    check_headers()
    check_series()
    check_pictures()
