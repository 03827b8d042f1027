// Where values lie along an axis, and which get a tick.

/** Powers of ten, with 2 and 5 between them where there is room. */
function logarithmicTicks(least, most) {
  const decades = Math.log10(most) - Math.log10(least);
  if (decades < 1) return linearTicks(least, most);
  const [steps, stride] =
    [decades < 1.5   ? [1, 2, 3, 5]
       : decades < 3 ? [1, 2, 5]
                     : [1],
     Math.ceil(decades / 8)];
  const ticks = [];
  for (let power = Math.floor(Math.log10(least)); power <= Math.log10(most); power += stride)
    ticks.push(...steps.map(step => Number(`${step}e${power}`)));
  return ticks.filter(value => value >= least && value <= most);
}

function linearTicks(least, most) {
  const rough = (most - least) / 6;
  const step =
    [1, 2, 5, 10].map(m => m * 10 ** Math.floor(Math.log10(rough))).find(s => s >= rough);
  const first = Math.ceil(least / step);
  return Array.from({length: 8}, (_, i) => rounded((first + i) * step, 12))
    .filter(value => value <= most);
}

/**
 * An axis over some values. `axis.least` and `axis.most` cut it short; `axis.tight` adds no room.
 */
class Scale {
  constructor(axis, values) {
    const {logarithmic, tight} = axis;
    this.stretch = logarithmic ? Math.log : value => value;
    this.shows = value => Number.isFinite(value) && (value > 0 || !logarithmic);
    const shown = values.filter(this.shows);
    if (shown.length === 0) shown.push(1);
    let least = Math.max(shown.reduce((a, b) => Math.min(a, b)), axis.least ?? -Infinity);
    let most = Math.min(shown.reduce((a, b) => Math.max(a, b)), axis.most ?? Infinity);
    if (logarithmic) {
      const room = tight && most > least ? 1 : Math.max(most ** 0.04 / least ** 0.04, 1.1);
      [least, most] = [least / room, Math.min(most * room, Number.MAX_VALUE)];
    } else {
      least = Math.min(least, tight ? least : 0);
      const room = most > least ? (tight ? 0 : 0.04 * (most - least)) : Math.abs(most) || 1;
      [least, most] = [least < 0 ? least - room : least, most + room];
    }
    [this.least, this.most] = [least, most];
    this.ticks = (logarithmic ? logarithmicTicks : linearTicks)(least, most);
    this.text = axis.text ?? (value => numberText(value, 4));
  }

  /** From now on the least value lies at the pixel `from`, and the greatest at `to`. */
  span(from, to) {
    const [start, end] = [this.least, this.most].map(this.stretch);
    this.pixel = value => {
      const share = value === Infinity ? Infinity
        : this.shows(value)            ? (this.stretch(value) - start) / (end - start)
                                       : -Infinity;
      return rounded(from + (to - from) * Math.min(Math.max(share, -20), 20), 5);
    };
  }
}
