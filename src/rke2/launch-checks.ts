// Those rules about nodes that hold for RKE2 as they do for EKS.
import type { IConstruct } from "constructs";
import { AUTO_SCALING, checkDiskKeys, checkDisksFitImage, type Disk } from "../aws/disk-rules.js";
import { checkKubeletLabels, checkKubeletTaints } from "../aws/kubelet-rules.js";
import { checkGroupCount } from "../aws/security-group.js";
import { isPlainObject, known } from "../terraform/expressions/tokens.js";
import { propPath, type Problems } from "../terraform/problem.js";
import { readDocument } from "./documents.js";
import type { Rke2NodeProps, Rke2Volume } from "./node-props.js";

/** Amazon Linux 2023's own root volume. */
const DEFAULT_ROOT_GIB = 8;

/** `ownGroups` counts the security groups that the library gives each node. Ask at synth. */
export function* checkLaunch(scope: IConstruct, props: Rke2NodeProps, ownGroups: number): Problems {
  const { ami, blockDeviceMappings = {}, extraBlockDeviceMappings = [], extraSecurityGroupIds } = props;
  const root = diskOf("blockDeviceMappings", { ...blockDeviceMappings, deviceName: "the root device" });
  const others = extraBlockDeviceMappings.map((volume, index) =>
    diskOf(propPath("extraBlockDeviceMappings", index), volume),
  );
  const image =
    ami === undefined ? { image: "the default ami", rootGiB: DEFAULT_ROOT_GIB } : { image: "the ami" };
  yield* checkDisksFitImage([root], { ...image, rootDevice: "the root device" });
  yield* checkDiskKeys(scope, [root, ...others], AUTO_SCALING);
  yield* checkGroupCount("extraSecurityGroupIds", ownGroups + (known(extraSecurityGroupIds)?.length ?? 0));
  const { data } = readDocument(props.rke2Config);
  const itemsOf = (key: string): string[] =>
    (isPlainObject(data) ? [data[key], data[`${key}+`]].flat() : []).flatMap((item) =>
      typeof item === "string" ? item.split(",") : [],
    );
  yield* checkKubeletLabels("rke2Config.node-label", itemsOf("node-label"));
  yield* checkKubeletTaints("rke2Config.node-taint", itemsOf("node-taint"));
}

function diskOf(prop: string, { deviceName, size, type, kmsKeyId }: Rke2Volume): Disk {
  return {
    device: { prop: `${prop}.deviceName`, value: deviceName },
    sizeGiB: { prop: `${prop}.size`, value: size },
    type: { prop: `${prop}.type`, value: type },
    key: { prop: `${prop}.kmsKeyId`, value: kmsKeyId },
  };
}
