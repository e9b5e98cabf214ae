import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "./support";
import { freePort } from "./support/listen";

/** deploy/nginx.conf with only its addresses and paths changed, inside a frame like a distribution's. */
async function configuration(folder: string, port: number, upstream: string): Promise<string> {
  const site = readFileSync(new URL("../../deploy/nginx.conf", import.meta.url), "utf8")
    .replaceAll(/127\.0\.0\.1:808[12]/g, upstream)
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace("listen 80;", `listen 127.0.0.1:${await freePort()};`)
    .replaceAll("listen [::]", "# listen [::]")
    .replaceAll("/etc/letsencrypt/live/forms.example", folder)
    .replace("/var/cache/hotelierkit-nginx", join(folder, "cache"));
  const temporary = ["client_body", "proxy", "fastcgi", "scgi", "uwsgi"].map((kind) => `${kind}_temp_path ${kind};`);
  return `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${temporary.join(" ")}\n${site} }`;
}

const test = base.extend<{ nginx: string }>({
  nginx: async ({ ownServer }, use) => {
    const folder = mkdtempSync(join(tmpdir(), "hk-nginx-"));
    const port = await freePort();
    const selfSign = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout privkey.pem -out fullchain.pem";
    execFileSync("openssl", selfSign.split(" "), { cwd: folder, stdio: "pipe" });
    writeFileSync(join(folder, "nginx.conf"), await configuration(folder, port, new URL(ownServer.url).host));
    const env = { PATH: `${process.env.PATH}:/usr/sbin` };
    const nginx = spawn("nginx", ["-p", folder, "-c", "nginx.conf", "-e", join(folder, "error.log")], { env });
    await use(`https://127.0.0.1:${port}`);
    if (nginx.kill()) await once(nginx, "exit");
    rmSync(folder, { recursive: true });
  },
});

test.use({ ignoreHTTPSErrors: true });

test("a first-time visitor writes while every server is down, and it arrives later", async ({
  browser,
  page,
  request,
  site,
  mail,
  nginx,
  ownServer,
}) => {
  const hotel = await ownServer.addHotel();
  const snippet = `<hotelierkit-form hotel="${hotel.slug}" api="${nginx}"></hotelierkit-form>
    <script src="${nginx}/widget/v1.js" async></script>`;
  await expect(() => request.get(`${nginx}/healthz`)).toPass();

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
