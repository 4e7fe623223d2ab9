#!/bin/bash
# Deletes the Nodes of terminated servers, upon which RKE2 drops their etcd members. A timer runs it.
# shellcheck source=common.sh
source "${RKE2_BOOTSTRAP_ROOT:-}/etc/rke2-bootstrap/common.sh"
# shellcheck source=aws.sh
source "$HERE/aws.sh"
STEP=remove-terminated
# The next run is the retry.
TIMEOUT_SECONDS=0

# Servers that the Terraform module launched have no label, but may have a provider id.
nodes=$(local_kubectl get nodes -l node-role.kubernetes.io/etcd=true -o \
  'jsonpath={range .items[*]}{.metadata.name} {.status.conditions[?(@.type=="Ready")].status} {.spec.providerID} {.metadata.labels.rke2-instance-id}{"\n"}{end}')
while read -r name details; do
  [[ $details != True* && $details =~ [\ /](i-[0-9a-f]+)\ *$ ]] || continue
  instance=${BASH_REMATCH[1]}
  find_terminated "$instance" </dev/null
  if [[ $ANSWER == "$instance" ]]; then
    info "Removing $name from the cluster: $instance is terminated."
    local_kubectl delete node "$name" --ignore-not-found --wait=false </dev/null
  fi
done <<<"$nodes"
