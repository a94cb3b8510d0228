"""Pretrained models against transformers, with every attention weight kept on both sides."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import huggingface_hub
import torch
import transformers
from harness import Bench, Disagreement, Figure, Unavailable, median_seconds, require_close
from safetensors.torch import load_file
from translator_rows import json_in

T5, DISTILGPT2, GPT2 = "google-t5/t5-small", "distilbert/distilgpt2", "openai-community/gpt2"
SENTENCE = "The black cat sleeps in the kitchen, because the children are playing football in the garden today."
T5_TEXT = "translate English to French: " + SENTENCE
STEPS, REPEATS = 40, 3


def cached_folder(name: str) -> Path:
    """Downloads the model unless it is in the Hugging Face cache."""
    try:
        for file in ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"):
            path = huggingface_hub.try_to_load_from_cache(name, file)
            if not isinstance(path, str):
                path = huggingface_hub.hf_hub_download(name, file)
    except (OSError, huggingface_hub.errors.HfHubHTTPError) as error:
        raise Unavailable(f"{name} cannot be downloaded: {error}") from error
    return Path(path).parent


def memory_figure(work: str, name: str, ours: dict[str, Any]) -> Figure:
    weights = (cached_folder(name) / "model.safetensors").stat().st_size
    limit = 1.5 * weights + ours["trace_bytes"]
    note = f"weights {weights / 1e6:.0f} MB, trace {ours['trace_bytes'] / 1e6:.0f} MB"
    return Figure(f"{work}, peak memory", "MB", ours["first_peak_bytes"] / 1e6, limit=limit / 1e6, note=note)


def compare_model(bench: Bench, name: str, text: str) -> Iterator[Figure]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    folder, crosses = cached_folder(name), name == T5
    loader = transformers.AutoModelForSeq2SeqLM if crosses else transformers.AutoModelForCausalLM
    model = loader.from_pretrained(folder, attn_implementation="eager").eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)

    @torch.inference_mode()
    def generate() -> Any:
        inputs = tokenizer(text, return_tensors="pt")
        return model.generate(**inputs, max_new_tokens=STEPS, output_attentions=True, return_dict_in_generate=True)

    memory = bench.core("transformer", name, text, STEPS, 0)
    ours, result = load_file(bench.results), generate()
    steps = result.cross_attentions if crosses else result.attentions
    written = tokenizer.convert_ids_to_tokens(result.sequences[0, -len(steps) :])
    if written != json_in(ours["output"]):
        raise Disagreement(f"the outputs are {json_in(ours['output'])} and {written}")
    rows = [row for step in steps for row in step[-1][0, -1]]
    gap = max(require_close("the weights", ours["last_head"][i, : len(row)], row, 1e-4) for i, row in enumerate(rows))

    seconds = bench.in_turn(
        lambda: bench.core("transformer", name, text, STEPS, REPEATS)["seconds"],
        lambda: median_seconds(generate, REPEATS),
    )
    work, note = name.split("/")[1], f"{len(written)} equal tokens, weights within {gap:.0e}"
    yield Figure(work, "tokens/s", len(written) / seconds[0], len(written) / seconds[1], "transformers", 1.5, note=note)
    yield memory_figure(work, name, memory)


def t5_small(bench: Bench) -> Iterator[Figure]:
    return compare_model(bench, T5, T5_TEXT)


def distilgpt2(bench: Bench) -> Iterator[Figure]:
    return compare_model(bench, DISTILGPT2, SENTENCE)


def long_text(bench: Bench) -> Iterator[Figure]:
    cached_folder(GPT2)
    runs = [bench.core("transformer", GPT2, " cat" * 492, 20, 0) for _ in range(bench.rounds)]
    work = "gpt2, 512 tokens"
    yield Figure(f"{work}, whole trace", "s", min(run["first_seconds"] for run in runs))
    yield Figure(f"{work}, one step's sheet", "ms", min(run["sheet_seconds"] for run in runs) * 1e3, limit=16)
    yield memory_figure(work, GPT2, runs[0])


def streams(bench: Bench) -> Iterator[Figure]:
    """What keeping the residual streams, from which a block's sheets are made, adds to GPT-2's run."""
    for name, text, steps in (("20 words written", "The black cat", 20), ("512 tokens read", " cat" * 511, 1)):
        rounds = [
            [bench.core("streams", "openai-community/gpt2", text, steps, keeps) for keeps in (1, 0)]
            for _ in range(bench.rounds)
        ]
        for key, what in (("seconds", "time"), ("peak_bytes", "memory")):
            kept, plain = (min(figures[key] for figures in side) for side in zip(*rounds, strict=True))
            yield Figure(f"recording the block, {name}: more {what}", "%", 100 * (kept / plain - 1), limit=20)
