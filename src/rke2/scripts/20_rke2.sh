#!/bin/bash
# Configures RKE2, then founds or joins the cluster. Safe to run again.
# shellcheck source=common.sh
source "${RKE2_BOOTSTRAP_ROOT:-}/etc/rke2-bootstrap/common.sh"
# shellcheck source=server.sh
source "$HERE/$ROLE.sh"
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

# RKE2's own provider id matches no instance, and Cluster Autoscaler terminates an instance that no Node matches.
write_node_config() {
  local zone name
  zone=$(retry metadata placement/availability-zone)
  {
    echo "node-label+: [\"rke2-instance-id=$INSTANCE_ID\"]"
    echo "kubelet-arg+: [\"provider-id=aws:///$zone/$INSTANCE_ID\"]"
    if [[ $EXTERNAL_CLOUD == true ]]; then
      name=$(retry metadata local-hostname)
      echo "node-name: \"${name%% *}\""
    fi
  } >"$CONFIG/config.yaml.d/91-node.yaml"
}

# Gives these variables, as they are now, to RKE2's unit.
pass_to_unit() {
  local name file=$ROOT/etc/default/rke2-$ROLE
  mkdir -p "${file%/*}"
  grep -qs "^$1=" "$file" || for name; do printf '\n%s=%s' "$name" "${!name}"; done >>"$file"
  echo >>"$file"
}

# Each of these undoes what the CNI sets up. See "Known Issues" in RKE2's documentation.
prepare_host_network() {
  if systemctl is-active --quiet firewalld; then
    systemctl disable --now firewalld
  fi
  if systemctl is-active --quiet wicked; then
    mkdir -p "$ROOT/etc/sysctl.d"
    echo net.ipv4.conf.all.forwarding=1 >"$ROOT/etc/sysctl.d/90-rke2.conf"
  fi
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

# The unit restarts by itself and has no start timeout, so a blocking start could hang or fail too soon.
start_rke2() {
  systemctl start --no-block "rke2-$ROLE"
  until is_up; do pause "RKE2 is not up. See journalctl -u rke2-$ROLE."; done
}

configure() {
  INSTANCE_ID=$(retry metadata instance-id)
  fetch_file "$TOKEN_KEY" token
  [[ -z $REGISTRIES_KEY ]] || fetch_file "$REGISTRIES_KEY" registries.yaml
  write_node_config
  [[ -z $PROXY_URL ]] || pass_to_unit HTTPS_PROXY HTTP_PROXY NO_PROXY
  # RKE2's packages turn this on, and its tarball does not.
  if rpm -q rke2-selinux &>/dev/null; then
    export RKE2_SELINUX=true
    pass_to_unit RKE2_SELINUX
  fi
  prepare_host_network
  [[ $CIS_PROFILE == false ]] || prepare_cis_profile
  configure_role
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
enter_cluster
# An earlier run that failed has scheduled one.
[[ ${1:-} != start ]] || shutdown -c
rm -f "$RESUME"
