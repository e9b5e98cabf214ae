import { execFileSync } from "node:child_process";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { createServer } from "node:tls";
import { listen } from "./listen";

/** Lends an https address, under a self-signed certificate, that leads to this http one on loopback. */
export async function withTLS(target: string, use: (url: string) => Promise<void>): Promise<void> {
  const selfSign = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout -";
  const pem = execFileSync("openssl", selfSign.split(" "), { stdio: "pipe" });
  const server = createServer({ key: pem, cert: pem }, (browser) =>
    pipeline(browser, connect(Number(new URL(target).port), "127.0.0.1"), browser, () => {}),
  );
  await use(`https://127.0.0.1:${await listen(server)}`);
  server.close();
}
