// The programs that the tests need and npm does not supply: a browser, PostgreSQL and actionlint.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

export const isRoot = process.getuid?.() === 0;

const onPath = (name) => (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, name));
const firstOf = (files) => files.find((file) => file && fs.existsSync(file));
const run = (command, ...args) => execFileSync(command, args, { stdio: "inherit" });

export function findChromium() {
  return firstOf([
    process.env.SURETY_TEST_CHROMIUM,
    ...["chromium", "google-chrome"].flatMap(onPath),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    chromium.executablePath(),
  ]);
}

/** The folder of its tools. Debian and Homebrew keep them off the path. */
export function findPostgres() {
  const versions = (folder, pattern) =>
    (fs.existsSync(folder) ? fs.readdirSync(folder) : [])
      .filter((name) => pattern.test(name))
      .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
      .map((name) => path.join(folder, name, "bin/initdb"));
  const brewed = ["/opt/homebrew/opt", "/usr/local/opt"].flatMap((folder) => versions(folder, /^postgresql/));
  const initdb = firstOf([...onPath("initdb"), ...versions("/usr/lib/postgresql", /^\d/), ...brewed]);
  return initdb && path.dirname(fs.realpathSync(initdb));
}

const CONDA_PREFIX = path.join(import.meta.dirname, "../node_modules/.cache/actionlint");

export function findActionlint() {
  return firstOf([...onPath("actionlint"), path.join(CONDA_PREFIX, "bin/actionlint")]);
}

/** Debian does not have it. With neither of these installers, its one test is skipped. */
function installActionlint() {
  if (firstOf(onPath("micromamba")))
    run("micromamba", "create", "--quiet", "--yes", "--prefix", CONDA_PREFIX, "--channel", "conda-forge", "actionlint");
  else if (firstOf(onPath("brew"))) run("brew", "install", "actionlint");
}

/** Installs whichever is missing, with the system's package manager. */
export function installPrograms() {
  const lacksPostgres = () => !process.env.SURETY_TEST_POSTGRES_URL && !findPostgres();
  if (firstOf(onPath("apt-get"))) {
    // Ubuntu has Chromium only as a snap.
    const hasChromium = !/^ID=ubuntu$/m.test(fs.readFileSync("/etc/os-release", "utf8"));
    const missing = [lacksPostgres() && "postgresql", hasChromium && !findChromium() && "chromium"].filter(Boolean);
    if (missing.length > 0) installDebian(missing);
  } else if (lacksPostgres() && firstOf(onPath("brew"))) run("brew", "install", "postgresql@17");

  if (lacksPostgres()) throw new Error("The tests need PostgreSQL. Install it, or set SURETY_TEST_POSTGRES_URL.");
  const playwright = path.join(import.meta.dirname, "../node_modules/playwright-core/cli.js");
  if (!findChromium()) run(process.execPath, playwright, "install", "--with-deps", "--no-shell", "chromium");
  if (!findActionlint()) installActionlint();
}

function installDebian(packages) {
  console.log(`Installing ${packages.join(" and ")} for the tests.`);
  const apt = [...(isRoot ? [] : ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"];
  run(...apt, "update");
  run(...apt, "install", "-y", "--no-install-recommends", ...packages);
}
