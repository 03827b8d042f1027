"""Usage: check_probe.py LOOP. Compares a stopped probe's dump with the work that was really done.

The program adds 1 to some integer in a file `done.*` on each trip of the loop.
"""

import json
import sys
from array import array
from pathlib import Path


def main() -> None:
    (file,) = Path("pm-dumps").iterdir()
    dump = json.loads(file.read_text(encoding="utf-8"))
    assert dump["partial"] == "stopped as a probe" and dump["probe"]["seconds"] > 0
    assert dump["rank_count"] == dump["ranks"]
    loop = [counter["id"] for counter in dump["counters"]].index(sys.argv[1])
    done = 0
    for record in Path().glob("done.*"):
        done += sum(array("q", record.read_bytes()))
        record.unlink()

    counted = 0
    for path in dump["paths"]:
        blocks = sum(total for index, total, _ in path.get("counters", []) if index == loop)
        counted += blocks
        slices = path.get("slices", [])
        assert len(slices) <= 32
        if blocks and slices and dump["ranks"] == dump["team"] == 1:
            sliced = sum(dict(zip(each[1::2], each[2::2])).get(loop, 0) for each in slices)
            assert sliced == blocks, (sliced, blocks)
            work = path["metrics"]["time"][0] - path["metrics"].get("sync_time", [0])[0]
            assert abs(sum(each[0] for each in slices) - work) < 1e-6
        if blocks:
            print("sliced" if slices else "whole", end=" ")
    trips = counted / dump["counters"][loop]["weight"]
    assert trips == done > 0, (trips, done)
    print("stopped:", dump["probe"]["stopped"])
    file.unlink()


main()
