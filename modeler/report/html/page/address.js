// Keeps the user's choices in the URL's fragment, as in `#at.p=4096&by=function&function=solve`.

const oneOf = values => text => values.includes(text) ? text : undefined;
const switchInAddress = {
  write: value => value ? 'yes' : 'no',
  read: text => new Map([['yes', true], ['no', false]]).get(text),
};
const parameterInAddress = {
  write: i => parameters[i],
  read: text => parameters.includes(text) ? parameters.indexOf(text) : undefined,
};

/** Each key with its member of the state. `read` gives undefined for what this report lacks. */
const addressKeys = new Map(Object.entries({
  by: {member: 'by', read: oneOf([...groupings.keys()])},
  callees: {member: 'inclusive', ...switchInAddress},
  search: {member: 'search', read: text => text},
  metric: {member: 'metric', read: oneOf([...unitOfMetric.keys()])},
  against: {member: 'across', ...parameterInAddress},
  rows: {member: 'down', ...parameterInAddress},
  logarithmic: {member: 'logarithmic', ...switchInAddress},
  heat: {member: 'heat', read: oneOf(['model', 'measured', 'error'])},
  shares: {member: 'shares', ...switchInAddress},
}));

function fragmentOfState() {
  const pairs = parameters.map((name, i) => [`at.${name}`, state.typed[i]]);
  for (const [key, {member, write = String}] of addressKeys)
    if (state[member] !== initialChoices[member]) pairs.push([key, write(state[member])]);
  state.held.forEach((value, i) => value !== null && pairs.push([`hold.${parameters[i]}`, value]));
  pairs.push([state.selected.by, state.selected === program ? 'all' : state.selected.name]);
  return `#${new URLSearchParams(pairs)}`;
}

/** `lost` holds the pairs that mean nothing here, as in a link to another report. */
function choicesOfFragment() {
  const choices = {...initialChoices, lost: []};
  for (const [key, text] of new URLSearchParams(location.hash.slice(1))) {
    const [typed, held] =
      ['at', 'hold'].map(prefix => parameters.findIndex(name => key === `${prefix}.${name}`));
    const {member, read} = addressKeys.get(key) ?? {};
    const item = key === 'program' ? program : named(groupings.get(key), text);
    if (typed >= 0)
      choices.typed = withValue(choices.typed, typed, text);
    else if (held >= 0 && levels[held].includes(numberOf(text)))
      choices.held = withValue(choices.held, held, numberOf(text));
    else if (item)
      choices.selected = item;
    else if (read?.(text) !== undefined)
      choices[member] = read(text);
    else
      choices.lost.push(`${key}=${text}`);
  }
  return choices;
}

function startAddress() {
  update(choicesOfFragment());
  onhashchange = () => update(choicesOfFragment());
  // Browsers refuse more than a few changes of the URL a second, and a slider makes many.
  let pending = null;
  listeners.push({
    members: Object.keys(initialChoices),
    draw() {
      clearTimeout(pending);
      pending = setTimeout(() => history.replaceState(null, '', fragmentOfState()), 100);
    }
  });
}
