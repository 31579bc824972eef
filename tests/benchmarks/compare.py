#!/usr/bin/env python3
"""Times Voxray and a baseline by turns on the five scenes, and prints a Markdown table. See docs/performance.md."""
import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SCENES = ["brain-opaque", "brain-translucent", "head-opaque", "head-sparse", "head-fog"]


def output_of(command: list[str]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def size_and_frames_for(device: str) -> tuple[str, str]:
    return ("1024x768", "12") if device == "cpu" else ("1920x1080", "36")


def files_of(volumes: Path, scene: str) -> tuple[str, str]:
    return str(volumes / f"{scene.split('-')[0]}.nrrd"), str(HERE / "scenes" / f"{scene}.json")


def bench_of(options: argparse.Namespace, scene: str, flags: list[str]) -> Any:
    volume, transfer = files_of(options.volumes, scene)
    return json.loads(output_of([options.voxray, "bench", volume, "--tf", transfer, "--view", "anterior", "--zoom", "1",
                                 "--step", "0.5", "--device", options.device, "--json", *flags]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"], help="cpu is held against VTK, gpu against the textbook kernel")
    parser.add_argument("volumes", type=Path, help="the folder that make_volumes.py wrote")
    parser.add_argument("--voxray", default="build/voxray")
    parser.add_argument("--textbook", default="build/tests/textbook")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    on_cpu = options.device == "cpu"
    size, frames = size_and_frames_for(options.device)
    baseline = ["xvfb-run", "-a", sys.executable, str(HERE / "vtk_cpu.py")] if on_cpu else [options.textbook]

    print(f"| Scene | {'VTK' if on_cpu else 'Textbook'}, ms | Voxray, ms | Ratio |\n|---|--:|--:|--:|")
    ratios: list[float] = []
    with tempfile.TemporaryDirectory() as scratch:
        for scene in SCENES:
            volume, transfer = files_of(options.volumes, scene)
            theirs: list[float] = []
            ours: list[float] = []
            for _ in range(options.rounds):
                theirs.append(float(output_of([*baseline, volume, transfer, size, frames, f"{scratch}/last.ppm"])))
                result = bench_of(options, scene, ["--size", size, "--frames", frames])
                ours.append(result["median_ms"])
            their_ms, our_ms = statistics.median(theirs), statistics.median(ours)
            ratios.append(their_ms / our_ms)
            print(f"| {scene} | {their_ms:.4g} | {our_ms:.3g} | {ratios[-1]:.1f} |", flush=True)
    print(f"| Geometric mean | | | {statistics.geometric_mean(ratios):.1f} |\n\n{result['device']}, {result['tracer']} tracer")


if __name__ == "__main__":
    main()
