// `npm run pack:cdktn [-- DIR]` writes cdktn-aws-clusters-VERSION.tgz into DIR, or into the folder that you are in.
import { resolve } from "node:path";
import { packCdktn } from "./pack.js";

const [folder = ".", ...others] = process.argv.slice(2);
try {
  if (others.length > 0 || folder.startsWith("-")) throw new Error("Usage: npm run pack:cdktn -- DIR");
  // npm runs a script in the package's folder, and says where the user was.
  console.log(packCdktn(resolve(process.env.INIT_CWD ?? ".", folder)));
} catch (error) {
  console.error(`No package was written. ${(error as Error).message}`);
  process.exitCode = 2;
}
