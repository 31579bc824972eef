#!/usr/bin/env python3
"""Times the object table against scikit-image and SciPy, and against a tenth of the work. See docs/performance.md.

Voxray's time is the whole process, from cached files to text. The peers' voxels are in memory, and they print nothing.
scikit-image takes each area from a mesh; SciPy has neither areas nor axes.
"""
import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from scipy import ndimage
from skimage import measure

from commands import Row, median_ms, row

LEAD = 3
GROWTH = 12  # what ten times the work may cost


def write_balls(folder: Path, count: tuple[int, int, int], pitch: int) -> tuple[Any, Any]:
    """A lattice of balls whose ids are shuffled, over noise."""
    random = np.random.default_rng(1)
    ball = np.linalg.norm(np.indices([pitch] * 3) - (pitch - 1) / 2, axis=0) < 0.45 * pitch
    labels = np.kron(random.permutation(int(np.prod(count))).reshape(count) + 1, ball).astype(np.uint32)
    values = random.integers(0, 4096, labels.shape, np.uint16)
    np.save(folder / "labels.npy", labels)
    np.save(folder / "values.npy", values)
    return labels, values


def surface(mask: Any) -> Any:
    return measure.mesh_surface_area(*measure.marching_cubes(np.pad(mask, 1), 0.5)[:2])


def by_regionprops(labels: Any, values: Any) -> Any:
    properties = ("area", "centroid", "bbox", "inertia_tensor_eigvals", "intensity_mean", "intensity_min", "intensity_max")
    return measure.regionprops_table(labels, values, properties, extra_properties=[surface])["intensity_mean"]


def by_ndimage(labels: Any, values: Any) -> Any:
    ids = np.arange(1, labels.max() + 1)
    ndimage.find_objects(labels)
    ndimage.center_of_mass(labels > 0, labels, ids)
    ndimage.minimum(values, labels, ids)
    ndimage.maximum(values, labels, ids)
    ndimage.standard_deviation(values, labels, ids)
    return ndimage.mean(values, labels, ids)


def table_ms(voxray: str, folder: Path, rounds: int) -> float:
    def run() -> None:
        with open(folder / "table.tsv", "wb") as table:
            subprocess.run([voxray, "stats", folder / "values.npy", folder / "labels.npy", "--kind", "2:labels"], check=True, stdout=table)

    return median_ms(run, rounds)


def peer_rows(voxray: str, folder: Path, rounds: int) -> list[Row]:
    """Each peer's time is divided by the lead."""
    rows = []
    for count, pitch in (((8, 8, 8), 24), ((24, 24, 24), 8)):
        labels, values = write_balls(folder, count, pitch)
        ours_ms = table_ms(voxray, folder, rounds)
        means = np.loadtxt(folder / "table.tsv", delimiter="\t", skiprows=2, usecols=6)
        for name, peer in (("regionprops", by_regionprops), ("ndimage", by_ndimage)):
            theirs: list[Any] = []
            peer_ms = median_ms(lambda: theirs.append(peer(labels, values)), 1)
            if not np.allclose(means, theirs[0]):
                sys.exit(f"{name}: the answers differ")
            rows.append(row(f"the table of {len(means):,} objects, against 1/{LEAD} of {name}", ours_ms, peer_ms / LEAD))
    return rows


def growth_rows(voxray: str, folder: Path, rounds: int) -> list[Row]:
    rows = []
    for name, small, large in (("voxels", ((10, 10, 10), 19), ((10, 10, 10), 41)), ("objects", ((10, 100, 100), 4), ((100, 100, 100), 4))):
        times = []
        for count, pitch in (small, large):
            write_balls(folder, count, pitch)
            times.append(table_ms(voxray, folder, rounds))
        rows.append(row(f"the table of ten times the {name}, against {GROWTH} × the smaller", times[1], GROWTH * times[0]))
    return rows


def all_rows(voxray: str, rounds: int = 3) -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        return peer_rows(voxray, Path(scratch), rounds) + growth_rows(voxray, Path(scratch), rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voxray", default="build/voxray")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print("| Work | Voxray, ms | Allowed, ms | Ratio |\n|---|--:|--:|--:|")
    for name, ours_ms, other_ms, ratio in all_rows(options.voxray, options.rounds):
        print(f"| {name} | {ours_ms:.0f} | {other_ms:.0f} | {ratio:.1f} |")


if __name__ == "__main__":
    main()
