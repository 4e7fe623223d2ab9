// Written by `npm run shapes` from this folder's props. Do not edit.
import type { Shapes } from "../terraform/props/shape.js";

export const SHAPES: Shapes = {
  PermissionsBoundaryProps: { fields: { policyArn: { shape: "string", required: true, identifier: true } } },
};
