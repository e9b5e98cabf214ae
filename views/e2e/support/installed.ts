import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The program that an environment variable names, or else the first of these names on PATH. */
export function installed(variable: string, ...names: string[]): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env[variable] || candidates.find(existsSync);
  if (!path) throw new Error(`Install ${names[0]}, or put its path in the ${variable} variable.`);
  return path;
}

/** The browser's path. deploy/setup.sh finds it, so that the tests use the one which that script accepted. */
export function installedBrowser(name: "chromium" | "firefox"): string {
  const script = fileURLToPath(new URL("../../../deploy/setup.sh", import.meta.url));
  return execFileSync("sh", [script, "--path", name], { encoding: "utf8", stdio: "pipe" }).trim();
}
