export const second = 1000;
export const minute = 60 * second;
export const day = 24 * 60 * minute;

/** The wait after so many failures in so much time, or undefined when it is time to pause. */
export type Schedule = (failures: number, elapsed: number) => number | undefined;

const firstWaits = [5 * second, 15 * second, 30 * second];
const patience = 15 * minute;

/** For somebody who has just pressed Send. */
export const persistent: Schedule = (failures, elapsed) =>
  elapsed < patience ? (firstWaits[failures - 1] ?? minute) : undefined;

/** For an entry left from an earlier visit, whose writer has come for something else. */
export const brief: Schedule = (failures) => firstWaits[failures - 1];

/**
 * The schedule's wait, no shorter than the server asked for. Jitter spreads out the browsers that
 * one outage put in step. A server that asks for more than our patience gets a pause.
 */
export function nextWait(schedule: Schedule, failures: number, elapsed: number, atLeast: number): number | undefined {
  const wait = schedule(failures, elapsed);
  return wait && atLeast < patience ? Math.max(wait * (1 + Math.random() / 5), atLeast) : undefined;
}

/** The promise's value, or undefined once the time is up. The work behind the promise carries on. */
export function within<T>(time: number, promise: Promise<T>): Promise<T | undefined> {
  return Promise.race([promise, new Promise<undefined>((resolve) => setTimeout(resolve, time))]);
}
