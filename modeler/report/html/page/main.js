// Puts the page together.

function drawHeader() {
  document.title = `${data.title} – PriorModel`;
  byId('title').textContent = data.title;
  byId('summary').textContent = [
    countText(paths.length, 'call path'),
    `${countText(data.points.length, 'configuration')} of ${parameters.join(', ')}`,
    ...data.fixed.map(pair => `always ${assignmentsText([pair])}`),
    ...(data.ranks === 'mean' ? [] : [`${data.ranks} over ranks`]),
  ].join(' · ');
}

function drawNotes() {
  const noteOf = ({message, paths: [first, ...others]}) => element(
    'li', {},
    element(
      'div', {},
      button('link', '', () => select(paths[first]), ...withArrows(fullLabel(paths[first]))),
      others.length > 0 ? ` and ${countText(others.length, 'other')}` : ''),
    ...withArrows(message));
  byId('notes').append(...data.notes.map(noteOf));
  byId('warnings').append(...data.warnings.map(text => element('li', {}, `Warning: ${text}`)));
  byId('sections-target').textContent =
    `What follows was worked out for ${pointText(data.target)}, and does not move with the target.`;
  follow(['target'], () => byId('sections-target').hidden = isAtStart() || !data.sections.length);
  follow(
    ['lost'],
    () => byId('lost').replaceChildren(...state.lost.map(
      pair => element('li', {}, `The link asks for ${pair}, which this report does not have.`))));
}

/** A column without a heading, such as an interval, goes with the one before it. */
function sectionTable([headings = [], ...rows]) {
  const starts = [...headings.keys()].filter(i => i === 0 || headings[i] !== '');
  const cellsOf = row => starts.map((start, i) => {
    const text = row.slice(start, starts[i + 1]).join(' ').trim();
    const cell = element('td', {}, ...(text ? withArrows(text) : []));
    cell.dataset.heading = headings[start];  // On a phone each cell stands under its own.
    return cell;
  });
  return element(
    'table', {},
    element('thead', {}, element('tr', {}, ...starts.map(i => element('th', {}, headings[i])))),
    element('tbody', {}, ...rows.map(row => element('tr', {}, ...cellsOf(row)))));
}

function drawSection({title, paragraphs, plots, table}) {
  const figures = plots.map(() => element('figure', {}));
  byId('sections')
    .append(element(
      'section', {className: 'card'}, element('h2', {}, title),
      ...paragraphs.map(text => element('p', {}, ...withArrows(text))),
      element('div', {className: 'figures'}, ...figures),
      element('div', {className: 'scroll'}, sectionTable(table))));
  plots.forEach((plot, i) => new Figure(figures[i], title).show(plot));
}

drawHeader();
startAddress();
drawNotes();
startAnswer();
startRanking();
startStackedPlot();
startDetail();
startTree();
data.sections.forEach(drawSection);
