"""What the rows share: running our side, timing a peer, and the form of a figure."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

THREADS = 2


class Disagreement(Exception):
    """The two sides did not compute the same thing, so their times cannot be compared."""


class Unavailable(Exception):
    """A row's data is missing."""


@dataclass
class Figure:
    work: str
    unit: str
    ours: float
    peer: float | None = None
    peer_name: str = ""
    least_ratio: float | None = None  # the target, as how many times better than the peer
    limit: float | None = None  # or as a value to stay under
    note: str = ""

    @property
    def ratio(self) -> float | None:
        if self.peer is None:
            return None
        return self.ours / self.peer if self.unit.endswith("/s") else self.peer / self.ours

    @property
    def met(self) -> bool | None:
        checks = []
        if self.least_ratio is not None and self.ratio is not None:
            checks.append(self.ratio >= self.least_ratio)
        if self.limit is not None:
            checks.append(self.ours < self.limit)
        return all(checks) if checks else None


@dataclass
class Bench:
    build: Path
    scratch: Path
    data: Path | None
    batches: int
    rounds: int

    @property
    def results(self) -> Path:
        """What the last call of core() computed, as a safetensors file."""
        return self.scratch / "results.safetensors"

    def core(self, work: str, *arguments: object, threads: int = THREADS, kernels: str = "") -> dict[str, Any]:
        """Runs one of the works in tests/bench/core/work.h, and returns its figures."""
        settings = {"OMP_NUM_THREADS": str(threads)} | ({"ATTNLAB_KERNELS": kernels} if kernels else {})
        return json.loads(output_of([self.build / "core_bench", work, self.results, *arguments], settings))

    def corpus(self, name: str) -> Path:
        if self.data is None or not (path := self.data / "data/tatoeba" / name).is_file():
            raise Unavailable(f"it needs data/tatoeba/{name} below ATTNLAB_TEST_DATA or --data")
        return path

    def in_turn(self, *sides: Callable[[], float]) -> list[float]:
        """Each side's lowest time over several rounds, so that a disturbed round counts against neither."""
        rounds = [[side() for side in sides] for _ in range(self.rounds)]
        return [min(times) for times in zip(*rounds, strict=True)]


def output_of(command: Sequence[object], settings: dict[str, str] | None = None) -> str:
    environment = os.environ | (settings or {})
    return subprocess.run(list(map(str, command)), env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(work: Callable[[], object], least_calls: int = 5) -> float:
    """The same method as medianSeconds in tests/bench/core/measure.cpp."""
    start = time.perf_counter()
    while time.perf_counter() - start < 0.1:
        work()
    seconds: list[float] = []
    start = time.perf_counter()
    while time.perf_counter() - start < 0.3 or len(seconds) < least_calls:
        seconds.append(seconds_of(work))
    return statistics.median_high(seconds)


def require_close(what: str, ours: Any, peer: Any, tolerance: float) -> float:
    """The largest difference between two tensors or arrays, which must be within the tolerance."""
    if ours.shape != peer.shape:
        raise Disagreement(f"{what}: the shapes are {ours.shape} and {peer.shape}")
    difference = float(abs(ours - peer).max())
    if not difference <= tolerance:
        raise Disagreement(f"{what} differ by {difference:.2g}, more than {tolerance:.2g}")
    return difference
