"""From source to model: the plugin, pm-run and pm-model together."""

import json
import os
import shutil
import tomllib
import unittest
from pathlib import Path

from harness import SOURCE, ProgramTest, dumps, exported, measures

os.environ["OMPI_CC"] = "pm-cc"


class MeasureTest(ProgramTest):
    def test_generated_program_does_what_its_truth_says(self):
        self.call("pm-benchgen", "program", "--functions", 14, "-o", ".")
        self.call("mpicc", "-O2", "app.c", "-o", "app", "-lm")
        self.call("pm-run", "--no-model", "--point", "p=2,n=100", "--point", "p=5,n=333", "--",
                  "./app", "{n}")
        rows = exported()
        for name, path in measures.Truth.read(Path()).callpaths.items():
            for metric in path.keys() & {"visits", "bytes"}:
                self.assertEqual(len(rows[name, metric]), 2)
                for at, value in rows[name, metric]:
                    self.assertEqual(value, measures.value_of(path[metric], at), (name, at))

    def test_pilot_rebuilds_with_a_filter_and_models_are_printed(self):
        self.write_script("build", '#!/bin/sh\necho "${PM_FILTER##*/}" >>filters\n'
                                   f'exec pm-cc -O1 "{SOURCE}/examples/matmul/matmul.c" -o app\n')
        words = ["pm-run", "--pilot", "--build", "./build", "--param", "n=10:50:10",
                 "--model-args=--format json", "--at", "n=100", "--", "./app", "{n}"]
        models = json.loads(self.call(*words).stdout)["models"]
        self.assertIn({"n": {"power": "3", "log": 0}},
                      [model["growth"] for model in models if model["metric"] == "blocks"])
        self.assertEqual(models[0]["predictions"][0]["at"], {"n": 100})
        self.assertEqual(len(dumps()), 5)
        self.assertIn("0 runs to do", self.call(*words).stderr)
        self.assertEqual(Path("filters").read_text(), "\npilot.filter\npilot.filter\n")

    def test_advice_is_a_plan_that_adds_the_advised_runs(self):
        self.call("pm-cc", "-O1", SOURCE / "examples/matmul/matmul.c", "-o", "app")
        self.call("pm-run", "--no-model", "--param", "n=10:50:10", "--", "./app", "{n}")
        plan = self.call("pm-model", "advise", "pm-dumps", "--at", "n=1000", "--budget", 1,
                         "--runs", 3, "--allow", "n=60,80").stdout
        self.call("pm-run", "pm-dumps", "-", "--no-model", input=plan)
        sizes = [at["n"] for at, _ in exported()["main", "time"]]
        points = tomllib.loads(plan)["points"]
        self.assertTrue(points)
        for point in points:
            self.assertEqual(sizes.count(point["n"]), point.get("repetitions", 1))

    @unittest.skipUnless(shutil.which("smpirun"), "SimGrid is not installed")
    def test_simulated_collectives_deliver_their_data_in_rounds(self):
        self.call("pm-cc", "--smpi", "-O1", SOURCE / "test/programs/data/all_to_all.c", "-o", "app")
        self.call("pm-run", "--no-model", "--launcher", "smpi", "--param", "p=1,2,7,8,27,32",
                  "--", "./app")
        rows = exported()
        for region in ("MPI_Allgather", "MPI_Allgatherv", "MPI_Alltoallv"):
            waits = {at["p"]: s for at, s in rows[f"main->{region}", "simulated_time"]}
            self.assertGreater(waits[32], 0.003, region)

    @unittest.skipUnless(shutil.which("smpirun"), "SimGrid is not installed")
    def test_simulated_time_counts_chained_messages(self):
        self.call("pm-cc", "--smpi", "-O1", SOURCE / "test/programs/data/pipeline.c", "-o", "app")
        for mode, region, ranks, tolerance in (("block", "MPI_Wait", "8,512", 0.01),
                                               ("poll", "MPI_Testany", "8,64", 0.15)):
            self.call("pm-run", "--no-model", "--launcher", "smpi", "--param", f"p={ranks}",
                      "-o", mode, "--", "./app", mode)
            rows = exported(mode)
            self.assertNotIn(("main", "time"), rows)
            self.assertEqual(len(rows[f"main->{region}", "simulated_time"]), 2)
            for at, seconds in rows[f"main->{region}", "simulated_time"]:
                self.assertAlmostEqual(1000 * seconds / ((at["p"] - 1) / 2), 1, delta=tolerance)


if __name__ == "__main__":
    unittest.main()
