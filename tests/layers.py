"""Checks the layer rules of docs/architecture.md on every C++ file of the product.

Usage: layers.py PROJECT_ROOT
"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A directory may include itself and those before it.
LAYERS = [
    *(f"passes/{name}" for name in
      "ir arch memory sass ptx flow interpreter profile launch timing lint".split()),
    "runtime/measurement",
    "runtime/collector",
    *(f"analyzer/{name}" for name in
      "support binary toolchain source project driver diagnostics fixit measure check report".split()),
    *(f"analyzer/{front_end}" for front_end in ("lsp", "cli", "llvm")),
]
# A namespace warplint::llvm would hide ::llvm.
NAMESPACE_EXCEPTIONS = {"analyzer/llvm": "plugin"}
IO_HEADER = re.compile(r"#include <(cstdio|filesystem|fstream|iostream|unistd\.h|"
                       r"llvm/Support/(FileSystem|MemoryBuffer|Process|Program)\.h)>")
OPCODE_COMPARISON = re.compile(r"\bopcode\)?\s*([=!]=|\.(contains|starts_with|ends_with|find)\()")


def get_layer(path: str) -> str:
    return "/".join(path.split("/")[:2])


def find_violations(path: str, text: str) -> Iterator[str]:
    layer = get_layer(path)
    if layer not in LAYERS:
        yield "is not in the directory of a layer"
        return
    for header in re.findall(r'#include "(.+/.+)"', text):
        if get_layer(header) not in LAYERS[:LAYERS.index(layer) + 1]:
            yield f"includes {header}, of a later layer"
    namespace = "warplint::" + NAMESPACE_EXCEPTIONS.get(layer, layer.split("/")[1])
    if "namespace warplint" in text and not re.search(rf"^namespace {namespace}\b", text, re.M):
        yield f"does not open the namespace {namespace}"
    if layer.startswith("passes/") and (match := IO_HEADER.search(text)):
        yield f"includes <{match[1]}>, but passes/ does no I/O"
    is_after_lifters = LAYERS.index(layer) > LAYERS.index("passes/ptx")
    if layer.startswith("passes/") and is_after_lifters and OPCODE_COMPARISON.search(text):
        yield "compares opcode text after the lifters"


def test_detects_each_violation() -> None:
    for path, text in [("analyzer/loose.cpp", ""),
                       ("passes/ir/a.h", '#include "passes/flow/cfg.h"'),
                       ("passes/ir/a.h", "namespace warplint {"),
                       ("passes/lint/performance/a.cpp", "#include <fstream>"),
                       ("passes/timing/a.cpp", 'instruction.opcode == "LEA"')]:
        assert len(list(find_violations(path, text))) == 1, (path, text)


def main() -> int:
    test_detects_each_violation()
    root = Path(sys.argv[1])
    paths = sorted(str(path.relative_to(root)) for directory in ("passes", "runtime", "analyzer")
                   for path in (root / directory).rglob("*") if path.suffix in (".cpp", ".h"))
    violations = [f"{path} {violation}" for path in paths
                  for violation in find_violations(path, (root / path).read_text())]
    violations += [f"{layer} has no C++ file" for layer in LAYERS if layer not in map(get_layer, paths)]
    print(*violations, f"{len(paths)} files, {len(violations)} violations", sep="\n")
    return 1 if violations else 0


if __name__ == "__main__":
    sys.exit(main())
