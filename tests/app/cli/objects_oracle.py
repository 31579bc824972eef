"""Holds the object table against scikit-image, SciPy and closed forms: objects_oracle.py VOXRAY."""

import csv
import json
import os
import tempfile
from typing import Any

import nibabel
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from oracle import run
from PIL import Image
from scipy import ndimage
from scipy.spatial.transform import Rotation
from skimage import measure, segmentation

RANDOM = np.random.default_rng(19)
LPS = np.diag([-1.0, -1, 1, 1])


def save(name: str, voxels: Any, lps: Any, holds_labels: bool = True) -> None:
    image = nibabel.Nifti1Image(voxels, LPS @ lps, dtype=voxels.dtype)
    image.header.set_xyzt_units("mm")
    if holds_labels:
        image.header.set_intent("label")
    nibabel.save(image, name)


def objects(*arguments: str) -> dict[str, Any]:
    """The columns of the rows that have a label."""
    table = json.loads(run("stats", *arguments, "--json"))
    rows = [row for row in table["rows"] if row["label"] is not None]
    return {column["key"]: np.array([row[column["key"]] for row in rows]) for column in table["columns"]}


def vectors(table: dict[str, Any], key: str) -> Any:
    return np.stack([table[f"{key}_{axis}"] for axis in "xyz"], axis=1)


def blobs(shape: tuple[int, ...]) -> Any:
    """Cells that touch, with gaps in their numbers."""
    smooth = ndimage.gaussian_filter(RANDOM.normal(size=shape), 2)
    return 3 * segmentation.watershed(-smooth, mask=smooth > 0.02).astype(np.uint16)


def grid(spacing: Any, turn: Any = (0, 0, 0)) -> Any:
    return nibabel.affines.from_matvec(Rotation.from_rotvec(turn).as_matrix() * spacing, (7, -30, 100))


def check_against_regionprops() -> None:
    # Enough voxels for several bands of rows, whose sums must join.
    labels, spacing = blobs((110, 90, 60)), np.array([0.5, 0.75, 2])
    channels = [RANDOM.integers(-900, 3000, labels.shape).astype(np.int16), RANDOM.normal(size=labels.shape).astype(np.float32)]
    lps = grid(spacing)
    save("labels.nii", labels, lps)
    for number, channel in enumerate(channels):
        save(f"channel{number}.nii", channel, lps, False)
    table = objects("labels.nii")
    regions = measure.regionprops(labels)
    assert len(regions) > 100
    ids = [region.label for region in regions]
    assert_array_equal(table["label"], ids)
    assert_array_equal(table["voxels"], [region.area for region in regions])
    assert_allclose(table["volume"], table["voxels"] * 0.75)
    assert_allclose(table["millilitres"], table["volume"] / 1000)
    assert_allclose(table["diameter"], [region.equivalent_diameter_area * 0.75 ** (1 / 3) for region in regions])
    assert_allclose(table["sphericity"], np.pi * table["diameter"] ** 2 / table["area"])
    assert_allclose(vectors(table, "centroid"), [region.centroid * spacing + lps[:3, 3] for region in regions], atol=1e-8)
    boxes = (np.array([region.bbox for region in regions]).reshape(-1, 2, 3) - 0.5) * spacing + lps[:3, 3]
    assert_allclose(vectors(table, "lowest"), boxes[:, 0])
    assert_allclose(vectors(table, "highest"), boxes[:, 1])
    assert_array_equal(table["touches_edge"], ~np.isin(ids, segmentation.clear_border(labels)))

    both = objects("channel0.nii", "channel1.nii", "labels.nii")
    for number, channel in enumerate(channels):
        own = both["values_of"] == f"channel{number}.nii"
        for key, peer in (("mean", ndimage.mean), ("deviation", ndimage.standard_deviation), ("minimum", ndimage.minimum),
                          ("maximum", ndimage.maximum), ("sum", ndimage.sum_labels)):
            with np.errstate(invalid="ignore"):
                assert_allclose(both[key][own], peer(channel.astype(float), labels, ids), rtol=1e-9, atol=1e-9)

    rows = list(csv.DictReader(run("stats", "labels.nii", "--ras").splitlines(), delimiter="\t"))
    assert list(rows[0])[:16] == ["Layer", "Region", "Label", "Voxels", "Volume (mm³)", "Values of", "Mean", "Deviation", "Minimum",
                                  "Maximum", "Centroid x (mm)", "Centroid y (mm)", "Centroid z (mm)", "Area (mm²)", "Diameter (mm)",
                                  "Sphericity"]
    assert_allclose([float(row["Centroid x (mm)"]) for row in rows], -table["centroid_x"])
    assert_allclose([float(row["Lowest y (mm)"]) for row in rows], -table["highest_y"])


def check_axes_on_a_turned_grid() -> None:
    labels = blobs((40, 36, 30))
    save("turned.nii", labels, grid([0.5, 1, 1.5], (0.3, -0.5, 0.9)))
    lps = LPS @ nibabel.load("turned.nii").affine
    table = objects("turned.nii")
    for row, region in enumerate(measure.regionprops(labels)):
        points = nibabel.affines.apply_affine(lps, region.coords)
        variances, directions = np.linalg.eigh(np.cov(points.T, bias=True))
        assert_allclose([table[f"{axis}_axis"][row] ** 2 for axis in ("minor", "middle", "major")], 20 * variances, atol=1e-7)
        assert_allclose(vectors(table, "centroid")[row], points.mean(axis=0), atol=1e-8)
        assert_allclose(vectors(table, "lowest")[row], points.min(axis=0) - np.abs(lps[:3, :3]).sum(axis=1) / 2, atol=1e-8)
        if variances[2] > 1.01 * variances[1] + 1e-6:
            assert_allclose(abs(vectors(table, "direction")[row] @ directions[:, 2]), 1)


def shape_table(spacing: Any, reach: float, holds: Any) -> dict[str, Any]:
    """Of a shape about a random point near the middle of a grid."""
    size = 2 * np.ceil(reach / np.array(spacing)).astype(int) + 3
    points = (np.moveaxis(np.indices(size), 0, -1) - size // 2 + RANDOM.uniform(-0.5, 0.5, 3)) * spacing
    save("shape.nii", holds(points).astype(np.uint8), grid(spacing))
    return objects("shape.nii")


def check_areas() -> None:
    for spacing, radius in (((1, 1, 1), 7), ((1, 1, 1), 30), ((0.5, 0.5, 2), 15), ((0.7, 1, 2.5), 20), ((3, 0.6, 1), 24), ((1, 1, 5), 40)):
        ball = shape_table(spacing, radius, lambda points: np.linalg.norm(points, axis=-1) < radius)
        assert_allclose(ball["area"], 4 * np.pi * radius**2, rtol=0.02)
        assert_allclose(ball["sphericity"], 1, atol=0.01)
        assert_allclose([ball["major_axis"], ball["minor_axis"], ball["diameter"]], 2 * radius, rtol=0.02)
    # Any weights would suit a ball. A flat shape shows whether the directions are covered evenly.
    eccentricity = np.sqrt(1 - (12 / 36) ** 2)
    area = 2 * np.pi * 36**2 * (1 + (1 - eccentricity**2) * np.arctanh(eccentricity) / eccentricity)
    for spacing in ((1, 1, 1), (0.5, 0.5, 2)):
        for turn in ((0, 0, 0), (0.8, 0, 0), (0, np.pi / 2, 0)):
            axes = Rotation.from_rotvec(turn).as_matrix() / [36, 36, 12]
            assert_allclose(shape_table(spacing, 36, lambda points: np.linalg.norm(points @ axes, axis=-1) < 1)["area"], area, rtol=0.03)


def check_slabs_join() -> None:
    """A ball across the slice at which a second slab is read."""
    labels = np.zeros((512, 512, 48), np.uint8)
    ball = np.linalg.norm(np.indices((25, 25, 25)) - 12, axis=0) < 11
    labels[10:35, 10:35, 20:45] = ball
    labels[50:75, 10:35, 2:27] = 2 * ball
    save("wide.nii", labels, grid([2, 2, 1]))
    table = objects("wide.nii")
    for key in ("area", "major_axis", "minor_axis"):
        assert_allclose(table[key][0], table[key][1], rtol=1e-10)


def check_timepoints() -> None:
    labels = np.stack([blobs((24, 20, 16)) for _ in range(3)], axis=-1)
    values = RANDOM.uniform(size=labels.shape).astype(np.float32)
    save("moving.nii", labels, np.eye(4))
    save("still.nii", labels[..., 0], np.eye(4))
    save("series.nii", values, np.eye(4), False)
    for name in ("moving.nii", "still.nii"):
        table = objects("series.nii", name)
        for time in range(3):
            now = labels[..., time if name == "moving.nii" else 0]
            ids, own = np.unique(now)[1:], table["timepoint"] == time + 1
            assert_array_equal(table["label"][own], ids)
            assert_allclose(table["mean"][own], [values[..., time][now == each].mean(dtype=float) for each in ids])
    assert set(objects("series.nii", "moving.nii", "--timepoint", "2")["timepoint"]) == {2}


def check_plane_figures() -> None:
    for spacing in ((0.5, 0.5, 3), (0.4, 1, 1)):
        x, y = np.meshgrid(np.arange(200) * spacing[0], np.arange(120) * spacing[1], indexing="ij")
        labels = (np.hypot(x - 18.1, y - 20.2) < 15) + 2 * (np.hypot((x - 56.1) / 20, (y - 40.2) / 12) < 1)
        save("plane.nii", labels.astype(np.uint8)[..., None], grid(np.array(spacing), (0.3, 0.1, 0.2)))
        table = objects("plane.nii")
        assert_allclose(table["area"], [np.pi * 15**2, np.pi * 20 * 12], rtol=0.01)
        assert_allclose(table["diameter"][0], 30, rtol=0.01)
        assert_allclose(table["perimeter"], [np.pi * 30, 102.108], rtol=0.02)
        assert_allclose(table["circularity"], [1, 0.909], rtol=0.04)
        assert_allclose([table["major_axis"][1], table["middle_axis"][1]], [40, 24], rtol=0.01)
        assert list(table["sphericity"]) == [None, None]


def check_more_labels_than_16_bits() -> None:
    cells = (RANDOM.permutation(300 * 250) + 1).reshape(300, 250, 1).astype(np.uint32)
    save("many.nii", cells.repeat(2, axis=2), np.eye(4))
    rows = list(csv.DictReader(run("stats", "many.nii").splitlines(), delimiter="\t"))
    assert_array_equal([int(row["Label"]) for row in rows], np.arange(cells.size) + 1)
    assert_array_equal([float(row["Centroid x (mm)"]) for row in rows], np.argsort(cells.ravel()) // 250)

    # The picture holds its scene, in which a run of labels is one row.
    flags = ("--layout", "axial", "--size", "640x640")
    run("render", "many.nii", *flags, "--labels", "1..75000,auto,false;70000..72000,#ff0000,true", "-o", "some.png")
    run("render", "some.png", "--size", "640x640", "-o", "again.png")
    picture = np.asarray(Image.open("some.png").convert("RGB")).astype(int)
    assert_array_equal(picture, np.asarray(Image.open("again.png").convert("RGB")))
    assert os.path.getsize("some.png") < 200_000
    run("render", "many.nii", *flags, "--colour", "red", "-o", "all.png")
    whole = np.asarray(Image.open("all.png").convert("RGB")).astype(int)
    assert_allclose((picture[..., 0] > picture[..., 1] + 50).sum() / (whole[..., 0] > whole[..., 1] + 50).sum(), 2001 / 75000, rtol=0.05)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ["XDG_DATA_HOME"] = folder
    for check in (check_against_regionprops, check_axes_on_a_turned_grid, check_areas, check_slabs_join, check_timepoints,
                  check_plane_figures, check_more_labels_than_16_bits):
        check()
