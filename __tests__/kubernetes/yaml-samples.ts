const SCALARS = `y Y yes Yes YES yEs n N no NO on On OFF oFF true True TRUE tRUE false ~ null Null NULL nULL
  0 -0 +12 007 0644 -0644 0o17 0O17 08 0899 0x1F 0X1f -0x1F 0xZ 0b101 -0b101 1_000 1__0_ _1 0_7
  1.10 1. .5 .5_0 -.5 1e3 1E+3 1e 1.2.3 1_0.5 1e999 12e03 99999999999999999999 1:30 22:22 1:30.5
  2001-12-14 2001-12-14T21:59:43Z = + 500m 4Gi "yes" '007' \${x} $\${x} a%{x}`;

/** YAML on which the versions of the standard, and the parsers, disagree. */
export const TRICKY_YAML = `scalars:
${SCALARS.split(/\s+/)
  .map((text) => `  - ${text}\n`)
  .join("")}
tagged: [!!str 007, !!str yes, !!int "12", !!float 1, !!bool "yes", !!binary aGk=, !custom 12]
empty:
keys: { on: 1, n: 2, 0x10: 3, 1.5: 4, "yes": 5, __proto__: 6, constructor: 7, "<<": 8 }
twice: 1
twice: 2
base: &base { a: 1, b: 1, deep: { p: 1 } }
other: &other { a: 2, c: 2 }
merged:
  <<: [*base, *other]
  b: 3
  deep: { q: 1 }
mergedLast:
  a: 0
  <<: *base
again: &base later
alias: *base
literal: |
  echo "\${HOME}" %{x} \\n
  # no comment
folded: >-
  one
  two

  three
escapes: "tab\\t \\u00e9 \\x41"
flow: [
  a, b,
]
`;
