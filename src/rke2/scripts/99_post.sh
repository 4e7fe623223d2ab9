#!/bin/bash
# Runs postUserdata, with kubectl ready on a server.
# shellcheck source=common.sh
source "${RKE2_BOOTSTRAP_ROOT:-}/etc/rke2-bootstrap/common.sh"

begin_step 99_post 20_rke2
# The node is in the cluster, whatever becomes of the user's script.
touch "$PROGRESS/keep"
[[ $ROLE == agent ]] || export KUBECONFIG=$CONFIG/rke2.yaml
run_user_script postUserdata
