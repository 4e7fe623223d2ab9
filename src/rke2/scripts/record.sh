# shellcheck shell=bash
# Reading the election record, whose format docs/rke2.md describes.
RECORD_KEY=election.json
RECORD_FORMAT=1

record_field() {
  local pattern="\"$1\"[[:space:]]*:[[:space:]]*\"?($2)\"?[[:space:]]*[,}]"
  [[ $(<"$PROGRESS/record") =~ $pattern ]] ||
    fatal "s3://$BUCKET/$RECORD_KEY has no valid \"$1\". Put back a good copy, or delete it if the cluster is running."
  echo "${BASH_REMATCH[1]}"
}

# Sets STATE to absent, initializing or ready, with the record's other fields.
read_record() {
  local format number='0|[1-9][0-9]{0,8}'
  STATE=absent OWNER='' EPOCH=0 RECORD_GENERATION=-1 ETAG=''
  get_object "$BUCKET" "$RECORD_KEY" "$PROGRESS/record" || return 0
  ETAG=$ANSWER
  format=$(record_field format "$number")
  ((format == RECORD_FORMAT)) ||
    fatal "s3://$BUCKET/$RECORD_KEY has format $format, and this node reads format $RECORD_FORMAT. Update cdktf-aws-clusters, apply, and replace this node."
  STATE=$(record_field state 'initializing|ready')
  OWNER=$(record_field owner 'i-[0-9a-f]+')
  EPOCH=$(record_field epoch "$number")
  RECORD_GENERATION=$(record_field generation "$number")
}

# No certificate can be checked yet, and nothing secret is sent.
cluster_answers() { curl -fsk --noproxy '*' --max-time 5 -o /dev/null "https://$SERVER_HOST:9345/ping"; }

# An agent that met an unfinished cluster would keep its CA, even if another server then took over.
wait_for_cluster() {
  while :; do
    if cluster_answers; then
      # Read after the ping: a founder writes the record first, so "absent" means a cluster that has none.
      read_record
      [[ $STATE == initializing ]] || return 0
    fi
    pause "No finished cluster answers at $SERVER_HOST:9345."
  done
}
