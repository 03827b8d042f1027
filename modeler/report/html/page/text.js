// Numbers as text, and text as elements. Names only ever enter the page as text nodes.

const byId = id => document.getElementById(id);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(child => child !== null));
  return node;
}

/** Text in pieces that a line break does not split. */
const unbroken = (text, separator) =>
  text.split(separator).map(piece => element('span', {className: 'unbroken'}, piece));

function selectControl(label, choices, chosen, onChoose) {
  const select = element(
    'select', {onchange: () => onChoose(choices[select.selectedIndex][0])},
    ...choices.map(([value, text]) => element('option', {selected: value === chosen}, text)));
  select.dataset.name = label;
  return element('label', {}, label, select);
}

function checkControl(label, checked, onChange) {
  const box = element('input', {type: 'checkbox', checked, onchange: () => onChange(box.checked)});
  box.dataset.name = label;
  return element('label', {}, box, label);
}

/** Replaces controls, keeping the keyboard's focus on the one that had it. */
function replaceControls(container, controls) {
  const focused = container.contains(document.activeElement) && document.activeElement.dataset.name;
  container.replaceChildren(...controls);
  [...container.querySelectorAll('[data-name]')].find(c => c.dataset.name === focused)?.focus();
}

const rounded = (value, digits = 3) => Number(value.toPrecision(digits));

function numberText(value, digits = 3) {
  if (!Number.isFinite(value)) return '–';
  const short = rounded(value, digits);
  const size = Math.abs(short);
  return size !== 0 && (size >= 1e6 || size < 1e-3) ? short.toExponential().replace('e+', 'e')
                                                    : String(short);
}

/** A parameter's value, in full unless an exponent is shorter. */
function valueText(value) {
  const [plain, short] = [String(rounded(value, 10)), numberText(value, 10)];
  return short.length < plain.length ? short : plain;
}

const timeUnits = [
  [86400 * 365, 'years'], [86400, 'days'], [3600, 'h'], [1, 's'], [1e-3, 'ms'], [1e-6, 'µs'],
  [1e-9, 'ns']
];
const byteUnits = [[1e12, 'TB'], [1e9, 'GB'], [1e6, 'MB'], [1e3, 'kB'], [1, 'B']];

function unitsOf(metric) {
  if (/^(min_|max_|simulated_)?time$/.test(metric)) return timeUnits;
  return /(^|_)bytes(_|$)/.test(metric) ? byteUnits : null;
}

function quantityText(value, metric, digits = 3) {
  const units = unitsOf(metric);
  if (!units || value === 0 || !Number.isFinite(value)) return numberText(value, digits);
  const size = Math.abs(rounded(value, digits));
  const [factor, unit] = units.find(([least]) => size >= least) ?? units[units.length - 1];
  return `${numberText(value / factor, digits)} ${unit}`;
}

/** An axis has round numbers of seconds, which hours and days would spoil. */
const tickText = (value, metric) => unitsOf(metric) === timeUnits && value >= 3600
  ? `${numberText(value)} s`
  : quantityText(value, metric);

const intervalText = ({low, high}, metric, digits) =>
  `${quantityText(low, metric, digits)} to ${quantityText(high, metric, digits)}`;

function percentText(share) {
  if (!Number.isFinite(share)) return '–';
  if (share > 0 && share < 0.0005) return '<0.1 %';
  return `${(100 * share).toFixed(Math.abs(share) < 0.0995 ? 1 : 0)} %`;
}

const countText = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
