// Puts the page, its code and the engine into one file.
// Usage, from web/: node bundle.js MODULE.wasm OUT.html

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { encode } from "../src/base85.js";

const MOST_BYTES = 6_000_000;

function bundled(entry: string, define: Record<string, string> = {}): string {
  const { outputFiles } = buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    target: "es2022",
    define,
  });
  return outputFiles.map((file) => file.text).join("");
}

const [module, out] = process.argv.slice(2);
assert.ok(module && out, "usage: node bundle.js MODULE.wasm OUT.html");
const script = bundled("src/main.ts", { WORKER_SOURCE: JSON.stringify(bundled("src/worker.ts")) });
const parts: [place: string, content: string][] = [
  ["{{script-hash}}", `sha256-${createHash("sha256").update(script).digest("base64")}`],
  ["<style>", `<style>${bundled("src/lab.css")}`],
  ['id="module">', `id="module">${encode(gzipSync(readFileSync(module), { level: 9 }))}`],
  ["<script></script>", `<script>${script}</script>`],
];
let page = readFileSync("src/lab.html", "utf8");
for (const [place, content] of parts) {
  assert.ok(page.includes(place), `lab.html has no ${place}`);
  page = page.replace(place, () => content);
}
const bytes = Buffer.byteLength(page);
assert.ok(bytes < MOST_BYTES, `the page has ${bytes} bytes`);
writeFileSync(out, page);
console.log(`Wrote web/${out}, ${(bytes / 1e6).toFixed(2)} MB.`);
