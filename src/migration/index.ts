export { Migration, type MigrationProps } from "./migration.js";
export { movedFrom } from "./moved-from.js";
export { HclFolder, type HclFolderProps } from "./hcl-folder.js";
