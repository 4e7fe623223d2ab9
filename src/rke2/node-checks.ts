import { checkArn, checkDuration } from "../aws/formats.js";
import { checkInstanceType } from "../aws/instance-types.js";
import { checkGroupName } from "../aws/security-group.js";
import { checkIops } from "../aws/volumes.js";
import { checkPattern } from "../terraform/props/limits.js";
import { error, propPath, warning, within, withoutEffect, type Problems } from "../terraform/problem.js";
import { known, knownItems } from "../terraform/expressions/tokens.js";
import { checkDocument } from "./config-checks.js";
import { DOWNLOAD_PROPS, URL_PROPS } from "./install-options.js";
import type { Rke2NodeNames, Rke2NodeProps, Rke2Volume } from "./node-props.js";

type Props = Rke2NodeProps & { readonly names?: Rke2NodeNames };

/** `own` is what the user wrote. `effective` also has what a pool inherits. */
export function* checkNodes(own: Props, effective: Props, ownSecurityGroups: number): Problems {
  yield* checkDownload(own, effective);
  yield* checkTrust(own);
  yield* checkIam(own);
  yield* checkInstance(own, ownSecurityGroups);
  yield* checkVolumes(own);
  yield* checkDocument("extraCloudConfigConfig", own.extraCloudConfigConfig);
  const groupRule = "Use 3 or more letters, digits and ( ) . / _ -";
  yield* checkPattern("names.nodepool", own.names?.nodepool, /^[\w()./-]{3,}$/, groupRule);
  yield* checkGroupName("names.nodepoolSecurityGroup", own.names?.nodepoolSecurityGroup);
}

export function* checkUrl(prop: string, url: string | undefined, schemes = ["https", "http"]): Problems {
  const fix = `Give an address that starts with ${schemes.join(":// or ")}://, with no password in it.`;
  // This message must not repeat the address.
  if (/^\w+:\/\/[^/]*@/.test(known(url) ?? ""))
    yield error(prop, "has a password, and goes into user data.", fix);
  else yield* checkPattern(prop, url, new RegExp(`^(${schemes.join("|")})://[^\\s/@]+(/\\S*)?$`), fix);
}

function* checkDownload(own: Props, effective: Props): Problems {
  if (effective.download === false) {
    yield* withoutEffect(
      own,
      DOWNLOAD_PROPS,
      "while download is false",
      "Remove it, or set download to true.",
    );
    if (own.ami === undefined && own.preUserdata === undefined) {
      const fix = "Give an image that has RKE2 and the AWS CLI, or install them in preUserdata.";
      yield error("ami", "is not set while download is false, and the default image has no RKE2.", fix);
    }
    return;
  }
  const release = /^v1\.\d+\.\d+(-[a-z0-9]+)?\+rke2r\d+$/;
  yield* checkPattern("rke2Version", own.rke2Version, release, 'Give a release such as "v1.35.7+rke2r1".');
  const channel = /^(stable|latest|testing|v1\.\d+(-[a-z]+)?)$/;
  yield* checkPattern(
    "rke2Channel",
    own.rke2Channel,
    channel,
    'Give "stable", "latest", or one such as "v1.35".',
  );
  for (const name of URL_PROPS) yield* checkUrl(name, own[name]);
  if (known(own.rke2Version) !== undefined && known(own.rke2Channel)?.startsWith("v")) {
    yield error("rke2Channel", "has no effect beside rke2Version.", "Remove one of them.");
  }
  if (effective.rke2ArtifactUrl !== undefined && effective.rke2Version === undefined) {
    const cause = "is not set, so a node with rke2ArtifactUrl would still ask the public channel server.";
    yield error("rke2Version", cause, "Give the release that the mirror holds.");
  }
}

function* checkTrust({ proxy, caCertificates, sshAuthorizedKeys }: Props): Problems {
  yield* checkUrl("proxy.url", proxy?.url);
  for (const [index, host] of knownItems(proxy?.noProxy)) {
    yield* checkPattern(
      propPath("proxy.noProxy", index),
      host,
      /^[\w.:/*[\]-]+$/,
      "Give one host, domain or CIDR block.",
    );
  }
  const pem = known(caCertificates);
  if (pem !== undefined && (!pem.includes("-----BEGIN CERTIFICATE-----") || pem.includes("PRIVATE KEY"))) {
    yield error(
      "caCertificates",
      "has no certificate, or has a private key.",
      "Give the text of PEM certificates.",
    );
  }
  for (const [index, key] of knownItems(sshAuthorizedKeys)) {
    if (/\S +AAAA/.test(key) && !key.includes("PRIVATE KEY")) continue;
    yield error(
      propPath("sshAuthorizedKeys", index),
      "is not a public key.",
      "Give the line of a .pub file.",
    );
  }
}

function* checkIam(props: Props): Problems {
  const iamName = /^[\w+=,.@-]+$/;
  for (const name of ["instanceProfile", "policyPrefix"] as const) {
    yield* checkPattern(
      `names.${name}`,
      props.names?.[name],
      iamName,
      "Use letters, digits and + = , . @ _ -",
    );
  }
  yield* checkArn("iamPermissionsBoundary", props.iamPermissionsBoundary);
  if (props.iamPermissionsBoundary !== undefined && props.iamRole?.permissionsBoundary !== undefined) {
    yield error(
      "iamPermissionsBoundary",
      "has no effect beside iamRole.permissionsBoundary.",
      "Remove one of them.",
    );
  }
  if (props.iamInstanceProfile === undefined) return;
  yield* checkPattern(
    "iamInstanceProfile",
    props.iamInstanceProfile,
    iamName,
    "Give the profile's name, not its ARN.",
  );
  const [context, fix] = ["beside iamInstanceProfile, whose role is not managed here", "Remove one of them."];
  yield* withoutEffect(props, ["iamRole", "iamPermissionsBoundary"], context, fix);
  yield* within("names", withoutEffect(props.names ?? {}, ["instanceProfile", "policyPrefix"], context, fix));
}

function* checkInstance(props: Props, ownSecurityGroups: number): Problems {
  yield* checkPattern(
    "ami",
    known(props.ami),
    /^ami-[0-9a-f]+$/,
    'Give an id such as "ami-0123456789abcdef0".',
  );
  yield* checkInstanceType("instanceType", props.instanceType);
  if (/\.(nano|micro)$/.test(props.instanceType ?? "")) {
    yield warning(
      "rke2-small-instance",
      "instanceType",
      "has too little memory for RKE2.",
      "Give one with 4 GiB.",
    );
  }
  yield* checkDuration("waitForCapacityTimeout", props.waitForCapacityTimeout);
  const groups = ownSecurityGroups + (known(props.extraSecurityGroupIds)?.length ?? 0);
  if (groups > 16) {
    yield error(
      "extraSecurityGroupIds",
      `gives a node ${groups} groups, and EC2 allows 16 at most.`,
      "Merge some.",
    );
  }
  const { httpEndpoint, instanceMetadataTags } = props.metadataOptions ?? {};
  if (httpEndpoint === "disabled") {
    const cause = "is disabled, so a node could get neither its id nor credentials.";
    yield error("metadataOptions.httpEndpoint", cause, "Remove it. The default hop limit keeps pods out.");
  }
  if (instanceMetadataTags === "enabled") {
    const cause =
      'makes EC2 refuse every launch, because the key of the tag "kubernetes.io/cluster/..." has slashes.';
    yield error(
      "metadataOptions.instanceMetadataTags",
      cause,
      "Remove it, and read tags with ec2:DescribeTags.",
    );
  }
}

function* checkVolumes({
  ami,
  blockDeviceMappings: root = {},
  extraBlockDeviceMappings = [],
}: Props): Problems {
  yield* within("blockDeviceMappings", checkVolume(root));
  if (ami === undefined && (known(root.deviceName) ?? "/dev/xvda") !== "/dev/xvda") {
    const cause = "is not the root device of the default image, /dev/xvda.";
    yield error("blockDeviceMappings.deviceName", cause, "Remove it, or use extraBlockDeviceMappings.");
  }
  const devices = new Set(root.deviceName === undefined ? ["/dev/xvda", "/dev/sda1"] : [root.deviceName]);
  for (const [index, volume] of extraBlockDeviceMappings.entries()) {
    const prop = propPath("extraBlockDeviceMappings", index);
    yield* within(prop, checkVolume(volume));
    if (volume.deviceName === undefined || devices.has(volume.deviceName)) {
      yield error(
        `${prop}.deviceName`,
        "is missing, or is another volume's.",
        'Give one such as "/dev/sdb".',
      );
    } else devices.add(volume.deviceName);
  }
}

function* checkVolume(volume: Rke2Volume): Problems {
  const type = known(volume.type);
  yield* checkPattern("type", type, /^(gp2|gp3|io1|io2|sc1|st1|standard)$/, 'Give a type such as "gp3".');
  yield* checkIops(volume, type, 'Remove it, or set type to "gp3".');
  if (volume.encrypted === false) {
    yield* withoutEffect(volume, ["kmsKeyId"], "while encrypted is false", "Remove one of them.");
  }
}
