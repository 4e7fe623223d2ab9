/** Undefined for the isolated and sovereign partitions, whose regions' names have a further part. */
export function partitionOf(region: string): "aws" | "aws-cn" | "aws-us-gov" | undefined {
  if (region.startsWith("cn-")) return "aws-cn";
  if (region.startsWith("us-gov-")) return "aws-us-gov";
  return /^[a-z]{2}-[a-z]+-\d+$/.test(region) ? "aws" : undefined;
}
