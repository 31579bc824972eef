#!/usr/bin/env python3
"""Times whole processes until a scan is in a PNG or in the window, with and without cached kernels. Needs a display."""
import argparse
import os
import statistics
import subprocess
import tempfile
import time


def seconds_of(command: list[str], home: str) -> tuple[float, float]:
    """Until its first line, or its end if it prints none, and until its end."""
    environment = {**os.environ, "XDG_CACHE_HOME": home, "XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home,
                   "CUDA_CACHE_PATH": f"{home}/nvidia"}
    start = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        process.stdout.readline()
        line = time.perf_counter() - start
        process.communicate()
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return line, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("scan")
    parser.add_argument("--voxray", default="build/voxray")
    parser.add_argument("--first-picture", default="build/tests/first_picture")
    options = parser.parse_args()
    print("| Until | First start, s | Later starts, s |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        render = [options.voxray, "render", options.scan, "--device", options.device, "-o", f"{scratch}/picture.png"]
        window = [options.first_picture, options.scan, options.device]
        for command, rows in ((render, {"`voxray render` has ended": 1}),
                              (window, {"The window shows a placeholder or a frame": 0, "It shows a frame": 1})):
            homes = [tempfile.mkdtemp(dir=scratch) for _ in range(3)]
            first = [seconds_of(command, home) for home in homes]
            later = [seconds_of(command, homes[0]) for _ in range(7)]
            for name, moment in rows.items():
                medians = (statistics.median(run[moment] for run in runs) for runs in (first, later))
                print(f"| {name} |", *(f"{median:.2f} |" for median in medians), flush=True)


if __name__ == "__main__":
    main()
