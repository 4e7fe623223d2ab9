import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { listen } from "../sandbox/server/http.js";
import { PROJECT_ROOT } from "../sandbox/tools.js";

const MODULES = join(PROJECT_ROOT, "node_modules");

/** An npm registry on loopback that serves the checkout's own packages. Gives its URL. */
export async function startRegistry(): Promise<string> {
  const server = createServer(({ url = "", headers }, response) => {
    const [, name = "", isTarball] =
      /^\/((?:@\w+\/)?\w[\w.-]*)(\/package\.tgz)?$/.exec(decodeURIComponent(url)) ?? [];
    const file = join(MODULES, name, "package.json");
    if (!existsSync(file)) return response.writeHead(404).end();
    if (isTarball)
      return spawn("tar", ["-cz", "-C", join(MODULES, name, ".."), basename(name)]).stdout.pipe(response);
    const { version, dependencies } = JSON.parse(readFileSync(file, "utf8"));
    const dist = { tarball: `http://${headers.host}/${name}/package.tgz` };
    const versions = { [version]: { name, version, dependencies, dist } };
    return response.end(JSON.stringify({ name, versions, "dist-tags": { latest: version } }));
  });
  return `http://127.0.0.1:${await listen(server.unref())}`;
}
