// `npm test`: installs what is missing, then runs every check, and stops at the first failure.

import { runOrExit } from "./tools.js";

runOrExit("node scripts/install-packages.js");
runOrExit("node scripts/install-tools.js");
runOrExit("npm run --silent lint");
runOrExit("npm run --silent build");
runOrExit("npx vitest run");
runOrExit("npx playwright test");
