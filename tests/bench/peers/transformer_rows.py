"""Pretrained models against transformers, with every attention weight kept on both sides."""

import functools
import json
import random
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import huggingface_hub
import PIL.Image
import torch
import transformers
from harness import Bench, Disagreement, Figure, Unavailable, median_seconds, output_of, require_close, seconds_of
from safetensors.torch import load_file
from translator_rows import json_in

T5, DISTILGPT2, GPT2 = "google-t5/t5-small", "distilbert/distilgpt2", "openai-community/gpt2"
SMOLLM2, VIT = "HuggingFaceTB/SmolLM2-135M-Instruct", "google/vit-base-patch16-224"
SENTENCE = "The black cat sleeps in the kitchen, because the children are playing football in the garden today."
T5_TEXT = "translate English to French: " + SENTENCE
STEPS, REPEATS = 40, 3


def cached_folder(name: str) -> Path:
    """Downloads the model unless it is in the Hugging Face cache."""
    readers = ["preprocessor_config.json"] if name == VIT else ["tokenizer.json", "tokenizer_config.json"]
    try:
        for file in ("config.json", *readers, "model.safetensors"):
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


def compare_model(bench: Bench, name: str, text: str, target: float = 1.5) -> Iterator[Figure]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    folder, crosses = cached_folder(name), name == T5
    loader = transformers.AutoModelForSeq2SeqLM if crosses else transformers.AutoModelForCausalLM
    model = loader.from_pretrained(folder, attn_implementation="eager", dtype=torch.float32).eval()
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
    speeds = [len(written) / time for time in seconds]
    yield Figure(work, "tokens/s", speeds[0], speeds[1], "transformers", target, note=note)
    yield memory_figure(work, name, memory)


def t5_small(bench: Bench) -> Iterator[Figure]:
    return compare_model(bench, T5, T5_TEXT)


def distilgpt2(bench: Bench) -> Iterator[Figure]:
    return compare_model(bench, DISTILGPT2, SENTENCE)


def smollm2(bench: Bench) -> Iterator[Figure]:
    return compare_model(bench, SMOLLM2, SENTENCE, 2.5)


def write_gguf(folder: Path, path: Path) -> None:
    """The same bfloat16 matrices for llama-bench, which feeds random tokens and so needs no tokenizer."""
    config = transformers.AutoConfig.from_pretrained(folder)
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_tokenizer_model("none")
    writer.add_vocab_size(config.vocab_size)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, tensor in load_file(folder / "model.safetensors").items():
        own = names.get_name(name, try_suffixes=[".weight"])
        if tensor.dim() == 1:
            writer.add_tensor(own, tensor.float().numpy())
        else:
            writer.add_tensor(own, tensor.view(torch.uint8).numpy(), raw_dtype=gguf.GGMLQuantizationType.BF16)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def llama_cpp(bench: Bench) -> Iterator[Figure]:
    if not (program := shutil.which("llama-bench")):
        raise Unavailable("it needs llama.cpp's llama-bench on the PATH")
    write_gguf(cached_folder(SMOLLM2), path := bench.scratch / "smollm2.gguf")
    read = len(transformers.AutoTokenizer.from_pretrained(cached_folder(SMOLLM2))(SENTENCE).input_ids)
    command = [program, "-m", path, "-t", 2, "-p", 0, "-n", 0, "-pg", f"{read},{STEPS}", "-o", "json"]
    seconds = bench.in_turn(
        lambda: bench.core("transformer", SMOLLM2, SENTENCE, STEPS, REPEATS)["seconds"],
        lambda: json.loads(output_of(command))[0]["avg_ns"] / 1e9,
    )
    written = len(json_in(load_file(bench.results)["output"]))
    yield Figure("SmolLM2 in bfloat16", "tokens/s", written / seconds[0], STEPS / seconds[1], "llama.cpp", 0.8)


def photograph(bench: Bench) -> Iterator[Figure]:
    if bench.data is None or not (path := bench.data / "data/photos/chelsea.png").is_file():
        raise Unavailable("it needs data/photos/chelsea.png below ATTNLAB_TEST_DATA or --data")
    photo, folder = PIL.Image.open(path).convert("RGB"), cached_folder(VIT)
    (raw := bench.scratch / "photo.rgb").write_bytes(photo.tobytes())
    figures = bench.core("picture", VIT, raw, *photo.size)
    model = transformers.ViTForImageClassification.from_pretrained(folder, attn_implementation="eager").eval()
    inputs = transformers.ViTImageProcessorPil.from_pretrained(folder)(photo, return_tensors="pt")
    with torch.inference_mode():
        layers = model(**inputs, output_attentions=True).attentions
    ours = load_file(bench.results)
    gap = max(
        require_close("the weights", ours[f"encoder/layer-{layer}/head-{head}"], weights, 1e-4)
        for layer, heads in enumerate(layers, 1)
        for head, weights in enumerate(heads[0], 1)
    )
    yield Figure("a photograph through ViT", "s", figures["seconds"], limit=1.5, note=f"all weights within {gap:.0e}")
    yield Figure("the same, with reading the model", "s", figures["first_seconds"])
    yield memory_figure("ViT", VIT, figures)


def ranking(bench: Bench) -> Iterator[Figure]:
    cached_folder(name := "google-bert/bert-base-cased")
    sorts = ["children -> cat", "previous word", "same word", "first token", "induction", "sharpest"]
    seconds = bench.core("ranking", name, SENTENCE, *sorts)["seconds"]
    yield Figure("ranking 144 heads, by the slowest measure", "ms", seconds * 1e3, limit=16)


def copying(bench: Bench) -> Iterator[Figure]:
    runs = [bench.core("copying", seed) for seed in range(1, 11)]
    times = [run["seconds"] for run in runs if "seconds" in run]
    slowest = max(times) if len(times) == len(runs) else float("inf")
    note = f"{len(times)} seeds of {len(runs)}; a whole run takes {max(run['whole_seconds'] for run in runs):.1f} s"
    yield Figure("an induction head appears, slowest seed", "s", slowest, limit=60, note=note)


def make(bench: Bench) -> Iterator[Figure]:
    """Twenty random orders of eight words a side, with repeated words and one double link."""
    chance, times = random.Random(1), []
    for _ in range(20):
        target = [*chance.choices("le la de chat noir voit et une".split(), k=7), "."]
        links = [f"{key}-{row}" for row, key in enumerate(chance.sample(range(8), 8))] + [f"{chance.randrange(8)}-0"]
        command = [bench.build / "attnlab", "make", "--source", "a b c d e f g h", "--target", " ".join(target)]
        command += ["--align", " ".join(links), "-o", bench.scratch / "made.json"]
        times.append(seconds_of(functools.partial(output_of, command)))
    yield Figure("making an example, slowest of 20", "s", max(times), limit=2)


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
