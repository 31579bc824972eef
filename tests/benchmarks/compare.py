#!/usr/bin/env python3
"""Times Voxray and a baseline by turns on the ten scenes, and prints a Markdown table. See docs/performance.md."""
import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

HERE = Path(__file__).resolve().parent


class Scene(NamedTuple):
    volume: str
    transfer: str
    flags: tuple[str, ...] = ()
    vtk_options: tuple[str, ...] = ()


# The textbook kernel and OSPRay draw only these.
GREY_SCENES = {name: Scene(name.split("-")[0], name)
               for name in ("brain-opaque", "brain-translucent", "head-opaque", "head-sparse", "head-fog")}
SCENES = {**GREY_SCENES,
          "brain-mip": Scene("brain", "brain-opaque", ("--mode", "mip"), ("mip",)),
          "brain-edges": Scene("brain", "brain-opaque", ("--gradient", "0,0;8000,1"), ("edges",)),
          "cells-1": Scene("cells-1", "cells"),
          "cells-4": Scene("cells-4", "cells"),
          "cells-4-mip": Scene("cells-4", "cells", ("--mode", "mip"), ("mip",))}
VTK = ["xvfb-run", "-a", sys.executable, str(HERE / "vtk_cpu.py")]


def output_of(command: list[str]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def size_and_frames_for(device: str) -> tuple[str, str]:
    return ("1024x768", "12") if device == "cpu" else ("1920x1080", "36")


def files_of(volumes: Path, scene: str) -> tuple[str, str]:
    return str(volumes / f"{SCENES[scene].volume}.nrrd"), str(HERE / "scenes" / f"{SCENES[scene].transfer}.json")


def bench_of(options: argparse.Namespace, scene: str, flags: list[str]) -> Any:
    volume, transfer = files_of(options.volumes, scene)
    return json.loads(output_of([options.voxray, "bench", volume, "--tf", transfer, "--view", "anterior", "--zoom", "1",
                                 "--step", "0.5", "--device", options.device, "--json", *SCENES[scene].flags, *flags]))


def baseline_ms(baseline: list[str], options: argparse.Namespace, scene: str) -> float:
    with tempfile.NamedTemporaryFile(suffix=".ppm") as picture:
        return float(output_of([*baseline, *files_of(options.volumes, scene), *size_and_frames_for(options.device),
                                picture.name, *SCENES[scene].vtk_options]))


def decibels_between(one: str, other: str) -> float:
    """The peak signal to noise ratio of premultiplied colours, over the pixels that either picture covers."""
    a, b = (np.asarray(Image.open(path).convert("RGBA"), float) / 255 for path in (one, other))
    difference = a[..., :3] * a[..., 3:] - b[..., :3] * b[..., 3:]
    return float(-10 * np.log10(np.mean(difference[(a[..., 3] > 0) | (b[..., 3] > 0)] ** 2) + 1e-12))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"], help="cpu is held against VTK, gpu against the textbook kernel")
    parser.add_argument("volumes", type=Path, help="the folder that make_volumes.py wrote")
    parser.add_argument("--voxray", default="build/voxray")
    parser.add_argument("--textbook", default="build/tests/textbook")
    parser.add_argument("--ospray", help="hold unshaded pictures against this program, built from ospray.cpp")
    parser.add_argument("--edits", action="store_true", help="hold frames that follow an edit against plain ones")
    parser.add_argument("--window", action="store_true", help="with --edits: time both until the window shows them")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--tracer")
    options = parser.parse_args()
    size, frames = size_and_frames_for(options.device)
    flags = ["--size", size, "--frames", frames, *(["--no-shading"] if options.ospray else []),
             *(["--window"] if options.window else []), *(["--tracer", options.tracer] if options.tracer else [])]
    name, baseline = (("OSPRay", [options.ospray]) if options.ospray
                      else ("Textbook", [options.textbook]) if options.device == "gpu"
                      else ("VTK", VTK))

    print(f"| Scene | {'With edits' if options.edits else name}, ms | Voxray, ms | Ratio | dB |\n|---|--:|--:|--:|--:|")
    ratios: list[float] = []
    with tempfile.TemporaryDirectory() as scratch:
        for scene in SCENES if baseline == VTK and not options.edits else GREY_SCENES:
            theirs: list[float] = []
            ours: list[float] = []
            for _ in range(options.rounds):
                theirs.append(bench_of(options, scene, [*flags, "--edits"])["median_ms"] if options.edits
                              else baseline_ms(baseline, options, scene))
                result = bench_of(options, scene, [*flags, "--background", "transparent", "-o", f"{scratch}/usual.png"])
                ours.append(result["median_ms"])
            bench_of(options, scene, [*flags, "--plain", "--frames", "1", "--background", "transparent", "-o", f"{scratch}/plain.png"])
            decibels = decibels_between(f"{scratch}/usual.png", f"{scratch}/plain.png")
            their_ms, our_ms = statistics.median(theirs), statistics.median(ours)
            ratios.append(their_ms / our_ms)
            print(f"| {scene} | {their_ms:.4g} | {our_ms:.3g} | {ratios[-1]:.1f} | {decibels:.0f} |", flush=True)
    print(f"| Geometric mean | | | {statistics.geometric_mean(ratios):.2f} | |\n\n{result['device']}, {result['tracer']} tracer")


if __name__ == "__main__":
    main()
