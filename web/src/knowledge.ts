// What the players have learned, shared among the workers and kept for the next visit.

import type { Learned } from "./protocol.js";
import type { Remote } from "./remote.js";
import { LEARNED, tolerating } from "./shelf.js";

/** A browser stores about five million letters, and a trained player takes half a million. */
const MOST_KEPT = 4;

const stored = (): Learned => tolerating(() => [...new Map<string, string>(JSON.parse(localStorage[LEARNED]))]) ?? [];

export class Knowledge {
  private readonly entries = new Map(stored());
  /** The keys that each worker has been given. */
  private readonly taught = new WeakMap<Remote, Set<string>>();

  /** Gives `remote` whatever it lacks. A worker answers in order, so a request may follow at once. */
  teach(remote: Remote): Promise<unknown> {
    const known = this.taught.get(remote) ?? new Set();
    const learned = [...this.entries].filter(([key]) => !known.has(key));
    this.taught.set(remote, new Set(this.entries.keys()));
    return learned.length > 0 ? remote.ask("remember", { learned }) : Promise.resolve();
  }

  /** Takes whatever `remote` has learned since it was last asked. */
  async collect(remote: Remote): Promise<void> {
    const news = await remote.ask("learned", {});
    if (news.length === 0) return;
    for (const [key, weights] of news) this.entries.set(key, weights);
    tolerating(() =>
      localStorage.setItem(LEARNED, JSON.stringify([...new Map([...stored(), ...news])].slice(-MOST_KEPT))),
    );
  }
}
