"""Prints a folder of dumps for FileCheck: a line for each run, and a line for each call path.

Values are sums over ranks. A loop's share is its trips times a weight that depends on the compiler,
so tests choose trips that are powers of ten and match the zeros.
"""

import json
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

METRICS = ["visits", "bytes", "messages", "partners", "comm_size", "flops", "memory_bytes"]
LATE_METRICS = ["thread_blocks", "heap_bytes", "misses:L1", "misses:L2", "misses:L3"]


def demangle(names):
    if not any(name.startswith("_Z") for name in names):
        return names
    return subprocess.check_output(["c++filt"], input="\n".join(names), text=True).splitlines()


def add_paths(dump, paths):
    regions = demangle([region["name"] for region in dump["regions"]])
    names = []
    for path in dump["paths"]:
        parent = "" if path["parent"] < 0 else names[path["parent"]] + "->"
        names.append(parent + regions[path["region"]])
        values = paths[names[-1]]
        values.update({metric: pair[0] for metric, pair in path["metrics"].items()})
        values["ranks"] += path["ranks"]
        values["unclocked"] += path.get("unclocked_visits", 0)
        shares = path.get("counters", [])
        assert sum(share[1] for share in shares) == path["metrics"].get("blocks", [0])[0]
        values.update({"#" + dump["counters"][index]["id"]: total for index, total, _ in shares})
        if "message_bytes" in path:
            values["smallest"], values["largest"] = path["message_bytes"]


def show_run(dumps):
    first = min(dumps, key=lambda dump: dump["first_rank"])
    parameters = {name: value for dump in dumps for name, value in dump["parameters"].items()}
    notes = {dump[key] for dump in dumps for key in ("partial", "parameter_error") if key in dump}
    covered = sum(dump["rank_count"] for dump in dumps)
    print(
        f"run files={len(dumps)} ranks={covered}/{first['ranks']}",
        json.dumps(parameters, sort_keys=True, ensure_ascii=False),
        f"notes={sorted(notes)} times={first['times']} threads={first['threads']}",
        f"team={first['team']}",
        *([f"probe={first['probe']['stopped']}"] if "probe" in first else []),
    )
    paths = defaultdict(Counter)
    for dump in dumps:
        add_paths(dump, paths)
    for name, values in sorted(paths.items()):
        if "comm_size" in values:
            values["comm_size"] = f"{values['comm_size'] / values['ranks']:g}"
        fields = [f"{metric}={values[metric]}" for metric in METRICS if metric in values]
        if "largest" in values:
            fields.append(f"sizes={values['smallest']}..{values['largest']}")
        fields += [f"{key[1:]}={values[key]}" for key in sorted(values) if key[0] == "#"]
        fields += [f"| ranks={values['ranks']} unclocked={values['unclocked']}"]
        fields += [f"{key}={values[key]:.3f}" for key in values if key.endswith("time")]
        fields += [f"{key}={values[key]}" for key in LATE_METRICS if key in values]
        print(name, *fields)


def main():
    runs = defaultdict(list)
    for file in sorted(Path(sys.argv[1]).iterdir()):
        assert file.name.endswith(".pm.json") and file.name[0] != ".", f"stray file {file}"
        dump = json.loads(file.read_text(encoding="utf-8"))
        assert (dump["format"], dump["version"]) == ("priormodel-dump", 1)
        runs[dump["run"]].append(dump)
    for dumps in runs.values():
        show_run(dumps)


main()
