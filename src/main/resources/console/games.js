// The names of the server's games.
import { get } from './api.js';
import { clip, label } from './words.js';

let names = new Map();

export const gameName = (gameType) => clip(names.get(gameType) ?? label(gameType ?? 'Unknown game'));

/** Asks the server only when one of these games is new to us. */
export async function learnGames(gameTypes) {
  if (gameTypes.every((gameType) => names.has(gameType))) return;
  const { games } = await get('/games');
  const unlisted = gameTypes.map((gameType) => [gameType, null]);
  names = new Map([...unlisted, ...games.map((game) => [game.gameType, game.name])]);
}
