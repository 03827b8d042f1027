"""What pm-run tells mpirun, and how it copes with what sbatch and squeue answer."""

import os
import shlex
import shutil
import unittest
from pathlib import Path

from fake_app import FAKE_APP, environment
from harness import ProgramTest

FOUR_CORES = {"HWLOC_SYNTHETIC": "core:4 pu:2"}


def openmp_settings(variables):
    return {name: value for name, value in variables.items() if name.startswith("OMP_")}


class LauncherTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write_script("app", FAKE_APP)

    def run_at(self, point, *words, **variables):
        """The words of the run's command line."""
        shutil.rmtree("pm-dumps", ignore_errors=True)
        self.call("pm-run", "--no-model", "--point", point, *words, "--", "./app",
                  env={**os.environ, **variables})
        return shlex.split(next(Path("pm-dumps/logs").iterdir()).read_text().splitlines()[0])

    def test_threads_are_pinned_if_they_fit_and_the_user_has_no_say(self):
        for threads, variables, expected in (
                (4, {}, {"OMP_PLACES": "cores", "OMP_PROC_BIND": "close"}),
                (5, {}, {}),
                (2, {"OMP_PROC_BIND": "spread"}, {"OMP_PROC_BIND": "spread"})):
            self.run_at(f"t={threads}", "--threads", "{t}", **FOUR_CORES, **variables)
            self.assertEqual(openmp_settings(environment(f"t={threads}")),
                             {"OMP_NUM_THREADS": str(threads), **expected})

    def test_each_mpirun_gets_its_own_words(self):
        for version, point, more, options, pinned in (
                ("HYDRA build details", "p=2,t=2", [], "-n 2 -bind-to core:2", True),
                ("HYDRA build details", "p=3,t=2", [], "-n 3", False),
                ("HYDRA build details", "p=3,t=2", ["-f", "h"], "-n 3 -bind-to core:2 -f h", True),
                ("HYDRA build details", "p=2,t=2", ["-bind-to", "rr"], "-n 2 -bind-to rr", False),
                ("Intel(R) MPI Library", "p=2,t=2", [], "-n 2", True),
                ("some other", "p=2,t=2", [], "-n 2", False)):
            with self.subTest((version, point, more)):
                self.write_script("launch", f"#!/bin/sh\necho '{version}'\n")
                line = self.call("pm-run", "-n", "--launcher-program", "./launch", "--point", point,
                                 "--threads", "t", f"--launcher-args={' '.join(more)} ", "--",
                                 "./app", env={**os.environ, **FOUR_CORES}).stdout
                self.assertTrue(line.endswith(f" ./launch {options} ./app\n"), line)
                self.assertEqual("OMP_PLACES=cores" in line, pinned)

    def test_srun_binds_where_slurm_can(self):
        self.write_script("srun", '#!/bin/sh\nSLURM_NTASKS=2 exec ./app\n')
        for plugins, more, binds in (("task/cgroup,task/affinity", "-l", True),
                                     ("task/cgroup", "-l", False),
                                     ("task/affinity", "--overcommit", False)):
            self.write_script("scontrol", f"#!/bin/sh\necho; echo 'TaskPlugin = {plugins}'\n"
                                          "echo 'Other = affinity'\n")
            words = self.run_at("p=2,t=3", "--threads", "t", "--launcher", "srun",
                                f"--launcher-args={more}",
                                PATH=f"{os.getcwd()}:{os.environ['PATH']}")
            self.assertIn("--cpus-per-task=3", words)
            self.assertEqual(["--cpu-bind=cores" in words, "OMP_PLACES=cores" in words],
                             [binds, binds])

    @unittest.skipUnless(shutil.which("mpirun.openmpi"), "Open MPI is not installed")
    def test_open_mpi_is_oversubscribed_only_where_it_must_be(self):
        mpirun = ["--launcher-program", "mpirun.openmpi"]
        self.assertNotIn("--oversubscribe", self.run_at("p=1", *mpirun))
        three = [*mpirun, "--launcher-args=--host localhost:3"]
        self.assertNotIn("--oversubscribe", self.run_at("p=3", *three))
        self.assertIn("--oversubscribe", self.run_at("p=4", *three))
        self.assertIn("slot:PE=1", self.run_at("p=1,t=1", *mpirun, "--threads", "t"))
        self.assertEqual(environment("p=1,t=1")["OMP_PLACES"], "cores")
        many = os.cpu_count() + 1
        self.assertIn("none", self.run_at(f"p=1,t={many}", *mpirun, "--threads", "t"))
        self.assertEqual(openmp_settings(environment(f"p=1,t={many}")),
                         {"OMP_NUM_THREADS": str(many)})

    @unittest.skipUnless(shutil.which("mpirun.openmpi"), "Open MPI is not installed")
    def test_open_mpi_forwards_variables_beside_the_sites_list(self):
        Path("site.conf").write_text("mca_base_env_list = SITE=here\n")
        for variables in ({"OMPI_MCA_mca_base_env_list": "SITE=here"},
                          {"OMPI_MCA_mca_base_param_files": "site.conf"}):
            words = self.run_at("p=1", "--launcher-program", "mpirun.openmpi", **variables)
            self.assertEqual(environment("p=1")["SITE"], "here")
            self.assertIn("PM_PARAMS=p=1", words[words.index("env"):])


# The job runs on the cluster "far". Each answer of squeue is the next line of the file "queue".
FAKE_SBATCH = """#!/bin/sh
echo "$*" >>submitted
echo 'Your project has 12 hours left'
echo '17;far'
"""
FAKE_SQUEUE = """#!/bin/sh
case "$*" in *--clusters=far*) ;; *) exit 0 ;; esac
[ -z "$SQUEUE_PARTITION$SQUEUE_STATES" ] || exit 0
answer=$(head -n 1 queue)
sed -i 1d queue
[ "$answer" != timeout ] || { echo 'Socket timed out on send/recv operation' >&2; exit 1; }
echo 'CLUSTER: far'
echo "$answer"
"""


class QueueTest(ProgramTest):
    def setUp(self):
        super().setUp()
        for name, text in (("app", FAKE_APP), ("sbatch", FAKE_SBATCH), ("squeue", FAKE_SQUEUE)):
            self.write_script(name, text)
        self.pm_run("submit", "--point", "p=2", "--sbatch-args=--clusters=far", "--", "./app")

    def pm_run(self, *words, queue=(), status=0):
        Path("queue").write_text("".join(f"{line}\n" for line in queue))
        return self.call("pm-run", *words, status=status,
                         env={**os.environ, "PATH": f"{os.getcwd()}:{os.environ['PATH']}",
                              "SQUEUE_PARTITION": "other", "SQUEUE_STATES": "R"})

    def test_job_on_another_cluster_is_found_and_not_sent_twice(self):
        self.assertIn("job 17 on far (2 ranks): PENDING (Priority)\n",
                      self.pm_run("status", queue=["17 PENDING Priority"]).stdout)
        self.pm_run("submit", "pm-dumps", queue=["17 RUNNING None"])
        self.assertEqual(len(Path("submitted").read_text().splitlines()), 1)

    def test_waiting_outlasts_time_outs(self):
        errors = self.pm_run("collect", "--wait", status=1,
                             queue=["timeout", "17 RUNNING None", "timeout", "18 RUNNING None"])
        self.assertEqual(errors.stderr.count("Socket timed out"), 1)
        self.assertEqual(Path("queue").read_text(), "")

    def test_job_that_cannot_start_ends_the_wait(self):
        errors = self.pm_run("collect", "--wait", status=1,
                             queue=["17 PENDING PartitionTimeLimit"] * 2).stderr
        self.assertIn("it will not start. Run 'scancel --clusters=far 17'", errors)
        self.assertNotEqual(Path("queue").read_text(), "")

    def test_jobs_of_the_first_release_are_followed(self):
        Path("pm-dumps/.pm-run/jobs").write_text("5 2\n")
        self.write_script("squeue", "#!/bin/sh\necho 5 RUNNING None\n")
        self.assertIn("1 in jobs", self.pm_run("status").stdout)


if __name__ == "__main__":
    unittest.main()
