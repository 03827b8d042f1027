"""pm-model validate, on simulated measurements."""

import json
import unittest
from pathlib import Path

from harness import ProgramTest


def write_runs(name, sizes, steps=20):
    """`jump` doubles its work beyond n = 400, where no model of smaller runs can see it."""
    rows = []
    for n in sizes:
        jump = n if n <= 400 else 2 * n
        for path, blocks in (("main", 3), ("main->square", n * n), ("main->jump", jump)):
            metrics = {"visits": 1, "blocks": blocks, "blocks:1": blocks, "time": 1e-9 * blocks}
            rows += [{"params": {"n": n, "steps": steps}, "callpath": path, "metric": metric,
                      "value": value} for metric, value in metrics.items()]
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


class Validate(ProgramTest):
    def validate(self, *words, status=0):
        return self.call("pm-model", "validate", *words, status=status)

    def test_it_leaves_out_the_largest_runs_and_lists_exact_misses_first(self):
        write_runs("in.jsonl", (50, 100, 200, 300, 400, 500))
        text = self.validate("in.jsonl", "--top", 1).stdout
        self.assertIn("those with n=500", text)
        self.assertRegex(
            text, r"blocks +main->jump: EXACT, MISSED\n +n=500 +1e\+03 +500 .* -50.0% +no")
        self.assertNotIn("square", text)
        self.assertIn("time is noisy", text)

    def test_json_against_other_runs(self):
        write_runs("in.jsonl", (50, 100, 200, 300, 400))
        write_runs("far.jsonl", (1000,))
        words = ("in.jsonl", "--against", "far.jsonl", "--format", "json")
        result = json.loads(self.validate(*words, "--loops").stdout)
        summary = {entry["metric"]: entry for entry in result["summary"]}
        self.assertEqual(list(summary), ["blocks", "visits", "time", "loops"])
        for metric in ("blocks", "loops"):
            self.assertEqual((summary[metric]["exact"], summary[metric]["exact_missed"]), (3, 1))
            self.assertAlmostEqual(summary[metric]["total_error"], -1000 / 1002003)
        worst = result["models"][0]
        self.assertEqual((worst["callpath"], worst["expression"]), ("main->jump", "n"))
        self.assertEqual(worst["predictions"][0]["measured"], 2000)
        selected = json.loads(self.validate(*words, "--select", "square").stdout)
        self.assertEqual(selected["summary"][0]["weighted_error"], 0)

    def test_bad_input(self):
        write_runs("in.jsonl", (100, 200, 300))
        write_runs("far.jsonl", (1000,), steps=40)
        self.assertIn("n has 3", self.validate("in.jsonl", status=2).stderr)
        self.assertIn("steps=40",
                      self.validate("in.jsonl", "--against", "far.jsonl", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
