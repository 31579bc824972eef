#!/usr/bin/env python3
"""Times whole processes until a scan is in a PNG or in the window, with and without cached kernels. Needs a display."""
import argparse
import os
import statistics
import subprocess
import tempfile
import time


def seconds_of(command: list[str], home: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True,
                   env={**os.environ, "XDG_CACHE_HOME": home, "XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home})
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("scan")
    parser.add_argument("--voxray", default="build/voxray")
    parser.add_argument("--first-picture", default="build/tests/first_picture")
    options = parser.parse_args()
    print("| Until | First start, s | Later starts, s |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        commands = {"`voxray render` has ended": [options.voxray, "render", options.scan, "--device", options.device,
                                                  "-o", f"{scratch}/picture.png"],
                    "The window shows it": [options.first_picture, options.scan, options.device]}
        for name, command in commands.items():
            home = tempfile.mkdtemp(dir=scratch)
            first, *later = (seconds_of(command, home) for _ in range(8))
            print(f"| {name} | {first:.1f} | {statistics.median(later):.2f} |", flush=True)


if __name__ == "__main__":
    main()
