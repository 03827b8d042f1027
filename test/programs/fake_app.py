"""A script that stands in for an instrumented program, for the tests of pm-run."""

import json
from pathlib import Path

# Files named after its first argument steer it. Its first rank writes the dump of all.
FAKE_APP = r"""#!/bin/sh
[ "${SLURM_PROCID:-${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-0}}}" = 0 ] || exit 0
ranks=${SLURM_NTASKS:-${OMPI_COMM_WORLD_SIZE:-${PMI_SIZE:-1}}}
echo "$PM_PARAMS" >>started
printf '%s\n' "$@" >"arguments-$PM_PARAMS"
env >"environment-$PM_PARAMS"
cat >"input-$PM_PARAMS"
parameters=$(echo "$PM_PARAMS" | sed 's/\([a-z]*\)=/"\1":/g')
[ -z "$PM_PROBE_TIME" ] ||
  more='"partial":"stopped as a probe","probe":{"stopped":"time","seconds":1},'
[ ! -e "partial-$1" ] || more='"partial":"ended without MPI_Finalize",'
times=real
[ ! -e "crowded-$1" ] || times=oversubscribed
dump() {
  cat >"$PM_OUTPUT_DIR/$1.pm.json" <<END
{"format":"priormodel-dump","version":1,"run":"$$-$PM_RUN_ID","ranks":$ranks,"first_rank":0,
"rank_count":$2,"parameters":{$parameters},$more"times":"$times","regions":[{"name":"$1"}],
"counters":[],"paths":[{"parent":-1,"region":0,"ranks":$2,"metrics":{"time":[1,1]}}]}
END
}
dump main "$ranks"
echo "output of $1"
if [ -e "stray-$1" ]; then setsid sleep 300 & echo $! >stray; fi
if [ -e "hang-$1" ]; then
  trap 'touch terminated; exit 1' TERM
  sleep 300 & echo $! >sleeper; wait
fi
if [ -e "fork-$1" ]; then dump child 0; fi
[ ! -e "fail-$1" ]
"""


def started():
    return sorted(Path("started").read_text().split())


def arguments(point):
    return Path(f"arguments-{point}").read_text().splitlines()


def environment(point):
    lines = Path(f"environment-{point}").read_text().splitlines()
    return dict(line.split("=", 1) for line in lines if "=" in line)


def ranks_of(dump):
    return json.loads(dump.read_text())["ranks"]


def is_running(pid_file):
    try:
        pid = Path(pid_file).read_text().strip()
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        assert Path(pid_file).exists()
        return False
