// Where the cost goes as one parameter grows, with the others at the target.

function stackedPlot(axis) {
  const columns = stepsAlong(axis, 24).map(x => {
    const at = new Evaluator(withValue(state.target, axis, x));
    return {x, at, total: at.value(totalFits)};
  });
  const everything = ranked(state.then, state.by, false).map(({item, view}) => {
    const values = columns.map(({at}) => at.value(view.fits));
    const peak = Math.max(...values.map((value, i) => value / columns[i].total || 0));
    return {item, values, peak};
  });
  // What is dear anywhere along the way has an area, in the order of the target.
  const dear = new Set([...everything].sort((a, b) => b.peak - a.peak).slice(0, palette.length));
  const rest = everything.filter(entry => !dear.has(entry));
  const area = (label, valueAt) => ({
    label,
    style: 'area',
    points: columns.map(
      ({x, total}, i) => ({x, y: state.shares ? 100 * valueAt(i) / total || 0 : valueAt(i)})),
  });
  const series = everything.filter(entry => dear.has(entry))
                   .map(({item, values}) => area(fullLabel(item), i => values[i]));
  if (rest.length > 0)
    series.push({
      ...area(countText(rest.length, 'other'), i => sum(rest.map(({values}) => values[i]))),
      colour: '#9aa3b0'
    });
  const shareAxis = {
    label: `share of ${costMetric}`,
    column: `share of ${costMetric} (%)`,
    text: value => `${numberText(value)} %`,
    most: 100.001
  };
  return {
    title: `Predicted ${costMetric} by ${nouns[state.by]}`,
    held: heldBeside(axis, state.target),
    x: {label: parameters[axis], logarithmic: state.shares && levels[axis][0] > 0, tight: true},
    y: {...(state.shares ? shareAxis : metricAxis(costMetric, costUnit)), tight: true},
    series,
    measuredUpTo: highest[axis],
  };
}

function startStackedPlot() {
  const figure = new Figure(byId('stacked-plot'));
  const axis = () => state.across ?? parametersByMove(totalFits)[0];
  const axes = parameters.map((name, i) => [i, name]);
  follow(
    ['target', 'across', 'shares'],
    () => replaceControls(byId('stacked-controls'), [
      axes.length > 1 && selectControl('against', axes, axis(), across => update({across})),
      checkControl('as shares', state.shares, shares => update({shares})),
    ].filter(Boolean)));
  follow(['target', 'by', 'across', 'shares'], whenAtRest(() => figure.show(stackedPlot(axis()))));
}
