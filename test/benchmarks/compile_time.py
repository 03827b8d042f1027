#!/usr/bin/python3
"""Measures what the plugin adds to the compile time of one very large function.

    compile_time.py build/lib/PMPass.so --sizes 1250 5000

Prints the compiler's least CPU time without and with the plugin. The plugin's time is linear in the
function's size if the ratio does not grow with it.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path


def switch(size: int) -> str:
    """An interpreter's loop."""
    cases = "".join(
        f"case {i}: x = x * {i + 3} + a[{i}]; a[{i % 7}] = x; break;\n" for i in range(size)
    )
    return (
        "long f(long* a, const int* code, long n) {\nlong x = 0;\n"
        f"for (long i = 0; i < n; ++i) switch (code[i]) {{\n{cases}}}\nreturn x;\n}}\n"
    )


def branches(size: int) -> str:
    """Conditions one after the other, in a loop that calls another file."""
    tests = "".join(f"if (a[{i}] > i) g({i});\n" for i in range(size))
    return (
        "void g(int);\nvoid f(long* a, long n) {\n"
        f"for (long i = 0; i < n; ++i) {{\n{tests}}}\n}}\n"
    )


def loops(size: int) -> str:
    """Loops one after the other, as generated code has them."""
    body = "".join(f"for (long i = 0; i < n; ++i) x = x * {k + 3} + a[i];\n" for k in range(size))
    return f"long f(const long* a, long n) {{\nlong x = 0;\n{body}return x;\n}}\n"


def nest(size: int) -> str:
    """The same loops inside one time step."""
    body = "".join(f"for (long i = 0; i < n; ++i) x = x * {k + 3} + a[i];\n" for k in range(size))
    return (
        "long f(const long* a, long n, long steps) {\nlong x = 0;\n"
        f"for (long t = 0; t < steps; ++t) {{\n{body}}}\nreturn x;\n}}\n"
    )


SHAPES: dict[str, Callable[[int], str]] = {
    shape.__name__: shape for shape in (switch, branches, loops, nest)
}


def cpu_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    try:
        subprocess.run(command, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"cannot compile: {error}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("plugin", type=Path)
    parser.add_argument("--clang", default="clang")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--sizes", nargs="+", type=int, default=[5000])
    parser.add_argument("--levels", nargs="+", choices=list("0123s"), default=["0", "2"])
    parser.add_argument("--runs", type=int, default=3, help="of each compilation, in turns")
    arguments = parser.parse_args()
    plugin = f"-fpass-plugin={arguments.plugin.resolve()}"
    print("| Function | Size | Level | Plain | With the plugin | Ratio |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "large.c"
        for shape in arguments.shapes:
            for level in arguments.levels:
                for size in arguments.sizes:
                    source.write_text(SHAPES[shape](size))
                    command = [arguments.clang, f"-O{level}", "-c", str(source)]
                    command += ["-o", str(source.with_suffix(".o"))]
                    turns = [(cpu_seconds(command), cpu_seconds([*command, plugin]))
                             for _ in range(arguments.runs)]
                    plain = min(seconds for seconds, _ in turns)
                    counted = min(seconds for _, seconds in turns)
                    print(
                        f"| {shape} | {size} | -O{level} | {plain:.2f} s | {counted:.2f} s "
                        f"| {counted / plain:.2f} |",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
