"""Holds register against ITK (in plastimatch), and geometry's place against nibabel: together_oracle.py VOXRAY."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
from oracle import refusal, run
from PIL import Image
from scipy.spatial.transform import Rotation

RANDOM = np.random.default_rng(20)
LPS = np.diag([-1.0, -1, 1, 1])  # from RAS, and back
BLOBS = RANDOM.uniform(-24, 24, (30, 3))


def motion(degrees: Any, shift: Any, stretch: Any = (1, 1, 1)) -> Any:
    matrix = np.eye(4)
    matrix[:3] = np.c_[Rotation.from_rotvec(np.radians(degrees)).as_matrix() * stretch, shift]
    return matrix


def grid(size: Any, spacing: Any) -> tuple[Any, Any]:
    return motion((0, 0, 0), (1 - np.array(size)) / 2 * spacing, spacing), size


def blobs_on(affine: Any, size: Any, fixed_from_own: Any) -> Any:
    points = nibabel.affines.apply_affine(fixed_from_own @ LPS @ affine, np.moveaxis(np.indices(size), 0, -1))
    return np.sum([(50 + 3 * index) * np.exp(-((points - centre) ** 2).sum(-1) / 50) for index, centre in enumerate(BLOBS)], 0, "f4")


def save(name: str, voxels: Any, affine: Any) -> None:
    image = nibabel.Nifti1Image(voxels, affine)
    image.header.set_xyzt_units("mm")
    image.to_filename(name)


def voxels_of(name: str) -> Any:
    return np.asarray(nibabel.load(name).dataobj)


def misfit(found: Any, truth: Any) -> Any:
    return np.linalg.norm(nibabel.affines.apply_affine(np.linalg.inv(truth) @ found, BLOBS) - BLOBS, axis=1).max()


def found_by(*arguments: str) -> Any:
    return np.array(json.loads(run("register", *arguments, "--json"))["fixed_from_moving"])


def warped_by_itk(transform: str) -> Any:
    subprocess.run(["plastimatch", "warp", "--input", "moving.nii", "--fixed", "fixed.nii", "--xf", transform, "--algorithm", "itk",
                    "--output-img", "itk.nii"], check=True, stdout=subprocess.DEVNULL)
    return voxels_of("itk.nii")


def check_registration() -> None:
    fixed, moving = grid((44, 48, 46), (2, 2, 2)), grid((60, 56, 40), (2, 2.2, 3))
    picture = blobs_on(*fixed, np.eye(4))
    save("fixed.nii", picture, fixed[0])
    for truth, flags in ((motion((9, -12, 5), (8, -5, 6)), ()), (motion((4, 6, -9), (-6, 3, 2), (1.08, 0.95, 1)), ("--affine",))):
        save("moving.nii", blobs_on(*moving, truth), moving[0])
        found = found_by("fixed.nii", "moving.nii", *flags, "-o", "ours.nii", "--transform", "ours.tfm")
        assert misfit(found, truth) < 0.3, misfit(found, truth)
        assert np.allclose(nibabel.load("ours.nii").affine, fixed[0])
        assert np.abs(voxels_of("ours.nii") - picture).max() < 0.08 * picture.max()
        assert np.abs(voxels_of("ours.nii") - warped_by_itk("ours.tfm")).max() < 1e-3 * picture.max()
        assert misfit(found_by("fixed.nii", "moving.nii", "--apply", "ours.tfm"), found) < 1e-6

    # Labels follow their scan, and get no values between theirs.
    save("mask.nii", np.digitize(voxels_of("moving.nii"), (40, 100)).astype("u1") * 7, moving[0])
    run("register", "fixed.nii", "mask.nii", "--apply", "ours.tfm", "-o", "followed.nii")
    assert set(np.unique(voxels_of("followed.nii"))) == {0, 7, 14}
    assert np.mean(voxels_of("followed.nii") != np.digitize(picture, (40, 100)) * 7) < 0.03

    for kind, parameters in (("AffineTransform", "1 0.1 0 -0.2 0.9 0 0 0.1 1.1 3 -4 5"),
                             ("VersorRigid3DTransform", "0.05 0.1 -0.08 -2 1 6")):
        Path("theirs.tfm").write_text(f"#Insight Transform File V1.0\n#Transform 0\nTransform: {kind}_double_3_3\n"
                                      f"Parameters: {parameters}\nFixedParameters: 5 -7 2\n")
        run("register", "fixed.nii", "moving.nii", "--apply", "theirs.tfm", "-o", "ours.nii")
        assert np.abs(voxels_of("ours.nii") - warped_by_itk("theirs.tfm"))[8:-8, 8:-8, 8:-8].max() < 1e-3 * picture.max(), kind

    Path("short.tfm").write_text(Path("ours.tfm").read_text()[:150])
    assert "short.tfm" in refusal("register", "fixed.nii", "moving.nii", "--apply", "short.tfm")
    save("noise.nii", RANDOM.random(moving[1], "f4"), moving[0])
    assert json.loads(run("register", "fixed.nii", "noise.nii", "--json"))["doubt"]


def check_regions() -> None:
    """The two halves have moved in different ways."""
    affine, size = grid((44, 48, 46), (2, 2, 2))
    lower, upper = motion((0, 0, 6), (4, 0, 0)), motion((0, 0, -5), (-3, 4, 0))
    is_upper = np.indices(size)[2] >= 23
    save("halves.nii", np.where(is_upper, blobs_on(affine, size, upper), blobs_on(affine, size, lower)), affine)
    save("top.nii", (np.indices(size)[2] >= 26).astype("u1"), affine)
    assert misfit(found_by("fixed.nii", "halves.nii", "--mask", "top.nii"), upper) < 0.5
    assert misfit(found_by("fixed.nii", "halves.nii", "--crop", ":,:,:20"), lower) < 0.5


def check_drift() -> None:
    affine, size = grid((44, 48, 46), (2, 2, 2))
    truths = [motion((0, 0, step), (1.5 * step, -step, 0.5 * step)) for step in range(3)]
    save("series.nii", np.stack([blobs_on(affine, size, truth) for truth in truths], -1), affine)
    found = json.loads(run("register", "series.nii", "-o", "still.nii", "--json"))["timepoints"]
    assert max(misfit(np.array(one["fixed_from_moving"]), truth) for one, truth in zip(found, truths, strict=True)) < 0.3
    still = voxels_of("still.nii")
    assert np.abs(still - still[..., :1]).max() < 0.06 * still.max()


def write_model(atoms: Any) -> None:
    Path("model.pdb").write_text("".join(
        f"ATOM  {index + 1:5}  C   GLY A{index + 1:4}    {x:8.3f}{y:8.3f}{z:8.3f}  1.00 20.00           C\n"
        for index, (x, y, z) in enumerate(atoms)))


def check_model_fit() -> None:
    """The map is of a chain of atoms, as a Gaussian blur would show it."""
    steps = RANDOM.normal(size=(150, 3)) + (0.3, 0, 0)
    atoms = np.cumsum(1.5 * steps / np.linalg.norm(steps, axis=1, keepdims=True), 0)
    atoms -= atoms.mean(0)
    truth = motion((8, 10, -6), (3, -2, 2))
    write_model(nibabel.affines.apply_affine(np.linalg.inv(truth), atoms))
    points = np.moveaxis(np.indices((64, 48, 48)), 0, -1) - (32, 24, 24)
    density = np.sum([np.exp(-((points - atom) ** 2).sum(-1) / 3) for atom in atoms], 0)
    Path("map.nrrd").write_bytes(b"NRRD0004\ntype: float\ndimension: 3\nsizes: 64 48 48\nendian: little\nencoding: raw\n"
                                 b"space dimension: 3\nspace directions: (1,0,0) (0,1,0) (0,0,1)\nspace origin: (-32,-24,-24)\n\n"
                                 + density.astype("<f4").tobytes("F"))
    found = found_by("map.nrrd", "model.pdb")
    assert np.abs(nibabel.affines.apply_affine(found @ np.linalg.inv(truth), atoms) - atoms).max() < 0.25

    # Once it fits, the map is a shell about it.
    write_model(atoms)
    run("render", "map.nrrd", "model.pdb", "--size", "64x64", "-o", "shell.png")
    level = json.loads("".join(Image.open("shell.png").text.values()))["layers"][0]["iso-value"]
    at_atoms = density[tuple(np.rint(atoms + (32, 24, 24)).astype(int).T)]
    assert abs(level / np.median(at_atoms) - 0.5) < 0.01, level


def green_centre(picture: str) -> Any:
    pixels = np.asarray(Image.open(picture).convert("RGB")).astype(int)
    return np.argwhere(pixels[..., 1] > pixels[..., 0] + 100).mean(0)


def check_places_and_scenes() -> None:
    """A tract, a surface and a point, each in its own convention, lie on the one bright spot of a scan."""
    affine, size = grid((40, 40, 40), (2, 2, 2))
    spot = np.array([21.0, -13, 9])  # RAS
    points = nibabel.affines.apply_affine(affine, np.moveaxis(np.indices(size), 0, -1))
    save("spot.nii", (np.linalg.norm(points - spot, axis=-1) < 5).astype("f4") * 99.5, affine)
    tracts = nibabel.streamlines.Tractogram([spot + [(-3, 0, 0), (3, 0, 0)]], affine_to_rasmm=np.eye(4))
    nibabel.streamlines.save(tracts, "tract.tck")
    faces = np.array([(x, y, z) for x in (0, 3) for y in (1, 4) for z in (2, 5)], "i4")
    nibabel.GiftiImage(darrays=[nibabel.gifti.GiftiDataArray((spot + 4 * np.r_[np.eye(3), -np.eye(3)]).astype("f4"), "pointset"),
                                nibabel.gifti.GiftiDataArray(faces, "triangle")]).to_filename("surface.gii")
    Path("point.csv").write_text("R,A,S\n21,-13,9\n")
    common = ("--size", "160x160", "--no-shading", "--ortho", "--target", "0,0,0", "--distance", "200")
    for view in ("anterior", "left"):
        run("render", "spot.nii", "--mode", "mip", "--colour", "green", "--view", view, *common, "-o", "spot.png")
        for name in ("tract.tck", "surface.gii", "point.csv"):
            run("render", "spot.nii", name, "--visible", "1:false", "--colour", "2:green", "--radius", "2", "--view", view, *common,
                "-o", "geometry.png")
            assert np.abs(green_centre("geometry.png") - green_centre("spot.png")).max() < 1, (name, view)

    run("render", "fixed.nii", "moving.nii", "surface.gii", "point.csv", "tract.tck", "--tfm", "2:ours.tfm", "--zone", "1:20",
        "--opacity", "3:0.5", "--radius", "4:3", "--size", "96x96", "-o", "scene.png")
    run("render", "scene.png", "--size", "96x96", "-o", "again.png")
    assert Image.open("again.png").tobytes() == Image.open("scene.png").tobytes()
    zone = json.loads("".join(Image.open("scene.png").text.values()))["layers"][0]["hide"][0]
    assert zone[0] == "zone" and len(zone) == 10, zone
    os.environ["XDG_DATA_HOME"] = os.path.abspath("elsewhere")
    run("render", "scene.png", "--size", "96x96", "-o", "elsewhere.png")
    assert Image.open("elsewhere.png").tobytes() == Image.open("scene.png").tobytes()

    Path("damaged.gii").write_bytes(Path("surface.gii").read_bytes()[:900])
    assert len(refusal("render", "damaged.gii", "-o", "none.png").splitlines()) == 1
    for command in ("stats", "header", "series"):
        assert "geometry" in refusal(command, "surface.gii")


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    os.environ["XDG_DATA_HOME"] = scratch
    check_registration()
    check_regions()
    check_drift()
    check_model_fit()
    check_places_and_scenes()
