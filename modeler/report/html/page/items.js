// What can be ranked and selected: call paths, functions, loops and the whole program.

const {parameters, paths, costMetric, texts} = data;

/** The measured values of each parameter, ascending. */
const levels =
  parameters.map((_, i) => [...new Set(data.points.map(point => point[i]))].sort((a, b) => a - b));
const highest = levels.map(values => values[values.length - 1]);

const unitOfMetric = new Map(data.units);
const costUnit = unitOfMetric.get(costMetric);
const named = (list, name) => list?.find(entry => entry.name === name);

/** Stands above the roots. Call paths are depth first, so a subtree is `paths[index..end)`. */
const program = {
  by: 'program',
  depth: 0,
  name: 'Whole program',
  label: 'Whole program',
  location: '',
  members: paths,
  own: data.program,
  marks: [],
};

paths.forEach((path, index) => {
  const parent = path.parent === null ? program : paths[path.parent];
  Object.assign(path, {by: 'callpath', index, parent, end: index + 1, depth: parent.depth + 1});
  path.name = (parent === program ? '' : parent.name) + path.suffix;
  path.members = [path];
  path.marks = data.notes.some(note => note.paths.includes(index)) ? [path] : [];
  for (let above = parent; above !== program; above = above.parent) above.end = index + 1;
});

function groupsOf(by, groups) {
  for (const group of groups) {
    group.by = by;
    group.members = group.paths.map(index => paths[index]);
    if (by === 'function' && !group.own) group.inclusive = group.members[0].inclusive;
    group.marks = group.members.flatMap(path => path.marks);
  }
  return groups;
}

/** The items by each way of grouping that the input allows. */
const groupings = new Map([
  ['callpath', paths],
  ['function', groupsOf('function', data.functions)],
  ['loop', groupsOf('loop', data.loops)],
].filter(([, items]) => items.length > 0));
const nouns = {
  callpath: 'call path',
  function: 'function',
  loop: 'loop'
};

/** An item with what tells it from others of its name. */
const fullLabel = item => item.by === 'callpath'
  ? item.callers + item.label
  : item.label + (item.by === 'loop' && item.place ? ` (${item.place})` : '');

/** A query with an arrow is matched against whole call paths, any other against their ends. */
function matches(item, query) {
  const name = item.by === 'callpath' && !query.includes('->') ? item.suffix : item.name;
  return `${name}\n${item.label}\n${item.location}`.toLowerCase().includes(query);
}

/** One metric of an item, with or without its callees: what is ranked, plotted and mapped. */
class View {
  static #costs = [new Map(), new Map()];

  static ofCost(item, inclusive) {
    const known = View.#costs[Number(inclusive)];
    if (!known.has(item)) known.set(item, new View(item, costMetric, inclusive));
    return known.get(item);
  }

  /** The modeler gives a formula for each sum, and none where there is nothing to add up. */
  static formulasOf(item, inclusive) {
    return (inclusive ? item.inclusive : null) ?? item.own ?? item.members[0].metrics;
  }

  constructor(item, name, inclusive) {
    const members = inclusive && item.inclusive
      ? [...new Set(item.members.flatMap(path => paths.slice(path.index, path.end)))]
      : item.members;
    const metricsOf = some => some.map(path => named(path.metrics, name)).filter(Boolean);
    this.name = name;
    this.unit = unitOfMetric.get(name);
    this.formula = named(View.formulasOf(item, inclusive), name);
    this.persists = item.members.some(path => path.persists);
    // A loop's time is a share of its call paths', and was not measured on its own.
    this.measured = item.by === 'loop' ? [] : metricsOf(members);
    this.parts = metricsOf(members.filter(path => path.persists || !this.persists));
    this.fits = this.formula?.fits ?? this.parts.map(part => part.fit);
    this.hasPrior = this.parts.some(part => part.basis === 'prior');
    this.hasClassic = this.hasPrior && !this.formula?.fits &&
      this.parts.every(part => part.classic || part.basis !== 'prior');
  }

  classicValue(evaluator) {
    return sum(this.parts.map(part => evaluator.result(part.classic?.step ?? part.fit[0])));
  }

  /** The repetitions at a point; for a sum, the sum of their means. */
  samples(pointIndex, kind = 'samples') {
    const lists = this.measured.map(metric => [metric[kind]?.[pointIndex] ?? []].flat())
                    .filter(values => values.length > 0);
    if (lists.length <= 1) return lists[0] ?? [];
    return [sum(lists.map(values => sum(values) / values.length))];
  }
}

const totalFits = View.ofCost(program, false).fits;

/** The items that have a cost at scale, the dearest at the evaluator's point first. */
function ranked(evaluator, by, inclusive) {
  const total = evaluator.value(totalFits);
  return groupings.get(by)
    .map(item => ({item, view: View.ofCost(item, inclusive)}))
    .filter(({view}) => view.persists && view.fits.length > 0)
    .map(({item, view}) => ({item, view, value: evaluator.value(view.fits)}))
    .sort((a, b) => b.value - a.value)
    .map((entry, i) => ({...entry, rank: i + 1, share: entry.value / total}));
}

const assignmentsText = pairs =>
  pairs.map(([name, value]) => `${name}\u00a0=\u00a0${valueText(value)}`).join(', ');
const assignmentsOf = point => parameters.map((name, i) => [name, point[i]]);
const pointText = point => assignmentsText(assignmentsOf(point));

const withValue = (point, parameter, value) => point.map((old, i) => i === parameter ? value : old);

/** The value a share of the way from one to another, with equal ratios in equal steps. */
function between(from, to, share) {
  if (share === 1) return to;
  return from > 0 && to > 0 ? from * (to / from) ** share : from + (to - from) * share;
}

/** A value near `value` that a user might type: whole if all measured ones are. */
function plausible(value, parameter) {
  const short = rounded(value, 2);
  const powerOfTwo = 2 ** Math.round(Math.log2(value));
  const isPowerOfTwo = level => Number.isInteger(Math.log2(level));
  if (levels[parameter].every(isPowerOfTwo) && Math.abs(powerOfTwo / value - 1) < 0.01)
    return powerOfTwo;
  return levels[parameter].every(Number.isInteger) ? Math.round(short) : short;
}
