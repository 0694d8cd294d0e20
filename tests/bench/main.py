"""Benchmark warplint's time and memory, relative to nvdisasm, nvcc and cuobjdump.

Usage: main.py WARPLINT [launches|sources|commands|growth|libraries|page]...

Exits with 1 if a metric misses its target. docs/accuracy.md defines the metrics.
"""
import sys

from benchmark import Benchmark
from commands import benchmark_commands, benchmark_input_scaling, benchmark_libraries, benchmark_page
from launches import benchmark_launches
from sources import benchmark_sources

SUITES = {
    "launches": benchmark_launches,
    "sources": benchmark_sources,
    "commands": benchmark_commands,
    "growth": benchmark_input_scaling,
    "libraries": benchmark_libraries,
    "page": benchmark_page,
}


def main() -> None:
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(SUITES):
        sys.exit(__doc__)
    benchmark = Benchmark(sys.argv[1])
    for suite_name in sys.argv[2:] or SUITES:
        SUITES[suite_name](benchmark)
    sys.exit(1 if benchmark.has_missed_target else 0)


if __name__ == "__main__":
    main()
