#!/usr/bin/env bash
# Usage: tools/scripts/with-slurm.sh COMMAND [ARGUMENT...]
# Runs the command beside a one-node Slurm of its own, from Debian's slurm-wlm and munge.
# Everything lives in new network and process namespaces: loopback is the only interface there,
# and the daemons end with the command. Exits with 77, and says why, if that cannot be set up.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

cannot() {
  echo "with-slurm.sh: cannot start Slurm here: $*" >&2
  exit 77
}

if (($# == 0)); then
  echo "usage: with-slurm.sh COMMAND [ARGUMENT...]" >&2
  exit 2
fi

if [[ $1 != --inside ]]; then
  for program in unshare ip munged mungekey slurmctld slurmd sinfo; do
    command -v "$program" >/dev/null || cannot "$program is not installed"
  done
  isolate=(unshare --net --uts --pid --fork --kill-child --mount-proc)
  ((EUID == 0)) || isolate+=(--map-current-user --keep-caps)
  refusal=$("${isolate[@]}" true 2>&1) || cannot "no namespaces ($refusal)"
  # Short, because it holds sockets.
  state=$(mktemp -d /tmp/pm-slurm.XXXXXX)
  trap 'rm -rf "$state"' EXIT
  "${isolate[@]}" "${BASH_SOURCE[0]}" --inside "$state" "$@"
  exit
fi
state=$2
shift 2

ip link set lo up
# getaddrinfo() finds no IPv4 address on a host whose only one is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
hostname localhost

chmod 755 "$state"
mkdir "$state/controller" "$state/node"
mungekey --create --keyfile "$state/munge.key"
munged --foreground --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
  --pid-file "$state/munge.pid" --seed-file "$state/munge.seed" >"$state/munged.log" 2>&1 &

# Jobs of a cluster that we were started from must not be mistaken for ours.
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SRUN_@}" "${!SQUEUE_@}"
export SLURM_CONF=$state/slurm.conf
# The node claims eight CPUs whatever it has, so that tests can ask for several ranks.
cat >"$SLURM_CONF" <<CONFIGURATION
ClusterName=priormodel
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$state/munge.socket
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8
PartitionName=main Nodes=localhost Default=YES State=UP
CONFIGURATION

# await COMMAND...: polls for up to a minute.
await() {
  for _ in {1..300}; do
    "$@" && return
    sleep 0.2
  done
  tail -n 15 "$state"/*.log >&2
  echo "with-slurm.sh: Slurm did not come up" >&2
  exit 1
}
node_is_idle() {
  [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]
}

await test -S "$state/munge.socket"
slurmctld -D -c >"$state/slurmctld.log" 2>&1 &
slurmd -D -N localhost >"$state/slurmd.log" 2>&1 &
await node_is_idle
"$@"
