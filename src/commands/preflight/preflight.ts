import { type Allowance, applyAllowances, type Verdict } from "../findings/allowances.js";
import { error, type Finding, warning } from "../findings/finding.js";
import { Inventory } from "../review/inventory.js";
import { incomplete } from "../review/review.js";
import type { Plan } from "../state/plan.js";
import { Account, Unanswered } from "./aws/account.js";
import { addonOfferings } from "./checks/addons.js";
import { iamReferences } from "./checks/iam.js";
import { images, instanceTypes } from "./checks/instances.js";
import { keys } from "./checks/keys.js";
import { leftovers } from "./checks/leftovers.js";
import { takenNames } from "./checks/names.js";
import { outsideNetwork } from "./checks/network.js";
import { quotas } from "./checks/quotas.js";
import { internetAccess } from "./checks/routes.js";
import { selectedTags } from "./checks/selectors.js";
import { serviceLinkedRoles } from "./checks/service-linked-roles.js";
import { kubernetesVersions, upgradeInsights } from "./checks/versions.js";
import { zones } from "./checks/zones.js";
import { Configuration } from "./plan/configuration.js";
import { type Place, placesOf } from "./plan/places.js";
import { withoutSecrets } from "./plan/secrets.js";
import { listed } from "./plan/values.js";
import { type Check, Target } from "./target.js";

/** Each lists its questions, and asks none yet. To add a check, add its function here. */
const CHECKS: readonly ((target: Target) => Check[])[] = [
  takenNames,
  quotas,
  kubernetesVersions,
  addonOfferings,
  zones,
  instanceTypes,
  images,
  outsideNetwork,
  internetAccess,
  selectedTags,
  iamReferences,
  keys,
  serviceLinkedRoles,
  upgradeInsights,
  leftovers,
];

const NOT_CHECKED = "not-checked";

interface PreflightOptions {
  readonly allowances?: readonly Allowance[];
  /** What could not be checked is an error. */
  readonly strict?: boolean;
  /** In place of the provider's own. */
  readonly profile?: string;
  /** For the resources whose region the plan does not show. */
  readonly region?: string;
  onProgress?(done: number, total: number): void;
}

export interface Preflight extends Verdict {
  /** What was asked. `isConfirmed` is false if the plan does not say which account it is for. */
  readonly accounts: readonly {
    readonly id: string;
    readonly region: string;
    readonly isConfirmed: boolean;
  }[];
  readonly checks: Readonly<Record<"passed" | "failed" | "notChecked", number>>;
}

/** Throws a plain `Error` if there are no credentials, or none for any account of the plan's. */
export async function preflight(plan: Plan, options: PreflightOptions = {}): Promise<Preflight> {
  const configuration = new Configuration(plan);
  const inventory = new Inventory(plan);
  const opened: [Place, Account][] = [];
  try {
    for (const place of placesOf(plan, configuration, options.region))
      opened.push([place, await Account.open(place.region, options.profile ?? place.profile)]);
    const ours = opened.filter(([{ accounts }, { id }]) => accounts.length === 0 || accounts.includes(id));
    const others = opened.filter((each) => !ours.includes(each));
    if (others[0] && !ours.some(([{ accounts }]) => accounts.length > 0)) {
      throw new Error(
        `${mismatch(...others[0])}. Give credentials for it, such as with --profile. A provider's assume_role is not followed.`,
      );
    }
    const checks = [
      ...ours.flatMap(([{ changes }, account]) => {
        const target = new Target(account, changes, inventory, configuration);
        return CHECKS.flatMap((checksOf) => checksOf(target));
      }),
      ...others.map(([place, account]) => ({
        at: { address: "" },
        subject: `What the plan does in another account, in ${account.region},`,
        run: () =>
          Promise.reject(new Unanswered(mismatch(place, account).replace("The", "that part of the"))),
      })),
    ];
    let done = 0;
    const results = await Promise.all(
      checks.map((check) =>
        findingsOf(check, options).finally(() => options.onProgress?.(++done, checks.length)),
      ),
    );
    const notChecked = results.filter((found) => found.some(({ rule }) => rule === NOT_CHECKED)).length;
    const passed = results.filter((found) => found.length === 0).length;
    const all = [...incomplete(inventory), ...withoutSecrets(results.flat(), plan)];
    return {
      ...applyAllowances(all, options.allowances ?? []),
      accounts: ours.map(([{ accounts }, { id, region }]) => ({
        id,
        region,
        isConfirmed: accounts.length > 0,
      })),
      checks: { passed, failed: checks.length - passed - notChecked, notChecked },
    };
  } finally {
    for (const [, account] of opened) account.close();
  }
}

function mismatch({ accounts }: Place, { id }: Account): string {
  return `The plan is for account ${listed(accounts)}, and the credentials are for ${id}`;
}

async function findingsOf(check: Check, { strict }: PreflightOptions): Promise<Finding[]> {
  let found: Finding[];
  try {
    found = [await check.run()].flat().flatMap((finding) => finding ?? []);
  } catch (cause) {
    if (!(cause instanceof Unanswered)) throw cause;
    found = [warning(NOT_CHECKED, check.at, `${check.subject} was not checked: ${cause.message}.`)];
  }
  return found.map((each) =>
    strict && each.rule === NOT_CHECKED ? error(NOT_CHECKED, each, each.message) : each,
  );
}
