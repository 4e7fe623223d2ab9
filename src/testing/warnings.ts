import { AnnotationMetadataEntryType, TerraformStack } from "cdktf";
import type { IConstruct } from "constructs";
import { synthStack } from "./synth.js";

/** A warning that synth gives. */
export interface SynthWarning {
  /** What `acknowledgeWarning` takes. A warning of other code than this library has none. */
  readonly id?: string;
  /** The path of the construct that it is about. */
  readonly construct: string;
  readonly message: string;
}

/** Synthesizes, and gives the warnings of an app, a stack or a construct that are not acknowledged. */
export function warningsOf(scope: IConstruct): SynthWarning[] {
  const constructs = scope.node.findAll();
  for (const stack of [...scope.node.scopes, ...constructs.slice(1)].filter(TerraformStack.isStack))
    synthStack(stack);
  return constructs.flatMap(({ node }) =>
    node.metadata
      .filter(({ type }) => type === AnnotationMetadataEntryType.WARN)
      .map(({ data }) => {
        const [, message = "", id] = /^(.*?)(?: \[warning id: ([^\]]+)\])?$/s.exec(String(data)) ?? [];
        return { ...(id !== undefined && { id }), construct: node.path, message };
      }),
  );
}
