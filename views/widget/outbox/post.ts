/**
 * Browsers carry at most 64 KiB past the closing of a tab, for all of a page's requests together,
 * and refuse a keepalive request that does not fit.
 */
let keepaliveRoom = 60_000;

/** A PageTransitionEvent, which a worker's types lack. */
type Shown = Event & { persisted?: boolean };

function multipart(content: object): FormData {
  const body = new FormData();
  for (const [name, values] of Object.entries(content)) for (const value of [values].flat()) body.append(name, value);
  return body;
}

/**
 * Posts JSON so that it outlives the tab where there is room. It goes as text/plain, or with files as
 * multipart, which need no CORS preflight. A redirect fails the attempt: following it would turn the POST into a GET.
 */
export function post(url: string, content: object, signal?: AbortSignal, files: File[] = []): Promise<Response> {
  const json = JSON.stringify(content);
  const body = files[0] ? multipart({ ...content, _file: files }) : json;
  const { size } = new Blob([json]);
  const keepalive = !files[0] && size < keepaliveRoom;
  const taken = keepalive ? size : 0;
  keepaliveRoom -= taken;
  return Promise.race([
    fetch(url, { method: "POST", body, signal, redirect: "error", keepalive }).finally(() => {
      keepaliveRoom += taken;
    }),
    // In a page that the Back button restores, WebKit never settles a keepalive request from before the leaving.
    new Promise<never>((_, reject) => addEventListener("pageshow", (event) => (event as Shown).persisted && reject())),
  ]);
}
