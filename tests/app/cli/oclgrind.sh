#!/usr/bin/env bash
# oclgrind.sh VOXRAY: runs the kernels on Oclgrind's simulated device, which checks each access to memory.
set -euo pipefail
voxray=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export XDG_CACHE_HOME=$folder XDG_DATA_HOME=$folder
# Oclgrind is preloaded ahead of ASan, and deletes some of its own objects as another type.
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0:new_delete_type_mismatch=0

# Odd sizes, so that no work-group or block is full.
head -c $((19 * 14 * 11)) /dev/zero >grid_19x14x11_uint8.raw
"$voxray" calc "max(0, 200 - 4 * ((x - 9)^2 + (y - 7)^2 + (z - 5)^2))" a=grid_19x14x11_uint8.raw --type uint8 -o ball.nrrd

check() {
    # Oclgrind cannot load the kernels when they are inlined. It reports faults in its log, not in its exit status.
    oclgrind --build-options -Dalways_inline=noinline --log faults "$voxray" "$@" 2>errors || { cat errors && exit 1; }
    [[ ! -s faults ]] || { echo "in: $*" && head -40 faults && exit 1; }
}
render() { check render ball.nrrd --size 7x5 --step 2 -o out.png "$@"; }

render
render --tracer buffer --layout four --clip 9,7,5,1,1,0 --antialias 2
render --tracer buffer --mode iso --memory-limit 1K
render ball.nrrd --kind 2:labels --keep-pieces 1:1
render ball.nrrd ball.nrrd --layout four --signed 2:true --kind 3:labels --label-style outlined --pixels nearest --colour-by 1:2 \
    --silhouettes --show-through 3:true
# More labels than 16 bits hold.
head -c $((41 * 41 * 41)) /dev/zero >grid_41x41x41_uint8.raw
"$voxray" calc "x + 41 * (y + 41 * z)" a=grid_41x41x41_uint8.raw --type uint32 -o many.nrrd
check render many.nrrd --kind labels --tracer buffer --size 7x5 --step 2 -o out.png
render --mode average --layout unrolled --curve "2,2,5;9,12,5;16,2,5"
render --mode cinematic --samples 1
render --mode cinematic --samples 1 --memory-limit 1K
render --shadows --occlusion
printf 'v 2 2 2\nv 16 3 5\nv 9 12 8\nv 9 7 0\nf 1 2 3\nf 1 2 4\nl 3 4\n' >shapes.obj
render shapes.obj --opacity 2:0.5 --layout four --clip 9,7,5,1,1,0
render shapes.obj --mode cinematic --samples 1
check calc "otsu(a) + percentile(bilateral(a, 0.6) - background(a, 2), 30)" a=ball.nrrd >/dev/null
check calc "sum(median(gaussian(a, 1), 1) * x)" a=ball.nrrd >/dev/null
check calc "sum(gaussian(a, 4) * piece_size(a > 150))" a=ball.nrrd >/dev/null
check calc "sum(thickness(fill_holes(a > 150)) + split(a > 100) + watershed(floor(a / 50), opening(label(a > 150), 1)))" a=ball.nrrd >/dev/null
"$voxray" calc "a > 150" a=ball.nrrd -o mask.nhdr
sed -i "s/^space directions:.*/space directions: (1,0,0) (0,1,0) (0.3,0.5,1)/" mask.nhdr
check calc "sum(closing(label(a), 2) + erode(a, 1))" a=mask.nhdr >/dev/null
scanner=(--source-distance 60 --detector-distance 90 --pixel 3)
check project ball.nrrd "${scanner[@]}" --detector 13x9 --views 6 --step 2 -o views.nrrd
check reconstruct views.nrrd "${scanner[@]}" --rings --paganin 1e5 --energy 10 -o back.nrrd
check reconstruct views.nrrd "${scanner[@]}" --method tv --iterations 1 --subsets 2 --voxel 4 -o back.nrrd
check reconstruct views.nrrd "${scanner[@]}" --method cgls --iterations 1 --axis-tilt 3 --voxel 4 --tracer buffer -o back.nrrd
