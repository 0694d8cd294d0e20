"""Benchmarks of `analyze` on recorded launches, and of how its time scales with the launch size."""
import json
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from benchmark import DATA_DIRECTORY, Benchmark, find_nvdisasm, measure_command
from record import format_launch_options, read_launches

REPETITION_COUNT = 21


def benchmark_recorded_launches(benchmark: Benchmark, title: str, cubins: list[Path]) -> None:
    cold_ratios, warm_ratios, baseline_seconds, peak_megabytes = [], [], [], 0.0
    for cubin in cubins:
        baseline_seconds.append(measure_command([find_nvdisasm(), "-c", cubin]).seconds)
        for launch in read_launches(cubin.with_suffix(".json")):
            cold, warm = benchmark.measure_cold_and_warm("analyze", "--format", "json", cubin,
                                                         *format_launch_options(launch))
            cold_ratios.append(cold.seconds / baseline_seconds[-1])
            warm_ratios.append(warm.seconds / baseline_seconds[-1])
            peak_megabytes = max(peak_megabytes, cold.peak_megabytes)
    print(f"{title}: {len(cold_ratios)} launches, "
          f"relative to one `nvdisasm -c` ({median(baseline_seconds):.2f} s)")
    benchmark.report_metric("cold, median", median(cold_ratios), 1)
    benchmark.report_metric("warm, median", median(warm_ratios), 0.15)
    benchmark.report_metric("warm, maximum", max(warm_ratios), 2)
    benchmark.report_metric("peak MB of warplint or nvdisasm", peak_megabytes, 200)


def benchmark_launch_scaling(benchmark: Benchmark, kernel: str, small: tuple[int, int],
                             large: tuple[int, int], max_ratio: float = 2) -> None:
    """Report the ratio of analysis times. `small` and `large` are (block count, element count)."""
    cubin = str(DATA_DIRECTORY / "reference/reduce.cubin")
    commands = [[benchmark.warplint, "analyze", "--format", "json", cubin, "--kernel", kernel,
                 "--block", "256", "--grid", str(block_count), "--arg", f"2={element_count}"]
                for block_count, element_count in (small, large)]
    basis = json.loads(subprocess.check_output(commands[1]))["kernels"][0]["totals"]["sectors"]["basis"]
    if basis != "exact":
        raise SystemExit(f"the sector count of {kernel} with {large} is {basis}; expected exact")
    with tempfile.TemporaryDirectory() as cache_directory:
        times = [[measure_command(command, cache_directory).seconds for command in commands]
                 for _ in range(REPETITION_COUNT)]
    small_seconds, large_seconds = (median(column) for column in zip(*times))
    benchmark.report_metric(f"{kernel} {small} to {large}", large_seconds / small_seconds, max_ratio)


def benchmark_launches(benchmark: Benchmark) -> None:
    reference_cubins = sorted((DATA_DIRECTORY / "reference").glob("*.cubin"))
    application_cubins = [DATA_DIRECTORY / f"recorded/{name}.cubin" for name in ("applications", "libraries")]
    benchmark_recorded_launches(benchmark, "Reference", reference_cubins)
    benchmark_recorded_launches(benchmark, "Applications", application_cubins)
    print("1,000 times the blocks or the elements: time relative to the smaller launch")
    benchmark_launch_scaling(benchmark, "reduce_ill", (8192, 16_777_216), (8_192_000, 16_777_216))
    small = (1056, 2_000_000)
    benchmark_launch_scaling(benchmark, "reduce_well", small, (1_056_000, 2_000_000))
    benchmark_launch_scaling(benchmark, "reduce_well", small, (1056, 2_000_000_000))
    print("1,000 times both, which accesses a 32 GB buffer")
    benchmark_launch_scaling(benchmark, "reduce_well", small, (1_056_000, 2_000_000_000), float("inf"))
