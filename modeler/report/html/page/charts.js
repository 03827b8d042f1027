// Draws a plot, as modeler/report/html/section.hpp describes one, with Chart.js.

const themeColour = name =>
  getComputedStyle(document.documentElement).getPropertyValue(name).trim();

// Told apart with any colour vision, on a light or a dark page.
const palette = ['#2f7de1', '#e07b1a', '#1a9e77', '#c4569d', '#8b78e0', '#a08a1c', '#4fb3d9'];

function datasetsOf(plot) {
  const isShown = ({x, y}) => Number.isFinite(x) && Number.isFinite(y) &&
    (x > 0 || !plot.x.logarithmic) && (y > 0 || !plot.y.logarithmic);
  let colours = 0;
  let colour = palette[0];
  return plot.series.map(series => {
    const {label, style} = series;
    if (style !== 'band') colour = series.colour ?? palette[colours++ % palette.length];
    const points = series.points.filter(isShown);
    if (style === 'points')
      return {
        label,
        data: points,
        order: 0,
        pointRadius: 3.5,
        pointHoverRadius: 5,
        borderColor: colour,
        backgroundColor: series.hollow ? 'transparent' : colour
      };
    const line = {
      label,
      data: points,
      order: 1,
      showLine: true,
      pointRadius: 0,
      pointHitRadius: 6,
      pointStyle: 'line',
      borderColor: colour,
      borderWidth: series.width ?? 2
    };
    if (style === 'band')
      return {
        ...line,
        fill: '-1',
        borderWidth: 0,
        pointStyle: 'rect',
        backgroundColor: `${colour}33`
      };
    return style === 'dashed' ? {...line, order: 0.5, borderDash: [6, 4]} : line;
  });
}

/** Powers of ten, with 2 and 5 between them where there is room. */
function logarithmicTicks({min, max}) {
  const decades = Math.log10(max / min);
  const steps = decades < 1 ? [1, 1.5, 2, 3, 5, 7] : decades < 3 ? [1, 2, 5] : [1];
  const ticks = [];
  for (let power = Math.floor(Math.log10(min)); 10 ** power <= max;
       power += Math.ceil(decades / 9) || 1)
    ticks.push(...steps.map(step => rounded(step * 10 ** power)).filter(v => v >= min && v <= max));
  return ticks.length >= 2 ? ticks : [min, max];
}

function scaleOf(axis, values) {
  const scale = {
    type: axis.logarithmic ? 'logarithmic' : 'linear',
    title: {display: true, text: axis.label},
    grid: {color: themeColour('--line'), drawBorder: false},
    ticks: {maxRotation: 0, callback: value => (axis.text ?? numberText)(value)},
  };
  if (axis.logarithmic && values.length > 0) {
    const least = axis.least ?? values.reduce((a, b) => Math.min(a, b));
    const most = values.reduce((a, b) => Math.max(a, b));
    const margin = Math.max((most / least) ** 0.04, 1.1);
    Object.assign(scale, {min: least / margin, max: most * margin});
    scale.afterBuildTicks = built => {
      built.ticks = logarithmicTicks(built).map(value => ({value}));
    };
  }
  return scale;
}

/** Shades the part of the plot in which nothing was measured. */
function extrapolationShade(from) {
  return {
    id: 'extrapolation',
    beforeDatasetsDraw({ctx, chartArea: {top, bottom, left, right}, scales}) {
      const start = Math.max(left, scales.x.getPixelForValue(from));
      if (!(start < right - 70)) return;
      ctx.save();
      ctx.fillStyle = '#8892a214';
      ctx.fillRect(start, top, right - start, bottom - top);
      ctx.fillStyle = themeColour('--quiet');
      ctx.textAlign = 'right';
      ctx.fillText('extrapolated', right - 6, bottom - 8);
      ctx.restore();
    },
  };
}

function drawPlot(canvas, plot) {
  Chart.getChart(canvas)?.destroy();
  Chart.defaults.color = themeColour('--quiet');
  Chart.defaults.font.family = 'system-ui, sans-serif';
  const datasets = datasetsOf(plot);
  const valuesOf = key => datasets.flatMap(dataset => dataset.data.map(point => point[key]));
  const describe = ({dataset, raw}) => `${raw.label || dataset.label}: ` +
    `${(plot.y.text ?? numberText)(raw.y)} at ${plot.x.label} = ${numberText(raw.x, 4)}`;
  new Chart(canvas, {
    type: 'scatter',
    data: {datasets},
    plugins: plot.measuredUpTo === undefined ? [] : [extrapolationShade(plot.measuredUpTo)],
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: {mode: 'nearest', intersect: true},
      scales: {x: scaleOf(plot.x, valuesOf('x')), y: scaleOf(plot.y, valuesOf('y'))},
      plugins: {
        legend: {
          labels: {
            usePointStyle: true,
            boxWidth: 7,
            boxHeight: 7,
            sort: (a, b) => a.datasetIndex - b.datasetIndex,
            filter: item => item.text !== ''
          }
        },
        tooltip: {callbacks: {label: describe}},
      },
    },
  });
}
