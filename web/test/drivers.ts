// Firefox and WebKit behind one small interface. Playwright drives only its own builds of those two.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import puppeteer from "puppeteer-core";

/** Tries `work` until it gives something. */
export async function eventually(work, what, seconds = 90) {
  for (const end = Date.now() + 1000 * seconds; Date.now() < end; await pause(100)) {
    const result = await work().catch(() => undefined);
    if (result) return result;
  }
  throw new Error(`never happened: ${what}`);
}

export async function firefox() {
  const executablePath = execFileSync("which", ["firefox-esr"], { encoding: "utf8" }).trim();
  const browser = await puppeteer.launch({ browser: "firefox", executablePath });
  const page = await browser.newPage();
  await page.setViewport({ width: 1100, height: 800 });
  return {
    go: (url) => page.goto(url),
    reload: () => page.reload(),
    run: (expression) => page.evaluate(expression),
    async drag(from, to) {
      await page.mouse.move(from.x, from.y);
      await page.mouse.down();
      await page.mouse.move(to.x, to.y, { steps: 4 });
      await page.mouse.up();
    },
    close: () => browser.close(),
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

export async function webkit() {
  // It has no headless mode, so it gets a display of its own.
  const display = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"]);
  const [[number], port] = await Promise.all([once(display.stdout, "data"), freePort()]);
  const env = { ...process.env, DISPLAY: `:${String(number).trim()}`, WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const driver = spawn("WebKitWebDriver", ["--host=127.0.0.1", `--port=${port}`], { env, stdio: "ignore" });
  const stop = () => [driver, display].map((child) => child.kill());
  const send = async (path, body, method = "POST") => {
    const response = await fetch(`http://127.0.0.1:${port}/session${path}`, {
      method,
      body: body && JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(value.message);
    return value;
  };
  const { sessionId } = await eventually(() => send("", { capabilities: {} }), "WebKit starts", 30).catch((error) => {
    stop();
    throw error;
  });
  const command = (path, body, method) => send(`/${sessionId}${path}`, body, method);
  await command("/window/rect", { width: 1100, height: 900 });
  const move = ({ x, y }) => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y), duration: 50 });
  return {
    go: (url) => command("/url", { url }),
    reload: () => command("/refresh", {}),
    run: (expression) => command("/execute/sync", { script: `return ${expression}`, args: [] }),
    drag(from, to) {
      const halfway = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
      const actions = [
        move(from),
        { type: "pointerDown", button: 0 },
        move(halfway),
        move(to),
        { type: "pointerUp", button: 0 },
      ];
      return command("/actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
    },
    close: () => command("", undefined, "DELETE").finally(stop),
  };
}
