"""Holds calc, reformat and mesh against NumPy and SciPy, through real files: computing_oracle.py VOXRAY."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
from oracle import run
from scipy import interpolate, ndimage, sparse

RANDOM = np.random.default_rng(5)
LPS = np.diag([-1.0, -1, 1, 1])
STL = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("unused", "<u2")])
AFFINE = np.array([[0, -0.5, 0, 9], [1, 0, 0, -4], [0, 0, 2, 3], [0, 0, 0, 1]])


def save(name: str, voxels: Any) -> None:
    nibabel.save(nibabel.Nifti1Image(voxels, AFFINE), name)


def load(name: str) -> Any:
    return np.asanyarray(nibabel.load(name).dataobj)


def ply(name: str) -> tuple[Any, Any]:
    header, body = Path(name).read_bytes().split(b"end_header\n")
    count = int(header.split(b"element vertex ")[1].split()[0])
    faces = np.frombuffer(body[12 * count :], [("count", "u1"), ("corners", "<i4", 3)])
    return np.frombuffer(body[: 12 * count], "<f4").reshape(-1, 3), faces["corners"]


def check_filters() -> None:
    a = RANDOM.integers(-900, 900, (23, 19, 11)).astype(np.int16)
    save("a.nii", a)
    run("calc", "gradient(gaussian(a, 1.5)) - mean(a)", "a=a.nii", "-o", "out.nii.gz")
    smooth = ndimage.gaussian_filter(a.astype(float), 1.5 / np.array([1, 0.5, 2]))
    expected = np.linalg.norm(np.gradient(smooth, 1, 0.5, 2), axis=0) - a.mean()
    np.testing.assert_allclose(load("out.nii.gz"), expected, atol=1e-3)
    np.testing.assert_allclose(nibabel.load("out.nii.gz").affine, AFFINE)
    run("calc", "gaussian(a, 4)", "a=a.nii", "-o", "wide.nii")
    wide = ndimage.gaussian_filter(a.astype(float), 4 / np.array([1, 0.5, 2]), truncate=8)
    np.testing.assert_allclose(load("wide.nii"), wide, atol=1e-3 * np.abs(wide).max())
    np.testing.assert_allclose(float(run("calc", "std(a)", "a=a.nii")), a.std(), rtol=1e-7)


def check_complex() -> None:
    z = (RANDOM.normal(size=(6, 5, 4)) + 1j * RANDOM.normal(size=(6, 5, 4))).astype(np.complex64)
    save("z.nii", z)
    np.save("z.npy", z)
    run("calc", "fftshift(fft(conj(z)))", "z=z.nii", "-o", "out.nii")
    np.testing.assert_allclose(load("out.nii"), np.fft.fftshift(np.fft.fftn(z.conj())), atol=1e-4)
    run("calc", "z / (z + 3i)", "z=z.npy", "-o", "out.npy")
    np.testing.assert_allclose(np.load("out.npy"), z / (z + 3j), rtol=1e-5)
    np.testing.assert_allclose(complex(run("calc", "sum(z)", "z=z.npy")), z.astype(complex).sum(), rtol=1e-7)


def basis(count: int, samples: int) -> Any:
    knots = np.clip(np.arange(-3, count + 1) / (count - 3), 0, 1)
    return interpolate.BSpline(knots, np.eye(count), 3)(np.linspace(0, 1, samples))


def check_reformat() -> None:
    series = RANDOM.normal(size=(23, 19, 11, 3)).astype(np.float32)
    save("series.nii", series)
    in_voxels = RANDOM.uniform(0, 1, (4, 5, 7, 3)) * [22, 18, 10]
    control = nibabel.affines.apply_affine(LPS @ AFFINE, in_voxels)
    Path("surface.json").write_text(json.dumps({"degree": 3, "control_points": control.tolist()}))
    run("reformat", "series.nii", "--surface", "surface.json", "--size", "31x13", "-o", "flat.nii", "--mesh", "m.ply")
    weights = basis(4, 3), basis(5, 13), basis(7, 31)
    for time, places in enumerate(np.einsum("tk,vj,ui,kjic->tcuv", *weights, in_voxels)):
        expected = ndimage.map_coordinates(series[..., time], places, order=1)
        np.testing.assert_allclose(load("flat.nii")[:, :, 0, time], expected, atol=1e-4)
    last = np.einsum("vj,ui,jic->vuc", *weights[1:], control[-1])
    np.testing.assert_allclose(ply("m_0003.ply")[0], last.reshape(-1, 3), atol=1e-4)


def check_meshes() -> None:
    world = nibabel.affines.apply_affine(LPS @ AFFINE, np.moveaxis(np.indices((25, 49, 13)), 0, -1))
    centre = world[12, 24, 6]
    save("ball.nii", (20 - np.linalg.norm(world - centre, axis=-1)).astype(np.float32))
    for name in ("ball.stl", "ball.ply"):
        run("mesh", "ball.nii", "--iso-value", "10", "-o", name)
    vertices, faces = ply("ball.ply")
    np.testing.assert_allclose(np.linalg.norm(vertices - centre, axis=1), 10, atol=0.06)
    stl = np.fromfile("ball.stl", STL, offset=84)
    np.testing.assert_array_equal(stl["corners"], vertices[faces])
    assert (np.sum(stl["normal"] * (stl["corners"][:, 0] - centre), axis=1) > 0).all()
    # Joined by place, as programs read STL, it is still a sphere: V - E + F = 2.
    assert len(np.unique(vertices, axis=0)) - len(faces) / 2 == 2


def check_meshes_of_labels() -> None:
    """Two boxes that touch, a thread and a voxel, on a mirrored and uneven grid whose voxels have a volume of 1."""
    labels = np.zeros((16, 20, 8), np.uint8)
    labels[:6, :12, :5], labels[6:12, :12, :5], labels[14, :, 6], labels[3, 17, 2] = 1, 2, 3, 4
    nibabel.save(nibabel.Nifti1Image(labels, AFFINE @ np.diag([1, -1, 1, 1])), "labels.nii")
    counts = []
    for flags, voxels in (("", [1, 20, 360, 360]), ("--smooth 0", [1, 20, 360, 360]), ("--simplify 75", [1, 20, 360, 360]),
                          ("--join-labels", [1, 20, 720]), ("--only-labels 2,3", [20, 360])):
        run("mesh", "labels.nii", "--kind", "labels", *flags.split(), "-o", "labels.stl")
        corners = np.fromfile("labels.stl", STL, offset=84)["corners"].astype(float)
        faces = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)[1].reshape(-1, 3)
        edges = sparse.csr_matrix((np.ones(faces.size), (faces.ravel(), np.roll(faces, 1, axis=1).ravel())))
        assert edges.max() == 1 and (edges != edges.T).nnz == 0
        shells = sparse.csgraph.connected_components(edges)[1]
        np.testing.assert_allclose(np.sort(np.bincount(shells[faces[:, 0]], np.linalg.det(corners) / 6)), voxels, rtol=0.001)
        counts.append(len(faces))
    assert abs(counts[2] - counts[0] / 4) <= 2


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    for check in (check_filters, check_complex, check_reformat, check_meshes, check_meshes_of_labels):
        check()
