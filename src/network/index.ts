export type { VpcEndpointOptions, VpcProps } from "./vpc-props.js";
export { Vpc, type VpcResources } from "./vpc.js";
