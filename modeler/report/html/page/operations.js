// The operations that a recorded program is made of; see recording.hpp. They share a scope with
// the recorded routines alone.

const {abs, exp, expm1, log, log2, pow, sqrt} = Math;
const add = (a, b) => a + b;
const subtract = (a, b) => a - b;
const multiply = (a, b) => a * b;
const divide = (a, b) => a / b;
const less = (a, b) => a < b;
const equal = (a, b) => a === b;
const choose = (condition, yes, no) => condition ? yes : no;
const finite = Number.isFinite;
const listOf = (...items) => items;
const item = (list, index) => list[index];
const hypot = (a, b) => Math.hypot(a, b);
// Unlike Math's, these treat NaN as C++ does.
const min = (a, b) => b < a ? b : a;
const max = (a, b) => a < b ? b : a;

const dot = (a, b) => a.reduce((sum, each, i) => sum + each * b[i], 0);
const quadraticForm = (matrix, ...x) => dot(matrix.map(row => dot(row, x)), x);

function repeat(goesOn, step, rounds, ...state) {
  for (; rounds > 0 && goesOn(...state); --rounds) [state[0], state[1]] = step(...state);
  return state;
}

/** Abramowitz and Stegun's formula 7.1.26, good to 1.5e-7. */
function erfc(x) {
  const t = 1 / (1 + 0.3275911 * abs(x));
  const tail = exp(-x * x) * t *
    (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
  return x >= 0 ? tail : 2 - tail;
}

const roundDown = x => Math.floor(x + min(1e-14 * abs(x) + 1e-12, 0.25));

/** The most even factorisation with no factor above the limit, the largest first; or null. */
function factorise(number, factors, limit) {
  if (factors === 1) return number <= limit ? [number] : null;
  const least = max(Math.floor(number ** (1 / factors)), 1);
  const divisors = [];
  for (let divisor = 1; divisor * divisor <= number; ++divisor)
    if (number % divisor === 0) divisors.push(divisor, number / divisor);
  for (const first of divisors.filter(d => d >= least && d <= limit).sort((a, b) => a - b)) {
    const rest = factorise(number / first, factors - 1, first);
    if (rest) return [first, ...rest];
  }
  return null;
}

function axisLength(ranks, dimensions, axis) {
  const whole = Math.round(ranks);
  return whole >= 1 && whole <= 1e8 && abs(ranks - whole) <= 1e-12 * whole
    ? factorise(whole, dimensions, whole)[axis - 1]
    : ranks ** (1 / dimensions);
}
