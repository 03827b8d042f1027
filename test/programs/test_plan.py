"""pm-model plan, and what each command says when it cannot tell, on simulated measurements."""

import tomllib
import unittest
from pathlib import Path

from test_laws import MACHINE, SIZES, LawTest, write_measurements

RANKS = [2, 3, 7, 16, 32]


class Plan(LawTest):
    """At n = 1000, p ranks take 36 + 36000 / p seconds."""

    def setUp(self):
        super().setUp()
        write_measurements([{"p": p, "n": n} for p in RANKS for n in SIZES], lambda p, n: {
            "main->read": {"time": 36, "blocks": 1000},
            "main->solve": {"time": 36 * n / p, "blocks": 64 * n / p,
                            "heap_bytes": 2**30 * n / p}})

    def plan(self, *words):
        return self.law("plan", "in.jsonl", "--at", "n=1000", "--param", "p=125:2000:x2", *words)

    def test_a_deadline_is_written_as_people_write_times(self):
        for deadline in ("90", "90s", "1.5min", "0.025h", "00:01:30"):
            result = self.plan("--deadline", deadline)
            self.assert_close(result["deadline"], 90)
            self.assertEqual(result["best"]["at"], {"p": 1000, "n": 1000})
        self.assert_close(result["best"]["core_hours"], 20, 1e-4)

    def test_nodes_are_paid_whole_and_must_hold_the_ranks(self):
        result = self.plan("--node-cores", 128, "--node-memory", "300G", "--deadline", "1h")
        self.assertEqual([(point["nodes"], point["fits"]) for point in result["points"]],
                         [(1, "no"), (2, "no"), (4, "yes"), (8, "yes"), (16, "yes")])
        self.assert_close(result["best"]["core_hours"], 512 * 108 / 3600, 1e-4)
        self.assert_close(result["best"]["node_memory"], 256 * 2**30)

    def test_a_size_may_follow_the_ranks(self):
        result = self.law("plan", "in.jsonl", "--at", "p=200,n=max(1, 10*p)")
        self.assertEqual(result["scaling"], "weak")
        self.assertEqual([point["ranks"] for point in result["points"]], RANKS + [50, 100, 200])
        self.assertEqual(result["best"]["at"], {"p": 200, "n": 2000})
        self.assertIn("no weak scaling", self.plan("--scaling", "weak")["warnings"][0])

    def test_text_and_report_name_the_choice_and_its_limit(self):
        text = self.call("pm-model", "plan", "in.jsonl", "--at", "p=1024,n=1000").stdout
        page = self.call("pm-model", "report", "in.jsonl", "--at", "p=1024,n=1000", "-o", "-")
        for output in (text, page.stdout):
            self.assertRegex(output, "p=256 is the fastest that .* an efficiency of 70%")
        self.assertIn("For p=1024: The target lies far outside", text)
        self.assertRegex(text, "work that does not divide +main->read")

    def test_a_run_without_counts_does_not_make_the_scaling_strong(self):
        write_measurements([{"p": p, "n": n} for p in RANKS for n in SIZES], lambda p, n: {
            "main": {"time": n, **({"blocks": n} if p * n <= 3500 else {})}})
        for command in ("plan", "amdahl"):
            self.assertEqual(self.law(command, "in.jsonl")["scaling"], "weak")

    def test_a_report_takes_its_plan_and_its_law_for_the_same_scaling(self):
        """The work that divides is slight in the runs, and most of it at the target."""
        write_measurements([{"p": p, "n": n} for p in RANKS for n in SIZES], lambda p, n: {
            "main": {"time": 5000 + n / p, "blocks": 64 * (5000 + n / p)}})
        for size, scaling, other in ((500, "weak", "strong"), (1e6, "strong", "weak")):
            page = self.call("pm-model", "report", "in.jsonl", "--at", f"n={size}", "-o", "-")
            self.assertIn(f"Plan for {scaling} scaling", page.stdout)
            self.assertIn(f"law ({scaling} scaling)", page.stdout)
            self.assertNotIn(f"law ({other} scaling)", page.stdout)

    def test_bad_options_are_named(self):
        for words, cause in ((["--param", "p=2.5"], "no count of ranks"),
                             (["--param", "q=2"], "no parameter 'q'"),
                             (["--param", "n=100,200"], "nothing says that n adds any"),
                             (["--param", "p=1:5000:1"], "at most 1000 values"),
                             (["--at", "n=10*q"], "n=10*q"),
                             (["--at", "n=100-p"], "in one of the rows"),
                             (["--at", "n=1", "--at", "n=2"], "given twice"),
                             (["--deadline", "1:30"], "hours or minutes"),
                             (["--deadline", "soon"], "--deadline soon"),
                             (["--budget", "0"], "above 0"),
                             (["--efficiency", "120"], "between 0 and 100%"),
                             (["--node-memory", "256"], "with its unit"),
                             (["--where", "p=7", "--param", "p=64"], "every run has p=7")):
            self.assertIn(cause, self.error("plan", "in.jsonl", *words))

    def test_a_fixed_number_of_ranks_is_priced(self):
        Path("t.csv").write_text("p,n,time\n" + "".join(f"64,{n},{36 * n}\n" for n in SIZES))
        self.assert_close(self.law("plan", "t.csv", "--at", "n=500")["best"]["core_hours"], 320)
        self.assertIn("The cheapest run takes 64 core hours", self.call(
            "pm-model", "advise", "t.csv", "--at", "n=5000", "--budget", 5).stdout)


class CannotTell(LawTest):
    """The size followed the ranks in every run, so nothing is known off that line."""

    target = ["--at", "p=32,n=1e6"]

    def setUp(self):
        super().setUp()
        write_measurements([{"p": p, "n": 100 * p} for p in RANKS], lambda p, n: {
            "main": {"time": 1e-3 * n, "blocks": n, "flops": n, "memory_bytes": 8 * n},
            "main->MPI_Bcast": {"time": 1e-6 * p, "visits": 1, "bytes": 8}})

    def test_every_command_leads_with_it_and_names_a_run(self):
        for words in (["plan", "in.jsonl", "--param", "p=32"],
                      ["compare", "in.jsonl", "in.jsonl"],
                      ["loggp", "in.jsonl", "--machine", MACHINE],
                      ["roofline", "in.jsonl", "--machine", MACHINE],
                      ["advise", "in.jsonl", "--budget", 1]):
            with self.subTest(words[0]):
                text = self.call("pm-model", *words, *self.target).stdout
                self.assertRegex(text, "^(# )?Cannot tell")
                self.assertIn("run at p=", " ".join(text.replace("#", "").split()))
                on_the_line = self.call("pm-model", *words, "--at", "p=32,n=3200").stdout
                self.assertNotIn("Cannot tell", on_the_line)
        self.assertEqual(tomllib.loads(text)["version"], 1)

    def test_a_plan_stays_on_the_line_of_the_runs(self):
        result = self.law("plan", "in.jsonl", "--param", "p=7,64")
        self.assertEqual([(point["at"]["n"], point["predicted"]) for point in result["points"]],
                         [(700, False), (6400, True)])
        self.assertEqual((result["formulas"], result["cannot_tell"]), ({"n": "100*p"}, False))

    def test_a_deadline_needs_times(self):
        write_measurements([{"p": p} for p in RANKS], lambda p: {"main": {"blocks": 640 / p}})
        result = self.law("plan", "in.jsonl", "--deadline", "1h", "--node-cores", 64,
                          "--param", "p=64,128")
        self.assertEqual((result["cannot_tell"], result["best"]), (True, None))
        self.assertIn("p=64, 128 and 256", result["doubts"][1])


if __name__ == "__main__":
    unittest.main()
