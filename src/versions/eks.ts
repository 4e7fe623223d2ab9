/** EKS refuses a control plane in these zones. From "Subnet requirements for clusters" in its user guide: no API gives them. */
export const ZONES_WITHOUT_EKS = ["cac1-az3", "use1-az3", "usw1-az2"];

/** What EKS launches for a managed node group that names no instance type. */
export const EKS_DEFAULT_TYPE = "t3.medium";
