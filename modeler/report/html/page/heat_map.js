// A metric over two parameters, from the smallest run to the target.

/** Some of the measured values, then steps up to the target. */
function heatLevels(parameter) {
  const most = 6;
  const all = levels[parameter];
  const measured = all.length <= most
    ? all
    : Array.from({length: most}, (_, i) => all[Math.round(i * (all.length - 1) / (most - 1))]);
  const [last, target] = [highest[parameter], state.target[parameter]];
  const beyond = target > 2 * last ? [plausible(between(last, target, 0.5), parameter)] : [];
  return [...new Set([...measured, ...beyond, ...(target > last ? [target] : [])])];
}

function blend(stops, share) {
  const position = Math.min(Math.max(share || 0, 0), 1) * (stops.length - 1);
  const i = Math.min(Math.floor(position), stops.length - 2);
  return stops[i].map((from, channel) => from + (stops[i + 1][channel] - from) * (position - i));
}

const costColours = [[247, 250, 255], [166, 203, 245], [66, 131, 212], [24, 47, 115]];
const errorColours = [[47, 110, 200], [247, 247, 247], [205, 85, 20]];

function heatCell(view, point, mode) {
  const index = data.points.findIndex(other => other.every((value, i) => value === point[i]));
  const real = view.samples(index);
  const samples = real.length > 0 ? real : view.samples(index, 'oversubscribed');
  const measured = sum(samples) / samples.length;
  const model = new Evaluator(point).value(view.fits);
  const isMeasured = samples.length > 0;
  return {
    isMeasured,
    value: {model, measured, error: model === measured ? 0 : model / measured - 1}[mode],
    title: `${pointText(point)}\nmodel: ${quantityText(model, view.unit)}` +
      (isMeasured ? `\nmeasured: ${quantityText(measured, view.unit)}` : ''),
  };
}

/** Colours follow the logarithm of a cost, or an error up to 50 % either way. */
function heatColouring(cells, mode) {
  if (mode === 'error') return value => blend(errorColours, 0.5 + value);
  const logs = cells.map(cell => Math.log(cell.value)).filter(Number.isFinite);
  const [least, most] = [Math.min(...logs), Math.max(...logs)];
  return value => blend(costColours, (Math.log(value) - least) / (most - least));
}

const heatCaptions = {
  model: 'Upright: configurations that were run. Italic: predictions.',
  measured: 'The mean of the repetitions.',
  error: 'Orange: the model is above the measurements. Blue: below.',
};

function drawHeatMap(view, across, down, base, mode) {
  // Measurements lie only at measured values of the parameters that the map leaves out.
  if (mode !== 'model')
    base = base.map((value, i) => levels[i].includes(value) ? value : fullestLine(across)[i]);
  const shown = parameter =>
    heatLevels(parameter).filter(value => mode === 'model' || value <= highest[parameter]);
  const [columns, rows] = [shown(across), shown(down).reverse()];
  const grid = rows.map(
    y => columns.map(x => heatCell(view, withValue(withValue(base, across, x), down, y), mode)));
  const colourOf = heatColouring(grid.flat(), mode);

  const cellOf = ({value, title, isMeasured}) => {
    if (!Number.isFinite(value)) return element('td', {title, className: 'quiet'}, '·');
    const cell = element(
      'td', {title, className: isMeasured ? 'measured' : 'predicted'},
      mode === 'error' ? percentText(value) : quantityText(value, view.unit, 2));
    const [red, green, blue] = colourOf(value);
    cell.style.background = `rgb(${red}, ${green}, ${blue})`;
    cell.style.color = 0.3 * red + 0.6 * green + 0.1 * blue > 140 ? '#1c2330' : '#fff';
    return cell;
  };
  const heading = text => element('th', {}, text);
  byId('heat-map')
    .replaceChildren(
      element('tr', {}, heading(parameters[down])),
      ...grid.map(
        (cells, i) => element('tr', {}, heading(valueText(rows[i])), ...cells.map(cellOf))),
      element(
        'tr', {}, heading(''), ...columns.map(x => heading(valueText(x))),
        heading(parameters[across])));
  const held = assignmentsOf(base).filter((_, i) => i !== across && i !== down);
  byId('heat-caption').textContent =
    (held.length > 0 ? `At ${assignmentsText(held)}. ` : '') + heatCaptions[mode];
}
