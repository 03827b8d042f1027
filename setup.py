"""Lets pip build the Python package: CMake compiles its one extension."""

import os
import re
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent


class CMakeBuild(build_ext):  # type: ignore[misc]
    def build_extension(self, extension: Extension) -> None:
        configured = os.environ.get("PM_PYTHON_BUILD_DIR")
        folder = Path(configured or ROOT / f"build-{sys.implementation.cache_tag}").resolve()
        if not configured:
            subprocess.run(["cmake", "-S", ROOT, "-B", folder, "-DPM_BUILD_PASS=OFF",
                            "-DPM_BUILD_PROGRAMS=OFF", "-DPM_BUILD_PYTHON=ON",
                            f"-DPython3_EXECUTABLE={sys.executable}"], check=True)
        jobs = os.environ.get("PM_JOBS") or str(len(os.sched_getaffinity(0)))
        subprocess.run(["cmake", "--build", folder, "--target", "priormodel_python",
                        "--parallel", jobs], check=True)
        module = Path(self.get_ext_fullpath(extension.name))
        module.parent.mkdir(parents=True, exist_ok=True)
        self.copy_file(str(folder / "python" / "priormodel" / module.name), str(module))


version, = re.findall(r"project\(PriorModel VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
setup(version=version, ext_modules=[Extension("priormodel._core", sources=[])],
      cmdclass={"build_ext": CMakeBuild})
