// A plot on the page, with buttons that save it as a picture or as data.

/** Saved pictures are 7 inches wide, black on white; a PNG has 300 pixels an inch. */
const [savedWidth, pngScale] = [700, 3];

function svgFile(plot) {
  const svg = drawingOf(plot, savedWidth);
  svg.setAttribute('color', '#111');
  svg.prepend(shape('rect', {width: '100%', height: '100%', fill: '#fff'}));
  return new XMLSerializer().serializeToString(svg);
}

async function pngFile(plot) {
  const image = element('img', {src: `data:image/svg+xml,${encodeURIComponent(svgFile(plot))}`});
  await image.decode();
  const canvas =
    element('canvas', {width: pngScale * image.width, height: pngScale * image.height});
  canvas.getContext('2d').drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = await new Promise(resolve => canvas.toBlob(resolve));
  // A canvas states no resolution, so this chunk, pHYs with 11,811 pixels a metre, follows the
  // header.
  const resolution = '000000097048597300002e2300002e230178a53f76'.match(/../g);
  const chunk = Uint8Array.from(resolution, byte => parseInt(byte, 16));
  return new Blob([png.slice(0, 33), chunk, png.slice(33)]);
}

function csvCell(cell = '') {
  if (typeof cell === 'number') return String(cell);
  // A spreadsheet would run a cell that starts like a formula.
  const text = cell.replace(/^[-=+@\t\r]/, '\'$&').replaceAll('\u00a0', ' ');
  return /[,;"\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** One row a point. */
function csvFile({x, y, series, held = []}) {
  const extras = ['low', 'high', 'label'].filter(
    key => series.some(({points}) => points.some(point => (point[key] ?? '') !== '')));
  const header = ['series', ...held.map(([name]) => name), x.label, y.column ?? y.label, ...extras];
  const rows = series.flatMap(
    (each, i) => each.points.map(
      point =>
        [each.label || series[i + 1]?.label, ...(each.held ?? held).map(([, value]) => value),
         point.x, point.y, ...extras.map(key => point[key])]));
  return [header, ...rows].map(cells => `${cells.map(cell => csvCell(cell)).join(',')}\n`).join('');
}

class Figure {
  /** A saved plot's title starts with `heading`, which may hold the values that it is for. */
  constructor(container, heading) {
    this.heading = heading;
    this.box = element('div', {className: 'plot'});
    const saver = (format, fileOf) => {
      const node = button('', format, () => this.save(format, fileOf), format);
      node.setAttribute('aria-label', `Save as ${format}`);
      return node;
    };
    container.append(
      this.box,
      element(
        'div', {className: 'saving quiet'}, 'Save as', saver('SVG', svgFile), saver('PNG', pngFile),
        saver('CSV', csvFile)));
    new ResizeObserver(() => requestAnimationFrame(() => {
                         if (this.plot && this.box.clientWidth !== this.width) this.show(this.plot);
                       }))
      .observe(this.box);
  }

  show(plot) {
    [this.plot, this.width] = [plot, this.box.clientWidth];
    this.box.replaceChildren(drawingOf(plot, Math.max(this.width, 240)));
  }

  async save(format, fileOf) {
    const title = [this.heading, this.plot.title].filter(Boolean).join(': ');
    const words = title.match(/[\p{L}\p{N}_]+/gu) ?? ['plot'];
    const download = `${words.join('-').slice(0, 80)}.${format.toLowerCase()}`;
    const file =
      new Blob([await fileOf({...this.plot, title})], {type: 'application/octet-stream'});
    element('a', {href: URL.createObjectURL(file), download}).click();
  }
}
