#!/usr/bin/env bash
# older_processor.sh PROCESSOR BUILD: runs the kernels' tests and the program on an emulated processor, where an
# instruction that it lacks ends the process. Nehalem has no AVX, and Haswell no AVX-512.
set -euo pipefail

processor=$1
build=$2
command -v qemu-x86_64 >/dev/null || exit 77
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

emulated() { qemu-x86_64 -cpu "$processor" "$build/$1" "${@:2}"; }

emulated core_tests --gtest_brief=1 --gtest_filter='EveryVariant*:Affine.*:Threads.Repeat*:*InWeightsAndGreedy*'
[[ $(echo "a black cat" | emulated attnlab translate --model en-fr-general) == "un chat noir" ]]
emulated attnlab export --example black-cat --size 400x300 -o "$scratch/heatmap.png"
[[ -s $scratch/heatmap.png ]]
