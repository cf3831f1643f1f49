// npm runs this before it packs the project, which is also how it installs from a git URL.

import { execSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { runOrExit } from "./tools.js";

/**
 * For `npm install -g GIT_URL`, npm prepares a temporary clone with another global install, which
 * links the clone into the package's place. The real install would then unpack through that link,
 * into a folder that is about to be deleted. So put back the empty folder that it expects.
 */
function unlinkTemporaryClone() {
  const clone = realpathSync(".");
  if (process.env.npm_config_global !== "true" || !basename(clone).startsWith("git-clone")) {
    return;
  }
  const packages = execSync("npm root --global", { encoding: "utf8" }).trim();
  const place = join(packages, process.env.npm_package_name);
  if (existsSync(place) && realpathSync(place) === clone) {
    unlinkSync(place);
    mkdirSync(place);
  }
}

runOrExit("node scripts/install-packages.js");
runOrExit("npm run --silent build");
unlinkTemporaryClone();
