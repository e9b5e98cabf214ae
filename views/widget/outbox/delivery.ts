import { type Answer, classify, type Receipt, type Refusal, silence } from "./answer";
import type { Entry } from "./entry";
import { minute, nextWait, persistent, second, within } from "./schedule";
import type { Store } from "./store";

/** How a delivery ends. */
export type Ending = Receipt | Refusal | { outcome: "discarded" };

/** "held" is an entry too old to be sent unasked. */
export type State = "sending" | "retrying" | "paused" | "held" | Ending["outcome"];

/** Makes one attempt, counted from 1. It must give up when the signal says so. */
export type Transport<E> = (entry: E, attempt: number, signal: AbortSignal) => Promise<Response>;

/** What a delivery needs from its outbox. */
export interface Office<E extends Entry> {
  store: Store<E>;
  transport: Transport<E>;
  askAfter: number;
  /** Tells the other tabs. */
  announce(entry: E, ending: Ending): void;
  /** Called in just one of the tabs that were sending the entry. */
  onEnded(delivery: Delivery<E>): void;
}

const storagePatience = second;
const troubleAfter = 10 * second;
const attemptTimeout = 30 * second;

/** The sending of one entry, from this tab, until it is received, refused or discarded. */
export class Delivery<E extends Entry> {
  readonly entry: E;
  state: State = "sending";
  /** Whether the entry would outlive this tab. Undefined for the moment that saving takes. */
  saved: boolean | undefined;
  /** Whether it has been retried for a minute. */
  overdue = false;
  /** The latest answer. */
  answer: Answer | undefined;
  /** Sets each wait from the next on. */
  schedule = persistent;

  readonly #office: Office<E>;
  readonly #watchers = new Set<(delivery: Delivery<E>) => void>();
  #wantedAt: number;
  #startedAt = 0;
  #attempts = 0;
  #failures = 0;
  #flight: AbortController | undefined;
  #wokenInFlight = false;
  #ended = false;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(entry: E, office: Office<E>, resumed: boolean) {
    this.entry = entry;
    this.#office = office;
    this.#wantedAt = entry.pressedAt;
    if (resumed) {
      this.saved = true;
      this.#attempts = 1; // Records are never written back, so all we know is that there was one.
      if (this.#stale()) this.state = "held";
    }
  }

  /** Whether the outcome is still unknown. */
  get pending(): boolean {
    return !["received", "refused", "discarded"].includes(this.state);
  }

  /** Calls the watcher now and after every change, until the returned function is called. */
  watch(watcher: (delivery: Delivery<E>) => void): () => void {
    this.#watchers.add(watcher);
    watcher(this);
    return () => this.#watchers.delete(watcher);
  }

  /** Saves the entry. It waits no longer than a second, nor past the moment when the page is leaving. */
  async save(leaving: Promise<void>): Promise<void> {
    const saving = this.#office.store.save(this.entry).then((saved) => {
      this.saved = saved;
      this.#show(this.state);
    });
    await within(storagePatience, Promise.race([saving, leaving]));
    this.saved ??= false;
  }

  /** Tries at once and then on the schedule, from its beginning. Resolves when that first try is over. */
  async start(): Promise<void> {
    if (this.#ended) return;
    this.#startedAt = Date.now();
    this.#failures = 0;
    setTimeout(() => this.state === "sending" && this.#show("retrying"), troubleAfter);
    setTimeout(() => {
      this.overdue = true;
      if (this.pending) this.#show(this.state);
    }, minute);
    this.#show(this.state === "retrying" ? "retrying" : "sending");
    await this.#attempt();
  }

  /** Starts again because the writer asked, which also lets a held entry go. */
  retry(): void {
    this.#wantedAt = Date.now();
    this.start();
  }

  /** Cuts a wait or a pause short, because the network or the writer is back. */
  wake(): void {
    if (this.state === "paused") this.start();
    else if (this.#flight) this.#wokenInFlight = true;
    else if (this.state === "retrying") this.#attempt();
  }

  /** Stops sending, in every tab, and deletes the saved copy. */
  discard(): Promise<void> {
    return this.#end({ outcome: "discarded" });
  }

  /** Takes over the ending that another tab came to. */
  learn(ending: Ending): void {
    if (this.#stop(ending)) this.#show(ending.outcome);
  }

  async #attempt(): Promise<void> {
    clearTimeout(this.#retry);
    if (this.#ended || this.#flight) return;
    if (this.#stale()) return this.#show("held");

    const answer = await this.#ask();
    if (this.#ended) return;
    if (answer.outcome !== "retry") return this.#end(answer);

    this.answer = answer;
    const wait = nextWait(this.schedule, ++this.#failures, Date.now() - this.#startedAt, answer.after);
    // An attempt that began before the network came back says nothing about the network now.
    const outdated = this.#wokenInFlight && !answer.status;
    if (outdated && !wait) return this.start();
    if (wait) this.#retry = setTimeout(() => this.#attempt(), outdated ? 0 : wait);
    this.#show(wait ? "retrying" : "paused");
  }

  async #ask(): Promise<Answer> {
    const flight = new AbortController();
    const timeout = setTimeout(() => flight.abort(), attemptTimeout);
    this.#flight = flight;
    this.#wokenInFlight = false;
    try {
      return await classify(await this.#office.transport(this.entry, ++this.#attempts, flight.signal), this.entry.key);
    } catch {
      return silence;
    } finally {
      clearTimeout(timeout);
      this.#flight = undefined;
    }
  }

  async #end(ending: Ending): Promise<void> {
    if (!this.#stop(ending)) return;
    // The record goes before the outcome shows, so that a reload does not bring it back.
    const removal = this.#office.store.remove(this.entry);
    await within(storagePatience, removal);
    this.#office.announce(this.entry, ending);
    this.#show(ending.outcome);
    if (!this.saved || (await removal)) this.#office.onEnded(this);
  }

  /** Reports whether this is the first ending, which is the one that counts. */
  #stop(ending: Ending): boolean {
    if (this.#ended) return false;
    this.#ended = true;
    if (ending.outcome !== "discarded") this.answer = ending;
    clearTimeout(this.#retry);
    this.#flight?.abort();
    return true;
  }

  #stale(): boolean {
    return Date.now() - this.#wantedAt > this.#office.askAfter;
  }

  #show(state: State): void {
    if (!this.pending) return;
    this.state = state;
    // A watcher that throws must not stop the sending, or keep the news from the others.
    for (const watcher of this.#watchers) queueMicrotask(() => this.#watchers.has(watcher) && watcher(this));
  }
}
