import type { Provision } from "../bridge.js";
import { HCL_FOLDER } from "../modules/releases.js";
import { holesIn, type Member, valueAt } from "../values/value.js";
import { constructsOf, type Declaration } from "./declaration.js";
import { commentLines, type Definition, keyOf, Printer, quoted } from "./printer.js";

export const MIGRATION_FILE = "migration.json";

interface StackSettings {
  readonly className: string;
  readonly libraryName: string;
  readonly hasBackend: boolean;
  readonly hasHcl: boolean;
  readonly hasMigration: boolean;
  /** What the HCL reads from the code, by the names of its locals. */
  readonly provisions: ReadonlyMap<string, Provision | Definition>;
}

/** The text of stack.ts. Its constants are known once it is constructed. */
export class StackFile {
  private readonly printer = new Printer([]);
  private readonly statements: { declaration: Declaration; definitions: Definition[]; code: string }[];

  constructor(private readonly declarations: readonly Declaration[]) {
    const { printer } = this;
    for (const { id } of declarations) printer.variableOf(id);
    this.statements = declarations.map((declaration) => {
      const { id, className, method, props } = declaration;
      const before = printer.definitions.length;
      const code = method
        ? `${printer.member({ construct: method.of, path: [] }, "!")}.${method.name}(${[...method.args, props].map((arg) => printer.value(arg)).join(", ")})`
        : `new ${className}(this, ${quoted(id)}, ${printer.props(props, TYPED.test(className) ? `${className}Props` : undefined)})`;
      return { declaration, code, definitions: printer.definitions.slice(before) };
    });
  }

  get definitions(): readonly Definition[] {
    return this.printer.definitions;
  }

  text({ className, libraryName, hasBackend, hasHcl, hasMigration, provisions }: StackSettings): string {
    const { printer } = this;
    const provided = [...provisions].map(([name, provision]) => {
      const code = "code" in provision ? provision.name : this.provision(provision);
      return code === name ? `${name},\n` : `${keyOf(name)}: ${code},\n`;
    });
    const isPlain = ({ value }: Definition): boolean => holesIn(value).length === 0;
    const body = this.statements.map(
      ({ declaration: { id, comments, overrides = [], acknowledged = [] }, definitions, code }) => {
        const changes = overrides.map(
          ({ part, attribute, value }) =>
            `// The module's default, which has no prop.\n${printer.member({ construct: id, path: part }, "!").replaceAll("!", "")}.addOverride(${quoted(attribute)}, ${printer.value(value)});\n`,
        );
        changes.push(
          ...acknowledged.map(
            (warning) => `acknowledgeWarning(${printer.variableOf(id)}, ${quoted(warning)});\n`,
          ),
        );
        const constants = definitions
          .filter((each) => !isPlain(each))
          .map((each) => printer.definition(each));
        const start = printer.readConstructs.has(id) ? `const ${printer.variableOf(id)} = ` : "";
        return `${constants.join("")}\n${commentLines(comments?.above ?? [])}${start}${code};\n${changes.join("")}\n`;
      },
    );
    const rest = [
      ...body,
      provided.length > 0
        ? `// The HCL reads these as locals.\nhcl.provide({\n${provided.join("")}});\n\n`
        : "",
      hasMigration
        ? `// Moves the old state's resources to their new addresses. Take it out once it has been applied.\nnew Migration(this, "migration", { file: ${quoted(MIGRATION_FILE)} });\n`
        : "",
    ].join("");
    const isRead =
      provided.length > 0 ||
      this.declarations.some(({ props, method }) =>
        [props, ...(method?.args ?? [])].flatMap(holesIn).some(({ member }) => !member),
      );
    const folder = `// What stays HCL. Synth copies it beside cdk.tf.json.
      ${isRead ? "const hcl = " : ""}new HclFolder(this, ${quoted(HCL_FOLDER)}, { path: ${quoted(HCL_FOLDER)}${hasBackend ? ", hasBackend: true" : ""} });\n\n`;
    const classes = this.declarations.filter(({ method }) => !method).map((each) => each.className);
    const imported = [
      ...classes.filter((name) => name !== "AwsProvider"),
      ...printer.types,
      ...(this.declarations.some(({ acknowledged }) => acknowledged?.length) ? ["acknowledgeWarning"] : []),
      ...(hasHcl ? ["HclFolder"] : []),
      ...(hasMigration ? ["Migration"] : []),
    ];
    const names = [...new Set(imported)]
      .sort((a, b) => a.localeCompare(b, "en"))
      .map((name) => (printer.types.has(name) ? `type ${name}` : name));
    return `${classes.includes("AwsProvider") ? 'import { AwsProvider } from "@cdktf/provider-aws/lib/provider/index.js";' : ""}
      import { TerraformStack } from "cdktf";
      import { ${names.join(", ")} } from ${quoted(libraryName)};
      import type { Construct } from "constructs";

      ${printer.definitions
        .filter(isPlain)
        .map((each) => printer.definition(each))
        .join("")}
      export class ${className} extends TerraformStack {
        constructor(scope: Construct, id: string) {
          super(scope, id);

          ${hasHcl ? folder : ""}${rest}
        }
      }\n`;
  }

  /** The module gives out its endpoint after the access entries, so that the HCL's providers can log in. */
  private needsAccess({ construct, path }: Member): boolean {
    const props = this.declarations.find(({ id }) => id === construct)?.props;
    return (
      path[0] === "clusterEndpoint" &&
      ["accessEntries", "enableClusterCreatorAdminPermissions"].some((prop) => valueAt(props, prop))
    );
  }

  private provision(provision: Provision): string {
    const variable = (construct: string): string => this.printer.member({ construct, path: [] }, "?");
    if (provision.kind === "member" && this.needsAccess(provision.member)) {
      const cluster = variable(provision.member.construct);
      return `hcl.after(${cluster}.clusterEndpoint, ${cluster}.accessEntries, ${cluster}.accessPolicyAssociations)`;
    }
    if (provision.kind === "member")
      return this.declarations.some(({ id }) => id === provision.member.construct)
        ? this.printer.member(provision.member, "?")
        : "null";
    if (provision.kind === "instances") {
      const entries = [...provision.constructs];
      const [[firstKey, first] = [undefined, ""]] = entries;
      if (firstKey === undefined) return variable(first);
      if (typeof firstKey === "number") return `[${entries.map(([, id]) => variable(id)).join(", ")}]`;
      return `{ ${entries.map(([key, id]) => `${keyOf(String(key))}: ${variable(id)}`).join(", ")} }`;
    }
    return `hcl.resourcesOf(${constructsOf(provision.owner, this.declarations).map(variable).join(", ")})`;
  }
}

/** The classes whose props have a type of their name. */
const TYPED = /^(Eks|Vpc|Karpenter|Rke2|SelfManaged|FargateProfile|AwsAuth|HelmChart|Workload|Hybrid)/;
