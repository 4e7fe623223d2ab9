export { Migration, type MigrationProps } from "./migration.js";
