"""Memory, threads, probes and misses, from real programs to pm-model's answers."""

import json
import unittest
from pathlib import Path

from harness import ProgramTest

GRID = """#include <stdlib.h>
volatile double sink;
double* make(long n) { return calloc(n * n, sizeof(double)); }
void sweep(double* a, long n, long steps) {
  for (long s = 0; s < steps; s++)
    for (long i = 0; i < n; i++)
      for (long j = 1; j < n; j++)
        a[i * n + j] += a[i * n + j - 1] / 2 + 1;
}
int main(int c, char** v) {
  long n = atol(v[1]);
  double* a = make(n);
  sweep(a, n, n);
  sink = a[n];
  free(a);
}
"""
THREADS = """#include <stdlib.h>
_Thread_local volatile long sink;
void other(long n) {
#pragma omp parallel for
  for (long i = 0; i < n; i++)
    sink--;
}
int main(int c, char** v) {
  long n = atol(v[1]);
#pragma omp parallel for
  for (long i = 0; i < n; i++)
    sink++;
  other(n);
}
"""


class TimesTest(ProgramTest):
    def measure(self, source, *flags, design):
        Path("app.c").write_text(source)
        self.call("pm-cc", "-O2", "-g", "-fno-inline", *flags, "app.c", "-o", "app")
        self.call("pm-run", "-o", "dumps", "--no-model", *design, "--", "./app", "{n}")

    def fit(self, *flags):
        return json.loads(self.call("pm-model", "dumps", "--format", "json", *flags).stdout)

    def test_memory_is_predicted_and_a_probe_is_offered_then_used(self):
        self.measure(GRID, design=["--param", "n=40:200:40"])
        before = self.fit("--at", "n=4000")
        forecast = before["forecasts"][0]
        self.assertEqual(forecast["memory"]["heap_bytes"]["high"], 8 * 4000 ** 2)
        self.assertEqual(forecast["memory"]["fits"], "yes")
        self.assertEqual(forecast["probe"], {"n": 4000})
        self.assertRegex(self.call("pm-model", "dumps", "--at", "n=1e7").stdout,
                         r"will\snot\sfit")
        self.assertIn("--probe n=4000", self.call("pm-model", "advise", "dumps", "--at", "n=4000",
                                                  "--budget", "1").stdout)
        self.assertEqual(self.call("pm-model", "dear-loops", "dumps", "--at", "n=4000").stdout,
                         "sweep.L3\n")

        self.call("pm-run", "dumps", "--no-model", "--probe", "n=4000", "--probe-time", "0.5")
        after = self.fit("--at", "n=4000")
        self.assertEqual(after["largest_point"], {"n": 200})
        self.assertEqual([note["kind"] for note in after["forecasts"][0]["diagnostics"]],
                         ["probed", "memory"])
        old, new = ({model["metric"]: model for model in models["models"]
                     if model["callpath"] == "main->sweep"} for models in (before, after))
        self.assertEqual(new["blocks"], old["blocks"])
        self.assertEqual(new["time"]["probes"][0]["unreached"], [])
        self.assertAlmostEqual(new["time"]["predictions"][0]["value"]
                               / old["time"]["predictions"][0]["value"],
                               new["time"]["probes"][0]["factor"])

        run = next(Path("dumps").glob("n=40.*.pm.json"))
        run.write_text(run.read_text().replace('"times":', '"no_times":"fibers","times":'))
        self.assertIn("there are no times of 1 run: fibers", self.fit()["warnings"])
        self.assertEqual(self.fit("--include-partial")["largest_point"], {"n": 200})
        [probe] = Path("dumps").glob("*.probe-*.pm.json")
        touched = [path["metrics"].get("touched_bytes", [0])[0]
                   for path in json.loads(probe.read_text())["paths"]]
        self.assertGreater(sum(touched), 0)
        self.assertLess(sum(touched), 1.1 * 8 * 4000 ** 2)
        self.assertNotIn("touched_bytes", run.read_text())
        self.assertIn("only probes", self.call("pm-model", str(probe), status=2).stderr)
        probe.write_text(probe.read_text().replace('"slices":[[', '"slices":[[1,'))
        self.assertIn("a slice needs", self.call("pm-model", "dumps", status=2).stderr)

    def test_the_prior_of_a_parallel_region_follows_the_busiest_thread(self):
        self.measure(THREADS, "-fopenmp", design=["--threads", "{t}", "--param", "t=1,2,3,4,6",
                                                  "--param", "n=6000:30000:6000"])
        models = self.fit()["models"]
        region, other = ({model["metric"]: model for model in models if model["callpath"] == name}
                         for name in ("main->omp_parallel_1", "main->other->omp_parallel_1"))
        self.assertRegex(other["time"]["location"], "app.c:[45]$")
        self.assertRegex(region["time"]["location"], "app.c:1[01]$")
        self.assertTrue(region["thread_blocks"]["exact"])
        self.assertIn("*n/t", region["time"]["prior"].replace("*t**(-1)", "/t"))
        law = self.call("pm-model", "amdahl", "dumps", "--oversubscribed-times", "use").stdout
        self.assertIn("Time on one thread", law)


if __name__ == "__main__":
    unittest.main()
