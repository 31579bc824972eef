#!/usr/bin/env python3
"""Times shadows, occlusion and the cinematic mode on the five scenes, and prints a table. See docs/performance.md."""
import argparse
import statistics
from pathlib import Path

from compare import GREY_SCENES, bench_of, size_and_frames_for

SHADE = ["--shadows", "--occlusion"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("volumes", type=Path, help="the folder that make_volumes.py wrote")
    parser.add_argument("--voxray", default="build/voxray")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    size, frames = size_and_frames_for(options.device)
    turn = ["--size", size, "--frames", frames]
    paths = ["--size", "640x480", "--samples", "16"] if options.device == "cpu" else ["--size", size, "--samples", "64"]
    variants = [turn, turn + SHADE, [*turn, *SHADE, "--light-fixed"], [*paths, "--mode", "cinematic", "--frames", "3"]]

    print("| Scene | Moving light, ratio | Fixed light, ratio | Cinematic, ms |\n|---|--:|--:|--:|")
    for scene in GREY_SCENES:
        rounds = [[bench_of(options, scene, flags)["median_ms"] for flags in variants] for _ in range(options.rounds)]
        plain, moving, fixed, cinematic = (statistics.median(times) for times in zip(*rounds))
        print(f"| {scene} | {moving / plain:.2f} | {fixed / plain:.2f} | {cinematic:.0f} |", flush=True)


if __name__ == "__main__":
    main()
