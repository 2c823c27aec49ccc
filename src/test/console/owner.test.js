// The console as an owner meets it: behind both tokens, with limits.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { sit } from './agent.js';
import {
  goTo,
  leaveAll,
  press,
  region,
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
const PAUSED = 'Someone at the console paused play';
const WRONG_TOKEN = /^That token was refused/;

let sidecar;
let browser;

before(async () => {
  browser = await startBrowser();
  sidecar = await startSidecar({
    A2G_API_TOKEN: API_TOKEN,
    A2G_OWNER_TOKEN: OWNER_TOKEN,
    A2G_LIMITS_MAX_STAKE_PER_ROUND: '50',
    A2G_LIMITS_MAX_BUY_IN: '200',
    A2G_LIMITS_DAILY_LOSS: '100',
    A2G_LIMITS_DENIED_ACTIONS: 'all_in',
  });
  await until('the loss to be known', async () => (await sidecar.get('/status')).stoppedBy === null);
});
after(() => Promise.all([browser?.close(), sidecar?.stop()]));
afterEach(async () => {
  if (await isPaused()) await asOwner('/resume');
  await leaveAll(sidecar);
});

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

const asOwner = (route) =>
  fetch(`${sidecar.url}/v1${route}`, { method: 'POST', headers: { Authorization: `Bearer ${OWNER_TOKEN}` } });
const changes = (page) =>
  page
    .locator('#events')
    .getByText(/^(The agent|The owner|Someone) /)
    .allTextContents();
const isPaused = async () => (await sidecar.get('/status')).paused;

test("the control file's pause says so, and asks for no token", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'a2g-control-'));
  const file = join(folder, 'control.yaml');
  writeFileSync(file, 'paused: true');
  const held = await startSidecar({ A2G_CONTROL_FILE: file });
  t.after(() => held.stop().then(() => rmSync(folder, { recursive: true })));
  await withConsole(
    browser,
    held,
    async (page) => {
      await sees(page, 'Play is paused until the control file is changed');
      await press(page, 'Resume');
      await sees(page, 'no token lifts it');
      writeFileSync(file, 'pasued: false');
      await sees(page, /The last good control file still holds.*The nearest is paused/);
    },
    { alerts: [/no token lifts it/, /^The last good control file/] },
  );
});

test("asks for the token until it is right, keeps it out of URLs, and does not keep the owner's", () =>
  withConsole(
    browser,
    sidecar,
    async (page) => {
      const urls = [];
      page.on('request', (request) => urls.push(request.url()));
      await giveToken(page, 'a-wrong-token');
      await sees(page, 'That token was refused');
      await giveToken(page, OWNER_TOKEN);
      await sees(page, 'That is the owner’s token');
      assert.equal(await page.evaluate(() => sessionStorage.length), 0);
      await giveToken(page, ` ${API_TOKEN} `);
      await sees(page, 'Connected');
      await page.reload();
      await sees(page, 'Connected');
      assert(urls.some((url) => url.endsWith('/v1/status')));
      assert(![page.url(), ...urls].some((url) => url.includes(API_TOKEN)));
    },
    { alerts: [WRONG_TOKEN, /^That is the owner’s token/] },
  ));

unlocked(
  "anyone pauses; the owner's token resumes, once, and a refusal clears with its cause",
  async (page) => {
    const borne = [];
    page.on(
      'request',
      (request) => request.headers().authorization?.includes(OWNER_TOKEN) && borne.push(request.url()),
    );
    await press(page, 'Pause');
    await sees(page, /^Play is paused until .* blinds still cost money/);
    const room = roomOn(page, 'blackjack-1');
    await press(room, 'Join');
    await sees(room.getByRole('alert'), 'Play is paused.');
    await press(page, 'Resume');
    await press(page, 'Cancel');
    await press(page, 'Resume');
    await giveToken(page, 'a-wrong-token');
    await sees(page, 'That token was refused');
    assert.equal(await isPaused(), true);
    await giveToken(page, OWNER_TOKEN);
    await room.getByRole('alert').waitFor({ state: 'hidden' });
    await press(page, 'Pause');
    await press(page, 'Resume');
    await sees(page, 'Only the owner can let play go on');
    assert.deepEqual(borne, [`${sidecar.url}/v1/resume`]);
    assert(!(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage]))).includes(OWNER_TOKEN));
    await until('the second pause', async () => (await changes(page)).length === 3);
    assert.deepEqual(await changes(page), [PAUSED, 'The owner lifted a pause', PAUSED]);
  },
  { alerts: [WRONG_TOKEN, /^Play is paused\.$/] },
);

unlocked(
  'a Pause that failed says "not paused" until one works',
  async (page) => {
    await sees(page, 'Connected');
    await page.route('**/v1/{status,pause}', (route) => route.abort());
    await press(page, 'Pause');
    await sees(page, 'Play is not paused, as far as is known.');
    await page.unrouteAll();
    await sees(page, 'Play is not paused. The sidecar did not answer');
    await press(page, 'Pause');
    await sees(page, 'Play is paused until');
    assert.equal(await page.getByText('Play is not paused').isVisible(), false);
  },
  { alerts: [/^Play is not paused/, /^This page may be out of date/] },
);

unlocked("a drain is lifted, with the owner's token only if that began it", async (page) => {
  await sidecar.post('/drain');
  await press(page, 'Lift the drain');
  await sees(page, 'Someone at the console lifted a drain');
  await sees(page, 'Connected');
  await asOwner('/drain');
  await press(page, 'Lift the drain');
  await giveToken(page, OWNER_TOKEN);
  await sees(page, 'The owner lifted a drain');
  await sees(page, 'Connected');
  assert.deepEqual(
    (await changes(page)).filter((text) => text.includes('refused')),
    [],
  );
});

unlocked(
  "a prompt for the API token waits for the owner's, and does not get its answer",
  async (page) => {
    await press(page, 'Pause');
    await press(page, 'Resume');
    await sees(page, 'Only the owner can let play go on');
    const refused = page.waitForResponse((response) => response.status() === 401);
    await page.route('**/v1/status', (route) => route.continue({ headers: {} }), { times: 1 });
    await refused;
    await giveToken(page, OWNER_TOKEN);
    await sees(page, 'This sidecar needs its token');
    await giveToken(page, API_TOKEN);
    await page.getByRole('button', { name: 'Pause' }).waitFor();
    assert.deepEqual(await page.evaluate(() => Object.values(sessionStorage)), [API_TOKEN]);
  },
  { alerts: [WRONG_TOKEN] },
);

unlocked('Pause gets through with eight tabs open, which share one slow report at a time', async (page) => {
  const reports = [];
  await page.context().route('**/v1/report*', (route) => reports.push(route));
  let tab = page;
  for (let count = 1; count < 8; count++) {
    tab = await page.context().newPage();
    await tab.goto(sidecar.url);
    await giveToken(tab, API_TOKEN);
    await sees(tab, 'Connected');
  }
  await press(tab, 'Pause');
  await sees(page, 'Play is paused until');
  assert.equal(reports.length, 1);
});

unlocked(
  'the loss limit says what it refused, why play is stopped, and until when',
  async (page) => {
    const tableId = await sit(sidecar, 'european-roulette', { buyIn: 100 });
    await press(roomOn(page, 'blackjack-1'), 'Join');
    await sees(
      roomOn(page, 'blackjack-1').getByRole('alert'),
      'A buy-in of 50 could pass the limit on the loss in 24 hours, 100. There is room for 0.',
    );
    const view = tableOn(page, tableId);
    await view.getByText('Other bets').click();
    await view.getByLabel('Numbers').fill('0');
    await view.getByLabel('Amount').fill('60');
    await press(view, 'Place bet');
    const refusal =
      'That counts as 60, and would pass the limit on the stake in one round, 50. At most 50 more may be staked.';
    await sees(view.getByRole('alert'), refusal);
    const betAll = async () => {
      await view.getByLabel('Numbers').fill('0');
      await view.getByLabel('Amount').fill('50');
      await press(view, 'Place bet');
    };
    await betAll();
    await sees(view, 'You lost 50');
    await betAll();
    await sees(
      page,
      /^Play is stopped until .*\d\d:\d\d.*: the loss in 24 hours, 100, has reached its limit of 100\.$/,
    );
    await sidecar.post('/tables/blackjack-1/join', { buyIn: 50 });
    await goTo(page, 'Overview');
    for (const step of [() => {}, () => page.reload()]) {
      await step();
      await sees(region(page, 'Refused by the sidecar'), 'Play has reached the limit on the loss in 24 hours, 100.');
      await sees(region(page, 'Refused by the sidecar'), refusal);
      assert.equal(await region(page, 'Refused by the sidecar').getByText(refusal).count(), 1);
    }
    await sees(region(page, 'Connection'), 'Stopped');
    for (const text of ['100 of 100', 'at most 200', 'All in']) await sees(region(page, 'Limits'), text);
    await press(page, 'Pause');
    await sees(page, 'Resuming will not start play: the loss in 24 hours, 100, has reached its limit of 100.');
  },
  { alerts: [/^A buy-in of 50 could pass/, /^That counts as 60/] },
);
