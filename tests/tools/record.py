"""Measure launches with Nsight Compute, as reference data for the tests.

Usage: record.py OUT_DIR NAME.json...

NAME.json lists the launches of NAME.cubin, which is in the same directory. Each result is written to
OUT_DIR/NAME.measured.json. docs/testing.md describes both files. This needs a GPU and ncu.
"""
import csv
import ctypes
import json
import random
import struct
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

Json = dict[str, Any]

COLUMNS = {
    "Instructions Executed": "executed",
    "Thread Instructions Executed": "threads",
    "Predicated-On Thread Instructions Executed": "threads_on",
    "L2 Theoretical Sectors Global": "sectors",
    "L2 Theoretical Sectors Global Ideal": "sectors_ideal",
    "L1 Wavefronts Shared": "wavefronts",
    "L1 Wavefronts Shared Ideal": "wavefronts_ideal",
    "L1 Tag Requests Global": "tag_requests",
    "L2 Theoretical Sectors Local": "local_sectors",
}
PIPES = "adu alu cbu fma fp64 lsu tensor tex tma uniform xu".split()
THROUGHPUT_PREFIXES = "gpu__compute_memory_ gpu__dram_ l1tex__ lts__ sm__".split()
STALL_REASONS = ("barrier branch_resolving dispatch_stall drain imc_miss lg_throttle long_scoreboard "
                 "math_pipe_throttle membar mio_throttle no_instruction not_selected short_scoreboard "
                 "wait").split()
DURATION = "gpu__time_duration.sum"
METRICS = [
    DURATION,
    "sm__cycles_elapsed.max",
    "dram__bytes_read.sum",
    "dram__bytes_write.sum",
    "l1tex__t_sector_hit_rate.pct",
    "lts__t_sector_hit_rate.pct",
    "sm__warps_active.avg.pct_of_peak_sustained_active",
    *(f"{prefix}throughput.avg.pct_of_peak_sustained_elapsed" for prefix in THROUGHPUT_PREFIXES),
    *(f"smsp__average_warps_issue_stalled_{stall}_per_issue_active.ratio" for stall in STALL_REASONS),
    "smsp__inst_executed.sum",
    "smsp__sass_branch_targets_threads_divergent.sum",
    "launch__registers_per_thread",
    "launch__shared_mem_per_block_allocated",
    "launch__occupancy_limit_barriers",
    "launch__occupancy_limit_registers",
    "launch__occupancy_limit_warps",
    "sm__maximum_warps_per_active_cycle_pct",
    *(f"sm__inst_executed_pipe_{pipe}.sum" for pipe in PIPES),
]
STRUCT_FORMATS = {"i8": "b", "u8": "B", "i16": "h", "u16": "H", "i32": "i", "u32": "I", "i64": "q",
                  "u64": "Q", "f32": "f", "f64": "d"}
CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8


class CudaDriver:
    """Launches kernels through the CUDA driver API."""

    def __init__(self) -> None:
        self.library = ctypes.CDLL("libcuda.so.1")
        self.call_api("cuInit", 0)
        self.call_api("cuCtxSetCurrent", self.create_handle("cuDevicePrimaryCtxRetain", 0))
        self.random = random.Random(1)

    def call_api(self, name: str, *arguments: Any) -> None:
        if status := getattr(self.library, name)(*arguments):
            sys.exit(f"{name} failed with error {status}")

    def create_handle(self, name: str, *arguments: Any) -> ctypes.c_void_p:
        """Call the API function `name` and return the value of its first, output parameter."""
        result = ctypes.c_void_p()
        self.call_api(name, ctypes.byref(result), *arguments)
        return result

    def allocate_buffer(self, size: int, fill: str) -> int:
        address = self.create_handle("cuMemAlloc_v2", ctypes.c_size_t(size))
        self.call_api("cuMemsetD8_v2", address, 0, ctypes.c_size_t(size))
        if fill != "zero":
            element_count = 4099
            if fill == "f32":
                floats = (self.random.uniform(0.01, 1) for _ in range(element_count))
                pattern = struct.pack(f"{element_count}f", *floats)
            else:
                integers = (self.random.randrange(64) for _ in range(element_count))
                pattern = struct.pack(f"{element_count}i", *integers)
            contents = pattern * (size // len(pattern) + 1)
            self.call_api("cuMemcpyHtoD_v2", address, contents, ctypes.c_size_t(size))
        return address.value or 0

    def pack_argument(self, argument: Json) -> bytes:
        if "buf" in argument:
            return struct.pack("Q", self.allocate_buffer(argument["buf"], argument["fill"]))
        (kind, value), = argument.items()
        if kind != "struct":
            return struct.pack(STRUCT_FORMATS[kind], value)
        packed = b""
        for field in map(self.pack_argument, value):
            packed += bytes(-len(packed) % len(field)) + field
        return packed + bytes(-len(packed) % 16)

    def launch_kernels(self, spec_path: Path) -> None:
        module = self.create_handle("cuModuleLoad", bytes(spec_path.with_suffix(".cubin")))
        for launch in read_launches(spec_path):
            function = self.create_handle("cuModuleGetFunction", module, launch["kernel"].encode())
            values = [self.pack_argument(argument) for argument in launch["args"]]
            self.call_api("cuFuncSetAttribute", function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                          launch["smem"])
            self.call_api("cuLaunchKernel", function, *launch["grid"], *launch["block"], launch["smem"],
                          None, (ctypes.c_char_p * len(values))(*values), None)
            self.call_api("cuCtxSynchronize")


def format_launch_options(launch: Json) -> list[str]:
    """Return the warplint options that specify `launch`. Buffer arguments need no option."""
    options = ["--kernel", f"^{launch['kernel']}$", "--shared", str(launch["smem"])]
    for shape in ("grid", "block"):
        options += [f"--{shape}", ",".join(map(str, launch[shape]))]
    for index, argument in enumerate(launch["args"]):
        offset = 0
        for field in argument.get("struct", [argument]):
            kind = "u64" if "buf" in field else next(iter(field))
            size = struct.calcsize(STRUCT_FORMATS[kind])
            offset += -offset % size
            if "buf" not in field:
                options += ["--arg", f"{index}+{offset}:{kind}={field[kind]}"]
            offset += size
    return options


def read_launches(spec_path: Path) -> list[Json]:
    launches: list[Json] = json.loads(spec_path.read_text())["launches"]
    return launches


def read_ncu_page(report: str, *options: str) -> list[list[str]]:
    """Return the CSV rows of one page of an ncu report. The first of `options` is the page name."""
    command = ["ncu", "--import", report, "--csv", "--print-units", "base", "--page", *options]
    return list(csv.reader(subprocess.check_output(command, text=True).splitlines()))


def parse_number(text: str) -> float:
    value = float(text.replace(",", ""))
    return int(value) if value.is_integer() else value


def read_instruction_counts(report: str, launch_index: int) -> list[Json]:
    """Return the counts of the kernel's executed instructions, without the tables of its callees."""
    rows = read_ncu_page(report, "source", "--print-source", "sass", "--launch-skip", str(launch_index),
                         "--launch-count", "1")
    result: list[Json] = []
    for instruction_index, row in enumerate(rows[2:]):
        if not row[0].startswith("0x") or int(row[0], 16) != int(rows[2][0], 16) + 16 * instruction_index:
            break
        counts = {COLUMNS[name]: parse_number(cell) for name, cell in zip(rows[1], row)
                  if name in COLUMNS and cell not in ("0", "-", "")}
        if counts:
            result.append({"offset": 16 * instruction_index, **counts})
    return result


def read_counts_per_launch(report: str, launch_count: int) -> list[list[Json]]:
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda index: read_instruction_counts(report, index), range(launch_count)))


def record_launches(spec_path: Path, output_directory: Path) -> None:
    with tempfile.TemporaryDirectory() as temp_directory:
        report = f"{temp_directory}/report.ncu-rep"
        subprocess.run(["ncu", "--clock-control", "none", "--section", "SourceCounters", "--metrics",
                        ",".join(METRICS), "--export", report, sys.executable, __file__, "--launch",
                        str(spec_path)], check=True, stdout=subprocess.DEVNULL)
        header, _, *rows = read_ncu_page(report, "raw")
        launches = [{"metrics": {name: parse_number(row[header.index(name)]) for name in METRICS},
                     "instructions": instructions}
                    for row, instructions in zip(rows, read_counts_per_launch(report, len(rows)))]
    text = json.dumps({"launches": launches}, separators=(",", ":"))
    output_path = output_directory / f"{spec_path.stem}.measured.json"
    output_path.write_text(text.replace('{"offset"', '\n{"offset"') + "\n")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    if sys.argv[1] == "--launch":
        CudaDriver().launch_kernels(Path(sys.argv[2]))
        return
    for spec_path in sys.argv[2:]:
        record_launches(Path(spec_path), Path(sys.argv[1]))


if __name__ == "__main__":
    main()
