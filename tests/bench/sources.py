"""Benchmarks of the overhead that `check`, `lsp` and `compile` add to a compilation."""
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from benchmark import DATA_DIRECTORY, REPOSITORY_ROOT, Benchmark, find_nvdisasm, measure_command

REPETITION_COUNT = 5
# The sm_90 encoding of EXIT. Disassembling this one instruction measures nvdisasm's startup time.
EXIT_INSTRUCTION_HEX = "4d790000000000000000800300ea0f00"


class Timings(NamedTuple):
    """Wall-clock times for one source file, in seconds."""

    nvcc: float
    nvdisasm_startup: float
    check_cold: float
    check_warm: float
    check_cubin: float
    compile_command: float
    lsp_edit: float
    lsp_hover: float


class LspClient:
    """A minimal LSP client that measures response times, in seconds."""

    def __init__(self, warplint: str, cache_directory: str) -> None:
        self.server = subprocess.Popen([warplint, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                       env={**os.environ, "WARPLINT_CACHE_DIR": cache_directory})

    def time_message(self, message: dict[str, Any], is_expected: Callable[[dict[str, Any]], bool]) -> float:
        """Send `message` and return the time until the server sends one that satisfies `is_expected`."""
        assert self.server.stdin and self.server.stdout
        start_time = time.perf_counter()
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()
        while True:
            content_length = int(self.server.stdout.readline().split()[1])
            if is_expected(json.loads(self.server.stdout.read(content_length + 2))):
                return time.perf_counter() - start_time

    def time_request(self, method: str, **params: Any) -> float:
        return self.time_message({"id": 1, "method": method, "params": params}, lambda reply: "id" in reply)

    def time_notification(self, method: str, version: int, **params: Any) -> float:
        """Return the time until the server publishes the diagnostics of document `version`."""
        params["textDocument"]["version"] = version
        return self.time_message({"method": method, "params": params},
                                 lambda reply: bool(reply.get("params", {}).get("version") == version))


def time_edit_and_hover(warplint: str, path: Path) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as cache_directory:
        client, uri, text = LspClient(warplint, cache_directory), path.as_uri(), path.read_text()
        client.time_request("initialize", capabilities={})
        # Open the document with a different kernel, so that the timed edit gets no cache hits.
        client.time_notification("textDocument/didOpen", 1,
                                 textDocument={"uri": uri, "text": "__global__ void k() {}"})
        edit_seconds = client.time_notification("textDocument/didChange", 2, textDocument={"uri": uri},
                                                contentChanges=[{"text": text + "\n"}])
        hover_seconds = client.time_request("textDocument/hover", textDocument={"uri": uri},
                                            position={"line": 8, "character": 0})
        client.server.terminate()
        client.server.wait()
        return edit_seconds, hover_seconds


def measure_timings(benchmark: Benchmark, path: Path) -> Timings:
    with tempfile.TemporaryDirectory() as directory:
        instruction_path, cubin = Path(directory, "exit.bin"), Path(directory, "kernel.cubin")
        instruction_path.write_bytes(bytes.fromhex(EXIT_INSTRUCTION_HEX))
        nvcc_command = ["nvcc", "-arch=sm_90", "-cubin", "-lineinfo", str(path), "-o", str(cubin)]
        usages = [measure_command(nvcc_command),
                  measure_command([find_nvdisasm(), "-b", "SM90", instruction_path]),
                  *benchmark.measure_cold_and_warm("check", "--no-cures", path),
                  measure_command([benchmark.warplint, "check", "--no-cures", "--no-cache", cubin]),
                  measure_command([benchmark.warplint, "compile", "--no-cache", "--", *nvcc_command])]
    return Timings._make([*(usage.seconds for usage in usages),
                          *time_edit_and_hover(benchmark.warplint, path)])


def benchmark_sources(benchmark: Benchmark) -> None:
    """Report medians. The runs of warplint and of the baseline tools are interleaved."""
    for path in (REPOSITORY_ROOT / "kernels/reduce.cu", DATA_DIRECTORY / "reference/sgemm_ladder.cu",
                 DATA_DIRECTORY / "recorded/applications.cu", DATA_DIRECTORY / "recorded/libraries.cu"):
        samples = [measure_timings(benchmark, path) for _ in range(REPETITION_COUNT)]
        medians = Timings._make(median(column) for column in zip(*samples))
        baseline_seconds = medians.nvcc + medians.nvdisasm_startup
        print(f"{path.name}: the baseline is nvcc ({medians.nvcc:.2f} s) "
              f"plus nvdisasm startup ({medians.nvdisasm_startup:.2f} s)")
        benchmark.report_metric("check, changed file: seconds over the baseline",
                                medians.check_cold - baseline_seconds, 0.15)
        benchmark.report_metric("check, unchanged file: relative to nvcc",
                                medians.check_warm / medians.nvcc, 0.2)
        benchmark.report_metric("lsp edit: seconds over the baseline",
                                medians.lsp_edit - baseline_seconds, 0.15)
        benchmark.report_metric("lsp hover: seconds", medians.lsp_hover)
        benchmark.report_metric("compile: seconds over nvcc plus a check of its output",
                                medians.compile_command - medians.nvcc - medians.check_cubin)
