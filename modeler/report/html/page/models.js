// Evaluates the models. The intervals follow modeler/fit/fitted_model.cpp step by step, and the
// browser test holds the two to the same results.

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
    const middle = (low + high) / 2;
    let below = 0;
    for (const reach of reaches) below += reach.weight * shareBelow(reach, middle);
    if (below < wanted)
      low = middle;
    else
      high = middle;
  }
  return share < 0.5 ? low : high;
}

/** All models at one point. Shapes and fits that many of them share are worked out once. */
class Evaluator {
  constructor(point) {
    this.point = point;
    this.shapes = new Map();
    this.intervals = new Map();
  }

  shape(index) {
    let value = this.shapes.get(index);
    if (value === undefined) {
      value = 1;
      for (const [parameter, power, log] of data.shapes[index])
        value *= this.point[parameter] ** power * Math.log2(this.point[parameter]) ** log;
      this.shapes.set(index, value);
    }
    return value;
  }

  formula(terms) {
    let value = 0;
    for (const [coefficient, shape] of terms) value += coefficient * this.shape(shape);
    return value;
  }

  model(index) {
    const [smooth, pieces] = data.models[index];
    let value = this.formula(smooth);
    for (const [scale, argument, cap] of pieces)
      value += this.formula(scale) * Math.min(cap ?? Infinity, Math.max(0, this.formula(argument)));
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

  predict({model, misfit, unseen, estimates, summands}) {
    if (summands.length > 0) return this.intervalOfSum(summands);
    const value = this.model(model);
    const doubt = Math.hypot(misfit, this.unseenGrowth(unseen));
    const reaches = estimates.map(estimate => this.reach(estimate, doubt))
                      .filter(reach => Number.isFinite(reach.value + reach.down + reach.up));
    if (reaches.length === 0) return {value, low: value, high: value};
    const [own] = reaches;
    const low = reaches.length === 1 ? own.value - own.down : mixtureQuantile(reaches, 0.025);
    const high = reaches.length === 1 ? own.value + own.up : mixtureQuantile(reaches, 0.975);
    return {
      value,
      low: Math.min(value, value >= 0 ? Math.max(low, 0) : low),
      high: Math.max(value, high)
    };
  }

  reach([regressors, covariance, student, weight], misfit) {
    const columns = [];
    let [value, countsDown, countsUp, variance] = [0, 0, 0, 0];
    for (const [coefficient, model, doubt] of regressors) {
      const column = this.model(model);
      const part = coefficient * column;
      columns.push(column);
      value += part;
      const count = doubt === undefined ? null : this.interval(doubt);
      if (count?.value > 0) {
        countsDown += part * (1 - count.low / count.value);
        countsUp += part * (count.high / count.value - 1);
      }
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
