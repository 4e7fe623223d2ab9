import { closest, distance } from "fastest-levenshtein";
import { casesOf, fieldOf, isObjectShape, type ObjectShape, type Shapes } from "./shape.js";

/** The candidate that a misspelt word most likely stands for, if any is near. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0 || word.length > 200) return undefined;
  const lower = candidates.map((candidate) => candidate.toLowerCase());
  const best = closest(word.toLowerCase(), lower);
  const near = distance(word.toLowerCase(), best) <= Math.max(2, Math.floor(word.length / 4));
  return near ? candidates[lower.indexOf(best)] : undefined;
}

/** The prop that an unknown key stands for: a misspelling, or a name of the Terraform modules. */
export function meantProp(key: string, shape: ObjectShape, shapes: Shapes): string | undefined {
  const exact = propFor(key, shape, shapes);
  if (exact !== undefined) return exact;
  const paths = pathsOf(shape, shapes);
  const guess = nearest(camelCase(key), [...paths.keys()]);
  return guess === undefined ? undefined : paths.get(guess);
}

/** The prop for an input of the Terraform modules, such as `iamRole.name` for `iam_role_name`. */
export function propFor(input: string, shape: ObjectShape, shapes: Shapes): string | undefined {
  const camel = camelCase(input);
  // Version 20 of the EKS module had "cluster_" before many names.
  const spellings = [camel, dropPrefix(camel, "cluster")].filter((name) => name !== undefined);
  const paths = pathsOf(shape, shapes);
  return spellings.map((name) => paths.get(name)).find((path) => path !== undefined);
}

/** Every flat name that leads to a prop of this shape, or to an option folded into one. */
function pathsOf(shape: ObjectShape, shapes: Shapes): Map<string, string> {
  const paths = new Map<string, string>();
  for (const [name, field] of Object.entries(shape.fields)) {
    for (const options of casesOf(field.shape, shapes).filter(isObjectShape)) {
      for (const [option, { upstream = [] }] of Object.entries(options.fields)) {
        for (const flat of [name + capitalize(option), ...upstream.map(camelCase)])
          paths.set(flat, `${name}.${option}`);
        for (const flat of upstream) paths.set(name + capitalize(camelCase(flat)), `${name}.${option}`);
      }
      if (!fieldOf(options, "existing")) continue;
      for (const suffix of ["Arn", "Id"]) paths.set(name + suffix, `${name}.existing`);
    }
    paths.set(`create${capitalize(name)}`, name);
  }
  for (const [name, { upstream = [] }] of Object.entries(shape.fields)) {
    for (const flat of upstream) paths.set(camelCase(flat), name);
  }
  for (const name of Object.keys(shape.fields)) paths.set(name, name);
  return paths;
}

export function camelCase(name: string): string {
  return name.replace(/[_-]+([a-z0-9])/g, (_, letter: string) => letter.toUpperCase());
}

function capitalize(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

function dropPrefix(name: string, prefix: string): string | undefined {
  if (!name.startsWith(prefix)) return undefined;
  return name.charAt(prefix.length).toLowerCase() + name.slice(prefix.length + 1);
}

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}
