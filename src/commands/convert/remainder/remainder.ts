// The HCL that stays, with its references rewritten.
import { intersects } from "semver";
import { itemsOf } from "../../../evaluation/values.js";
import { type JsonObject, objectOf, textOf as textIn } from "../../state/json.js";
import type { Attempt } from "../attempt.js";
import type { Provision } from "../bridge.js";
import { isOverrideFile } from "../hcl/configuration.js";
import { type Edit, edited, removal, replacement } from "../hcl/edits.js";
import {
  addressOf,
  type Attribute,
  attributeOf,
  type Block,
  type Body,
  type Expression,
  ownerOf,
  pathOf,
  type SourceFile,
  type Span,
  textOf,
} from "../hcl/syntax.js";
import { providerName } from "../modules/aws-providers.js";
import { rangeOf } from "../modules/calls.js";
import type { Definition } from "../program/printer.js";
import { asHcl, plainOf } from "../values/value.js";
import { holdsValue, type Variable } from "../values/variables.js";
import { hasHelm2Syntax, helm3Edits } from "./helm.js";
import { mergedRequirements, requirementBlocks, requirementsOf } from "./providers.js";

const ADDED_FILE = "converted.tf";
const OVERRIDE_FILE = "converted_override.tf";
/** The last release of version 20 that runs on the AWS provider 6. */
const LAST_OPEN_RELEASE = "20.37.0";
const LAST_HELM_2 = "2.17.0";

const localsIn = (text: string): string[] =>
  [...text.matchAll(/(?<![\w.-])local\.([\w-]+)/g)].map(([, name]) => name ?? "");

export class Remainder {
  /** What the code has to give to the HCL, by the names of the locals. */
  readonly provisions = new Map<string, Provision | Definition>();
  /** The text of each block and local that stays, by its address. */
  readonly texts = new Map<string, string>();
  readonly hasBackend: boolean;
  private readonly edits: (Edit & { file: SourceFile })[] = [];
  private readonly addedLocals = new Map<string, string>();
  private readonly addedBlocks: string[];

  constructor(
    private readonly attempt: Attempt,
    /** The references that the code has into the HCL. */
    references: readonly string[],
    definitions: readonly Definition[],
  ) {
    const { task, bridge } = attempt;
    const { blocks, parser } = task.configuration;
    for (const block of blocks) this.rewrite(block);
    this.addedBlocks = attempt.addedHcl.map((text) => {
      const file = { name: ADDED_FILE, text };
      return edited({ file, start: 0, end: text.length }, this.referenceEdits(parser.body(file)));
    });
    const backends = blocks.filter(({ type }) => type === "terraform").flatMap((each) => each.blocks);
    this.hasBackend = backends.some(
      ({ type, labels }) => type === "cloud" || (type === "backend" && labels[0] !== "local"),
    );
    for (const backend of backends.filter(({ type, labels }) => type === "backend" && labels[0] === "local"))
      this.edit(backend, [removal(backend)]);
    for (const variable of attempt.variables.written) this.holdToValue(variable);
    const roots = [
      ...references,
      ...this.texts.values(),
      ...this.addedBlocks,
      ...task.configuration.jsonFiles.map(({ text }) => text),
    ];
    this.settleLocals(roots, definitions);
    for (const [name, source] of bridge.expressions)
      if (this.texts.has(`local.${name}`)) this.addedLocals.set(name, source);
  }

  /** The `.tf` files, now that the code's providers are known. */
  files(json: JsonObject): Map<string, string> {
    const { task, bridge } = this.attempt;
    const { files, jsonFiles } = task.configuration;
    const override = this.settleProviders(json);
    const rewritten = files.map((file): [string, string] => [
      file.name,
      edited(
        { file, start: 0, end: file.text.length },
        this.edits.filter((edit) => edit.file === file),
      )
        .replace(/^(locals|terraform) \{\s*\}\n*/gm, "")
        .replace(/\n+$/, "\n"),
    ]);
    const width = Math.max(...[...this.addedLocals.keys()].map(({ length }) => length));
    const locals = [...this.addedLocals].map(
      ([name, source]) => `  ${name.padEnd(source.includes("\n") ? 0 : width)} = ${source.trimEnd()}\n`,
    );
    const added = [
      ...(locals.length > 0
        ? [`# Only Terraform can work these out. stack.ts refers to them.\nlocals {\n${locals.join("")}}\n`]
        : []),
      ...[...bridge.secrets].map(
        ([name, place]) =>
          `variable "${name}" {\n  description = ${asHcl({ kind: "scalar", value: `Was written out in ${place}` })}\n  type        = string\n  sensitive   = true\n}\n`,
      ),
      ...this.addedBlocks,
    ];
    const values = [...task.variables.values()].flatMap(({ name, given, isSecret }) =>
      given === undefined || isSecret ? [] : [`${name} = ${given}\n`],
    );
    const result = new Map(
      rewritten.filter(([, text]) => /^\s*(# module )?[a-z"]/m.test(text.replace(/\/\*[^]*?\*\//g, ""))),
    );
    const additions = {
      [ADDED_FILE]: added.join("\n"),
      [OVERRIDE_FILE]: override,
      "terraform.tfvars": values.join(""),
    };
    for (const [name, text] of Object.entries(additions))
      if (text !== "") result.set(name, [result.get(name) ?? [], text].flat().join("\n"));
    for (const { name, text } of jsonFiles) result.set(name, text);
    return result;
  }

  private edit({ file }: Span, edits: readonly Edit[]): void {
    this.edits.push(...edits.map((edit) => ({ ...edit, file })));
  }

  private note(address: string, message: string): void {
    this.attempt.notes.push({ address, message });
  }

  private rewrite(block: Block): void {
    const { bridge, task, declarations } = this.attempt;
    const address = addressOf(block);
    if (bridge.takeovers.has(address)) return this.edit(block, [removal(block)]);
    if (declarations.length > 0 && this.attempt.idle.some((call) => call.block === block)) {
      this.note(
        address,
        "It is commented out, since it creates nothing and cannot run on the AWS provider 6.",
      );
      return this.edit(block, [replacement(block, textOf(block).replace(/^/gm, "# "))]);
    }
    if (["locals", "terraform", "variable", "removed"].includes(block.type)) return;
    if (block.type === "moved" || block.type === "import") {
      const to = attributeOf(block, "to");
      const target = to && ownerOf(textOf(to.value));
      if (to && target && bridge.takeovers.has(target)) {
        this.note(
          target,
          `The ${block.type} block for ${textOf(to.value)} is left out. Apply the old configuration first.`,
        );
        return this.edit(block, [removal(block)]);
      }
      if (block.type === "moved") return;
    }
    const edits = this.referenceEdits(block);
    const call = task.calls.find((each) => each.block === block);
    const [source, version] = [attributeOf(block, "source")?.value, attributeOf(block, "version")?.value];
    // A source that is missing here still has to lead to the same place.
    if (call?.source.startsWith("..") && source)
      edits.unshift(replacement(source, asHcl({ kind: "scalar", value: bridge.wayTo(call.source) })));
    const refusesProvider6 =
      call?.converter?.name.startsWith("terraform-aws-eks") &&
      call.major === 20 &&
      intersects(call.range ?? "*", `>${LAST_OPEN_RELEASE}`);
    if (refusesProvider6 && version && declarations.length > 0) {
      edits.push(replacement(version, `"${LAST_OPEN_RELEASE}"`));
      this.note(
        address,
        `Its version is now ${LAST_OPEN_RELEASE}, the last release of version 20 that allows the AWS provider 6.`,
      );
    }
    this.edit(block, edits);
    const key = block.type === "provider" ? `provider.${providerName(block)}` : address;
    this.texts.set(key, (this.texts.get(key) ?? "") + edited(block, edits));
  }

  private referenceEdits({ attributes, blocks }: Body): Edit[] {
    const { bridge } = this.attempt;
    const dependency = (item: Expression): Edit[] => {
      const address = pathOf(item)?.slice(0, 2).join(".") ?? "";
      if (!bridge.takeovers.has(address)) return [];
      return [
        replacement(
          item,
          address.startsWith("module.")
            ? bridge.resourcesOf(address)
            : (bridge.valueOf(address.split("."))?.source ?? ""),
        ),
      ];
    };
    const own = attributes.flatMap(({ name, value }) => {
      if (name === "replace_triggered_by") this.refuseTriggers(value);
      return name === "depends_on" && value.kind === "list"
        ? value.items.flatMap(dependency)
        : bridge.editsFor(value);
    });
    return [...own, ...blocks.flatMap((block) => this.referenceEdits(block))];
  }

  /** Terraform takes only resources there, and no local. */
  private refuseTriggers(value: Expression): void {
    const address = [...this.attempt.decisions.takenOver.keys()].find((each) => textOf(value).includes(each));
    if (address) this.attempt.keep(address, "A replace_triggered_by names it.");
  }

  /** The code has the variable's value, so another one has to stop the plan. */
  private holdToValue(variable: Variable): void {
    const [{ name, block }, condition] = [variable, holdsValue(variable)];
    if (condition === undefined) return;
    const validation = `  validation {\n    condition     = ${condition}\n    error_message = "The value of ${name} is written into stack.ts. Change it there, and then here."\n  }\n`;
    const inside = block.file.text.slice(block.bodyStart + 1, block.end - 1);
    const start = inside.includes("\n")
      ? `${inside.trimEnd()}\n\n`
      : inside.trim() === ""
        ? "\n"
        : `\n  ${inside.trim()}\n\n`;
    this.edit(block, [{ start: block.bodyStart + 1, end: block.end - 1, text: start + validation }]);
  }

  /** A local that only converted calls read goes. One that both sides read stands once, in the code, where that is safe. */
  private settleLocals(roots: readonly string[], definitions: readonly Definition[]): void {
    const { bridge, evaluator, task } = this.attempt;
    const all = task.configuration.blocks
      .filter(({ type }) => type === "locals")
      .flatMap(({ attributes }) => attributes);
    const used = evaluator.usedLocals;
    const live = new Set([
      ...roots.flatMap(localsIn),
      ...all.map(({ name }) => name).filter((name) => !used.has(name)),
    ]);
    const staying = new Set<Attribute>();
    for (const name of live) {
      const own = all.filter((each) => each.name === name);
      const given =
        bridge.provisions.get(name) ?? definitions.find((each) => own[0] && this.standsFor(each, own[0]));
      if (given) this.provisions.set(name, given);
      const texts = given ? [] : own.map(({ value }) => bridge.rewritten(value));
      const text = [...texts, bridge.expressions.get(name) ?? []].flat().join("\n");
      if (!given) for (const attribute of own) staying.add(attribute);
      if (!given) this.texts.set(`local.${name}`, text);
      for (const other of localsIn(text)) live.add(other);
    }
    for (const attribute of all)
      this.edit(attribute, staying.has(attribute) ? bridge.editsFor(attribute.value) : [removal(attribute)]);
  }

  /** Whether a constant has exactly the value and the type of a local. */
  private standsFor({ constant, value }: Definition, local: Attribute): boolean {
    const isSimple = (expression: Expression): boolean =>
      expression.kind === "object"
        ? expression.fields.every((field) => isSimple(field.value))
        : !["call", "for", "splat", "list"].includes(expression.kind);
    if (constant.address !== `local.${local.name}` || constant.needsType || !isSimple(local.value))
      return false;
    const original = plainOf(this.attempt.evaluator.evaluate(local.value));
    return (
      original !== undefined &&
      !JSON.stringify(original).includes("[") &&
      JSON.stringify(original) === JSON.stringify(plainOf(value))
    );
  }

  /** Gives the text of the override file. */
  private settleProviders(json: JsonObject): string {
    const { task, bridge, providers } = this.attempt;
    const { configuration } = task;
    const required = { ...objectOf(objectOf(json.terraform).required_providers) };
    if (Object.keys(required).length === 0) return "";
    for (const block of requirementBlocks(configuration)) this.edit(block, [removal(block)]);
    const allowsHelm3 = intersects(rangeOf(requirementsOf(configuration).get("helm")?.version) ?? "*", ">=3");
    const { chartObstacle } = this.attempt;
    const helm2 =
      "helm" in required || (allowsHelm3 && !chartObstacle)
        ? configuration.blocks.filter(hasHelm2Syntax)
        : [];
    // Without the old lock file, Terraform would choose version 3.
    if (allowsHelm3 && chartObstacle) required.helm = { source: "helm", version: LAST_HELM_2 };
    for (const block of helm2)
      this.edits.unshift(...helm3Edits(block, bridge).map((edit) => ({ ...edit, file: block.file })));
    if (helm2.length > 0)
      this.note(
        "provider.helm",
        "Its blocks, such as kubernetes and set, are now the attributes that version 3 takes.",
      );
    if ("helm" in objectOf(json.provider))
      this.note(
        "provider.helm",
        "The code's charts and manifests log in with the AWS CLI, and not with your provider blocks. ClusterProviders changes that.",
      );
    const ours = Object.entries(objectOf(json.provider)).flatMap(([name, blocks]) =>
      itemsOf(blocks).map((block) => [name, textIn(objectOf(block).alias) ?? []].flat().join(".")),
    );
    const shared = configuration.blocks.filter(
      (block) =>
        block.type === "provider" && !isOverrideFile(block.file) && ours.includes(providerName(block)),
    );
    const rests = shared.flatMap((block) => {
      const parts = [...block.attributes.filter(({ name }) => name !== "alias"), ...block.blocks];
      const gone = parts.filter(
        (part) => providers.moved.has(part) || ("name" in part && part.name === "version"),
      );
      this.edit(block, [removal(block)]);
      return gone.length === parts.length
        ? []
        : [`${edited(block, [...gone.map(removal), ...this.referenceEdits(block)])}\n`];
    });
    const requirements = mergedRequirements(configuration, required, (address, message) =>
      this.note(address, message),
    );
    return [`# Terraform merges this file into what stack.ts declares.\n${requirements}`, ...rests].join(
      "\n",
    );
  }
}
