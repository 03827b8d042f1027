"""What pm-model prints, on simulated measurements of the worked example."""

import csv
import io
import json
import math
import random
import tomllib
import unittest
from pathlib import Path

from harness import ProgramTest

BCAST = "main->F0->MPI_Bcast"


def write_example(name="in.jsonl", power=1):
    noise = random.Random(1)
    rows = []
    for p in (2, 4, 8, 16, 32):
        for n in (100, 200, 300, 400, 500):
            paths = {
                "main": {"visits": 1, "blocks": 3, "time": 1e-7},
                "main->F0": {"visits": 1, "blocks:1": 2 * n, "blocks:2": n**power * p,
                             "blocks": 2 * n + n**power * p, "time": 1e-9 * (2 * n + n**power * p)},
                BCAST: {"visits": 1, "bytes": 4 * n * p,
                        "time": 1e-6 * math.log2(p) + 4e-10 * n * p}}
            for path, metrics in paths.items():
                metrics["time"] *= noise.uniform(0.95, 1.05)
                rows += [{"params": {"p": p, "n": n, "steps": 20}, "callpath": path,
                          "metric": metric, "value": value} for metric, value in metrics.items()]
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


class ModelTest(ProgramTest):
    def setUp(self):
        super().setUp()
        write_example()

    def out(self, *words, status=0):
        return self.call("pm-model", *words, status=status).stdout

    def models(self, *words):
        found = json.loads(self.out("in.jsonl", "--format", "json", *words))["models"]
        return {(model["callpath"], model["metric"]): model for model in found}


class Fit(ModelTest):
    def test_the_table_shows_counts_priors_and_bottlenecks(self):
        text = self.out("in.jsonl", "--at", "p=4096,n=1e6")
        self.assertRegex(text, r"bytes +4\*p\*n +exact\n +prior +c0 \+ c1\*log2\(p\) \+ c2\*p\*n\n")
        self.assertRegex(text, r"At p=4096,n=1000000 the whole program.s time is [56][.0-9]* s")
        self.assertLess(text.index("main->F0\n"), text.index(BCAST))

    def test_a_cost_that_steps_is_its_last_regime_plus_pieces(self):
        noise = random.Random(2)
        rows = [f"{n},{n * (2 if n < 275 else 9) * noise.uniform(0.98, 1.02)}\n"
                for n in range(50, 601, 50)]
        Path("steps.csv").write_text("n,time\n" + "".join(rows))
        model, = json.loads(self.out("steps.csv", "--format", "json"))["models"]
        term, = model["terms"]
        for n in (100, 270, 5000):
            pieces = sum(eval(piece["scale"], {"n": n})
                         * min(piece["cap"], max(0, eval(piece["argument"], {"n": n})))
                         for piece in model["pieces"])
            self.assertAlmostEqual((model["constant"] + term["coefficient"] * n + pieces)
                                   / eval(model["expression"], {"n": n}), 1)

    def test_expression_terms_and_predictions_agree(self):
        at = {"p": 4096, "n": 1e6}
        models = self.models("--at", "p=4096,n=1e6", "--at", "p=64")
        for model in models.values():
            value = eval(model["expression"], {"log2": math.log2}, at)
            terms = sum(term["coefficient"] * math.prod(
                at[name] ** eval(factor["power"]) * math.log2(at[name]) ** factor["log"]
                for name, factor in term["factors"].items()) for term in model["terms"])
            far, near = model["predictions"]
            self.assertAlmostEqual((model["constant"] + terms) / value, 1)
            self.assertAlmostEqual(far["value"] / value, 1)
            self.assertEqual(near["at"], {"p": 64, "n": 500})
        far = models[BCAST, "time"]["predictions"][0]
        self.assertTrue(far["low"] < 12e-6 + 4e-10 * 4096e6 < far["high"] < 1.3 * far["low"])

    def test_methods_and_selection(self):
        self.assertEqual(self.models()[BCAST, "time"]["method"], "prior")
        self.assertEqual(self.models("--method", "classic")[BCAST, "time"]["method"], "classic")
        self.assertEqual({path for path, _ in self.models("--select", "MPI_.*t$")}, {BCAST})
        self.assertEqual({path for path, _ in self.models("--top", "1")}, {"main->F0"})
        self.assertEqual(self.models("--where", "p=8")[BCAST, "bytes"]["expression"], "32*n")
        self.assertEqual(self.models("--inclusive")["main", "blocks"]["expression"],
                         "p*n + 2*n + 3")

    def test_python_latex_and_plain_listings(self):
        module = {}
        exec(self.out("in.jsonl", "--format", "python"), module)
        self.assertEqual(module["MODELS"][BCAST, "bytes"](p=8, n=10), 320)
        self.assertIn(r"MPI\_Bcast} & bytes & $4 \cdot p \cdot n$",
                      self.out("in.jsonl", "--format", "latex"))
        self.assertEqual(self.out("in.jsonl", "--print", "parameters").split(), ["p", "n"])
        self.assertIn("\t\tModel: 4*p*n\n", self.out("in.jsonl", "--print", "all"))

    def test_a_name_stays_text_in_csv(self):
        text = Path("in.jsonl").read_text().replace('"main', '"=1+1,\\"x\\"')
        Path("in.jsonl").write_text(text)
        self.out("in.jsonl", "--format", "csv", "-o", "out.csv")
        rows = list(csv.DictReader(io.StringIO(Path("out.csv").read_text())))
        self.assertEqual({row["callpath"].split("->")[0] for row in rows}, {"'=1+1,\"x\""})

    def test_bad_usage_names_the_cause_and_keeps_the_output_file(self):
        Path("kept").write_text("earlier")
        for words, cause in [(["--at", "steps=40"], "every run has steps=20"),
                             (["--select", "nothing"], "no call path matches"),
                             (["--where", "p=3"], "its values are 2, 4"),
                             (["--where", "p=2,n=100"], "in.jsonl: too few points"),
                             (["--method", "best"], "--method")]:
            done = self.call("pm-model", "in.jsonl", "-o", "kept", *words, status=2)
            self.assertIn(cause, done.stderr)
        self.assertEqual(Path("kept").read_text(), "earlier")


class Answers(ModelTest):
    def test_check_fails_on_faster_growth(self):
        Path("gate").write_bytes(b"\xef\xbb\xbf# growth\r\nF0: O(n p)\r\n\r\nMPI_Bcast : O(np)\r\n")
        self.assertIn("2 of 2 checks passed", self.out("check", "in.jsonl", "gate"))
        write_example(power=2)
        self.assertIn("p*n^2 arises in main->F0", self.out("check", "in.jsonl", "gate", status=1))
        result = json.loads(self.out("check", "in.jsonl", "gate", "--format", "json", status=1))
        self.assertEqual([check["passed"] for check in result["checks"]], [False, True])

    def test_compare_shows_the_change_in_growth(self):
        write_example("new.jsonl", power=2)
        self.assertRegex(self.out("compare", "in.jsonl", "new.jsonl"), r"blocks +p\*n -> p\*n\^2")
        same = json.loads(self.out("compare", "in.jsonl", "in.jsonl", "--format", "json"))
        self.assertEqual((same["changes"], same["unchanged"]), ([], 3))

    def test_advice_is_a_plan_within_the_budget(self):
        words = ["advise", "in.jsonl", "--at", "p=1024", "--budget", "1e-4", "--allow", "p=64,128"]
        plan = tomllib.loads(self.out(*words))
        self.assertEqual(plan["version"], 1)
        self.assertIn(128, [point["p"] for point in plan["points"]])
        advice = json.loads(self.out(*words, "--format", "json"))
        self.assertLessEqual(advice["core_hours"], advice["most_core_hours"])
        self.assertLessEqual(advice["most_core_hours"], 1e-4)

    def test_allowed_values_are_written_as_pm_runs_are(self):
        words = ["advise", "in.jsonl", "--at", "p=1024", "--budget", "1e-4"]
        self.assertIn("--allow", self.out(*words))
        self.assertEqual(self.out(*words, "--allow", "p=64:256:x2"),
                         self.out(*words, "--allow", "p=64,128,256"))
        for values, cause in (("p=64:2:x2", "does not ascend"), ("n=0", "must be above 0"),
                              ("p=2.5", "no number of ranks"), ("n=", "is not a number")):
            done = self.call("pm-model", *words, "--allow", values, status=2)
            self.assertRegex(done.stderr, f"--allow {values}: .*{cause}")


if __name__ == "__main__":
    unittest.main()
