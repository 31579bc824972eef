#!/usr/bin/env python3
"""Times whole commands, and filters against SciPy or CuPy, on a head and on the same enlarged. See docs/performance.md.

Commands are whole processes, from cached files to written ones. Filters work on floats that are on the device, and
end in a sum, which must agree with the peer's. The peer's time leaves the sum out.
"""
import argparse
import gzip
import importlib
import math
import os
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

TEMPLATES = Path("/usr/share/mricron/templates")
LARGE_SCALE = 3
TARGETS_MS = {"turntable": 1500, "stats": 1000, "mesh": 1500}  # for the large head, on a GPU and 16 cores
WIDTHS = (1, 2, 8, 64)
THRESHOLD = 60


class Row(NamedTuple):
    name: str
    ours_ms: float
    other_ms: float | None  # the peer's, or the target
    ratio: float | None  # how many times as long that is


def row(name: str, ours_ms: float, other_ms: float | None) -> Row:
    return Row(name, ours_ms, other_ms, other_ms / ours_ms if other_ms else None)


def enlarge(template: Path, scale: int, is_smooth: bool, path: Path) -> NDArray[np.uint8]:
    """Writes a NIfTI file of bytes, with each voxel divided along each axis, and returns its voxels."""
    data = gzip.decompress(template.read_bytes())
    x, y, z = struct.unpack_from("<3h", data, 42)
    voxels = np.frombuffer(data[-x * y * z :], np.uint8).reshape(z, y, x).astype(np.float32)
    for axis in (2, 1, 0):
        last = voxels.shape[axis] - 1
        at = np.clip((np.arange((last + 1) * scale) + 0.5) / scale - 0.5, 0, last)
        low = (at if is_smooth else np.rint(at)).astype(int)
        enlarged = voxels.take(low, axis)
        if is_smooth:
            weight = (at - low).astype(np.float32).reshape([-1 if each == axis else 1 for each in range(3)])
            enlarged += (voxels.take(np.minimum(low + 1, last), axis) - enlarged) * weight
        voxels = enlarged
    header = bytearray(data[:348] + bytes(4))
    sform = np.array(struct.unpack_from("<12f", header, 280)).reshape(3, 4)
    sform[:, 3] += sform[:, :3].sum(1) * (0.5 / scale - 0.5)
    sform[:, :3] /= scale
    struct.pack_into("<3h", header, 42, x * scale, y * scale, z * scale)
    struct.pack_into("<3f", header, 80, *np.linalg.norm(sform[:, :3], axis=0))
    struct.pack_into("<f", header, 108, len(header))
    struct.pack_into("<12f", header, 280, *sform.ravel())
    rounded: NDArray[np.uint8] = np.rint(voxels).astype(np.uint8)
    path.write_bytes(bytes(header) + rounded.tobytes())
    return rounded


def median_ms(work: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def command_rows(voxray: str, device: str, folder: Path, has_targets: bool, rounds: int) -> list[Row]:
    head, atlas = str(folder / "head.nii"), str(folder / "atlas.nii")
    size, frames = ("1920x1080", 60) if device == "gpu" else ("1024x768", 12)
    commands = {"turntable": ["render", head, "--device", device, "--size", size, "--movie", "turntable",
                              "--frames", str(frames), "-o", str(folder / "turn.png")],
                "stats": ["stats", head, atlas],
                "mesh": ["mesh", head, "-o", str(folder / "head.stl")]}
    rows = []
    for name, arguments in commands.items():
        def run() -> None:
            subprocess.run([voxray, *arguments], check=True, stdout=subprocess.DEVNULL,
                           env={**os.environ, "XDG_DATA_HOME": str(folder)})

        run()  # which compiles the kernels
        rows.append(row(name, median_ms(run, rounds), TARGETS_MS[name] if has_targets else None))
    return rows


def label_mesh_rows(voxray: str, folder: Path, atlas: NDArray[np.uint8], rounds: int) -> list[Row]:
    """The peer marches cubes around each label and smooths as many times. It keeps no volume, and reads and writes no file."""
    ndimage, sparse, skimage = map(importlib.import_module, ("scipy.ndimage", "scipy.sparse", "skimage.measure"))

    def peer() -> None:
        for label, box in enumerate(ndimage.find_objects(atlas), 1):
            vertices, faces = skimage.marching_cubes(np.pad(atlas[box] == label, 1), 0.5)[:2]
            edges = sparse.csr_matrix((np.ones(faces.size, np.float32), (faces.ravel(), np.roll(faces, 1, axis=1).ravel())))
            laplacian = sparse.eye(len(vertices), dtype=np.float32) - sparse.diags(1 / np.ravel(edges.sum(1))) @ edges
            for _ in range(40):
                vertices -= 0.4 * (laplacian @ (laplacian @ vertices))

    def mesh(*flags: str) -> float:
        command = [voxray, "mesh", str(folder / "atlas.nii"), *flags, "-o", str(folder / "atlas.ply")]
        return median_ms(lambda: subprocess.run(command, check=True), rounds)

    return [row("mesh of labels", mesh(), median_ms(peer, 1)), row("mesh of labels, simplified by 90%", mesh("--simplify", "90"), None)]


def filter_rows(expressions: str, device: str, folder: Path, head: NDArray[np.uint8], rounds: int) -> list[Row]:
    arrays = importlib.import_module("cupy" if device == "gpu" else "numpy")
    ndimage = importlib.import_module("cupyx.scipy.ndimage" if device == "gpu" else "scipy.ndimage")
    floats = head.astype(np.float32)
    floats.tofile(folder / "head.raw")
    a = arrays.asarray(floats)

    def gaussian(sigma: int) -> Callable[[], Any]:
        return lambda: ndimage.gaussian_filter(a, sigma)

    def median(radius: int) -> Callable[[], Any]:
        ball = arrays.asarray(((np.indices([2 * radius + 1] * 3) - radius) ** 2).sum(0) <= radius**2)
        return lambda: ndimage.median_filter(a, footprint=ball)

    def component_sizes() -> Any:
        labels = ndimage.label(a > THRESHOLD)[0]
        sizes = arrays.bincount(labels.ravel())
        sizes[0] = 0
        return sizes[labels]

    def background(radius: int) -> Callable[[], Any]:
        return lambda: ndimage.grey_opening(ndimage.gaussian_filter(a, radius / 8), size=2 * radius + 1)

    def above(level: Callable[[], Any]) -> Callable[[], Any]:
        return lambda: a > level()

    peers = {**{f"gaussian(a, {sigma})": gaussian(sigma) for sigma in WIDTHS},
             **{f"median(a, {radius})": median(radius) for radius in (1, 2)},
             "background(a, 16)": background(16),
             "a > percentile(a, 90)": above(lambda: arrays.percentile(a, 90)),
             f"piece_size(a > {THRESHOLD})": component_sizes}
    if device == "cpu":  # CuPy has none
        threshold_otsu = importlib.import_module("skimage.filters").threshold_otsu
        peers["a > otsu(a)"] = above(lambda: threshold_otsu(a))
    command = [expressions, device, str(folder / "head.raw"), *map(str, head.shape[::-1])]
    lines = subprocess.check_output([*command, *(f"sum({text})" for text in peers)], text=True).splitlines()
    rows = []
    for (text, peer), line in zip(peers.items(), lines):
        ours_ms, total = map(float, line.split())
        results: list[Any] = []

        def run() -> None:
            results[:] = [peer()]
            results[0][0, 0, 0].item()  # which waits for a GPU

        if device == "gpu":
            run()  # which compiles the kernels
        rows.append(row(text, ours_ms, median_ms(run, rounds if device == "gpu" else 1)))
        if not math.isclose(total, float(results[0].sum(dtype=np.float64)), rel_tol=1e-4):
            sys.exit(f"{text}: the answers differ")
    gaussians = [each.ours_ms for each in rows[: len(WIDTHS)]]
    return [*rows, row("the slowest Gaussian, against twice the narrowest", max(gaussians), 2 * gaussians[0])]


def measure(device: str, voxray: str = "build/voxray", expressions: str = "build/tests/expressions",
            templates: Path = TEMPLATES, scales: tuple[int, ...] = (1, LARGE_SCALE), rounds: int = 5) -> list[Row]:
    """The rows for the head at each scale. `device` is "cpu" or "gpu"."""
    rows = []
    for scale in scales:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            atlas = enlarge(templates / "aal.nii.gz", scale, False, folder / "atlas.nii")
            head = enlarge(templates / "ch2.nii.gz", scale, True, folder / "head.nii")
            own = command_rows(voxray, device, folder, device == "gpu" and scale == LARGE_SCALE, rounds)
            own += label_mesh_rows(voxray, folder, atlas, rounds) if device == "cpu" and scale == 1 else []
            own += filter_rows(expressions, device, folder, head, rounds)
        rows += [each._replace(name=f"head ×{scale}: {each.name}") for each in own]
    return rows


def print_table(rows: list[Row]) -> None:
    print("| Work | Voxray, ms | Peer or target, ms | Ratio |\n|---|--:|--:|--:|")
    for name, ours_ms, other_ms, ratio in rows:
        others = f"{other_ms:.2f} | {ratio:.1f}" if other_ms and ratio else " | "
        print(f"| {name} | {ours_ms:.2f} | {others} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("--voxray", default="build/voxray")
    parser.add_argument("--expressions", default="build/tests/expressions")
    parser.add_argument("--templates", type=Path, default=TEMPLATES, help="the folder of ch2.nii.gz and aal.nii.gz")
    parser.add_argument("--scales", type=int, nargs="+", default=[1, LARGE_SCALE])
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    print_table(measure(options.device, options.voxray, options.expressions, options.templates, tuple(options.scales), options.rounds))


if __name__ == "__main__":
    main()
