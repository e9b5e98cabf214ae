import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect, Server } from "./support";
import { freePort } from "./support/listen";
import { keptWords, standbyFor, standbySecret } from "./support/standby";

const deployed = (name: string) => readFileSync(new URL(`../../deploy/${name}`, import.meta.url), "utf8");

/** The files in deploy with only their addresses and paths changed, inside a frame like a distribution's. */
async function configuration(folder: string, port: number, upstream: string, standby?: string): Promise<string> {
  const hop = standby ? deployed("nginx-standby.conf").replace("https://standby.example", standby) : "";
  const site = (deployed("nginx.conf") + hop)
    .replaceAll(/127\.0\.0\.1:808[12]/g, upstream)
    .replaceAll("127.0.0.1:8083", `127.0.0.1:${await freePort()}`)
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace("listen 80;", `listen 127.0.0.1:${await freePort()};`)
    .replaceAll("listen [::]", "# listen [::]")
    .replaceAll("/etc/letsencrypt/live/forms.example", folder)
    .replaceAll("/var/log/nginx", folder)
    .replace("/var/cache/hotelierkit-nginx", join(folder, "cache"));
  const temporary = ["client_body", "proxy", "fastcgi", "scgi", "uwsgi"].map((kind) => `${kind}_temp_path ${kind};`);
  return `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${temporary.join(" ")}\n${site} }`;
}

/** Starts nginx before a server, and returns its address. */
type StartNginx = (server: Server, standby?: Server) => Promise<string>;

const test = base.extend<{ startNginx: StartNginx; pair: { primary: Server; standby: Server } }>({
  startNginx: async ({ request }, use) => {
    const folder = mkdtempSync(join(tmpdir(), "hk-nginx-"));
    let nginx: ChildProcess | undefined;
    await use(async (server, standby) => {
      const port = await freePort();
      const selfSign = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout privkey.pem -out fullchain.pem";
      execFileSync("openssl", selfSign.split(" "), { cwd: folder, stdio: "pipe" });
      writeFileSync(
        join(folder, "nginx.conf"),
        await configuration(folder, port, new URL(server.url).host, standby?.url),
      );
      const env = { PATH: `${process.env.PATH}:/usr/sbin` };
      nginx = spawn("nginx", ["-p", folder, "-c", "nginx.conf", "-e", join(folder, "error.log")], { env });
      await expect(() => request.get(`https://127.0.0.1:${port}/healthz`)).toPass();
      return `https://127.0.0.1:${port}`;
    });
    if (nginx?.kill()) await once(nginx, "exit");
    rmSync(folder, { recursive: true });
  },
  // The standby is not started, so that its first mirror has the test's hotel.
  pair: async ({ mail }, use) => {
    const url = `http://127.0.0.1:${await freePort()}`;
    const mailing = ["--smtp-url", mail.url, "--mail-from", "enquiries@hotelierkit.example"];
    const primary = new Server("--standby-url", url, "--standby-secret", standbySecret, ...mailing);
    await primary.start();
    const standby = Object.assign(standbyFor(primary.url), { url });
    await use({ primary, standby });
    await Promise.all([standby.remove(), primary.remove()]);
  },
});

test.use({ ignoreHTTPSErrors: true });

test("a first-time visitor writes while every server is down, and it arrives later", async ({
  browser,
  page,
  site,
  mail,
  startNginx,
  ownServer,
}) => {
  const hotel = await ownServer.addHotel();
  const nginx = await startNginx(ownServer);
  const snippet = `<hotelierkit-form hotel="${hotel.slug}" api="${nginx}"></hotelierkit-form>
    <script src="${nginx}/widget/v1.js" async></script>`;

  const earlier = await browser.newPage({ ignoreHTTPSErrors: true });
  await earlier.goto(site.page("/en", snippet));
  await expect(earlier.locator("[name=message]")).toBeVisible();
  await earlier.close();
  await ownServer.kill("SIGTERM");

  // Nobody has asked for the form in this language, and this browser has nothing cached.
  await page.goto(site.page("/de", snippet, { lang: "de" }));
  const form = page.locator("hotelierkit-form");
  await form.locator("[name=name]").fill("Greta Keller");
  await form.locator("[name=email]").fill("greta@guest.example");
  await form.locator("[name=message]").fill("Haben Sie im Mai ein Zimmer frei?");
  await form.locator("[type=submit]").click();
  await expect(form).toHaveAttribute("state", "retrying");

  await ownServer.start();
  await expect(form).toHaveAttribute("state", "delivered", { timeout: 120_000 });
  expect(await ownServer.enquiries(hotel)).toMatchObject([{ message: "Haben Sie im Mai ein Zimmer frei?" }]);
  await expect.poll(() => mail.to(hotel.alertEmail).length).toBe(1);
});

test("a plain post with no JavaScript is kept while every server is down, and arrives once", async ({
  browser,
  site,
  mail,
  startNginx,
  pair: { primary, standby },
}) => {
  const hotel = await primary.addHotel();
  await standby.start();
  const nginx = await startNginx(primary, standby);
  await primary.kill("SIGTERM");

  const form = `<form action="${nginx}/api/hotels/${hotel.slug}/enquiries" method="post">
    <input name="email" value="greta@guest.example"><input name="message" value="No script"><button>Send</button></form>`;
  const page = await browser.newPage({ ignoreHTTPSErrors: true, javaScriptEnabled: false });
  for (let press = 0; press < 2; press++) {
    await page.goto(site.page("/", form));
    await page.getByRole("button").click();
    await expect(page.locator("main")).toContainText(keptWords);
  }
  await page.close();

  await primary.start();
  await expect.poll(() => standby.sql("SELECT FROM copies"), { timeout: 120_000 }).toEqual([]);
  expect(await primary.enquiries(hotel)).toMatchObject([{ message: "No script" }]);
  await expect.poll(() => mail.to(hotel.alertEmail).length).toBe(1);
});
