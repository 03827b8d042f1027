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

/** Text whose lines may break after an arrow, and not inside it. */
const withArrows = text => text.split('->').flatMap(
  (piece, i) =>
    i === 0 ? [piece] : [element('span', {className: 'arrow'}, '->'), element('wbr', {}), piece]);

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

function button(className, name, onclick, ...children) {
  const node = element('button', {type: 'button', className, onclick}, ...children);
  node.dataset.name = name;
  return node;
}

/** Replaces what holds controls, keeping the keyboard's focus on the one that had it. */
function replaceControls(container, controls) {
  const focused = container.contains(document.activeElement) && document.activeElement.dataset.name;
  container.replaceChildren(...controls);
  [...container.querySelectorAll('[data-name]')]
    .find(control => control.dataset.name === focused)
    ?.focus({preventScroll: true});
}

const rounded = (value, digits = 3) => Number(value.toPrecision(digits));

/** Rounds up for the direction 1, down for -1, and to the nearest for 0. */
function roundedTowards(direction, value, digits) {
  const nearest = rounded(value, digits);
  if (direction * (value - nearest) <= 1e-12 * Math.abs(value)) return nearest;
  const lastDigit = 10 ** (Math.floor(Math.log10(Math.abs(value))) - digits + 1);
  return rounded(nearest + direction * lastDigit, digits);
}

function numberText(value, digits = 3, direction = 0) {
  if (!Number.isFinite(value)) return value === Infinity ? '∞' : '–';
  const short = roundedTowards(direction, value, digits);
  const size = Math.abs(short);
  return size !== 0 && (size >= 1e6 || size < 1e-3) ? short.toExponential().replace('e+', 'e')
                                                    : String(short);
}

/** A parameter's value, in full unless an exponent is shorter. */
function valueText(value) {
  const [plain, short] = [String(value), value.toExponential()].map(t => t.replace('e+', 'e'));
  return short.length < plain.length - 2 ? short : plain;
}

/** From which amount on a unit is used, its size and its name. */
const units = {
  seconds: [
    [2 * 365 * 86400, 365 * 86400, 'years'], [2 * 86400, 86400, 'days'], [7200, 3600, 'h'],
    [1, 1, 's'], [1e-3, 1e-3, 'ms'], [1e-6, 1e-6, 'µs'], [0, 1e-9, 'ns']
  ],
  bytes: ['B', 'KiB', 'MiB', 'GiB', 'TiB'].map((name, i) => [1024 ** i, 1024 ** i, name]).reverse(),
};

function quantityText(value, unit, digits = 3, direction = 0) {
  const known = units[unit];
  if (!known || value === 0 || !Number.isFinite(value)) return numberText(value, digits, direction);
  const amount = Math.abs(roundedTowards(direction, value, digits));
  const [, size, name] = known.find(([least]) => amount >= least) ?? known[known.length - 1];
  return `${numberText(value / size, digits, direction)}\u00a0${name}`;
}

/** An axis has round numbers of seconds or bytes, which hours and KiB would spoil. */
const tickText = (value, unit) => unit === 'bytes' || (unit === 'seconds' && value >= 7200)
  ? `${numberText(value)} ${unit === 'bytes' ? 'B' : 's'}`
  : quantityText(value, unit);

/** Rounded outwards, so that it holds no less than the interval. */
const intervalText = ({low, high}, unit, digits = 3) =>
  `${quantityText(low, unit, digits, -1)} to ${quantityText(high, unit, digits, 1)}`;

/** The interval, unless the value is certain. */
const boundsText = (interval, unit, digits) =>
  interval.high > interval.low ? intervalText(interval, unit, digits) : '';

function percentText(share) {
  if (!Number.isFinite(share)) return '–';
  if (share > 0 && share < 0.0005) return '<0.1 %';
  return `${(100 * share).toFixed(Math.abs(share) < 0.0995 ? 1 : 0)} %`;
}

const countText = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
