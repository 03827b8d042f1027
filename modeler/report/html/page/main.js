// Puts the page together.

function drawHeader() {
  document.title = `${data.title} – PriorModel`;
  byId('title').textContent = data.title;
  byId('summary').textContent = [
    countText(paths.length, 'call path'),
    `${countText(data.points.length, 'configuration')} of ${parameters.join(', ')}`,
    ...data.fixed.map(text => `always ${text}`),
    ...(data.ranks === 'mean' ? [] : [`${data.ranks} over ranks`]),
  ].join(' · ');
  byId('warnings').append(...data.warnings.map(text => element('li', {}, `Warning: ${text}`)));
}

function drawSection({title, paragraphs, plots, table}) {
  const canvases = plots.map(() => element('canvas', {}));
  const figures = plots.map(
    (plot, i) => element(
      'figure', {}, element('figcaption', {}, element('b', {}, plot.title)),
      element('div', {className: 'plot'}, canvases[i])));
  const rows = table.map(
    (cells, i) =>
      element('tr', {}, ...cells.map(text => element(i === 0 ? 'th' : 'td', {}, text))));
  byId('sections')
    .append(element(
      'section', {className: 'card'}, element('h2', {}, title),
      ...paragraphs.map(text => element('p', {}, text)),
      element('div', {className: 'figures'}, ...figures),
      element('div', {className: 'scroll'}, element('table', {}, element('tbody', {}, ...rows)))));
  plots.forEach((plot, i) => drawPlot(canvases[i], plot));
}

drawHeader();
startTarget();
startRanking();
startDetail();
startTree();
data.sections.forEach(drawSection);
