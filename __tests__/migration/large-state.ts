import { addCluster, oldCluster, oldNodeGroup, type Resources, stateOf, under } from "./old-states.js";
import { jsonOf } from "./support.js";

const KEY = "pool-of-nodes";
const RESOURCES_PER_GROUP = 7;

/** A cluster of about this many resources. Its node groups' roles have other names, so that links have to pair them. */
export function largeMove(resources: number): { state: any; stack: any } {
  const subnets = ["subnet-intra0", "subnet-intra1"];
  const group = { useLatestAmiReleaseVersion: false };
  const eks = { eksManagedNodeGroups: { system: group, [KEY]: { ...group, iamRole: { name: "renamed" } } } };
  const stack = jsonOf((scope) => addCluster(scope, "eks", "prod", subnets, { eks }));
  const keys = Array.from({ length: Math.ceil(resources / RESOURCES_PER_GROUP) }, (_, index) => `g${index}`);
  // Copies of one group's JSON, since a synth of them all takes far longer than the pairing.
  for (const blocks of Object.values<any>(stack.resource)) {
    for (const name of Object.keys(blocks).filter((each) => each.includes(KEY))) {
      const text = JSON.stringify(blocks[name]);
      for (const key of keys) blocks[name.replace(KEY, key)] = JSON.parse(text.replaceAll(KEY, key));
      delete blocks[name];
    }
  }
  const groups: Resources[] = keys.map((key) => under("module.eks", oldNodeGroup("prod", key)));
  return { state: stateOf(under("module.eks", oldCluster("prod")), ...groups), stack };
}
