# Real servers for the collector's tests. They run in a private network that has only loopback,
# so their ports are always free and nothing outside can reach them or be reached.
# shellcheck shell=bash

LAB=$BATS_FILE_TMPDIR
PATH=$PATH:/usr/sbin:/sbin

# Runs a command in the private network, which lasts as long as the process in keeper.pid.
in_lab() {
  "$LAB/in_lab" "$@"
}

start_private_network() {
  local unshare_user=() nsenter_user=''
  if ((EUID != 0)); then
    unshare_user=(--map-current-user --keep-caps)
    nsenter_user='--user --preserve-credentials'
  fi
  # Slurm needs a second loopback address, and sshd a folder in /run.
  local prepare='ip link set lo up && ip address add 127.0.0.2/8 dev lo && hostname localhost &&
    mount -t tmpfs tmpfs /run && mkdir /run/sshd'
  unshare "${unshare_user[@]}" --net --uts --mount sh -c "$prepare" || return
  unshare "${unshare_user[@]}" --net --uts --mount \
    sh -c "$prepare && touch \"\$0\" && exec sleep 3600" "$LAB/network.ready" >/dev/null 2>&1 3>&- &
  echo $! >"$LAB/keeper.pid"
  printf '#!/bin/sh\nexec nsenter --target %d %s --net --uts --mount "$@"\n' $! "$nsenter_user" >"$LAB/in_lab"
  chmod +x "$LAB/in_lab"
  eventually test -e "$LAB/network.ready"
}

# Puts a command on the tests' PATH that runs the real one in the private network.
# add_client NAME ARGUMENT...
add_client() {
  mkdir -p "$LAB/clients"
  printf '#!/bin/sh\nexec %s "$@"\n' "$(printf "'%s' " "$LAB/in_lab" "$(command -v "$1")" "${@:2}")" >"$LAB/clients/$1"
  chmod +x "$LAB/clients/$1"
}

# start_server NAME ARGUMENT...: the server must stay in the foreground.
start_server() {
  "$LAB/in_lab" "$(command -v "$1")" "${@:2}" >"$LAB/$1.log" 2>&1 3>&- &
  echo $! >>"$LAB/servers.pid"
}

has_ended() {
  [[ $(ps -o stat= -p "$1") != [^Z]* ]]
}

stop_servers() {
  local pid
  for pid in $(cat "$LAB/keeper.pid" "$LAB/servers.pid" 2>/dev/null | tac); do
    kill "$pid" 2>/dev/null || true
    eventually has_ended "$pid"
  done
}

# One sshd plays every host. The client tells it which, and it then reads the file $LAB/NAME.rc,
# if there is one, to set that host up. The host "down" has nothing listening.
start_sshd() {
  local key
  for key in host_key user_key; do ssh-keygen -q -t ed25519 -N '' -f "$LAB/$key"; done
  echo "lab $(<"$LAB/host_key.pub")" >"$LAB/known_hosts"
  cat >"$LAB/login" <<END
#!/bin/sh
shell=/bin/sh
if [ -f "$LAB/\$LAB_HOST.rc" ]; then . "$LAB/\$LAB_HOST.rc"; fi
exec \$shell -c "\$SSH_ORIGINAL_COMMAND"
END
  chmod +x "$LAB/login"
  cat >"$LAB/sshd_config" <<END
ListenAddress 127.0.0.1:2222
HostKey $LAB/host_key
AuthorizedKeysFile $LAB/user_key.pub
PidFile none
UsePAM no
StrictModes no
PasswordAuthentication no
AcceptEnv LAB_HOST
SetEnv HOME=$LAB
ForceCommand $LAB/login
END
  for key in lab1 lab2 lab3; do
    printf 'Host %s %s.*\n  SetEnv LAB_HOST=%s\n' "$key" "$key" "$key"
  done >"$LAB/ssh_config"
  cat >>"$LAB/ssh_config" <<END
Host behind*
  ProxyJump gate
Host gate
  Port 2224
Host down
  Port 2223
Host keyless
  PubkeyAuthentication no
Host *
  HostName 127.0.0.1
  Port 2222
  HostKeyAlias lab
  IdentityFile $LAB/user_key
  IdentityAgent none
  UserKnownHostsFile $LAB/known_hosts
END
  add_client ssh -F "$LAB/ssh_config"
  start_server sshd -D -e -f "$LAB/sshd_config"
  eventually grep -q 'Server listening' "$LAB/sshd.log"
}

# The hosts behind1, behind2... are reached through this one, which takes half a second over a key
# and drops every login beyond MOST at once. start_jump_host MOST
start_jump_host() {
  sed "s/:2222/:2224/; /^AuthorizedKeysFile/d" "$LAB/sshd_config" >"$LAB/gate_config"
  cat >>"$LAB/gate_config" <<END
MaxStartups $1
AuthorizedKeysFile none
AuthorizedKeysCommand /bin/sh -c "sleep 0.5; cat '$LAB/user_key.pub'"
AuthorizedKeysCommandUser $(id -un)
END
  "$LAB/in_lab" "$(command -v sshd)" -D -e -f "$LAB/gate_config" >"$LAB/gate.log" 2>&1 3>&- &
  jump_host=$!
  eventually grep -q 'Server listening' "$LAB/gate.log"
}

stop_jump_host() {
  [[ ${jump_host:-} ]] || return 0
  kill "$jump_host"
  wait "$jump_host" || true
}

start_sshd_if_possible() {
  # sshd turns away a service account, whatever its keys.
  [[ $(getent passwd "$EUID") != */@(nologin|false) ]] || return 0
  if command -v ssh >/dev/null && command -v sshd >/dev/null && start_private_network; then
    start_sshd
  fi
}

skip_without_sshd() {
  [[ -e $LAB/sshd.log ]] || skip 'this needs sshd, a private network and an account that can log in'
}

slurm_node_is_idle() {
  [[ $("$LAB/clients/sinfo" --noheader --nodes=node1 --partition=teaching --format=%T 2>/dev/null) == idle ]]
}

# node1 has a GPU of type k620 and one of type P400. node2, with a k2000, is down.
# The default partition has no GPUs, as on many clusters.
start_slurm() {
  export SLURM_CONF=$LAB/slurm.conf
  mkdir "$LAB/state" "$LAB/spool"
  mknod "$LAB/gpu0" c 1 3
  mknod "$LAB/gpu1" c 1 5
  (umask 077 && head -c 128 /dev/urandom >"$LAB/munge.key")
  cat >"$LAB/gres.conf" <<END
NodeName=node1 Name=gpu Type=k620 File=$LAB/gpu0
NodeName=node1 Name=gpu Type=P400 File=$LAB/gpu1
END
  cat >"$SLURM_CONF" <<END
ClusterName=lab
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$LAB/munge.socket
SlurmUser=root
StateSaveLocation=$LAB/state
SlurmdSpoolDir=$LAB/spool
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1
GresTypes=gpu
EnforcePartLimits=ALL
NodeName=node1 NodeAddr=127.0.0.1 NodeHostname=localhost CPUs=4 Gres=gpu:k620:1,gpu:P400:1
NodeName=node2 NodeAddr=127.0.0.2 CPUs=1 Gres=gpu:k2000:1 State=DOWN
NodeName=node3 NodeAddr=127.0.0.3 CPUs=1 State=DOWN
PartitionName=plain Nodes=node3 Default=YES
PartitionName=teaching Nodes=node1,node2
PartitionName=short Nodes=node1 MaxTime=1 State=INACTIVE
END
  local client
  for client in srun sinfo squeue scontrol scancel; do add_client "$client"; done
  start_server munged --foreground --force --key-file="$LAB/munge.key" --socket="$LAB/munge.socket" \
    --pid-file="$LAB/munged.pid" --seed-file="$LAB/munge.seed"
  eventually test -S "$LAB/munge.socket"
  start_server slurmctld -D
  start_server slurmd -D -N node1
  eventually slurm_node_is_idle
}
