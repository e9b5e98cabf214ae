import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Builds the binary under test once for the whole run, unless HOTELIERKIT_BIN already names one. */
export default function buildBinary() {
  if (process.env.HOTELIERKIT_BIN) return;
  const folder = mkdtempSync(join(tmpdir(), "hotelierkit-bin-"));
  const binary = join(folder, "hotelierkit");
  execFileSync("go", ["build", "-o", binary, "./cmd/hotelierkit"], {
    cwd: new URL("../../..", import.meta.url),
    stdio: "inherit",
  });
  process.env.HOTELIERKIT_BIN = binary;
  return () => rmSync(folder, { recursive: true });
}
