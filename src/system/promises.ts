/** For work that is started early. If it fails, that is reported only to whoever waits for it later. */
export function inBackground<T>(work: Promise<T>): Promise<T> {
  work.catch(() => {});
  return work;
}
