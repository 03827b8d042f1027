// Runs the program that the modeler recorded; model_program.hpp describes it.

const data = JSON.parse(byId('data').textContent);

const sum = values => values.reduce((total, value) => total + value, 0);

/** All models at one point. A step is worked out once, when something first needs it. */
class Evaluator {
  constructor(point) {
    this.known = new Map(point.entries());
  }

  /** A sum of thousands of terms is too deep for recursion. */
  result(wanted) {
    const {known} = this;
    for (const open = [wanted]; !known.has(wanted);) {
      const index = open[open.length - 1];
      const step = data.steps[index];
      if (!Array.isArray(step)) {
        known.set(open.pop(), Number(step));
        continue;
      }
      const operands = [];
      for (let i = 1; i < step.length; ++i) {
        const operand = known.get(index - step[i]);
        if (operand === undefined)
          open.push(index - step[i]);
        else
          operands.push(operand);
      }
      if (operands.length < step.length - 1) continue;
      known.set(index, recorded.operations[step[0]](...operands));
      while (known.has(open[open.length - 1])) open.pop();
    }
    return known.get(wanted);
  }

  /** Of the sum of some fits. A fit is the steps that give a value and its bounds. */
  value(fits) {
    return fits.reduce((total, [step]) => total + this.result(step), 0);
  }

  interval(fits) {
    const [value, low, high] = fits.reduce(
      (total, fit) => recorded.added(...total, ...fit.map(step => this.result(step))), [0, 0, 0]);
    return {value, low, high};
  }
}
