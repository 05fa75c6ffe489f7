// Runs commands from the project's root, and says what they are for.
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

export function say(message) {
  console.log(`\n==> ${message}`);
}

export function fail(message) {
  console.error(`\nerror: ${message}`);
  process.exit(1);
}

export function succeeds(command, args, env = {}) {
  const options = { stdio: "inherit", env: { ...process.env, ...env } };
  return spawnSync(command, args, options).status === 0;
}

export function run(command, args, env = {}) {
  if (!succeeds(command, args, env)) fail(`\`${command} ${args.join(" ")}\` failed.`);
}

/** What the command prints, or nothing if it fails. */
export function output(command, args) {
  const result = spawnSync(command, args, { encoding: "utf8", stdio: ["ignore", "pipe", 2] });
  return result.status === 0 ? result.stdout.trim() : "";
}

/** The path of the first of these programs that is on PATH. */
export function which(...names) {
  const folders = process.env.PATH.split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function isOutdated(product, source) {
  return !existsSync(product) || statSync(product).mtimeMs < statSync(source).mtimeMs;
}
