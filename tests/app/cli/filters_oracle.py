"""Holds thresholds, percentiles, denoising and backgrounds against NumPy, SciPy and scikit-image: filters_oracle.py VOXRAY."""

import itertools
import os
import tempfile
from typing import Any

import nibabel
import numpy as np
from oracle import run
from scipy import ndimage
from skimage.filters import threshold_otsu

RANDOM = np.random.default_rng(19)
SPACING = np.array([1, 0.5, 2])
SHAPE = (37, 41, 19)


def calc(expression: str, voxels: Any, *flags: str) -> str:
    nibabel.save(nibabel.Nifti1Image(voxels, np.diag([*SPACING, 1])), "a.nii")
    return run("calc", expression, "a=a.nii", *flags)


def volume(expression: str, voxels: Any) -> Any:
    calc(expression, voxels, "-o", "out.nii")
    return np.array(nibabel.load("out.nii").dataobj)


def two_classes() -> Any:
    return np.where(RANDOM.random(SHAPE) < 0.3, RANDOM.normal(90, 14, SHAPE), RANDOM.normal(30, 9, SHAPE))


def check_otsu() -> None:
    for a in (two_classes().clip(0).astype(np.uint8), (two_classes() * 9 - 700).astype(np.int16), two_classes().astype(np.float32)):
        np.testing.assert_allclose(float(calc("otsu(a)", a)), threshold_otsu(a), rtol=1e-6)


def check_percentile() -> None:
    for kind, percent in ((np.int16, 37.3), (np.float32, 0), (np.float32, 99.9), (np.float64, 12.345), (np.float64, 100)):
        a = (two_classes() - 40).astype(kind)
        if kind != np.int16:
            a[RANDOM.random(SHAPE) < 0.1] = np.nan
        np.testing.assert_allclose(float(calc(f"percentile(a, {percent})", a)), np.nanpercentile(a.astype(float), percent), rtol=1e-13)


def check_bilateral() -> None:
    a = two_classes().astype(np.float32)
    a[RANDOM.random(SHAPE) < 0.02] = np.nan
    sigma, contrast, margin = 1.1, 20, 5
    padded = np.pad(a.astype(float), margin, mode="symmetric")
    total, weights = np.zeros(SHAPE), np.zeros(SHAPE)
    for offset in itertools.product(range(-margin, margin + 1), repeat=3):
        distance = np.linalg.norm(offset * SPACING)
        if distance <= 2 * sigma:
            other = padded[tuple(slice(margin + step, margin + step + length) for step, length in zip(offset, SHAPE))]
            weight = np.nan_to_num(np.exp(-0.5 * (distance / sigma) ** 2 - 0.5 * ((other - a) / contrast) ** 2))
            total += weight * np.nan_to_num(other)
            weights += weight
    with np.errstate(invalid="ignore"):
        np.testing.assert_allclose(volume(f"bilateral(a, {sigma}, {contrast})", a), total / weights, atol=1e-3)


def check_denoising_keeps_an_edge() -> None:
    step = np.where(np.indices(SHAPE)[0] < 18, 100.0, 200.0)
    a = (step + RANDOM.normal(0, 6, SHAPE)).astype(np.float32)
    np.testing.assert_allclose(float(calc("noise(a)", a)), 6, rtol=0.1)
    np.testing.assert_allclose(float(calc("noise(where(y < -8, 0, a))", a)), 6, rtol=0.1)
    error = volume("bilateral(a, 1.5)", a) - step
    assert error.std() < 2 and np.abs(error[17:19].mean(axis=(1, 2))).max() < 0.5


def check_background() -> None:
    a = two_classes().astype(np.float32)
    for radius in (2, 5.8):
        smooth = ndimage.gaussian_filter(a.astype(float), radius / 8 / SPACING)
        expected = ndimage.grey_opening(smooth, size=2 * np.round(radius / SPACING).astype(int) + 1)
        np.testing.assert_allclose(volume(f"background(a, {radius})", a), expected, atol=1e-3)
    flat = np.full(SHAPE, 5, np.float32)
    flat[RANDOM.random(SHAPE) < 0.1] = np.nan
    np.testing.assert_allclose(volume("background(a, 4)", flat), flat, rtol=1e-5)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    for check in (check_otsu, check_percentile, check_bilateral, check_denoising_keeps_an_edge, check_background):
        check()
