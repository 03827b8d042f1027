// What the user has chosen.

const now = new Evaluator(data.now);
const atStart = new Evaluator(data.target);

const initialChoices = {
  typed: data.target.map(valueText),
  by: 'callpath',
  inclusive: false,
  search: '',
  selected: ranked(atStart, 'callpath', false)[0]?.item ?? program,
  metric: costMetric,
  /** The parameters along the plots and down the heat map; null leaves it to the page. */
  across: null,
  down: null,
  /** The value at which the plot holds each other parameter; null for the target's. */
  held: parameters.map(() => null),
  logarithmic: true,
  heat: 'model',
  shares: true,
};

/** `target` is the last good one that was typed, and `problem` says what is wrong with `typed`. */
const state = {
  ...initialChoices,
  target: data.target,
  then: atStart,
  problem: null,
  lost: []
};

const numberOf = text => /^\s*[-+]?[\d.]+(e[-+]?\d+)?\s*$/i.test(text) ? Number(text) : NaN;

function isValueOf(parameter, text) {
  const value = numberOf(text);
  return Number.isFinite(value) && (value > 0 || value >= levels[parameter][0]);
}

function readTarget(typed) {
  const bad = typed.findIndex((text, i) => !isValueOf(i, text));
  if (bad >= 0)
    return {
      problem: `${parameters[bad]} must be a number above 0, such as 4096 or 1e6` +
        (typed[bad].trim() === '' ? '.' : `, not “${typed[bad]}”.`)
    };
  const target = typed.map(numberOf);
  const then = new Evaluator(target);
  return Number.isFinite(then.value(totalFits))
    ? {target, then, problem: null}
    : {problem: `The models overflow at ${pointText(target)}.`};
}

const listeners = [];

/** Calls `draw` now, and whenever one of these members of the state changes. */
function follow(members, draw) {
  listeners.push({members, draw});
  draw();
}

function update(change) {
  const changed = {...change, ...(change.typed ? readTarget(change.typed) : {})};
  Object.assign(state, changed);
  for (const {members, draw} of listeners)
    if (members.some(member => member in changed)) draw();
}

const select = item => update({selected: item});
const isAtStart = () => state.target.every((value, i) => value === data.target[i]);
const query = () => state.search.trim().toLowerCase();

/** A plot that is slow to draw waits until typing or a slider rests. */
function whenAtRest(draw) {
  let [pending, isSlow] = [null, false];
  const timed = () => {
    const start = performance.now();
    draw();
    isSlow = performance.now() - start > 50;
  };
  return () => {
    clearTimeout(pending);
    if (isSlow && document.activeElement.matches('#controls input'))
      pending = setTimeout(timed, 150);
    else
      timed();
  };
}

/** The parameters by how far the target moves them; among equals, by how far that moves `fits`. */
function parametersByMove(fits) {
  const moves = parameters.map((_, i) => {
    const [from, to] = [data.now[i], state.target[i]];
    const valueAt = value => new Evaluator(withValue(state.target, i, value)).value(fits);
    return {
      i,
      move: from === to ? 0 : rounded(Math.abs(Math.log(to / from)), 6) || Infinity,
      swing: Math.abs(valueAt(Math.max(from, to)) - valueAt(levels[i][0])) || 0,
    };
  });
  return moves.sort((a, b) => b.move - a.move || b.swing - a.swing).map(({i}) => i);
}

/** Values of a parameter from the smallest run to the target, or to the largest run. */
function stepsAlong(parameter, steps) {
  const from = Math.min(levels[parameter][0], state.target[parameter]);
  const to = Math.max(highest[parameter], state.target[parameter]);
  return Array.from({length: steps + 1}, (_, step) => between(from, to, step / steps));
}
