import type { Rke2InstallOptions } from "./node-props.js";

export const URL_PROPS = ["rke2InstallScriptUrl", "rke2ArtifactUrl", "awscliUrl", "unzipRpmUrl"] as const;
export const DOWNLOAD_PROPS = ["rke2Version", "rke2Channel", ...URL_PROPS] as const;
const INSTALL_PROPS = [...DOWNLOAD_PROPS, "download", "caCertificates", "proxy", "cisProfile"] as const;

export function installOptionsOf(props: Rke2InstallOptions): Rke2InstallOptions {
  return Object.fromEntries(
    INSTALL_PROPS.flatMap((name) => (props[name] === undefined ? [] : [[name, props[name]]])),
  );
}

/** A pool's own version or channel replaces both of the cluster's, since a version would win over a channel. */
export function inherit<Props extends Rke2InstallOptions>(cluster: Rke2InstallOptions, pool: Props): Props {
  const { rke2Version, rke2Channel, ...rest } = cluster;
  const hasOwnRelease = pool.rke2Version !== undefined || pool.rke2Channel !== undefined;
  return { ...(hasOwnRelease ? rest : cluster), ...pool };
}
