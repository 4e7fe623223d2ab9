import fc from "fast-check";

const PIECES = [
  ..."$%{}\"'\\`~#&-1 \n\r\t\u0001é😀",
  ..."${ %{ $${ %%{ $$ %% ${var.x} %{if} ${~ ~} \\n \\u0041 // /* <<EOT __proto__ constructor null true 1e5 a.b/c:d".split(
    " ",
  ),
];

/** Text made of what Terraform, JSON, YAML and shells give a meaning to. It is in NFC, as Terraform keeps text. */
export const hostileText = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 8 })
  .map((pieces) => pieces.join(""));
