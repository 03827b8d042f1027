"""Programs with loops as applications have them, predicted at about four times their size."""

import json
import unittest

from harness import SOURCE, ProgramTest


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
