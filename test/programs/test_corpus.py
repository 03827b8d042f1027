"""Programs with loops as applications have them, predicted at about four times their size."""

import json
import unittest
from pathlib import Path

from harness import SOURCE, ProgramTest

ROUNDING = """#include <math.h>
#include <stdlib.h>
volatile long sum;
void cells(long m) { for (long i = 0; i < m; ++i) ++sum; }
void steps(long m) { for (long i = 0; i < m; ++i) ++sum; }
int main(int argc, char** argv) {
  const int n = atoi(argv[1]);
  const long edge = n * 3.615 / 5.7875;
  cells(edge * edge * edge);
  steps((long)ceilf(0.037f * n * n));
}
"""


class CorpusTest(ProgramTest):
    def check(self, name, sizes, far_size):
        self.call("pm-cc", "-O2", "-g", SOURCE / f"test/programs/corpus/{name}.c", "-o", "app",
                  "-lm")
        for folder, values in (("train", sizes), ("far", far_size)):
            self.call("pm-run", "--no-model", "--param", f"n={values}", "-o", folder, "--",
                      "./app", "{n}")
        words = ["pm-model", "validate", "train", "--against", "far"]
        validation = json.loads(self.call(*words, "--format", "json").stdout)
        table = "\n" + self.call(*words).stdout
        self.assertEqual([(model["callpath"], model["metric"]) for model in validation["models"]
                          if model["exact_missed"]], [], table)
        blocks, = (entry for entry in validation["summary"] if entry["metric"] == "blocks")
        self.assertLessEqual(blocks["weighted_error"], 0.1, table)

    def test_link_cells_grow_in_steps(self):
        self.check("link_cells", "6:14:2", 54)

    def test_the_number_before_a_rounding_gives_steps_that_no_run_shows(self):
        Path("app.c").write_text(ROUNDING)
        self.call("pm-cc", "-O2", "-g", "app.c", "-o", "app", "-lm")
        self.call("pm-run", "--no-model", "--param", "n=6:14:2", "-o", "train", "--",
                  "./app", "{n}")
        self.call("pm-run", "--no-model", "--param", "n=42,203", "-o", "far", "--", "./app", "{n}")
        validation = json.loads(self.call("pm-model", "validate", "train", "--against", "far",
                                          "--format", "json").stdout)
        blocks = [one for model in validation["models"] if model["metric"] == "blocks"
                  for one in model["predictions"]]
        self.assertEqual(len(blocks), 6)
        self.assertEqual([one["value"] for one in blocks], [one["measured"] for one in blocks])

    def test_tiles_are_cut_short_at_the_edge(self):
        self.check("tiles", "20:100:20", 410)

    def test_multigrid_gains_levels(self):
        self.check("multigrid", "16:256:x2", 1024)

    def test_sparse_rows_are_shorter_at_the_boundary(self):
        self.check("sparse_rows", "4:12:2", 48)

    def test_tree_search_follows_the_keys(self):
        self.check("tree_search", "2000:32000:x2", 128000)

    def test_convergence_reaches_its_limit_only_in_the_far_run(self):
        self.check("convergence", "10:50:10", 200)


if __name__ == "__main__":
    unittest.main()
