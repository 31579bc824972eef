"""Runs the program that an oracle script is given as its argument."""

import os
import subprocess
import sys

VOXRAY = os.path.abspath(sys.argv[1])


def run(*arguments: str) -> str:
    return subprocess.run([VOXRAY, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def refusal(*arguments: str) -> str:
    ended = subprocess.run([VOXRAY, *arguments], check=False, capture_output=True, text=True)
    assert ended.returncode in (1, 2) and not ended.stdout, ended
    return ended.stderr
