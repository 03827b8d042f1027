"""A C++ program builds against the installed library, wherever that is moved."""

import json
import unittest
from pathlib import Path

from harness import BUILD, SOURCE, ProgramTest


class Library(ProgramTest):
    folder_prefix = "pm test "

    def test_a_consumer_builds_against_the_installed_package(self):
        self.call("cmake", "--install", BUILD, "--prefix", Path("installed").resolve())
        prefix = Path("installed").rename("moved").resolve()
        self.call("cmake", "-S", SOURCE / "test/programs/consumer", "-B", "build",
                  f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror")
        self.call("cmake", "--build", "build")
        self.assertIn(f"{prefix}/lib/libpriormodel.so.1", self.call("ldd", "build/consumer").stdout)

        found = dict(line.split("=", 1) for line in self.call("build/consumer").stdout.splitlines())
        self.assertIn(found.pop("version"), self.call("pm-model", "--version").stdout)
        self.assertIn("no parameter 'q'", found.pop("refused"))
        for name, value in (("total", 0.022), ("planned", 0.022), ("share", 10 / 11), ("error", 0)):
            self.assertAlmostEqual(float(found.pop(name)), value, 4, name)
        self.assertEqual(found, {
            "rows": "30", "parameter": "n", "points": "25", "cost": "time", "warnings": "0",
            "model": "blocks of solve 2*n^2/p", "blocks": "2e+06", "measured": "20000",
            "method": "counts", "dearest": "solve", "advised": "0", "left_out": "18",
            "listed": "p"})

        output = self.call(prefix / "bin/pm-model", "saved", "--at=p=4,n=2000", "--format=json")
        self.assertAlmostEqual(json.loads(output.stdout)["forecasts"][0]["value"], 0.022, 4)

    def test_the_library_keeps_its_internals_to_itself(self):
        symbols = self.call("nm", "--dynamic", "--defined-only", "--demangle",
                            BUILD / "lib/libpriormodel.so").stdout
        self.assertIn(" priormodel::fit(", symbols)
        self.assertNotRegex(symbols, r"(?m)^\w+ \w pm::")


if __name__ == "__main__":
    unittest.main()
