#!/usr/bin/python3
"""Measures what instrumentation costs: time and memory of commands, against the first.

    overhead.py 'plain=./app-plain 30' 'counted=./app-pm 30' 'pgo=./app-pgo 30'

Runs are interleaved in shuffled order and the minimum counts, since on a shared machine the medians
of identical programs differ by more than the overhead. Compilers are commands too. Memory is the
peak of the largest process, and never reads lower than this script's own.

Where even the minima differ, --together helps: the commands then take turns on one core within each
run, and so meet the same noise. They must have one thread, and must not write the same files.
"""

import argparse
import os
import random
import shlex
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass, field


@dataclass
class Variant:
    name: str
    command: list[str]
    wall_seconds: list[float] = field(default_factory=list)
    cpu_seconds: list[float] = field(default_factory=list)
    peak_kilobytes: int = 0


def parse_variant(text: str) -> Variant:
    name, _, command = text.partition("=")
    if not name or not shlex.split(command):
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=COMMAND")
    return Variant(name, shlex.split(command))


def launch(variant: Variant, scratch: str) -> int:
    environment = dict(os.environ, PM_OUTPUT_DIR=scratch, LLVM_PROFILE_FILE=f"{scratch}/%p.profraw")
    silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    try:
        return os.posix_spawnp(
            variant.command[0], variant.command, environment, file_actions=silence
        )
    except OSError as error:
        sys.exit(f"{variant.name}: cannot run {variant.command[0]}: {error.strerror}")


def run_at_once(variants: list[Variant], scratch: str) -> None:
    start = time.perf_counter()
    children = {launch(variant, scratch): variant for variant in variants}
    while children:
        child, status, usage = os.wait4(-1, 0)
        variant = children.pop(child)
        variant.wall_seconds.append(time.perf_counter() - start)
        if status != 0:
            sys.exit(f"{variant.name}: ended with status {os.waitstatus_to_exitcode(status)}")
        variant.cpu_seconds.append(usage.ru_utime + usage.ru_stime)
        variant.peak_kilobytes = max(variant.peak_kilobytes, usage.ru_maxrss)


def print_paired_table(variants: list[Variant]) -> None:
    print("| Command | Median ratio of CPU time | Middle half |")
    print("|---|---|---|")
    for variant in variants:
        pairs = zip(variant.cpu_seconds, variants[0].cpu_seconds)
        ratios = sorted(own / max(base, 1e-6) for own, base in pairs)
        low, high = ratios[len(ratios) // 4], ratios[-1 - len(ratios) // 4]
        print(f"| {variant.name} | {statistics.median(ratios):.3f} | {low:.3f} to {high:.3f} |")


def print_table(variants: list[Variant]) -> None:
    base = variants[0]
    print("| Command | Least time | Ratio | Ratio of medians | Ratio of least CPU time | Memory |")
    print("|---|---|---|---|---|---|")
    for variant in variants:
        least = min(variant.wall_seconds)
        median = statistics.median(variant.wall_seconds) / statistics.median(base.wall_seconds)
        cpu = min(variant.cpu_seconds) / max(min(base.cpu_seconds), 1e-6)
        print(
            f"| {variant.name} | {least:.3f} s | {least / min(base.wall_seconds):.3f} "
            f"| {median:.3f} | {cpu:.3f} | {variant.peak_kilobytes / 1024:.1f} MB |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("variants", metavar="NAME=COMMAND", type=parse_variant, nargs="+")
    parser.add_argument("--runs", type=int, default=30, help="of each command (default: 30)")
    parser.add_argument("--together", action="store_true", help="share one core in each run")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    variants: list[Variant] = arguments.variants
    if arguments.together:
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as scratch:
        for _ in range(arguments.runs):
            order = random.sample(variants, len(variants))
            for group in [order] if arguments.together else [[variant] for variant in order]:
                run_at_once(group, scratch)
    (print_paired_table if arguments.together else print_table)(variants)


if __name__ == "__main__":
    main()
