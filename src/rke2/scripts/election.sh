# shellcheck shell=bash
# Decides which server founds the cluster. Every write is conditional, and only reading the record back
# says whether it won, since a write whose reply was lost may have succeeded.
KUBECONFIG_KEY=rke2.yaml
# While this file exists RKE2 can only join, whoever starts it. The founder alone sets it aside.
JOIN_CONFIG=$CONFIG/config.yaml.d/92-join.yaml
HOW_TO_RECOVER="If every server is lost, raise generation, with restoreSnapshot to keep the data."

# Whatever can fail for want of a permission or a snapshot is tried first, so that such a server founds nothing.
claim() {
  # No object has this ETag: S3 checks the permission and writes nothing.
  put_object "$BUCKET" "$KUBECONFIG_KEY" "$HERE/settings" --if-match '"00000000000000000000000000000000"' || true
  if [[ -n $RESTORE_SNAPSHOT ]]; then
    load recovery.sh
    fetch_snapshot
  fi
  write_record initializing $((EPOCH + 1))
}

# list_first BUCKET PREFIX FIELD: leaves that field of the first object in ANSWER, or "None".
list_first() {
  call "s3:ListBucket on $1" s3api list-objects-v2 --bucket "$1" --prefix "$2" --max-keys 1 --no-paginate \
    --query "Contents[0].$3" || fatal "S3 did not list $1."
}

has_snapshots() {
  [[ -n $SNAPSHOT_BUCKET ]] && list_first "$SNAPSHOT_BUCKET" "$SNAPSHOT_FOLDER/" Key && [[ $ANSWER != None ]]
}

# Servers that the Terraform module launched have no generation tag, and are found too.
has_earlier_servers() {
  find_instances " | [?!(Tags[?Key=='rke2-generation' && Value=='$GENERATION'])].InstanceId" \
    "Name=tag:aws:autoscaling:groupName,Values=$SERVER_GROUP" \
    Name=instance-state-name,Values=pending,running,shutting-down,stopping,stopped
  [[ -n $ANSWER ]]
}

# The record says nothing of this generation. That alone does not prove that there is no cluster.
claim_if_nothing_exists() {
  local published=-1
  if call "s3:GetObject on $BUCKET/$KUBECONFIG_KEY" s3api head-object --bucket "$BUCKET" \
    --key "$KUBECONFIG_KEY" --query 'Metadata.generation || Metadata.Generation'; then
    published=0
    [[ ! $ANSWER =~ ^[0-9]+$ ]] || published=$ANSWER
  fi
  if cluster_answers; then
    if ((published == GENERATION || (published < 0 && GENERATION == 0))); then
      info "A cluster runs without a record. Recording it as ready."
      [[ -z $AGENT_TOKEN_KEY ]] || warn "If rke2-aws-tf made this cluster, nodes join it only with separateAgentToken: false."
      write_record ready $((EPOCH + 1))
    else
      pause "A cluster of another generation answers at $SERVER_HOST. Terminate its servers."
    fi
  elif ((published >= GENERATION)); then
    pause "s3://$BUCKET/$KUBECONFIG_KEY shows that a cluster exists, but it does not answer. $HOW_TO_RECOVER"
  elif has_snapshots; then
    pause "s3://$SNAPSHOT_BUCKET/$SNAPSHOT_FOLDER/ shows that a cluster exists, but it does not answer. $HOW_TO_RECOVER"
  elif has_earlier_servers; then
    pause "Servers of another generation are not terminated: $ANSWER."
  else
    claim
  fi
}

# EC2 forgets an instance an hour after its end, but may not know a new one for some minutes either.
take_over_if_terminated() {
  read_instance_state "$OWNER"
  [[ -z $ANSWER && $OWNER == "${UNKNOWN_OWNER:-}" ]] || UNKNOWN_OWNER=$OWNER UNKNOWN_SINCE=$WAITED
  if [[ $ANSWER == terminated ]] || ((WAITED - UNKNOWN_SINCE >= 300)); then
    info "$OWNER is gone, and left no cluster. Taking over."
    claim
  else
    pause "$OWNER is founding the cluster. If it has failed, terminate it."
  fi
}

# Safe to run again after a reboot.
found_cluster() {
  info "Founding generation $GENERATION of the cluster."
  [[ ! -f $JOIN_CONFIG ]] || mv "$JOIN_CONFIG" "$PROGRESS/join.yaml"
  if [[ -n $RESTORE_SNAPSHOT ]]; then
    load recovery.sh
    restore_snapshot
  fi
  touch "$PROGRESS/keep"
  start_rke2
  sed -E "s#server: https://.*:6443#server: https://$SERVER_HOST:6443#" "$CONFIG/rke2.yaml" >"$PROGRESS/kubeconfig"
  put_object "$BUCKET" "$KUBECONFIG_KEY" "$PROGRESS/kubeconfig" --content-type text/yaml --metadata "generation=$GENERATION"
  rm "$PROGRESS/kubeconfig"
  write_record ready "$EPOCH"
}

# Returns when this server has founded the cluster, or may join it.
hold_election() {
  local answers
  while :; do
    # In this order, "ready" is said of the cluster that answered, and not of one that it replaces.
    answers=true
    cluster_answers || answers=false
    read_record
    if [[ ! -f $JOIN_CONFIG && $STATE != absent && $OWNER != "$INSTANCE_ID" ]]; then
      systemctl stop rke2-server
      fatal "This server began to found the cluster, but the record now belongs to $OWNER. Terminate this server."
    elif ((RECORD_GENERATION > GENERATION)); then
      fatal "The cluster is at generation $RECORD_GENERATION, and this server at $GENERATION. Set generation to $RECORD_GENERATION, apply, and replace this server."
    elif ((RECORD_GENERATION < GENERATION)); then
      claim_if_nothing_exists
    elif [[ $STATE == ready ]]; then
      if [[ ! -f $JOIN_CONFIG || $answers == true ]]; then
        return 0
      elif load_if_allowed recovery.sh && first_apply_failed; then
        take_over_if_terminated
      else
        pause "The cluster was founded, but does not answer at $SERVER_HOST:9345. $HOW_TO_RECOVER"
      fi
    elif [[ $OWNER == "$INSTANCE_ID" ]]; then
      found_cluster
    else
      take_over_if_terminated
    fi
  done
}
