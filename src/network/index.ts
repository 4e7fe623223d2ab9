export type { VpcDataSubnetOptions } from "./data-subnet-props.js";
export type { VpcFlowLogOptions } from "./flow-log-props.js";
export type { VpcIpamOptions } from "./ipam.js";
export type { VpcCniConfiguration } from "./pod-subnets.js";
export type { VpcEndpointOptions, VpcProps } from "./vpc-props.js";
export { Vpc, type VpcResources } from "./vpc.js";
