#!/bin/bash
# Trusts the private CA, then runs preUserdata.
# shellcheck source=common.sh
source "${RKE2_BOOTSTRAP_ROOT:-}/etc/rke2-bootstrap/common.sh"

trust_private_ca() {
  local anchors update=update-ca-certificates
  detect_system
  case $FAMILY in
  debian) anchors=usr/local/share/ca-certificates ;;
  suse) anchors=etc/pki/trust/anchors ;;
  *) anchors=etc/pki/ca-trust/source/anchors update=update-ca-trust ;;
  esac
  install -D -m 644 "$HERE/ca.pem" "$ROOT/$anchors/rke2-bootstrap.crt"
  "$update"
}

begin_step 00_pre
[[ ! -f $HERE/ca.pem ]] || trust_private_ca
run_user_script preUserdata
