// The call paths that cost most at the target.

/** Where, on the way from now to the target, a call path passes today's dearest. */
function overtakingText(path) {
  const pointAt = share => data.now.map((value, i) => between(value, state.target[i], share));
  const leadsAt = share => {
    const evaluator = new Evaluator(pointAt(share));
    return evaluator.value(path.costFit) > evaluator.value(now.ranking[0].costFit);
  };
  if (path === now.ranking[0]) return 'dearest now';
  if (!leadsAt(1)) return '';
  let [behind, ahead] = [0, 1];
  for (let round = 0; round < 30; ++round) {
    const middle = (behind + ahead) / 2;
    if (leadsAt(middle))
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

function diagnosticFlag(path) {
  return path.diagnostics.length === 0
    ? null
    : element('span', {className: 'flag', title: path.diagnostics.join('\n')}, '!');
}

function shareBar(className, share) {
  const bar = element('span', {className});
  bar.style.width = `${100 * Math.min(Math.max(share, 0), 1)}%`;
  return bar;
}

function rankingRow(path) {
  const {evaluator, own, total, rank} = state.then;
  const cost = evaluator.interval(path.costFit);
  const [shareNow, shareThen] = [now.own[path.index] / now.total, own[path.index] / total];
  const rise = now.rank.get(path) - rank.get(path);
  const growth = metricOf(path, costMetric).growth;
  const caller = path.parent === program ? '' : ` in ${path.parent.label}`;
  return element(
    'tr', {
      className: path === state.selected ? 'chosen' : '',
      tabIndex: 0,
      onclick: () => select(path),
      onkeydown: event => event.key === 'Enter' && select(path),
    },
    element('td', {className: 'number'}, String(rank.get(path))),
    element(
      'td', {className: rise > 0 ? 'rising' : 'quiet', title: `Rank ${now.rank.get(path)} now`},
      rise === 0 ? '' : `${rise > 0 ? '▲' : '▼'}${Math.abs(rise)}`),
    element(
      'td', {className: 'name', title: `${path.name}\n${path.location}`},
      element('b', {}, path.label), diagnosticFlag(path),
      element('span', {className: 'quiet'}, caller)),
    element('td', {className: 'formula', title: growth}, growth),
    element('td', {className: 'number'}, quantityText(cost.value, costMetric)),
    element('td', {className: 'quiet'}, intervalText(cost, costMetric, 2)),
    element(
      'td', {},
      element(
        'span', {className: 'shares'}, shareBar('bar now', shareNow), shareBar('bar', shareThen)),
      `${percentText(shareNow).replace(' %', '')} → ${percentText(shareThen)}`),
    element('td', {className: 'quiet'}, overtakingText(path)));
}

function startRanking() {
  const [few, many] = [8, 50];
  let shown = few;
  const draw = () => {
    byId('ranking').tBodies[0].replaceChildren(
      ...state.then.ranking.slice(0, shown).map(rankingRow));
    byId('more').textContent = shown === few ? 'Show more' : 'Show fewer';
  };
  byId('more').hidden = costed.length <= few;
  byId('more').onclick = () => {
    shown = shown === few ? many : few;
    draw();
  };
  follow(draw);
}
