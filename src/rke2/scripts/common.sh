# shellcheck shell=bash disable=SC2034
# What every node script needs: the settings, logging, waiting, and the instance's identity.
set -euo pipefail

# Empty on a node. Tests point it at a temporary directory.
ROOT=${RKE2_BOOTSTRAP_ROOT:-}
HERE=$ROOT/etc/rke2-bootstrap
CONFIG=$ROOT/etc/rancher/rke2
PROGRESS=$ROOT/var/lib/rke2-bootstrap
WAITED=0

# Each line is NAME=value. It is read and never evaluated, so a value may hold any character.
while IFS= read -r line; do
  [[ -z $line ]] || printf -v "${line%%=*}" %s "${line#*=}"
done <"$HERE/settings"

export PATH=$ROOT/usr/local/bin:$ROOT/opt/rke2/bin:$PATH:$ROOT$DATA_DIR/bin
if [[ -n $PROXY_URL ]]; then
  export http_proxy=$PROXY_URL https_proxy=$PROXY_URL no_proxy=$PROXY_EXCEPTIONS
  export HTTP_PROXY=$PROXY_URL HTTPS_PROXY=$PROXY_URL NO_PROXY=$PROXY_EXCEPTIONS
fi
if [[ -f $HERE/ca.pem ]]; then
  # The AWS CLI has its own bundle, and would not trust the private CA.
  for bundle in ssl/certs/ca-certificates.crt ssl/ca-bundle.pem pki/tls/certs/ca-bundle.crt; do
    [[ ! -f $ROOT/etc/$bundle ]] || export AWS_CA_BUNDLE=$ROOT/etc/$bundle
  done
fi

timestamp() { date -u +%FT%TZ; }
info() { echo "$(timestamp) [INFO] $*"; }
warn() { echo "$(timestamp) [WARN] $*" >&2; }
fatal() {
  echo "$(timestamp) [ERROR] $*" >&2
  exit 1
}
has() { command -v "$1" >/dev/null; }

# cloud-init runs the next script even when one fails, so each step checks the one before it.
begin_step() {
  STEP=$1
  [[ -z ${2:-} || -f $PROGRESS/$2.done ]] || fatal "$STEP does not run, because $2 did not finish."
  mkdir -p "$PROGRESS"
  info "Beginning $STEP"
  trap end_step EXIT
}

end_step() {
  local status=$?
  if ((status != 0)); then
    # Auto Scaling replaces an instance that stops, and this needs neither a permission nor the AWS CLI.
    # The delay keeps a fault that every node has from churning instances.
    [[ -f $PROGRESS/keep ]] || shutdown -P "+$(((TIMEOUT_SECONDS - WAITED) / 60 + 1))"
    fatal "$STEP failed with status $status."
  fi
  touch "$PROGRESS/$STEP.done"
  info "Finished $STEP"
}

# Says what the node waits for. All the waits of one script share the timeout.
pause() {
  ((WAITED < TIMEOUT_SECONDS)) || fatal "Gave up after waiting $WAITED seconds. $*"
  info "Waiting: $*" >&2
  sleep 10
  WAITED=$((WAITED + 10))
}

retry() {
  until "$@"; do pause "This failed: $*"; done
}

metadata() {
  local address=${AWS_EC2_METADATA_SERVICE_ENDPOINT:-http://169.254.169.254} session
  local ask=(curl -fsS --noproxy '*' --max-time 5)
  session=$("${ask[@]}" -X PUT -H 'X-aws-ec2-metadata-token-ttl-seconds: 60' "${address%/}/latest/api/token") &&
    "${ask[@]}" -H "X-aws-ec2-metadata-token: $session" "${address%/}/latest/meta-data/$1"
}

os_field() { sed -n "s/^$1=//p" "$ROOT/etc/os-release" | tr -d "\"'"; }

detect_system() {
  case " $(os_field ID) $(os_field ID_LIKE) " in
  *" amzn "*) FAMILY=amazon ;;
  *" rhel "* | *" centos "* | *" ol "*) FAMILY=rhel ;;
  *" ubuntu "* | *" debian "*) FAMILY=debian ;;
  *suse* | *" sles "*) FAMILY=suse ;;
  *) fatal "Unknown system: $(os_field ID) $(os_field VERSION_ID). Use a RHEL-like, Ubuntu, Amazon Linux or SUSE image, or one that holds RKE2, the AWS CLI and your CA, with download: false." ;;
  esac
}

rke2_minor() {
  [[ $(rke2 --version) =~ v[0-9]+\.[0-9]+ ]] || fatal "rke2 --version names no version."
  MINOR=${BASH_REMATCH[0]}
}

in_version_order() { printf '%s\n' "$@" | sort -CV; }

# Runs preUserdata or postUserdata, with bash unless it names an interpreter.
run_user_script() {
  [[ -f $HERE/$1 ]] || return 0
  local script=("$HERE/$1")
  [[ $(head -c 2 "$HERE/$1") == '#!' ]] || script=(bash "$HERE/$1")
  export -f info timestamp
  TYPE=$ROLE CCM=$EXTERNAL_CLOUD "${script[@]}" || fatal "$1 ended with status $?."
}
