// A whole comparison in WebAssembly must give the very files that the command line writes.
// Usage: node parity.js MODULE.wasm BINARY

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

interface Request {
  baseline: string;
  variant: string;
  levels: number[];
  games: number;
}

interface Answer {
  files?: Record<string, string>;
  error?: string;
}

interface Binding {
  memory: WebAssembly.Memory;
  buffer(length: number): number;
  compare(): number;
}

/** plotters links wasm-bindgen, which asks for a few imports. Each throws, so there is no clock, file or thread. */
function refusingImports(module: WebAssembly.Module): WebAssembly.Imports {
  const imports: WebAssembly.Imports = {};
  for (const { module: source, name } of WebAssembly.Module.imports(module)) {
    imports[source] = { ...imports[source], [name]: () => assert.fail(`the module called ${name}`) };
  }
  return imports;
}

function inWebAssembly(path: string, request: Request): Answer {
  const module = new WebAssembly.Module(readFileSync(path));
  const instance = new WebAssembly.Instance(module, refusingImports(module));
  const binding = instance.exports as unknown as Binding;
  const view = (length: number): Uint8Array => {
    const start = binding.buffer(length);
    return new Uint8Array(binding.memory.buffer, start, length);
  };
  const bytes = new TextEncoder().encode(JSON.stringify(request));
  view(bytes.length).set(bytes);
  return JSON.parse(new TextDecoder().decode(view(binding.compare())));
}

function assertParity(module: string, binary: string, request: Request): void {
  const { files, error } = inWebAssembly(module, request);
  assert.ok(files && "differences.csv" in files && "report.html" in files, error);
  const folder = mkdtempSync(join(tmpdir(), "parity-"));
  try {
    const flags = ["--against", request.baseline, "--levels", request.levels.join(), "--games", `${request.games}`];
    execFileSync(binary, ["compare", request.variant, ...flags, "--out", folder, "--quiet"]);
    for (const [name, text] of Object.entries(files)) {
      assert.ok(text === readFileSync(join(folder, name), "utf8"), `${name} differs`);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  console.log(`${request.variant} against ${request.baseline}: ${Object.keys(files).length} files are the same`);
}

const [module, binary] = process.argv.slice(2);
assert.ok(module && binary, "usage: node parity.js MODULE.wasm BINARY");
assertParity(module, binary, { baseline: "international", variant: "nigerian", levels: [50, 400], games: 40 });
assertParity(module, binary, { baseline: "giant-huffing", variant: "canadian", levels: [60], games: 10 });
const refused = inWebAssembly(module, { baseline: "english", variant: "mine.toml", levels: [9], games: 2 });
assert.match(refused.error ?? "", /no files here/);
