"""Compare warplint's predictions with the recordings in tests/data. This needs no GPU.

Usage: accuracy.py WARPLINT             rewrite the generated tables of docs/accuracy.md
       accuracy.py WARPLINT NAME.json   print the time error of each launch of one recording

A generated table is the text between `<!-- generated: NAME -->` and `<!-- end -->`. docs/accuracy.md
defines each metric, and docs/testing.md describes the recordings. nvdisasm must be on PATH or in NVDISASM.
"""
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple, TypeVar

from record import COLUMNS, DURATION, Json, format_launch_options, read_launches

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/accuracy.md"
# For each other architecture, the recordings whose source uses instructions that it lacks.
UNSUPPORTED_RECORDINGS: dict[str, list[str]] = {
    "sm_75": ["hgemm_ldmatrix", "histogram_bytes"], "sm_80": [], "sm_89": [], "sm_100": [], "sm_120": []}

Item = TypeVar("Item")
Result = TypeVar("Result")
Table = list[list[str]]


@dataclass(frozen=True)
class Launch:
    """One recorded launch: its entries in NAME.json and NAME.measured.json."""
    cubin: Path
    spec: Json
    measured: Json


class Prediction(NamedTuple):
    launch: Launch
    kernel: Json
    """The kernel's entry in the JSON report of `analyze`."""

    def select_metrics(self, pattern: str) -> list[tuple[float, float]]:
        """Return the (predicted, measured) values of the metrics whose names match `pattern`."""
        predicted = self.kernel["metrics"]
        return [(predicted[name]["value"], measured)
                for name, measured in self.launch.measured["metrics"].items()
                if re.search(pattern, name) and predicted.get(name, {}).get("value") is not None]


class Count(NamedTuple):
    """One count of one instruction. `predicted` is None if the basis is `unknown`."""
    predicted: int | None
    basis: str
    measured: int


def map_in_parallel(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


def load_recording(cubin: Path) -> list[Launch]:
    return [Launch(cubin, spec, measured)
            for spec, measured in zip(read_launches(cubin.with_suffix(".json")),
                                      read_launches(cubin.with_suffix(".measured.json")), strict=True)]


def load_data_set(name: str) -> list[Launch]:
    return [launch for cubin in sorted((ROOT / "tests/data" / name).glob("*.cubin"))
            for launch in load_recording(cubin)]


def run_warplint(warplint: str, command: str, path: Path, options: Sequence[str]) -> Json:
    """Return the JSON report. Exit status 1 only means that `check` has a warning."""
    arguments = [warplint, command, str(path), "--format", "json", *options]
    process = subprocess.run(arguments, capture_output=True, text=True)
    if process.returncode not in (0, 1):
        sys.exit(f"{' '.join(arguments)} exited with status {process.returncode}:\n{process.stderr}")
    report: Json = json.loads(process.stdout)
    return report


def predict_launch(warplint: str, launch: Launch) -> Prediction:
    kernel, = run_warplint(warplint, "analyze", launch.cubin, format_launch_options(launch.spec))["kernels"]
    return Prediction(launch, kernel)


@cache
def predict_data_set(warplint: str, name: str) -> list[Prediction]:
    return map_in_parallel(lambda launch: predict_launch(warplint, launch), load_data_set(name))


def format_fraction(outcomes: Iterable[bool]) -> str:
    """Format how many of `outcomes` are true. Exit if there are none, since nothing was compared."""
    values = list(outcomes)
    if not values:
        sys.exit("nothing was compared: the report and the recordings have no metric in common")
    return f"{sum(values):,} of {len(values):,}"


def pair_counts(prediction: Prediction) -> Iterator[Count]:
    """Yield the counts that are nonzero on either side. Both files omit a count that is exactly zero."""
    predicted = {row["offset"]: row for row in prediction.kernel["instructions"]}
    measured = {row["offset"]: row for row in prediction.launch.measured["instructions"]}
    for offset in predicted.keys() | measured.keys():
        for name in COLUMNS.values():
            metric = predicted.get(offset, {}).get(name, {"value": 0, "basis": "exact"})
            count = Count(metric["value"], metric["basis"], measured.get(offset, {}).get(name, 0))
            if count.predicted != 0 or count.measured != 0:
                yield count


def build_counts_table(warplint: str) -> Table:
    table = [["data set", "wrong `exact` counts", "nonzero counts that are `exact`",
              "launches with every count right"]]
    for name in ("reference", "recorded", "unseen"):
        launches = [list(pair_counts(prediction)) for prediction in predict_data_set(warplint, name)]
        counts = [count for launch in launches for count in launch]
        table.append([
            f"`{name}`",
            format_fraction(count.predicted != count.measured for count in counts if count.basis == "exact"),
            f"{mean(count.basis == 'exact' for count in counts if count.measured != 0):.1%}",
            format_fraction(all(count.predicted == count.measured for count in launch)
                            for launch in launches)])
    return table


def read_live_registers(cubin: Path) -> dict[tuple[str, int], int]:
    """Return nvdisasm's number of live general registers, keyed by kernel name and instruction offset."""
    listing = subprocess.check_output([os.environ.get("NVDISASM", "nvdisasm"), "-c", "-lrm", "count", cubin],
                                      text=True)
    _, *sections = re.split(r"\.section\s+\.text\.([^,]+),", listing)
    return {(kernel, int(offset, 16)): int(count or 0)
            for kernel, text in zip(sections[::2], sections[1::2])
            for offset, count in re.findall(r"/\*([0-9a-f]+)\*/.*// \| *(\d*)", text)}


def format_pipe_error(predictions: Iterable[Prediction], pipe_pattern: str) -> str:
    """Format the median error over the launches whose totals are known for the matching pipes."""
    launches = [prediction.select_metrics(f"^sm__inst_executed_pipe_({pipe_pattern})")
                for prediction in predictions]
    errors = [sum(abs(predicted - measured) for predicted, measured in totals)
              / sum(measured for _, measured in totals)
              for totals in launches if any(predicted for predicted, _ in totals)]
    return f"{median(errors):.1%}"


def build_static_table(warplint: str) -> Table:
    predictions = predict_data_set(warplint, "reference")
    cubins = sorted({launch.cubin for launch, _ in predictions})
    expected = dict(zip(cubins, map_in_parallel(read_live_registers, cubins)))
    kernels = {(launch.cubin, kernel["name"]): kernel for launch, kernel in predictions}
    return [
        ["on `reference`", "result"],
        ["Instructions whose live register count equals that of `nvdisasm -lrm count`",
         format_fraction(row["live_registers"] == expected[cubin][name, row["offset"]]
                         for (cubin, name), kernel in kernels.items() for row in kernel["instructions"])],
        ["Wrong register, shared memory and occupancy metrics",
         format_fraction(abs(predicted - measured) > 0.01 for prediction in predictions
                         for predicted, measured in prediction.select_metrics("^launch__|maximum_warps"))],
        ["Median pipe error: `alu`, `fma`, `fp64`, `lsu`, `tensor` and `xu`",
         format_pipe_error(predictions, "alu|fma|fp64|lsu|tensor|xu")],
        ["Median pipe error: all pipes", format_pipe_error(predictions, ".*")]]


def matches_label(finding: Json, label: Json) -> bool:
    """Whether `finding` reports the labelled issue. A note is enough only for a `minor` one."""
    lines = {location["line"] for location in (finding, *finding["frames"], *finding["same_cause"])}
    return (finding["rule"] == label["kind"] and label["line"] in lines
            and (finding["severity"] == "warning" or label.get("minor", False)))


def build_lint_row(warplint: str, title: str, suffix: str, get_options: Callable[[Json], list[str]],
                   skipped_recordings: Sequence[str] = ()) -> list[str]:
    """Check each labelled launch, from its file with `suffix` and with the options for its spec."""
    launches = [launch for launch in load_data_set("reference")
                if "faults" in launch.spec and launch.cubin.stem not in skipped_recordings]
    reports = map_in_parallel(
        lambda launch: run_warplint(warplint, "check", launch.cubin.with_suffix(suffix),
                                    ["--no-cures", *get_options(launch.spec)]), launches)
    found_issues, warned_launches, missed_rules = [], [], set()
    for launch, report in zip(launches, reports):
        labels, findings = launch.spec["faults"], report["findings"]
        if not labels:
            warned_launches.append(any(finding["severity"] == "warning" for finding in findings))
        # The labels of one rule in one launch are the lines of a single issue.
        for rule in {label["kind"] for label in labels}:
            found_issues.append(any(matches_label(finding, label) for finding in findings
                                    for label in labels if label["kind"] == rule))
            if not found_issues[-1]:
                missed_rules.add(f"`{rule}`")
    return [title, format_fraction(found_issues), format_fraction(warned_launches),
            ", ".join(sorted(missed_rules))]


def build_lint_table(warplint: str) -> Table:
    def get_block_options(spec: Json) -> list[str]:
        return ["--kernel", f"^{spec['kernel']}$", "--block", ",".join(map(str, spec["block"]))]

    def build_source_row(option: str, skipped_recordings: Sequence[str] = ()) -> list[str]:
        return build_lint_row(warplint, f"Source, `{option}`", ".cu",
                              lambda spec: [*format_launch_options(spec), option], skipped_recordings)

    return [["input", "issues found", "clean launches with a warning", "rules with a miss"],
            build_lint_row(warplint, "sm_90 cubin", ".cubin", format_launch_options),
            build_lint_row(warplint, "sm_90 cubin, given only the block size", ".cubin", get_block_options),
            build_source_row("--level=ptx"),
            *(build_source_row(f"--arch={architecture}", recordings)
              for architecture, recordings in UNSUPPORTED_RECORDINGS.items())]


def get_durations(prediction: Prediction) -> tuple[float, float]:
    """Return the predicted and the measured nanoseconds. An `unknown` time is 0, an error of 100%."""
    return (prediction.kernel["metrics"][DURATION]["value"] or 0,
            prediction.launch.measured["metrics"][DURATION])


def compute_time_error(prediction: Prediction) -> float:
    predicted, measured = get_durations(prediction)
    return abs(predicted / measured - 1)


def build_time_table(warplint: str) -> Table:
    table = [["data set", "launches", "`unknown` times", "mean error", "median error"]]
    for name in ("unseen", "reference", "probes"):
        predictions = [prediction for prediction in predict_data_set(warplint, name)
                       if prediction.launch.measured.get("repeatable", True)]
        errors = [compute_time_error(prediction) for prediction in predictions]
        unknown_count = sum(get_durations(prediction)[0] == 0 for prediction in predictions)
        table.append([f"`{name}`", str(len(errors)), str(unknown_count), f"{mean(errors):.1%}",
                      f"{median(errors):.1%}"])
    return table


def has_same_top_stall(prediction: Prediction) -> bool:
    stalls = prediction.select_metrics("^smsp__average_warps_issue_stalled_")
    return max(stalls, key=lambda pair: pair[0]) == max(stalls, key=lambda pair: pair[1])


def build_time_metrics_table(warplint: str) -> Table:
    predictions = predict_data_set(warplint, "unseen")

    def format_mean_error(pattern: str) -> str:
        error = mean(abs(predicted - measured) for prediction in predictions
                     for predicted, measured in prediction.select_metrics(pattern))
        return f"{error:.1f} percentage points"

    dram_totals = [map(sum, zip(*prediction.select_metrics("^dram__bytes_"))) for prediction in predictions]
    return [["on `unseen`", "result"],
            ["Throughputs, mean error", format_mean_error(r"throughput\.avg")],
            ["L1 and L2 hit rates, mean error", format_mean_error("hit_rate")],
            ["Achieved occupancy, mean error", format_mean_error("^sm__warps_active")],
            ["DRAM bytes, median error",
             f"{median(abs(predicted / measured - 1) for predicted, measured in dram_totals):.1%}"],
            ["Launches with the right top stall reason",
             format_fraction(map(has_same_top_stall, predictions))]]


TABLE_BUILDERS = {"counts": build_counts_table, "static": build_static_table, "lint": build_lint_table,
                  "time": build_time_table, "time metrics": build_time_metrics_table}


def format_table(table: Table) -> str:
    header, *rows = (f"| {' | '.join(row)} |\n" for row in table)
    return header + "|---" * len(table[0]) + "|\n" + "".join(rows)


def update_page(warplint: str) -> None:
    """Rewrite the page only after every table has been built."""
    text = PAGE.read_text()
    for name, build_table in TABLE_BUILDERS.items():
        before, start_marker, rest = text.partition(f"<!-- generated: {name} -->\n")
        _, end_marker, after = rest.partition("<!-- end -->")
        if not end_marker:
            sys.exit(f"{PAGE} has no markers for the table '{name}'")
        table = format_table(build_table(warplint))
        print(table, flush=True)
        text = f"{before}{start_marker}\n{table}\n{end_marker}{after}"
    PAGE.write_text(text)


def print_time_errors(warplint: str, spec: Path) -> None:
    errors = []
    for launch in load_recording(spec.with_suffix(".cubin")):
        prediction = predict_launch(warplint, launch)
        predicted, measured = get_durations(prediction)
        errors.append(compute_time_error(prediction))
        print(f"{launch.spec['kernel']:<24}{predicted:>12,.0f} ns predicted{measured:>12,.0f} measured"
              f"{errors[-1]:>8.1%}")
    print(f"mean error {mean(errors):.1%}, median {median(errors):.1%}")


def main() -> None:
    match sys.argv[1:]:
        case [warplint]:
            update_page(warplint)
        case [warplint, spec]:
            print_time_errors(warplint, Path(spec))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
