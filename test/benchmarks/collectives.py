#!/usr/bin/python3
"""Judges the cost table of collectives on results of the Intel MPI Benchmarks (IMB).

The folder holds a folder for each system, with files named IMB_<operation>_<N>nodes*. They become
dumps, from which pm-model predicts each system's largest run. Prints Markdown tables.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from times import Outcome, output_of, print_row

OPERATIONS = ("Allgather", "Allgatherv", "Allreduce", "Alltoall", "Alltoallv")
REACH = 4
SIZES = [4 ** power for power in range(1, 11)]


@dataclass(frozen=True, order=True)
class Run:
    nodes: int
    ranks: int
    size: int  # Bytes of a block, or of a reduction's vector.


Times = dict[Run, float]
Case = Callable[[Run], bool]


def read_times(system: Path, operation: str) -> Times:
    """Seconds a call, as the mean over ranks; of repeated runs, the median."""
    found = defaultdict(list)
    for file in system.glob(f"IMB_{operation}_*nodes*"):
        nodes = int(file.name.split("_")[2].partition("nodes")[0])
        ranks = 0
        for line in file.read_text(errors="replace").splitlines():
            if header := re.match(r"# #processes = (\d+)", line):
                ranks = int(header[1])
            elif row := re.fullmatch(r"\s*(\d+)\s+\d+((?:\s+[\d.]+){2,3})\s*", line):
                microseconds = row[2].split()[0 if operation == "PingPong" else -1]
                found[Run(nodes, ranks, int(row[1]))].append(float(microseconds) * 1e-6)
    return {run: statistics.median(seconds) for run, seconds in found.items()}


def cases(operation: str, most_nodes: int) -> dict[str, list[Case]]:
    """The runs that one call path of a program would make."""
    # A fixed array is cut into p parts, and for an all-to-all each of those again.
    cuts = 2 if operation.startswith("Alltoall") else 1

    def between(low: int, high: int) -> Case:
        return lambda run: low <= run.size <= high

    def shrinking_to(size: int) -> Case:
        return lambda run: bool(run.size * run.nodes ** cuts == size * most_nodes ** cuts)

    return {"One size": [between(size, size) for size in SIZES],
            "Five sizes": [between(size, 16 * size) for size in SIZES[:-2:2]],
            "Strong scaling": [shrinking_to(size) for size in SIZES]}


def write_dumps(folder: Path, operation: str, times: Times, by_size: bool, nodes: bool) -> Path:
    folder.mkdir()
    for number, (run, seconds) in enumerate(times.items()):
        vector = run.size * (1 if operation == "Allreduce" else run.ranks)
        metrics = {"time": seconds, "visits": 1, "bytes": vector, "comm_size": run.ranks}
        dump = {"format": "priormodel-dump", "version": 1, "run": f"{number:016x}",
                "ranks": run.ranks, "first_rank": 0, "rank_count": run.ranks,
                "parameters": {"p": run.ranks, **({"n": run.size} if by_size else {})},
                "times": "real", **({"host_ranks": run.ranks // run.nodes} if nodes else {}),
                "regions": [{"name": f"MPI_{operation}"}], "counters": [],
                "paths": [{"parent": -1, "region": 0, "ranks": run.ranks,
                           "metrics": {name: [value * run.ranks, value]
                                       for name, value in metrics.items()}}]}
        (folder / f"{number}.pm.json").write_text(json.dumps(dump))
    return folder


def machine_of(system: Path, node_ranks: int) -> dict[str, Any]:
    """A line between each two sizes of the ping-pong, as close to them as LogGP's signs allow."""
    times = {run.size: seconds for run, seconds in read_times(system, "PingPong").items()
             if run.nodes == 2}
    sizes = [size for size in SIZES if size in times]
    network: list[dict[str, float]] = []
    for low, high in zip(sizes, sizes[1:]):
        slope = min(max((times[high] - times[low]) / (high - low), 1e-12), 0.99 * times[low] / low)
        network.append({"from_bytes": low if network else 0, "L": times[low] - slope * low,
                        "o": 0, "g": 0, "G": slope})
    return {"format": "priormodel-machine", "version": 1, "cores": node_ranks, "network": network}


class Judge:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options

    def fitted(self, operation: str, train: Times, far: Times) -> list[Outcome]:
        with tempfile.TemporaryDirectory() as work:
            folders = [write_dumps(Path(work) / name, operation, times, len(far) > 1,
                                   not self.options.without_nodes)
                       for name, times in (("train", train), ("far", far))]
            result = json.loads(output_of(self.options.pm_model, "validate", folders[0],
                                          "--against", folders[1], "--format", "json"))
        return [Outcome(one["measured"], one["value"], one["low"], one["high"])
                for model in result["models"] if model["metric"] == "time"
                for one in model["predictions"]]

    def priced(self, system: Path, operation: str, far: Times) -> list[Outcome]:
        """From the ping-pong alone."""
        with tempfile.TemporaryDirectory() as work:
            run = min(far)
            machine = Path(work) / "machine.json"
            machine.write_text(json.dumps(machine_of(system, run.ranks // run.nodes)))
            dumps = write_dumps(Path(work) / "far", operation, far, True, True)
            result = json.loads(output_of(self.options.pm_model, "loggp", dumps, "--machine",
                                          machine, "--format", "json"))
        return [Outcome(point["measured_time"], point["communication"])
                for point in result["points"]]

    def outcomes(self, system: Path, operation: str) -> Iterator[tuple[str, list[Outcome]]]:
        times = read_times(system, operation)
        most = max((run.nodes for run in times if run.size in SIZES), default=0)
        far = {run: times[run] for run in times if run.nodes == most}
        train = {run: times[run] for run in times
                 if self.options.least_nodes <= run.nodes <= most / REACH}
        if len({run.nodes for run in train if run.nodes > 1}) < 3:
            return
        for name, each in cases(operation, most).items():
            for is_in in each:
                near, beyond = ({run: runs[run] for run in runs if is_in(run)}
                                for runs in (train, far))
                if beyond and len({run.nodes for run in near if run.nodes > 1}) >= 3:
                    yield name, self.fitted(operation, near, beyond)
        yield "Ping-pong alone", self.priced(system, operation,
                                             {run: far[run] for run in far if run.size in SIZES})


def cell(outcomes: list[Outcome]) -> str:
    text = f"{statistics.median(abs(one.error) for one in outcomes):.0%}"
    if outcomes[0].low is None:
        return text
    return (f"{text} ({statistics.fmean(one.held for one in outcomes):.0%}, "
            f"{statistics.median(one.width for one in outcomes):.1f})")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--pm-model", default="pm-model", metavar="PATH")
    parser.add_argument("--systems", default=".", metavar="REGEX", help="judge only these")
    parser.add_argument("--least-nodes", type=int, default=2, metavar="N",
                        help="the smallest run to train on (2)")
    parser.add_argument("--without-nodes", action="store_true",
                        help="do not tell the fit how many ranks a node had")
    options = parser.parse_args()
    table: dict[str, dict[str, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    try:
        for system in sorted(options.folder.glob("*/")):
            for operation in OPERATIONS if re.search(options.systems, system.name) else ():
                for name, outcomes in Judge(options).outcomes(system, operation):
                    table[operation][name] += outcomes
    except subprocess.CalledProcessError as error:
        print(f"{error}\n{error.stderr}", end="", file=sys.stderr)
        return 1
    if not table:
        parser.error(f"no system in {options.folder} has four runs on several nodes")
    names = [*cases("", 1), "Ping-pong alone"]
    print("Median error (how often the interval held, its median high/low)\n")
    print_row("Operation", *names)
    print("|---|" + "--:|" * len(names))
    for operation, row in sorted(table.items()):
        print_row(operation, *(cell(row[name]) if row[name] else "" for name in names))
    return 0


if __name__ == "__main__":
    sys.exit(main())
