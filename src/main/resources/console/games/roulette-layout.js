// The places of a roulette layout that take one tap. A bet that lies between numbers is made in the form.
import { colourOf, stackOf } from './roulette.js';

const place = (name, fields, colour) => ({ name, fields, colour });
const straight = (number) => place(String(number), { betType: 'straight', numbers: [number] }, colourOf(number));
const THIRDS = ['1st', '2nd', '3rd'];

export const ROULETTE_LAYOUT = {
  action: 'place_bet',
  stackOf,
  groups: {
    halves: [
      place('1–18', { betType: 'low' }),
      place('Even', { betType: 'even' }),
      place('Red', { betType: 'red' }, 'red'),
      place('Black', { betType: 'black' }, 'black'),
      place('Odd', { betType: 'odd' }),
      place('19–36', { betType: 'high' }),
    ],
    dozens: THIRDS.map((nth, index) => place(`${nth} 12`, { betType: 'dozen', dozen: index + 1 })),
    thirds: THIRDS.map((nth, index) => place(`${nth} col`, { betType: 'column', column: index + 1 })),
    zero: [straight(0)],
    numbers: Array.from({ length: 36 }, (_, index) => straight(index + 1)),
  },
};
