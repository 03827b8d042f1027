"""Saved models as the input of pm-model. The measurements made here are simulated."""

import gzip
import json
import random
import unittest
from pathlib import Path

from harness import SOURCE, ProgramTest

DATA = SOURCE / "test/programs/data"


def write_runs(name, sizes=(100, 200, 300, 400, 500)):
    dice = random.Random(1)
    rows = []
    for p in (1, 2, 4, 8, 16):
        for n in sizes:
            for path, blocks in (("main", 30 * n), ("main->solve", 4 * n * n / p)):
                values = [("visits", 1), ("blocks", blocks),
                          *(("time", 1e-8 * blocks * dice.uniform(0.9, 1.2)) for _ in range(3))]
                rows += [{"params": {"p": p, "n": n, "steps": 5}, "callpath": path,
                          "metric": metric, "value": value} for metric, value in values]
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


class Saved(ProgramTest):
    def setUp(self):
        super().setUp()
        write_runs("runs.jsonl")

    def save(self, *options):
        self.call("pm-model", "runs.jsonl", *options, "--save", "saved")

    def forecasts(self, source, *targets):
        words = (f"--at={target}" for target in targets)
        output = self.call("pm-model", source, *words, "--format=json").stdout
        return [(each["value"], each["low"], each["high"])
                for each in json.loads(output)["forecasts"]]

    def test_every_command_answers_as_from_the_measurements(self):
        options = ("--measure", "minimum", "--derive", "cells=n^2")
        self.save(*options)
        write_runs("far.jsonl", (1000,))
        Path("bounds").write_text("solve: O(n^2)\n")
        at = "--at=p=64,n=2000"
        for command, *words in (("fit",), ("fit", at, "--format=json"), ("fit", at, "--inclusive"),
                                ("explain", "solve"), ("check", "bounds"), ("validate",),
                                ("validate", "--against=far.jsonl"), ("compare", "runs.jsonl", at),
                                ("advise", at, "--budget=1"), ("dear-loops", at),
                                ("amdahl", "--scaling=strong"), ("plan", "--at=n=2000"),
                                ("fit", at, "--by=function"),
                                ("report", at, "--title=runs", "-o", "-")):
            with self.subTest(command=command, words=words):
                fitted = self.call("pm-model", command, "runs.jsonl", *words, *options)
                loaded = self.call("pm-model", command, "saved", *words)
                self.assertEqual(loaded.stdout, fitted.stdout)

    def test_files_of_version_1_predict_as_they_did(self):
        # The first holds runs and a probe of corpus/convergence.c.
        expected = {"convergence-v1.pm-models": [
            ("n=60", 0.004190273166934863, 0.002821321639123479, 0.0061686522711454275),
            ("n=1000", 1.5750742130612658, 1.220979221499558, 2.0303183877256794),
            ("n=5000", 39.23509054226629, 28.285796551994927, 107.82713162531962),
        ], "simulated-grid-v1.pm-models": [
            ("p=24,n=333", 0.00017672061295659352, 0.00016472717880974184, 0.00020792929050367063),
            ("p=1000,n=10000", 0.03129378004119655, 0.00029764100080912037, 161.03889425868326),
        ]}
        for name, rows in expected.items():
            found = self.forecasts(DATA / name, *(row[0] for row in rows))
            for row, interval in zip(rows, found, strict=True):
                for wanted, value in zip(row[1:], interval):
                    self.assertAlmostEqual(value / wanted, 1, 5, (name, row))
        self.assertIn("ceil(n/px)*ceil(n/py)",
                      self.call("pm-model", DATA / "simulated-grid-v1.pm-models").stdout)

    def test_a_file_survives_other_tools(self):
        self.save()
        text = Path("saved").read_text()
        Path("sorted").write_text(json.dumps(json.loads(text), indent=2, sort_keys=True))
        Path("reversed").write_text(json.dumps(dict(reversed(json.loads(text).items()))))
        Path("windows").write_text(text, encoding="utf-16", newline="\r\n")
        Path("packed").write_bytes(gzip.compress(text.encode()))
        self.call("pm-model", "saved", "--save", "again")
        self.assertEqual(Path("again").read_text(), text)
        for name in ("sorted", "reversed", "windows", "packed"):
            self.assertEqual(self.forecasts(name, "n=1e4"), self.forecasts("runs.jsonl", "n=1e4"))

    def test_damaged_and_newer_files_are_refused(self):
        self.save()
        text = Path("saved").read_text()
        for changed, cause in ((text[:-200], "truncated.*\n.*damaged"),
                               (text.replace("[16,500]", "[16,600]"), "checksum\n.*damaged"),
                               (text.replace('"version":1', '"version":2'), "newer.*version 2")):
            Path("changed").write_text(changed)
            self.assertRegex(self.call("pm-model", "changed", status=2).stderr,
                             f"error: changed:.*{cause}")

    def test_options_cannot_change_saved_models(self):
        self.save("--method", "classic")
        self.call("pm-model", "saved", "--method", "classic", "--threads", 1)
        for words, cause in ((("saved", "--where", "p=4"), "--where cannot change them"),
                             (("saved", "--method", "auto"), "fitted with --method classic"),
                             (("saved", "--ranks", "max"), "--ranks cannot change them"),
                             (("saved", "runs.jsonl"), "cannot be joined"),
                             (("explain", "saved"), "needs formulas of counts"),
                             (("runs.jsonl", "--save", "missing/saved"), "cannot be written")):
            self.assertIn(cause, self.call("pm-model", *words, status=2).stderr)

    def test_the_scaling_of_a_law_is_no_option_of_the_models(self):
        self.save("--ranks", "max")
        self.assertIn("strong", self.call("pm-model", "plan", "saved", "--scaling=strong").stdout)
        self.assertIn("--scaling cannot change them",
                      self.call("pm-model", "saved", "--scaling=strong", status=2).stderr)

    def test_the_input_is_never_overwritten(self):
        before = Path("runs.jsonl").read_text()
        for inputs in (["runs.jsonl"], ["dumps", "runs.jsonl"]):
            self.assertIn("would replace the measurements",
                          self.call("pm-model", *inputs, "--save=./runs.jsonl", status=2).stderr)
        self.assertEqual(Path("runs.jsonl").read_text(), before)


if __name__ == "__main__":
    unittest.main()
