"""The main job runs from a package that is unpacked anywhere."""

import json
import os
import re
import unittest
from pathlib import Path

from harness import BUILD, ProgramTest


class Package(ProgramTest):
    def test_measures_and_models_from_a_moved_package(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "packed")
        self.call("tar", "-xf", *Path("packed").glob("*.tar.gz"))
        prefix = next(Path().glob("priormodel-*")).rename("moved").resolve()
        documents = prefix / "share/doc/priormodel"
        self.assertIn("BSD 3-Clause", (documents / "LICENSE").read_text())
        for program in (prefix / "bin").iterdir():
            self.assertNotRegex(self.call("ldd", program).stdout, re.escape(f"{BUILD}/"))

        source = documents / "examples/matmul/matmul.c"
        self.call(prefix / "bin/pm-cc", "-O2", source, "-o", "matmul")
        for n in range(10, 70, 10):
            self.call("./matmul", n, env={**os.environ, "PM_PARAMS": f"n={n}"})
        models = json.loads(self.call(prefix / "bin/pm-model", "pm-dumps", "--format=json").stdout)
        powers = {model["growth"]["n"]["power"] for model in models["models"]
                  if model["metric"] == "time" and "n" in model["growth"]}
        self.assertEqual(max(powers), "3")
        self.call(prefix / "bin/pm-model", "report", "pm-dumps")
        self.assertIn("Bottlenecks at the target", Path("pm-report.html").read_text())


if __name__ == "__main__":
    unittest.main()
