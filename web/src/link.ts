// Rules in a link. A checksum shows a link that was cut short, which would otherwise lose a rule in silence.

import type { Draft } from "./protocol.js";

const START = "#rules?";

/** FNV-1a. */
function checksum(fields: URLSearchParams): string {
  const bytes = new TextEncoder().encode(fields.toString());
  return (bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>> 0).toString(36);
}

export function toHash({ name, base, changes, assumed = [] }: Draft): string {
  const fields = new URLSearchParams({ base, ...(name ? { name } : {}), ...changes });
  if (assumed.length > 0) fields.set("assumed", assumed.join(","));
  return `${START}${fields}&check=${checksum(fields)}`;
}

/** Nothing if `hash` is not a link to rules. Throws if it is a damaged one. */
export function fromHash(hash: string): Draft | undefined {
  if (!hash.startsWith(START)) return undefined;
  const fields = new URLSearchParams(hash.slice(START.length));
  const check = fields.get("check");
  fields.delete("check");
  if (check !== checksum(fields)) throw new Error("it was cut short or changed on its way");
  const { base = "", name = "", assumed, ...changes } = Object.fromEntries(fields);
  return { name, base, changes, assumed: assumed?.split(",") ?? [] };
}
