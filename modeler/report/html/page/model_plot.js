// Measurements, the model with its band and the classic model, along one parameter.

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
  return data.points.reduce(
    (best, point) => counts.get(lineOf(point)) > counts.get(lineOf(best)) ? point : best, data.now);
}

function modelSeries(view, axis, base) {
  const from = Math.min(levels[axis][0], state.target[axis]);
  const to = Math.max(highest[axis], state.target[axis]);
  const line = (steps, valueOf) => Array.from({length: steps + 1}, (_, step) => {
    const x = between(from, to, step / steps);
    return {x, y: valueOf(new Evaluator(withValue(base, axis, x)))};
  });
  // Intervals cost far more than values, and those of a large sum are smooth.
  const band = line(view.fits.length > 100 ? 10 : 48, at => at.intervalOfSum(view.fits));
  const bound = key => band.map(({x, y}) => ({x, y: y[key], label: `95 % interval, ${key}`}));
  const [colour, classicColour] = palette;
  const series = [{
    label: view.hasPrior ? 'Prior model' : 'Model',
    style: 'line',
    colour,
    points: line(48, at => view.value(at))
  }];
  if (band.some(({y}) => y.high > y.low))
    series.push(
      {label: '', style: 'line', colour, width: 0, points: bound('high')},
      {label: '95 % band', style: 'band', points: bound('low')});
  if (view.hasClassic)
    series.push({
      label: 'Classic model',
      style: 'dashed',
      colour: classicColour,
      points: line(48, at => view.classicValue(at))
    });
  return series;
}

function measuredSeries(view, axis, base) {
  const along = pointsAlong(axis, base);
  return [['samples', 'Measured'], ['oversubscribed', 'Oversubscribed']]
    .map(([kind, label]) => ({
           label,
           style: 'points',
           colour: themeColour('--text'),
           hollow: kind !== 'samples',
           points: along.flatMap(
             index => view.samples(index, kind).map(y => ({x: data.points[index][axis], y}))),
         }))
    .filter(series => series.points.length > 0);
}

function drawModelPlot(view, axis, base, logarithmic) {
  const models = modelSeries(view, axis, base);
  const measured = measuredSeries(view, axis, base);
  const values = [models[0], ...measured].flatMap(series => series.points.map(point => point.y));
  const smallest = values.reduce((a, b) => Math.min(a, b));
  const isLogarithmic = logarithmic && smallest > 0;
  // A bound or a classic model that dives towards 0 must not squeeze the rest into a corner.
  const least = isLogarithmic ? smallest / 2 : undefined;
  const band = models.find(series => series.style === 'band');
  if (band && isLogarithmic) band.points.forEach(point => point.y = Math.max(point.y, least / 1e3));
  drawPlot(byId('model-plot'), {
    x: {label: parameters[axis], logarithmic},
    y: {
      label: view.name,
      logarithmic: isLogarithmic,
      least,
      text: value => tickText(value, view.name)
    },
    series: [...measured, ...models],
    measuredUpTo: highest[axis],
  });
}
