"""Compares the core with transformers on two threads: time to the first result, tokens per second, peak memory.

    cmake --build build --target transformer_speed
    python tests/bench/models/transformer_speed.py build/transformer_speed

Needs torch and transformers, and the models in the Hugging Face cache. Each side is a fresh process that keeps every
attention weight. Tokens per second are the best of several runs, reading the text included.
"""

import json
import os
import subprocess
import sys
import time

SENTENCE = "The black cat sleeps in the kitchen, because the children are playing football in the garden today."
CASES = [  # model, text, steps, repeats
    ("google-t5/t5-small", "translate English to French: " + SENTENCE, 40, 5),
    ("distilbert/distilgpt2", SENTENCE, 40, 5),
    ("openai-community/gpt2", SENTENCE, 40, 5),
    ("openai-community/gpt2", " cat" * 492, 20, 0),
]


def run_peer(name: str, text: str, steps: int, repeats: int) -> None:
    import transformers

    loader = transformers.AutoModelForSeq2SeqLM if "t5" in name else transformers.AutoModelForCausalLM
    model = loader.from_pretrained(name, attn_implementation="eager", local_files_only=True).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, local_files_only=True)

    def tokens_per_second() -> float:
        start = time.perf_counter()
        inputs = tokenizer(text, return_tensors="pt")
        result = model.generate(
            **inputs, max_new_tokens=steps, do_sample=False, output_attentions=True, return_dict_in_generate=True
        )
        written = result.sequences.shape[1] - (1 if "t5" in name else inputs.input_ids.shape[1])
        return written / (time.perf_counter() - start)

    tokens_per_second()
    print("ready", flush=True)
    print(json.dumps({"tokens_per_second": max((tokens_per_second() for _ in range(repeats)), default=0)}))


def measure(command: list[str]) -> str:
    start = time.perf_counter()
    settings = {**os.environ, "OMP_NUM_THREADS": "2", "TRANSFORMERS_VERBOSITY": "error"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=settings) as process:
        if process.stdout is None or process.stdout.readline() != "ready\n":
            sys.exit(f"{command[0]} failed")
        first = time.perf_counter() - start
        figures = json.loads(process.stdout.readline())
        peak = os.wait4(process.pid, 0)[2].ru_maxrss * 1024
    line = f"first result {first:.2f} s, peak {peak / 1e6:.0f} MB"
    if figures["tokens_per_second"] > 0:
        line += f", {figures['tokens_per_second']:.0f} tokens/s"
    if "trace_bytes" in figures:
        line += f", trace {figures['trace_bytes'] / 1e6:.0f} MB"
        line += f", a sheet of {figures['keys']} keys {figures['sheet_seconds'] * 1e3:.1f} ms"
    return line


def main() -> None:
    if sys.argv[1:2] == ["--peer"]:
        run_peer(sys.argv[2], sys.argv[3], int(sys.argv[4]), int(sys.argv[5]))
        return
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for name, text, steps, repeats in CASES:
        print(f"{name}, {len(text.split())} words, load average {os.getloadavg()[0]:.1f}")
        for side, command in (("attnlab", [sys.argv[1]]), ("transformers", [sys.executable, __file__, "--peer"])):
            print(f"  {side:<13}{measure([*command, name, text, str(steps), str(repeats)])}", flush=True)


if __name__ == "__main__":
    main()
