export type {
  ChartDescription,
  PostRenderer,
  ReleaseSettings,
  RepositoryCredentials,
  Values,
} from "./chart-options.js";
export { ClusterProviders, type ClusterProvidersProps } from "./cluster-providers.js";
export type { GitOpsBundle } from "./gitops.js";
export { HelmChart, type HelmChartProps } from "./helm-chart.js";
export type { IdentityKind } from "./identity.js";
export type { TemplatedCrds } from "./kept-crds.js";
export type {
  ClusterLogin,
  EndpointOptions,
  ExecLogin,
  ExecOptions,
  KubeconfigLogin,
  TokenLogin,
} from "./login.js";
export { KubernetesManifest, type KubernetesManifestProps, type ManifestOptions } from "./manifest.js";
export type { Manifests } from "./manifest-set.js";
export { KubernetesManifests, type KubernetesManifestsProps } from "./manifests.js";
export { WorkloadIdentity, type WorkloadIdentityProps } from "./workload-identity.js";
export { AwsAuth, type AwsAuthMapping, type AwsAuthProps } from "./aws-auth.js";
export { Kubeconfig, type KubeconfigProps } from "./kubeconfig.js";
