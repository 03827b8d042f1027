"""Tests that compile with the plugin, run, and check the dump or the model."""

import os
import subprocess
import sys
from pathlib import Path

import lit.formats

config = globals()["config"]
source = Path(config.source_dir)
build = Path(config.build_dir)
llvm = Path(config.llvm_bin)
tools = source / "test/lit/tools"

config.name = "PriorModel"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".f90", ".test"]
config.excludes = ["Inputs", "tools"]
config.test_source_root = str(source / "test/lit")
config.test_exec_root = str(build / "test/lit")

config.environment.update(
    PATH=os.pathsep.join([str(build / "bin"), str(llvm), os.environ["PATH"]]),
    HOME=os.environ.get("HOME", "/"),
    OMPI_CC="clang",
    OMPI_CXX="clang++",
    MPICH_CC="clang",
    OMPI_ALLOW_RUN_AS_ROOT="1",
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
    OMPI_MCA_rmaps_base_oversubscribe="1",
    OMPI_MCA_odls_base_sigkill_timeout="0",
    OMPI_MCA_pml="ob1",
    OMPI_MCA_btl="self,vader",
    OMPI_MCA_osc="sm,pt2pt",
    OMPI_MCA_mpi_yield_when_idle="1",
    UCX_TLS="self,sm",
)


def offer(feature, available):
    if available:
        config.available_features.add(feature)


def links(*flags):
    command = [llvm / "clang", *flags, "-x", "c", "-", "-o", os.devnull]
    return subprocess.run(command, input=b"int main(){}", capture_output=True).returncode == 0


offer("modeler", config.has_modeler)
offer("flang", config.llvm_major >= 19 and (llvm / "flang-new").exists())
offer("lld", (llvm / "ld.lld").exists())
offer("static", links("-static"))
offer("sanitizers", links("-fsanitize=thread"))
offer("x86", os.uname().machine == "x86_64")

# Debian installs OpenMP for one version of LLVM at a time, and any of them serves.
libomp = next(iter(sorted(llvm.resolve().parent.parent.glob("*/lib/libomp.so"))), None)
offer("openmp", libomp or links("-fopenmp"))
openmp = f"-fopenmp -L{libomp.parent} -Wl,-rpath,{libomp.parent}" if libomp else "-fopenmp"

for family, compiler in config.mpi_compilers.items():
    offer(family, family in config.mpi_families)
    folder, name = os.path.split(compiler)
    for tool in ("cc", "run"):
        path = os.path.join(folder, name.replace("cc", tool, 1))
        config.substitutions.append((f"%{family}-{tool}", path))

plugin = f"-fpass-plugin={build}/lib/PMPass.so"
config.substitutions += [
    # A folder of the test's own, in which the default pm-dumps appears. Open MPI's runs race
    # for their session folder unless each has its own.
    ("%fresh", "rm -rf %t && mkdir -p %t && cd %t && export TMPDIR=%t"),
    ("%dump", f"({sys.executable} {tools}/show_dump.py pm-dumps && rm -r pm-dumps)"),
    ("%loops", f"({sys.executable} {tools}/show_loops.py pm-dumps && rm -r pm-dumps)"),
    ("%models", f"{sys.executable} {tools}/show_models.py"),
    ("%plugin", plugin),
    ("%cc", f"clang {plugin} -I{build}/include"),
    ("%cxx", f"clang++ -std=c++17 {plugin} -I{build}/include"),
    ("%openmp", openmp),
    ("%cmake", config.cmake),
    ("%root", str(source)),
    ("%build", str(build)),
]
config.recursiveExpansionLimit = 2
