// One pass over the module calls. It throws `Restart` whenever it changes a decision.
import { expand, outputOf } from "./call-instances.js";
import type { Context, Convertible, Keyed, Note, Task } from "./context.js";
import { instanceOf } from "./instance.js";
import { Bridge } from "./bridge.js";
import { type Decisions } from "./decisions.js";
import { addressOf, type Block, placeOf } from "./hcl/syntax.js";
import { AwsProviders } from "./modules/aws-providers.js";
import type { ModuleCall } from "./modules/calls.js";
import { chartObstacle, isReferredTo, needsAwsProvider5 } from "./obstacles.js";
import { type Declaration, rankOf } from "./program/declaration.js";
import { Refusal, Restart, SWITCHED_OFF } from "./refusal.js";
import { Evaluator } from "./values/evaluator.js";
import { Failure } from "./values/functions.js";
import { ONLY_TERRAFORM } from "./values/value.js";
import { Variables } from "./values/variables.js";

export class Attempt implements Context {
  readonly bridge: Bridge;
  readonly variables: Variables;
  readonly evaluator: Evaluator;
  readonly providers: AwsProviders;
  readonly converted: readonly Convertible[];
  /** The calls that create nothing, and would stop the AWS provider 6 from loading. */
  readonly idle: readonly ModuleCall[];
  declarations: Declaration[] = [];
  readonly notes: Note[] = [];
  readonly addedHcl: string[] = [];
  private readonly instances = new Map<ModuleCall, Keyed[]>();
  readonly chartObstacle?: string;

  constructor(
    readonly task: Task,
    readonly decisions: Decisions,
  ) {
    const { configuration, calls } = task;
    this.bridge = new Bridge(configuration, task.stackFolder);
    this.variables = new Variables(task.variables, decisions.fixed);
    this.evaluator = new Evaluator(configuration, this.variables, this.bridge);
    this.providers = new AwsProviders(configuration, this.evaluator);
    this.converted = calls.filter((call): call is Convertible => !decisions.kept.has(call.address));
    const kept = calls.filter(({ address }) => decisions.kept.has(address));
    this.idle = kept.filter(
      (call) =>
        needsAwsProvider5(call) &&
        decisions.kept.get(call.address) === SWITCHED_OFF &&
        !isReferredTo(configuration, call),
    );
    const old = kept.find((call) => needsAwsProvider5(call) && !this.idle.includes(call));
    const [first] = this.converted;
    if (old && first)
      this.keep(
        first.address,
        `${old.address} stays, and cannot run on the AWS provider 6 that the code needs.`,
      );
    this.chartObstacle = chartObstacle(configuration, kept);

    for (const call of this.converted)
      this.bridge.takeovers.set(call.address, {
        resolve: (steps) => outputOf(call, this.instancesOf(call), steps),
      });
    for (const [owner, member] of decisions.takenOver)
      this.bridge.takeovers.set(owner, {
        resolve: () => ({ provision: { owner, kind: "member", member, output: "" }, used: 0 }),
      });
    const clustersFirst = this.converted.toSorted(
      (a, b) => Number(b.converter.isCluster ?? false) - Number(a.converter.isCluster ?? false),
    );
    for (const call of clustersFirst)
      for (const keyed of this.instancesOf(call))
        this.declarations.push(
          ...this.guarded(
            call.block,
            () => call.converter.convert(instanceOf(this, call, keyed)),
            call.converter.isCluster,
          ),
        );
    this.declarations.push(...this.providers.declarations);
    const places = [...configuration.declared.keys()];
    const placeIn = ({ method, owner }: Declaration): number =>
      places.indexOf(this.declarations.find(({ id }) => id === method?.of)?.owner ?? owner);
    this.declarations = this.declarations.toSorted(
      (a, b) => rankOf(a) - rankOf(b) || placeIn(a) - placeIn(b),
    );
  }

  keep(address: string, reason: string): never {
    this.decisions.keep(address, reason);
    throw new Restart();
  }

  /** A refusal is lifted by a variable's value if it can be. Otherwise the block stays HCL. */
  guarded<T>(block: Block, step: () => T, isCluster = false): T {
    try {
      return step();
    } catch (error) {
      const address = addressOf(block);
      if (error instanceof Failure) this.keep(address, `An expression that it uses ${error.message}.`);
      if (!(error instanceof Refusal)) throw error;
      this.variables.fix(error.blockers);
      const needed = error.blockers.includes(ONLY_TERRAFORM) ? [] : error.blockers;
      const missing = needed.filter((name) => !this.task.variables.get(name)?.isSecret);
      if (needed.length === 0) this.keep(address, error.message);
      const names = (missing.length > 0 ? missing : needed).map((name) => `var.${name}`).join(", ");
      if (missing.length === 0)
        this.keep(address, `${error.message} It needs ${names}, which is secret and is not copied.`);
      const reason = `${error.message.replace(/, and only Terraform knows its value\.$/, ".")} It needs a value for ${names}: give a default, or --var-file.`;
      if (isCluster) throw new Error(`${placeOf(block)}: in ${address}, ${reason}`);
      return this.keep(address, reason);
    }
  }

  instancesOf(call: Convertible): readonly Keyed[] {
    if (!this.instances.has(call)) {
      // Its count may refer to the call itself.
      this.instances.set(call, []);
      this.instances.set(
        call,
        this.guarded(call.block, () => expand(this, call), call.converter.isCluster),
      );
    }
    return this.instances.get(call) ?? [];
  }
}
