"""What the runtime learns from launchers: the ranks on its host, their cores and their job."""

import json
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import SOURCE, ProgramTest, dumps

CPUS = sorted(os.sched_getaffinity(0))
needs_two_cpus = unittest.skipIf(len(CPUS) < 2, "there is one CPU")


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

    @needs_two_cpus
    def test_ranks_bound_to_one_core_are_oversubscribed(self):
        self.build("mpicc", "-DWITH_MPI")
        self.write_script("pin", '#!/bin/sh\ncpus=$1; shift\n'
                                 '[ "$OMPI_COMM_WORLD_RANK" = 0 ] || cpus=$1; shift\n'
                                 'taskset -c "$cpus" "$@"\n')
        mpirun = ["mpirun", "-n", "2", "--oversubscribe", "--bind-to", "none", "./pin"]
        first, second = CPUS[:2]
        for cpus, times in (((first, first), "oversubscribed"), ((first, second), "real"),
                            ((first, f"{first},{second}"), "real")):
            self.assertEqual(self.dump_of(*mpirun, *cpus)["times"], times, cpus)

    @needs_two_cpus
    def test_threads_bound_to_one_core_are_oversubscribed(self):
        self.build("pm-cc", "-fopenmp")
        first, second = CPUS[:2]
        for places, times in ((f"{{{first}}}", "oversubscribed"),
                              (f"{{{first}}},{{{second}}}", "real")):
            dump = self.dump_of(OMP_NUM_THREADS="2", OMP_PLACES=places, OMP_PROC_BIND="close")
            self.assertEqual(dump["times"], times, places)

    def test_control_groups_limit_cores_and_memory(self):
        isolate = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
        cover = "mount -t tmpfs none /sys/fs/cgroup && cd /sys/fs/cgroup"
        if subprocess.run([*isolate, cover], capture_output=True).returncode != 0:
            self.skipTest("no mount namespaces")
        self.build("pm-cc")
        groups = Path("/proc/self/cgroup").read_text()
        cases = [("echo {} 100000 >cpu.max", "max")] if "0::" in groups else []
        if re.search("[:,]cpu[:,]", groups):
            cases.append(("mkdir cpu; cd cpu; echo {} >cpu.cfs_quota_us; "
                          "echo 100000 >cpu.cfs_period_us", "-1"))
        self.assertTrue(cases)
        for write, unlimited in cases:
            for quota, times in ((50000, "oversubscribed"), (100000, "real"), (unlimited, "real")):
                dump = self.dump_of(*isolate, f'({cover} && {{ {write.format(quota)}; }}) && "$@"',
                                    "sh")
                self.assertEqual(dump["times"], times, (write, quota))
        write = "mkdir memory; echo 4096000 | tee memory.max >memory/memory.limit_in_bytes"
        dump = self.dump_of(*isolate, f'({cover} && {{ {write}; }}) && "$@"', "sh")
        self.assertEqual(dump["host_memory"], 4096000)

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
