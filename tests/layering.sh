#!/usr/bin/env bash
# layering.sh SOURCE-FOLDER: the build refuses an include that runs upwards, and only the command line names flags.
set -euo pipefail
root=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

mkdir -p "$scratch"/{compute,render}
cp -r "$root/cmake" "$scratch"
cat >"$scratch/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.22)
project(layering CXX)
include(cmake/layers.cmake)
include_directories(.)
add_subdirectory(compute)
add_subdirectory(render)
END
echo 'voxray_layer(compute)' >"$scratch/compute/CMakeLists.txt"
echo 'voxray_layer(render USES compute)' >"$scratch/render/CMakeLists.txt"
touch "$scratch"/compute/low.{hpp,cpp} "$scratch/render/high.hpp"
echo '#include "compute/low.hpp"' >"$scratch/render/high.cpp"
cmake -S "$scratch" -B "$scratch/build" -G Ninja
cmake --build "$scratch/build"

for upwards in '"render/high.hpp"' '<render/high.hpp>' '"../render/high.hpp"'; do
    echo "#include $upwards" >"$scratch/compute/low.cpp"
    rm -f "$scratch/build/compute/includes.checked"
    if cmake --build "$scratch/build" >"$scratch/log" 2>&1; then
        echo "compute was built though it includes $upwards"
        exit 1
    fi
    grep 'may use only' "$scratch/log"
done

# A service's argument is for our own child processes.
cd "$root"
if grep -rnE '"([^"]*[ (])?--[a-z]' compute render app/{formats,project,figure,gui} | grep -vw Service; then
    echo "these name a flag; give the message a Remedy instead"
    exit 1
fi
