// Measurements, the model with its band and the classic model, along one parameter.

const heldBeside = (axis, point) => assignmentsOf(point).filter((_, i) => i !== axis);

/** The points that differ from `base` in the parameter `axis` alone, by index. */
function pointsAlong(axis, base) {
  const isOnLine = point => point.every((value, i) => i === axis || value === base[i]);
  return data.points.flatMap((point, index) => isOnLine(point) ? [index] : []);
}

/** A point on the line along `axis` that has most measurements; now's line if it is as good. */
function fullestLine(axis) {
  const lineOf = point => String(withValue(point, axis, 0));
  const counts = new Map();
  for (const point of data.points) counts.set(lineOf(point), (counts.get(lineOf(point)) ?? 0) + 1);
  const countOf = point => counts.get(lineOf(point)) ?? 0;
  return data.points.reduce(
    (best, point) => countOf(point) > countOf(best) ? point : best, data.now);
}

const evaluatorsAlong = (axis, base) =>
  stepsAlong(axis, 48).map(x => [x, new Evaluator(withValue(base, axis, x))]);

function modelSeries(view, axis, base) {
  const line = evaluatorsAlong(axis, base);
  // Intervals cost far more than values, and those of a large sum are smooth.
  const stride = view.fits.length > 100 ? 6 : 1;
  const points = line.map(([x, at], i) => {
    const {low, high} = i % stride === 0 ? at.interval(view.fits) : {};
    return {x, y: at.value(view.fits), low, high};
  });
  const label = points.some(({low, high}) => high > low) ? 'Model with 95 % band' : 'Model';
  const series = [{label, style: 'line', colour: palette[0], points}];
  if (view.hasClassic)
    series.push({
      label: 'Classic model',
      style: 'dashed',
      colour: palette[1],
      points: line.map(([x, at]) => ({x, y: view.classicValue(at)}))
    });
  if (base.every((value, i) => i === axis || value === state.target[i])) {
    const {value, low, high} = state.then.interval(view.fits);
    const target = {x: state.target[axis], y: value, low, high};
    series.push(
      {label: 'Target', style: 'points', colour: palette[0], diamond: true, points: [target]});
  }
  return series;
}

function measuredSeries(view, axis, base) {
  const along = pointsAlong(axis, base);
  return [['samples', 'Measured'], ['oversubscribed', 'Oversubscribed']]
    .map(([kind, label]) => ({
           label,
           style: 'points',
           colour: 'currentColor',
           hollow: kind !== 'samples',
           points: along.flatMap(
             index => view.samples(index, kind).map(y => ({x: data.points[index][axis], y}))),
         }))
    .filter(series => series.points.length > 0);
}

/** Where nothing was measured along the plot, another line of runs shows how the model fits. */
function evidenceSeries(view, axis, base) {
  const own = measuredSeries(view, axis, base);
  if (own.length > 0) return own;
  const other = fullestLine(axis);
  const measured = measuredSeries(view, axis, other);
  if (measured.length === 0) return [];
  const held = heldBeside(axis, other);
  const points = evaluatorsAlong(axis, other).map(([x, at]) => ({x, y: at.value(view.fits)}));
  return [
    ...measured, {label: 'Model', style: 'line', colour: 'currentColor', width: 1, points}
  ].map(series => ({...series, held, label: `${series.label} at ${assignmentsText(held)}`}));
}

/** The axis of a metric. A file of its data names the unit. */
const metricAxis = (name, unit) => ({
  label: name,
  column: unit ? `${name} (${unit})` : name,
  text: value => tickText(value, unit),
  amount: value => quantityText(value, unit),
});

function modelPlot(view, subject, axis, base) {
  const models = modelSeries(view, axis, base);
  const evidence = evidenceSeries(view, axis, base);
  const values = [models[0], ...evidence].flatMap(series => series.points.map(point => point.y));
  const [least, most] = [Math.min, Math.max].map(pick => values.reduce((a, b) => pick(a, b)));
  const logarithmic = state.logarithmic && least > 0;
  return {
    title: `${view.name} of ${subject}`,
    held: heldBeside(axis, base),
    x: {label: parameters[axis], logarithmic: state.logarithmic && levels[axis][0] > 0},
    // A bound or a classic model that runs away must not squeeze the rest into a corner.
    y: {
      ...metricAxis(view.name, view.unit),
      logarithmic,
      least: logarithmic ? least / 3 : undefined,
      most: most > 0 ? most * (logarithmic ? 100 : 3) : undefined,
    },
    series: [...evidence, ...models],
    measuredUpTo: highest[axis],
  };
}
