"""Tests that compile with the plugin, run, and check the dump or the model."""

import os
import re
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
    PRTE_MCA_rmaps_default_mapping_policy=":oversubscribe",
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

compilers = {family: Path(config.mpi_compilers[family]) for family in config.mpi_families if family}
for family, compiler in compilers.items():
    offer(family, True)
    # MPICH in a prefix of its own must win over the system's, and its wrapper may not see to that.
    libraries = compiler.parent.parent / "lib"
    is_apart = family == "mpich" and (libraries / "libmpi.so").exists()
    link = f" -L{libraries} -Wl,-rpath,{libraries}" if is_apart else ""
    launcher = compiler.with_name(compiler.name.replace("cc", "run", 1))
    config.substitutions.append((f"%{family}-cc", f"{compiler}{link}"))
    config.substitutions.append((f"%{family}-run", str(launcher)))
    if family == "mpich":
        fortran = "-lmpifort -lmpi" if is_apart else "-lmpichfort -lmpich"
        abi_compiler = compiler.with_name("mpicc_abi")
        offer("standard-abi", abi_compiler.exists())
        config.substitutions.append(("%mpich-fortran", f"{link} {fortran}"))
        config.substitutions.append(("%abi-cc", f"{abi_compiler}{link}"))
    elif family == "openmpi":
        version = subprocess.check_output([compiler, "--showme:version"], text=True)
        if not re.search(r"Open MPI [1-4]\.", version):
            offer("openmpi-5", True)
            del config.environment["OMPI_MCA_osc"]

# With a runtime for another processor, the tests' programs run under QEMU.
target = ""
if config.runtime_target:
    target = f" --target={config.runtime_target} -fuse-ld=lld -Wno-unused-command-line-argument"
    qemu = f"qemu-{config.runtime_target.split('-')[0]} -L /usr/{config.runtime_target}"
    config.substitutions.append((r"\./app\b", f"{qemu} ./'app'"))

plugin = f"-fpass-plugin={build}/lib/PMPass.so"
config.substitutions += [
    # A folder of the test's own, in which the default pm-dumps appears. Open MPI's runs race
    # for their session folder unless each has its own.
    ("%fresh", "rm -rf %t && mkdir -p %t && cd %t && export TMPDIR=%t"),
    ("%dump", f"({sys.executable} {tools}/show_dump.py pm-dumps && rm -r pm-dumps)"),
    ("%loops", f"({sys.executable} {tools}/show_loops.py pm-dumps && rm -r pm-dumps)"),
    ("%probed", f"{sys.executable} {tools}/check_probe.py"),
    ("%models", f"{sys.executable} {tools}/show_models.py"),
    ("%plugin", plugin),
    ("%cc", f"clang{target} {plugin} -I{build}/include"),
    ("%cxx", f"clang++{target} -std=c++17 {plugin} -I{build}/include"),
    ("%plain-cc", f"clang{target}"),
    ("%mpi-families", " ".join(compilers)),
    ("%openmp", openmp),
    ("%cmake", config.cmake),
    ("%root", str(source)),
    ("%build", str(build)),
]
config.recursiveExpansionLimit = 2
