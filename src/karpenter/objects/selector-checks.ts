import { checkPattern } from "../../terraform/props/limits.js";
import { error, propPath, within, type Problems } from "../../terraform/problem.js";
import type { Ec2NodeClassSpec } from "./node-class-spec.js";
import { checkEach, ruleError } from "./spec-rules.js";

interface Term {
  readonly id?: string;
  readonly ownerID?: string;
  readonly tags?: Readonly<Record<string, string>>;
}

interface TermRule {
  /** A term needs one of these. */
  readonly needs: readonly string[];
  /** A term with one of these can have nothing else. */
  readonly alone: readonly string[];
  readonly id: RegExp;
  readonly example: string;
}

const MAX_TERM_TAGS = 20;

const TERM_LISTS = {
  amiSelectorTerms: {
    needs: ["alias", "id", "name", "ssmParameter", "tags"],
    alone: ["alias", "id"],
    id: /ami-[0-9a-z]+/,
    example: "ami-0abc",
  },
  subnetSelectorTerms: {
    needs: ["id", "tags"],
    alone: ["id"],
    id: /subnet-[0-9a-z]+/,
    example: "subnet-0abc",
  },
  securityGroupSelectorTerms: {
    needs: ["id", "name", "tags"],
    alone: ["id", "name"],
    id: /sg-[0-9a-z]+/,
    example: "sg-0abc",
  },
  capacityReservationSelectorTerms: {
    needs: ["id", "instanceMatchCriteria", "tags"],
    alone: ["id"],
    id: /^cr-[0-9a-z]+$/,
    example: "cr-0abc",
  },
} satisfies Record<string, TermRule>;

const PLACEMENT_GROUP: TermRule = {
  needs: ["id", "name"],
  alone: ["id"],
  id: /^pg-[0-9a-z]+$/,
  example: "pg-0abc",
};

export function* checkSelectors(spec: Ec2NodeClassSpec): Problems {
  for (const name of Object.keys(TERM_LISTS) as (keyof typeof TERM_LISTS)[]) {
    yield* checkEach<Term>(name, spec[name], (term, at) => within(at(), checkTerm(term, TERM_LISTS[name])));
  }
  if (spec.placementGroupSelector) {
    yield* within("placementGroupSelector", checkTerm(spec.placementGroupSelector, PLACEMENT_GROUP));
  }
}

function* checkTerm(term: Term, rule: TermRule): Problems {
  const given = Object.keys(term);
  if (!rule.needs.some((field) => given.includes(field))) {
    yield error("", "selects nothing.", `Give one of ${rule.needs.join(", ")}.`);
  }
  const alone = rule.alone.find((field) => given.includes(field));
  if (alone !== undefined && given.length > 1) {
    const others = given.filter((field) => field !== alone).join(" and ");
    yield ruleError("selector", alone, `cannot stand beside ${others}.`, "Give each a term of its own.");
  }
  yield* checkPattern("id", term.id, rule.id, `Give an id such as "${rule.example}".`);
  yield* checkPattern("ownerID", term.ownerID, /^[0-9]{12}$/, "Give an account id of 12 digits.");
  if (term.tags) yield* checkTermTags(Object.entries(term.tags));
}

function* checkTermTags(tags: readonly [string, string][]): Problems {
  if (tags.length === 0)
    yield ruleError("selector", "tags", "is empty, so it narrows nothing.", "Give a tag.");
  if (tags.length > MAX_TERM_TAGS)
    yield error("tags", `has ${tags.length} tags.`, `Give at most ${MAX_TERM_TAGS}.`);
  for (const [key, value] of tags) {
    if (key === "" || value === "") {
      yield error(propPath("tags", key), "has an empty key or value.", 'Give both. "*" matches any value.');
    }
  }
}
