"""The window's figures, from the Google Benchmark program, on a virtual display of 1920 × 1080."""

import json
import os
import sys
from collections.abc import Iterator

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


def window(bench: Bench) -> Iterator[Figure]:
    """BENCHMARK_FILTER in the environment picks some of them."""
    display = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24"]
    report, home = bench.scratch / "window.json", bench.scratch / "home"
    settings = {"QT_QPA_PLATFORM": "xcb", "XDG_CONFIG_HOME": str(home), "XDG_DATA_HOME": str(home)}
    settings["XDG_RUNTIME_DIR"] = os.environ.get("XDG_RUNTIME_DIR", str(bench.scratch))
    output_of([*display, bench.build / "benchmarks", f"--benchmark_out={report}"], settings)
    for entry in json.loads(report.read_text())["benchmarks"]:
        name = entry["name"].split("/iterations")[0].removesuffix("/real_time")
        if entry.get("error_occurred"):
            print(f"{name} was skipped: {entry['error_message']}", file=sys.stderr)
            continue
        note = FRAME_NOTE.format(**entry) if "frames" in entry else ""
        for counter, (words, unit, limit) in COUNTERS.items():
            if counter in entry:
                yield Figure(f"{name}: {words}", unit, entry[counter], limit=entry.get("limit", limit), note=note)
        if not COUNTERS.keys() & entry.keys():
            yield Figure(name, entry["time_unit"], entry["real_time"])
