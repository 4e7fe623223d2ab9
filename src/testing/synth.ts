import { AnnotationMetadataEntryType, TerraformStack, Testing } from "cdktf";

/**
 * The Terraform JSON of one stack, made as `app.synth()` makes it but with no file written.
 * Unlike `Testing.synth`, it runs validations, fails on error annotations and resolves references between stacks.
 */
export function synthStack(stack: TerraformStack): string {
  for (const each of stack.node.root.node.findAll().filter(TerraformStack.isStack)) each.prepareStack();
  const json = Testing.synth(stack, true);
  const errors = stack.node
    .findAll()
    .flatMap(({ node }) =>
      node.metadata
        .filter(({ type }) => type === AnnotationMetadataEntryType.ERROR)
        .map(({ data }) => `[${node.path}] ${String(data)}`),
    );
  if (errors.length > 0) throw new Error(`Synthesis found errors:\n${errors.join("\n")}`);
  return json;
}
