// The whole program's cost at the target, how far to trust it, and the target's controls.

const cannotTell = ({value, low, high}) => recorded.isTooWide(value, low, high);

const typeValue = (parameter, text) => update({typed: withValue(state.typed, parameter, text)});

function targetControl(name, i) {
  // The slider moves in eighths of a doubling, from the smallest run to 4,096 times the largest.
  const base = highest[i] > 0 ? highest[i] : 1;
  const stepOf = value => Math.round(8 * Math.log2(value / base));
  const slider = element('input', {
    type: 'range',
    min: stepOf(levels[i].find(value => value > 0) ?? base),
    max: 96,
    oninput: () => typeValue(i, valueText(plausible(base * 2 ** (slider.value / 8), i))),
  });
  slider.setAttribute('aria-label', name);
  // Each key takes effect at once. To redraw on leaving the field would lose the click that left.
  const field =
    element('input', {type: 'text', id: `target-${i}`, oninput: () => typeValue(i, field.value)});
  field.setAttribute('aria-describedby', 'problem');

  follow(['typed'], () => {
    if (field.value !== state.typed[i]) field.value = state.typed[i];
    field.setAttribute('aria-invalid', !isValueOf(i, state.typed[i]));
    if (document.activeElement !== slider) slider.value = stepOf(state.target[i]);
    slider.setAttribute('aria-valuetext', valueText(state.target[i]));
  });
  const range = ` measured ${valueText(levels[i][0])} to ${valueText(highest[i])}`;
  const label = element(
    'label', {htmlFor: field.id}, element('b', {}, name),
    element('span', {className: 'quiet'}, range));
  return element('div', {className: 'control'}, label, field, slider);
}

/** The modeler's own words hold at the target that it knew; elsewhere only its limits do. */
function remarksOn(total) {
  if (isAtStart()) return data.remarks;
  const remarks = parameters.flatMap((name, i) => {
    const value = state.target[i];
    const nearest = Math.min(Math.max(value, levels[i][0]), highest[i]);
    const factor = Math.max(value / nearest, nearest / value);
    if (value === nearest || (factor > 0 && factor < data.farOutside)) return [];
    const distance = value > nearest ? 'times the largest' : 'times below the smallest';
    return `${assignmentsText([[name, value]])} lies far outside the runs` +
      (factor > 0 && factor < Infinity ? `, ${numberText(factor)} ${distance}. ` : '. ') +
      'The interval cannot allow for what only sets in on the way.';
  });
  const option = parameters.map((name, i) => `${name}=${valueText(state.target[i])}`).join(',');
  if (cannotTell(total))
    remarks.push(
      `The best guess is ${quantityText(total.value, costUnit)}. To learn which run would ` +
      `settle it, give pm-model the option --at ${option}.`);
  return [...remarks, ...data.caveats];
}

/** The largest run, to compare a total with. */
function comparisonText(total) {
  const totalNow = now.value(totalFits);
  const growth = total.value / totalNow;
  return cannotTell(total) || !Number.isFinite(growth)
    ? ''
    : `That is ${numberText(growth)} times the model's ${quantityText(totalNow, costUnit)} ` +
      `at the largest run, ${pointText(data.now)}.`;
}

function drawAnswer() {
  const {problem, target} = state;
  const total = state.then.interval(totalFits);
  const bounds = problem ? '' : boundsText(total, costUnit);
  const amount = cannotTell(total) ? 'Cannot tell' : quantityText(total.value, costUnit);
  byId('total-label').textContent =
    `Predicted ${costMetric} of the whole program${problem ? '' : ` at ${pointText(target)}`}`;
  byId('total').textContent = problem ? 'No prediction' : amount;
  byId('total-interval').textContent = bounds && `95 % interval: ${bounds}`;
  byId('problem').textContent =
    problem ? `${problem} The faded figures below are for ${pointText(target)}.` : '';
  byId('context').textContent = problem ? '' : comparisonText(total);
  byId('remarks').replaceChildren(
    ...(problem ? [] : remarksOn(total)).map(text => element('p', {}, ...withArrows(text))));
  byId('figures-at-target').classList.toggle('stale', problem !== null);
}

function startAnswer() {
  byId('controls').append(...parameters.map(targetControl));
  byId('reset').onclick = () => update({typed: initialChoices.typed});
  follow(['typed'], drawAnswer);
}
