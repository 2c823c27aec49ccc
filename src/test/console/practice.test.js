// The console as a newcomer and an owner meet it: on the practice house, behind both tokens.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import {
  overflowsSideways,
  press,
  roomOn,
  sees,
  startBrowser,
  startSidecar,
  tableOn,
  until,
  withConsole,
} from './rig.js';

const API_TOKEN = 'token-of-the-agent-0123456789';
const OWNER_TOKEN = 'token-of-the-owner-0123456789';

let sidecar;
let browser;

before(async () => {
  browser = await startBrowser();
  sidecar = await startSidecar({
    A2G_API_TOKEN: API_TOKEN,
    A2G_OWNER_TOKEN: OWNER_TOKEN,
    A2G_PRACTICE_SEED: '7',
    A2G_PRACTICE_PACE: 'fast',
    A2G_LIMITS_MAX_STAKE_PER_ROUND: '500',
    A2G_LIMITS_DAILY_LOSS: '2000',
    A2G_LIMITS_DENIED_ACTIONS: 'all_in',
  });
});
after(() => Promise.all([browser?.close(), sidecar?.stop()]));

async function giveToken(page, token) {
  await page.getByRole('dialog').getByLabel('Token', { exact: true }).fill(token);
  await press(page, 'Continue');
}

function unlocked(name, use, options) {
  const unlockFirst = async (page) => {
    await giveToken(page, API_TOKEN);
    await use(page);
  };
  test(name, () => withConsole(browser, sidecar, unlockFirst, options));
}

/** Joins by the lobby, runs `play` with the table's view until a round has ended, and leaves. */
async function playRound(page, gameType, play) {
  const { tableId } = (await sidecar.get(`/lobby?gameType=${gameType}`)).tables[0];
  await press(roomOn(page, tableId), 'Join');
  const view = tableOn(page, tableId);
  await play(view);
  await sees(view, 'Last round');
  assert.equal(await overflowsSideways(page), false);
  await press(view, 'Leave');
  await view.waitFor({ state: 'detached' });
  const { entries } = await sidecar.get(`/history?tableId=${tableId}&type=action`);
  return JSON.stringify(entries);
}

/** Presses whichever of these buttons is offered, until the page tells of a round. */
function pressUntilResult(page, view, name) {
  return until('a result', async () => {
    if (await page.locator('#events').getByText('Round over').count()) return true;
    // The button may go at any moment, with its decision.
    await view
      .getByRole('button', { name })
      .first()
      .click({ timeout: 500 })
      .catch(() => {});
    return false;
  });
}

test('asks for the token until it is right, and keeps it out of URLs', () =>
  withConsole(browser, sidecar, async (page) => {
    const urls = [];
    page.on('request', (request) => urls.push(request.url()));
    await giveToken(page, 'a-wrong-token');
    await sees(page, 'That token was refused');
    await giveToken(page, ` ${API_TOKEN} `);
    await sees(page, 'Signed in and ready to play');
    await page.reload();
    await sees(page, (await sidecar.get('/status')).notice);
    assert(urls.some((url) => url.endsWith('/v1/events')));
    assert.deepEqual(
      [page.url(), ...urls].filter((url) => url.includes(API_TOKEN)),
      [],
    );
  }));

unlocked('shows the limits and their use', async (page) => {
  const limits = page.getByRole('region', { name: 'Limits' });
  for (const text of ['0 of 500 set by the owner', '0 of 2,000', 'All in']) await sees(limits, text);
});

unlocked("anyone pauses, and only the owner's token resumes", async (page) => {
  await press(page, 'Pause');
  await sees(page, 'Play is paused');
  const room = page.locator('#lobby li').first();
  await press(room, 'Join');
  await sees(room.getByRole('alert'), /paused/i);
  await press(page, 'Resume');
  await press(page, 'Cancel');
  await press(page, 'Resume');
  await giveToken(page, 'a-wrong-token');
  await sees(page, 'That token was refused');
  assert.equal((await sidecar.get('/status')).paused, true);
  await giveToken(page, OWNER_TOKEN);
  await page.getByRole('button', { name: 'Pause' }).waitFor();
  assert.equal((await sidecar.get('/status')).paused, false);
  assert(!(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage]))).includes(OWNER_TOKEN));
});

unlocked("shows each game's rules", async (page) => {
  for (const { gameType } of (await sidecar.get('/games')).games) {
    const { tableId } = (await sidecar.get(`/lobby?gameType=${gameType}`)).tables[0];
    await press(roomOn(page, tableId), 'Rules');
    const titles = page.getByRole('dialog').locator('summary');
    await titles.first().waitFor();
    assert.deepEqual(await titles.allTextContents(), Object.keys((await sidecar.get(`/games/${gameType}`)).sections));
    await press(page, 'Close');
  }
});

unlocked('a person plays blackjack, and the chart follows the balance', async (page) => {
  const actions = await playRound(page, 'blackjack', async (view) => {
    await view.getByLabel('Amount').fill('12');
    await press(view, 'Place bet');
    await pressUntilResult(page, view, 'Stand');
  });
  assert.match(actions, /"amount":12\b/);
  await sees(page, /low [\d,.]+ · high [\d,.]+/);
  const heights = (await page.locator('#chart-line').getAttribute('d')).match(/V[\d.]+/g);
  assert(new Set(heights).size > 1, 'the line rises or falls');
});

unlocked("a person plays hold'em", async (page) => {
  const actions = await playRound(page, 'texas-holdem', async (view) => {
    await view.getByRole('img', { name: / of / }).first().waitFor();
    await view.getByRole('button', { name: /^(Check|Call)/ }).click();
    await pressUntilResult(page, view, /^(Check|Fold)/);
  });
  assert.match(actions, /"(check|call)"/);
});

unlocked(
  'a person plays roulette on a phone, in the dark',
  async (page) => {
    const actions = await playRound(page, 'european-roulette', async (view) => {
      await view.getByLabel('Bet type').selectOption({ label: 'red' });
      await press(view, 'Place bet');
      await sees(view, /you (won|lost)/);
    });
    assert.match(actions, /"betType":"red"/);
  },
  { viewport: { width: 360, height: 740 }, colorScheme: 'dark' },
);
