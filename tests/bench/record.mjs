// Runs each `$ command` in docs/benchmarks.md, and writes what it prints under it.
import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { say } from "../../scripts/shell.mjs";

const PAGE = "docs/benchmarks.md";

function results(command) {
  say(command);
  const printed = execSync(command, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
  // The steps before the last are set-up.
  const lastStep = printed.split(/^==> .*\n/m).at(-1);
  process.stdout.write(lastStep);
  return lastStep;
}

const page = readFileSync(PAGE, "utf8").replaceAll(
  /^```console\n\$ (.*)\n[^`]*```$/gm,
  (_, command) => `\`\`\`console\n$ ${command}\n${results(command)}\`\`\``,
);
writeFileSync(PAGE, page);
