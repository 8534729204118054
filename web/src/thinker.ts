// The workers behind a game: one finds replies, hints and mistakes, and another trains the players.

import type { Lab } from "./lab.js";
import type { Draft, OnProgress, Op, Reply, Request } from "./protocol.js";
import { Remote } from "./remote.js";

export class Thinker {
  private remote: Remote | undefined;
  /** A training goes on whatever happens in the game, until another player or other rules are wanted. */
  private training: { subject: string; remote: Remote; done: Promise<void> } | undefined;

  constructor(private readonly lab: Lab) {}

  async ask<K extends Op>(op: K, request: Request<K>, onProgress?: OnProgress): Promise<Reply<K>> {
    this.remote ??= new Remote(this.lab.module);
    const [, reply] = await Promise.all([
      this.lab.knowledge.teach(this.remote),
      this.remote.ask(op, request, onProgress),
    ]);
    return reply;
  }

  /** Drops the reply, hint or review that it is working on. */
  interrupt(): void {
    if (!this.remote?.isBusy) return;
    this.remote.stop();
    this.remote = undefined;
  }

  learn(rules: Draft, player: string, onProgress: OnProgress): Promise<void> {
    const subject = JSON.stringify([rules.base, rules.changes, player]);
    if (this.training?.subject === subject) return this.training.done;
    this.training?.remote.stop();
    const [{ knowledge }, remote] = [this.lab, new Remote(this.lab.module)];
    const steps = [
      knowledge.teach(remote),
      remote.ask("learn", { rules, player }, onProgress),
      knowledge.collect(remote),
    ];
    const done = Promise.all(steps).then(() => remote.stop());
    this.training = { subject, remote, done };
    return done;
  }
}
