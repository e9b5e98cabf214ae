import { defineConfig } from "@playwright/test";
import { installedBrowser } from "./e2e/support/installed";

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/support/build-binary.ts",
  forbidOnly: true,
  // Each worker has a server of its own, and each test a hotel of its own.
  fullyParallel: true,
  workers: 2,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    launchOptions: {
      executablePath: installedBrowser("chromium"),
      // Browsers trust localhost. This name reaches the same sites as an ordinary plain-http origin.
      args: ["--host-resolver-rules=MAP plain.test 127.0.0.1"],
    },
  },
  projects: [
    { name: "quick", testMatch: "*.spec.ts", testIgnore: "*.*.spec.ts", outputDir: "test-results/quick" },
    { name: "slow", testMatch: "*.slow.spec.ts", timeout: 600_000, outputDir: "test-results/slow", workers: 1 },
    { name: "wordpress", testMatch: "*.wordpress.spec.ts", outputDir: "test-results/wordpress", workers: 1 },
  ],
});
