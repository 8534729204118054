// The requests that `src/browser` answers.

import type { Frame, Layout } from "../../src/report/board.js";

/** A built-in, and the answers that differ from it: by key, a value in TOML. */
export interface Draft {
  name: string;
  base: string;
  changes: Record<string, string>;
  /** The keys of the switches that are assumed, beyond those that the built-in hands down. */
  assumed?: string[];
  /** These three come from a file that was loaded, and go into the one that is saved. */
  description?: string;
  source?: string;
  comments?: Record<string, string[]>;
}

export interface Upload {
  name: string;
  bytes: number[];
}

export interface Family {
  name: string;
  games: { id: string; name: string }[];
}

export interface Option {
  value: string;
  words: string;
  /** Whether another answer makes it hold, chosen or not. */
  isImplied?: boolean;
}

export type Control =
  | { kind: "one" | "menu"; options: Option[] }
  | { kind: "some"; options: Option[]; chosen: string[]; isOrdered: boolean }
  | { kind: "count"; least: number; most: number }
  | { kind: "size"; sides: [number, number]; least: number; most: number }
  | { kind: "position"; fen: string };

export interface Question {
  key: string;
  question: string;
  value: string;
  inherited: string;
  words: string;
  isAssumed: boolean;
  isStated: boolean;
  inert: string | null;
  control: Control;
  /** SVG that the engine drew, with nothing of a user's in it. */
  picture: string | null;
}

export interface Form {
  name: string;
  base: { name: string; description: string; source: string; assumed: string[] };
  start: string | null;
  fault: { key: string | null; message: string } | null;
  /** The keys of the answers that are no possible value. */
  unreadable: string[];
  questions: Question[];
}

export interface GameRecord {
  rules: Draft;
  fen: string | null;
  moves: string[];
  /** For a game from a file: who played, where and when, and the result that it gives. */
  tags?: [name: string, value: string][];
  recorded?: { winner: Side | null };
}

export type Side = "white" | "black";

export interface LegalMove {
  text: string;
  /** Each way to play it: its start, and for each landing the squares that will do. None for a huff alone. */
  routes: number[][][];
  huffed: number | null;
  returned: number | null;
  /** Whether it invites no huff. */
  isLawful: boolean;
}

export interface Position {
  name: string;
  layout: Layout;
  turn: Side;
  first: Side;
  frames: Frame[];
  legal: LegalMove[];
  result: { winner: Side | null; words: string } | null;
}

export interface Mistake {
  ply: number;
  words: string;
  /** The move with its punishment, and the better move with what follows it. */
  played: Frame[];
  better: Frame[];
}

export interface Trial {
  rules: Draft;
  baseline: Draft;
  /** Those who have begun, weakest first, each with its games under each rule set. */
  players: [name: string, games: number][];
  seed: number;
}

export interface Answers {
  title: string;
  changes: string;
  /** HTML that the engine wrote, with every name escaped. */
  scorecard: string;
  warnings: string[];
  /** The players for whom more games could still show something that matters. */
  open: string[];
}

export interface TextFile {
  name: string;
  text: string;
}

export interface ImportedGame {
  title: string;
  game: GameRecord | null;
  note: string;
}

export type Learned = [key: string, weights: string][];

/** For each request, what it takes and what it gives. */
export interface Protocol {
  catalogue: [object, Family[]];
  form: [{ rules: Draft }, Form];
  load: [{ files: Upload[] }, { rules: Draft } | { needs: string }];
  save: [{ rules: Draft }, { id: string; text: string }];
  sheet: [{ rules: Draft }, string];
  position: [{ game: GameRecord }, Position];
  refusal: [
    { game: GameRecord; huffed: number | null; path: number[] },
    { move: string | null; reason: string | null },
  ];
  reply: [{ game: GameRecord; player: string; seed: number }, { move: string; mustLearn: boolean }];
  learn: [{ rules: Draft; player: string }, null];
  hint: [{ game: GameRecord }, { words: string; line: Frame[] }];
  review: [{ game: GameRecord; you: Side | null }, Mistake[]];
  "write-pdn": [{ game: GameRecord; white: string; black: string }, string];
  "read-pdn": [{ rules: Draft; bytes: number[] }, ImportedGame[]];
  remember: [{ learned: Learned }, number];
  learned: [object, Learned];
  commands: [{ trial: Trial }, { files: TextFile[]; same: string[]; usual: string }];
  prepare: [{ trial: Trial; variant: number; player: number }, null];
  "missing-games": [{ trial: Trial }, number[]];
  "play-games": [{ trial: Trial; games: number[] }, string];
  gather: [{ trial: Trial; records: string }, number];
  answers: [{ trial: Trial }, Answers];
  files: [{ trial: Trial }, TextFile[]];
}

export type Op = keyof Protocol;
export type Request<K extends Op> = Protocol[K][0];
export type Reply<K extends Op> = Protocol[K][1];
export type OnProgress = (done: number, total: number) => void;
