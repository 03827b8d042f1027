"""What the tests of whole programs share."""

import json
import os
import subprocess
import sys
import tempfile
import time
import unittest
from collections import defaultdict
from pathlib import Path

BUILD = Path(os.environ.get("PM_BUILD_DIR", "build")).resolve()
SOURCE = Path(__file__).resolve().parents[2]
os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
                  OMPI_MCA_btl="self,vader", OMPI_MCA_oob_tcp_if_include="lo",
                  PATH=f"{BUILD / 'bin'}:{os.environ['PATH']}")
sys.path.insert(0, str(SOURCE / "test" / "benchmarks"))
from evaluation import measures  # noqa: E402, F401


class ProgramTest(unittest.TestCase):
    """Each test runs in an empty folder, whose name needs quoting."""

    folder_prefix = "pm test's 100% "

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix=self.folder_prefix)
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, "/")
        os.chdir(folder.name)

    def call(self, *words, status=0, **options):
        done = subprocess.run([str(word) for word in words], capture_output=True, text=True,
                              timeout=120, **options)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def write_script(self, name, text):
        Path(name).write_text(text)
        Path(name).chmod(0o755)

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)


def dumps(folder="pm-dumps"):
    return sorted(Path(folder).glob("*.pm.json"))


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def exported(folder="pm-dumps"):
    """The points and values of each call path and metric."""
    series = defaultdict(list)
    for row in json_lines(subprocess.check_output(
            ["pm-model", "export", folder, "--format", "jsonl"], text=True)):
        series[row["callpath"], row["metric"]].append((row["params"], row["value"]))
    return series
