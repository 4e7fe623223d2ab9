# shellcheck shell=bash disable=SC2034
# Calls to AWS. An answer is a success, "absent" or "the condition failed"; anything else is asked again.
export AWS_REGION=$REGION AWS_DEFAULT_REGION=$REGION AWS_PAGER='' AWS_MAX_ATTEMPTS=1

# call PERMISSION ARGUMENT...: leaves the CLI's output in ANSWER. Fails only for "absent" and a failed condition.
call() {
  local permission=$1 denials=0 error
  shift
  until ANSWER=$(aws --output text --cli-connect-timeout 10 --cli-read-timeout 60 "$@" 2>"$PROGRESS/$STEP.error"); do
    error=$(tr '\n' ' ' <"$PROGRESS/$STEP.error")
    case $error in
    *'(NoSuchKey)'* | *'(404)'* | *'(PreconditionFailed)'*) return 1 ;;
    *'(AccessDenied'* | *'(403)'* | *'(UnauthorizedOperation)'*)
      # A new policy takes some seconds to reach every endpoint.
      denials=$((denials + 1))
      ((denials < 6)) || fatal "This node's role lacks $permission. Give it the permissions of rke2NodePolicies(). $error"
      pause "AWS denies $permission."
      ;;
    *) pause "$permission failed. $error" ;;
    esac
  done
}

# get_object BUCKET KEY FILE: leaves the ETag in ANSWER. S3 admits that a key is absent only to those who may list.
get_object() {
  call "s3:GetObject on $1/$2, or s3:ListBucket on $1" s3api get-object --bucket "$1" --key "$2" --query ETag "$3"
}
