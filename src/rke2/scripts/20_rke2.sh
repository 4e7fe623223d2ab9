#!/bin/bash
# Configures RKE2, then founds or joins the cluster. Safe to run again.
# shellcheck source=common.sh
source "${RKE2_BOOTSTRAP_ROOT:-}/etc/rke2-bootstrap/common.sh"
# shellcheck source=aws.sh
source "$HERE/aws.sh"
# shellcheck source=record.sh
source "$HERE/record.sh"
RESUME=$ROOT/var/lib/cloud/scripts/per-boot/rke2-bootstrap.sh

# cloud-init runs user data once. This carries on after a reboot, and is how rke2Start: false ends.
resume_at_next_boot() {
  [[ $0 -ef $HERE/20_rke2.sh ]] || install -m 700 "$0" "$HERE/20_rke2.sh"
  printf '#!/bin/bash\nexec bash %q start\n' "$HERE/20_rke2.sh" >"$HERE/start"
  chmod 700 "$HERE/start"
  mkdir -p "${RESUME%/*}"
  ln -sf "$HERE/start" "$RESUME"
}

fetch_file() {
  install -m 600 /dev/null "$CONFIG/$2.new"
  get_object "$BUCKET" "$1" "$CONFIG/$2.new" || fatal "s3://$BUCKET/$1 does not exist. Apply the stack again."
  mv "$CONFIG/$2.new" "$CONFIG/$2"
}

write_node_config() {
  local zone name
  {
    echo "node-label+: [\"rke2-instance-id=$INSTANCE_ID\"]"
    if [[ $EXTERNAL_CLOUD == true ]]; then
      zone=$(retry metadata placement/availability-zone)
      name=$(retry metadata local-hostname)
      echo "node-name: \"${name%% *}\""
      echo "kubelet-arg+: [\"provider-id=aws:///$zone/$INSTANCE_ID\"]"
    fi
  } >"$CONFIG/config.yaml.d/91-node.yaml"
}

write_proxy_config() {
  local file=$ROOT/etc/default/rke2-$ROLE
  mkdir -p "${file%/*}"
  grep -qs ^HTTPS_PROXY= "$file" ||
    printf '\nHTTP_PROXY=%s\nHTTPS_PROXY=%s\nNO_PROXY=%s\n' "$PROXY_URL" "$PROXY_URL" "$PROXY_EXCEPTIONS" >>"$file"
}

# NetworkManager and its cloud helper rewrite the routes that the CNI makes.
tame_network_manager() {
  if systemctl is-enabled --quiet nm-cloud-setup.service 2>/dev/null; then
    systemctl disable --now nm-cloud-setup.service nm-cloud-setup.timer
  fi
  if systemctl is-active --quiet NetworkManager; then
    mkdir -p "$ROOT/etc/NetworkManager/conf.d"
    printf '[keyfile]\nunmanaged-devices=%s\n' "$(printf 'interface-name:%s;' 'cali*' 'flannel*' 'tunl*' '*.calico')" \
      >"$ROOT/etc/NetworkManager/conf.d/rke2-cni.conf"
    systemctl reload NetworkManager
  fi
}

prepare_cis_profile() {
  local prefix settings=$ROOT/etc/sysctl.d/60-rke2-cis.conf
  for prefix in usr usr/local opt/rke2; do
    [[ ! -f $ROOT/$prefix/share/rke2/rke2-cis-sysctl.conf ]] ||
      install -D -m 644 "$ROOT/$prefix/share/rke2/rke2-cis-sysctl.conf" "$settings"
  done
  [[ -f $settings ]] || fatal "cisProfile needs rke2-cis-sysctl.conf, which this installation of RKE2 lacks."
  sysctl -p "$settings"
  [[ $ROLE == agent ]] || grep -qs ^etcd: "$ROOT/etc/passwd" || useradd -r -M -U -s /sbin/nologin etcd
}

# The controller's minor version follows Kubernetes, which with a channel is known only here.
install_cloud_controller() {
  local folder=$ROOT$DATA_DIR/server/manifests
  [[ $(rke2 --version) =~ v[0-9]+\.[0-9]+ ]] || fatal "rke2 --version names no version."
  mkdir -p "$folder"
  {
    sed "s/@KUBERNETES_MINOR@/${BASH_REMATCH[0]}/" "$HERE/cloud-controller.yaml"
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

is_up() {
  if [[ $ROLE == server ]]; then
    local_kubectl get --raw /readyz &>/dev/null
  else
    systemctl is-active --quiet rke2-agent
  fi
}

# The unit restarts by itself and has no start timeout, so a blocking start could hang or fail too soon.
start_rke2() {
  systemctl start --no-block "rke2-$ROLE"
  until is_up; do pause "RKE2 is not up. See journalctl -u rke2-$ROLE."; done
}

configure() {
  INSTANCE_ID=$(retry metadata instance-id) || fatal "The instance metadata service does not answer."
  fetch_file "$TOKEN_KEY" token
  [[ -z $AGENT_TOKEN_KEY ]] || fetch_file "$AGENT_TOKEN_KEY" agent-token
  [[ -z $REGISTRIES_KEY ]] || fetch_file "$REGISTRIES_KEY" registries.yaml
  [[ -z $SNAPSHOT_BUCKET ]] || back_up_token
  write_node_config
  [[ -z $PROXY_URL ]] || write_proxy_config
  tame_network_manager
  [[ $CIS_PROFILE == false ]] || prepare_cis_profile
  [[ ! -f $HERE/cloud-controller.yaml ]] || install_cloud_controller
  systemctl daemon-reload
}

begin_step 20_rke2 10_download
chmod 700 "$PROGRESS"
resume_at_next_boot
configure
if [[ $START == false && ${1:-} != start ]]; then
  info "rke2Start is false. RKE2 starts at the next boot, or when you run $HERE/start."
  exit 0
fi
if [[ $ROLE == server ]]; then
  # shellcheck source=election.sh
  source "$HERE/election.sh"
  hold_election
  systemctl enable --now rke2-remove-terminated.timer
else
  wait_for_cluster
fi
systemctl enable "rke2-$ROLE"
start_rke2
rm -f "$RESUME"
