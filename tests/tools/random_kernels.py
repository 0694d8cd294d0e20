"""Write kernels with random index arithmetic, nested loops and divergent branches.

Usage: random_kernels.py SEED COUNT NAME

Writes NAME.cu and NAME.json, to be compiled and then measured with record.py.
"""
import json
import random
import sys
from pathlib import Path
from typing import Any

PRELUDE = """// Written by tests/tools/random_kernels.py with the seed {seed}.
__device__ __noinline__ float helper(const float* g, unsigned x) {{
  float f = 0;
  for (unsigned i = 0; i < x % 4; ++i) f += g[(x + i * 32) & 0xffff];
  return f;
}}
"""
KERNEL_TEMPLATE = """
extern "C" __global__ void {name}(float* g, const int* in, unsigned a, unsigned b) {{
__shared__ __align__(16) float s[1024];
const unsigned t = threadIdx.x, ty = threadIdx.y, bx = blockIdx.x, by = blockIdx.y;
const unsigned id = bx * blockDim.x + t;
unsigned u = t, v = bx;
float f = 0;
{body}g[(u + v) & 0xfffff] = f + s[t];
}}
"""
ACCESS_TEMPLATES = [
    "f += g[{0} & 0xfffff];",
    "f += g[{0} % 1000000u];",
    "((double*)g)[{0} & 0x7ffff] = f;",
    "s[{0} & 1023] = f;",
    "f += ((float2*)s)[{0} & 511].x * ((float2*)s)[{0} & 511].y;",
    "f += helper(g, {0});",
]


class BodyGenerator:
    """Generates one kernel body. If `is_data_dependent`, some expressions load from memory."""

    def __init__(self, rng: random.Random, is_data_dependent: bool) -> None:
        self.choose = rng.choice
        self.is_data_dependent = is_data_dependent

    def generate_expression(self, variables: list[str], depth: int = 2) -> str:
        if depth == 0:
            return self.choose(variables * 2 + ["a", "b", f"{self.choose([1, 2, 3, 7, 16, 33, 128])}u"])
        x, y = self.generate_expression(variables, depth - 1), self.generate_expression(variables, depth - 1)
        return self.choose([
            x, x, f"({x} + {y})", f"({x} + {y})", f"({x} + {y})", f"({x} - {y})", f"({x} * {y})",
            f"({x} * {self.choose(['2', '3', '32', 'a', '17', '256'])})",
            f"({x} % {self.choose(['3', '4', '32', 'a', '7', '100'])})",
            f"({x} / {self.choose(['3', '4', '32', 'b', '12', '1024'])})",
            f"({x} & {self.choose(['1', '6', '31', '~3u', '0xf0', y])})",
            f"({x} {self.choose('^|')} {y})",
            f"{self.choose(['min', 'max'])}({x}, {y})",
            self.choose([f"unsigned(int({x}) >> 3)", f"unsigned(short({x}))",
                         f"({x} < b ? {y} : 5u)"]),
            f"unsigned(in[{x} % 4096])" if self.is_data_dependent else x,
        ])

    def generate_condition(self, variables: list[str]) -> str:
        cast = self.choose(["", "", "int"])
        relation = self.choose(["<", ">", "==", "!=", "<="])
        lhs, rhs = self.generate_expression(variables), self.generate_expression(variables, 1)
        suffix = self.choose(["", "", "", " && t % 3 != 1",
                              f" || {self.generate_expression(variables, 1)} > a"])
        return f"{cast}({lhs}) {relation} {cast}({rhs}){suffix}"

    def generate_loop(self, variables: list[str], depth: int, loop_depth: int) -> str:
        index, bound = "ij"[loop_depth], self.generate_expression(variables)
        end = self.choose(["a", "b", "40u", f"{bound} % 23", f"{bound} % 9 + a"])
        return (self.choose(["", '_Pragma("unroll 1") '])
                + f"for (unsigned {index} = {self.choose(['0', '0', 't % 4', 't % 32'])}, end = {end}; "
                + f"{index} < end; {index} += {self.choose([1, 1, 2, 5])}) "
                + self.generate_block(variables + [index] * 2, depth - 1, loop_depth + 1))

    def generate_statement(self, variables: list[str], depth: int, loop_depth: int) -> str:
        kind = self.choose(range(20))
        if depth > 0 and kind < 4:
            condition = self.generate_condition(variables)
            return (f"if ({condition}) {self.generate_block(variables, depth - 1, loop_depth)}"
                    + self.choose(["", f" else {self.generate_block(variables, depth - 1, loop_depth)}"]))
        if depth > 0 and kind < 9 and loop_depth < 2:
            return self.generate_loop(variables, depth, loop_depth)
        if depth > 0 and kind == 9:
            cases = (f"case {case}: {self.generate_block(variables, 0, 0)} {self.choose(['break;', ''])}\n"
                     for case in range(4))
            return f"switch ({self.generate_expression(variables)} % 5) {{\n{''.join(cases)}}}"
        if kind == 10:
            condition = self.generate_condition(variables)
            return f"if ({condition}) {self.choose(['break', 'continue']) if loop_depth else 'return'};"
        if kind in (11, 12):
            variable, operator = self.choose("uv"), self.choose(["=", "+=", "^="])
            return f"{variable} {operator} {self.generate_expression(variables, 1)};"
        template = self.choose(ACCESS_TEMPLATES)
        return template.format(self.generate_expression(variables, self.choose([2, 2, 3])))

    def generate_block(self, variables: list[str], depth: int, loop_depth: int) -> str:
        statement_count = self.choose([1, 2, 3])
        lines = [self.generate_statement(variables, depth, loop_depth) for _ in range(statement_count)]
        return "{\n" + "\n".join(lines) + "\n}"


def generate_launch(name: str, rng: random.Random) -> dict[str, Any]:
    return {
        "kernel": name,
        "grid": [rng.choice([7, 40, 129]), rng.choice([1, 1, 5]), 1],
        "block": rng.choice([[32, 1, 1], [64, 1, 1], [48, 1, 1], [16, 4, 1], [100, 1, 1]]),
        "smem": 0,
        "args": [{"buf": 4 << 20, "fill": "zero"}, {"buf": 16384, "fill": "index"},
                 {"u32": rng.randint(2, 40)}, {"u32": rng.randint(2, 40)}],
    }


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    rng, stem = random.Random(int(sys.argv[1])), Path(sys.argv[3])
    text, launches = PRELUDE.format(seed=sys.argv[1]), []
    for index in range(int(sys.argv[2])):
        generator = BodyGenerator(rng, is_data_dependent=index % 3 == 0)
        variables = ["t", "t", "id", "id", "bx", "by", "ty", "u", "v"]
        body = "".join(generator.generate_block(variables, 3, 0) + "\n" for _ in range(2))
        text += KERNEL_TEMPLATE.format(name=f"random{index}", body=body)
        launches.append(json.dumps(generate_launch(f"random{index}", rng)))
    stem.with_suffix(".cu").write_text(text)
    stem.with_suffix(".json").write_text('{"launches": [\n' + ",\n".join(launches) + "\n]}\n")


if __name__ == "__main__":
    main()
