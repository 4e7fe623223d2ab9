# shellcheck shell=bash
# Founding a cluster again: from a snapshot, or after a first apply that failed. Servers load it from the bucket.
SNAPSHOT=$PROGRESS/snapshot

# RKE2 cannot open a compressed snapshot by its absolute path (k3s-io/k3s#14526), so it gets a plain one.
fetch_snapshot() {
  local path=${RESTORE_SNAPSHOT#s3://}
  get_object "${path%%/*}" "${path#*/}" "$SNAPSHOT.download" ||
    fatal "restoreSnapshot names $RESTORE_SNAPSHOT, which does not exist."
  # gzip reads a zip file of one entry up to 4 GiB, and is on images that lack unzip.
  local unpack=(gzip -dc)
  ! has unzip || unpack=(unzip -p)
  if [[ $path == *.zip ]]; then
    "${unpack[@]}" "$SNAPSHOT.download" >"$SNAPSHOT" || fatal "Could not unpack $RESTORE_SNAPSHOT."
    rm "$SNAPSHOT.download"
  else
    mv "$SNAPSHOT.download" "$SNAPSHOT"
  fi
}

# A reset does not read token-file. The environment keeps the token out of the process list.
restore_snapshot() {
  [[ ! -f $PROGRESS/restored ]] || return 0
  RKE2_TOKEN=$(<"$CONFIG/token") timeout "$TIMEOUT_SECONDS" \
    rke2 server --cluster-reset --etcd-s3=false "--cluster-reset-restore-path=$SNAPSHOT" ||
    fatal "RKE2 could not restore $RESTORE_SNAPSHOT. If another cluster made it, set serverToken to that cluster's token, which is in the folder tokens/ beside its generations."
  touch "$PROGRESS/restored"
  rm "$SNAPSHOT"
}

# Terraform replaces a group whose creation failed, and with it every server. Their cluster was never handed over:
# Terraform has not written "applied", the record is older than this group, and there is no snapshot to lose.
first_apply_failed() {
  local recorded
  list_first "$BUCKET" applied Key
  [[ $ANSWER == None ]] || return 1
  list_first "$BUCKET" "$RECORD_KEY" LastModified
  recorded=$(date -d "$ANSWER" +%s) || return 1
  call autoscaling:DescribeAutoScalingGroups autoscaling describe-auto-scaling-groups \
    --auto-scaling-group-names "$SERVER_GROUP" --query 'AutoScalingGroups[0].CreatedTime'
  ((recorded < $(date -d "$ANSWER" +%s || echo 0))) && ! has_snapshots
}
