"""The batch call against PyTorch. Both sides allocate and return the weights and the contexts."""

from collections.abc import Callable, Iterator
from functools import partial

import torch
from harness import Bench, Figure, median_seconds, require_close
from safetensors.torch import load_file, save_file
from torch import Tensor

WIDTH, HIDDEN = 64, 128
SHAPES = [(128, 8, 1.3), (512, 8, 1.3), (2048, 1, 1.3), (16, 8, 2.5)]  # tokens, heads, target
Form = Callable[[], tuple[Tensor, Tensor]]


def random_inputs(bench: Bench, **shapes: tuple[int, ...]) -> list[Tensor]:
    torch.manual_seed(1)
    tensors = {name: torch.randn(shape) for name, shape in shapes.items()}
    for name in tensors.keys() - {"q", "k", "v"}:
        tensors[name] /= WIDTH**0.5
    save_file({name: tensor.flatten(0, -2) for name, tensor in tensors.items()}, bench.scratch / "input.safetensors")
    return list(tensors.values())


def head_inputs(bench: Bench, tokens: int, heads: int) -> list[Tensor]:
    return random_inputs(bench, **dict.fromkeys("qkv", (heads, tokens, WIDTH)))


def our_seconds(bench: Bench, work: str, *arguments: object, threads: int = 2, kernels: str = "") -> float:
    return bench.core(work, bench.scratch / "input.safetensors", *arguments, threads=threads, kernels=kernels)[
        "seconds"
    ]


def scaled_dot_forms(q: Tensor, k: Tensor, v: Tensor) -> list[Form]:
    scale, unused, turned = WIDTH**-0.5, torch.empty(()), k.mT

    def plain() -> tuple[Tensor, Tensor]:
        weights = torch.softmax((q * scale) @ turned, -1)
        return weights, weights @ v

    def in_place() -> tuple[Tensor, Tensor]:
        weights = torch.baddbmm(unused, q, turned, beta=0, alpha=scale)
        torch.softmax(weights, -1, out=weights)
        return weights, torch.bmm(weights, v)

    return [plain, in_place]


def agreement(bench: Bench, forms: list[Form]) -> str:
    ours = load_file(bench.results)
    gaps = [
        require_close(name, ours[name], tensor.flatten(0, -2), 1e-5)
        for form in forms
        for name, tensor in zip(("weights", "contexts"), form(), strict=True)
    ]
    return f"results within {max(gaps):.0e}"


@torch.inference_mode()
def scaled_dot(bench: Bench) -> Iterator[Figure]:
    for tokens, heads, target in SHAPES:
        q, k, v = head_inputs(bench, tokens, heads)
        forms = scaled_dot_forms(q, k, v)
        fused = partial(torch.nn.functional.scaled_dot_product_attention, q[None], k[None], v[None])
        ours, fused_seconds, *peers = bench.in_turn(
            partial(our_seconds, bench, "scaled-dot", heads),
            partial(median_seconds, fused),
            *(partial(median_seconds, form) for form in forms),
        )
        require_close("contexts", load_file(bench.results)["contexts"], fused().flatten(0, -2), 1e-5)
        work = f"scaled dot, {tokens} tokens × {heads}"
        yield Figure(work, "µs", ours * 1e6, min(peers) * 1e6, "PyTorch", target, note=agreement(bench, forms))
        yield Figure(work, "µs", ours * 1e6, fused_seconds * 1e6, "PyTorch fused, no weights")


@torch.inference_mode()
def additive(bench: Bench) -> Iterator[Figure]:
    count = 512
    rows, maps = (count, WIDTH), (WIDTH, HIDDEN)
    q, k, v, wq, wk, va = random_inputs(bench, q=rows, k=rows, v=rows, Wq=maps, Wk=maps, va=(1, HIDDEN))

    def broadcast() -> tuple[Tensor, Tensor]:
        weights = torch.softmax(((q @ wq)[:, None] + (k @ wk)[None]).tanh_() @ va[0], -1)
        return weights, weights @ v

    ours, peer = bench.in_turn(partial(our_seconds, bench, "additive"), partial(median_seconds, broadcast))
    yield Figure("additive, 512 × 512", "ms", ours * 1e3, peer * 1e3, "PyTorch", 10, note=agreement(bench, [broadcast]))
    peak = bench.core("additive", bench.scratch / "input.safetensors")["peak_bytes"]
    temporary = 4 * count * count * HIDDEN
    yield Figure("additive, peak memory", "MB", peak / 1e6, limit=temporary / 1e6, note="the limit is n × m × a floats")


def scaling(bench: Bench) -> Iterator[Figure]:
    """One thread against two, and the products' rate against the processor's peak."""
    peak = max(bench.core("peak").get("flops", 0) for _ in range(bench.rounds))
    yield Figure("peak: multiply-adds in registers", "GFLOP/s", peak / 1e9)
    for tokens, heads, _ in SHAPES:
        head_inputs(bench, tokens, heads)
        one, two = bench.in_turn(*(partial(our_seconds, bench, "scaled-dot", heads, threads=n) for n in (1, 2)))
        flops = 4 * heads * tokens * tokens * WIDTH
        share = f"{flops / two / peak:.0%} of the peak" if peak else ""
        work = f"scaled dot, {tokens} tokens × {heads}"
        yield Figure(work, "GFLOP/s", flops / two / 1e9, flops / one / 1e9, "one thread", note=share)


def variants(bench: Bench) -> Iterator[Figure]:
    tokens, heads = 512, 8
    forms = scaled_dot_forms(*head_inputs(bench, tokens, heads))
    for kernels in ("portable", "avx2", "avx512"):
        if bench.core("peak", kernels=kernels)["kernels"] == kernels:
            (seconds,) = bench.in_turn(partial(our_seconds, bench, "scaled-dot", heads, kernels=kernels))
            work = f"scaled dot, {tokens} tokens × {heads}, {kernels} kernels"
            yield Figure(work, "µs", seconds * 1e6, note=agreement(bench, forms))
