// Written by `npm run shapes` from this folder's props. Do not edit.
import type { Shapes } from "../terraform/props/shape.js";

export const SHAPES: Shapes = {
  HclFolderProps: {
    fields: {
      hasBackend: { shape: "boolean" },
      path: { shape: "string", required: true, literal: true, minLength: 1 },
    },
  },
  MigrationProps: { fields: { file: { shape: "string", required: true, literal: true, minLength: 1 } } },
};
