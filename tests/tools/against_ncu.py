"""Measure programs with `warplint validate` and with Nsight Compute, and compare counts and run times.

Usage: against_ncu.py WARPLINT PROGRAM...

A PROGRAM is an executable or a Python script. Both tools measure the first launch of each kernel and
shape. Exits with 1 if a count differs or a time misses its target. This needs a GPU and ncu.
"""
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from record import COLUMNS, Json, read_counts_per_launch, read_ncu_page

# The target for warplint's collection time, as a fraction of ncu's run time.
MAX_TIME_RATIO = 1 / 3


def time_command(command: list[str]) -> float:
    start = time.perf_counter()
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode != 0:
        print(f"{command[0]} failed: {result.stdout[-2000:]}", flush=True)
    return time.perf_counter() - start


def read_ncu_counts(report: str) -> dict[tuple[str, str, str], list[Json]]:
    """Return the instruction counts in the ncu `report`, by (kernel name, grid, block)."""
    header, _, *rows = read_ncu_page(report, "raw", "--print-kernel-base", "mangled")
    columns = [header.index(name) for name in ("Kernel Name", "Grid Size", "Block Size")]
    return {(row[columns[0]], row[columns[1]], row[columns[2]]): instructions
            for row, instructions in zip(rows, read_counts_per_launch(report, len(rows)))}


def compare_counts(measurement_path: Path, report: str) -> Counter[str]:
    ncu_counts = read_ncu_counts(report)
    totals: Counter[str] = Counter()
    for kernel in json.loads(measurement_path.read_text())["kernels"]:
        for launch in kernel["launches"]:
            key = (kernel["name"], str(tuple(launch["grid"])), str(tuple(launch["block"])))
            actual = {row["offset"]: row for row in launch["counts"]}
            expected = {row["offset"]: row for row in ncu_counts.pop(key, [])}
            if not expected:
                totals["not profiled"] += 1
                continue
            mismatches = Counter(
                name for offset in actual.keys() | expected.keys() for name in COLUMNS.values()
                if actual.get(offset, {}).get(name) != expected.get(offset, {}).get(name))
            if mismatches:
                print(f"  counts differ in {key[0][:100]}: {dict(mismatches)}")
            totals.update(launches=1, counts=sum(len(row) - 1 for row in expected.values()),
                          mismatches=mismatches.total())
    totals["missed launches"] = len(ncu_counts)
    return totals


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    has_failed = False
    for program in sys.argv[2:]:
        command = [sys.executable, program] if program.endswith(".py") else [program]
        with tempfile.TemporaryDirectory() as directory:
            measurement_path, report = Path(directory, "saved.json"), f"{directory}/report.ncu-rep"
            # The first run warms up the page cache and any JIT compiler's cache.
            time_command(command)
            baseline_seconds = time_command(command)
            start = time.time()
            subprocess.run([sys.argv[1], "validate", "--no-cache", "--launches", "1", "--save",
                            str(measurement_path), "--", *command], stdout=subprocess.DEVNULL, check=False)
            validate_seconds = time.time() - start
            if not measurement_path.exists():
                has_failed = True
                continue
            # `validate` saves the measurement before it computes any prediction.
            collection_seconds = measurement_path.stat().st_mtime - start
            ncu_seconds = time_command([
                "ncu", "--section", "SourceCounters", "--clock-control", "none", "--filter-mode",
                "per-launch-config", "--launch-count", "1", "--export", report, *command])
            print(f"{Path(program).name}: baseline {baseline_seconds:.2f} s, "
                  f"collection {collection_seconds:.2f} s, validate {validate_seconds:.2f} s, "
                  f"ncu {ncu_seconds:.2f} s; collection / ncu = {collection_seconds / ncu_seconds:.2f}",
                  flush=True)
            if not Path(report).exists():
                has_failed = True
                continue
            totals = compare_counts(measurement_path, report)
            print(f"  {dict(totals)}", flush=True)
            has_failed |= collection_seconds > MAX_TIME_RATIO * ncu_seconds
            has_failed |= totals["mismatches"] + totals["missed launches"] > 0
    sys.exit(1 if has_failed else 0)


if __name__ == "__main__":
    main()
