"""Counts of small runs joined with a site's Caliper profiles. Both are simulated."""

import json
import sys
import unittest
from pathlib import Path

from harness import BUILD, ProgramTest, json_lines

sys.path.insert(0, str(BUILD / "python"))
import priormodel  # noqa: E402


def write_dump(n, steps=5):
    """A time loop calls `step`, which calls `relax` for each of n rows of n cells."""
    def path(parent, region, visits, counters, loops):
        blocks = sum(value for _, value in counters)
        return {"parent": parent, "region": region, "ranks": 1,
                "metrics": {"time": [50, 50], "visits": [visits] * 2, "blocks": [blocks] * 2},
                "counters": [[index, value, value] for index, value in counters],
                "loops": [[index, entries, entries] for index, entries in loops]}

    def loop(function, line, trips, calls):
        return {"id": f"{function}.L1", "file": "a.c", "line": line, "kind": "loop",
                "function": function, "weight": 1, "trips": trips, "calls": calls}

    Path("dumps", f"{n}.pm.json").write_text(json.dumps({
        "format": "priormodel-dump", "version": 1, "run": f"{n:016x}", "ranks": 1,
        "first_rank": 0, "rank_count": 1, "parameters": {"n": n}, "times": "oversubscribed",
        "regions": [{"name": name} for name in ["main", "step", "relax"]],
        "counters": [loop("main", 30, "data", ["step"]), loop("step", 20, "fixed", ["relax"]),
                     loop("relax", 10, "fixed", [])],
        "paths": [path(-1, 0, 1, [(0, steps)], [(0, 1)]),
                  path(0, 1, steps, [(1, steps * n)], [(1, steps)]),
                  path(1, 2, steps * n, [(2, steps * n * n)], [(2, steps * n)])]}))


def write_profile(size):
    step = 3e-6 * size * size
    Path("site", f"{size}.json").write_text(json.dumps({
        "data": [[step + 0.003, 0], [step + 0.001, 1], [step, 2]],
        "columns": ["inclusive#sum#time.duration", "path"],
        "column_metadata": [{"is_value": True, "attribute.unit": "sec"}, {"is_value": False}],
        "nodes": [{"label": "main"}, {"label": "time loop", "parent": 0},
                  {"label": "void step(Grid&)", "parent": 1}],
        "size": str(size)}))


class Join(ProgramTest):
    def setUp(self):
        super().setUp()
        Path("dumps").mkdir()
        Path("site").mkdir()
        for n in [4, 6, 8, 10, 12]:
            write_dump(n)
            write_profile(100 * n)

    def test_a_table_in_memory_is_joined_too(self):
        times = [{"callpath": "main->step", "n": n, "time": 3e-6 * n * n}
                 for n in range(400, 1201, 200)]
        with self.assertWarnsRegex(priormodel.InputWarning, "counts to 1 of 1 timed"):
            step = priormodel.fit(times, counts="dumps").model("step", metric="blocks")
        self.assertEqual(step.predict(n=10000).value, 5 * 10000 * 10001)

    def predicted(self, *words):
        done = self.call("pm-model", *words, "--rename", "size=n", "--at", "n=10000",
                         "--format", "json")
        self.assertNotIn("oversubscribed", done.stderr)
        return {model["metric"]: model["predictions"][0]["value"]
                for model in json.loads(done.stdout)["models"]
                if model["callpath"].endswith("step(Grid&)")}

    def test_the_sites_times_follow_the_counts_of_the_small_runs(self):
        for words in [["dumps", "site"], ["site", "dumps"], ["site", "--counts", "dumps"]]:
            step = self.predicted(*words)
            self.assertEqual(step["blocks"], 5 * (10000 ** 2 + 10000))
            self.assertAlmostEqual(step["time"], 300, delta=0.5)

    def test_steps_change_the_counts_and_not_the_time(self):
        step = self.predicted("dumps", "site", "--steps", "5:800")
        self.assertEqual(step["visits"], 800)
        self.assertAlmostEqual(step["time"], 300, delta=0.5)

    def test_an_assumption_passes_through_an_annotation(self):
        self.assertEqual(self.predicted("dumps", "site", "--assume", "a.c:30=70")["visits"], 70)

    def test_a_call_path_without_counts_is_not_missing_from_the_counted_runs(self):
        result = self.call("pm-model", "dumps", "site", "--rename", "size=n", "--format", "json")
        self.assertIn("main->time loop", result.stdout)
        self.assertNotIn("Missing from", result.stdout)

    def test_one_far_profile_validates_although_its_size_does_not_vary(self):
        write_profile(5000)
        Path("site/5000.json").rename("far.json")
        for words in [["site"], ["dumps", "site", "--rename", "size=n"]]:
            done = self.call("pm-model", "validate", *words, "--against", "far.json",
                             "--format", "json")
            time, = (row for row in json.loads(done.stdout)["summary"] if row["metric"] == "time")
            self.assertAlmostEqual(time["total_error"], 0, delta=0.01)

    def test_the_matches_are_listed(self):
        listing = self.call("pm-model", "join", "dumps", "site", "--rename", "size=n").stdout
        self.assertIn("step(Grid&)\n      =  main->step\n      +  main->step->relax\n", listing)
        self.assertIn("main->time loop  (no counts)", listing)

    def test_bad_usage_names_the_cause(self):
        for words, cause in [(["dumps", "site"], "--rename size=n"),
                             (["dumps"], "two inputs"),
                             (["dumps", "site", "--rename", "cells=n"], "no parameter 'cells'"),
                             (["dumps", "site", "--rename", "size"], "--rename: 'size' is not"),
                             (["dumps", "site", "--steps", "5:x"], "--steps: 'x' is not")]:
            self.assertIn(cause, self.call("pm-model", "join", *words, status=2).stderr)

    def test_dumps_alone_are_not_silently_left_unscaled(self):
        done = self.call("pm-model", "export", "dumps", "--steps", "5:800")
        self.assertIn("need a timed input", done.stderr)

    def test_profiles_read_back_and_never_mix_with_older_ones(self):
        self.call("pm-model", "export", "site", "--format", "cubex", "--out", "out")
        self.assertTrue(Path("out/run.p1.size400.r1/profile.cubex").is_file())
        before, after = ([(row["callpath"], row["value"])
                          for row in json_lines(self.call("pm-model", "export", folder).stdout)]
                         for folder in ["site", "out"])
        self.assertEqual(after, before)
        for words, cause in [(["--out", "out"], "not an empty folder"), ([], "--out")]:
            done = self.call("pm-model", "export", "site", "--format", "cubex", *words, status=2)
            self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
