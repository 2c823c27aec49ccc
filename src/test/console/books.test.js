// The overview, the rounds and the replay, over some play of two agents; and how every view looks.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { betting } from '../../main/resources/console/games/holdem-betting.js';
import { advance, NO_SCENE } from '../../main/resources/console/games/scene.js';
import { signed } from '../../main/resources/console/lib/words.js';
import { play, playInArena, sit } from './agent.js';
import {
  barriers,
  leaveAll,
  overflowsSideways,
  PHONE,
  press,
  region,
  sees,
  startBrowser,
  startSidecar,
  tableOn,
  until,
  withConsole,
} from './rig.js';

let sidecar;
let browser;
let hands;
let compared;

before(async () => {
  browser = await startBrowser();
  sidecar = await startSidecar({ A2G_LIMITS_DAILY_LOSS: '5000', A2G_LIMITS_MAX_STAKE_PER_ROUND: '1000' });
  await until('the loss to be known', async () => (await sidecar.get('/status')).stoppedBy === null);
  const playAs = async (agent, gameType, rounds) =>
    play(sidecar, await sit(sidecar, gameType, { agent, rounds }), rounds);
  [hands] = await Promise.all([
    playAs('caller', 'texas-holdem', 30),
    playAs('steady', 'blackjack', 60),
    playAs('steady', 'european-roulette', 30),
  ]);
  await leaveAll(sidecar);
  compared = [await playInArena(sidecar, 'hit', 9), await playInArena(sidecar, 'stand', 9)];
});
after(() => Promise.all([browser?.close(), sidecar?.stop()]));

// It is about noon in this zone, so the rounds are all of today.
const hoursAfterNoon = new Date().getUTCHours() - 12;
const timezoneId = `Etc/GMT${hoursAfterNoon < 0 ? '' : '+'}${hoursAfterNoon}`;
const browse = (name, at, use, alerts) =>
  test(name, () => withConsole(browser, sidecar, use, { at, timezoneId, alerts }));
const column = (page, index) => page.locator(`#rounds td:nth-child(${index})`).allTextContents();

browse('the overview has the net of the books, by game and by agent', '', async (page) => {
  const report = await sidecar.get('/report?by=agent');
  for (const name of ['Net today', 'Net in all']) {
    await sees(region(page, name), signed(report.net));
    await sees(region(page, name), '120 rounds');
  }
  await page.getByRole('img', { name: `The running net, which ends at ${signed(report.net)}` }).waitFor();
  assert.equal(await page.locator('#chart .line').count(), 4);
  await page.getByLabel('Split the net').selectOption('By agent');
  for (const { key, net } of report.groups) await sees(page.getByRole('row', { name: key }), signed(net));
  await page.getByRole('link', { name: 'caller' }).click();
  await until(
    'the rounds of that agent',
    async () => (await column(page, 5)).join() === Array(30).fill('caller').join(),
  );
});

browse('rounds are paged, sorted, filtered and saved as CSV', '#/rounds', async (page) => {
  const { rounds } = await sidecar.get('/rounds?limit=1000');
  const shows = (expected) =>
    until('the page', async () => (await column(page, 2)).join() === expected.map((round) => signed(round.net)).join());
  await shows(rounds.slice(0, 50));
  await page.getByRole('link', { name: 'Next page' }).click();
  await shows(rounds.slice(50, 100));
  await page.getByLabel('Order').selectOption('Largest losses');
  await shows(rounds.toSorted((one, other) => one.net - other.net).slice(0, 50));
  await page.getByLabel('Order').selectOption('Largest wins');
  await shows(rounds.toSorted((one, other) => other.net - one.net).slice(0, 50));
  await page.getByRole('combobox', { name: 'Game' }).selectOption("No-Limit Texas Hold'em");
  const bestHandsFirst = hands.toSorted((one, other) => other.net - one.net);
  await shows(bestHandsFirst);
  await page.reload();
  await shows(bestHandsFirst);
  const saved = page.waitForEvent('download');
  await press(page, 'Download CSV');
  assert.equal(
    readFileSync(await (await saved).path(), 'utf8')
      .trim()
      .split('\n').length,
    1 + hands.length,
  );
  await page.getByRole('combobox', { name: 'When' }).selectOption('Between…');
  await page.getByLabel('Last day').fill('2020-01-01');
  await sees(page, 'No round fits');
});

browse(
  'a round is stepped through at its own URL',
  '#/rounds/none',
  async (page) => {
    await sees(page, 'The books have no such round');
    const { roundId, net, steps } = await sidecar.get(`/rounds/${hands.at(-1).roundId}`);
    await page.goto(`${sidecar.url}/#/rounds/${roundId}`);
    const now = page.getByRole('heading', { level: 3 }).first();
    const cards = () => page.getByRole('img', { name: / of / }).count();
    for (const text of [signed(net), 'Seed verified', 'Offered', 'Fold', /Raise \d+ to 200/]) await sees(page, text);
    assert.equal(await now.textContent(), 'Your turn');
    assert.equal(await cards(), 2);
    await press(page, 'Next');
    await page.reload();
    await sees(now, /^You: (Call|Check)/);
    await sees(page.getByRole('definition'), 'The price is right');
    await sees(page.locator('#round-view .seat.ours'), /^Call to \d+$/);
    await sees(page, /^[\d.]+ m?s of 24 s$/);
    await page.keyboard.press('ArrowRight');
    await sees(now, /^house-bot-\d: /);
    await press(page, 'Last');
    await sees(page, steps.at(-1).seed);
    await sees(page, 'Winner');
    assert((await cards()) >= 7);
    await page.getByRole('button', { name: /^You sat down/ }).click();
    await sees(page, 'Step 1 of');
  },
  [/^The books have no such round/],
);

browse(
  'two rounds of one deal are side by side, from the move where they part',
  '#/compare/gone/gone',
  async (page) => {
    await sees(page, 'Run the comparison again');
    await page.goto(`${sidecar.url}/#/compare/${compared.join('/')}`);
    const sides = [region(page, 'Round a'), region(page, 'Round b')];
    const steps = () => Promise.all(sides.map((side) => side.getByRole('heading', { level: 3 }).textContent()));
    await sees(page, 'They part at move 2, with the same table before them.');
    assert.deepEqual(await steps(), ['You: Hit', 'You: Stand']);
    await sees(sides[0].getByRole('definition'), 'I always hit');
    const [left, right] = await Promise.all(sides.map((side) => side.boundingBox()));
    assert(left.y === right.y && left.x + left.width <= right.x);
    await page.keyboard.press('ArrowLeft');
    await page.reload();
    assert.deepEqual(await steps(), ['Your turn', 'Your turn']);
    await press(page, 'Last');
    for (const side of sides) await sees(side.getByRole('heading'), 'Round over');
    await press(page, 'Where they part');
    assert.deepEqual(await steps(), ['You: Hit', 'You: Stand']);
    assert.doesNotMatch(await page.locator('#compare-view').innerText(), /NaN|undefined/);
    await page.goto(`${sidecar.url}/#/compare/${compared[0]}/${compared[0]}`);
    await sees(page, 'Both made the same moves.');
    await page.goto(`${sidecar.url}/#/compare/${compared[0]}/${await playInArena(sidecar, 'stand', 10)}`);
    await sees(page, 'these may be different deals');

    // The arena's rounds have no prices, and no entry that closes a turn.
    await page.goto(`${sidecar.url}/#/compare/${compared[0]}/${await playInArena(sidecar, 'double_down', 9)}`);
    await sees(sides[1].getByRole('heading'), 'You: Double down 10');
    await sees(sides[1].locator('.felt'), /^Staked20$/);
    await page.goto(`${sidecar.url}/#/rounds/${await playInArena(sidecar, 'fold', 9, 'texas-holdem')}`);
    await page.getByRole('button', { name: /^You: Fold/ }).click();
    assert.match(await page.locator('#round-view .seat.ours').textContent(), /Folded$/);
  },
  [/^One of these rounds is not kept/],
);

test("hold'em's pot and player to act, followed from the moves alone, agree with what the house says next", async () => {
  let checked = 0;
  for (const { roundId } of hands) {
    let scene = NO_SCENE;
    for (const entry of (await sidecar.get(`/rounds/${roundId}`)).steps) {
      const { pot, toAct } = betting(scene);
      const told = entry.gameState?.gameState ?? entry.payload?.gameState;
      if (entry.type === 'player_action') assert.equal(toAct, entry.payload.playerId);
      if (told && scene.moves.length > 0) {
        assert.deepEqual([pot, toAct], [told.pot, entry.type === 'decision' ? told.toAct : null]);
        checked++;
      }
      scene = advance(scene, entry);
    }
  }
  assert(checked > hands.length);
});

// SCREENSHOTS names a folder for a picture of each.
for (const [size, options] of [
  ['desktop', {}],
  ['phone', PHONE],
]) {
  for (const colorScheme of ['light', 'dark']) {
    test(`every view fits, and axe-core finds nothing serious: ${size}, ${colorScheme}`, async (t) => {
      t.after(() => leaveAll(sidecar));
      const check = async (page, name) => {
        if (process.env.SCREENSHOTS)
          await page.screenshot({
            path: join(process.env.SCREENSHOTS, `${name}-${size}-${colorScheme}.png`),
            fullPage: true,
          });
        assert.deepEqual(await barriers(page), [], name);
        assert.equal(await overflowsSideways(page), false, name);
      };
      const views = [
        ['overview', '#/', 'Largest fall'],
        ['rounds', '#/rounds', 'Next page'],
        ['replay', `#/rounds/${hands.at(-1).roundId}?step=99`, 'Winner'],
        ['compare', `#/compare/${compared.join('/')}`, 'They part'],
      ];
      const use = async (page) => {
        for (const gameType of ['texas-holdem', 'blackjack', 'european-roulette']) {
          const tableId = await sit(sidecar, gameType, { agent: 'steady' });
          await play(sidecar, tableId, 1);
          await tableOn(page, tableId).getByRole('button', { name: /^Pass/, disabled: false }).waitFor();
        }
        await check(page, 'tables');
        for (const [name, at, text] of views) {
          await page.goto(`${sidecar.url}/${at}`);
          await sees(page, text);
          await check(page, name);
        }
      };
      await withConsole(browser, sidecar, use, { ...options, colorScheme });
    });
  }
}
