#!/usr/bin/env python3
"""Times calc's segmenting functions against SciPy, scikit-image or CuPy, and against a tenth of the work.

Both sides take floats that are on the device, and leave the result there. Its sum must agree. See docs/performance.md.
"""
import argparse
import importlib
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import commands
import numpy as np
from commands import THRESHOLD, Row, row
from numpy.typing import NDArray
from scipy import ndimage
from skimage import segmentation

Voxels = NDArray[Any]
MASK = f"a > {THRESHOLD}"
GROWTH = 10
ALLOWED_GROWTH = 15  # since the larger volume leaves the caches


def timed(expressions: str, device: str, voxels: Voxels, texts: list[str]) -> list[tuple[float, float]]:
    """The milliseconds and the sum of each."""
    with tempfile.NamedTemporaryFile() as file:
        voxels.astype(np.float32).tofile(file.name)
        command = [expressions, device, file.name, *map(str, voxels.shape[::-1]), *texts]
        return [(float(line.split()[0]), float(line.split()[1])) for line in subprocess.check_output(command, text=True).splitlines()]


def peer_rows(expressions: str, device: str, head: Voxels, rounds: int) -> list[Row]:
    arrays = importlib.import_module("cupy" if device == "gpu" else "numpy")
    peer = importlib.import_module("cupyx.scipy.ndimage" if device == "gpu" else "scipy.ndimage")
    # Dither, since bytes would leave much of a watershed to how ties are broken.
    head = head - np.random.default_rng(1).random(head.shape, np.float32)
    a = arrays.asarray(head)
    ball = arrays.asarray(((np.indices([7] * 3) - 3) ** 2).sum(0) <= 9)
    peers: dict[str, Callable[[], Any]] = {
        f"label({MASK})": lambda: peer.label(a > THRESHOLD)[0],
        f"distance({MASK})": lambda: peer.distance_transform_edt(a > THRESHOLD),
        f"erode({MASK}, 3)": lambda: peer.binary_erosion(a > THRESHOLD, ball, border_value=1),
        f"fill_holes({MASK})": lambda: peer.binary_fill_holes(a > THRESHOLD)}
    if device == "cpu":  # CuPy has no watershed
        peers[f"watershed(-a, label(a > 120), {MASK})"] = lambda: segmentation.watershed(-a, peer.label(a > 120)[0], mask=a > THRESHOLD)
    rows = []
    for (text, work), (ours_ms, total) in zip(peers.items(), timed(expressions, device, head, list(peers))):
        results: list[Any] = []

        def run() -> None:
            results[:] = [work()]
            results[0][0, 0, 0].item()  # which waits for a GPU

        if device == "gpu":
            run()  # which compiles the kernels
        rows.append(row(text, ours_ms, commands.median_ms(run, rounds)))
        # Some ties remain, and CuPy need not number its labels in SciPy's order.
        tolerance = 1e-3 if "watershed" in text else math.inf if device == "gpu" and "label" in text else 1e-5
        if not math.isclose(total, float(results[0].sum(dtype=np.float64)), rel_tol=tolerance):
            sys.exit(f"{text}: the answers differ")
    return rows


def foam(side: int, sigma: float) -> Voxels:
    """Half of it is above the threshold, in shapes about 4σ thick."""
    noise = ndimage.gaussian_filter(np.random.default_rng(1).normal(size=(side,) * 3).astype(np.float32), sigma)
    voxels: Voxels = THRESHOLD + 30 * noise / noise.std()
    return voxels


def balls(side: int, count: int) -> Voxels:
    """About that many, which touch their neighbours."""
    period = side / count ** (1 / 3)
    x = ((np.arange(side, dtype=np.float32) + 0.5) / period % 1 - 0.5) ** 2
    voxels: Voxels = THRESHOLD + 200 * (0.55 - np.sqrt(x[:, None, None] + x[:, None] + x))
    return voxels


def serpentine(side: int) -> Voxels:
    """One flat corridor, with a peak at its start."""
    voxels = np.zeros((1, side, side), np.float32)
    voxels[0, ::2] = voxels[0, 1::4, -1] = voxels[0, 3::4, 0] = 100
    voxels[0, 0, 0] = 200
    return voxels


def growth_rows(expressions: str, device: str, side: int) -> list[Row]:
    texts = {"label": f"label({MASK})", "distance": f"distance({MASK})", "watershed": f"watershed(-a, label(a > 120), {MASK})",
             "split": f"split({MASK})", "thickness": f"thickness({MASK})"}
    small, long = round(side / GROWTH ** (1 / 3)), (10 if device == "cpu" else 2) * side  # a GPU walks a corridor with one thread
    pairs = {"voxels of foam": (foam(small, 3), foam(side, 3)),
             "objects": (balls(small, 2000), balls(side, 2000 * GROWTH)),
             "voxels in thicker objects": (balls(small, 8), balls(side, 8)),
             "voxels of a serpentine": (serpentine(round(long / GROWTH**0.5)), serpentine(long))}
    rows = []
    for name, volumes in pairs.items():
        before, after = (timed(expressions, device, voxels, list(texts.values())) for voxels in volumes)
        work = f"{GROWTH} times the {name}, against {ALLOWED_GROWTH} times the time"
        rows += [row(f"{function}: {work}", large[0], ALLOWED_GROWTH * little[0])
                 for function, little, large in zip(texts, before, after)]
    return rows


def read_head(templates: Path, scale: int = 1) -> Voxels:
    with tempfile.NamedTemporaryFile() as file:
        return commands.enlarge(templates / "ch2.nii.gz", scale, True, Path(file.name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("--expressions", default="build/tests/expressions")
    parser.add_argument("--templates", type=Path, default=commands.TEMPLATES, help="the folder of ch2.nii.gz")
    parser.add_argument("--side", type=int, default=256, help="of the larger volumes, in voxels; 0 leaves them out")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    rows = [each._replace(name=f"head ×{scale}: {each.name}") for scale in ((1,) if options.device == "cpu" else (1, commands.LARGE_SCALE))
            for each in peer_rows(options.expressions, options.device, read_head(options.templates, scale), options.rounds)]
    commands.print_table(rows + (growth_rows(options.expressions, options.device, options.side) if options.side else []))


if __name__ == "__main__":
    main()
