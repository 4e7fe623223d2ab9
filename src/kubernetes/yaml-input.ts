// YAML that a prop holds or names, with each error reported under that prop.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Construct } from "constructs";
import { isPlainObject, isToken } from "../terraform/expressions/tokens.js";
import { error, propPath } from "../terraform/problem.js";
import { report } from "../terraform/synth/report.js";
import { mergeValues, type Values } from "./chart-options.js";
import { yamlDocuments, YamlError } from "./yaml-documents.js";

/** A document that is a map. */
export interface SourcedMap {
  readonly data: Values;
  /** The prop that it came from, with its file and line, for messages. */
  readonly prop: string;
}

/** The items of a prop that takes one or a list, each with its own path. */
export function oneOrMore<T>(prop: string, given: T | readonly T[] | undefined): [prop: string, item: T][] {
  if (given === undefined) return [];
  if (!Array.isArray(given)) return [[prop, given as T]];
  return given.map((item: T, index) => [propPath(prop, index), item]);
}

export function mapsInText(scope: Construct, prop: string, text: string, file?: string): SourcedMap[] {
  const place = (line: number): string => `${prop} (${file ? `${file}, ` : ""}line ${line})`;
  try {
    return yamlDocuments(text).flatMap(({ data, line }) => {
      if (isPlainObject(data)) return [{ data, prop: place(line) }];
      const [cause, fix] = isToken(data)
        ? ["is a token, but synth has to read it.", "Give the text itself. Strings inside it may be tokens."]
        : [
            "is not a map.",
            'Give YAML with keys and values, and "---" between documents. A path goes in the prop for files.',
          ];
      report(scope, [error(place(line), cause, fix)]);
      return [];
    });
  } catch (thrown) {
    if (!(thrown instanceof YamlError)) throw thrown;
    const cause = `${file ? `names ${file}, which ` : ""}is not valid YAML at ${thrown.message}.`;
    report(scope, [error(prop, cause, "Correct it.")]);
    return [];
  }
}

export function mapsInFiles(
  scope: Construct,
  name: string,
  paths?: string | readonly string[],
): SourcedMap[] {
  return oneOrMore(name, paths).flatMap(([prop, path]) => {
    const text = readText(scope, prop, path);
    return text === undefined ? [] : mapsInText(scope, prop, text, path);
  });
}

/** The same props, with the documents of `valuesFile` merged under `values`, as `helm -f` merges them. */
export function withValuesFile<Props extends { values?: Values; valuesFile?: string | readonly string[] }>(
  scope: Construct,
  props: Props,
): Props {
  if (props.valuesFile === undefined) return props;
  const layers = mapsInFiles(scope, "valuesFile", props.valuesFile).map(({ data }) => data);
  return { ...props, values: mergeValues(...layers, props.values) };
}

function readText(scope: Construct, prop: string, path: string): string | undefined {
  if (isToken(path)) {
    report(scope, [error(prop, "is a token, but synth reads the file.", "Give the path itself.")]);
    return undefined;
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (thrown) {
    const cause = `names ${resolve(path)}, which cannot be read (${(thrown as Error).message.replace(/, \w+( '.*)?$/s, "")}).`;
    const fix = "Give the path of a UTF-8 file: an absolute one, or one from the folder where synth runs.";
    report(scope, [error(prop, cause, fix)]);
    return undefined;
  }
}
