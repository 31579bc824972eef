#!/usr/bin/env python3
"""Times CT: on a GPU against ASTRA, which Python must find with CuPy, and whole commands against their targets.

The scans are of analytic ellipsoids, with noise. See docs/performance.md.
"""
import argparse
import importlib
import math
import mmap
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import commands
import numpy as np
from commands import Row, row

NOISE = 0.01
SIRT_ITERATIONS = 100


class Scanner(NamedTuple):
    columns: int
    rows: int
    views: int
    arc: float
    source: float  # to the axis, or 0 for parallel rays
    detector: float
    pixel: float
    side: int
    voxel: float

    def name(self) -> str:
        return f"{self.views} of {self.columns}×{self.rows}, {self.side}³"

    def flags(self) -> list[str]:
        rays = ["--source-distance", self.source, "--detector-distance", self.detector] if self.source else ["--parallel"]
        return [*map(str, [*rays, "--arc", self.arc, "--pixel", self.pixel, "--grid", "x".join([str(self.side)] * 3)])]

    def ellipsoids(self) -> list[tuple[Any, Any, float]]:
        """Centres, radii and densities, all within the field of view."""
        reach = 0.42 * self.pixel * (self.source / self.detector if self.source else 1) * np.array([self.columns] * 2 + [self.rows])
        random = np.random.default_rng(1)
        inner = [(reach * random.uniform(-0.4, 0.4, 3), reach * random.uniform(0.03, 0.2, 3), 0.01) for _ in range(6)]
        return [(np.zeros(3), reach * [1, 0.85, 1], 0.02), *inner]


CONES = (Scanner(512, 512, 360, 360, 1000, 1500, 0.75, 512, 0.5), Scanner(1248, 960, 496, 198.4, 745, 1200, 0.308, 512, 0.5))
PARALLEL = Scanner(1024, 1024, 900, 180, 0, 0, 0.25, 1024, 0.25)
SPARSE = Scanner(256, 256, 60, 360, 1000, 1500, 1.5, 256, 1)
SMALL = SPARSE._replace(views=360)


def on_host(array: Any) -> Any:
    return array.get() if hasattr(array, "get") else array


def views_of(scanner: Scanner, arrays: Any) -> Any:
    """By view, row and column. Rows run down."""
    views = np.empty((scanner.views, scanner.rows, scanner.columns), np.float32)
    u = (arrays.arange(scanner.columns) - (scanner.columns - 1) / 2)[None] * scanner.pixel
    z = ((scanner.rows - 1) / 2 - arrays.arange(scanner.rows))[:, None] * scanner.pixel
    random, ellipsoids = arrays.random.default_rng(2), scanner.ellipsoids()
    for view in range(scanner.views):
        angle = math.radians(view * scanner.arc / scanner.views)
        cos, sin = math.cos(angle), math.sin(angle)
        if scanner.source:
            start = [scanner.source * sin, -scanner.source * cos, 0]
            way = [u * cos - scanner.detector * sin, u * sin + scanner.detector * cos, z]
        else:
            start, way = [u * cos, u * sin, z], [-sin, cos, 0]
        length = sum(part**2 for part in way) ** 0.5
        total = NOISE * random.standard_normal(views.shape[1:])
        for centre, radii, density in ellipsoids:
            p, d = [(start[k] - centre[k]) / radii[k] for k in range(3)], [way[k] / radii[k] for k in range(3)]
            dd, pd, pp = (sum(a * b for a, b in zip(one, other)) for one, other in ((d, d), (p, d), (p, p)))
            total += 2 * density * length / dd * arrays.sqrt(arrays.maximum(pd * pd - dd * (pp - 1), 0))
        views[view] = on_host(total)
    return views


def truth_of(scanner: Scanner, arrays: Any) -> Any:
    """Each voxel is the mean of eight points."""
    line = (arrays.arange(scanner.side, dtype=np.float32) - (scanner.side - 1) / 2) * scanner.voxel
    truth = arrays.zeros([scanner.side] * 3, np.float32)
    for centre, radii, density in scanner.ellipsoids():
        for corner in np.ndindex(2, 2, 2):
            x, y, z = (((line + float((corner[k] - 0.5) * scanner.voxel / 2 - centre[k])) / float(radii[k])) ** 2 for k in range(3))
            truth += np.float32(density / 8) * (x + y[:, None] + z[:, None, None] < 1)
    return on_host(truth)


def astra_figures(scanner: Scanner, views: Any, truth: Any) -> dict[str, float]:
    astra, cupy = importlib.import_module("astra"), importlib.import_module("cupy")
    half = scanner.side * scanner.voxel / 2
    grid = astra.create_vol_geom(*[scanner.side] * 3, *[-half, half] * 3)
    rays = astra.create_proj_geom("cone", scanner.pixel, scanner.pixel, scanner.rows, scanner.columns,
                                  np.radians(np.arange(scanner.views) * scanner.arc / scanner.views),
                                  scanner.source, scanner.detector - scanner.source)
    sinograms, result = np.ascontiguousarray(views[:, ::-1].swapaxes(0, 1)), np.zeros_like(truth)

    def algorithm(name: str, volume: Any, data: Any, **options: bool) -> Callable[[int], None]:
        config = astra.astra_dict(name)
        config["VolumeDataId" if name.startswith("FP") else "ReconstructionDataId"] = astra.data3d.link("-vol", grid, volume)
        config["ProjectionDataId"] = astra.data3d.link("-sino", rays, data)
        config["option"] = options
        made = astra.algorithm.create(config)

        def run(iterations: int) -> None:
            astra.algorithm.run(made, iterations)
            cupy.cuda.runtime.deviceSynchronize()

        run(1)
        return run

    def ms_of(run: Callable[[int], None], iterations: int = 1, rounds: int = 3) -> float:
        return commands.median_ms(lambda: run(iterations), rounds)

    def error() -> float:
        return float(np.sqrt(np.mean(np.square(result - truth), dtype=np.float64)))

    volume, data = cupy.asarray(truth), cupy.asarray(sinograms)
    figures = {"forward": ms_of(algorithm("FP3D_CUDA", volume, data)), "back": ms_of(algorithm("BP3D_CUDA", volume, data)),
               "fdk": ms_of(algorithm("FDK_CUDA", result, sinograms, ShortScan=scanner.arc < 360))}
    figures["fdk-error"] = error()
    for name in ("cgls", "sirt"):
        # The difference leaves out its copies to and from the device.
        run = algorithm(f"{name.upper()}3D_CUDA", result, sinograms)
        figures[name] = (ms_of(run, 5, 1) - ms_of(run, 1, 1)) / 4
    if scanner == CONES[0]:
        result[:] = 0
        figures["reaching"] = ms_of(run, SIRT_ITERATIONS, 1)
        figures["reached-error"] = error()
    astra.algorithm.clear()
    astra.data3d.clear()
    return figures


def peer_rows(options: argparse.Namespace, scanner: Scanner, folder: Path) -> list[Row]:
    arrays = importlib.import_module("cupy")
    views, truth = views_of(scanner, arrays), truth_of(scanner, arrays)
    peer = astra_figures(scanner, views, truth)
    views.tofile(folder / "views.raw")
    truth.tofile(folder / "truth.raw")
    command = [options.tests + "/tomography", options.device, folder / "views.raw", folder / "truth.raw", *scanner,
               peer.get("reached-error", 0)]
    ours = {line.split()[0]: float(line.split()[1]) for line in subprocess.check_output([*map(str, command)], text=True).splitlines()}
    print(f"{scanner.name()}: FDK's error is {ours['fdk-error']:.3g}, and ASTRA's {peer['fdk-error']:.3g}")
    if "reaching" in peer:
        print(f"ASTRA's SIRT reaches {peer['reached-error']:.3g}, and Voxray's {ours['reached-error']:.3g} in {ours['reached-after']:.0f}")
    titles = {"forward": "forward", "back": "back", "fdk": "FDK", "fdk-unmasked": "FDK, unmasked", "sirt": "an iteration of SIRT",
              "cgls": "an iteration of CGLS", "tv": "an iteration of TV", "reaching": f"to the error of {SIRT_ITERATIONS} of SIRT"}
    return [row(f"{scanner.name()}: {title}", ours[key], peer.get(key.split("-")[0])) for key, title in titles.items() if key in ours]


def command_row(options: argparse.Namespace, scanner: Scanner, folder: Path, method: str, target_ms: float | None,
                memory: Path | None = None) -> Row:
    """From a cached file to a written one. The first round compiles the kernels."""
    output = (memory or folder) / "volume.nii"
    path = folder / f"views_{scanner.columns}x{scanner.rows}x{scanner.views}_float32.raw"
    if not path.exists():
        views_of(scanner, importlib.import_module("cupy" if options.device == "gpu" else "numpy")).tofile(path)
    command = [options.voxray, "reconstruct", str(path), *scanner.flags(), "--voxel", str(scanner.voxel), "--method", method,
               "--device", options.device, "-o", str(output)]
    times = []
    for _ in range(4 if options.device == "gpu" else 2):
        output.unlink(missing_ok=True)
        os.sync()
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        times.append(1000 * (time.perf_counter() - start))
    return row(f"{scanner.name()}: reconstruct --method {method}{', into memory' if memory else ''}",
               float(np.median(times[1:])), target_ms)


def drive_row(scanner: Scanner, folder: Path) -> Row:
    """What no program can beat: the volume's bytes, straight onto the drive."""
    block = mmap.mmap(-1, 1 << 26)  # aligned
    block.write(np.random.default_rng(3).bytes(len(block)))

    def write() -> None:
        file = os.open(folder / "bytes", os.O_WRONLY | os.O_CREAT | os.O_DIRECT)
        for _ in range(4 * scanner.side**3 // len(block)):
            os.write(file, block)
        os.fsync(file)
        os.close(file)

    return row(f"{scanner.side}³ floats: writing alone", commands.median_ms(write, 3), None)


def all_rows(options: argparse.Namespace, parts: tuple[str, ...] = ("small", "large", "commands")) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.device == "cpu":
            return [command_row(options, SMALL, folder, "fdk", None), command_row(options, SPARSE, folder, "sirt", None),
                    command_row(options, SPARSE, folder, "tv", 30_000)]
        rows = [each for part, scanner in zip(("small", "large"), CONES) if part in parts for each in peer_rows(options, scanner, folder)]
        if "commands" in parts:
            rows += [command_row(options, CONES[0], folder, method, None) for method in ("fdk", "tv")]
            with tempfile.TemporaryDirectory(dir="/dev/shm") as memory:
                rows += [command_row(options, PARALLEL, folder, "fdk", 4000), drive_row(PARALLEL, folder),
                         command_row(options, PARALLEL, folder, "fdk", None, Path(memory))]
        return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("--only", nargs="+", choices=["small", "large", "commands"], default=["small", "large", "commands"])
    parser.add_argument("--voxray", default="build/voxray")
    parser.add_argument("--tests", default="build/tests", help="the folder of the benchmarks' programs")
    options = parser.parse_args()
    commands.print_table(all_rows(options, tuple(options.only)))


if __name__ == "__main__":
    main()
