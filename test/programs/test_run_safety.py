"""A run counts only if it is the run that was asked for, of the program as it is now."""

import contextlib
import json
import os
import shutil
import unittest
from pathlib import Path

from harness import SOURCE, ProgramTest, dumps, exported

DATA = SOURCE / "test/programs/data"
RUN = ["pm-run", "--no-model"]
needs_mpich = unittest.skipUnless(shutil.which("mpirun.mpich"), "MPICH is not installed")
needs_two_cores = unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "there is one core")


def running_programs():
    programs = []
    for link in (Path("/proc", name, "exe") for name in os.listdir("/proc") if name.isdigit()):
        with contextlib.suppress(OSError):
            programs.append(link.readlink())
    return programs


def visits(folder="pm-dumps"):
    return sorted(value for _, value in exported(folder)["main->step", "visits"])


class SafetyTest(ProgramTest):
    def build(self, *flags, mpi=False):
        self.call(*(["mpicc", "-DWITH_MPI"] if mpi else ["pm-cc"]), DATA / "steps.c", *flags, "-o",
                  "app", env={**os.environ, "OMPI_CC": "pm-cc"})

    def test_program_behind_a_shell_is_part_of_the_recipe(self):
        words = [*RUN, "--param", "n=2,3", "--", "sh", "-c", 'exec ./app "$1"', "sh", "{n}"]
        self.build()
        self.call(*words)
        self.build()
        self.assertIn("0 runs to do", self.call(*words).stderr)
        self.build("-DFACTOR=10")
        self.assertIn("build of the program", self.call(*words, status=2).stderr)
        self.call(*words[:1], "--mix", *words[1:])
        self.assertEqual(visits(), [2, 3, 20, 30])
        self.assertIn("0 runs to do", self.call(*RUN, "pm-dumps").stderr)
        for dump in dumps():
            dump.unlink()
        self.call(*words)
        self.build("-DFACTOR=100")
        self.call(*words, status=2)

    def test_instrumented_library_is_part_of_the_recipe(self):
        library = ["pm-cc", "-shared", "-fPIC", DATA / "steps.c", "-o", "libsteps.so"]
        self.call(*library)
        self.call("cc", "-L.", "-lsteps", "-Wl,-rpath,$ORIGIN", "-o", "app")
        words = [*RUN, "--point", "n=2", "--", "./app", "{n}"]
        self.call(*words)
        self.call(*library, "-DFACTOR=10")
        self.assertIn("build of the program", self.call(*words, status=2).stderr)

    def test_command_that_builds_for_each_run_resumes(self):
        script = ["--", "sh", "-c", 'pm-cc -DFACTOR="$1" "$0" -o app && ./app 1', DATA / "steps.c",
                  "{n}"]
        self.call(*RUN, "--param", "n=2,3", *script)
        self.assertIn("1 run to do", self.call(*RUN, "--param", "n=2,3,4", *script).stderr)
        self.assertEqual(visits(), [2, 3, 4])

    def test_standard_input_reaches_the_first_rank(self):
        self.build(mpi=True)
        Path("template").write_text("{2*n}\n")
        self.call(*RUN, "--param", "p=1", "--param", "n=2,3", "--stdin", "template", "--", "./app")
        self.assertEqual(visits(), [4, 6])

    @unittest.skipUnless(shutil.which("smpirun"), "SimGrid is not installed")
    def test_simulated_runs_get_their_input(self):
        # smpirun cannot cope with this folder's name.
        self.folder_prefix = "pm-test-"
        self.setUp()
        self.build("--smpi", "-DWITH_MPI")
        Path("template").write_text("{2*n}\n")
        words = [*RUN, "--launcher", "smpi", "--param", "p=3", "--param", "n=2,3"]
        self.call(*words, "--stdin", "template", "--", "./app")
        self.call(*words, "-o", "files", "--input", "steps.in=template", "--", "./app")
        self.assertEqual([visits(), visits("files")], [[4, 6], [4, 6]])

    @needs_mpich
    def test_launcher_of_another_mpi_is_named(self):
        self.build(mpi=True)
        errors = self.call(*RUN, "--launcher-program", "mpirun.mpich", "--point", "p=2", "--",
                           "./app", "1", status=1).stderr
        self.assertIn("not as one run of 2 ranks. The launcher may be that of another MPI", errors)
        self.assertEqual(dumps(), [])

    def test_dump_that_cannot_be_written_is_named(self):
        self.build()
        errors = self.call(*RUN, "--point", "n=1", "--", "sh", "-c",
                           "(ulimit -f 0; exec ./app 1) 2>&1 | cat", status=1).stderr
        self.assertIn("FAILED: it could not write its dump: File too large", errors)

    def probe(self, *words):
        """Probes a size that would run for days, and returns the dump."""
        shutil.rmtree("pm-dumps", ignore_errors=True)
        self.call(*RUN, "--param", "n=1,2", *words, "--", "./app", "{n}")
        self.call(*RUN, "pm-dumps", "--probe", "n=1e10", "--probe-time", "0.2", "--probe-after",
                  "step")
        self.assertNotIn(Path("app").resolve(), running_programs())
        self.assertEqual(len(dumps()), 3)
        dump = json.loads(next(Path("pm-dumps").glob("*.probe-*.pm.json")).read_text())
        self.assertEqual(dump["parameters"]["n"], 1e10)
        self.assertIn(dump["probe"]["stopped"], ("time", "steady"))
        return dump

    def test_probe_of_a_serial_program_stops(self):
        self.build()
        self.assertEqual(self.probe()["rank_count"], 1)

    @needs_two_cores
    def test_probe_stops_every_rank_and_thread(self):
        self.build("-fopenmp", mpi=True)
        for ranks, threads in ((2, 1), (1, 2)):
            dump = self.probe("--param", f"p={ranks}", "--param", f"t={threads}", "--threads", "t")
            self.assertEqual([dump["rank_count"], dump["team"]], [ranks, threads])

    @needs_mpich
    @needs_two_cores
    def test_probe_stops_under_hydra(self):
        self.call("mpicc.mpich", "-DWITH_MPI", DATA / "steps.c", "-o", "app",
                  env={**os.environ, "MPICH_CC": "pm-cc"})
        dump = self.probe("--param", "p=2", "--launcher-program", "mpirun.mpich")
        self.assertEqual(dump["rank_count"], 2)

    def test_attempts_have_their_own_identity(self):
        self.build(mpi=True)
        self.call(*RUN, "--point", "p=2", "-r", "2", "--", "./app", "5",
                  env={**os.environ, "PM_RUN_ID": "exported"})
        self.assertEqual(len({json.loads(dump.read_text())["run"] for dump in dumps()}), 2)
        self.assertEqual(visits(), [5, 5])


if __name__ == "__main__":
    unittest.main()
