#!/usr/bin/env bash
# Remakes the pictures in this folder with the program given. It needs a display of 1280 × 800 for the window.
set -euo pipefail
attnlab=$(realpath "$1")
cd "$(dirname "${BASH_SOURCE[0]}")"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
export XDG_CONFIG_HOME=$scratch XDG_DATA_HOME=$scratch XDG_RUNTIME_DIR=$scratch

"$attnlab" export --example black-cat --view steps+heatmap --step 2 --size 880x495 -o step.gif
"$attnlab" export --example black-cat --all-scores --size 960x540 -o scores.png
"$attnlab" export --lesson 7-masks --pages --size 960x540 -o "$scratch/page.png" >/dev/null
cp "$scratch/page-03.png" lesson.png

"$attnlab" --example black-cat &
window=$(xdotool search --sync --onlyvisible --name 'Attention Lab')
xdotool windowfocus --sync "$window" sleep 1 key --repeat 10 --delay 100 Next sleep 2
import -window "$window" -strip window.png
kill $!
