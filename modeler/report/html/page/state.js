// The call tree, what the user has chosen, and what follows from the two.

const {parameters, paths, costMetric} = data;

/** The measured values of each parameter, ascending. */
const levels =
  parameters.map((_, i) => [...new Set(data.points.map(point => point[i]))].sort((a, b) => a - b));
const highest = levels.map(values => values[values.length - 1]);

const metricOf = (path, name) => path.metrics.find(metric => metric.name === name);

/** Stands above the roots. Call paths are depth first, so a subtree is `paths[index..end)`. */
const program = {
  index: 0,
  end: paths.length,
  depth: 0,
  name: 'Whole program',
  label: 'Whole program',
  location: '',
  metrics: [],
  counters: [],
  diagnostics: []
};

paths.forEach((path, index) => {
  const parent = path.parent === null ? program : paths[path.parent];
  Object.assign(path, {index, parent, end: index + 1, depth: parent.depth + 1});
  path.name = (parent === program ? '' : parent.name) + path.suffix;
  path.costFit = path.persists ? metricOf(path, costMetric)?.fit : undefined;
  for (let above = parent; above !== program; above = above.parent) above.end = index + 1;
});
const costed = paths.filter(path => path.costFit !== undefined);

/** Each call path's cost at a point: its own, with its callees', and its rank. */
function costsAt(point) {
  const evaluator = new Evaluator(point);
  const own = paths.map(path => path.costFit === undefined ? 0 : evaluator.value(path.costFit));
  const inclusive = [...own];
  for (let i = paths.length - 1; i >= 0; --i)
    if (paths[i].parent !== program) inclusive[paths[i].parent.index] += inclusive[i];
  const ranking = [...costed].sort((a, b) => own[b.index] - own[a.index]);
  return {
    evaluator,
    own,
    inclusive,
    ranking,
    total: sum(own),
    rank: new Map(ranking.map((path, rank) => [path, rank + 1]))
  };
}

const initialTarget =
  data.target.length > 0 ? data.target : highest.map(value => value > 0 ? 4 * value : value);
const now = costsAt(data.now);
const state = {
  target: [...initialTarget],
  then: costsAt(initialTarget),
  selected: program
};
state.selected = state.then.ranking[0] ?? program;

const listeners = [];

/** Calls `draw` now and after every change of the target or the selection. */
function follow(draw) {
  listeners.push(draw);
  draw();
}

function setTarget(target) {
  Object.assign(state, {target, then: costsAt(target)});
  listeners.forEach(draw => draw());
}

function select(path) {
  state.selected = path;
  listeners.forEach(draw => draw());
}

const pointText = point =>
  parameters.map((name, i) => `${name}\u00a0=\u00a0${valueText(point[i])}`).join(', ');

const withValue = (point, parameter, value) => point.map((old, i) => i === parameter ? value : old);

/** The value a share of the way from one to another, with equal ratios in equal steps. */
const between = (from, to, share) =>
  from > 0 && to > 0 ? from * (to / from) ** share : from + (to - from) * share;

/** A value near `value` that a user might type: whole if all measured ones are. */
function plausible(value, parameter) {
  const short = rounded(value, 2);
  const powerOfTwo = 2 ** Math.round(Math.log2(value));
  const isPowerOfTwo = level => Number.isInteger(Math.log2(level));
  if (levels[parameter].every(isPowerOfTwo) && Math.abs(powerOfTwo / value - 1) < 0.01)
    return powerOfTwo;
  return levels[parameter].every(Number.isInteger) ? Math.round(short) : short;
}

/** One metric of a call path, or its sum over a subtree: what the plot and the heat map show. */
class View {
  constructor(path, name, inclusive) {
    const members = inclusive ? paths.slice(path.index, path.end) : [path];
    const metricsOf = some => some.map(member => metricOf(member, name)).filter(Boolean);
    this.name = name;
    this.measured = metricsOf(members);
    this.parts = metricsOf(members.filter(member => member.persists || !inclusive));
    this.fits = this.parts.map(part => part.fit);
    this.hasPrior = this.parts.some(part => part.basis === 'prior');
    this.hasClassic = this.hasPrior && this.parts.every(p => p.classic || p.basis !== 'prior');
  }

  value(evaluator) {
    return sum(this.fits.map(fit => evaluator.value(fit)));
  }

  classicValue(evaluator) {
    return sum(this.parts.map(
      part => part.classic ? evaluator.model(part.classic.model) : evaluator.value(part.fit)));
  }

  /** The repetitions at a point; for a sum, the sum of their means. */
  samples(pointIndex, kind = 'samples') {
    const lists = this.measured.map(metric => [metric[kind][pointIndex] ?? []].flat())
                    .filter(values => values.length > 0);
    if (lists.length <= 1) return lists[0] ?? [];
    return [sum(lists.map(values => sum(values) / values.length))];
  }
}
