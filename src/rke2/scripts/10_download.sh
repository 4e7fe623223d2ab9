#!/bin/bash
# Installs the AWS CLI and RKE2, or checks that the image has them.
# shellcheck source=common.sh
source "${RKE2_BOOTSTRAP_ROOT:-}/etc/rke2-bootstrap/common.sh"
# shellcheck source=server.sh
source "$HERE/$ROLE.sh"

download() {
  retry curl -fsSL --connect-timeout 20 --speed-limit 1000 --speed-time 60 -o "$2" "$1"
}

install_package() {
  case $FAMILY in
  debian) apt-get update -q && DEBIAN_FRONTEND=noninteractive apt-get install -qy "$1" ;;
  suse) zypper --non-interactive install "$1" ;;
  *) yum install -y "$1" ;;
  esac
}

install_unzip() {
  if [[ -z $UNZIP_RPM_URL ]]; then
    until install_package unzip; do pause "Could not install unzip. Without a package repository, set unzipRpmUrl."; done
  else
    has rpm || fatal "unzipRpmUrl is set, but this system has no rpm."
    download "$UNZIP_RPM_URL" unzip.rpm
    retry rpm -U unzip.rpm
  fi
}

install_aws() {
  has unzip || install_unzip
  download "${AWSCLI_URL:-https://awscli.amazonaws.com/awscli-exe-linux-$MACHINE.zip}" awscli.zip
  unzip -qo awscli.zip
  ./aws/install --bin-dir "$ROOT/usr/local/bin" --install-dir "$ROOT/usr/local/aws-cli" --update
  hash -r
  has_usable_aws || fatal "The AWS CLI from awscliUrl is older than 2.22.6, or does not run on $MACHINE."
}

# The node can do without it, so it is tried for a minute only.
try_package() (
  WAITED=0 TIMEOUT_SECONDS=60
  retry install_package "$1"
)

install_network_packages() {
  has iptables || try_package iptables || warn "Without iptables, the Canal CNI cannot serve host ports."
  if [[ $FAMILY == rhel && $(os_field VERSION_ID) == 10* ]]; then
    try_package "kernel-modules-extra-$(uname -r)" || warn "RKE2 needs nf_conntrack from kernel-modules-extra."
  fi
}

install_rke2() {
  # The packages bring the SELinux policy, but come only from Rancher's own repository.
  local method=tar
  [[ $FAMILY != rhel && $(os_field ID)$(os_field VERSION_ID) != sles16* || -n $ARTIFACT_URL ]] || method=rpm
  choose_version
  download "$INSTALL_SCRIPT_URL" install.sh
  INSTALL_RKE2_TYPE=$ROLE INSTALL_RKE2_METHOD=$method INSTALL_RKE2_VERSION=$RKE2_VERSION \
    INSTALL_RKE2_CHANNEL=$RKE2_CHANNEL INSTALL_RKE2_ARTIFACT_URL=$ARTIFACT_URL \
    retry sh install.sh
}

begin_step 10_download 00_pre
if [[ $DOWNLOAD == true ]]; then
  detect_system
  MACHINE=$(uname -m)
  [[ $MACHINE == x86_64 || $MACHINE == aarch64 ]] || fatal "RKE2 does not run on $MACHINE."
  # Hardened images do not run programs from /tmp or /var.
  work=$ROOT/opt/rke2-download
  mkdir -p "$work"
  cd "$work"
  has_usable_aws || install_aws
  install_network_packages
  install_rke2
  cd /
  rm -rf "$work"
else
  has_usable_aws || fatal "download is false, and the image has no AWS CLI, or one older than 2.22.6 (or 1.36.10)."
fi
has rke2 || fatal "rke2 is not installed. With download: false, the image or preUserdata must supply it."
