# shellcheck shell=bash
# Decides which server founds the cluster. Every write is conditional, and only reading the record back
# says whether it won, since a write whose reply was lost may have succeeded.
KUBECONFIG_KEY=rke2.yaml
# While this file exists RKE2 can only join, whoever starts it. The founder alone removes it.
JOIN_CONFIG=$CONFIG/config.yaml.d/92-join.yaml
HOW_TO_RECOVER="If every server is lost, raise generation, with restoreSnapshot to keep the data."

# write_record STATE EPOCH: replaces exactly the record that was last read.
write_record() {
  local nonce condition=(--if-none-match '*')
  [[ -z $ETAG ]] || condition=(--if-match "$ETAG")
  nonce=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  printf '{"format":%d,"generation":%d,"state":"%s","owner":"%s","epoch":%d,"nonce":"%s"}\n' \
    "$RECORD_FORMAT" "$GENERATION" "$1" "$INSTANCE_ID" "$2" "$nonce" >"$PROGRESS/proposal"
  put_object "$BUCKET" "$RECORD_KEY" "$PROGRESS/proposal" "${condition[@]}" ||
    info "The record changed since it was read."
}

# Whatever can fail for want of a right or a snapshot is tried first, so that such a server founds nothing.
claim() {
  # No object has this ETag: S3 checks the right and writes nothing.
  put_object "$BUCKET" "$KUBECONFIG_KEY" "$HERE/settings" --if-match '"00000000000000000000000000000000"' || true
  if [[ -n $RESTORE_SNAPSHOT ]]; then
    local path=${RESTORE_SNAPSHOT#s3://}
    get_object "${path%%/*}" "${path#*/}" "$PROGRESS/${path##*/}" ||
      fatal "restoreSnapshot names $RESTORE_SNAPSHOT, which does not exist."
  fi
  write_record initializing $((EPOCH + 1))
}

has_snapshots() {
  [[ -n $SNAPSHOT_BUCKET ]] || return 1
  call "s3:ListBucket on $SNAPSHOT_BUCKET" s3api list-objects-v2 --bucket "$SNAPSHOT_BUCKET" \
    --prefix "$SNAPSHOT_FOLDER/" --max-keys 1 --no-paginate --query 'Contents[0].Key' ||
    fatal "S3 did not list $SNAPSHOT_BUCKET."
  [[ $ANSWER != None ]]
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

take_over_if_terminated() {
  find_terminated "$OWNER"
  if [[ $ANSWER == "$OWNER" ]]; then
    info "$OWNER was terminated before the cluster was ready. Taking over."
    claim
  else
    pause "$OWNER is founding the cluster. If it has failed, terminate it."
  fi
}

# Safe to run again after a reboot.
found_cluster() {
  info "Founding generation $GENERATION of the cluster."
  rm -f "$JOIN_CONFIG"
  if [[ -n $RESTORE_SNAPSHOT && ! -f $PROGRESS/restored ]]; then
    rke2 server --cluster-reset --etcd-s3=false "--cluster-reset-restore-path=$PROGRESS/${RESTORE_SNAPSHOT##*/}" ||
      fatal "RKE2 could not restore $RESTORE_SNAPSHOT. It needs the server token that the snapshot was made with."
    touch "$PROGRESS/restored"
  fi
  start_rke2
  sed -E "s#server: https://.*:6443#server: https://$SERVER_HOST:6443#" "$CONFIG/rke2.yaml" >"$PROGRESS/kubeconfig"
  put_object "$BUCKET" "$KUBECONFIG_KEY" "$PROGRESS/kubeconfig" --content-type text/yaml --metadata "generation=$GENERATION"
  rm "$PROGRESS/kubeconfig"
  write_record ready "$EPOCH"
}

# Returns when this server has founded the cluster, or may join it.
hold_election() {
  while :; do
    read_record
    if [[ ! -f $JOIN_CONFIG && $STATE != absent && $OWNER != "$INSTANCE_ID" ]]; then
      systemctl stop rke2-server
      fatal "This server began to found the cluster, but the record now belongs to $OWNER. Terminate this server."
    elif ((RECORD_GENERATION > GENERATION)); then
      fatal "The cluster is at generation $RECORD_GENERATION, and this server at $GENERATION. Set generation to $RECORD_GENERATION, apply, and replace this server."
    elif ((RECORD_GENERATION < GENERATION)); then
      claim_if_nothing_exists
    elif [[ $STATE == ready ]]; then
      if [[ ! -f $JOIN_CONFIG ]] || cluster_answers; then return 0; fi
      pause "The cluster was founded, but does not answer at $SERVER_HOST:9345. $HOW_TO_RECOVER"
    elif [[ $OWNER == "$INSTANCE_ID" ]]; then
      found_cluster
    else
      take_over_if_terminated
    fi
  done
}
