// The requests that `src/browser` answers.

import type { Frame, Layout } from "../../src/report/board.js";

/** A built-in, and the answers that differ from it: by key, a value in TOML. */
export interface Draft {
  name: string;
  base: string;
  changes: Record<string, string>;
  /** The keys of the switches that are assumed, beyond those that the built-in hands down. */
  assumed?: string[];
}

export interface Family {
  name: string;
  games: { id: string; name: string }[];
}

export interface Option {
  value: string;
  words: string;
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
  fault: { key: string | null; message: string; help: string | null } | null;
  questions: Question[];
}

export interface GameRecord {
  rules: Draft;
  fen: string | null;
  moves: string[];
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
  result: string | null;
}

export interface Trial {
  rules: Draft;
  baseline: Draft;
  /** A named player, or a number of nodes. */
  player: string;
  games: number;
  seed: number;
}

export interface Answers {
  title: string;
  changes: string;
  answers: [question: string, answer: string][];
  table: string[][];
  caveat: string;
  warnings: string[];
  isSettled: boolean;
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
  load: [{ name: string; bytes: number[] }, Draft];
  save: [{ rules: Draft }, { id: string; text: string }];
  sheet: [{ rules: Draft }, string];
  position: [{ game: GameRecord }, Position];
  refusal: [
    { game: GameRecord; huffed: number | null; path: number[] },
    { move: string | null; reason: string | null },
  ];
  reply: [{ game: GameRecord; player: string; seed: number }, string];
  hint: [{ game: GameRecord }, { move: string; words: string }];
  review: [{ game: GameRecord }, { ply: number; words: string }[]];
  "write-pdn": [{ game: GameRecord; white: string; black: string }, string];
  "read-pdn": [{ rules: Draft; bytes: number[] }, ImportedGame[]];
  remember: [{ learned: Learned }, number];
  learned: [object, Learned];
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
