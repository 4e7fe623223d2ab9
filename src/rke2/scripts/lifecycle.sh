# shellcheck shell=bash
# Takes nodes out of the cluster while Auto Scaling's lifecycle hook holds their instances. Servers load it from the
# bucket. Every server runs it each minute and keeps nothing between runs, so any of them carries on for another.
HOOK=rke2-leave
REMOVE=etcd.rke2.cattle.io/remove
# On the namespace kube-system. It names the one server whose turn it is to leave.
TURN=rke2-leaving-server
declare -gA NODE_OF HEALTH_OF INSTANCE_AT ADDRESS_OF

etcd_annotation() { printf '{.metadata.annotations.etcd\\.rke2\\.cattle\\.io/%s}' "$1"; }
condition() { printf '{.status.conditions[?(@.type=="%s")].status}' "$1"; }

# Reads the running servers from EC2, and the Nodes. NODE_OF and HEALTH_OF go by instance id.
survey() {
  local nodes name id provider address is_server ready voter remove removed member version
  NODE_OF=() HEALTH_OF=() INSTANCE_AT=() ADDRESS_OF=() KNOWN_MEMBERS=' ' OLDEST_VERSION=''
  find_instances '.[InstanceId,PrivateIpAddress]' "Name=tag:aws:autoscaling:groupName,Values=$SERVER_GROUP" \
    Name=instance-state-name,Values=running
  while read -r id address; do
    [[ -z $address ]] || INSTANCE_AT[$address]=$id ADDRESS_OF[$id]=$address
  done <<<"$ANSWER"
  nodes=$(kube get nodes -o "jsonpath={range .items[*]}{.metadata.name}|{.metadata.labels.rke2-instance-id}|{.spec.providerID}|\
{.status.addresses[?(@.type==\"InternalIP\")].address}|{.metadata.labels.node-role\\.kubernetes\\.io/etcd}|\
$(condition Ready)|$(condition EtcdIsVoter)|$(etcd_annotation remove)|$(etcd_annotation removed-node-name)|\
$(etcd_annotation node-name)|{.status.nodeInfo.kubeletVersion}{\"\\n\"}{end}")
  while IFS='|' read -r name id provider address is_server ready voter remove removed member version; do
    # Nodes that the Terraform module launched have no label.
    [[ -n $id || $provider != aws:* ]] || id=${provider##*/}
    [[ -n $id || -z $address ]] || id=${INSTANCE_AT[${address%% *}]:-}
    id=${id:-node/$name}
    NODE_OF[$id]=$name
    [[ $is_server == true ]] || continue
    KNOWN_MEMBERS+="$member "
    if [[ $remove == true ]]; then
      HEALTH_OF[$id]=${removed:+removed}
      HEALTH_OF[$id]=${HEALTH_OF[$id]:-removing}
    elif [[ $voter == False || -z ${ADDRESS_OF[$id]:-} ]]; then
      HEALTH_OF[$id]=down
    elif [[ $ready == True ]]; then
      HEALTH_OF[$id]=healthy
    else
      HEALTH_OF[$id]=unwell
    fi
    if [[ -n ${ADDRESS_OF[$id]:-} && -z $removed ]] && in_version_order "$version" "${OLDEST_VERSION:-$version}"; then
      OLDEST_VERSION=$version
    fi
  done <<<"$nodes"
}

# New agents install no newer release than this.
publish_version() {
  [[ -n $OLDEST_VERSION ]] || return 0
  read_record
  [[ $STATE == ready && $RECORD_GENERATION == "$GENERATION" && $SERVERS_VERSION != "$OLDEST_VERSION" ]] || return 0
  INSTANCE_ID=$OWNER write_record ready "$EPOCH" ",\"version\":\"$OLDEST_VERSION\""
}

# A server that dies between joining etcd and registering leaves a member with no Node, which keeps every other
# server out. RKE2 removes members only through Nodes, so it gets one, with an instance id that no instance has.
remove_members_without_nodes() {
  local rest=$MEMBERS name address pattern='"name":"([^"]+)","peerURLs":\["https://([0-9.]+):(.*)'
  while [[ $rest =~ $pattern ]]; do
    name=${BASH_REMATCH[1]} address=${BASH_REMATCH[2]} rest=${BASH_REMATCH[3]}
    [[ $KNOWN_MEMBERS != *" $name "* && -z ${INSTANCE_AT[$address]:-} ]] || continue
    find_instances .InstanceId "Name=private-ip-address,Values=$address" Name=instance-state-name,Values=pending,running
    [[ -z $ANSWER ]] || continue
    info "Removing the etcd member $name, which has neither a Node nor an instance."
    MEMBERS=''
    kube create --validate=false -f - <<<"{\"apiVersion\":\"v1\",\"kind\":\"Node\",\"metadata\":{\"name\":\"$name\",
      \"labels\":{\"node-role.kubernetes.io/etcd\":\"true\",\"rke2-instance-id\":\"i-0\"},\"annotations\":{\"$REMOVE\":\"true\",
      \"etcd.rke2.cattle.io/node-name\":\"$name\",\"etcd.rke2.cattle.io/node-address\":\"$address\"}}}"
  done
}

# act ACTION COMMAND GROUP INSTANCE [OPTION...]: another server may have been first, so a failure ends nothing.
act() {
  (call "autoscaling:$1" autoscaling "$2" --lifecycle-hook-name "$HOOK" --auto-scaling-group-name "$3" \
    --instance-id "$4" "${@:5}") || true
}

release() {
  info "Letting Auto Scaling terminate $2."
  act CompleteLifecycleAction complete-lifecycle-action "$1" "$2" --lifecycle-action-result CONTINUE
}

# drain TIMEOUT NODE...
drain() {
  kube drain "${@:2}" --timeout "$1" --ignore-daemonsets --delete-emptydir-data --force --skip-wait-for-delete-timeout 60
}

# Whether etcd can spare this member now. If not, it says why.
may_leave() {
  local id others=0 healthy=0 staying=0
  for id in "${!HEALTH_OF[@]}"; do
    [[ $id != "$1" ]] || continue
    if [[ ${HEALTH_OF[$id]} == remov* ]]; then
      info "$1 stays until the Node ${NODE_OF[$id]} is gone."
      return 1
    fi
    others=$((others + 1))
    [[ ${HEALTH_OF[$id]} == healthy ]] || continue
    healthy=$((healthy + 1))
    [[ $IN_SERVICE != *"$id"* ]] || staying=$((staying + 1))
  done
  if ((healthy * 2 <= others)); then
    info "$1 stays, because only $healthy of the other $others servers are healthy."
    return 1
  fi
  # A member that is down keeps its successor out, so it does not wait for one.
  [[ ${HEALTH_OF[$1]:-} != down ]] || return 0
  [[ ${HEALTH_OF[$1]:-} == healthy || ${HEALTH_OF[$1]:-} == unwell ]] && ((staying >= DESIRED)) && [[ -n $MEMBERS ]] && return 0
  info "$1 stays until $DESIRED other servers are healthy and in service. Now $staying are."
  return 1
}

# Sets NEXT: a member that is down, or else the one whose turn it is. This server goes last, since the others may
# run scripts that cannot do this work.
choose_next() {
  local id rank best=0 self
  self=$(metadata instance-id)
  NEXT=''
  for id; do
    case ${HEALTH_OF[$id]:-none}/$id in
    down/*) rank=4 ;;
    none/* | remov*) rank=0 ;;
    */"$TURN_OF") rank=3 ;;
    */"$self") rank=1 ;;
    *) rank=2 ;;
    esac
    ((rank <= best)) || best=$rank NEXT=$id
  done
}

release_servers() {
  local id
  for id; do
    # One with no Node may be a member that has yet to register.
    if [[ ${HEALTH_OF[$id]:-} == removed ]] ||
      [[ -z ${HEALTH_OF[$id]:-} && (-z ${ADDRESS_OF[$id]:-} || -n $MEMBERS && $MEMBERS != *"//${ADDRESS_OF[$id]}:"*) ]]; then
      release "$SERVER_GROUP" "$id"
    else
      act RecordLifecycleActionHeartbeat record-lifecycle-action-heartbeat "$SERVER_GROUP" "$id"
    fi
  done
}

remove_next_server() {
  local turn revision
  turn=$(kube get namespace kube-system -o "jsonpath={.metadata.resourceVersion} {.metadata.annotations.$TURN}")
  read -r revision TURN_OF <<<"$turn"
  choose_next "$@"
  [[ -n $NEXT ]] && may_leave "$NEXT" || return 0
  # A disruption budget must not keep a member in etcd until the hook runs out.
  [[ ${HEALTH_OF[$NEXT]} == down ]] || drain 120s "${NODE_OF[$NEXT]}" || warn "Not every pod has left $NEXT."
  survey
  may_leave "$NEXT" || return 0
  # This fails if any server has taken a turn since the revision was read.
  kube annotate namespace kube-system "$TURN=$NEXT" --overwrite --resource-version "$revision"
  info "Removing ${NODE_OF[$NEXT]} from etcd."
  kube annotate node "${NODE_OF[$NEXT]}" "$REMOVE=true" --overwrite
}

# The hook's timeout ends the wait for a pod that will not go.
release_agents() {
  local group=$1 id nodes=()
  shift
  for id; do
    [[ -z ${NODE_OF[$id]:-} ]] || nodes+=("${NODE_OF[$id]}")
  done
  # All at once, so that no pod moves to a node that is leaving too.
  ((${#nodes[@]} == 0)) || kube cordon "${nodes[@]}"
  for id; do
    if [[ -z ${NODE_OF[$id]:-} ]] || drain 30s "${NODE_OF[$id]}"; then release "$group" "$id"; fi
  done
}

tend_cluster() {
  local groups line group desired in_service leaving ids
  # The supervisor answers this without a password on loopback. It stays empty on a server that is no member.
  MEMBERS=''
  [[ -n ${API_HOST:-} ]] || MEMBERS=$(curl -fsk --noproxy '*' --max-time 10 https://127.0.0.1:9345/db/info) || true
  survey
  publish_version
  remove_members_without_nodes
  call autoscaling:DescribeAutoScalingGroups autoscaling describe-auto-scaling-groups \
    --filters "Name=tag-key,Values=kubernetes.io/cluster/$CLUSTER_NAME" --query \
    "AutoScalingGroups[?Instances[?LifecycleState=='Terminating:Wait']].[AutoScalingGroupName, DesiredCapacity,
      join(',', ['-', Instances[?LifecycleState=='InService'].InstanceId][]),
      join(' ', Instances[?LifecycleState=='Terminating:Wait'].InstanceId)]"
  mapfile -t groups <<<"$ANSWER"
  for line in "${groups[@]}"; do
    read -r group desired in_service leaving <<<"$line"
    read -ra ids <<<"$leaving"
    if [[ $group == "$SERVER_GROUP" ]]; then
      DESIRED=$desired IN_SERVICE=$in_service
      release_servers "${ids[@]}"
      remove_next_server "${ids[@]}"
    elif [[ -n $group ]]; then
      release_agents "$group" "${ids[@]}"
    fi
  done
}
