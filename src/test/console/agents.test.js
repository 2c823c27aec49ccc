// Many agents' rounds: finding them, comparing the agents, and reading their notes. The server decides each net.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, test } from 'node:test';
import { margin } from '../../main/resources/console/books/luck.js';
import { MockServer } from './mock-server.js';
import { barriers, goTo, press, region, sees, startBrowser, startSidecar, tableOn, until, withConsole } from './rig.js';

const LONG_NAME = 'a_name_with_no_break_that_goes_on_for_all_of_the_64_characters_1';

let server;
let sidecar;
let browser;
let table;
let booked = 0;

/** Ends a round for each net, at a seat that has this agent's name. */
async function win(agent, nets, at = table) {
  await sidecar.post(`/tables/${at.tableId}/join`, { $agent: agent });
  const { walletAddress: playerId } = await sidecar.get('/status');
  for (const net of nets) at.say('round_result', { winners: [], totalRake: 0, players: [{ playerId, net }] });
  booked += nets.length;
  await until('the books', async () => (await sidecar.get('/report')).rounds === booked);
}

const alternate = (count, ...nets) => Array.from({ length: count }, (_, index) => nets[index % nets.length]);

before(async () => {
  server = await new MockServer().start();
  browser = await startBrowser();
  sidecar = await startSidecar({ A2G_SERVER_URL: server.url, A2G_WALLET_THROWAWAY: 'true' });
  table = server.openTable();
  await win('keen', alternate(60, 12, -8));
  await win('meek', alternate(60, 8, -12), server.openTable('meadow'));
});
after(() => Promise.all([browser?.close(), sidecar?.stop(), server?.stop()]));

// It is about noon in this zone, so the rounds are all of today.
const hoursAfterNoon = new Date().getUTCHours() - 12;
const timezoneId = `Etc/GMT${hoursAfterNoon < 0 ? '' : '+'}${hoursAfterNoon}`;
const browse = (name, at, use, options) =>
  test(name, () => withConsole(browser, sidecar, use, { at, timezoneId, ...options }));
const listed = (page) => page.locator('#rounds a').evaluateAll((links) => links.map((link) => link.hash));
const choose = (page, name, option) => page.getByRole('combobox', { name }).selectOption(option);

browse(
  'rounds are narrowed to a recent span, a time, and an agent that is offered by name',
  '#/rounds',
  async (page) => {
    await choose(page, 'Agent', 'keen');
    await sees(page.getByRole('cell'), 'keen');
    await choose(page, 'When', 'Between…');
    await page.getByLabel('From the time').fill('14:00');
    await sees(page, 'No round fits');
    await page.getByLabel('From the time').fill('11:00');
    await sees(page, 'Rounds 1 to 50');
    await page.getByLabel('To the time').fill('11:30');
    await sees(page, 'No round fits');
    await page.clock.setFixedTime(Date.now() + 20 * 60_000);
    await choose(page, 'When', 'Last hour');
    await sees(page, 'Rounds 1 to 50');
    await choose(page, 'When', 'Last 15 minutes');
    await sees(page, 'No round fits');
  },
);

browse('the CSV has the filter that is still being typed', '#/rounds', async (page) => {
  await sees(page, 'Next page');
  await page.getByRole('textbox', { name: 'Table' }).pressSequentially('meadow');
  const saved = page.waitForEvent('download');
  await press(page, 'Download CSV');
  const [, ...lines] = readFileSync(await (await saved).path(), 'utf8')
    .trim()
    .split('\n');
  assert.deepEqual([lines.length, lines.every((line) => line.includes('meadow'))], [60, true]);
});

browse(
  "the list says when it is old, and keeps the reader's place on Back, a reload and Next",
  '#/rounds',
  async (page) => {
    await sees(page, 'Rounds 1 to 50');
    const rows = await listed(page);
    const link = page.locator('#rounds a').nth(40);
    await link.scrollIntoViewIfNeeded();
    const { y } = await link.boundingBox();
    const isInPlace = async () => {
      await sees(page, 'This list is out of date');
      assert.deepEqual(await listed(page), rows);
      await until('the row to be where it was', async () => Math.abs((await link.boundingBox()).y - y) < 2);
    };
    await win('keen', [12, -8]);
    await isInPlace();
    await link.click();
    await sees(page, 'Step 1 of');
    await page.goBack();
    await isInPlace();
    assert(await link.evaluate((element) => element === document.activeElement));
    await page.reload();
    await isInPlace();
    await page.getByRole('link', { name: 'Next page' }).click();
    await sees(page, 'Rounds 51 to 100');
    assert.equal(await page.evaluate(() => scrollY), 0);
    await page.goBack();
    await sees(page, 'This list is out of date');
    await press(page, 'Refresh');
    await sees(page, 'Rounds 1 to 50');
    assert.deepEqual((await listed(page)).slice(2), rows.slice(0, -2));
  },
);

browse('every agent has a row and keeps its colour, and a lead is judged against luck', '', async (page) => {
  const swatch = (name) => page.getByRole('row', { name }).locator('.swatch').getAttribute('class');
  await choose(page, 'Split the net', 'By agent');
  // These are two standard errors apart, which repeated looks would soon find between equals.
  await sees(page, 'keen has the best net a round, but luck alone could explain its lead over meek.');
  const colours = [await swatch('keen'), await swatch('meek')];
  for (const agent of [LONG_NAME, 'b', 'c', 'd', 'e', 'f']) await win(agent, [1]);
  await win('ace', alternate(200, 30, 29));
  await sees(page, 'ace leads by more than luck explains.');
  await page.reload();
  await choose(page, 'Split the net', 'By agent');
  await sees(page, LONG_NAME);
  assert.deepEqual([await swatch('keen'), await swatch('meek')], colours);
  assert.deepEqual([await page.locator('#groups a').count(), await page.locator('#chart .line').count()], [9, 8]);
  assert(await page.locator('#groups .grid').evaluate((grid) => grid.scrollWidth <= grid.clientWidth));
  await sees(page, '± is a 95% margin');
  assert.doesNotMatch(await region(page, 'Net in all').locator('p:has(.figure)').textContent(), /±/);
  assert.deepEqual(await barriers(page), []);

  await page.clock.setFixedTime(Date.now() + 86_400_000);
  await choose(page, 'Period', 'Today');
  for (const name of ['Net today', 'Running net']) await sees(region(page, name), 'No round has ended today.');
});

test('looked at after each of 2,000 rounds, a fair game is called more than luck at most 1 time in 20', () => {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  for (const odds of [1, 8, 35]) {
    const isMisjudged = () => {
      let [net, squares, largestWin] = [0, 0, 0];
      for (let rounds = 1; rounds <= 2000; rounds++) {
        const won = random() < 1 / (odds + 1) ? odds : -1;
        [net, squares, largestWin] = [net + won, squares + won ** 2, Math.max(largestWin, won)];
        const standardError = Math.sqrt((squares - net ** 2 / rounds) / (rounds - 1) / rounds);
        if (Math.abs(net / rounds) > (margin({ rounds, standardError, largestWin, largestLoss: 1 }) ?? Infinity))
          return true;
      }
      return false;
    };
    const wrong = Array.from({ length: 400 }, isMisjudged).filter(Boolean).length;
    assert(wrong <= 20, `${wrong} of 400 at odds of ${odds} to 1`);
  }
});

browse("a note is shown whole, and a model's reasoning with its tokens", '', async (page) => {
  const reasoning = `${'The oats are dry, so I wait.\n'.repeat(200)}<b>So I rest.</b>`;
  const usage = { input: 1200, output: 345, cached: 1000, cache_write: 0 };
  const other = { plan: { why: `${'Rain. '.repeat(200)}The end.` }, odds: alternate(100, 1).concat(0.125) };
  let roundId;
  for (const $note of [{ model: 'openai/m', usage, seconds: 1.5, reasoning }, other, { model: 'openai/m', usage }]) {
    table.turn();
    const decision = await sidecar.get('/decisions/next?wait=30');
    await sidecar.post(`/decisions/${decision.decisionId}/action`, { action: 'rest', $note });
    roundId = decision.roundId;
  }
  await goTo(page, 'Tables');
  await sees(tableOn(page, table.tableId), /^The oats are dry/);
  await win('keen', [1]);
  await page.goto(`${sidecar.url}/#/rounds/${roundId}`);
  await sees(page, '2,400 in (2,000 read from the cache), 690 out');
  await page.getByRole('button', { name: 'The oats are dry' }).click();
  await sees(page, '1,200 in (1,000 read from the cache), 345 out');
  assert.equal(await page.locator('.details dt:text-is("Reasoning") + dd').innerText(), reasoning);
  await page.getByRole('button', { name: 'plan why Rain.' }).click();
  for (const text of ['Rain. The end.', '0.125']) await sees(page.locator('.details'), text);
});

browse('no event is missed when a poll has more entries than one page', '', async (page) => {
  await sees(page, 'Connected');
  await goTo(page, 'Tables');
  await sees(page.locator('#events'), 'Round over');
  const held = await new Promise((resolve) => page.route('**/v1/status', resolve, { times: 1 }));
  server.say('game_error', { tableId: table.tableId, code: 'FROST', message: 'A frost came' });
  for (let count = 0; count < 1300; count++) table.say('game_state_update', { count });
  await win('keen', [1]);
  await held.continue();
  await sees(page.locator('#events'), 'A frost came');
});
