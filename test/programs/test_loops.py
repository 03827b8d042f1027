"""--assume, --derive, --tune, explain and check, on dumps with a known loop nest."""

import json
import unittest
from pathlib import Path

from harness import ProgramTest

ITERATIONS = {10: 31, 20: 67, 30: 89, 40: 131, 50: 152}


def write_dump(parameters, iterations, cells):
    """The loop at solver.c:9 ends on data. Each trip calls `relax`, which loops at solver.c:4."""
    def body(name, line, **more):
        return {"id": name, "file": "src/solver.c", "line": line, "kind": "body",
                "function": name, **more}

    def loop(name, line, **more):
        return {**body(name, line, **more), "id": f"{name}.L1", "kind": "loop", "weight": 1}

    def path(region, visits, trips):
        first = 2 * region
        return {"parent": region - 1, "region": region, "ranks": 1,
                "metrics": {"visits": [visits] * 2, "blocks": [visits + trips] * 2},
                "counters": [[first, visits, visits], [first + 1, trips, trips]],
                "loops": [[first + 1, visits, visits]]}

    run = "-".join(f"{name}{value}" for name, value in parameters.items())
    Path("dumps").mkdir(exist_ok=True)
    Path(f"dumps/{run}.pm.json").write_text(json.dumps({
        "format": "priormodel-dump", "version": 1, "run": run, "parameters": parameters,
        "ranks": 1, "first_rank": 0, "rank_count": 1, "times": "real",
        "regions": [{"name": "solve", "file": "src/solver.c", "line": 7},
                    {"name": "relax", "file": "src/solver.c", "line": 3}],
        "counters": [body("solve", 7), loop("solve", 9, trips="data", calls=["relax"]),
                     body("relax", 3), loop("relax", 4, trips="fixed")],
        "paths": [path(0, 1, iterations), path(1, iterations, iterations * cells)]}))


def write_solver():
    for n, iterations in ITERATIONS.items():
        write_dump({"n": n}, iterations, n * n)


def write_table(blocks):
    rows = "".join(f"main->f,{n},{value},1\n" for n, value in blocks.items())
    Path("in.csv").write_text("callpath,n,blocks,visits\n" + rows)


class LoopTest(ProgramTest):
    def model(self, callpath, metric, *words):
        result = json.loads(self.call("pm-model", *words, "--format", "json").stdout)
        model, = (model for model in result["models"]
                  if (model["callpath"], model["metric"]) == (callpath, metric))
        return model

    def error(self, *words):
        return self.call("pm-model", *words, status=2).stderr


class Assume(LoopTest):
    def setUp(self):
        super().setUp()
        write_solver()

    def relax(self, metric, *words):
        return self.model("solve->relax", metric, "dumps", "--at", "n=100", *words)

    def test_a_loop_that_ends_on_data_is_a_factor_and_not_exact(self):
        model = self.relax("visits")
        self.assertFalse(model["exact"])
        self.assertEqual([factor["location"] for factor in model["iterations"]],
                         ["src/solver.c:9"])
        self.assertAlmostEqual(model["predictions"][0]["value"], 310, delta=31)

    def test_a_number_or_an_expression_sets_the_factor(self):
        for trips, iterations in (("2000", 2000), ("5*n + 1", 501)):
            with self.subTest(trips):
                for metric, each in (("visits", 1), ("blocks", 100 * 100 + 1)):
                    model = self.relax(metric, "--assume", f"solver.c:9={trips}")
                    self.assertAlmostEqual(model["predictions"][0]["value"] / each, iterations)
                    self.assertFalse(model["exact"])

    def test_an_unknown_place_is_an_error_that_offers_the_known_one(self):
        for place in ("solver.c:10", "other.c:9", "olver.c:9"):
            with self.subTest(place):
                self.assertRegex(self.error("dumps", "--assume", f"{place}=5"),
                                 f"no loop .* at {place};.* src/solver.c:9")

    def test_bad_trips(self):
        for trips, cause in (("-5", "not negative"), ("m", "m is no parameter")):
            with self.subTest(trips):
                self.assertIn(cause, self.error("dumps", "--assume", f"solver.c:9={trips}"))


class Derive(LoopTest):
    def test_counts_follow_the_value_and_predictions_evaluate_it(self):
        write_table({n: 3 * (n * n // 7 + 11) for n in (10, 20, 30, 40, 50, 60)})
        words = ("in.csv", "--derive", "cells=floor(n^2/7) + 11", "--at", "n=1000")
        self.assertRegex(self.call("pm-model", *words).stdout, r"blocks +3\*cells +exact")
        model = self.model("main->f", "blocks", *words)
        self.assertEqual(model["predictions"][0]["value"], 3 * 142868)

    def test_a_named_rounding_beats_a_shorter_one_that_meets_the_counts(self):
        write_table({n: 5 * (int(n * 0.6246) + 2) ** 3 for n in (6, 8, 10, 12, 14)})
        words = ("in.csv", "--derive", "cells=floor(0.6246*n)", "--at", "n=42")
        model = self.model("main->f", "blocks", *words)
        self.assertEqual(model["predictions"][0]["value"], 5 * 28 ** 3)

    def test_bad_definitions(self):
        write_solver()
        for definition, cause in (("V=n*m", "m is no parameter"), ("n=3", "name is taken"),
                                  ("V", "write it as"), ("2x=n", "a name is"),
                                  ("V=1/0", "no finite value")):
            with self.subTest(definition):
                self.assertRegex(self.error("dumps", "--derive", definition), f"--derive.*{cause}")


class Tune(LoopTest):
    def test_least_doubt_widens_the_interval_and_keeps_the_value(self):
        write_table({100: 1010, 200: 1987, 300: 3021, 400: 3979, 500: 5013})
        usual, wide = (
            self.model("main->f", "blocks", "in.csv", "--at", "n=500", *words)["predictions"][0]
            for words in ((), ("--tune", "least-doubt=0.2")))
        self.assertAlmostEqual(usual["value"], 5000, delta=50)
        self.assertEqual(wide["value"], usual["value"])
        self.assertLess(usual["high"], 1.1 * usual["value"])
        self.assertGreater(wide["high"], 1.2 * wide["value"])

    def test_an_unknown_name_is_an_error_that_lists_the_constants(self):
        write_solver()
        self.assertRegex(self.error("dumps", "--tune", "widow=8"),
                         r"(?s)no constant 'widow'.*\n +window=")

    def test_a_value_out_of_range(self):
        write_solver()
        self.assertIn("window goes from 0", self.error("dumps", "--tune", "window=-1"))


class Explain(LoopTest):
    def test_it_gives_each_loop_its_place_and_formula(self):
        write_solver()
        text = self.call("pm-model", "explain", "dumps", "relax", "--at", "n=100").stdout
        self.assertIn("The target is n=100.", text)
        self.assertIn("solve->relax  (solver.c:3)", text)
        self.assertRegex(text, r"loop solver.c:4: exact, given iterations\n +iterations\*n\^2\n")

    def test_it_lists_rivals_that_differ_at_the_target(self):
        write_table({1: 1, 2: 3, 3: 7})
        text = self.call("pm-model", "explain", "in.csv", "f", "--at", "n=10").stdout
        self.assertIn("blocks: approximate", text)
        self.assertRegex(text, r" 1023 +2\^n - 1\n +meets every count")

    def test_an_unknown_name_is_an_error(self):
        write_solver()
        self.assertIn("no call path matches 'relx'", self.error("explain", "dumps", "relx"))


class Check(LoopTest):
    def check(self, source, expectation, *words, status=0):
        Path("bounds.txt").write_text(expectation + "\n")
        return self.call("pm-model", "check", source, "bounds.txt", *words, status=status).stdout

    def test_a_failure_names_the_file_and_line_of_the_loop(self):
        for n in ITERATIONS:
            write_dump({"n": n}, 20, n * n)
        text = self.check("dumps", "solve: O(n)", status=1)
        self.assertRegex(text, r"FAILED +blocks +O\(n\) +n\^2")
        self.assertIn("n^2 arises in solve->relax, loop solver.c:4", text)
        self.assertIn("grows 25-fold from n = 10 to 50, and the bound 5-fold", text)
        self.assertIn("1 of 1 checks passed", self.check("dumps", "solve: O(n^2)", "--strict"))

    def test_an_exponential_fails_a_polynomial_bound(self):
        write_table({n: 2 ** n for n in (2, 4, 8, 16, 32)})
        self.assertIn("2^n arises in main->f", self.check("in.csv", "f: O(n^9)", status=1))

    def test_undecided_fails_only_when_strict(self):
        write_table({1: 1, 2: 3, 3: 7})
        for words, status in (((), 0), (("--strict",), 1)):
            with self.subTest(words):
                text = self.check("in.csv", "f: O(n^3)", *words, status=status)
                self.assertRegex(text, r"undecided +blocks +O\(n\^3\)")
                self.assertIn("0 of 1 checks passed", text)


if __name__ == "__main__":
    unittest.main()
