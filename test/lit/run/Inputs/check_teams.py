"""Compares the times in `in_turns` of teams.c with the program's own clock and its sleeps."""

import json
from pathlib import Path

(file,) = Path("pm-dumps").iterdir()
dump = json.loads(file.read_text(encoding="utf-8"))
names = [dump["regions"][path["region"]]["name"] for path in dump["paths"]]
region = dump["paths"][names.index("first")]["parent"]
inside = [region, names.index("first"), names.index("second")]
total = sum(dump["paths"][index]["metrics"]["time"][0] for index in inside)
metrics = dump["paths"][region]["metrics"]

assert 0.1 <= total <= float(Path("wall").read_text(encoding="utf-8")) * 1.001, total
# No thread worked while the other slept.
assert 0.049 <= metrics["sync_time"][0] <= metrics["time"][0], metrics
