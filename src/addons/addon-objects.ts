import type { Construct } from "constructs";
import { nameObjects, objectsIn, objectsInFiles, type NamedObject } from "../kubernetes/manifest-set.js";
import { propPath } from "../terraform/problem.js";
import type { AddonProps } from "./addon-props.js";

/** An add-on's manifests: its definition's, and the user's over them. An object that has a key to itself is named by that key alone. */
export function addonObjects(
  scope: Construct,
  { manifests = {}, manifestsYaml, manifestsFile }: AddonProps,
  own: AddonProps["manifests"],
): NamedObject[] {
  const keyed = Object.entries({ ...own, ...manifests }).flatMap(([key, given]) =>
    nameObjects(scope, objectsIn(scope, propPath("manifests", key), given)).map((object) => ({
      ...object,
      id: object.data === given ? [key] : [key, ...object.id],
    })),
  );
  const written = [
    ...objectsIn(scope, "manifestsYaml", manifestsYaml),
    ...objectsInFiles(scope, "manifestsFile", manifestsFile),
  ];
  return [...keyed, ...nameObjects(scope, written)];
}
