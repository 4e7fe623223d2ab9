import { DataAwsAmi } from "@cdktf/provider-aws/lib/data-aws-ami/index.js";
import { DataAwsSsmParameter } from "@cdktf/provider-aws/lib/data-aws-ssm-parameter/index.js";
import { ARM_INSTANCE_TYPE } from "../aws/instance-types.js";
import type { AwsSite } from "../aws/site.js";
import { tf } from "../terraform/expressions/expression.js";
import { atPlan } from "../terraform/problem.js";
import { isToken } from "../terraform/expressions/tokens.js";
import type { Rke2NodeProps } from "./node-props.js";

interface Image {
  readonly id: string;
  readonly rootDevice: string;
}

export function findImage(site: AwsSite, props: Rke2NodeProps, instanceType: string): Image {
  const architecture = architectureOf(instanceType);
  const deviceName = props.blockDeviceMappings?.deviceName;
  if (props.ami === undefined) {
    const name = `/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-${architecture}`;
    const { value } = site.data(DataAwsSsmParameter, "ami", { name });
    return { id: tf`nonsensitive(${value})`.asString, rootDevice: deviceName ?? "/dev/xvda" };
  }
  if (deviceName !== undefined) return { id: props.ami, rootDevice: deviceName };
  const filter = [{ name: "image-id", values: [props.ami] }];
  const ami = site.data(DataAwsAmi, "ami", { filter, includeDeprecated: true });
  const cause = "is for another architecture than instanceType.";
  site.check([atPlan(tf`${ami.architecture} == ${architecture}`, "ami", cause, "Change one of them.")]);
  return { id: props.ami, rootDevice: ami.rootDeviceName };
}

function architectureOf(instanceType: string): string {
  if (!isToken(instanceType)) return ARM_INSTANCE_TYPE.test(instanceType) ? "arm64" : "x86_64";
  return tf`can(regex(${ARM_INSTANCE_TYPE.source}, ${instanceType})) ? "arm64" : "x86_64"`.asString;
}
