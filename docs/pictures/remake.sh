#!/usr/bin/env bash
# Remakes the pictures here and in resources/covers with the program given. It needs a display of 1280 × 800 for the window.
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

# cover LESSON OPTION…: its picture in the home view.
cover() {
    "$attnlab" export "${@:2}" -o "$scratch/cover.png"
    convert "$scratch/cover.png" -trim -resize 400x200 -colors 96 -strip "../../resources/covers/$1.png"
}
cover 1-why --example translator-bottleneck --view wiring
cover 2-decoder --example black-cat --view heatmap --no-legend --title ''
cover 3-lookup --example black-cat --view geometry
cover 4-scores --example black-cat --all-scores
cover 5-alignment --example translator --view arcs
cover recurrent --example translator --view network
cover 6-self-attention --example self-attention --view arcs
cover 7-masks --example raschka-causal --view heatmap --no-legend --title ''
cover 8-heads --example two-heads --view heads
cover block --example transformer --view block
cover tokens --example translator-transformer --view arcs --site encoder/layer-1/head-1
cover writing --example sampling --view sampling --step 2
cover rotary --example rotary --view geometry --step 3
cover real-models --example real-copying --view layers
cover pictures --example patches --view picture
"$attnlab" learn --example learning --steps 80 -o "$scratch/learned.json"
cover gradients "$scratch/learned.json" --view loss

"$attnlab" --example black-cat &
window=$(xdotool search --sync --onlyvisible --name 'Attention Lab')
xdotool windowfocus --sync "$window" sleep 1 key --repeat 10 --delay 100 Next sleep 2
import -window "$window" -strip window.png
xdotool key ctrl+k sleep 2
import -window "$(xdotool search --onlyvisible --name '^Home$')" -colors 255 -strip home.png
kill $!
