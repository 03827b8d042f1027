// Evaluates the models. The intervals follow modeler/numerics/fitted_model.cpp step by step, and
// the browser test holds the two to the same results.

const data = JSON.parse(byId('data').textContent);

const normal95 = 1.96;
const sum = values => values.reduce((total, value) => total + value, 0);

/** Abramowitz and Stegun's formula 7.1.26, good to 1.5e-7. */
function erfc(x) {
  const t = 1 / (1 + 0.3275911 * Math.abs(x));
  const tail = Math.exp(-x * x) * t *
    (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
  return x >= 0 ? tail : 2 - tail;
}

function shareBelow({value, down, up}, bound) {
  const reach = bound < value ? down : up;
  if (reach <= 0) return bound < value ? 0 : 1;
  return 0.5 * erfc((value - bound) / reach * normal95 / Math.SQRT2);
}

function mixtureQuantile(reaches, share) {
  let low = Math.min(...reaches.map(reach => reach.value - reach.down));
  let high = Math.max(...reaches.map(reach => reach.value + reach.up));
  const wanted = share * sum(reaches.map(reach => reach.weight));
  for (let round = 0; round < 200 && high - low > 1e-6 * Math.abs(high); ++round) {
    const middle = low > 0 ? Math.sqrt(low) * Math.sqrt(high) : (low + high) / 2;
    let below = 0;
    for (const reach of reaches) below += reach.weight * shareBelow(reach, middle);
    if (below < wanted)
      low = middle;
    else
      high = middle;
  }
  return share < 0.5 ? low : high;
}

const roundDown = x => Math.floor(x + Math.min(1e-14 * Math.abs(x) + 1e-12, 0.25));

/** The most even factorisation with no factor above the limit, the largest first; or null. */
function factorise(number, factors, limit) {
  if (factors === 1) return number <= limit ? [number] : null;
  const least = Math.max(Math.floor(number ** (1 / factors)), 1);
  const divisors = [];
  for (let divisor = 1; divisor * divisor <= number; ++divisor)
    if (number % divisor === 0) divisors.push(divisor, number / divisor);
  for (const first of divisors.filter(d => d >= least && d <= limit).sort((a, b) => a - b)) {
    const rest = factorise(number / first, factors - 1, first);
    if (rest) return [first, ...rest];
  }
  return null;
}

function gridAxis(ranks, dimensions, axis) {
  const whole = Math.round(ranks);
  return whole >= 1 && whole <= 1e8 && Math.abs(ranks - whole) <= 1e-12 * whole
    ? factorise(whole, dimensions, whole)[axis - 1]
    : ranks ** (1 / dimensions);
}

const functions = {
  same: x => x,
  log2: Math.log2,
  exp2: x => 2 ** x,
  floor: roundDown,
  ceil: x => -roundDown(-x),
  min: Math.min,
  max: Math.max,
  grid: gridAxis
};

/** All models at one point. Atoms and fits that many of them share are worked out once. */
class Evaluator {
  constructor(point) {
    this.point = point;
    this.atoms = new Map();
    this.intervals = new Map();
  }

  atom(index) {
    let value = this.atoms.get(index);
    if (value === undefined) {
      const [name, ...parts] = data.atoms[index];
      value = name === 'parameter' ? this.point[parts[0]]
                                   : functions[name](...parts.map(part => this.model(part)));
      this.atoms.set(index, value);
    }
    return value;
  }

  model(index) {
    let value = 0;
    for (const [coefficient, powers] of data.models[index]) {
      let product = coefficient;
      for (const [atom, exponent] of powers) {
        const base = this.atom(atom);
        product *= base === 0 && data.atoms[atom][0] !== 'parameter' ? 0 : base ** exponent;
      }
      value += product;
    }
    return value;
  }

  value(fit) {
    return this.model(data.fits[fit].model);
  }

  interval(fit) {
    if (!this.intervals.has(fit)) this.intervals.set(fit, this.predict(data.fits[fit]));
    return this.intervals.get(fit);
  }

  intervalOfSum(fits) {
    const intervals = fits.map(fit => this.interval(fit));
    const total = key => sum(intervals.map(interval => interval[key]));
    return {value: total('value'), low: total('low'), high: total('high')};
  }

  unseenGrowth([share, corner]) {
    return Math.hypot(...corner.map(
      (largest, i) => largest > 0 && this.point[i] > largest
        ? share * Math.log2(this.point[i] / largest) ** 2
        : 0));
  }

  widened({value, low, high}, leeways) {
    if (leeways.length === 0 || !(value > 0)) return {value, low, high};
    let down = Math.log(value / Math.min(Math.max(low, 0), value));
    let up = Math.log(Math.max(high / value, 1));
    for (const [extent, below, above] of leeways) {
      down = Math.hypot(down, this.model(extent) * below);
      up = Math.hypot(up, this.model(extent) * above);
    }
    return {value, low: value * Math.exp(-down), high: value * Math.exp(up)};
  }

  predict(fit) {
    const own = fit.summands.length > 0 ? this.intervalOfSum(fit.summands) : this.mixture(fit);
    let {value, low, high} = this.widened(own, fit.leeways);
    if (fit.ceiling !== null) high = Math.min(high, this.model(fit.ceiling));
    return {
      value,
      low: Math.min(value, value >= 0 ? Math.max(low, 0) : low),
      high: Math.max(value, high)
    };
  }

  mixture({model, misfit, unseen, estimates}) {
    const value = this.model(model);
    const doubt = Math.hypot(misfit, this.unseenGrowth(unseen));
    const reaches = estimates.map(estimate => this.reach(estimate, doubt))
                      .filter(reach => Number.isFinite(reach.value + reach.down + reach.up));
    if (reaches.length === 0) return {value, low: value, high: value};
    const [own] = reaches;
    const low = reaches.length === 1 ? own.value - own.down : mixtureQuantile(reaches, 0.025);
    const high = reaches.length === 1 ? own.value + own.up : mixtureQuantile(reaches, 0.975);
    return {value, low, high};
  }

  reach([regressors, covariance, student, weight], misfit) {
    const columns = [];
    let [value, countsDown, countsUp, variance] = [0, 0, 0, 0];
    for (const [coefficient, model, ...doubts] of regressors) {
      const column = this.model(model);
      const part = coefficient * column;
      columns.push(column);
      value += part;
      let [low, high] = [1, 1];
      for (const count of doubts.map(doubt => this.interval(doubt))
             .filter(({value}) => value > 0)) {
        low *= count.low / count.value;
        high *= count.high / count.value;
      }
      countsDown += part * (1 - low);
      countsUp += part * (high - 1);
    }
    covariance.forEach((row, j) => row.forEach((entry, k) => {
      variance += columns[j] * entry * columns[k];
    }));
    const reach = Math.hypot(student * Math.sqrt(Math.max(variance, 0)), normal95 * misfit * value);
    if (!(value > 0)) return {value, down: reach, up: reach, weight};
    const relative = reach / value;
    return {
      value,
      weight,
      down: Math.hypot(-value * Math.expm1(-relative), countsDown),
      up: Math.hypot(reach * (1 + Math.min(relative, 1) / 2), countsUp)
    };
  }
}
