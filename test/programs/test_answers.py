"""How pm-model presents a prediction, on simulated measurements."""

import csv
import io
import json
import random
import re
import unittest
from pathlib import Path

from harness import ProgramTest

SPACE = "numerics::multigrid::"
SMOOTH = f"void {SPACE}symmetric_gauss_seidel<std::vector<double> >(std::vector<double>&, int)"
CYCLE = f"{SPACE}VCycle<double>::apply_preconditioner(Level const&) const"
BLOCKS = {"main": 1, "main->check_symmetry": 1, "main->conjugate_gradients": 8,
          f"main->check_symmetry->{CYCLE}": 2, f"main->conjugate_gradients->{CYCLE}": 8,
          f"main->check_symmetry->{CYCLE}->{SMOOTH}": 20,
          f"main->conjugate_gradients->{CYCLE}->{SMOOTH}": 60}


class Answers(ProgramTest):
    def setUp(self):
        super().setUp()
        rows = [{"params": {"n": n}, "callpath": path, "metric": metric, "value": unit * share * n}
                for n in (100, 200, 300, 400, 500) for path, share in BLOCKS.items()
                for metric, unit in (("blocks", 1), ("time", 1e-6))]
        Path("in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        noise = random.Random(1)
        Path("noisy.csv").write_text("p,time\n" + "".join(
            f"{p},{(50 + p) * noise.uniform(0.9, 1.1)}\n" for p in (2, 4, 8, 16, 32) * 2))

    def text(self, *words):
        return self.call("pm-model", *words).stdout

    def forecast(self, *words):
        return json.loads(self.text(*words, "--format", "json"))["forecasts"][0]

    def test_the_total_and_its_distance_come_before_bottlenecks_and_formulas(self):
        self.assertRegex(self.text("in.jsonl", "--at", "n=1e5"),
                         r"(?s)\AAt n=100000 the whole program's time is 10 s.*far outside the "
                         r"runs: n is 200 times.*Bottlenecks.*Formulas")
        self.assertNotIn("far outside", self.text("in.jsonl", "--at", "n=1000"))

    def test_long_names_fit_the_page_and_keep_their_callers(self):
        for words in ([], ["--at", "n=1e5"], ["--at", "n=1e30", "--by", "function", "--inclusive"]):
            self.assertLessEqual(max(map(len, self.text("in.jsonl", *words).splitlines())), 100)
        first, second = self.forecast("in.jsonl", "--at", "n=1e5")["bottlenecks"][:2]
        self.assertRegex(first["label"], "conjugate_gradients->.*symmetric_gauss_seidel$")
        self.assertRegex(second["label"], "check_symmetry->.*symmetric_gauss_seidel$")

    def test_a_function_is_summed_over_its_call_paths_in_every_format(self):
        words = ("in.jsonl", "--at", "n=1e5", "--by", "function")
        self.assertRegex(self.text(*words), r"80.0% +80.0% +8 s .*symmetric_gauss_seidel\n")
        result = json.loads(self.text(*words, "--format", "json"))
        time = next(model for model in result["models"] if model["metric"] == "time")
        self.assertEqual((result["by"], time["callpath"], len(time["callpaths"])),
                         ("function", SMOOTH, 2))
        row = next(csv.DictReader(io.StringIO(self.text(*words, "--format", "csv"))))
        self.assertEqual((row["callpath"], row["expression"]), (SMOOTH, "80*n"))

    def test_inclusive_applies_to_predictions(self):
        found = self.forecast("in.jsonl", "--at", "n=1e5", "--inclusive")["bottlenecks"]
        self.assertEqual([(row["callpath"], round(row["share"], 3)) for row in found[:2]],
                         [("main", 1), ("main->conjugate_gradients", 0.76)])

    def test_a_parameter_that_was_always_whole_stays_whole(self):
        Path("two.csv").write_text("callpath,p,time\n" + "".join(
            f"flat,{p},41.7\ngrowing,{p},{p}\n" for p in (2, 4, 8, 16, 32)))
        self.assertIn("overtakes today's dearest at p=42\n", self.text("two.csv", "--at", "p=99"))

    def test_a_wide_interval_is_no_answer(self):
        words = ("noisy.csv", "--at", "p=16384")
        trust = self.forecast(*words)["trust"]
        self.assertTrue(trust["cannot_tell"])
        lead = rf"\ACannot tell .*\n(.*\n)?A run at p={trust['run']['p']:.0f} should settle it"
        self.assertRegex(self.text(*words), lead)
        self.assertRegex(self.text(*words), r"tell as far as p=\d+\.\s")
        self.assertRegex(self.call("pm-model", *words, "--format", "csv").stderr, lead)
        Path("far.csv").write_text("p,time\n16384,16434\n")
        self.assertRegex(self.text("validate", "noisy.csv", "--against", "far.csv"),
                         r"\ACannot tell")
        self.assertFalse(self.forecast("noisy.csv", "--at", "p=40")["trust"]["cannot_tell"])

    def test_printed_bounds_hold_the_interval(self):
        for target in ("p=40", "p=48", "p=56", "p=64"):
            total = self.forecast("noisy.csv", "--at", target)
            text = self.text("noisy.csv", "--at", target)
            low, high = map(float, re.search(r"interval: (\S+) s to (\S+) s", text).groups())
            self.assertTrue(0.99 * total["low"] < low <= total["low"], text)
            self.assertTrue(total["high"] <= high < 1.01 * total["high"], text)

    def test_either_search_on_times_alone_is_called_a_search(self):
        for method in ("classic", "dnn"):
            self.assertIn("error, searched", self.text("noisy.csv", "--method", method))
            result = json.loads(self.text("noisy.csv", "--method", method, "--format", "json"))
            self.assertEqual(result["models"][0]["method"], "classic")

    def test_loops_need_dumps(self):
        self.assertIn("no models of loops",
                      self.call("pm-model", "in.jsonl", "--by", "loop", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
