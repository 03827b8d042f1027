"""What the runtime learns from launchers: the ranks on its host, their cores and their job."""

import json
import os
import shutil
import unittest

from harness import SOURCE, ProgramTest, dumps


class LaunchTest(ProgramTest):
    def build(self, compiler, *flags):
        self.call(compiler, SOURCE / "test/programs/data/steps.c", *flags, "-o", "app",
                  env={**os.environ, "OMPI_CC": "pm-cc", "MPICH_CC": "pm-cc"})

    def dump_of(self, *words, **variables):
        shutil.rmtree("pm-dumps", ignore_errors=True)
        self.call(*words, "./app", "1", env={**os.environ, **variables})
        self.assertEqual(len(dumps()), 1)
        return json.loads(dumps()[0].read_text())

    def test_slurm_lists_the_ranks_of_every_host(self):
        self.build("pm-cc")
        for tasks, host, ranks in (("48,16", 0, 48), ("48,16", 1, 16), ("2(x3),1", 2, 2),
                                   ("2(x3),1", 3, 1), ("5,4(x2),3(x10)", 12, 3), ("2(x", 1, 0)):
            dump = self.dump_of(SLURM_PROCID="0", SLURM_STEP_NUM_TASKS="64", SLURM_NODEID=str(host),
                                SLURM_STEP_TASKS_PER_NODE=tasks)
            self.assertEqual(dump.get("host_ranks", 0), ranks, (tasks, host))
            if ranks == 1:
                self.assertEqual(dump["times"], "real")

    @unittest.skipUnless(shutil.which("mpirun.mpich"), "MPICH is not installed")
    def test_ranks_agree_on_their_job_and_jobs_differ(self):
        self.build("mpicc.mpich", "-DWITH_MPI")
        mpirun = ["mpirun.mpich", "-launcher", "fork", "-iface", "lo", "-n", "2"]
        # Each case is another launcher's environment, laid over two proxies of Hydra's.
        two_hosts = [*mpirun, "-hosts", "127.0.0.1,127.0.0.2"]
        as_slurm = [*two_hosts, "sh", "-c", "unset MPI_LOCALRANKID; SLURM_PROCID=$PMI_RANK "
                    'SLURM_STEP_NUM_TASKS=2 SLURM_JOB_ID=$JOB SLURM_STEP_ID=$STEP exec "$@"', "sh"]
        jobs = [self.dump_of(*as_slurm, JOB=job, STEP=step, PMIX_NAMESPACE="inherited")["run"]
                for job, step in ("70", "71", "80")]
        jobs += [self.dump_of(*two_hosts, I_MPI_HYDRA_UUID=name)["run"] for name in "aba"]
        self.assertEqual(len(set(jobs)), 5)
        self.assertEqual(jobs[3], jobs[5])


if __name__ == "__main__":
    unittest.main()
