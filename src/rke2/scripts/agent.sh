# shellcheck shell=bash
# The steps that are an agent's own. server.sh has the same functions.
# shellcheck source=aws.sh
source "$HERE/aws.sh"
# shellcheck source=record.sh
source "$HERE/record.sh"

has_usable_aws() { has aws; }

# A kubelet must not be newer than any API server, so during an upgrade a new agent takes the oldest server's release.
choose_version() {
  local wanted=${RKE2_VERSION:-$RKE2_CHANNEL}
  read_record
  if [[ -n $SERVERS_VERSION ]] && ! { [[ $wanted == v* ]] && in_version_order "$wanted" "$SERVERS_VERSION"; }; then
    info "Installing $SERVERS_VERSION, which the oldest server runs."
    RKE2_VERSION=$SERVERS_VERSION RKE2_CHANNEL=''
  fi
}

configure_role() { :; }

is_up() { systemctl is-active --quiet rke2-agent; }

enter_cluster() {
  rke2_minor
  while :; do
    # An agent that met an unfinished cluster would keep its CA, even if another server then took over.
    # Read after the ping: a founder writes the record first, so "absent" means a cluster that has none.
    STATE=initializing
    if cluster_answers; then read_record; fi
    if [[ $STATE == initializing ]]; then
      pause "No finished cluster answers at $SERVER_HOST:9345."
    elif in_version_order "$MINOR" "${SERVERS_VERSION:-$MINOR}"; then
      break
    else
      pause "This agent has $MINOR, and a server still runs $SERVERS_VERSION."
    fi
  done
  systemctl enable rke2-agent
  start_rke2
}
