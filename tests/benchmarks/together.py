#!/usr/bin/env python3
"""Times registration against elastix, and frames with geometry against those without. See docs/performance.md."""
import argparse
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import commands
import compare
import numpy as np
import segmenting
from commands import Row, row
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial.transform import Rotation

Numbers = NDArray[Any]
# The usual rigid set-up, with few iterations. It writes no image, as Voxray does not.
ELASTIX = """(Registration "MultiResolutionRegistration") (Transform "EulerTransform") (Metric "AdvancedMattesMutualInformation")
(Optimizer "AdaptiveStochasticGradientDescent") (Interpolator "LinearInterpolator") (ImageSampler "RandomCoordinate")
(FixedImagePyramid "FixedSmoothingImagePyramid") (MovingImagePyramid "MovingSmoothingImagePyramid")
(Resampler "DefaultResampler") (ResampleInterpolator "FinalBSplineInterpolator") (NumberOfResolutions 4)
(MaximumNumberOfIterations 250) (NumberOfSpatialSamples 2048) (NewSamplesEveryIteration "true")
(AutomaticScalesEstimation "true") (AutomaticTransformInitialization "true") (WriteResultImage "false")"""


def write_nrrd(path: Path, voxels: Numbers) -> None:
    """Of 1 mm, about the origin."""
    sizes, origin = " ".join(map(str, voxels.shape)), ",".join(str((1 - side) / 2) for side in voxels.shape)
    path.write_bytes(f"NRRD0004\ntype: short\ndimension: 3\nsizes: {sizes}\nendian: little\nencoding: raw\nspace: LPS\n"
                     f"space directions: (1,0,0) (0,1,0) (0,0,1)\nspace origin: ({origin})\n\n".encode()
                     + np.rint(voxels).astype("<i2").tobytes("F"))


def affine_of(linear: Numbers, shift: Numbers) -> Numbers:
    return np.block([[linear, np.reshape(shift, (3, 1))], [np.zeros(3), 1]])


def found_by_elastix(folder: Path) -> Numbers:
    text = (folder / "TransformParameters.0.txt").read_text()
    numbers, centre = (np.array(re.findall(rf"\({key} (.*)\)", text)[0].split(), float)
                       for key in ("TransformParameters", "CenterOfRotationPoint"))
    turn = Rotation.from_euler("ZXY", numbers[[2, 0, 1]]).as_matrix()
    return np.linalg.inv(affine_of(turn, centre + numbers[3:] - turn @ centre))


def misfit(found: Numbers, truth: Numbers) -> float:
    """The furthest that a corner of a cube of 100 mm in the head lies from where it should."""
    corners = np.array([(x, y, z, 1) for x in (-50, 50) for y in (-50, 50) for z in (-50, 50)]).T
    return float(np.linalg.norm(found @ np.linalg.inv(truth) @ corners - corners, axis=0).max())


def registration_rows(options: argparse.Namespace, folder: Path) -> list[Row]:
    head, random = segmenting.read_head(options.templates).T.astype(np.float32), np.random.default_rng(3)
    fixed, moving, middle = folder / "fixed.nrrd", folder / "moving.nrrd", (np.array(head.shape) - 1) / 2
    write_nrrd(fixed, head + random.normal(0, 4, head.shape))
    (folder / "rigid.txt").write_text(ELASTIX.replace(") (", ")\n(") + "\n")
    rows = []
    for name, contrast, degrees, shift in (("one contrast", head, (6, -9, 11), (12, -18, 9)),
                                           ("two contrasts", np.interp(head, (0, 25, 80, 115, 255), (0, 160, 90, 50, 120)),
                                            (-12, 5, -7), (-15, 6, 14))):
        truth = affine_of(Rotation.from_rotvec(np.radians(degrees)).as_matrix(), np.array(shift))
        moved = ndimage.affine_transform(contrast, truth[:3, :3], middle + shift - truth[:3, :3] @ middle, order=3)
        write_nrrd(moving, moved + random.normal(0, 4, head.shape))
        ours = [options.voxray, "register", str(fixed), str(moving), "--device", options.device, "--json"]
        errors = f"Voxray is off by {misfit(np.array(json.loads(compare.output_of(ours))['fixed_from_moving']), truth):.3f} mm"
        peer_ms = None
        if options.device == "cpu" and shutil.which("elastix"):
            peer = ["elastix", "-f", str(fixed), "-m", str(moving), "-p", str(folder / "rigid.txt"), "-out", str(folder)]
            peer_ms = commands.median_ms(lambda: compare.output_of(peer), 1)
            errors += f", and elastix by {misfit(found_by_elastix(folder), truth):.3f} mm"
        print(f"{name}: {errors}", file=sys.stderr)
        loaded_ms = float(compare.output_of([options.tests + "/aligning", options.device, str(fixed), str(moving)]))
        rows += [row(f"register, {name}", commands.median_ms(lambda: compare.output_of(ours), 3), peer_ms),
                 row(f"register, {name}, once loaded", loaded_ms, 500 if options.device == "gpu" else None)]
    return rows


def write_folded_surface(path: Path, rings: int) -> None:
    """About 2 × rings² triangles, inside the head."""
    down, round_ = np.meshgrid(np.linspace(0, np.pi, rings), np.linspace(0, 2 * np.pi, rings), indexing="ij")
    outward = np.stack([np.sin(down) * np.cos(round_), np.sin(down) * np.sin(round_), np.cos(down)], -1).reshape(-1, 3)
    folds = np.sin(outward @ np.random.default_rng(1).normal(0, 14, (3, 12))).sum(1, keepdims=True)
    vertices = outward * (1 + 0.025 * folds) * (55, 70, 50) + (0, 17, 20)
    first = np.arange(rings * rings).reshape(rings, rings)[:-1, :-1].reshape(-1, 1)
    faces = np.zeros(2 * len(first), "u1, 3<i4")
    faces["f0"], faces["f1"] = 3, np.r_[first + (0, rings, 1), first + (1, rings, rings + 1)]
    path.write_bytes(f"ply\nformat binary_little_endian 1.0\nelement vertex {len(vertices)}\nproperty float x\nproperty float y\n"
                     f"property float z\nelement face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n".encode()
                     + vertices.astype("<f4").tobytes() + faces.tobytes())


def write_tracts(path: Path, count: int, steps: int = 40) -> None:
    """Arcs of about 80 mm in 200 bundles."""
    random = np.random.default_rng(2)
    controls = random.normal(0, 1, (200, 3, 3))
    controls = (controls / np.linalg.norm(controls, axis=2, keepdims=True) * (50, 65, 45))[random.integers(0, 200, count)]
    controls += random.normal(0, 2, (count, 1, 3)) + random.normal(0, 1, (count, 3, 3)) + (0, -17, 20)
    along = np.linspace(0, 1, steps)
    points = np.stack([(1 - along) ** 2, 2 * along * (1 - along), along**2], -1) @ controls
    points = np.concatenate([points, np.full((count, 1, 3), np.nan)], 1).reshape(-1, 3)
    path.write_bytes(f"mrtrix tracks\ncount: {count}\ndatatype: Float32LE\nfile: . 128\nEND\n".encode().ljust(128)
                     + np.r_[points, np.full((1, 3), np.inf)].astype("<f4").tobytes())


def geometry_rows(options: argparse.Namespace, folder: Path) -> list[Row]:
    size, frames = compare.size_and_frames_for(options.device)
    write_folded_surface(folder / "surface.ply", 708)
    write_tracts(folder / "tracts.tck", 100_000)

    def bench(*arguments: str) -> Any:
        return json.loads(compare.output_of([options.voxray, "bench", *arguments, "--device", options.device, "--size", size,
                                             "--frames", frames if options.device == "gpu" else "5", "--json"]))

    head, allowed_ms = (str(options.templates / "ch2.nii.gz"), "--preset", "1:glass"), 2 if options.device == "gpu" else 100
    rows = [row("the glass head alone", bench(*head)["median_ms"], None)]
    for name, file, opacity in (("a million triangles", "surface.ply", 1), ("the same, translucent", "surface.ply", 0.4),
                                ("100,000 tracts", "tracts.tck", 1)):
        inside = bench(*head, str(folder / file), "--opacity", f"2:{opacity}")
        alone = bench(str(folder / file), "--opacity", str(opacity))
        rows += [row(f"{name}, alone", alone["median_ms"], allowed_ms),
                 row(f"{name}, in the glass head", inside["median_ms"], rows[0].ours_ms + allowed_ms),
                 row(f"{name}, until the first picture", alone["first_picture_ms"], None)]
    return rows


def all_rows(options: argparse.Namespace) -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        return registration_rows(options, Path(scratch)) + geometry_rows(options, Path(scratch))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("--voxray", default="build/voxray")
    parser.add_argument("--tests", default="build/tests", help="the folder of the benchmarks' programs")
    parser.add_argument("--templates", type=Path, default=commands.TEMPLATES, help="the folder of ch2.nii.gz")
    commands.print_table(all_rows(parser.parse_args()))


if __name__ == "__main__":
    main()
