"""Needs a Slurm of its own: run it through tools/scripts/with-slurm.sh."""

import os
import unittest
from pathlib import Path

from harness import BUILD, FAKE_APP, SOURCE, ProgramTest, dumps, exported, started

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
        self.assertEqual(dumps()[0].read_text(), "3-1\ntwo words\n\n3\n")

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
        self.assertEqual([dump.read_text().split()[-1] for dump in dumps()], list("1313"))

    @unittest.skipUnless((BUILD / "lib" / "PMPass.so").exists(), "the plugin is not built")
    def test_batch_jobs_measure_an_mpi_program(self):
        self.call("mpicc", SOURCE / "examples/f0/f0.c", "-o", "f0",
                  env={**os.environ, "OMPI_CC": "pm-cc"})
        self.call("pm-run", "submit", "--wait", "--no-model", "--param", "p=2,3", "--param=n=100",
                  "--launcher-args=--mpi=pmix", "--time-limit", "1m", "--", "./f0", "{n}")
        self.assertEqual(len(dumps()), 2)
        self.assertEqual([value for _, value in exported()["main->F0->MPI_Bcast", "bytes"]],
                         [800, 1200])

    def test_refused_job_shows_slurms_reason(self):
        errors = self.call("pm-run", "submit", *GRID, "--sbatch-args=--partition=none", *COMMAND,
                           status=2).stderr
        self.assertIn("invalid partition", errors)


if __name__ == "__main__":
    unittest.main()
