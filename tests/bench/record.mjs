// Runs each `$ command` in docs/benchmarks.md, and writes what it prints under it. Arguments
// choose the commands that contain them.
import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { loadavg } from "node:os";
import { say } from "../../scripts/shell.mjs";

const PAGE = "docs/benchmarks.md";

function results(command) {
  say(command);
  const printed = execSync(command, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
  // The steps before the last are set-up.
  const lastStep = printed.split(/^==> .*\n/m).at(-1);
  process.stdout.write(lastStep);
  return `${lastStep}(load average ${loadavg()[0].toFixed(1)})\n`;
}

const wanted = process.argv.slice(2);
const read = () => readFileSync(PAGE, "utf8");
for (const [block, command] of read().matchAll(/^```console\n\$ (.*)\n[^`]*```$/gm)) {
  if (wanted.length > 0 && !wanted.some((word) => command.includes(word))) continue;
  const fresh = `\`\`\`console\n$ ${command}\n${results(command)}\`\`\``;
  writeFileSync(PAGE, read().split(block).join(fresh));
}
