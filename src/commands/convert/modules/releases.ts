// A Helm release's settings, as `helm_release` and eks-blueprints-addons both take them.
import { Refusal } from "../refusal.js";
import {
  embedded,
  fromPlain,
  holesIn,
  isEmpty,
  isNull,
  list,
  map,
  plainOf,
  scalar,
  type Value,
  valueAt,
  withValueAt,
} from "../values/value.js";
import { decodedYaml } from "../values/yaml.js";
import type { Instance } from "./converter.js";
import { Inputs, knownData, knownItems, unknownValue } from "./inputs.js";

/** The folder of the project that holds the HCL and its files. */
export const HCL_FOLDER = "hcl";

/** The path by which synth reads the copy of one of the configuration's files. */
export function projectPath(file: string): Value {
  return { ...scalar(`${HCL_FOLDER}/${file}`), pathOf: file };
}

/** Turns `values`, `set` and the login into the props of a chart. */
export function rewriteRelease(release: Inputs, instance: Instance): void {
  const { label } = release;
  release.requireDefaults({ devel: false, pass_credentials: false });
  const documents = knownItems(`${label}values`, release.take("values")).filter((each) => !isEmpty(each));
  const decoded = documents.map((document) => {
    const data = decodedYaml(document);
    if (data?.kind === "map") return data;
    throw holesIn(document).length > 0
      ? unknownValue(`${label}values`, document)
      : new Refusal(`${label}values is not one YAML map.`);
  });
  const areFiles = documents.length > 0 && documents.every(({ file }) => file !== undefined);
  if (areFiles) release.set("values_file", list(documents.map(({ file = "" }) => projectPath(file))));
  let values = (areFiles ? [] : decoded).reduce<Value>(mergedDeeply, map([]));
  for (const key of ["set", "set_list"]) {
    for (const item of knownItems(label + key, release.take(key))) {
      const setting = new Inputs(`${label}${key}.`, item);
      const path = pathIn(String(knownData(`${label}${key}.name`, setting.get("name") ?? scalar(""))));
      if (areFiles && path.some((step) => typeof step === "number"))
        throw new Refusal(`${label}${key} changes an item of a list that a file may hold.`);
      values = withValueAt(values, path, typed(setting, instance)) ?? values;
    }
  }
  release.set("values", values);
  const secrets = knownItems(`${label}set_sensitive`, release.take("set_sensitive")).map((item) => ({
    key: String(knownData(`${label}set_sensitive.name`, valueAt(item, "name") ?? scalar(""))),
    value: valueAt(item, "value") ?? scalar(null),
  }));
  release.set("set_sensitive", map(secrets));
  rewriteLogin(release);
}

export function mergedDeeply(under: Value | undefined, over: Value): Value {
  if (under?.kind !== "map" || over.kind !== "map" || isEmpty(under)) return over;
  const entries = over.entries.map((entry) => ({
    ...entry,
    value: mergedDeeply(valueAt(under, entry.key), entry.value),
  }));
  return map([...under.entries, ...entries]);
}

/** `a.b\.c[0]` is `["a", "b.c", 0]`. */
function pathIn(name: string): (string | number)[] {
  return [...name.matchAll(/\[(\d{1,3})\]|(?:\\.|[^.[\\])+/g)].map(([key, index]) =>
    index === undefined ? key.replace(/\\(.)/g, "$1") : Number(index),
  );
}

/** Helm reads a value of `set` as a boolean, a whole number or a list where it can. */
function typed(setting: Inputs, instance: Instance): Value {
  const value = setting.get("value") ?? scalar("");
  const type = plainOf(setting.get("type"));
  if (value.kind === "list" || type === "literal") return value;
  if (type !== "string") instance.fix(value);
  const plain = plainOf(value);
  if (plain === undefined) return value;
  const read = (piece: string): unknown => {
    if (/(?<!\\),/.test(piece))
      throw new Refusal(`${setting.label}value has a comma, at which Helm starts another setting.`);
    const isTyped = type !== "string" && /^(true|false|null|0|-?[1-9]\d{0,14})$/i.test(piece);
    return isTyped ? JSON.parse(piece.toLowerCase()) : piece.replace(/\\(.)/g, "$1");
  };
  const items = /^\{(.*)\}$/s.exec(String(plain))?.[1];
  const result = items === undefined ? read(String(plain)) : items.split(/(?<!\\),/).map(read);
  return result === plain ? value : fromPlain(result);
}

/** The library logs in to ECR Public by itself, and keeps the token out of the state. */
function rewriteLogin(release: Inputs): void {
  const [username, password] = [release.take("repository_username"), release.take("repository_password")];
  const repository = plainOf(release.get("repository"));
  if (!username || !password || isNull(password)) {
    if (/\.ecr\.|public\.ecr\.aws/.test(String(repository)) && !release.has("repository_login"))
      release.setDefault("repository_login", "anonymous");
  } else if (
    password.kind !== "opaque" ||
    !/^(data|ephemeral)\.aws_ecr(public)?_authorization_token\./.test(password.source)
  ) {
    release.set(
      "repository_login",
      fromPlain({ username: embedded(username), password: embedded(password) }),
    );
  }
}
