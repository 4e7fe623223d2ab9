// How Terraform writes strings, and the instance keys in an address.

export const INSTANCE_KEY = /\[(?:\d+|"(?:[^"\\]|\\.)*")\]/g;

/** An address as the configuration has it: `module.a["x"].aws_vpc.this[0]` gives `module.a.aws_vpc.this`. */
export function withoutKeys(address: string): string {
  return address.replace(INSTANCE_KEY, "");
}

/** A string or a number in HCL, which doubles the first character of `${` and `%{`. */
export function hclLiteral(value: string | number): string {
  return JSON.stringify(value).replace(/([$%])\{/g, "$1$1{");
}
