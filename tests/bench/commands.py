"""Benchmarks of each command and format by input size, and of whole libraries relative to cuobjdump."""
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmark import (CUDA_LIBRARY_DIRECTORY, DATA_DIRECTORY, REPOSITORY_ROOT, Benchmark, ResourceUsage,
                       measure_command)

FORMATS_BY_COMMAND = {
    "analyze": ("text", "json", "csv", "html"),
    "check": ("text", "json", "sarif", "github"),
    "diff": ("text", "json", "html"),
    "validate": ("text", "json", "html"),
}
# In a library, a kernel may not terminate with inferred arguments, which makes warplint exit with 2.
MAX_LIBRARY_EXIT_CODE = 2


def benchmark_formats(benchmark: Benchmark, title: str, command: str, *args: str | Path) -> None:
    """Print one table row: `command` with an empty cache, then in each format with a warm cache."""
    formats = FORMATS_BY_COMMAND[command]
    with tempfile.TemporaryDirectory() as cache_directory:
        usages = {label: measure_command([benchmark.warplint, command, *args, "--format", output_format],
                                         cache_directory, MAX_LIBRARY_EXIT_CODE)
                  for label, output_format in (("cold", "text"), *zip(formats, formats))}
    times = "  ".join(f"{label} {usage.seconds:.3f}" for label, usage in usages.items())
    peak_megabytes = max(usage.peak_megabytes for usage in usages.values())
    print(f"  {title:<11}{command:<9}{peak_megabytes:5.0f} MB  {times}", flush=True)


def benchmark_commands(benchmark: Benchmark) -> None:
    print("Seconds with a cold cache, then per format with a warm cache")
    for title, path in (("small", REPOSITORY_ROOT / "kernels/reduce.cu"),
                        ("templates", DATA_DIRECTORY / "recorded/libraries.cu"),
                        ("project", REPOSITORY_ROOT / "kernels"),
                        ("library", CUDA_LIBRARY_DIRECTORY / "libcurand.so")):
        if path.exists():
            benchmark_formats(benchmark, title, "analyze", path)
            benchmark_formats(benchmark, title, "check", path)
            benchmark_formats(benchmark, title, "diff", path, path)
    measurement_path = DATA_DIRECTORY / "saved/measurement-1.json"
    benchmark_formats(benchmark, "saved", "validate", "--measured", measurement_path)
    for args in (("explain", "bank-conflict"), ("doctor",)):
        benchmark.report_metric(f"{args[0]}: seconds", benchmark.measure_cold_and_warm(*args)[0].seconds)


def measure_generated_ptx(benchmark: Benchmark, kernel_count: int, statement_count: int) -> ResourceUsage:
    """Measure `check` on the PTX of `kernel_count` kernels of `statement_count` statements each."""
    body = "".join(f"x = x * in[i + {7 * k}] + {k}.5f;\n" for k in range(statement_count))
    with tempfile.TemporaryDirectory() as directory:
        source_path, ptx_path = Path(directory, "generated.cu"), Path(directory, "generated.ptx")
        source_path.write_text("".join(
            f"__global__ void k{k}(float* out, const float* in) {{\n"
            f"int i = blockIdx.x * blockDim.x + threadIdx.x; float x = {k};\n"
            f"{body}out[8 * i] = x; }}\n"
            for k in range(kernel_count)))
        measure_command(["nvcc", "-arch=sm_90", "-ptx", "-lineinfo", source_path, "-o", ptx_path])
        return measure_command([benchmark.warplint, "check", "--no-cache", "--level", "ptx", ptx_path])


def benchmark_input_scaling(benchmark: Benchmark) -> None:
    print("`check` of PTX with 10 times the input, relative to the smaller input")
    for name, sizes in (("kernels", ((100, 50), (1000, 50))), ("statements", ((1, 1000), (1, 10_000)))):
        small, large = (measure_generated_ptx(benchmark, *size) for size in sizes)
        benchmark.report_metric(f"{name} ({large.seconds:.2f} s): time", large.seconds / small.seconds, 15)
        benchmark.report_metric(f"{name} ({large.peak_megabytes:.0f} MB): memory",
                                large.peak_megabytes / small.peak_megabytes, 15)


def benchmark_libraries(benchmark: Benchmark) -> None:
    cuobjdump = shutil.which("cuobjdump")
    for name, kernel in (("libcurand.so", None), ("libcublas.so", "magma_lds128_strmm_kernel")):
        path = CUDA_LIBRARY_DIRECTORY / name
        if not cuobjdump or not path.exists():
            print(f"{name}: skipped, because the library or cuobjdump is not installed")
            continue
        baseline_seconds = measure_command([cuobjdump, "-sass", "-arch", "sm_90", path]).seconds
        check_command = [benchmark.warplint, "check", "--no-cache", "--arch", "sm_90", str(path)]
        library_usage = measure_command(check_command, max_exit_code=MAX_LIBRARY_EXIT_CODE)
        print(f"{name}: relative to `cuobjdump -sass -arch sm_90` ({baseline_seconds:.1f} s)")
        benchmark.report_metric("check, cold", library_usage.seconds / baseline_seconds, 0.5)
        benchmark.report_metric("peak MB", library_usage.peak_megabytes, 2048)
        if kernel:
            kernel_seconds = measure_command([*check_command, "--kernel", kernel]).seconds
            benchmark.report_metric("one kernel, cold", kernel_seconds / baseline_seconds, 0.05)


def benchmark_page(benchmark: Benchmark) -> None:
    sys.stdout.flush()
    subprocess.run(["node", REPOSITORY_ROOT / "tests/bench/page.mjs", benchmark.warplint], check=True)
