#!/usr/bin/env bash
# reconstruct.sh VOXRAY small|rabbit FOLDER [FLAG...]: times the whole command. The first run compiles kernels, and fills
# the page cache. See docs/performance.md.
set -euo pipefail
voxray=$1 size=$2 folder=$3
if [[ $size == small ]]; then
    scan=(--detector 256x256 --views 360 --pixel 1.6) grid=(--grid 256x256x256)
else
    scan=(--detector 1248x960 --views 496 --arc 198.4 --pixel 0.308) grid=(--grid 512x512x512 --voxel 0.5)
fi
mkdir -p "$folder"
"$voxray" project --sample --values attenuation --spacing 1 --unit mm --source-distance 745 --detector-distance 1200 "${scan[@]}" \
    --save-geometry "$folder/$size.txt" -o "$folder/$size.mha"
exec 2>&1
TIMEFORMAT='%R s'
for _ in 1 2 3 4; do
    time "$voxray" reconstruct "$folder/$size.mha" --geometry "$folder/$size.txt" "${grid[@]}" -o "$folder/$size.nii" "${@:4}" 2>/dev/null
done
