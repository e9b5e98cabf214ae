import { Delivery, type Ending, type Office, type Transport } from "./delivery";
import type { Entry } from "./entry";
import { brief, second, within } from "./schedule";
import { Store } from "./store";

export interface Options<E extends Entry> {
  /** Names the IndexedDB database, and the channel between tabs. */
  name: string;
  transport: Transport<E>;
  /** Tells a record that can be sent from a corrupt one, which is deleted. */
  isWhole(record: E): boolean;
  /** The age in milliseconds after which an entry is sent only on request. By default, never. */
  askAfter?: number;
  /** The age in milliseconds after which an entry is deleted. By default, never. */
  expireAfter?: number;
  /** Called when a new entry has been saved, or has failed to be. */
  onQueued?(delivery: Delivery<E>): void;
  /** Called when an entry's sending ends: once, however many tabs took part. */
  onEnded?(delivery: Delivery<E>): void;
}

/** Saves entries, and sends each under its key until the server receives or refuses it. */
export class Outbox<E extends Entry> {
  /** This tab's pending deliveries by key: each entry has one sender here. */
  readonly pending = new Map<string, Delivery<E>>();

  readonly #options: Options<E>;
  readonly #office: Office<E>;
  #leave = () => {};
  #leaving = this.#untilLeaving();

  constructor(options: Options<E>) {
    const tabs = self.BroadcastChannel && new BroadcastChannel(options.name);
    tabs?.addEventListener("message", ({ data }: MessageEvent<Entry & { ending: Ending }>) => {
      const delivery = this.pending.get(data.key);
      if (delivery?.entry.pressedAt === data.pressedAt) delivery.learn(data.ending);
    });
    this.#options = options;
    this.#office = {
      store: new Store(options.name),
      transport: options.transport,
      askAfter: options.askAfter ?? Infinity,
      announce: ({ key, pressedAt }, ending) => tabs?.postMessage({ key, pressedAt, ending }),
      onEnded: (delivery) => options.onEnded?.(delivery),
    };
  }

  /** Saves a new entry and sends it. It is sent from memory if it cannot be saved. */
  send(entry: E): Delivery<E> {
    const delivery = this.#track(entry, false);
    delivery.save(this.#leaving).then(() => {
      delivery.start();
      this.#options.onQueued?.(delivery);
    });
    return delivery;
  }

  /** Sends the wanted entries that earlier pages left, oldest first, and returns their deliveries. */
  async resume(wanted: (entry: E) => boolean, schedule = brief): Promise<Delivery<E>[]> {
    const { isWhole, expireAfter = Infinity } = this.#options;
    const entries = await this.#office.store.sweep(
      (record) => typeof record.key === "string" && Date.now() - record.pressedAt < expireAfter && isWhole(record),
    );
    const deliveries = entries
      .filter((entry) => wanted(entry) && !this.pending.has(entry.key))
      .map((entry) => this.#track(entry, true));

    // Each waits for the one before it, but only briefly, so that a stuck entry holds up no other.
    let turn: Promise<unknown> = Promise.resolve();
    for (const delivery of deliveries) {
      if (delivery.state === "held") continue;
      delivery.schedule = schedule;
      turn = turn.then(() => within(3 * second, delivery.start()));
    }
    return deliveries;
  }

  /** Tries everything that is waiting or paused, at once. */
  wake(): void {
    for (const delivery of this.pending.values()) delivery.wake();
  }

  /** Sends what is still being saved, because the page is about to go. */
  leave(): void {
    this.#leave();
    this.#leaving = this.#untilLeaving();
  }

  #untilLeaving(): Promise<void> {
    return new Promise((resolve) => {
      this.#leave = resolve;
    });
  }

  #track(entry: E, resumed: boolean): Delivery<E> {
    const delivery = new Delivery(entry, this.#office, resumed);
    this.pending.set(entry.key, delivery);
    delivery.watch(() => delivery.pending || this.pending.delete(entry.key));
    return delivery;
  }
}
