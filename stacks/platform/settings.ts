// All that differs between the environments. Every value here is an example.

export interface Environment {
  /** The name of the VPC and the cluster, and the start of the stacks' names. */
  readonly name: string;
  /** The account, which has the two roles that README.md describes. */
  readonly account: string;
  readonly region: string;
  readonly cidr: string;
  readonly kubernetesVersion: string;
  readonly karpenterVersion: string;
  /** The nodes' image. Pin a release, such as "al2023@v20260120", to try each one in dev first. */
  readonly nodeImage: string;
  /** A hosted zone of the account, in which Ingresses get their records. */
  readonly dns: { readonly domain: string; readonly zoneId: string };
  /** Whether each zone has a NAT gateway, and the cluster refuses to be deleted. */
  readonly isProduction: boolean;
  readonly logRetentionDays: number;
  /** The most that each pool may launch. */
  readonly limits: { readonly cpus: number; readonly gpus: number };
  readonly teams: Readonly<Record<string, TeamSettings>>;
}

export interface TeamSettings {
  /** The name of the IAM role that the team's people sign in as. */
  readonly role: string;
  /** What the team's pods may ask for in all. */
  readonly quota: { readonly cpus: number; readonly memory: string; readonly gpus: number };
}

/** The S3 bucket of all states. Without one they are files in this folder, which CI cannot use. */
export const stateBucket: { bucket: string; region: string } | undefined = undefined;

const dev: Environment = {
  name: "dev",
  account: "111111111111",
  region: "eu-west-1",
  cidr: "10.10.0.0/16",
  kubernetesVersion: "1.35",
  karpenterVersion: "1.14.1",
  nodeImage: "al2023@latest",
  dns: { domain: "dev.example.com", zoneId: "Z0000000000000000DEV" },
  isProduction: false,
  logRetentionDays: 14,
  limits: { cpus: 64, gpus: 2 },
  teams: {
    shop: { role: "shop-developers", quota: { cpus: 16, memory: "32Gi", gpus: 0 } },
    research: { role: "researchers", quota: { cpus: 16, memory: "64Gi", gpus: 2 } },
  },
};

const prod: Environment = {
  name: "prod",
  account: "222222222222",
  region: "eu-west-1",
  cidr: "10.20.0.0/16",
  kubernetesVersion: "1.35",
  karpenterVersion: "1.14.1",
  nodeImage: "al2023@latest",
  dns: { domain: "example.com", zoneId: "Z000000000000000PROD" },
  isProduction: true,
  logRetentionDays: 365,
  limits: { cpus: 512, gpus: 8 },
  teams: {
    shop: { role: "shop-operators", quota: { cpus: 200, memory: "400Gi", gpus: 0 } },
    research: { role: "researchers", quota: { cpus: 100, memory: "400Gi", gpus: 8 } },
  },
};

export const environments = [dev, prod];
