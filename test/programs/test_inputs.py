"""The options that say how pm-model reads, and its export and filter commands."""

import os
import shlex
import unittest
from pathlib import Path

from harness import SOURCE, ProgramTest, json_lines

FIXTURES = SOURCE / "test/unit/io/fixtures"
DUMP = FIXTURES / "dump_v1/f0.pm.json"


class Inputs(ProgramTest):
    def export(self, *words, **options):
        return json_lines(self.call("pm-model", "export", *words, **options).stdout)

    def test_extra_ps_flags_give_what_detection_gives(self):
        expected = self.export(FIXTURES / "solver.txt")
        self.assertEqual(len(expected), 8)
        for flag, name in [("--text", "txt"), ("--json", "json"), ("--json", "jsonl"),
                           ("--talpas", "talpas"), ("--experiment", "extra-p"), ("--csv", "tsv")]:
            self.assertEqual(self.export(flag, FIXTURES / f"solver.{name}"), expected)
        self.assertEqual(self.export("-", input=(FIXTURES / "solver.csv").read_text()), expected)

    def test_a_wrong_flag_is_bad_usage(self):
        for words, cause in [(["--cube"], "solver.txt: not a Score-P profile"),
                             (["--json", "--text"], "one input format"),
                             (["--noise-free", "cycles"], "no metric 'cycles'"),
                             (["--scaling", "weak", "--ranks", "max"], "excludes")]:
            done = self.call("pm-model", "export", *words, FIXTURES / "solver.txt", status=2)
            self.assertIn(cause, done.stderr)
            self.assertEqual(done.stdout, "")

    def test_strong_scaling_sums_the_ranks(self):
        rows = self.export(DUMP, "--scaling", "strong")
        self.assertEqual([row["value"] for row in rows if row["metric"] == "bytes"], [64000])

    def test_a_declared_count_becomes_the_prior(self):
        Path("in.csv").write_text("n,time,sweeps\n" + "".join(
            f"{n},{n * n * (1 + n % 3 / 10)},{n * n}\n" for n in range(10, 70, 10)))
        done = self.call("pm-model", "in.csv", "--noise-free", "sweeps", "--format", "json")
        self.assertRegex(done.stdout, r'"metric": ?"time",\s*"method": ?"prior"')

    def test_a_partial_run_needs_its_flag_but_serves_as_a_pilot(self):
        text = DUMP.read_text().replace('"times"', '"partial":"terminated by SIGTERM","times"')
        Path("cut.pm.json").write_text(text.replace("2.5e-08", "1e-06").replace("0.0004,", "0,"))
        self.assertIn("SIGTERM", self.call("pm-model", "export", ".", status=2).stderr)
        self.assertTrue(self.export(".", "--include-partial"))
        self.call("pm-model", "filter", ".", "--out", "app.filter")
        self.assertIn("  EXCLUDE MANGLED F0\n", Path("app.filter").read_text())

    @unittest.skipUnless("PM_EXTRAP" in os.environ, "PM_EXTRAP does not name Extra-P's command")
    def test_extra_p_loads_exports_of_series_with_gaps(self):
        Path("in.txt").write_text("PARAMETER p\nPOINTS 1 2 4 8 16\nMETRIC time\nREGION whole\n"
                                  "DATA 1\nDATA 2\nDATA 4\nDATA 8\nDATA 16\n"
                                  "REGION gap\nDATA 1\nDATA\nDATA 4\nDATA 8\nDATA 16\n")
        for name, flag in [("jsonl", "--json"), ("text", "--text")]:
            self.call("pm-model", "export", "in.txt", "--format", name, "--out", f"out.{name}")
            done = self.call(*shlex.split(os.environ["PM_EXTRAP"]), flag, f"out.{name}")
            self.assertIn("Callpath: gap", done.stdout)
            self.assertRegex(done.stdout, r"Callpath: whole[^C]*Model: .* p\^\(1\)\n")


if __name__ == "__main__":
    unittest.main()
