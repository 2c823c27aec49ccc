// The rig fails a test for what the test itself does not look at.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startBrowser, withConsole } from './rig.js';

test('an uncaught error and an alert that is not expected each fail a test', async (t) => {
  const browser = await startBrowser();
  t.after(() => browser.close());
  t.mock.method(console, 'error', () => {});
  const body = '<link rel="icon" href="data:,"><p role="alert" hidden>Out of chips</p>';
  const prepare = (page) => page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body }));
  const run = (script, alerts) =>
    withConsole(browser, { url: 'http://127.0.0.1' }, (page) => page.evaluate(script), { prepare, alerts });
  const fails = (text) => (error) => text.test(error.actual.join());
  const show = "document.querySelector('p').hidden = false";
  await assert.rejects(run("queueMicrotask(() => { throw new Error('thrown'); })"), fails(/thrown/));
  await assert.rejects(run("void Promise.reject(new Error('rejected'))"), fails(/rejected/));
  await assert.rejects(run(show, [/^Another/]), fails(/Unexpected alert: Out of chips/));
  await run(show, [/^Out of chips$/]);
});
