import { once } from "node:events";
import { type AddressInfo, createServer, type Server } from "node:net";

/** Listens on loopback, by default on any free port, and returns the port. */
export async function listen(server: Server, port = 0): Promise<number> {
  await once(server.listen(port, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

/** A port for a program that must be told one, and must come back on it after a restart. */
export async function freePort(): Promise<number> {
  const probe = createServer();
  const port = await listen(probe);
  await once(probe.close(), "close");
  return port;
}
