"""Random programs do the same with the plugin as without, and their loops' counts are their own.

PM_SEEDS=FIRST:END runs other programs than the usual ones.
"""

import json
import os
import random
import shutil
import subprocess
import unittest
from collections import Counter
from pathlib import Path

from harness import BUILD, SOURCE, ProgramTest, dumps

SETTINGS = [
    "feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW | FE_UNDERFLOW);",
    "feenableexcept(FE_INEXACT); three = 1;",
    "fesetround(FE_UPWARD);",
    "fesetround(FE_TOWARDZERO);",
    'setlocale(LC_NUMERIC, "comma");',
    'uselocale(newlocale(LC_NUMERIC_MASK, "comma", 0));',
    "leave_pending(SIGPIPE);",
    "leave_pending(SIGXFSZ);",
    "break_stderr();",
    "errno = EDOM;",
]
ACTIONS = [
    "state += draw(100);",
    "real = real / three;  real = real * three;",
    "feclearexcept(FE_ALL_EXCEPT);",
    "errno = (int)draw(100);",
    "free(block);  block = malloc(1 + draw(30000));",
    "memset(scratch, 1, draw(64));",
    "if (draw(9) == 0 && target) longjmp(*target, 1);",
    'if (draw(40) == 0) show("inside");',
    'if (draw(9) == 0) pm_set_parameter("m", 0.1);',
    'if (draw(9) == 0) pm_region_end("never begun");',
]
# Flags, and the environment of both the compiler and the program.
BUILDS = [
    (["-O0"], {}),
    (["-O2"], {}),
    (["-O2", "-static"], {}),
    (["-O2", "-fPIC"], {"PM_REQUIREMENTS": "1"}),
    (["-O3"], {"PM_PROBE_TIME": "1000.5", "PM_PROBE_LOOPS": "main.L1,absent.L1"}),
]


class Writer:
    """Each function calls only those before it, and each loop has a line of its own."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = ['#include "traces.h"']
        self.functions = []

    def statements(self, depth):
        for _ in range(self.random.randint(1, 3)):
            kind = self.random.choice(["loop"] * 2 * (depth < 2) + ["if"] * (depth < 3)
                                      + ["call"] * bool(self.functions) + ["action"] * 2)
            if kind == "action":
                self.lines.append(self.random.choice(ACTIONS))
            elif kind == "call":
                form = self.random.choice(["{}(NULL);"] * 4 + ["run_until_jump({});"] * 2
                                          + ["if (draw(30) == 0) run_in_thread({});"])
                self.lines.append(form.format(self.random.choice(self.functions)))
            elif kind == "if":
                self.lines.append("if (draw(3)) {")
                self.statements(depth + 1)
                self.lines.append("}")
            else:
                self.lines.append(f"REPEAT(i{depth}, draw(7)) {{")
                self.statements(depth + 1)
                leave = self.random.choice(["", "", "break", "continue", "return NULL"])
                self.lines += [f"if (draw(5) == 0) {leave};", "}"]

    def program(self, setting):
        for index in range(5):
            linkage = self.random.choice(["", "static", "static inline"])
            self.lines.append(f"{linkage} void* f{index}(void* unused) {{")
            self.statements(0)
            self.lines += ["return NULL;", "}"]
            self.functions.append(f"f{index}")
        settings = " ".join([setting, *self.random.sample(SETTINGS, 2)])
        self.lines += [
            f"static void set_up(void) {{ {settings} }}",
            'int main(void) { show("main");',
            "REPEAT(spin, 3000000 + draw(2)) state ^= draw(9);",
            "REPEAT(round, 3 + draw(3)) {",
            *(f'run_until_jump({name}); show("{name}");' for name in self.functions),
            f'}} run_in_fiber(f{self.random.randrange(5)}); show("fiber");',
            self.random.choice(["return", "exit"]) + "((int)draw(4)); }"]
        return "\n".join(self.lines) + "\n"


def make_comma_locale():
    """Few machines have a locale with a decimal comma installed."""
    characters = "".join(f"<U{code:04X}> /x{code:02x}\n" for code in range(128))
    Path("charmap").write_text("<code_set_name> ANSI_X3.4-1968\n<escape_char> /\nCHARMAP\n"
                               f"{characters}END CHARMAP\n")
    Path("numeric").write_text('LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\n'
                               "END LC_NUMERIC\n")
    subprocess.run(["localedef", "-c", "-f", "./charmap", "-i", "./numeric", "./comma"],
                   capture_output=True)
    return Path("comma/LC_NUMERIC").exists()


def counted_trips(dump):
    trips = Counter()
    for path in dump["paths"]:
        for index, blocks, _ in path.get("counters", []):
            counter = dump["counters"][index]
            if counter["kind"] == "loop" and counter["file"] == "program.c":
                trips[counter["line"]] += blocks / counter["weight"]
    return trips


class Differential(ProgramTest):
    def run_program(self, compiler, flags, environment):
        self.call(compiler, "-g", "-w", "-pthread", *flags, f"-I{BUILD / 'include'}",
                  f"-I{SOURCE / 'test/programs/data'}", "program.c", "-lm", "-o", "program",
                  env=environment)
        done = subprocess.run(["./program"], stdin=subprocess.DEVNULL, capture_output=True,
                              text=True, env=environment, timeout=120)
        return done.returncode, done.stdout.splitlines()

    def compare(self, seed, plain_compiler):
        Path("program.c").write_text(Writer(seed).program(SETTINGS[seed % len(SETTINGS)]))
        flags, variables = BUILDS[(seed + seed // len(SETTINGS)) % len(BUILDS)]
        environment = {**os.environ, **variables, "PM_PARAMS": "n=0.3", "LOCPATH": os.getcwd()}
        shutil.rmtree("pm-dumps", ignore_errors=True)
        status, lines = self.run_program(plain_compiler, flags, environment)
        self.assertIn(status, range(4))
        self.assertEqual(self.run_program("pm-cc", flags, environment), (status, lines))

        (dump,) = (json.loads(file.read_text()) for file in dumps())
        self.assertIn(dump["parameters"], [{"n": 0.3}, {"n": 0.3, "m": 0.1}])
        own = [line.split() for line in lines if line.startswith("trips")]
        self.assertEqual(counted_trips(dump), {int(line): int(trips) for _, line, trips in own})

    def test_the_plugin_leaves_no_trace(self):
        self.assertTrue(make_comma_locale())
        plain_compiler = self.call("pm-cc", "--pm-show").stdout.split()[0]
        first, end = map(int, os.environ.get("PM_SEEDS", "0:30").split(":"))
        for seed in range(first, end):
            with self.subTest(seed=seed):
                self.compare(seed, plain_compiler)


if __name__ == "__main__":
    unittest.main()
