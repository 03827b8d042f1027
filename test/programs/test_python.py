"""The Python package, on simulated measurements and on saved models of a real program."""

import ast
import datetime
import io
import json
import math
import os
import random
import re
import shutil
import sys
import unittest
import warnings
from pathlib import Path

import pandas
from matplotlib.figure import Figure

from harness import BUILD, SOURCE, ProgramTest

sys.path.insert(0, str(BUILD / "python"))
import priormodel  # noqa: E402

CONVERGENCE = SOURCE / "test/programs/data/convergence-v1.pm-models"
TARGET = {"p": 8, "n": 2000}


def rows(sizes=(100, 200, 300, 400, 500), solve="solve"):
    """`solve` runs n^2 / p blocks of about 10 ns for each of two callers."""
    dice = random.Random(1)
    return [{"callpath": path, "p": p, "n": n, "blocks": blocks,
             "time": 1e-8 * blocks * dice.uniform(0.98, 1.02)}
            for p in (1, 2, 4, 8, 16) for n in sizes
            for path, blocks in (("main", 100 * n), (f"main->{solve}", n * n / p),
                                 (f"main->setup->{solve}", n * n / p))]


def interval(prediction):
    return prediction.value, prediction.low, prediction.high


class Package(ProgramTest):
    def setUp(self):
        super().setUp()
        self.frame = pandas.DataFrame(rows())
        self.models = priormodel.fit(self.frame)

    def test_it_predicts_as_pm_model_does(self):
        self.frame.to_csv("runs.csv", index=False)
        self.models.save(Path("saved"))
        prediction = self.models.predict(p=8, n=2000)
        self.assertLess(prediction.low, 0.012)
        self.assertGreater(prediction.high, 0.012)
        self.assertLess(prediction.high / prediction.low, 1.2)
        for source in ("runs.csv", "saved"):
            output = self.call("pm-model", source, "--at=p=8,n=2000", "--format=json").stdout
            forecast, = json.loads(output)["forecasts"]
            self.assertEqual(interval(prediction),
                             (forecast["value"], forecast["low"], forecast["high"]))
        self.assertEqual(interval(priormodel.load("saved").predict(TARGET)), interval(prediction))

    def test_every_form_of_a_table_gives_the_same_models(self):
        self.frame.to_csv("runs.csv", index=False)
        shuffled_index = self.frame.set_axis(range(200, 125, -1))
        for source in (Path("runs.csv"), ["runs.csv"], rows(), iter(rows()), shuffled_index,
                       self.frame.to_dict("list"), self.frame.set_index(["callpath", "p", "n"]),
                       self.frame.astype({"callpath": "category", "p": "Int64"}),
                       priormodel.read("runs.csv"), priormodel.read("runs.csv").to_pandas()):
            with self.subTest(type(source).__name__):
                self.assertEqual(interval(priormodel.fit(source).predict(TARGET)),
                                 interval(self.models.predict(TARGET)))

    def test_series_durations_and_missing_values(self):
        sizes = [10, 20, 30, 40, 50, 60]
        seconds = [3.0 * n for n in sizes[:-1]]
        durations = [*(datetime.timedelta(seconds=each) for each in seconds), None]
        for source in ({"n": sizes, "time": [*seconds, math.nan]},
                       pandas.DataFrame({"n": sizes, "time": durations}),
                       pandas.Series([*seconds, None], pandas.Index(sizes, name="n"), name="time")):
            with self.assertWarnsRegex(priormodel.InputWarning, "left out a row"):
                self.assertAlmostEqual(priormodel.fit(source).predict(n=100).value, 300, 3)

    def test_functions_sum_their_call_paths(self):
        solve = self.models.model("solve", metric="blocks")
        self.assertEqual(solve.predict(TARGET).value, 1e6)
        self.assertIn("far outside", solve.predict(n=1e5).notes[0])
        self.assertEqual(solve.measurements()[0],
                         {"p": 1, "n": 100, "value": 2e4, "oversubscribed": False})
        self.assertEqual(self.models.model("setup->solve", metric="blocks").formula, "n^2/p")
        whole = self.models.predict(TARGET).value
        with_callees = self.models.model("main", inclusive=True)
        self.assertAlmostEqual(with_callees.predict(TARGET).value, whole)
        functions = self.models.bottlenecks(TARGET, by="function").to_pandas()
        self.assertEqual(list(functions["name"]), ["solve", "main"])
        self.assertAlmostEqual(functions["value"].sum(), whole)
        self.assertAlmostEqual(functions["share"][0], 10 / 12, 1)
        main, row = self.models.formulas(metric="blocks", by="function")
        self.assertEqual((row["power_p"], row["power_n"], main["exactness"]), (-1, 2, "exact"))
        self.assertEqual(eval(row["expression"], dict(TARGET)), 1e6)

    def test_options(self):
        models = priormodel.fit(self.frame, method="classic", where={"p": 4}, threads=1,
                                include_partial=True, metric="blocks", derive=None)
        self.assertEqual((models.parameters, models.cost_metric), (["n"], "blocks"))
        self.assertEqual(set(models.formulas()["method"]), {"classic"})
        self.assertEqual(set(models.validate(rows([1000])).totals["n"]), {1000})
        self.assertEqual(len(models.validate(rows([1000])).totals), 2)

    def test_validation(self):
        totals = priormodel.validate(self.frame).totals.to_pandas()
        self.assertTrue(((totals["p"] == 16) | (totals["n"] == 500)).all())
        self.assertLess(totals["error"].abs().max(), 0.05)
        doubled = [{**row, "blocks": row["blocks"] * (2 if row["callpath"] == "main" else 1)}
                   for row in rows([1000])]
        worst = self.models.validate(doubled).call_paths[0]
        self.assertEqual((worst["name"], worst["claim"], worst["held"]), ("main", "exact", False))
        self.assertAlmostEqual(worst["error"], -0.5)

    def test_plans(self):
        plan = self.models.plan(p=[1, 8, 64], n=2000, efficiency=0.8)
        self.assertEqual(plan["p"], [1, 8, 64])
        self.assertEqual(plan["best"], [False, True, False])
        self.assertAlmostEqual(plan[1]["time"], self.models.predict(TARGET).value)
        self.assertAlmostEqual(plan[1]["core_hours"], 8 * plan[1]["time"] / 3600)
        self.assertAlmostEqual(plan[1]["efficiency"], 0.082 / 0.096, 1)
        self.assertEqual(self.models.plan(p=range(1, 4), n="100*p")["n"], [100, 200, 300])
        advice = self.models.advise(TARGET, budget=1e-4, allow={"n": [1000]}, runs=3)
        self.assertIn(1000, advice["n"])
        self.assertLessEqual(sum(advice["core_hours"]), 1e-4)
        self.assertLessEqual(sum(advice["new_runs"]), 3)

    def test_documents_are_what_pm_model_prints(self):
        self.frame.to_csv("runs.csv", index=False)
        Path("bounds").write_text("solve: O(n)\n")
        models = priormodel.fit("runs.csv")
        at = ["--at", "p=8,n=2000"]
        for name, options, words in (
                ("listing", {"at": TARGET, "by": "function"}, ["fit", *at, "--by", "function"]),
                ("report", {"at": TARGET}, ["report", *at, "--out", "-"]),
                ("explain", {"name": "solve"}, ["explain", "solve"]),
                ("check", {"expect": "bounds"}, ["check", "bounds"]),
                ("validate", {"format": "json"}, ["validate", "--format", "json"]),
                ("plan", {"param": "p=1:64:x4"}, ["plan", "--param", "p=1:64:x4"]),
                ("advise", {"at": TARGET, "budget": 1}, ["advise", *at, "--budget", "1"]),
                ("amdahl", {}, ["amdahl"]),
                ("measurements", {"format": "text"}, ["export", "--format", "text"])):
            printed = self.call("pm-model", words[0], "runs.csv", *words[1:],
                                status=1 if name == "check" else 0).stdout
            for subject in ("runs.csv", models):
                with self.subTest(name), warnings.catch_warnings():
                    warnings.simplefilter("ignore", priormodel.InputWarning)
                    document = getattr(priormodel.documents, name)(subject, **options)
                    self.assertEqual(document.text, printed)
                    self.assertEqual(document.passed, name != "check")

    def test_a_document_goes_to_a_file_and_warns_before_it_fails(self):
        page = priormodel.documents.report(self.models, title='"<b>')
        page.write(Path("page.html"))
        self.assertEqual(Path("page.html").read_text(), page.text)
        self.assertEqual(page._repr_html_().count("<"), 2)
        with self.assertRaisesRegex(priormodel.Error, "fitted with the default options"):
            priormodel.documents.listing(self.models, method="classic")
        with self.assertWarnsRegex(priormodel.InputWarning, "only 4 values"):
            with self.assertRaisesRegex(priormodel.Error, "no parameter 'q'"):
                priormodel.documents.listing(rows(sizes=(1, 2, 3, 4)), at={"q": 1})

    def test_shown_bounds_are_rounded_outwards(self):
        self.assertEqual(repr(priormodel.Prediction(1.5, 1.23459, 1.76541, False, ())),
                         "1.5 (1.234 to 1.766)")
        table = priormodel.Table(("time", "time_low", "time_high"),
                                 ({"time": 1.5, "time_low": 1.23459, "time_high": 1.76541},), ())
        self.assertEqual(repr(table).split()[-2:], ["1.234", "1.766"])

    def test_it_says_when_the_runs_cannot_tell(self):
        with self.assertWarnsRegex(priormodel.InputWarning, "only 3 values"):
            models = priormodel.fit({"n": [1, 2, 3], "time": [1.0, 3.1, 3.9]})
        prediction = models.predict(n=1e6)
        self.assertTrue(prediction.cannot_tell)
        self.assertTrue(repr(prediction).startswith("Cannot tell"))
        self.assertNotIn(f"{prediction.value:.4g}", prediction._repr_html_())
        self.assertFalse(self.models.predict(TARGET).cannot_tell)

    def test_a_real_program_by_loop_and_with_its_memory(self):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", priormodel.InputWarning)
            models = priormodel.load(CONVERGENCE)
        loops = models.bottlenecks(n=1000, by="loop")
        self.assertAlmostEqual(sum(loops["value"]), models.predict(n=1000).value)
        dearest = models.model(loops[0]["name"], by="loop")
        self.assertAlmostEqual(dearest.predict(n=1000).value, loops[0]["value"])
        self.assertEqual(len(dearest.measurements()), 0)
        self.assertNotIn("cost factor", repr(models))
        self.assertEqual(models.model(metric="heap_bytes").predict(n=998).value, 32e6)

    def test_plots(self):
        ax = self.models.plot(p=16, n=5000, ax=Figure().add_subplot())
        model, measured = ax.lines
        self.assertEqual((ax.get_xlabel(), ax.get_title()), ("n", "Whole program at p = 16"))
        self.assertEqual(model.get_xdata()[-1], 5000)
        self.assertAlmostEqual(model.get_ydata()[-1], self.models.predict(n=5000).value)
        sums = self.frame.query("p == 16").groupby("n")["time"].sum()
        for shown, value in zip(measured.get_ydata(), sums, strict=True):
            self.assertAlmostEqual(shown, value)
        bars = self.models.plot_bottlenecks(TARGET, ax=Figure().add_subplot())
        self.assertEqual([bar.get_width() for bar in bars.patches],
                         self.models.bottlenecks(TARGET, by="function")["value"])

    def test_names_stay_text(self):
        name = r'<img src="a,b;c">$\oops$é'
        models = priormodel.fit(pandas.DataFrame(rows(solve=name)).rename(columns={"n": "by"}),
                                parameters=["p", "by"])
        self.assertEqual(models.bottlenecks({"by": 900}, by="function")[0]["name"], name)
        model = models.model(name)
        for shown in (models, model, models.formulas(), priormodel.read(rows(solve=name))):
            self.assertNotIn("<img", shown._repr_html_())
        self.assertIn("&lt;img", model._repr_html_())
        model.plot(ax=Figure().add_subplot()).figure.savefig(io.BytesIO())

    def test_errors_name_their_cause(self):
        Path("notes.txt").write_text("nothing")
        for ask, cause in (
                (lambda: priormodel.fit("missing"), "missing: cannot open"),
                (lambda: priormodel.fit(os.fsdecode(b"caf\xe9")), "café: cannot open"),
                (lambda: priormodel.fit([]), "empty"),
                (lambda: priormodel.fit({"n": [1, 2], "time": [1]}), "n has 2, time has 1"),
                (lambda: priormodel.fit(self.frame, methd="classic"), "no option 'methd'"),
                (lambda: priormodel.fit(CONVERGENCE, method="classic"), "cannot change them"),
                (lambda: priormodel.load("notes.txt"), "no file of saved models"),
                (lambda: self.models.predict(q=1), "no parameter 'q'"),
                (lambda: self.models.predict(n=math.inf), "finite"),
                (lambda: self.models.predict(n=-1), "above 0"),
                (lambda: self.models.model("absent"), "no call path matches"),
                (lambda: self.models.model("solve", by="callpath"), "main->setup->solve"),
                (lambda: self.models.model(metric="flops"), "no models of 'flops'"),
                (lambda: self.models.bottlenecks(by="file"), "not one of callpath"),
                (lambda: self.models.plan(p=[1, 2], n=[1, 2]), "one parameter"),
                (lambda: self.models.advise(TARGET, budget=0), "above 0"),
                (lambda: self.models.save("missing/saved"), "cannot be written")):
            with self.subTest(cause), self.assertRaisesRegex(priormodel.Error, re.escape(cause)):
                ask()
        self.assertRaisesRegex(TypeError, "n must be a number", self.models.predict, n="9")
        self.assertRaisesRegex(TypeError, "not int", priormodel.fit, 7)

    def test_the_stub_lists_what_the_extension_has(self):
        def declared(body):
            return {getattr(node, "name", None) or node.target.id: node for node in body
                    if isinstance(node, (ast.ClassDef, ast.FunctionDef, ast.AnnAssign))}

        def public(thing):
            return {name for name in vars(thing) if not name.startswith("_")}

        stub = declared(ast.parse((BUILD / "python/priormodel/_core.pyi").read_text()).body)
        self.assertEqual(set(stub), public(priormodel._core))
        for name, node in stub.items():
            if isinstance(node, ast.ClassDef):
                self.assertEqual(set(declared(node.body)), public(getattr(priormodel._core, name)))


class Installation(ProgramTest):
    """pip takes the extension from the build folder, so that nothing is compiled again."""

    folder_prefix = "pm-test-"

    def pip(self, command, *words):
        self.call(sys.executable, "-m", "pip", "--isolated", command, "--no-index",
                  "--no-build-isolation", "--no-cache-dir", *words,
                  env={**os.environ, "PM_PYTHON_BUILD_DIR": str(BUILD)})

    def test_from_a_wheel_and_from_a_git_url(self):
        shutil.copytree(SOURCE / "modeler/python", "source/modeler/python")
        Path("source/docs").mkdir()
        for name in ("CMakeLists.txt", "LICENSE", "docs/library.md", "pyproject.toml", "setup.py"):
            shutil.copy(SOURCE / name, Path("source", name))
        for words in (["init"], ["add", "."], ["commit", "--message=Source"]):
            self.call("git", "-c", "user.name=test", "-c", "user.email=test@localhost",
                      "-c", "commit.gpgsign=false", *words, cwd="source")
        self.pip("wheel", "./source")
        self.pip("install", "--target=from-wheel", *Path().glob("priormodel-*.whl"))
        self.pip("install", "--target=from-git", "git+" + Path("source").resolve().as_uri())

        # -S hides the system's packages, pandas and matplotlib among them.
        script = ("import priormodel\n"
                  "models = priormodel.fit({'n': [1, 2, 3, 4, 5], 'time': [2, 8, 18, 32, 50]})\n"
                  "print(round(models.predict(n=10).value), priormodel.__version__, models)")
        for folder in ("from-wheel", "from-git"):
            output = self.call(sys.executable, "-S", "-c", script, cwd=folder).stdout
            self.assertRegex(output, rf"(?s)^200 {priormodel.__version__} .*2\*n\^2")
            for name in ("py.typed", "_core.pyi"):
                self.assertTrue(Path(folder, "priormodel", name).exists())


if __name__ == "__main__":
    unittest.main()
