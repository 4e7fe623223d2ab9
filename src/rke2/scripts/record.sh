# shellcheck shell=bash disable=SC2034
# Reading the election record, whose format docs/rke2.md describes.
RECORD_KEY=election.json
RECORD_FORMAT=1

record_field() {
  local pattern="\"$1\"[[:space:]]*:[[:space:]]*\"?($2)\"?[[:space:]]*[,}]"
  [[ $(<"$PROGRESS/$STEP.record") =~ $pattern ]] ||
    fatal "s3://$BUCKET/$RECORD_KEY has no valid \"$1\". Put back a good copy, or delete it if the cluster is running."
  echo "${BASH_REMATCH[1]}"
}

# Sets STATE to absent, initializing or ready, with the record's other fields.
read_record() {
  local format number='0|[1-9][0-9]{0,8}'
  STATE=absent OWNER='' EPOCH=0 RECORD_GENERATION=-1 ETAG='' SERVERS_VERSION=''
  get_object "$BUCKET" "$RECORD_KEY" "$PROGRESS/$STEP.record" || return 0
  ETAG=$ANSWER
  format=$(record_field format "$number")
  ((format == RECORD_FORMAT)) ||
    fatal "s3://$BUCKET/$RECORD_KEY has format $format, and this node reads format $RECORD_FORMAT. Update cdktf-aws-clusters, apply, and replace this node."
  STATE=$(record_field state 'initializing|ready')
  OWNER=$(record_field owner 'i-[0-9a-f]+')
  EPOCH=$(record_field epoch "$number")
  RECORD_GENERATION=$(record_field generation "$number")
  [[ ! $(<"$PROGRESS/$STEP.record") =~ \"(v1\.[0-9a-z.+-]+)\" ]] || SERVERS_VERSION=${BASH_REMATCH[1]}
}

# No certificate can be checked yet, and nothing secret is sent.
cluster_answers() { curl -fsk --noproxy '*' --max-time 5 -o /dev/null "https://$SERVER_HOST:9345/ping"; }
