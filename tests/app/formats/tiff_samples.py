"""Writes TIFF files into the current folder as other programs do, or checks Voxray's with tifffile.

Usage: tiff_samples.py annotated|microscopes|check. Pages are 4×3, and their values count on from page to page.
"""

import importlib
import json
import struct
import sys
from pathlib import Path
from typing import Any

import numpy as np

tifffile: Any = importlib.import_module("tifffile")  # which has no types here

Tag = tuple[int, int, int, bytes]  # code, type, count, values
ASCII, LONG, RATIONAL, BYTE = 2, 4, 5, 1


def counting(*shape: int, first: int = 0, kind: str = "uint16") -> Any:
    return (np.arange(np.prod(shape, dtype=int) * 12) + 12 * first).reshape(*shape, 3, 4).astype(kind)


def ramp(*colour: float) -> Any:
    return np.outer(colour, np.arange(256)).astype("uint8")


def annotated() -> None:
    composite = {"axes": "TZCYX", "mode": "composite", "finterval": 1.5, "tunit": "min", "Ranges": (10, 200, 0, 50)}
    composite |= {"LUTs": [ramp(1, 0, 1), ramp(0, 1, 0)], "Labels": ["mCherry", "GFP, live\nmore"] * 4}
    for name, order in ("little", "<"), ("big", ">"):
        tifffile.imwrite(f"composite-{name}.tif", counting(2, 2, 2), imagej=True, byteorder=order, metadata=composite)
    labels = {"axes": "ZCYX", "Labels": ["a.tif", "b.tif", "c.tif", "d.tif"]}
    tifffile.imwrite("slice-labels.tif", counting(2, 2), imagej=True, metadata=labels)
    calibration = {"cf": 0, "c0": -1000, "c1": 2, "vunit": "HU", "min": 420, "max": 620}
    tifffile.imwrite("calibrated.tif", counting(), imagej=True, metadata=calibration)

    planes = {"photometric": "rgb", "planarconfig": "separate"}
    description = "ImageJ=1.54f\nimages=6\nchannels=3\nslices=2\nmode=composite"
    tifffile.imwrite("composite-as-rgb.tif", counting(2, 3), description=description, metadata=None, **planes)
    tifffile.imwrite("shaped-channels.tif", counting(2, 3), metadata={"axes": "ZCYX"}, **planes)
    tifffile.imwrite("shaped-slices.tif", counting(2, 3), metadata={"axes": "TZYX"}, **planes)

    grey = {"photometric": "minisblack"}
    channels = [{"Name": "DAPI", "Color": 65535}, {"Fluor": "Cy3", "Color": -8388353}]
    stated = {"axes": "TCYX", "Channel": channels, "TimeIncrement": 250, "TimeIncrementUnit": "ms"}
    tifffile.imwrite("stated.ome.tif", counting(2, 2), metadata=stated, **grey)
    stamps = [{"DeltaT": 1 + 2 * t + z / 8, "DeltaTUnit": "min", "PositionZ": 9 - 1.5 * z, "PositionZUnit": "µm"}
              for t in range(3) for z in range(2)]
    stamped = {"axes": "TZYX", "PhysicalSizeX": 1, "Plane": stamps}
    tifffile.imwrite("stamped.ome.tif", counting(3, 2), metadata=stamped, **grey)

    tifffile.imwrite("white.tif", counting(), photometric="miniswhite")
    primaries = np.pad(255 * np.eye(3), ((0, 0), (1, 252)))
    heat = np.clip(3 * np.arange(256) - np.array([[0], [255], [510]]), 0, 255)
    palettes = {"labels": primaries, "grey": ramp(1, 1, 1), "heat": heat, "cyan": ramp(0, 1, 1)}
    for name, palette in (palettes | {"negative": 255 - ramp(1, 1, 1)}).items():
        tifffile.imwrite(f"palette-{name}.tif", counting(kind="uint8"), colormap=palette.astype("uint16") * 257)


def words(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *numbers)


def text(code: int, value: str) -> Tag:
    return code, ASCII, len(value) + 1, value.encode() + b"\0"


class Tiff:
    """Laid out by hand, since microscopes put their own blocks after the header. Tags follow their pixels."""

    def __init__(self, after_header: bytes = b"", big: bool = False) -> None:
        self.word = "Q" if big else "I"
        self.data = bytearray(b"II+\0\x08\0\0\0" + bytes(8) if big else b"II*\0" + bytes(4)) + after_header
        self.link = 8 if big else 4

    def append(self, block: bytes) -> int:
        self.data += bytes(len(self.data) % 2) + block
        return len(self.data) - len(block)

    def page(self, pixels: Any, *more: Tag) -> tuple[int, int]:
        """Returns where its pixels and its tags are."""
        pixels_at, size = self.append(pixels.astype("<u2").tobytes()), struct.calcsize(self.word)
        plain = {256: 4, 257: 3, 258: 16, 262: 1, 273: pixels_at, 278: 3, 279: 24}
        tags = sorted([(code, LONG, 1, words(value)) for code, value in plain.items()] + list(more))
        table = struct.pack("<Q" if size == 8 else "<H", len(tags))
        for code, kind, count, values in tags:
            field = values if len(values) <= size else struct.pack("<" + self.word, self.append(values))
            table += struct.pack("<HH" + self.word, code, kind, count) + field.ljust(size, b"\0")
        tags_at = self.append(table + bytes(size))
        struct.pack_into("<" + self.word, self.data, self.link, tags_at)
        self.link = len(self.data) - size
        return pixels_at, tags_at

    def save(self, name: str) -> None:
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(self.data)


def scanimage() -> None:
    settings = b"""SI.hChannels.channelSave = [1;3]
SI.hChannels.channelName = {'Channel 1' 'Channel 2' 'Bob''s red'}
SI.hChannels.channelMergeColor = {'green';'none';'red'}
SI.hRoiManager.imagingFovUm = [-20 -30;20 -30;20 30;-20 30]
SI.hStackManager.enable = true
SI.hStackManager.stackMode = 'fast'
SI.hStackManager.numSlices = 9
SI.hStackManager.actualNumSlices = 3
SI.hStackManager.numFramesPerVolume = 3
SI.hStackManager.numFramesPerVolumeWithFlyback = 4
SI.hStackManager.zs = [10 15 20]
\0"""
    tiff = Tiff(words(0x07030301, 4, len(settings), 0) + settings, big=True)
    for page in range(16):
        frame = page // 2
        tiff.page(counting(first=page), text(270, f"frameNumbers = {frame + 1}\nframeTimestamps_sec = {frame / 10}\n"))
    tiff.save("fast.tif")
    with tifffile.TiffFile("fast.tif") as file:
        assert tifffile.read_scanimage_metadata(file.filehandle)[0]["SI.hStackManager.actualNumSlices"] == 3


SUMMARY = {"ChNames": ["GFP", "Cy5"], "ChColors": [-16711936, -65281], "z-step_um": 2, "Interval_ms": 1000}


def image_stack(name: str, position: int, frames: list[int], first: int) -> None:
    summary = json.dumps(SUMMARY).encode()
    tiff = Tiff(words(54773648, 0, 483765892, 0, 99384722, 0, 2355492, len(summary)) + summary)
    entries = [(channel, z, frame) for frame in frames for channel in (0, 1) for z in (1, 0)]
    index = words(3453623, len(entries))
    for page, (channel, z, frame) in enumerate(entries, first):
        notes = json.dumps({"PixelSizeUm": 0.5, "ElapsedTime-ms": 3000 * frame})
        index += words(channel, z, frame, position, tiff.page(counting(first=page), text(51123, notes))[1])
    for field, block in (12, index), (20, words(347834724, 2) + b"[]"), (28, words(84720485, 2) + b"{}"):
        struct.pack_into("<I", tiff.data, field, tiff.append(block))
    tiff.save(name)
    with open(name, "rb") as file:
        assert list(tifffile.read_micromanager_metadata(file)["IndexMap"]["Slice"][:2]) == [1, 0]


def ndtiff() -> None:
    tiff, index, name = Tiff(words(483729, 3, 3, 2355492, 2) + b"{}"), b"", b"a_NDTiffStack.tif"
    for page, axes in enumerate({"channel": channel, "z": z} for channel in ("GFP", "Cy5") for z in (0, 1, -1)):
        pixels_at = tiff.page(counting(first=page), text(51123, json.dumps({"Axes": axes})))[0]
        key = json.dumps(axes).encode()
        index += words(len(key)) + key + words(len(name)) + name + words(pixels_at, 4, 3, 1, 0, 0, 0, 0)
    for folder in "nd", "bare":
        tiff.save(f"{folder}/{name.decode()}")
    Path("nd/NDTiff.index").write_bytes(index)
    assert len(list(tifffile.read_ndtiff_index("nd/NDTiff.index"))) == 6


def single_images(folder: str, form: str, key: str) -> None:
    Path(folder).mkdir()
    for page in range(4):
        name = form.format(word=["GFP", "Cy5"][page // 2], channel=page // 2, z=page % 2)
        tifffile.imwrite(f"{folder}/{name}", counting(first=page))
    notes = json.dumps({"Summary": SUMMARY, key: {"PixelSizeUm": 0.5}}, indent=2)
    Path(folder, "metadata.txt").write_text(notes[:-1] + ",")  # as when it is stopped


def metamorph(name: str, distance: int) -> None:
    tiff = Tiff()
    pixel, unit = tiff.append(words(1, 4)), tiff.append(words(3) + b"um\0")
    planes = b"".join(words(distance, 2, 2460000, 500 * plane, 2460000, 0) for plane in range(3))
    tiff.page(counting(3), (33628, LONG, 4, words(3, 1, 4, pixel, 5, pixel, 6, unit)), (33629, RATIONAL, 3, planes))
    tiff.save(name)
    with tifffile.TiffFile(name) as file:
        assert file.series[0].axes == ("ZYX" if distance else "TYX") and file.stk_metadata["XCalibration"] == 0.25


def fluoview() -> None:
    header = np.zeros(1, tifffile.TIFF.MM_HEADER)
    for place, (name, length, step) in enumerate([("X", 4, 0.25), ("Y", 3, 0.5), ("Z", 3, 2), ("Ch", 2, 0)]):
        header["Dimensions"][0, place] = (name, length, 0, step, b"\xb5m")
    tiff = Tiff()
    for page in range(6):
        tiff.page(counting(first=page), (34361, BYTE, header.nbytes, header.tobytes()))
    tiff.save("fluoview.tif")


def microscopes() -> None:
    scanimage()
    image_stack("stack/run_MMStack_Pos0.ome.tif", 0, [0], 0)
    image_stack("stack/run_MMStack_Pos0_1.ome.tif", 0, [1], 4)
    image_stack("stack/run_MMStack_Pos1.ome.tif", 1, [0, 1], 8)
    ndtiff()
    single_images("singles-1", "img_000000000_{word}_{z:03}.tif", "FrameKey-0-0-0")
    single_images("singles-2", "img_channel{channel:03}_position000_time000000000_z{z:03}.tif", "Metadata-img")
    metamorph("depth.stk", 3)
    metamorph("time.stk", 0)
    fluoview()


def check() -> None:
    names = ['a<&"=µ', "Rib 1"]
    with tifffile.TiffFile("w.tif") as file:
        found = file.imagej_metadata
        assert (found["mode"], found["finterval"], found["vunit"]) == ("composite", 2.5, "HU")
        assert found["Labels"] == names * 4
        assert [end + found["c0"] for end in found["Ranges"]] == [-100, 200, 0, 7]
        assert np.array_equal(found["LUTs"], [ramp(1, 0, 1), ramp(0, 1, 0)])
    with tifffile.TiffFile("w.ome.tif") as file:
        pixels = tifffile.xml2dict(file.ome_metadata)["OME"]["Image"]["Pixels"]
        assert [(one["Name"], one["Color"]) for one in pixels["Channel"]] == list(zip(names, [-0xFF0001, 0xFF00FF]))
        assert (pixels["TimeIncrement"], pixels["TimeIncrementUnit"]) == (2.5, "s")


if __name__ == "__main__":
    {"annotated": annotated, "microscopes": microscopes, "check": check}[sys.argv[1]]()
