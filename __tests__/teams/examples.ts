// Props that together use every input of Team.
export const ACCOUNT = "arn:aws:iam::123456789012";

const rules = (size: number) => ({
  resourceQuota: {
    hard: { "requests.cpu": `${size}000m`, pods: size },
    scopes: ["NotTerminating"],
    scopeSelector: { matchExpressions: [{ scopeName: "NotBestEffort", operator: "Exists" }] },
  },
  limitRange: {
    limits: [
      { type: "Pod", max: { memory: `${size}Gi` } },
      {
        min: { cpu: "10m" },
        defaultRequest: { cpu: 0.1 },
        default: { cpu: "200m", memory: "128Mi" },
        maxLimitRequestRatio: { cpu: size },
      },
    ],
  },
  networkPolicy: {
    fromNamespaces: ["monitoring"],
    fromCidrs: ["10.0.48.0/24"],
    ingress: [{ ports: [{ port: 8000 + size, protocol: "TCP" }] }],
    egress: [{ to: [{ ipBlock: { cidr: "10.0.240.0/21" } }] }],
    podSelector: { matchLabels: { tier: "web" } },
  },
});

export const TEAMS: Record<string, any> = {
  shop: {
    name: "shop",
    users: [`${ACCOUNT}:root`],
    principalArns: [`${ACCOUNT}:role/*`, `${ACCOUNT}:user/*`],
    iamRole: { name: "shoppers" },
    groups: ["oidc:shop"],
    labels: { team: "shop" },
    annotations: { contact: "${team} <shop@example.com>" },
    tags: { team: "shop" },
    access: "admin",
    podSecurity: "restricted",
    ...rules(4),
    namespaces: {
      shop: { serviceAccounts: { api: { identity: "irsa", iamRole: { name: "shop-api" } }, worker: {} } },
      "shop-live": {
        access: "view",
        retain: false,
        podSecurity: "baseline",
        labels: { stage: "live" },
        annotations: { note: "read only" },
        ...rules(8),
      },
    },
  },
  guests: {
    name: "guests",
    iamRole: { existing: `${ACCOUNT}:role/guests` },
    createClusterRole: false,
    namespaces: { lobby: { create: false } },
  },
  platform: { name: "platform", users: [`${ACCOUNT}:role/sre`], enableAdmin: true },
};
