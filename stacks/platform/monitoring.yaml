# Values of the chart kube-prometheus-stack.
prometheus:
  prometheusSpec:
    nodeSelector:
      karpenter.sh/capacity-type: on-demand
    resources:
      requests: { cpu: 500m, memory: 2Gi }
    retention: 15d
    # Scrape the teams' ServiceMonitors too, and not only the chart's own.
    serviceMonitorSelectorNilUsesHelmValues: false
    storageSpec:
      volumeClaimTemplate:
        spec:
          resources:
            requests: { storage: 50Gi }
