import { buffer } from "node:stream/consumers";
import PostalMime, { type Email } from "postal-mime";
import { SMTPServer } from "smtp-server";
import { listen } from "./listen";

/** A real SMTP server on loopback that keeps all that it is given. */
export class Mail {
  url = "";
  readonly #accepted: { recipients: string[]; email: Email }[] = [];
  readonly #server = new SMTPServer({
    disabledCommands: ["AUTH", "STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 1,
    onData: async (stream, { envelope }, done) => {
      const email = await PostalMime.parse(await buffer(stream));
      this.#accepted.push({ recipients: envelope.rcptTo.map(({ address }) => address), email });
      done();
    },
  });

  async start(): Promise<void> {
    this.#server.on("error", () => {}); // A killed sender resets its connection.
    this.url = `smtp://127.0.0.1:${await listen(this.#server.server)}`;
  }

  /** The parsed messages accepted for an address so far. Wait with expect.poll. */
  to(address: string): Email[] {
    return this.#accepted.filter(({ recipients }) => recipients.includes(address)).map(({ email }) => email);
  }

  stop(): Promise<void> {
    return new Promise((resolve) => this.#server.close(resolve));
  }
}
