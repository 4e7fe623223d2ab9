import { actions } from "../../aws/actions.js";
import { allow, type IamStatement } from "../../aws/statements.js";

const service = (names: string): string[] => actions("globalaccelerator", names);

const CHANGE = `AddEndpoints CreateEndpointGroup CreateListener DeleteAccelerator DeleteEndpointGroup DeleteListener
  DescribeAccelerator DescribeEndpointGroup DescribeListener RemoveEndpoints UpdateAccelerator UpdateEndpointGroup
  UpdateListener`;

/** What the load balancer controller needs for its GlobalAccelerator objects. */
export function globalAcceleratorStatements(partition: string): IamStatement[] {
  const accelerators = `arn:${partition}:globalaccelerator::*:accelerator/*`;
  const tagged = (by: "Request" | "Resource"): Required<IamStatement>["Condition"] => ({
    Null: { [`aws:${by}Tag/elbv2.k8s.aws/cluster`]: "false" },
    StringEquals: { [`aws:${by}Tag/aga.k8s.aws/resource`]: "GlobalAccelerator" },
  });
  const own = tagged("Resource");
  const lists = service("ListAccelerators ListEndpointGroups ListListeners ListTagsForResource");
  return [
    allow("ServiceRole", "iam:CreateServiceLinkedRole", "*", {
      StringEquals: { "iam:AWSServiceName": "globalaccelerator.amazonaws.com" },
    }),
    allow("Read", [...lists, "ec2:DescribeRegions", "tag:GetResources"], "*"),
    allow("Create", service("CreateAccelerator"), "*", tagged("Request")),
    allow("TagNew", service("TagResource"), accelerators, tagged("Request")),
    allow("ChangeOwn", service(CHANGE), accelerators, own),
    allow("RetagOwn", service("TagResource UntagResource"), accelerators, {
      ...own,
      Null: { ...own.Null, "aws:RequestTag/elbv2.k8s.aws/cluster": "true" },
    }),
  ];
}
