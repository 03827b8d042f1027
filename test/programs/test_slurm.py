"""Needs a Slurm of its own: run it through tools/scripts/with-slurm.sh."""

import json
import os
import unittest
from pathlib import Path

from fake_app import FAKE_APP, arguments, environment, is_running, ranks_of, started
from harness import BUILD, SOURCE, ProgramTest, dumps, exported

GRID = ["--no-model", "--param", "p=1,3", "--param", "n=1,2"]
COMMAND = ["--", "./app", "{p}-{n}", "two words"]


class SlurmTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write_script("app", FAKE_APP)

    def test_daemons_listen_on_loopback_only(self):
        listening = [line.split()[3] for line in self.call("ss", "-Hltn").stdout.splitlines()]
        self.assertEqual(sorted(listening), ["127.0.0.1:6817", "127.0.0.1:6818"])

    def test_srun_starts_the_ranks(self):
        self.call("pm-run", "--launcher", "srun", "--no-model", "--point", "p=3,n=1", *COMMAND)
        self.assertEqual(arguments("n=1,p=3"), ["3-1", "two words"])
        self.assertEqual(ranks_of(dumps()[0]), 3)

    def test_tasks_get_sigterm_at_the_time_limit(self):
        Path("hang-1-1").touch()
        self.call("pm-run", "--launcher", "srun", "--point", "p=1,n=1", "-t", "5", *COMMAND,
                  status=1)
        self.assertTrue(Path("terminated").exists())
        self.assertFalse(is_running("sleeper"))

    def test_steps_keep_the_jobs_cpus_per_task(self):
        self.write_script("count", '#!/bin/sh\nscontrol show step >step\nexec ./app\n')
        self.call("pm-run", "submit", "--wait", "--no-model", "--point", "p=1",
                  "--sbatch-args=-c3", "--", "./count")
        self.assertIn("--cpus-per-task=3", next(Path("pm-dumps/logs").glob("p=1*")).read_text())
        self.assertRegex(Path("step").read_text(), r"CPUs=3 Tasks=1 Name=pm-run")

    def test_threads_and_probes_have_jobs_of_their_own(self):
        submit = ["pm-run", "submit", "--wait", "--no-model"]
        jobs = self.call(*submit, "--param", "p=2", "--param", "t=1,3", "--param", "n=1",
                         "--threads", "{t}", *COMMAND).stdout
        jobs += self.call(*submit, "pm-dumps", "--probe", "n=9,t=3", "--probe-time", "2").stdout
        self.assertEqual([job.split(": ")[1] for job in jobs.splitlines()],
                         ["1 run on 2 ranks of 1 thread", "1 run on 2 ranks of 3 threads",
                          "1 probe on 2 ranks of 3 threads"])
        self.assertEqual(started(), ["n=1,p=2,t=1", "n=1,p=2,t=3", "n=9,p=2,t=3"])
        probe = environment("n=9,p=2,t=3")
        self.assertEqual([probe[name] for name in ("OMP_NUM_THREADS", "SLURM_JOB_CPUS_PER_NODE",
                                                   "PM_PROBE_TIME")], ["3", "6", "2"])
        # This Slurm binds no task, so pinned threads of both ranks would share cores.
        self.assertNotIn("OMP_PLACES", probe)
        self.assertIn("1 probe: 1 done", self.call("pm-run", "status").stdout)

    def test_job_over_the_partitions_limit_says_so(self):
        self.call("scontrol", "create", "PartitionName=brief", "Nodes=localhost", "MaxTime=1")
        errors = self.call("pm-run", "submit", "--wait", "--point", "p=1,n=1", "-t", "1h",
                           "--sbatch-args=--partition=brief", *COMMAND, status=1,
                           env={**os.environ, "SQUEUE_STATES": "running"}).stderr
        self.assertRegex(errors, r"\(Partition\w+\); it will not start.* a lower --time-limit")
        self.call(*errors.split("'")[1].split())

    def test_submit_status_collect_and_submit_again(self):
        Path("fail-3-2").touch()
        submit = ["pm-run", "submit", *GRID, "--time-limit", "1m"]
        jobs = self.call(*submit, "--sbatch-args=--hold", *COMMAND).stdout.splitlines()
        self.assertEqual([job.split(": ")[1] for job in jobs],
                         ["2 runs on 1 rank", "2 runs on 3 ranks"])
        self.assertEqual(self.call("squeue", "-h", "-o", "%l").stdout, "3:00\n3:00\n")
        self.assertIn("0 done, 0 failed, 4 in jobs", self.call("pm-run", "status").stdout)
        self.assertEqual(self.call(*submit, *COMMAND).stdout, "")

        self.call("scontrol", "release", ",".join(job.split()[1].rstrip(":") for job in jobs))
        errors = self.call("pm-run", "collect", "--wait", "--no-model", status=1).stderr
        self.assertIn("1 of 4 runs have no dump", errors)
        self.assertIn("3 done, 1 failed, 0 in jobs", self.call("pm-run", "status").stdout)

        Path("fail-3-2").unlink()
        self.call("pm-run", "submit", os.path.abspath("pm-dumps"), "-", "--wait", "--no-model",
                  input="sbatch_args = []", cwd="/")
        self.assertEqual(started(), ["n=1,p=1", "n=1,p=3", "n=2,p=1", "n=2,p=3", "n=2,p=3"])
        self.assertEqual([ranks_of(dump) for dump in dumps()], [1, 3, 1, 3])

    @unittest.skipUnless((BUILD / "lib" / "PMPass.so").exists(), "the plugin is not built")
    def test_batch_jobs_measure_an_mpi_program(self):
        self.call("mpicc", SOURCE / "examples/f0/f0.c", "-o", "f0",
                  env={**os.environ, "OMPI_CC": "pm-cc"})
        self.write_script("single", FAKE_APP.replace("ranks=${SLURM_NTASKS", "ranks=${NONE"))
        self.call("pm-run", "submit", "--wait", "--no-model", "--param", "p=2,3", "--param=n=100",
                  "--launcher-args=--mpi=pmix", "--time-limit", "1m", "--", "./f0", "{n}")
        self.assertEqual(len(dumps()), 2)
        self.assertEqual([value for _, value in exported()["main->F0->MPI_Bcast", "bytes"]],
                         [800, 1200])
        errors = self.call("pm-run", "--launcher", "srun", "--point", "p=2", "-o", "other", "--",
                           "./single", status=1).stderr
        self.assertIn("srun may need --launcher-args=--mpi=", errors)

    @unittest.skipUnless((BUILD / "lib" / "PMPass.so").exists(), "the plugin is not built")
    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "there is one core")
    def test_batch_job_probes_an_mpi_program(self):
        self.call("mpicc", "-DWITH_MPI", SOURCE / "test/programs/data/steps.c", "-o", "steps",
                  env={**os.environ, "OMPI_CC": "pm-cc"})
        submit = ["pm-run", "submit", "--wait", "--no-model"]
        self.call(*submit, "--point", "p=2,n=1", "--launcher-args=--mpi=pmix", "--", "./steps",
                  "{n}")
        self.call(*submit, "pm-dumps", "--probe", "n=1e10", "--probe-time", "0.2")
        probe = json.loads(next(Path("pm-dumps").glob("*.probe-*.pm.json")).read_text())
        self.assertEqual([probe["rank_count"], probe["partial"]], [2, "stopped as a probe"])
        self.assertEqual(self.call("squeue", "-h").stdout, "")

    def test_refused_job_shows_slurms_reason(self):
        errors = self.call("pm-run", "submit", *GRID, "--sbatch-args=--partition=none", *COMMAND,
                           status=2).stderr
        self.assertIn("invalid partition", errors)


if __name__ == "__main__":
    unittest.main()
