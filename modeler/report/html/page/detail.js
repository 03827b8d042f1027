// All about the selected item: its prediction, plot, heat map, formulas and notes.

function predictionText(view) {
  if (!view.persists) return 'It stops running as the program grows, so sums leave it out.';
  const interval = state.then.interval(view.fits);
  const bounds = boundsText(interval, view.unit);
  const lead = `${view.name} at ${pointText(state.target)}:`;
  return cannotTell(interval)
    ? `${lead} cannot tell (${bounds}).`
    : `${lead} ${quantityText(interval.value, view.unit)}${bounds && ` (${bounds})`}.`;
}

function originText({formula, fits}) {
  const {basis, growth, countGrowth, error, noise} = formula;
  const grows = texts[growth] === '1' ? 'It is constant' : `It grows as ${texts[growth]}`;
  const source = {
    prior: countGrowth ? `, judged by these values; its counts alone say ${countGrowth}`
                       : ', as its counts say',
    classic: ', judged by these values alone, so noise may have chosen the terms',
  }[basis];
  return [
    `${grows}${source ?? ''}.`,
    fits.length > 1 && `This is the sum of ${countText(fits.length, 'model')}.`,
    error !== undefined && `The model is ${percentText(error)} from the measurements on average.`,
    noise !== undefined && `One run scatters by ${percentText(noise)}.`,
  ].filter(Boolean)
    .join(' ');
}

function formulaRows(formulas, counters, chosen) {
  const row = (name, text, remark) => element(
    'tr', {}, element('td', {}, name),
    element('td', {className: 'formula'}, ...unbroken(texts[text], /(?<= [-+] )/)),
    element('td', {className: 'quiet'}, remark));
  const chosenFirst = [...formulas].sort((a, b) => (b.name === chosen) - (a.name === chosen));
  return [
    ...chosenFirst.flatMap(
      ({name, text, remark, prior, classic}) =>
        [row(name, text, texts[remark]), prior !== undefined && row(`${name}, prior`, prior, ''),
         classic && row(`${name}, classic`, classic.text, 'terms from these values alone')]),
    ...counters.map(([name, text, remark]) => row(texts[name], text, texts[remark])),
  ].filter(Boolean);
}

/** The dearest call paths of a function or loop. */
function memberRows(item) {
  if (item.by === 'callpath' || item === program) return [];
  const members = new Set(item.members);
  const rows = ranked(state.then, 'callpath', state.inclusive && item.by !== 'loop')
                 .filter(entry => members.has(entry.item))
                 .slice(0, 8)
                 .map(entry => element('tr', {}, nameCell(entry.item), costCell(entry.view)));
  const heading = rows.length < members.size
    ? `The ${rows.length} dearest of its ${members.size} call paths`
    : 'Its call paths';
  return [
    element(
      'tr', {}, element('th', {}, heading),
      element('th', {className: 'number'}, `Their whole ${costMetric}`)),
    ...rows
  ];
}

/** Holds another parameter at a measured value, or at the target's. */
function holdControl(parameter) {
  const choices = levels[parameter].map(value => [value, valueText(value)]);
  return selectControl(
    `${parameters[parameter]} =`, [[null, 'target'], ...choices], state.held[parameter],
    value => update({held: withValue(state.held, parameter, value)}));
}

function drawDetailControls(names, name, across, down) {
  const axes = parameters.map((parameter, i) => [i, parameter]);
  const others = axes.filter(([i]) => i !== across);
  replaceControls(byId('detail-controls'), [
    names.length > 0 &&
      selectControl('Metric', names.map(n => [n, n]), name, metric => update({metric})),
    others.length > 0 && selectControl('against', axes, across, i => update({across: i})),
    ...others.map(([i]) => holdControl(i)),
    checkControl('logarithmic', state.logarithmic, logarithmic => update({logarithmic})),
    state.selected.inclusive &&
      checkControl('with callees', state.inclusive, inclusive => update({inclusive})),
  ].filter(Boolean));
  const modes = [['model', 'model'], ['measured', 'measurements'], ['error', 'error of the model']];
  replaceControls(byId('heat-controls'), [
    selectControl('Heat map of the', modes, state.heat, heat => update({heat})),
    others.length > 1 && selectControl('rows', others, down, i => update({down: i})),
  ].filter(Boolean));
}

function startDetail() {
  const figure = new Figure(byId('model-plot'));
  let drawFigures = null;
  const drawFiguresAtRest = whenAtRest(() => drawFigures());
  const members = ['target', 'selected', 'inclusive', 'metric', 'across', 'down', 'held', 'heat'];
  follow([...members, 'logarithmic'], () => {
    const item = state.selected;
    const inclusive = state.inclusive && Boolean(item.inclusive);
    const formulas = View.formulasOf(item, inclusive);
    const names = formulas.map(formula => formula.name).sort();
    const name = [state.metric, costMetric, names[0]].find(wanted => names.includes(wanted));
    const view = new View(item, name, inclusive);
    const [path] = formulas === item.members[0].metrics ? item.members : [];
    const order = parametersByMove(view.fits);
    const across = state.across ?? order[0];
    const down = [state.down, ...order].find(i => i !== null && i !== across);

    const heading = item.by === 'loop' ? item.label : item.name;
    byId('detail-name').replaceChildren(...withArrows(heading));
    byId('detail-location').textContent = item.location || item.place || '';
    byId('prediction').textContent = name === undefined ? 'It has no model.' : predictionText(view);
    byId('origin').textContent = name === undefined ? '' : originText(view);
    byId('diagnostics')
      .replaceChildren(
        ...(path?.diagnostics ?? []).map(text => element('li', {}, ...withArrows(texts[text]))));
    byId('formulas')
      .tBodies[0]
      .replaceChildren(...formulaRows(formulas, path?.counters ?? [], name));
    replaceControls(byId('members').tBodies[0], memberRows(item));
    drawDetailControls(names, name, across, down);
    byId('figures').hidden = name === undefined;
    byId('heat-figure').hidden = down === undefined;

    const base = state.held.map((value, i) => value ?? state.target[i]);
    const subject = (item === program ? 'the whole program' : fullLabel(item)) +
      (inclusive ? ', with callees' : '');
    drawFigures = () => {
      if (name === undefined) return;
      if (down !== undefined) drawHeatMap(view, across, down, base, state.heat);
      figure.show(modelPlot(view, subject, across, base));
    };
    drawFiguresAtRest();
  });
}
