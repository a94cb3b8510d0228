"""The scripts that a lecturer would write in place of `attnlab export`. Each is timed as a whole process.

    heatmap_script.py OUT.png WIDTH HEIGHT TABLE.csv     a table of weights with its labels
    heatmap_script.py OUT.png WIDTH HEIGHT MODEL TEXT    the last cross-attention head of a T5 model

Both print the weights that they drew.
"""

import csv
import json
import sys

from matplotlib.figure import Figure

Table = tuple[list[str], list[str], list[list[float]]]


def read_table(path: str) -> Table:
    with open(path, encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    return [row[0] for row in rows], header[1:], [[float(cell) for cell in row[1:]] for row in rows]


def run_model(name: str, text: str) -> Table:
    import torch
    import transformers

    transformers.logging.disable_progress_bar()
    model = transformers.T5ForConditionalGeneration.from_pretrained(
        name, attn_implementation="eager", local_files_only=True
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, local_files_only=True)
    inputs = tokenizer(text, return_tensors="pt")
    with torch.inference_mode():
        result = model.generate(**inputs, max_new_tokens=60, output_attentions=True, return_dict_in_generate=True)
    weights = [step[-1][0, -1, 0].tolist() for step in result.cross_attentions]
    return tokenizer.convert_ids_to_tokens(result.sequences[0, 1:]), inputs.tokens(), weights


def main() -> None:
    output, width, height, *source = sys.argv[1:]
    queries, keys, weights = read_table(*source) if len(source) == 1 else run_model(*source)
    figure = Figure(figsize=(int(width) / 200, int(height) / 200), dpi=200)
    axes = figure.subplots()
    figure.colorbar(axes.imshow(weights, cmap="cividis", vmin=0, vmax=1, aspect="auto"))
    axes.set_xticks(range(len(keys)), keys)
    axes.set_yticks(range(len(queries)), queries)
    for y, row in enumerate(weights if len(keys) <= 12 else []):
        for x, weight in enumerate(row):
            axes.text(x, y, f"{weight:.2f}", ha="center", va="center", color="white" if weight < 0.5 else "black")
    figure.savefig(output)
    print(json.dumps(weights))


if __name__ == "__main__":
    main()
