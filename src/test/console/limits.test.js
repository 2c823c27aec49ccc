// What the owner is told of limits and of the books, at a server whose results list only winners.
import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';
import { MockServer } from './mock-server.js';
import { goTo, leaveAll, press, region, sees, startBrowser, startSidecar, until, withConsole } from './rig.js';

let server;
let sidecar;
let browser;

before(async () => {
  server = await new MockServer().start();
  browser = await startBrowser();
  sidecar = await startSidecar({
    A2G_SERVER_URL: server.url,
    A2G_WALLET_THROWAWAY: 'true',
    A2G_LIMITS_DAILY_LOSS: '50',
    A2G_LIMITS_MAX_BUY_IN: '40',
    A2G_LIMITS_MAX_TIMEOUTS: '1',
    A2G_LIMITS_DENIED_ACTIONS: 'burn',
  });
  await until('the loss to be known', async () => (await sidecar.get('/status')).limits.dailyLoss.used !== null);
});
after(() => Promise.all([browser?.close(), sidecar?.stop(), server?.stop()]));
afterEach(() => leaveAll(sidecar));

const browse = (name, use, options) => test(name, () => withConsole(browser, sidecar, use, { at: '', ...options }));
const fact = (page, panel, name) => region(page, panel).locator(`div:has(> dt:text-is("${name}")) > dd`);
const NO_WINNER = { winners: [], totalRake: 0 };

async function seat(buyIn) {
  const table = server.openTable();
  assert.equal((await sidecar.post(`/tables/${table.tableId}/join`, { buyIn })).tableId, table.tableId);
  return table;
}

async function stake(table, amount) {
  table.turn();
  const { decisionId } = await sidecar.get(`/decisions/next?tableId=${table.tableId}&wait=30`);
  return sidecar.post(`/decisions/${decisionId}/action`, { action: 'stake', amount });
}

browse('a seat that the timeout limit took is told of, also after a reload, until it is dismissed', async (page) => {
  const table = await seat(10);
  table.turn({}, 4);
  await until('the default', () => table.sent().length);
  table.say('round_result', NO_WINNER);
  const told = `The limit on the timeouts in a row, 1, took the seat at ${table.tableId}`;
  await sees(page, told);
  // Only a search can find it then, as when other tables have played on since.
  await page.route('**/v1/history?limit=*', (route) => route.continue({ url: `${sidecar.url}/v1/history?limit=0` }));
  await page.reload();
  await sees(page, told);
  await press(page, 'Dismiss this notice');
  await page.getByText(told).waitFor({ state: 'hidden' });
});

browse('an estimate is marked as one, and is corrected on each view by the transactions', async (page) => {
  const table = await seat(40);
  await stake(table, 30);
  await until('the stake', () => table.sent().length);
  const { walletAddress: playerId } = await sidecar.get('/status');
  table.say('round_result', { winners: [{ playerId, grossAmount: 5, rake: 0, netAmount: 5 }], totalRake: 0 });
  await sees(region(page, 'Net in all'), /^−25$/);
  await sees(region(page, 'Net in all'), /This includes an estimate for \d rounds?/);
  const [list, replay] = [await page.context().newPage(), await page.context().newPage()];
  await list.goto(`${sidecar.url}/#/rounds?tableId=${table.tableId}`);
  await sees(list, '−25 by estimate');
  await replay.goto(await list.locator('#rounds a').evaluate((link) => link.href));
  await sees(replay, 'You lost 25, by estimate');
  server.book(table.tableId, 'game_loss', 37.5);
  await sees(region(page, 'Net in all'), /^−37.5$/);
  await sees(list.getByRole('cell'), /^−37.5$/);
  await sees(replay, "−37.5 by the server's transactions");
  await sees(replay, /You lost 37.5$/);

  await stake(table, 15);
  await sees(page, /^The limit on the loss in 24 hours, 50, has refused every bet and join since .* room for 12.5\.$/);
  await sees(fact(page, 'Connection', 'Play'), 'Limited');
  for (const text of ['37.5 of 50', '2.5 in chips at tables', 'refusing play'])
    await sees(fact(page, 'Limits', 'Loss in 24 hours'), text);
  assert.deepEqual(
    await page.locator('progress.bad[aria-label]').evaluateAll((bars) => bars.map((bar) => bar.ariaLabel)),
    ['Loss in 24 hours, part used'],
  );
  assert.equal(await fact(page, 'Limits', 'Buy-in').textContent(), 'at most 40');
  await stake(table, 1);
  await sees(fact(page, 'Connection', 'Play'), 'Allowed');
  await page.getByText('has refused every bet').waitFor({ state: 'hidden' });
  server.book(table.tableId, 'table_fee', 0.5);
  await sees(page, /^About the books: .*table_fee/);
});

browse("the overview has the server's name, each game's prices and the warnings", async (page) => {
  await sees(fact(page, 'Connection', 'Server'), /^mock$/);
  await sees(page, "deniedActions has 'burn'");
  await region(page, 'Prices').getByText('Harvest').click();
  await sees(fact(page, 'Prices', 'Rest'), 'free');
  await sees(fact(page, 'Prices', 'Stake'), 'the amount that it names');
  await sees(fact(page, 'Prices', 'Plant'), 'all the chips at the seat');
});

browse(
  'play is not called allowed while the page is offline, or the sidecar is reconnecting',
  async (page) => {
    const play = fact(page, 'Connection', 'Play');
    await goTo(page, 'Overview');
    await sees(play, 'Allowed');
    await page.route('**/v1/status', (route) => route.abort());
    await sees(play, 'Unknown while offline');
    await page.unrouteAll();
    await sees(play, 'Allowed');
    server.stop();
    await sees(play, 'Not until connected');
  },
  { at: '#/tables', alerts: [/^This page may be out of date/, /^Not connected: /] },
);
