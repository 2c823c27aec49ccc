// The owner's stop switch.
import { post } from '../lib/api.js';
import { attempt, byId, setText } from '../lib/dom.js';
import { askOwnerToken } from '../lib/token.js';

const control = byId('pause');
let paused = false;

async function resume() {
  let token;
  do {
    try {
      return await post('/resume', undefined, { token });
    } catch (error) {
      if (error.heldBy || (error.code !== 'OWNER_ONLY' && error.code !== 'UNAUTHORIZED')) throw error;
      token = await askOwnerToken(token !== undefined);
    }
  } while (token);
}

const pause = () => post('/pause', undefined, { priority: 'high' });

control.onclick = () => attempt(control, byId('pause-error'), paused ? resume : pause);

export function drawPause(status) {
  paused = status.paused;
  control.disabled = false;
  control.classList.toggle('primary', paused);
  setText(control, paused ? 'Resume' : 'Pause');
}
