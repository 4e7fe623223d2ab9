#!/bin/bash
# Deletes the Nodes of terminated instances, upon which RKE2 drops their etcd members and node passwords.
# Then it sees to the instances that Auto Scaling is about to terminate. A timer runs it on every server.
# shellcheck source=common.sh
source "${RKE2_BOOTSTRAP_ROOT:-}/etc/rke2-bootstrap/common.sh"
# shellcheck source=server.sh
source "$HERE/server.sh"
STEP=remove-terminated
# The next run is the retry.
TIMEOUT_SECONDS=0

# A server that has yet to join, or has left, goes through the others.
is_up || API_HOST=$SERVER_HOST
# Nodes that the Terraform module launched have no label, but may have a provider id.
nodes=$(kube get nodes -o \
  'jsonpath={range .items[*]}{.metadata.name} {.status.conditions[?(@.type=="Ready")].status} {.spec.providerID} {.metadata.labels.rke2-instance-id}{"\n"}{end}')
while read -r name details; do
  [[ $details != True* && " $details" =~ ([\ /])(i-[0-9a-f]+)$ ]] || continue
  instance=${BASH_REMATCH[2]}
  read_instance_state "$instance" </dev/null
  # Only the label proves that an instance which EC2 does not know was in this account and region.
  if [[ $ANSWER == terminated || -z $ANSWER && ${BASH_REMATCH[1]} != / ]]; then
    info "Removing $name from the cluster: $instance is terminated."
    kube delete node "$name" --ignore-not-found --wait=false </dev/null
  fi
done <<<"$nodes"

load lifecycle.sh
tend_cluster
