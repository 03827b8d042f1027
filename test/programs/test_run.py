import os
import signal
import subprocess
import unittest
from pathlib import Path

from fake_app import FAKE_APP, arguments, environment, is_running, started
from harness import ProgramTest, dumps

GRID = ["pm-run", "--no-model", "--param", "n=1:4:1"]
COMMAND = ["--", "./app", "{n}"]


class RunTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write_script("app", FAKE_APP)

    def test_arguments_arrive_unchanged(self):
        odd = ["two words", "$HOME;`id`", "*", "", "it's", "--param", "--"]
        self.call("pm-run", "--no-model", "--point", "n=1e6", "--derive", "half=n/2",
                  "--env", "GREETING=a $b {n}", "--", "./app", "{half}", *odd)
        self.assertEqual(arguments("n=1000000"), ["500000", *odd])
        self.assertEqual(environment("n=1000000")["GREETING"], "a $b 1000000")
        self.assertEqual(started(), ["n=1000000"])

    def test_dry_run_prints_what_a_shell_can_run_and_writes_nothing(self):
        lines = self.call(*GRID, "--dry-run", *COMMAND, "it's $x").stdout
        self.assertEqual(os.listdir(), ["app"])
        os.mkdir("pm-dumps")
        self.call("sh", "-c", lines, input="")
        self.assertEqual([arguments(f"n={n}") for n in "1234"], [[n, "it's $x"] for n in "1234"])

    def test_failed_run_is_reported_and_tried_again(self):
        Path("fail-2").touch()
        errors = self.call(*GRID, *COMMAND, status=1).stderr
        self.assertIn("n=2  FAILED: exit status 1", errors)
        self.assertIn("| output of 2", errors)
        self.assertEqual(len(dumps()), 3)
        self.assertIn("3 done, 1 failed", self.call("pm-run", "status").stdout)
        Path("fail-2").unlink()
        self.call("pm-run", "pm-dumps", "--no-model")
        self.assertEqual(started(), ["n=1", "n=2", "n=2", "n=3", "n=4"])
        self.assertIn("4 done, 0 failed", self.call("pm-run", "status", "pm-dumps").stdout)
        self.assertEqual(len(os.listdir("pm-dumps/logs")), 4)

    def test_time_limit_stops_every_process(self):
        Path("hang-3").touch()
        Path("stray-3").touch()
        errors = self.call("pm-run", "--point", "n=3", "--time-limit", "2", *COMMAND,
                           status=1).stderr
        self.assertIn("over the time limit", errors)
        self.assertEqual(dumps(), [])
        self.assertFalse(is_running("sleeper") or is_running("stray"))

    def test_resumes_after_any_signal(self):
        for stop in (signal.SIGTERM, signal.SIGKILL):
            with self.subTest(stop):
                words = [*GRID, "-r", "2", "-o", stop.name, *COMMAND]
                hang = self.call(*words[:1], "-n", *words[1:]).stdout.splitlines()[2].split()[-1]
                Path(f"hang-{hang}").touch()
                Path("sleeper").write_text("")
                with subprocess.Popen(words, stderr=subprocess.DEVNULL) as process:
                    self.wait_until(lambda: Path("sleeper").read_text())
                    process.send_signal(stop)
                self.assertEqual(process.returncode, -stop)
                if stop == signal.SIGKILL:
                    os.kill(int(Path("sleeper").read_text()), signal.SIGKILL)
                self.assertEqual(len(dumps(stop.name)), 2)
                Path(f"hang-{hang}").unlink()
                self.call(*words)
                self.assertEqual(len(dumps(stop.name)), 8)
                self.assertEqual(started(), sorted(f"n={n}" for n in "11223344" + hang))
                Path("started").unlink()

    def test_larger_plan_adds_only_what_is_missing(self):
        Path("fork-1").touch()
        self.call(*GRID, *COMMAND)
        self.assertEqual(len(dumps()), 5)
        self.call("pm-run", "pm-dumps", "-", "--no-model",
                  input="points = [{n = 9}, {n = 2}, {n = 1, repetitions = 2}]")
        self.assertEqual(started(), ["n=1", "n=1", "n=2", "n=3", "n=4", "n=9"])

    def test_two_at_once_share_the_runs(self):
        words = ["pm-run", "--no-model", "--param", "n=10:49:1", *COMMAND]
        with subprocess.Popen(words, stderr=subprocess.DEVNULL) as other:
            self.call(*words)
        self.assertEqual(other.returncode, 0)
        self.assertEqual(started(), [f"n={n}" for n in range(10, 50)])

    def test_changed_program_is_not_taken_for_done(self):
        self.call(*GRID, *COMMAND)
        self.write_script("app", FAKE_APP + "# changed\n")
        self.assertIn("another command", self.call(*GRID, *COMMAND, status=2).stderr)
        self.assertIn("before it changed", self.call("pm-run", "status").stdout)
        self.call(*GRID, "--mix", *COMMAND)
        self.assertEqual(len(dumps()), 8)

    def test_run_that_pm_model_would_leave_out_is_not_done(self):
        Path("partial-2").touch()
        errors = self.call(*GRID, *COMMAND, status=1).stderr
        self.assertIn("n=2  FAILED: its dump is partial: ended without MPI_Finalize", errors)
        self.assertEqual(len(dumps()), 3)
        self.call(*GRID, "--model-args=--include-partial", *COMMAND)
        self.assertEqual(len(dumps()), 4)

    def test_templates_are_filled_and_part_of_the_recipe(self):
        Path("template").write_bytes(b"size {n}\r\n{{{half}}}")
        self.write_script("copy", '#!/bin/sh\ncat fixed.in "in/$1" >"seen-$1"\nexec ./app\n')
        words = [*GRID, "--derive", "half=n/2", "--stdin", "template", "--input",
                 "fixed.in=template", "--input", "in/{n}=template", "--", "./copy", "{n}"]
        self.call(*words)
        self.assertEqual(Path("input-n=3").read_bytes(), b"size 3\r\n{1.5}")
        self.assertEqual(Path("seen-4").read_bytes(), b"size 4\r\n{2}" * 2)
        self.assertFalse(Path("fixed.in").exists() or os.listdir("in"))
        Path("template").write_text("other {n}")
        self.assertIn("input or build", self.call(*words, status=2).stderr)
        Path("template").write_text("{n}\n{m}\n")
        self.assertIn("template:2: cannot evaluate 'm'", self.call(*words, status=2).stderr)

    def test_input_replaces_only_what_pm_run_wrote(self):
        Path("template").write_text("{n}")
        Path("data").write_text("mine")
        words = [*GRID, "--input", "data=template", "--", "./app", "x"]
        errors = self.call(*words, status=2).stderr
        self.assertIn("data: exists", errors)
        self.assertNotIn("warning", errors)
        self.assertEqual(Path("data").read_text(), "mine")
        Path("data").unlink()
        Path("hang-x").touch()
        Path("sleeper").write_text("")
        with subprocess.Popen(words, stderr=subprocess.DEVNULL) as process:
            self.wait_until(lambda: Path("sleeper").read_text())
            process.kill()
        os.kill(int(Path("sleeper").read_text()), signal.SIGKILL)
        Path("hang-x").unlink()
        self.assertTrue(Path("data").exists())
        self.call(*words)
        self.assertEqual(len(dumps()), 4)

    def test_runs_that_share_an_input_file_take_turns(self):
        Path("template").write_text("{n}")
        words = ["pm-run", "--no-model", "--param", "n=10:29:1", "--input", "data=template", "--",
                 "sh", "-c", './app && [ "$(cat data)" = {n} ]']
        with subprocess.Popen(words, stderr=subprocess.DEVNULL) as other:
            self.call(*words)
        self.assertEqual((other.returncode, len(started())), (0, 20))
        self.assertIn("--dependency=singleton", self.call("pm-run", "submit", "-n", "pm-dumps",
                                                          "--point", "n=1").stdout)

    def test_mistakes_are_named(self):
        for words, status, message in (
                ([*GRID, "--", "true"], 1, "wrote no dump"),
                ([*GRID, "--", "sh", "-c", 'echo x >"$PM_OUTPUT_DIR/x.pm.json"'], 1,
                 "not a PriorModel dump"),
                ([*GRID, "--stdin", "none", *COMMAND], 2, "none: cannot be read as a template"),
                ([*GRID, "--", "app"], 2, "write ./app"),
                ([*GRID, "./missing"], 2, "a command belongs after --"),
                ([*GRID, "--param", "m=1,x", *COMMAND], 2, "--param m=1,x: 'x' is not a number"),
                ([*GRID, "--launcher", "smpi", *COMMAND, "a b"], 2, "would not pass 'a b'"),
                ([*GRID, "--build", "false", *COMMAND], 2, "the build failed"),
                ([*GRID, "-o", "app", *COMMAND], 2, "cannot be the output folder"),
                ([*GRID, "-", *COMMAND], 2, "the plan is empty")):
            with self.subTest(message):
                self.assertIn(message, self.call(*words, status=status, input="").stderr)

    def test_forgotten_placeholder_gets_a_warning(self):
        words = [*GRID, "--dry-run", "--param", "m=1,2", "--param", "p=1,2"]
        warnings = self.call(*words, *COMMAND).stderr.split("warning: ")[1:]
        self.assertEqual(warnings,
                         ["runs that differ in m get the same command; is {m} missing?\n"])
        self.assertNotIn("warning", self.call(*words, "--env", "M={m}", *COMMAND).stderr)

    def test_printed_plan_runs_the_same(self):
        flags = [*GRID, "--where", "n != 2", "--env", "GREETING={n}"]
        Path("plan.toml").write_text(self.call(*flags, "--print-plan", *COMMAND).stdout)
        self.assertEqual(self.call("pm-run", "plan.toml", "-n").stdout,
                         self.call(*flags, "-n", *COMMAND).stdout)


if __name__ == "__main__":
    unittest.main()
