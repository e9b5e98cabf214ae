import { type Answer, classify, type LeftOut, noAnswer, type Receipt, type Refusal } from "./answer";
import type { Entry } from "./entry";
import { minute, nextWait, second, within } from "./schedule";
import type { Note, Store } from "./store";
import type { News } from "./tabs";

/** How a delivery ends. An entry is "replaced" when it is discarded for the sake of a newer version. */
export type Ending = Receipt | Refusal | { outcome: "discarded"; replaced?: boolean };

/** "held" is an entry too old to be sent unasked. */
export type State = "sending" | "retrying" | "paused" | "held" | Ending["outcome"];

/** Makes one attempt, counted from 1. It fails by rejecting, and must give up when the signal says so. */
type Transport<E> = (entry: E, attempt: number, signal: AbortSignal) => Promise<Response | undefined> | undefined;

/** How an outbox's entries are sent. */
export interface Sends<E extends Entry> {
  transport: Transport<E>;
  /** The way to the standby. It returns nothing for an entry that has none. */
  standbyTransport?: Transport<E>;
  /** The age in milliseconds after which an entry is sent only on request. By default, never. */
  askAfter?: number;
  /** Called with an ending or, with none, when the standby has a copy: once, however many tabs took part. */
  onNews?(delivery: Delivery<E>, ending?: Ending): void;
}

/** What a delivery needs from its outbox. */
export interface Dependencies<E extends Entry> extends Sends<E> {
  store: Store<E>;
  /** Tells the other tabs. */
  announce(news: News): void;
}

const storageTimeout = second;
const standbyAfter = 3 * second;
/** How long a failure waits for the standby's answer, which may make it no trouble at all. */
const standbyGrace = 2 * second;
const troubleAfter = 10 * second;
const attemptTimeout = 30 * second;
/** In bytes a millisecond. An upload gets the time that a usual line needs before it counts as hanging. */
const usualLine = 250;
/** 64 kbit/s. It is given up only when even this line would have carried it. */
const slowLine = 8;

/**
 * The sending of one entry, from this tab. A refusal stops it, and the entry stays until it is discarded.
 * The standby is asked on the side, and all that it can change is `kept`.
 */
export class Delivery<E extends Entry> {
  readonly entry: E;
  state: State = "sending";
  /** Whether the entry would outlive this tab. Undefined for the moment that saving takes. */
  saved: boolean | undefined;
  /** While it is pending: whether the standby has a copy, and will deliver it whatever becomes of this tab. */
  kept: boolean | undefined;
  /** Whether it has been retried for a minute. */
  overdue = false;
  /** The files that the server, or the standby with its copy, did not take. */
  leftOut: LeftOut[] | undefined;
  /** The latest answer. */
  answer: Answer | undefined;
  /** Set from the moment that sending stops, which is a little before the state shows it. */
  ending: Ending | undefined;

  readonly #dependencies: Dependencies<E>;
  readonly #watchers = new Set<(delivery: Delivery<E>) => void>();
  #wantedAt: number;
  #startedAt = 0;
  #attemptNumber = 1;
  #failures = 0;
  #request: AbortController | undefined;
  #standbyRequest: Promise<void> | undefined;
  #stopWaiting: (() => void) | undefined;
  #wokenInFlight = false;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(entry: E, dependencies: Dependencies<E>, resumed: boolean) {
    this.entry = entry;
    this.#dependencies = dependencies;
    this.#wantedAt = entry.pressedAt;
    if (resumed) {
      this.saved = true;
      this.kept = entry.kept;
      this.leftOut = entry.leftOut;
      this.#attemptNumber = 2; // Attempts are not recorded, so all we know is that there was one.
      if (entry.refusal) this.learn(entry.refusal);
      else if (this.#stale()) this.state = "held";
    }
  }

  /** Whether the outcome is still unknown. */
  get pending(): boolean {
    return this.inOutbox && this.state !== "refused";
  }

  /** Whether the outbox still holds the entry: it is pending, or refused and not yet corrected. */
  get inOutbox(): boolean {
    return this.state !== "received" && this.state !== "discarded";
  }

  /** Calls the watcher now and after every change, until the returned function is called. */
  watch(watcher: (delivery: Delivery<E>) => void): () => void {
    this.#watchers.add(watcher);
    watcher(this);
    return () => this.#watchers.delete(watcher);
  }

  /** Saves the entry. It waits no longer than a second, nor past the moment when the page is leaving. */
  async save(): Promise<void> {
    const saving = new Promise<void>((resolve) => {
      this.#stopWaiting = resolve;
      this.#dependencies.store.save(this.entry).then((saved) => {
        this.saved = saved;
        this.#show(this.state);
        resolve();
      });
    });
    await within(storageTimeout, saving);
    this.saved ??= false;
  }

  /** Sends without waiting for storage, and to the standby too, because the page is about to go. */
  leave(): void {
    this.#stopWaiting?.();
    this.#askStandby();
  }

  /** Tries at once and then on the schedule, from its beginning. Resolves when that first try is over. */
  async start(): Promise<void> {
    if (this.ending) return;
    this.#startedAt = Date.now();
    this.#failures = 0;
    setTimeout(() => this.state === "sending" && this.#show("retrying"), troubleAfter + this.#uploadTime(usualLine));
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
    else if (this.#request) this.#wokenInFlight = true;
    else if (this.state === "retrying") this.#attempt();
  }

  /** Stops sending, in every tab, and deletes the saved copy. */
  discard(replaced?: boolean): Promise<void> {
    return this.#end({ outcome: "discarded", replaced });
  }

  /** Takes over the ending that another tab came to or, with none, its news that the standby has a copy. */
  learn(ending?: Ending): void {
    if (ending) {
      if (this.#stop(ending)) this.#show(ending.outcome);
    } else if (!this.ending) {
      this.kept = true;
      this.#show(this.state);
      if (this.state === "paused") this.start();
    }
  }

  /** Offers the standby a copy, unless it has one, is being asked already, or the entry is not to be sent. */
  #askStandby(): void {
    if (this.ending || this.kept || this.#stale()) return;
    this.#standbyRequest ??= this.#post(this.#dependencies.standbyTransport).then(() => {
      this.#standbyRequest = undefined;
    });
  }

  async #attempt(): Promise<void> {
    clearTimeout(this.#retry);
    if (this.ending || this.#request) return;
    if (this.#stale()) return this.#show("held");

    const answer = await this.#ask();
    if (this.ending) return;
    if (answer.outcome !== "retry" && !this.#isOverruled(answer)) return this.#end(answer);

    const failure = answer.outcome === "retry" ? answer : noAnswer;
    this.answer = failure;
    const wait = nextWait(++this.#failures, Date.now() - this.#startedAt, failure.after);
    // An attempt that began before the network came back says nothing about the network now.
    const outdated = this.#wokenInFlight && !failure.status;
    if (outdated && !wait) return this.start();
    // Nobody is asked to try a kept entry again, so it goes on through the pause.
    if (wait || this.kept) this.#retry = setTimeout(() => this.#attempt(), outdated ? 0 : (wait ?? minute));
    this.#show(wait ? "retrying" : "paused");
  }

  /** Asks the server, and the standby too if that hangs or fails. */
  async #ask(): Promise<Answer> {
    const hanging = setTimeout(() => this.#askStandby(), standbyAfter + this.#uploadTime(usualLine));
    this.#request = new AbortController();
    this.#wokenInFlight = false;
    const answer = await this.#post(this.#dependencies.transport, this.#request);
    this.#attemptNumber++;
    clearTimeout(hanging);
    if (answer.outcome === "retry") this.#askStandby();
    if (answer.outcome !== "received") await within(standbyGrace, this.#standbyRequest);
    this.#request = undefined;
    return answer;
  }

  /** Either address may answer "kept": a proxy before the server turns to the standby by itself. */
  async #post(transport?: Transport<E>, request = new AbortController()): Promise<Answer> {
    // The timeout does not rest on the abort, which a request that the browser has lost never heeds.
    const answer = await within(
      attemptTimeout + this.#uploadTime(slowLine),
      transport?.(this.entry, this.#attemptNumber, request.signal)
        ?.then((response) => response && classify(response, this.entry.key))
        .catch(() => noAnswer),
    );
    // One that has failed is left alone: Firefox says so of a request that is still on its way from a closing tab.
    if (!answer) {
      request.abort();
      return noAnswer;
    }
    if (answer.outcome === "retry" && answer.kept && !this.ending) {
      this.leftOut = answer.left_out;
      await this.#record(undefined, { kept: true, leftOut: this.leftOut });
    }
    return answer;
  }

  async #end(ending: Ending): Promise<void> {
    if (this.#stop(ending)) await this.#record(ending, ending.outcome === "refused" ? { refusal: ending } : undefined);
  }

  /** Tells everybody of an ending or, with none, of the standby's copy. The record is first, so no reload undoes it. */
  async #record(ending?: Ending, note?: Note): Promise<void> {
    const { key, pressedAt } = this.entry;
    const settling = this.#dependencies.store.settle(this.entry, note);
    await within(storageTimeout, settling);
    if (!ending && (this.ending || this.kept)) return;
    this.#dependencies.announce(ending ? { key, pressedAt, ending } : { key, pressedAt: 0, kept: pressedAt });
    if (ending) this.#show(ending.outcome);
    else this.learn();
    if (!this.saved || (await settling)) this.#dependencies.onNews?.(this, ending);
  }

  /**
   * The server stores the standby's copy even when the form has closed or changed, and then answers
   * with the receipt. Only another version under the same key can stand in its way.
   */
  #isOverruled(ending: Ending): boolean | undefined {
    return this.kept && ending.outcome === "refused" && ending.code !== "key_reused";
  }

  /** Reports whether this ending counts: the first does, and after a refusal so does one of another kind. */
  #stop(ending: Ending): boolean {
    if (this.#isOverruled(ending)) return false;
    if (this.ending && (this.ending.outcome !== "refused" || ending.outcome === "refused")) return false;
    this.ending = ending;
    if (ending.outcome !== "discarded") this.answer = ending;
    if (ending.outcome === "received") this.leftOut = ending.left_out;
    clearTimeout(this.#retry);
    this.#request?.abort();
    return true;
  }

  #uploadTime(line: number): number {
    return new Blob(this.entry.files?.filter(Boolean) as File[] | undefined).size / line;
  }

  #stale(): boolean {
    return !this.kept && Date.now() - this.#wantedAt > (this.#dependencies.askAfter ?? Infinity);
  }

  #show(state: State): void {
    if (!this.inOutbox) return;
    this.state = state;
    this.kept &&= this.pending;
    // A watcher that throws must not stop the sending, or keep the news from the others.
    for (const watcher of this.#watchers) queueMicrotask(() => this.#watchers.has(watcher) && watcher(this));
  }
}
