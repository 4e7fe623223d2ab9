import { json, type Reply } from "../http.js";
import { arn, AwsError, type Scope } from "./call.js";

/** One of the images that moto has in every region. */
export const IMAGE_ID = "ami-12c6146b";

const EKS_IMAGE = String.raw`eks/optimized-ami/(\d\.\d+)/(amazon-linux-2(-gpu|-arm64)?|amazon-linux-2023/(x86_64|arm64)/(standard|nvidia|neuron))/[\w.-]+`;
const BOTTLEROCKET = String.raw`bottlerocket/aws-k8s-\d\.\d+(-nvidia)?(-fips)?/(x86_64|arm64)/[\w.-]+`;
const WINDOWS = String.raw`ami-windows-latest/Windows_Server-\d{4}-English-(Core|Full)-EKS_Optimized-(\d\.\d+)`;

/** Each pattern under /aws/service/, with its value. A misspelt path finds nothing, as in AWS. */
const PARAMETERS: [pattern: string, value: string][] = [
  [`${EKS_IMAGE}/release_version`, "$1.0-20260101"],
  [`${EKS_IMAGE}/image_id`, IMAGE_ID],
  [`${BOTTLEROCKET}/image_version`, "1.52.0-b7ac6e1a"],
  [`${BOTTLEROCKET}/image_id`, IMAGE_ID],
  [`${WINDOWS}/image_id`, IMAGE_ID],
  [WINDOWS, `{"image_id":"${IMAGE_ID}","release_version":"$2-2026.01.01"}`],
  ["canonical/ubuntu/.+/ami-id", IMAGE_ID],
  [String.raw`ami-amazon-linux-latest/[\w.-]+`, IMAGE_ID],
  ["suse/.+/latest", IMAGE_ID],
];

export function publicParameter(scope: Scope, name: string): Reply {
  for (const [pattern, value] of PARAMETERS) {
    const expression = new RegExp(`^/aws/service/${pattern}$`);
    if (!expression.test(name)) continue;
    const ARN = arn("ssm", { ...scope, account: "" }, `parameter${name}`);
    return json({
      Parameter: { Name: name, Value: name.replace(expression, value), Type: "String", Version: 1, ARN },
    });
  }
  throw new AwsError("ParameterNotFound", `The sandbox knows no public parameter ${name}.`);
}
