// The call paths, functions or loops that cost most at the target.

/** Where, on the way from the largest run to the target, one view passes another. */
function overtakingText(challenger, leader) {
  if (challenger === leader) return 'dearest now';
  const leadsIn = evaluator => evaluator.value(challenger.fits) > evaluator.value(leader.fits);
  if (!leadsIn(state.then)) return '';
  const pointAt = share => data.now.map((value, i) => between(value, state.target[i], share));
  let [behind, ahead] = [0, 1];
  for (let round = 0; round < 16; ++round) {
    const middle = (behind + ahead) / 2;
    if (leadsIn(new Evaluator(pointAt(middle))))
      ahead = middle;
    else
      behind = middle;
  }
  return pointAt(ahead)
    .flatMap(
      (value, i) =>
        state.target[i] === data.now[i] ? [] : [`${parameters[i]} ≈ ${numberText(value, 2)}`])
    .join(', ');
}

function noteMark(item) {
  const title = item.marks[0]?.diagnostics.map(text => texts[text]).join('\n');
  return title ? element('span', {className: 'flag', title}, '!') : null;
}

function shareBar(className, share) {
  const bar = element('span', {className});
  bar.style.width = `${100 * Math.min(Math.max(share, 0), 1)}%`;
  return bar;
}

/** An item's name, which selects it, over what tells it from others. */
function nameCell(item) {
  const count = item.members.length > 1 ? countText(item.members.length, 'call path') : '';
  const context = [item.callers?.replace(/->$/, ''), item.place, count].filter(Boolean).join(' · ');
  const link = button('link', item.name, () => select(item), ...withArrows(item.label));
  link.setAttribute('aria-pressed', item === state.selected);
  return element(
    'td', {className: 'name', title: `${item.name}\n${item.location}`}, link, noteMark(item),
    element('div', {className: 'quiet'}, ...withArrows(context)));
}

/** A value and its interval, or the interval alone where the runs cannot tell. */
function costCell(view) {
  const cost = state.then.interval(view.fits);
  return element(
    'td', {className: 'number cost'},
    element('div', {}, cannotTell(cost) ? 'cannot tell' : quantityText(cost.value, view.unit)),
    element('div', {className: 'quiet'}, boundsText(cost, view.unit)));
}

function rankingRow({item, view, rank, share}, before, leader) {
  const rise = before.rank - rank;
  const growth = texts[view.formula?.growth] ?? '';
  return element(
    'tr', {
      className: item === state.selected ? 'chosen' : '',
      onclick: event => event.target.closest('button') || select(item),
    },
    element('td', {className: 'number'}, String(rank)),
    element(
      'td', {className: `wide ${rise > 0 ? 'rising' : 'quiet'}`, title: `Rank ${before.rank} now`},
      rise === 0 ? '' : `${rise > 0 ? '▲' : '▼'}${Math.abs(rise)}`),
    nameCell(item), costCell(view),
    element(
      'td', {className: 'number'}, element('div', {}, percentText(share)),
      element('div', {className: 'quiet'}, `now ${percentText(before.share)}`)),
    element(
      'td', {className: 'wide'},
      element(
        'span', {className: 'shares'}, shareBar('bar', share), shareBar('bar now', before.share))),
    element(
      'td', {className: 'wide growth', title: growth},
      element('div', {className: 'formula'}, growth),
      element('div', {className: 'quiet'}, leader ? overtakingText(view, leader) : '')));
}

function startRanking() {
  const [few, many] = [8, 50];
  let [shown, found] = [few, []];
  const draw = () => {
    const {by} = state;
    const inclusive = state.inclusive && by !== 'loop';
    const before = ranked(now, by, inclusive);
    const beforeOf = new Map(before.map(entry => [entry.item, entry]));
    found = ranked(state.then, by, inclusive).filter(({item}) => matches(item, query()));
    // With callees, nothing passes its caller.
    const leader = inclusive ? null : before[0]?.view;
    replaceControls(
      byId('ranking').tBodies[0],
      found.slice(0, shown).map(entry => rankingRow(entry, beforeOf.get(entry.item), leader)));
    byId('ranking-noun').textContent = nouns[by];
    byId('ranking-note').textContent = found.length === 0
      ? `No ${nouns[by]} with a cost${query() ? ' matches' : ''}.`
      : `${Math.min(shown, found.length)} of ${countText(found.length, nouns[by])}`;
    byId('more').hidden = found.length <= few;
    byId('more').textContent = shown === few ? 'Show more' : 'Show fewer';
  };
  byId('more').onclick = () => {
    shown = shown === few ? many : few;
    draw();
  };
  const search = byId('search');
  search.oninput = () => update({search: search.value});
  search.onkeydown = event => {
    if (event.key === 'Enter' && found.length > 0) select(found[0].item);
  };
  follow(['search'], () => {
    if (search.value !== state.search) search.value = state.search;
  });
  const ways = [...groupings.keys()].map(by => [by, nouns[by]]);
  follow(
    ['by', 'inclusive'],
    () => replaceControls(byId('ranking-controls'), [
      selectControl('By', ways, state.by, by => update({by})),
      state.by !== 'loop' &&
        checkControl('with callees', state.inclusive, inclusive => update({inclusive})),
    ].filter(Boolean)));
  follow(['target', 'by', 'inclusive', 'search', 'selected'], draw);
}
