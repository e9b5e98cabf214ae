import { createServer } from "node:http";
import { listen } from "./listen";

interface PageOptions {
  lang?: string;
  head?: string;
  headers?: Record<string, string>;
}

/** A hotel's own website, on another origin than the server. */
export class Site {
  url = "";
  readonly #files = new Map<string, { body: string; headers: Record<string, string> }>();
  readonly #server = createServer((request, response) => {
    const file = this.#files.get(new URL(request.url ?? "", this.url).pathname);
    response.writeHead(file ? 200 : 404, file?.headers).end(file?.body);
  });

  async start(): Promise<void> {
    this.url = `http://localhost:${await listen(this.#server)}`;
  }

  /** Publishes a page with this content, and returns its address. */
  page(path: string, content: string, { lang = "en", head = "", headers }: PageOptions = {}): string {
    const html = `<!doctype html><html lang="${lang}"><meta charset="utf-8"><title>A hotel</title>
      <meta name="viewport" content="width=device-width, initial-scale=1">${head}
      <body><main><h1>Write to us</h1>${content}</main>`;
    return this.file(path, "text/html", html, headers);
  }

  /** Publishes any other file, and returns its address. */
  file(path: string, type: string, body: string, headers: Record<string, string> = {}): string {
    this.#files.set(path, { body, headers: { "Content-Type": `${type}; charset=utf-8`, ...headers } });
    return this.url + path;
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }
}
