"""Runs clang-tidy on each translation unit of a build, and caches clean results by content.

Usage: tidy.py BUILD_DIRECTORY, from the project's root.

The static analyzer and several checks only look at the main file, so the files of a unity source
are concatenated instead of included. Diagnostics are mapped back to their files and lines.
"""
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CLANG_TIDY = "clang-tidy-22"
ROOT = Path.cwd()
CACHE_DIRECTORY = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "warplint-tidy"


def list_sources(unit: Path) -> list[Path]:
    if unit.parent.name != "unity":
        return [unit]
    return [ROOT / path for path in re.findall(r'#include "(.+)"', unit.read_text())]


def concatenate_sources(sources: list[Path]) -> tuple[str, list[str]]:
    """Returns the text and the original "path:line" of each of its lines."""
    lines: list[str] = []
    origins: list[str] = []
    earlier_includes: set[str] = set()
    for source in sources:
        source_lines = source.read_text().split("\n")
        lines += ["" if line in earlier_includes else line for line in source_lines]
        origins += [f"{source.relative_to(ROOT)}:{index + 1}" for index in range(len(source_lines))]
        earlier_includes.update(line for line in source_lines if line.startswith("#include"))
    return "\n".join(lines), origins


def find_config_files(source: Path) -> list[Path]:
    candidates = [directory / ".clang-tidy" for directory in source.parents if directory.is_relative_to(ROOT)]
    return [path for path in candidates if path.exists()]


def compute_cache_key(compiler: str, flags: list[str], unit: Path, config_files: list[Path]) -> str:
    """Hashes the linter, its settings, the flags and every file that the compiler reads."""
    rule = subprocess.check_output([compiler, *flags, "-M", str(unit)], text=True)
    inputs = [Path(path) for path in shlex.split(rule.replace("\\\n", " "))[1:]]
    digest = hashlib.sha256(subprocess.check_output([CLANG_TIDY, "--version"]))
    digest.update(" ".join(flags).replace(str(ROOT), "").encode())
    for path in [Path(__file__), *config_files, *inputs]:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def lint_unit(entry: dict[str, str]) -> bool:
    """Prints the diagnostics of one entry of compile_commands.json, and returns whether it is clean."""
    unit = Path(entry["file"])
    compiler, *arguments = shlex.split(entry["command"])
    flags = arguments[:arguments.index("-o")]
    sources = list_sources(unit)
    config_files = find_config_files(sources[0])
    stamp = CACHE_DIRECTORY / compute_cache_key(compiler, flags, unit, config_files)
    if stamp.exists():
        return True
    text, origins = concatenate_sources(sources)
    with tempfile.TemporaryDirectory() as directory:
        # clang-tidy looks for its configuration in the directories above the file.
        main_file = directory / sources[0].relative_to(ROOT).with_name(unit.name)
        main_file.parent.mkdir(parents=True)
        for config_file in config_files:
            shutil.copy(config_file, directory / config_file.relative_to(ROOT))
        main_file.write_text(text)
        command = [CLANG_TIDY, "--quiet", str(main_file), "--", *flags]
        result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode == 0:
        stamp.touch()
        return True
    location = re.compile(re.escape(str(main_file)) + r":(\d+)")
    print(location.sub(lambda match: origins[int(match[1]) - 1], result.stdout), flush=True)
    return False


def main() -> int:
    database = json.loads((Path(sys.argv[1]) / "compile_commands.json").read_text())
    # The targets NAME_files and NAME_sanitized repeat the sources of NAME.
    entries = [entry for entry in database if not re.search(r"_(files|sanitized)\.dir/", entry["command"])]
    entries.sort(key=lambda entry: -len(list_sources(Path(entry["file"]))))
    CACHE_DIRECTORY.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        clean_count = sum(pool.map(lint_unit, entries))
    print(f"clang-tidy: {clean_count} of {len(entries)} translation units are clean")
    return 0 if entries and clean_count == len(entries) else 1


if __name__ == "__main__":
    sys.exit(main())
