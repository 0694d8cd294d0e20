"""Measure the time and memory of a command, and report a metric next to its target."""
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

REPOSITORY_ROOT = Path(__file__).resolve().parents[2]
DATA_DIRECTORY = REPOSITORY_ROOT / "tests/data"
CUDA_LIBRARY_DIRECTORY = Path(shutil.which("nvcc") or "").resolve().parents[1] / "lib64"


class ResourceUsage(NamedTuple):
    seconds: float
    peak_megabytes: float


def find_nvdisasm() -> str:
    name = os.environ.get("NVDISASM", "nvdisasm")
    return shutil.which(name) or sys.exit(f"cannot find {name}: add it to PATH or set NVDISASM")


def measure_command(command: Sequence[str | Path], cache_directory: str = "",
                    max_exit_code: int = 1) -> ResourceUsage:
    """Run `command` without output. Exit if it is killed or its exit code exceeds `max_exit_code`."""
    start_time = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                               env={**os.environ, "WARPLINT_CACHE_DIR": cache_directory})
    _, status, usage = os.wait4(process.pid, 0)
    exit_code = os.waitstatus_to_exitcode(status)
    if not 0 <= exit_code <= max_exit_code:
        sys.exit(f"failed with exit code {exit_code}: {' '.join(map(str, command))}")
    return ResourceUsage(time.perf_counter() - start_time, usage.ru_maxrss / 1024)


class Benchmark:
    """Holds the path of the warplint executable, and records whether any target was missed."""

    def __init__(self, warplint: str) -> None:
        self.warplint = warplint
        self.has_missed_target = False

    def report_metric(self, name: str, value: float, max_value: float = float("inf")) -> None:
        self.has_missed_target |= value > max_value
        status = "MISSED" if value > max_value else "met"
        target = "" if max_value == float("inf") else f"  {status}: at most {max_value:g}"
        print(f"  {name:<58}{value:9.3f}{target}", flush=True)

    def measure_cold_and_warm(self, *args: str | Path) -> tuple[ResourceUsage, ResourceUsage]:
        """Run warplint with `args` twice: with an empty cache, then with the populated cache."""
        command = [self.warplint, *args]
        with tempfile.TemporaryDirectory() as cache_directory:
            return measure_command(command, cache_directory), measure_command(command, cache_directory)
