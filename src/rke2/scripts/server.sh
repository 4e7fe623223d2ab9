# shellcheck shell=bash
# The steps that are a server's own, and what its other scripts share.
# shellcheck source=aws.sh
source "$HERE/aws.sh"
# shellcheck source=record.sh
source "$HERE/record.sh"

# put_object BUCKET KEY FILE [OPTION...]
put_object() {
  call "s3:PutObject on $1/$2" s3api put-object --bucket "$1" --key "$2" --body "$3" "${@:4}"
}

# write_record STATE EPOCH [MORE_FIELDS]: replaces exactly the record that was last read.
write_record() {
  local nonce condition=(--if-none-match '*')
  [[ -z $ETAG ]] || condition=(--if-match "$ETAG")
  nonce=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  printf '{"format":%d,"generation":%d,"state":"%s","owner":"%s","epoch":%d,"nonce":"%s"%s}\n' \
    "$RECORD_FORMAT" "$GENERATION" "$1" "$INSTANCE_ID" "$2" "$nonce" "${3:-}" >"$PROGRESS/$STEP.record"
  put_object "$BUCKET" "$RECORD_KEY" "$PROGRESS/$STEP.record" "${condition[@]}" ||
    info "The record changed since it was read."
}

# find_instances QUERY FILTER...: filters, unlike --instance-ids, do not fail on an id that EC2 has forgotten.
find_instances() {
  call ec2:DescribeInstances ec2 describe-instances --query "Reservations[].Instances[]$1" --filters "${@:2}" ||
    fatal "EC2 did not list the instances."
}

# Leaves ANSWER empty if EC2 does not know the instance.
read_instance_state() { find_instances .State.Name "Name=instance-id,Values=$1"; }

# User data has no room for every script. Those that need more than the election's permissions are in the bucket.
load() {
  [[ -f $HERE/$1 ]] || fetch_script "$1"
  # shellcheck source=/dev/null
  source "$HERE/$1"
}

fetch_script() {
  get_object "$BUCKET" "scripts/$1" "$HERE/$1.$$" || fatal "s3://$BUCKET/scripts/$1 does not exist. Apply the stack again."
  mv "$HERE/$1.$$" "$HERE/$1"
}

# An existing instance profile may not allow the bucket's scripts, and its servers must still join.
load_if_allowed() { (TIMEOUT_SECONDS=0 load "$1") && load "$1"; }

kube() { kubectl --kubeconfig "$CONFIG/rke2.yaml" --request-timeout 10s --server "https://${API_HOST:-127.0.0.1}:6443" "$@"; }

is_up() { kube get --raw /readyz &>/dev/null; }

# Servers need S3's conditional writes, which came with these versions.
has_usable_aws() {
  local version oldest=2.22.6
  [[ $(aws --version 2>&1) =~ aws-cli/([0-9.]+) ]] || return 1
  version=${BASH_REMATCH[1]}
  [[ $version != 1.* ]] || oldest=1.36.10
  in_version_order "$oldest" "$version"
}

choose_version() { :; }

# The controller's minor version follows Kubernetes, which with a channel is known only here.
install_cloud_controller() {
  local folder=$ROOT$DATA_DIR/server/manifests
  rke2_minor
  mkdir -p "$folder"
  {
    sed "s/@KUBERNETES_MINOR@/$MINOR/" "$HERE/cloud-controller.yaml"
    # Helm runs in a pod, which knows only public CAs. The manifest ends with its spec.
    if [[ -f $HERE/ca.pem && $MIRRORED_CHART == true ]]; then
      echo '  repoCA: |'
      sed 's/^ */    /' "$HERE/ca.pem"
    fi
  } >"$folder/aws-cloud-controller-manager.yaml"
}

# A snapshot is useless without its token, and the state bucket goes with the cluster.
# The key holds the token's hash, so that a later cluster never overwrites it.
back_up_token() {
  local hash
  hash=$(sha256sum <"$CONFIG/token")
  put_object "$SNAPSHOT_BUCKET" "${SNAPSHOT_FOLDER%/*}/tokens/${hash:0:12}" "$CONFIG/token"
}

# RKE2 writes the agent token into cred/passwd and never into etcd. After a restore into a new cluster the two
# differ, and each later start dies with "newer than datastore" (rancher/rke2#5785). RKE2 recreates a missing file.
renew_passwords_at_each_start() {
  local folder=$ROOT/etc/systemd/system/rke2-server.service.d
  mkdir -p "$folder"
  printf '[Service]\nExecStartPre=/bin/rm -f "%s"\n' "$DATA_DIR/server/cred/passwd" >"$folder/passwd.conf"
}

configure_role() {
  renew_passwords_at_each_start
  [[ -z $AGENT_TOKEN_KEY ]] || fetch_file "$AGENT_TOKEN_KEY" agent-token
  [[ -z $SNAPSHOT_BUCKET ]] || back_up_token
  [[ ! -f $HERE/cloud-controller.yaml ]] || install_cloud_controller
}

enter_cluster() {
  # shellcheck source=election.sh
  source "$HERE/election.sh"
  hold_election
  # From here on this server may be a member of etcd, and to stop it could cost the quorum.
  touch "$PROGRESS/keep"
  # The timer comes first, because etcd admits no member while a dead one is listed.
  systemctl enable --now rke2-remove-terminated.timer
  systemctl enable rke2-server
  # Without it, a founder that lost its data would found a second cluster.
  [[ -f $JOIN_CONFIG ]] || mv "$PROGRESS/join.yaml" "$JOIN_CONFIG"
  start_rke2
}
