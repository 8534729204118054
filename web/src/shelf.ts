// The one store: everything of the user's that outlasts a reload. Each item has a key of its own in the browser's
// storage, and is read afresh before use, so that two open tabs never put back each other's older work.

import type { Answers, Draft, GameRecord, Side, Trial } from "./protocol.js";

const PREFIX = "draughtslab.2.";
/** Format 1 had one rule set and one game. */
const FORMAT_1 = "draughtslab.1.";
/** What the players have learned. It can be learned again, so it gives way when the storage is full. */
export const LEARNED = `${FORMAT_1}learned`;

export interface Play {
  game: GameRecord;
  opponent: string;
  /** The user's colour. */
  side: Side;
  seed: number;
}

interface Contents {
  rules: { rules: Draft };
  game: Play;
  comparison: { trial: Trial; answers: Answers };
}

export type Kind = keyof Contents;
export type Item<K extends Kind> = Contents[K] & { id: string; name: string };

const isDraft = (rules: Draft): boolean => typeof rules.base === "string" && typeof rules.changes === "object";

/** Each may also throw for an item that is damaged. */
const IS_WHOLE: { [K in Kind]: (item: Contents[K]) => boolean } = {
  rules: ({ rules }) => isDraft(rules),
  game: ({ game }) => isDraft(game.rules) && Array.isArray(game.moves),
  comparison: ({ trial, answers }) => isDraft(trial.rules) && Array.isArray(trial.players) && "scorecard" in answers,
};

/** A browser may refuse any use of its storage. */
export function tolerating<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Ids sort by age. */
export function newId(): string {
  return `${Date.now().toString(36)}-${crypto.getRandomValues(new Uint32Array(1))[0]?.toString(36)}`;
}

export class Shelf {
  /** What the browser refused to store, which lasts as long as the page. */
  private readonly unstored = new Map<string, string>();
  private readonly chosenHere: Partial<Record<Kind, string>> = {};
  private readonly listeners: (() => void)[] = [];

  constructor(private readonly onRefusal: () => void) {
    addEventListener("storage", ({ key }) => key !== LEARNED && this.announce());
    // A page that comes back from the browser's history has missed those events.
    addEventListener("pageshow", ({ persisted }) => persisted && this.announce());
    this.migrate();
  }

  /** `listener` hears when another tab of the browser has changed something. */
  subscribe(listener: () => void): void {
    this.listeners.push(listener);
  }

  private announce(): void {
    for (const listener of this.listeners) listener();
  }

  get<K extends Kind>(kind: K, id: string | undefined): Item<K> | undefined {
    const key = `${PREFIX}${kind}.${id}`;
    return tolerating(() => {
      const item: Item<K> = JSON.parse(this.unstored.get(key) ?? localStorage.getItem(key) ?? "");
      return IS_WHOLE[kind](item) ? item : undefined;
    });
  }

  /** Newest first. */
  list<K extends Kind>(kind: K): Item<K>[] {
    const start = `${PREFIX}${kind}.`;
    const keys = new Set([...this.unstored.keys(), ...(tolerating(() => Object.keys(localStorage)) ?? [])]);
    const ids = [...keys].filter((key) => key.startsWith(start)).map((key) => key.slice(start.length));
    return ids
      .sort()
      .reverse()
      .flatMap((id) => this.get(kind, id) ?? []);
  }

  /** Returns whether the browser took it. */
  put<K extends Kind>(kind: K, item: Item<K>): boolean {
    const [key, text] = [`${PREFIX}${kind}.${item.id}`, JSON.stringify(item)];
    const store = (): boolean => {
      localStorage.setItem(key, text);
      return true;
    };
    const makingRoom = (): boolean => {
      localStorage.removeItem(LEARNED);
      return store();
    };
    if (tolerating(store) || tolerating(makingRoom)) {
      this.unstored.delete(key);
      return true;
    }
    if (this.unstored.size === 0) this.onRefusal();
    this.unstored.set(key, text);
    return false;
  }

  remove(kind: Kind, id: string): void {
    this.unstored.delete(`${PREFIX}${kind}.${id}`);
    tolerating(() => localStorage.removeItem(`${PREFIX}${kind}.${id}`));
  }

  /** The id of the item in hand. Each tab has its own, and a new one starts with the last that any tab chose. */
  chosen(kind: Kind): string | undefined {
    const key = `${PREFIX}chosen.${kind}`;
    if (this.chosenHere[kind] === undefined) {
      const id = tolerating(() => sessionStorage.getItem(key) ?? localStorage.getItem(key));
      if (id) this.chooseHere(kind, id);
    }
    return this.chosenHere[kind];
  }

  choose(kind: Kind, id: string): void {
    this.chooseHere(kind, id);
    tolerating(() => localStorage.setItem(`${PREFIX}chosen.${kind}`, id));
  }

  /** The same for this tab alone. */
  chooseHere(kind: Kind, id: string): void {
    this.chosenHere[kind] = id;
    tolerating(() => sessionStorage.setItem(`${PREFIX}chosen.${kind}`, id));
  }

  private migrate(): void {
    const move = <K extends Kind>(kind: K, read: (text: string) => Contents[K] & { name: string }): void => {
      const item = tolerating(() => ({ ...read(localStorage.getItem(FORMAT_1 + kind) ?? ""), id: newId() }));
      if (!item || !tolerating(() => IS_WHOLE[kind](item))) return;
      if (this.put(kind, item)) localStorage.removeItem(FORMAT_1 + kind);
      this.choose(kind, item.id);
    };
    move("rules", (text) => {
      const rules: Draft = JSON.parse(text);
      return { rules, name: rules.name || "My earlier rules" };
    });
    move("game", (text) => ({ ...JSON.parse(text), name: "My earlier game" }));
  }
}
