#!/usr/bin/python3
"""Measures this node with pm-machine, likwid-bench and NetPIPE, and prints their ratios.

Needs Debian's likwid and netpipe-openmpi, an x86-64 processor with AVX, and an idle machine.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

Machine = dict[str, Any]


def output_of(*words: object, quietly: bool = False) -> str:
    return subprocess.run([str(word) for word in words], check=True, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL if quietly else None, text=True).stdout


def likwid(kernel: str, size: float, cores: int, unit: str, sweeps: float) -> float:
    text = output_of("likwid-bench", "-t", kernel, "-W", f"N:{size // 1000:.0f}kB:{cores}",
                     "-i", max(int(sweeps), 2), quietly=True)
    rate = re.search(rf"^{unit}:\s+(\S+)", text, re.MULTILINE)
    if rate is None:
        raise SystemExit(f"likwid-bench printed no {unit}:\n{text}")
    return 1e6 * float(rate[1])


def compare_node(machine: Machine) -> None:
    vector = "avx512" if "AVX-512" in machine["name"] else "avx"
    peaks = {"scalar": "peakflops", "vector": f"peakflops_{vector}",
             "fma": f"peakflops_{vector}_fma"}
    print("| Roof | Cores | pm-machine | likwid-bench | Its best kernel | Ratio |")
    print("|---|--:|--:|--:|---|--:|")
    for roof in machine["compute"] + machine["memory"]:
        for member, cores in (("one_core", 1), ("all_cores", machine["cores"])):
            if roof["name"] in peaks:
                kernels, unit, size = [peaks[roof["name"]]], "MFlops/s", 16e3 * cores
                sweeps = 0.05 * roof[member] / (2 * size)
            else:
                kernels = [f"{kind}_{vector}" for kind in ("load", "copy", "stream")]
                is_private = roof["name"] in ("L1", "L2")
                unit, size = "MByte/s", roof["working_set"] * (cores if is_private else 1)
                sweeps = 0.05 * roof[member] / size
            rate, kernel = max((likwid(kernel, size, cores, unit, sweeps), kernel)
                               for kernel in kernels)
            print(f"| {roof['name']} | {cores} | {roof[member] / 1e9:.1f} | {rate / 1e9:.1f} "
                  f"| {kernel} | {roof[member] / rate:.2f} |", flush=True)


def one_way(machine: Machine, size: float) -> float:
    protocol = [entry for entry in machine["network"] if entry["from_bytes"] <= size][-1]
    return float(protocol["L"] + 2 * protocol["o"] + size * protocol["G"])


def netpipe() -> dict[int, float]:
    """The one-way time of each size."""
    times = {}
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "np.out"
        for low, high, repeats in ((1, 32768, 1000), (65536, 8 << 20, 10)):
            output_of("mpirun", "-n", 2, "NPopenmpi", "-p", 0, "-l", low, "-u", high,
                      "-n", repeats, "-o", table, quietly=True)
            for line in table.read_text().splitlines():
                # The column of times has too few digits, so they come from that of Mibit/s.
                size, rate, _ = line.split()
                times[int(size)] = 8 * int(size) / 2**20 / float(rate)
    return times


def compare_network(program: Path, pairs: int) -> None:
    """The programs take turns, as a virtual machine's cores can move from second to second."""
    ours: list[dict[int, float]] = []
    theirs: list[dict[int, float]] = []
    for _ in range(pairs):
        machine = json.loads(output_of(program, "--only", "network", "--seconds", 3))
        theirs.append(netpipe())
        ours.append({size: one_way(machine, size) for size in theirs[-1]})

    def times(runs: list[dict[int, float]], size: int) -> str:
        values = [1e6 * run[size] for run in runs]
        return f"{statistics.median(values):.3g} ({min(values):.3g} to {max(values):.3g})"

    ratios = {size: statistics.median(a[size] / b[size] for a, b in zip(ours, theirs))
              for size in theirs[0]}
    print("| Bytes | LogGP (us) | NetPIPE (us) | Median ratio |\n|--:|--:|--:|--:|")
    for size in (1, 64, 1024, 16384, 262144, 4194304):
        print(f"| {size} | {times(ours, size)} | {times(theirs, size)} | {ratios[size]:.2f} |")
    errors = [abs(ratio - 1) for ratio in ratios.values()]
    print(f"\n{sum(error <= 0.15 for error in errors)} of {len(errors)} sizes agree within 15 %; "
          f"the median difference is {statistics.median(errors):.1%}, the largest "
          f"{max(errors):.1%}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--only", choices=["node", "network"])
    parser.add_argument("--pairs", type=int, default=15, help="runs of each network benchmark")
    options = parser.parse_args()
    program = options.build / "bin/pm-machine"
    if options.only != "network":
        compare_node(json.loads(output_of(program, "--only", "compute,memory")))
        print()
    if options.only != "node":
        compare_network(program, options.pairs)


if __name__ == "__main__":
    main()
