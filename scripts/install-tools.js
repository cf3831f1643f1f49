// Makes sure that the system has what the tests run. Installs Debian's packages where it can, and
// elsewhere says what is missing and fails, so that no test is ever left out.

import { spawnSync } from "node:child_process";
import { findChromium, findFirefox, findProgram, HEADLESS_SHELL, runOrExit } from "./tools.js";

function succeeds(command, input) {
  return spawnSync(command, { shell: true, input }).status === 0;
}

const OPENCL_PROGRAM = "#include <CL/cl.h>\nint main(void) { return clGetPlatformIDs(0, 0, 0); }";

const TOOLS = [
  { name: "make", packages: "make", isPresent: () => findProgram("make") },
  { name: "gcc", packages: "gcc libc6-dev", isPresent: () => findProgram("gcc") },
  { name: "clang", packages: "clang", isPresent: () => findProgram("clang") },
  { name: "unzip", packages: "unzip", isPresent: () => findProgram("unzip") },
  { name: "Oclgrind", packages: "oclgrind", isPresent: () => findProgram("oclgrind") },
  { name: "Chromium (or set CHROMIUM)", packages: "chromium", isPresent: findChromium },
  { name: "Firefox (or set FIREFOX)", packages: "firefox-esr", isPresent: findFirefox },
  {
    name: "the OpenCL headers and library",
    packages: "opencl-c-headers ocl-icd-opencl-dev",
    isPresent: () => succeeds("cc -x c - -lOpenCL -o /dev/null", OPENCL_PROGRAM),
  },
  {
    name: "libpng",
    packages: "libpng-dev",
    isPresent: () => succeeds("cc -E -include png.h -x c /dev/null"),
  },
  {
    name: "PoCL, and clinfo to find it",
    packages: "pocl-opencl-icd clinfo",
    isPresent: () => succeeds("clinfo --list | grep 'Portable Computing Language'"),
  },
];

function missingTools() {
  return TOOLS.filter((tool) => !tool.isPresent());
}

/** The command that runs apt-get as root, if this user has one. */
function aptCommand() {
  if (!findProgram("apt-get")) {
    return undefined;
  }
  const apt = "env DEBIAN_FRONTEND=noninteractive apt-get";
  if (process.getuid() === 0) {
    return apt;
  }
  const maySudo = findProgram("sudo") && (process.stdin.isTTY || succeeds("sudo -n true"));
  return maySudo ? `sudo ${apt}` : undefined;
}

let missing = missingTools();
const apt = missing.length > 0 && aptCommand();
if (apt) {
  const packages = missing.map((tool) => tool.packages).join(" ");
  runOrExit(`${apt} update -qq; ${apt} install -y -qq --no-install-recommends ${packages}`);
  missing = missingTools();
}
if (missing.length > 0) {
  console.error("The tests need these, which are missing (Debian's packages in brackets):");
  for (const { name, packages } of missing) {
    console.error(`  ${name} [${packages}]`);
  }
  process.exit(1);
}

// It only makes the browser tests faster, so they go on if it cannot be had.
const aptForShell = !process.env.CHROMIUM && !findProgram(HEADLESS_SHELL) && aptCommand();
if (aptForShell) {
  const install = `${aptForShell} install -y -qq --no-install-recommends ${HEADLESS_SHELL}`;
  succeeds(`${aptForShell} update -qq; ${install}`);
}
