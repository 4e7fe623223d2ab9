# shellcheck shell=bash
# Calls to AWS. An answer is a success, "absent" or "the condition failed"; anything else is asked again.
export AWS_REGION=$REGION AWS_DEFAULT_REGION=$REGION AWS_PAGER='' AWS_MAX_ATTEMPTS=1

# call RIGHT ARGUMENT...: leaves the CLI's output in ANSWER. Fails only for "absent" and a failed condition.
call() {
  local right=$1 denials=0 error
  shift
  until ANSWER=$(aws --output text --cli-connect-timeout 10 --cli-read-timeout 60 "$@" 2>"$PROGRESS/$STEP.error"); do
    error=$(tr '\n' ' ' <"$PROGRESS/$STEP.error")
    case $error in
    *'(NoSuchKey)'* | *'(404)'* | *'(PreconditionFailed)'*) return 1 ;;
    *'(AccessDenied'* | *'(403)'* | *'(UnauthorizedOperation)'*)
      # A new policy takes some seconds to reach every endpoint.
      denials=$((denials + 1))
      ((denials < 6)) || fatal "This node's role lacks $right. Give it the rights of rke2NodePolicies(). $error"
      pause "AWS denies $right."
      ;;
    *) pause "$right failed. $error" ;;
    esac
  done
}

# get_object BUCKET KEY FILE: leaves the ETag in ANSWER. S3 admits that a key is absent only to those who may list.
get_object() {
  call "s3:GetObject on $1/$2, or s3:ListBucket on $1" s3api get-object --bucket "$1" --key "$2" --query ETag "$3"
}

# put_object BUCKET KEY FILE [OPTION...]
put_object() {
  call "s3:PutObject on $1/$2" s3api put-object --bucket "$1" --key "$2" --body "$3" "${@:4}"
}

# find_instances QUERY FILTER...: filters, unlike --instance-ids, do not fail on an id that EC2 has forgotten.
find_instances() {
  call ec2:DescribeInstances ec2 describe-instances --query "Reservations[].Instances[]$1" --filters "${@:2}" ||
    fatal "EC2 did not list the instances."
}

# Leaves in ANSWER those of the comma-separated ids that EC2 itself calls terminated.
find_terminated() {
  find_instances .InstanceId "Name=instance-id,Values=$1" Name=instance-state-name,Values=terminated
}
