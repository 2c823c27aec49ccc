// Starts the built jar and a real Chromium. A2G_JAR and CHROMIUM name others than the usual ones.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';

export const JAR = process.env.A2G_JAR ?? fileURLToPath(new URL('../../../target/a2g-sidecar.jar', import.meta.url));
const PATIENCE_MS = 45_000;

/** Resolves to the first truthy result of `check`. */
export async function until(what, check) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(50)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Waited ${PATIENCE_MS} ms for ${what}`);
}

// Below the range that the system hands out, so that nothing takes a port before the sidecar binds it.
// Each suite has its own range, since they run side by side.
let lastPort = 14_000 + (process.pid % 2000);

const freePort = () =>
  until('a free port', async () => {
    const port = ++lastPort;
    const server = createServer().listen(port, '127.0.0.1');
    if (!(await once(server, 'listening').catch(() => null))) return null;
    await once(server.close(), 'close');
    return port;
  });

export async function startSidecar(settings, awaitedState = 'READY') {
  assert(existsSync(JAR), `${JAR} is missing: run ./mvnw -DskipTests package`);
  const [port, managementPort] = await Promise.all([freePort(), freePort()]);
  const stateDir = mkdtempSync(join(tmpdir(), 'a2g-console-'));
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('A2G_'));
  const place = { SERVER_PORT: port, MANAGEMENT_SERVER_PORT: managementPort, A2G_STATE_DIR: stateDir };
  const env = { ...Object.fromEntries(inherited), ...place, ...settings };
  const child = spawn('java', ['-XX:TieredStopAtLevel=1', '-jar', JAR], { env });
  const closed = once(child, 'close');
  let log = '';
  for (const output of [child.stdout, child.stderr]) {
    output.on('data', (text) => {
      log = (log + text).slice(-4000);
    });
  }
  const url = `http://127.0.0.1:${port}`;
  const headers = settings.A2G_API_TOKEN ? { Authorization: `Bearer ${settings.A2G_API_TOKEN}` } : {};
  const call = async (route, options) => {
    const text = await (await fetch(`${url}/v1${route}`, { headers, ...options })).text();
    return text ? JSON.parse(text) : null;
  };
  const sidecar = {
    url,
    get: call,
    post: (route, body) => call(route, { method: 'POST', body: JSON.stringify(body) }),
    async stop() {
      child.kill('SIGKILL');
      await closed;
      rmSync(stateDir, { recursive: true, force: true });
    },
  };
  try {
    await until(`the state ${awaitedState}`, async () => {
      assert.equal(child.exitCode, null, 'the sidecar exited');
      return (await call('/status').catch(() => null))?.state === awaitedState;
    });
  } catch (error) {
    await sidecar.stop();
    throw new Error(`${error.message}\n${log}`);
  }
  return sidecar;
}

export function startBrowser() {
  const onPath = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert(executablePath, 'No chromium on PATH: install it, or set CHROMIUM to its path');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/** Runs in the page, and reports each text that is shown as an alert. */
function watchAlerts() {
  const seen = new Set();
  new MutationObserver(() => {
    for (const alert of document.querySelectorAll('[role=alert]')) {
      const text = alert.textContent;
      if (!text || seen.has(text) || !alert.checkVisibility()) continue;
      seen.add(text);
      window.reportAlert(text);
    }
  }).observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ['hidden', 'open'] });
}

/**
 * Opens the console and runs `use(page)`. Fails on a script error, an alert that matches no pattern of `alerts`, a
 * browser dialog, a breach of the content security policy, a missing file or a request to any other place.
 */
export async function withConsole(browser, sidecar, use, { prepare, at = '#/tables', alerts = [], ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  const faults = [];
  await context.exposeFunction('reportAlert', (text) => {
    if (!alerts.some((expected) => expected.test(text))) faults.push(`Unexpected alert: ${text}`);
  });
  await context.addInitScript(watchAlerts);
  context.on('weberror', (webError) => faults.push(webError.error().stack));
  context.on('dialog', (dialog) => {
    faults.push(`Unexpected dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  page.on('request', (request) => request.url().startsWith(`${sidecar.url}/`) || faults.push(request.url()));
  page.on('console', (message) => {
    // Chromium logs each refusal by the API as an error, and the tests provoke refusals.
    const isRefusal = message.text().startsWith('Failed to load resource') && message.location().url.includes('/v1/');
    if (message.type() === 'error' && !isRefusal) faults.push(message.text());
  });
  try {
    await prepare?.(page);
    await page.goto(`${sidecar.url}/${at}`);
    await use(page);
  } finally {
    await context.close();
    if (faults.length > 0) console.error(faults);
  }
  assert.deepEqual(faults, []);
}

export const tableOn = (page, tableId) => page.getByRole('article', { name: `Table ${tableId}`, exact: true });
export const roomOn = (page, tableId) => page.getByRole('listitem', { name: `Room ${tableId}`, exact: true });
export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
export const sees = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor();
export const goTo = (page, name) => page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name }).click();
export const region = (page, name) => page.getByRole('region', { name, exact: true });
export const PHONE = { viewport: { width: 360, height: 740 } };

export async function leaveAll(sidecar) {
  const { tables } = await sidecar.get('/tables');
  for (const { tableId } of tables) await sidecar.post(`/tables/${encodeURIComponent(tableId)}/leave`);
}

/** Resolves to axe-core's serious findings. */
export async function barriers(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`));
}

export const overflowsSideways = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth > document.documentElement.clientWidth);
