// All about the selected call path: its plot, heat map, formulas and diagnostics.

const basisWords = {
  exact: 'exact count',
  unchecked: 'count, not confirmed',
  approximate: 'approximate count',
  prior: 'terms from the counts',
  classic: 'terms from these values alone',
};

/** Sums of these over call paths mean nothing. */
const unsummable = /^(visits|comm_size|partners|min_time|max_time)$/;

function verdictText(path, view, inclusive) {
  const atTarget = state.then.evaluator.intervalOfSum(view.fits);
  const prediction = `At ${pointText(state.target)}: ${quantityText(atTarget.value, view.name)}` +
    (atTarget.high > atTarget.low ? ` (${intervalText(atTarget, view.name)}).` : '.');
  if (inclusive) {
    const flagged =
      paths.slice(path.index, path.end).filter(member => member.diagnostics.length > 0);
    return `${prediction} This is the sum of ${countText(view.fits.length, 'model')}.` +
      (flagged.length > 0 ? ` The tree marks ${countText(flagged.length, 'call path')} with notes.`
                          : '');
  }
  const [{basis, growth, countGrowth, error, noise}] = view.parts;
  const source = {
    exact: 'a formula that meets every count',
    unchecked: 'a formula that meets every count, though others might too',
    approximate: 'the nearest simple formula',
    prior: countGrowth ? `judged by these values; its counts alone say ${countGrowth}`
                       : 'as its counts say',
    classic: 'judged by these values alone, so noise may have chosen the terms',
  }[basis];
  return [
    path.persists ? prediction : '',
    `It ${growth === '1' ? 'is constant' : `grows as ${growth}`}, ${source}.`,
    basis === 'exact' ? '' : `The model is ${percentText(error)} from the measurements on average.`,
    noise === undefined ? '' : `One run scatters by ${percentText(noise)}.`,
  ].join(' ')
    .trim();
}

function formulaRows(path, chosen) {
  const row = (name, text, remark) => element(
    'tr', {}, element('td', {}, name),
    element('td', {className: 'formula'}, ...unbroken(text, /(?<= [-+] )/)),
    element('td', {className: 'quiet'}, remark));
  const chosenFirst = [...path.metrics].sort((a, b) => (b.name === chosen) - (a.name === chosen));
  return [...chosenFirst, ...path.counters].flatMap(
    metric =>
      [row(
         metric.name, metric.text,
         metric.countGrowth ? 'outgrows its counts' : basisWords[metric.basis]),
       ...(metric.prior ? [row(`${metric.name}, prior`, metric.prior, '')] : []),
       ...(
         metric.classic ? [row(`${metric.name}, classic`, metric.classic.text, basisWords.classic)]
                        : []),
  ]);
}

class Detail {
  constructor() {
    this.choice = {
      metric: costMetric,
      across: null,
      down: null,
      held: [],
      inclusive: false,
      logarithmic: true,
      heat: 'model'
    };
    this.pending = null;
  }

  choose(change) {
    Object.assign(this.choice, change);
    this.draw();
  }

  /** The axes that the user chose, or else the parameters that move the model most. */
  axesOf(view) {
    const swing = parameters.map((_, i) => {
      const [low, high] = [levels[i][0], highest[i]].map(
        value => view.value(new Evaluator(withValue(data.now, i, value))));
      return Math.abs(high - low) || 0;
    });
    const bySwing = [...parameters.keys()].sort((a, b) => swing[b] - swing[a]);
    const across = this.choice.across ?? bySwing[0];
    return {across, down: [this.choice.down, ...bySwing].find(i => i !== null && i !== across)};
  }

  /** A large sum is slow to draw, so it waits until a slider rests. */
  drawSoon() {
    clearTimeout(this.pending);
    if (this.drawn === state.selected && this.isSlow)
      this.pending = setTimeout(() => this.draw(), 150);
    else
      this.draw();
  }

  draw() {
    const start = performance.now();
    const path = this.drawn = state.selected;
    const hasCallees = path.end > path.index + 1;
    const inclusive = path === program || (hasCallees && this.choice.inclusive);
    const members = inclusive ? paths.slice(path.index, path.end).filter(p => p.persists) : [path];
    const names = [...new Set(members.flatMap(member => member.metrics.map(metric => metric.name)))]
                    .filter(name => !inclusive || !unsummable.test(name))
                    .sort();
    const name = [this.choice.metric, costMetric, names[0]].find(wanted => names.includes(wanted));

    byId('detail-name').replaceChildren(...unbroken(path.name, /(?<=->)/));
    byId('detail-location').textContent = path.location;
    byId('diagnostics').replaceChildren(...path.diagnostics.map(text => element('li', {}, text)));
    byId('formulas').replaceChildren(element('tbody', {}, ...formulaRows(path, name)));
    byId('figures').hidden = name === undefined;
    const view = new View(path, name, inclusive);
    const {across, down} = this.axesOf(view);
    const held = fullestLine(across).map((value, i) => this.choice.held[i] ?? value);
    this.drawControls(names, name, {across, down, held}, hasCallees && path !== program);
    if (name === undefined) {
      byId('verdict').textContent = 'There is no model of this call path.';
      return;
    }
    const {logarithmic, heat} = this.choice;
    const base = held.map((value, i) => value === 'target' ? state.target[i] : value);
    byId('verdict').textContent = verdictText(path, view, inclusive);
    byId('heat-figure').hidden = parameters.length < 2;
    if (parameters.length >= 2) drawHeatMap(view, across, down, base, heat);
    drawModelPlot(view, across, base, logarithmic && levels[across][0] > 0);
    this.isSlow = performance.now() - start > 50;
  }

  /** Holds another parameter at a measured value, or at the target's. */
  holdControl(parameter, current) {
    const choices = levels[parameter].map(value => [value, valueText(value)]);
    return selectControl(
      `${parameters[parameter]} =`, [...choices, ['target', 'target']], current,
      value => this.choose({held: Object.assign([...this.choice.held], {[parameter]: value})}));
  }

  drawControls(names, name, {across, down, held}, canInclude) {
    const {inclusive, logarithmic, heat} = this.choice;
    const axes = parameters.map((parameter, i) => [i, parameter]);
    const others = axes.filter(([i]) => i !== across);
    replaceControls(byId('detail-controls'), [
      names.length > 0 &&
        selectControl('Metric', names.map(n => [n, n]), name, metric => this.choose({metric})),
      others.length > 0 && selectControl('against', axes, across, i => this.choose({across: i})),
      ...others.map(([i]) => this.holdControl(i, held[i])),
      checkControl('logarithmic', logarithmic, value => this.choose({logarithmic: value})),
      canInclude &&
        checkControl('with callees', inclusive, value => this.choose({inclusive: value})),
    ].filter(Boolean));
    const modes =
      [['model', 'model'], ['measured', 'measurements'], ['error', 'error of the model']];
    replaceControls(byId('heat-controls'), [
      selectControl('Heat map of the', modes, heat, mode => this.choose({heat: mode})),
      others.length > 1 && selectControl('rows', others, down, i => this.choose({down: i})),
    ].filter(Boolean));
  }
}

function startDetail() {
  const detail = new Detail();
  follow(() => detail.drawSoon());
}
