"""Holds calc's segmenting functions against SciPy and scikit-image, through real files: segmenting_oracle.py VOXRAY."""

import os
import tempfile
from typing import Any

import nibabel
import numpy as np
from oracle import run
from scipy import ndimage, spatial
from skimage import segmentation

RANDOM = np.random.default_rng(19)
EVEN = np.eye(4)
UNEVEN = np.array([[0, -0.5, 0, 9], [0.75, 0, 0, -4], [0, 0, 2, 3], [0, 0, 0, 1]])
SHEARED = np.array([[0.75, 0.25, -0.5, 9], [0, 1, 0.75, -4], [0, 0, 1.5, 3], [0, 0, 0, 1]])
SHAPE = (37, 29, 18)
FACES = ndimage.generate_binary_structure(3, 1)


def calc(expression: str, affine: Any, **inputs: Any) -> Any:
    """The axes are x, y, z and perhaps time."""
    for name, voxels in inputs.items():
        nibabel.save(nibabel.Nifti1Image(voxels.astype(np.uint8) if voxels.dtype == bool else voxels, affine), f"{name}.nii")
    run("calc", expression, *(f"{name}={name}.nii" for name in inputs), "-o", "out.nii")
    return np.array(nibabel.load("out.nii").dataobj)


def smooth_noise(sigma: float, shape: tuple[int, ...] = SHAPE) -> Any:
    noise = ndimage.gaussian_filter(RANDOM.normal(size=shape), sigma)
    return (noise / noise.std()).astype(np.float32)


def masks() -> Any:
    """A timepoint each, from specks to nearly full."""
    return np.stack([smooth_noise(sigma) > level for sigma, level in ((0, 0.6), (0, -0.8), (1, 1.5), (2, -0.5), (3, -2))], axis=-1)


def each(function: Any, *series: Any) -> Any:
    return np.stack([function(*(one[..., time] for one in series)) for time in range(series[0].shape[-1])], axis=-1)


def places(mask: Any, affine: Any) -> Any:
    return np.argwhere(mask) @ affine[:3, :3].T


def distances(mask: Any, affine: Any) -> Any:
    if affine is not SHEARED:
        return ndimage.distance_transform_edt(mask, np.linalg.norm(affine[:3, :3], axis=0))
    result = np.zeros(mask.shape)
    result[mask] = spatial.KDTree(places(~mask, affine)).query(places(mask, affine))[0]
    return result


def ball(radius: float, affine: Any) -> Any:
    inside = np.linalg.norm((np.moveaxis(np.indices((15, 15, 15)), 0, -1) - 7) @ affine[:3, :3].T, axis=-1) <= radius
    return inside[ndimage.find_objects(inside.astype(int))[0]]


def check_components() -> None:
    m = masks()
    np.testing.assert_array_equal(calc("label(m)", UNEVEN, m=m), each(lambda one: ndimage.label(one.T)[0].T, m))
    assert nibabel.load("out.nii").header.get_intent()[0] == "label"
    np.testing.assert_array_equal(calc("fill_holes(m)", UNEVEN, m=m), each(ndimage.binary_fill_holes, m))


def check_distance() -> None:
    for affine in (EVEN, UNEVEN, SHEARED):
        m = masks()
        np.testing.assert_allclose(calc("distance(m)", affine, m=m), each(lambda one: distances(one, affine), m), rtol=1e-6)


def check_morphology() -> None:
    for affine, radius in ((EVEN, 3), (UNEVEN, 2), (SHEARED, 2.2)):
        m, element = masks(), ball(radius, affine)[..., None]

        def erode(mask: Any) -> Any:
            return ndimage.binary_erosion(mask, element, border_value=1)

        def dilate(mask: Any) -> Any:
            return ndimage.binary_dilation(mask, element)

        text = "erode(m, R) + 2 * dilate(m, R) + 4 * opening(m, R) + 8 * closing(m, R)".replace("R", str(radius))
        np.testing.assert_array_equal(calc(text, affine, m=m), erode(m) + 2 * dilate(m) + 4 * dilate(erode(m)) + 8 * erode(dilate(m)))


def check_morphology_of_labels() -> None:
    m = smooth_noise(1.2) > 0.9
    labels = ndimage.label(m.T)[0].T
    for affine in (UNEVEN, SHEARED):
        grown = calc("dilate(label(m), 3)", affine, m=m)
        to_each = np.stack([distances(labels != label, affine) for label in range(1, labels.max() + 1)])
        np.testing.assert_array_equal(grown > 0, to_each.min(axis=0) <= 3)
        own = np.take_along_axis(to_each, np.maximum(grown, 1)[None] - 1, 0)[0]
        np.testing.assert_allclose(own[grown > 0], to_each.min(axis=0)[grown > 0])
        element = ball(1.6, affine)
        eroded = sum(label * ndimage.binary_erosion(grown == label, element, border_value=1) for label in np.unique(grown))
        np.testing.assert_array_equal(calc("erode(dilate(label(m), 3), 1.6)", affine, m=m), eroded)


def check_watershed() -> None:
    """Where no two heights are equal, the order of flooding leaves no choice."""
    ranks = [smooth_noise(sigma).ravel().argsort().argsort().reshape(SHAPE) for sigma in (0, 0, 1, 2, 3)]
    a = np.stack(ranks, axis=-1).astype(np.float32) - 5000
    seeds = (RANDOM.integers(1, 900, a.shape) * (RANDOM.random(a.shape) < 0.003)).astype(np.int16)
    m = masks()
    expected = each(lambda heights, markers, mask: segmentation.watershed(heights, markers, mask=mask), a, seeds, m)
    np.testing.assert_array_equal(calc("watershed(a, s, m)", UNEVEN, a=a, s=seeds, m=m), expected)

    m = smooth_noise(3, (60, 60, 40)) > -0.3
    depth = ndimage.distance_transform_edt(m)
    markers = ndimage.label(depth > 4)[0].astype(np.int16)
    differs = calc("watershed(-distance(m), s, m)", EVEN, s=markers, m=m) != segmentation.watershed(-depth, markers, mask=m)
    assert markers.max() > 5 and differs[m].mean() < 0.02, differs[m].mean()


def thickness(mask: Any, affine: Any) -> Any:
    """Paints every ball."""
    edges = np.linalg.norm(affine[:3, :3], axis=0)
    radii = distances(mask, affine)
    for axis, edge in enumerate(edges):
        runs = ndimage.label(mask, FACES * (np.indices((3, 3, 3))[np.arange(3) != axis] == 1).all(axis=0))[0]
        widths = np.bincount(runs.ravel()) * edge
        widths[runs.take([0, -1], axis)] = np.inf
        radii = np.minimum(radii, widths[runs] / 2)
    holds = spatial.distance.cdist(places(mask, affine), places(mask, affine)) < radii[mask] + edges.min() / 2 - 1e-9
    result = np.zeros(mask.shape)
    result[mask] = 2 * (holds * radii[mask]).max(axis=1)
    return result


def check_thickness() -> None:
    for affine in (EVEN, UNEVEN, SHEARED):
        m = smooth_noise(2, (21, 19, 11)) > 0
        differs = ~np.isclose(calc("thickness(m)", affine, m=m), thickness(m, affine), rtol=1e-5)
        assert differs.mean() < 0.002, differs.mean()  # a voxel that a ball just touches is left to rounding


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    for check in (check_components, check_distance, check_morphology, check_morphology_of_labels, check_watershed, check_thickness):
        check()
