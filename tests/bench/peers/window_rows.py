"""The window's figures, from the Google Benchmark program, on a virtual display of 1920 × 1080."""

import json
import os
import sys
from collections.abc import Iterator
from typing import Any

from harness import Bench, Figure, output_of

# The counters that are reported, each with its words, unit and limit.
COUNTERS = {
    "p99_ms": ("99% of frames", "ms", 16),
    "first_picture_ms": ("first picture", "ms", 300),
    "trace_ms": ("trace and sheet", "ms", 20),
    "resident_MB": ("resident memory", "MB", 100),
    "busy_ms": ("processor time in 3 s", "ms", 1),
    "growth_MB": ("growth of resident memory", "MB", 2),
}
FRAME_NOTE = "{frames:.0f} frames, median {median_ms:.1f} ms; processor time: 99% within {p99_working_ms:.1f} ms"


def figures_of(name: str, entry: dict[str, Any]) -> Iterator[Figure]:
    if entry.get("error_occurred"):
        print(f"{name} was skipped: {entry['error_message']}", file=sys.stderr)
    elif not COUNTERS.keys() & entry.keys():
        yield Figure(name, entry["time_unit"], entry["real_time"])
    note = FRAME_NOTE.format(**entry) if "frames" in entry else ""
    for counter, (words, unit, limit) in COUNTERS.items():
        if counter in entry:
            yield Figure(f"{name}: {words}", unit, entry[counter], limit=entry.get("limit", limit), note=note)


def window(bench: Bench) -> Iterator[Figure]:
    """Each case runs in a process of its own, and is reported as it ends. BENCHMARK_FILTER picks some of them."""
    program = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24", bench.build / "benchmarks"]
    report, home = bench.scratch / "window.json", bench.scratch / "home"
    settings = {"QT_QPA_PLATFORM": "xcb", "XDG_CONFIG_HOME": str(home), "XDG_DATA_HOME": str(home)}
    settings["XDG_RUNTIME_DIR"] = os.environ.get("XDG_RUNTIME_DIR", str(bench.scratch))
    cases = output_of([*program, "--benchmark_list_tests"], settings).split()
    for number, case in enumerate(cases, 1):
        name = case.split("/iterations")[0].removesuffix("/real_time")
        print(f"window {number} of {len(cases)}: {name}", file=sys.stderr, flush=True)
        flags = [f"--benchmark_filter=^{case}$", f"--benchmark_out={report}"]
        output_of([*program, *flags], settings)
        yield from figures_of(name, json.loads(report.read_text())["benchmarks"][0])
