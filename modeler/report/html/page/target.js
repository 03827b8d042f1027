// The controls for the target scale, and the whole program's cost there.

function targetControl(name, i) {
  // The slider moves in eighths of a doubling, from the smallest run to 4,096 times the largest.
  const base = highest[i] > 0 ? highest[i] : 1;
  const stepOf = value => Math.round(8 * Math.log2(value / base));
  const slider = element('input', {
    type: 'range',
    min: stepOf(levels[i].find(value => value > 0) ?? base),
    max: 96,
    oninput: () =>
      setTarget(withValue(state.target, i, plausible(base * 2 ** (slider.value / 8), i))),
  });
  slider.setAttribute('aria-label', name);

  const field = element('input', {
    type: 'text',
    id: `target-${i}`,
    inputMode: 'decimal',
    onchange() {
      const value = field.value.trim() === '' ? NaN : Number(field.value);
      const isValid = Number.isFinite(value) && (value > 0 || value >= levels[i][0]);
      field.setCustomValidity(isValid ? '' : 'Enter a number above 0, such as 4096 or 1e6.');
      field.setAttribute('aria-invalid', !field.reportValidity());
      if (isValid) setTarget(withValue(state.target, i, value));
    }
  });

  follow(() => {
    field.value = valueText(state.target[i]);
    field.setAttribute('aria-invalid', false);
    if (document.activeElement !== slider) slider.value = stepOf(state.target[i]);
  });
  const range = ` measured ${valueText(levels[i][0])} to ${valueText(highest[i])}`;
  const label = element(
    'label', {htmlFor: field.id}, element('b', {}, name),
    element('span', {className: 'quiet'}, range));
  return element('div', {className: 'control'}, label, field, slider);
}

function startTarget() {
  byId('controls').append(...parameters.map(targetControl));
  byId('reset').onclick = () => setTarget([...initialTarget]);
  byId('total-label').textContent = `Predicted ${costMetric} of the whole program`;
  follow(() => {
    const total = state.then.evaluator.intervalOfSum(costed.map(path => path.costFit));
    byId('total').textContent = quantityText(total.value, costMetric);
    byId('total-interval').textContent = intervalText(total, costMetric);
    byId('total-now').textContent =
      `${numberText(total.value / now.total)} times as much as now: ` +
      `${quantityText(now.total, costMetric)} at ${pointText(data.now)}.`;
  });
}
