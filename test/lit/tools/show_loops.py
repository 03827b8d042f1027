"""Prints the program's structure from a folder's one dump, for FileCheck.

A line for each derived value, each counter in order of id, and each loop of each call path.
"""

import json
import sys
from pathlib import Path


def show_counters(counters):
    ids = {counter["id"] for counter in counters}
    for counter in sorted(counters, key=lambda counter: counter["id"]):
        assert counter["parent"] in ids if "parent" in counter else "function" in counter
        fields = [counter[key] for key in ("id", "kind", "trips") if key in counter]
        fields += [f"{key}={counter[key]}" for key in ("function", "parent") if key in counter]
        if "calls" in counter:
            fields.append("calls=" + ",".join(counter["calls"]))
        if "bound" in counter:
            fields.append("bound=" + counter["bound"])
        print(*fields, ";")


def loop_lines(dump):
    names = []
    for path in dump["paths"]:
        parent = "" if path["parent"] < 0 else names[path["parent"]] + "->"
        names.append(parent + dump["regions"][path["region"]]["name"])
        blocks = {index: total for index, total, _ in path.get("counters", [])}
        loops = {loop[0]: loop[1:] for loop in path.get("loops", [])}
        for index in blocks:  # A coroutine may have entered its loop in another call path.
            if dump["counters"][index]["kind"] == "loop":
                loops.setdefault(index, [0, 0])
        for index, (entries, most, *leaves) in loops.items():
            counter = dump["counters"][index]
            trips, rest = divmod(blocks.get(index, 0), counter["weight"])
            assert rest == 0
            line = f"{names[-1]} {counter['id']} entries={entries}/{most} trips={trips}"
            if "bound" in counter and entries:
                values = {f"x{number}": leaf for number, leaf in enumerate(leaves)}
                line += f" bound={eval(counter['bound'], {'floor': lambda x: int(x // 1)}, values)}"
            yield line + " ;"


def main():
    (file,) = Path(sys.argv[1]).iterdir()
    dump = json.loads(file.read_text(encoding="utf-8"))
    print("derived", json.dumps(dump.get("derived")))
    show_counters(dump["counters"])
    print(*sorted(loop_lines(dump)), sep="\n")


main()
