"""How pm-run starts probes and keeps them apart from the plan's runs."""

import os
import shutil
import unittest
from pathlib import Path

from fake_app import FAKE_APP, arguments, environment, is_running, started
from harness import BUILD, ProgramTest, dumps

FAKE_MODELER = """#!/bin/sh
echo "$*" >>asked
[ "$1" = dear-loops ] || exit 0
[ ! -e no-loops ] || { echo 'cannot read' >&2; exit 2; }
printf 'f.L1\\ng.L2\\n'
"""
PROBE = ["./pm-run", "dumps", "--probe"]


class ProbeTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write_script("app", FAKE_APP)
        self.write_script("pm-model", FAKE_MODELER)
        shutil.copy(BUILD / "bin" / "pm-run", ".")
        self.call("./pm-run", "-o", "dumps", "--no-model", "--param", "n=1,2", "--param", "k=7",
                  "--derive", "m=n*k", "--", "./app", "{n}", "{m}",
                  env={**os.environ, "PM_PROBE_TIME": "1"})

    def asked(self):
        return Path("asked").read_text().replace(f"{os.getcwd()}/", "").splitlines()

    def test_probe_gets_the_stored_plan_and_the_dear_loops(self):
        self.call(*PROBE, "n=4000", "--probe-time", "0.00002", "--probe-after", "solve")
        self.assertEqual(arguments("k=7,n=4000"), ["4000", "28000"])
        self.assertEqual({name: value for name, value in environment("k=7,n=4000").items()
                          if name.startswith("PM_PROBE")},
                         {"PM_PROBE_TIME": "0.00002", "PM_PROBE_AFTER": "solve",
                          "PM_PROBE_LOOPS": "f.L1,g.L2"})
        self.assertNotIn("PM_PROBE_TIME", environment("k=7,n=1"))
        self.assertEqual(self.asked(), ["dear-loops dumps --at k=7,n=4000",
                                        "fit dumps --at k=7,n=4000"])
        self.assertIn("1 probe: 1 done", self.call("./pm-run", "status", "dumps").stdout)

    def test_probe_goes_on_without_dear_loops(self):
        Path("no-loops").touch()
        errors = self.call(*PROBE, "n=40", "--probe", "n=50,k=1", "--no-model").stderr
        self.assertIn("cannot read", errors)
        for point in ("k=7,n=40", "k=1,n=50"):
            self.assertEqual(environment(point)["PM_PROBE_TIME"], "10")
            self.assertNotIn("PM_PROBE_LOOPS", environment(point))
        self.assertNotIn("fit", " ".join(self.asked()))

    def test_probe_is_no_run_of_the_plan(self):
        dumps("dumps")[1].unlink()
        self.call(*PROBE, "n=2", "--time-limit", "1m")
        self.assertEqual(self.call("./pm-run", "status", "dumps").stdout,
                         "2 runs: 1 done, 0 failed, 0 in jobs, 1 to do\n"
                         "1 probe: 1 done, 0 failed, 0 in jobs, 0 to do\n")
        self.assertIn("time_limit = 0", self.call("./pm-run", "dumps", "--print-plan").stdout)
        self.assertIn("1 run to do", self.call("./pm-run", "dumps").stderr)
        self.assertNotIn("PM_PROBE_TIME", environment("k=7,n=2"))
        self.assertIn("0 runs to do", self.call(*PROBE, "n=2").stderr)
        self.assertIn("1 probe to do", self.call(*PROBE, "n=2", "--probe-time", "20ms").stderr)
        self.assertEqual(len(dumps("dumps")), 4)

    def test_probes_follow_the_runs_of_a_new_plan(self):
        self.call("./pm-run", "--param", "n=3:6:1", "--probe", "n=0", "-r", "2", "--", "./app",
                  "{n}")
        self.assertEqual(Path("started").read_text().split().index("n=0"), 2 + 8)
        self.assertEqual(started().count("n=0"), 1)

    def test_nothing_is_left_running(self):
        for name in ("stray-8", "stray-9", "hang-9"):
            Path(name).touch()
        self.call(*PROBE, "n=8")
        self.assertFalse(is_running("stray"))
        errors = self.call(*PROBE, "n=9", "--probe-time", "0.1", "-t", "2", status=1).stderr
        self.assertIn("the probe did not stop", errors)
        self.assertFalse(is_running("stray") or is_running("sleeper"))
        self.assertIn("1 probe: 0 done, 1 failed", self.call("./pm-run", "status", "dumps").stdout)

    def test_probe_without_cores_for_all_is_not_done(self):
        Path("crowded-8").touch()
        self.assertIn("more ranks or threads than cores", self.call(*PROBE, "n=8", status=1).stderr)
        self.assertEqual(len(dumps("dumps")), 2)

    def test_mistakes_are_named(self):
        for words, message in (([*PROBE, "k=3"], "needs a value for n"),
                               ([*PROBE, "n=3,m=4"], "names m, which is no parameter"),
                               ([*PROBE, "n=3", "--launcher", "smpi"], "SimGrid cannot"),
                               ([*PROBE, "n=3", "--probe-time", "0"], "at least a microsecond"),
                               ([*PROBE[:2], "--probe-time", "1"], "there is no probe")):
            with self.subTest(message):
                self.assertIn(message, self.call(*words, status=2).stderr)
        self.assertEqual(len(started()), 2)


if __name__ == "__main__":
    unittest.main()
