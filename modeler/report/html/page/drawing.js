// Draws a plot as SVG, the same for the page and for a file. Text and lines take the current
// colour, so they follow the page from light to dark.
//
// A plot is what section.hpp describes. The page's own may also have `held` values, a
// `measuredUpTo`, points with `low` and `high`, and series of the style `area`, which are stacked.

// Told apart with any colour vision, on a light or a dark page.
const palette = ['#2f7de1', '#e07b1a', '#1a9e77', '#c4569d', '#8b78e0', '#a08a1c', '#4fb3d9'];
const [fontFamily, fontSize, lineHeight] = ['sans-serif', 12, 16];

/** XML has no way to write control characters. */
const printable = text => text.replace(/[\0-\x1f\ufffe\uffff]/g, ' ');

function shape(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.map(child => typeof child === 'string' ? printable(child) : child));
  return node;
}

const textAt = (x, y, text, attributes = {}) =>
  shape('text', {x, y, fill: 'currentColor', ...attributes}, text);
const quietly = {
  'fill-opacity': 0.75
};

const ruler = document.createElement('canvas').getContext('2d');
function widthOf(text, weight = 'normal') {
  ruler.font = `${weight} ${fontSize}px ${fontFamily}`;
  return ruler.measureText(text).width;
}

function linesOf(text, width, weight) {
  const lines = [];
  for (const piece of text.match(/.{1,24}?(?:->|::|[ _]|$)|.{1,24}/gsu) ?? [])
    if (lines.length > 0 && widthOf(lines[lines.length - 1] + piece, weight) <= width)
      lines[lines.length - 1] += piece;
    else
      lines.push(piece);
  return lines;
}

/** Gives each series its colour, and each point of a band or an area its `low` and `high`. */
function prepared(allSeries) {
  let [colours, previous, floor] = [0, null, []];
  return allSeries.map((series, i) => {
    let {points, colour, width} = series;
    // A band's unnamed edge belongs to the line before it.
    if (series.label === '' && allSeries[i + 1]?.style === 'band')
      [colour, width] = [previous?.colour, 0];
    if (series.style === 'area') {
      points = points.map((p, k) => ({...p, low: floor[k] ?? 0, high: (floor[k] ?? 0) + p.y}));
      floor = points.map(point => point.high);
    }
    colour ??= (series.style === 'band' && previous?.colour) || palette[colours++ % palette.length];
    return previous = {...series, points, colour, width, previous};
  });
}

const bounded = series => series.points.filter(point => point.high !== undefined);

function marker({colour, hollow, diamond}, x, y, ...children) {
  const paint = {fill: colour, 'fill-opacity': hollow ? 0 : 1, stroke: colour};
  return diamond ? shape('path', {d: `M${x} ${y - 6}l6 6l-6 6l-6 -6z`, ...paint}, ...children)
                 : shape('circle', {cx: x, cy: y, r: 3, ...paint}, ...children);
}

const stroke = ({colour, style, width = 2}, d) => shape('path', {
  d,
  fill: 'none',
  stroke: colour,
  'stroke-width': width,
  ...(style === 'dashed' ? {'stroke-dasharray': '6 4'} : {})
});

const shading = ({colour, style}, d, ...children) =>
  shape('path', {d, fill: colour, 'fill-opacity': style === 'area' ? 0.85 : 0.2}, ...children);

/** A series' shapes: those that lie behind all lines, its line, and those in front. */
function layersOf(series, plot, x, y) {
  const points = series.points.filter(point => x.shows(point.x) && y.shows(point.y));
  const through = pairs => `M${pairs.map(([a, b]) => `${x.pixel(a)} ${y.pixel(b)}`).join('L')}`;
  const along = (some, key) => some.filter(p => x.shows(p.x)).map(p => [p.x, p[key]]);
  const tip = point => shape(
    'title', {},
    `${point.label || series.label}: ${(plot.y.amount ?? y.text)(point.y)} ` +
      `at ${plot.x.label} = ${numberText(point.x, 4)}`);
  if (series.style === 'points')
    return [
      [], bounded(series).map(p => stroke(series, through([[p.x, p.low], [p.x, p.high]]))),
      points.map(point => marker(series, x.pixel(point.x), y.pixel(point.y), tip(point)))
    ];
  const outline = series.style === 'band'
    ? [...along(series.points, 'y'), ...along(series.previous?.points ?? [], 'y').reverse()]
    : [...along(bounded(series), 'low'), ...along(bounded(series), 'high').reverse()];
  const behind =
    outline.length > 0 ? [shading(series, through(outline), shape('title', {}, series.label))] : [];
  if (series.style === 'band' || series.style === 'area' || points.length === 0)
    return [behind, [], []];
  const handle = point =>
    shape('circle', {cx: x.pixel(point.x), cy: y.pixel(point.y), r: 6, opacity: 0}, tip(point));
  return [behind, [stroke(series, through(along(points, 'y'))), ...points.map(handle)], []];
}

function swatch(series, x, y) {
  const [box, line] = [`M${x} ${y - 5}h18v10h-18z`, `M${x} ${y}h18`];
  if (series.style === 'points') return [marker(series, x + 9, y)];
  if (series.style === 'band' || series.style === 'area') return [shading(series, box)];
  return [...(bounded(series).length > 0 ? [shading(series, box)] : []), stroke(series, line)];
}

/** Writes the title and the held values. Gives the height that they take. */
function drawHeading(svg, plot, width) {
  let y = 0;
  for (const line of linesOf(plot.title, width - 8, 'bold'))
    svg.append(textAt(4, y += lineHeight, line, {'font-weight': 'bold'}));
  for (const line of linesOf(
         plot.held?.length ? `at ${assignmentsText(plot.held)}` : '', width - 8))
    svg.append(textAt(4, y += lineHeight, line, quietly));
  return y;
}

/** Writes the legend from `top` down. Gives its bottom. */
function drawLegend(svg, allSeries, top, width) {
  const legend = svg.appendChild(shape('g', {class: 'legend'}));
  let [x, y] = [Infinity, top];
  for (const series of allSeries.filter(({label}) => label !== '')) {
    const lines = linesOf(series.label, width - 32);
    const needed = lines.length > 1 ? width : 24 + widthOf(series.label);
    if (x + needed > width) [x, y] = [4, y + lineHeight];
    legend.append(
      ...swatch(series, x, y - 4),
      ...lines.map((line, i) => textAt(x + 24, y + i * lineHeight, line)));
    [x, y] = [x + needed + 14, y + (lines.length - 1) * lineHeight];
  }
  return y;
}

function drawAxes(svg, [xLabel, yLabel], x, y, {left, right, top, bottom}) {
  const rule = d => shape('path', {d, stroke: 'currentColor', 'stroke-opacity': 0.13});
  const [centred, flushRight] = ['middle', 'end'].map(to => ({'text-anchor': to, ...quietly}));
  for (const value of y.ticks)
    svg.append(
      rule(`M${left} ${y.pixel(value)}H${right}`),
      textAt(left - 6, y.pixel(value) + 4, y.text(value), flushRight));
  let taken = -Infinity;
  for (const value of x.ticks) {
    const [at, half] = [x.pixel(value), widthOf(x.text(value)) / 2];
    svg.append(rule(`M${at} ${top}V${bottom}`));
    if (at - half < taken + 8 || at + half > right + 16) continue;
    svg.append(textAt(at, bottom + lineHeight, x.text(value), centred));
    taken = at + half;
  }
  xLabel.forEach(
    (line, i) =>
      svg.append(textAt((left + right) / 2, bottom + (2 + i) * lineHeight, line, centred)));
  const upright = {transform: 'rotate(-90)', ...centred};
  yLabel.forEach(
    (line, i) => svg.append(textAt(-(top + bottom) / 2, 13 + i * lineHeight, line, upright)));
}

/** Marks where the runs end. */
function drawFrontier(svg, at, {left, right, top, bottom}) {
  if (!(at > left && at < right - 2)) return;
  svg.append(shape('path', {
    d: `M${at} ${top - 12}V${bottom}`,
    stroke: 'currentColor',
    'stroke-opacity': 0.6,
    'stroke-dasharray': '2 3'
  }));
  if (at + 5 + widthOf('extrapolated') <= right + 16)
    svg.append(textAt(at + 5, top - 4, 'extrapolated', quietly));
}

function drawingOf(plot, width) {
  const svg = shape('svg', {role: 'img', 'font-family': fontFamily, 'font-size': fontSize});
  svg.setAttribute('aria-label', printable(plot.title));
  const series = prepared(plot.series);
  const points = series.flatMap(each => each.points);
  const x = new Scale(plot.x, points.map(point => point.x));
  const y = new Scale(plot.y, points.flatMap(point => [point.y, point.low, point.high]));
  const top = drawHeading(svg, plot, width) + 20;
  const bottom = top + Math.min(250 + width / 20, 300);
  const yLabel = linesOf(plot.y.label, bottom - top);
  const widestTick = Math.max(0, ...y.ticks.map(value => widthOf(y.text(value))));
  const left = Math.ceil(12 + yLabel.length * lineHeight + widestTick);
  const frame = {left, right: width - 16, top, bottom};
  const xLabel = linesOf(plot.x.label, frame.right - left);
  x.span(left, frame.right);
  y.span(frame.bottom, top);
  drawAxes(svg, [xLabel, yLabel], x, y, frame);

  // An inner svg element clips what it holds.
  const box = {x: left, y: top, width: frame.right - left, height: frame.bottom - top};
  const layers = series.map(each => layersOf(each, plot, x, y));
  const inner = svg.appendChild(shape('svg', {...box, viewBox: Object.values(box).join(' ')}));
  for (const depth of [0, 1, 2])
    for (const node of layers.flatMap(layer => layer[depth])) inner.append(node);
  if (plot.measuredUpTo !== undefined) drawFrontier(svg, x.pixel(plot.measuredUpTo), frame);

  const legendTop = bottom + (1 + xLabel.length) * lineHeight + 6;
  const height = Math.ceil(drawLegend(svg, series, legendTop, width)) + 8;
  for (const [name, value] of Object.entries({width, height, viewBox: `0 0 ${width} ${height}`}))
    svg.setAttribute(name, value);
  return svg;
}
