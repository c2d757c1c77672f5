// Bar charts, in which an anomaly has a colour and a mark of its own.
'use strict';

const CHART = { width: 420, height: 150, left: 76, top: 16, bottom: 22, widestBar: 26 };

/** Points are { label, value, href, anomaly, shade }, from left to right. */
function chart(title, points, format = shortNumber, marked = 'Anomalies') {
  const { width, height, left, top, bottom, widestBar } = CHART;
  const values = points.map(point => point.value);
  const low = -greatest(values.map(value => -value), 0) + 0;
  const high = greatest(values, 0) || (low < 0 ? 0 : 1);
  const y = value => top + ((high - value) / (high - low)) * (height - top - bottom);
  const step = (width - left) / points.length;
  const thickness = Math.min(widestBar, step * 0.72);

  const bar = (point, i) => {
    const x = left + step * (i + 0.5);
    const end = Math.min(y(point.value), y(0) - 1);
    const exact = format === shortNumber ? number(point.value) : format(point.value);
    return svg(`a.bar.${point.shade ?? (point.anomaly ? 'doubt' : 'plain')}`, { href: point.href, tabindex: -1 },
      svg('title', `${point.label}: ${exact}${point.anomaly ? ', an anomaly' : ''}`),
      svg('rect.reach', { x: x - step / 2, y: 0, width: step, height: height - bottom }),
      svg('rect', { x: x - thickness / 2, y: end, width: thickness, height: Math.max(y(point.value), y(0)) - end, rx: 1.5 }),
      point.anomaly && svg('path.anomaly', { d: `M${x},${end - 12} l5,9 h-10 z` }));
  };
  const level = value => [
    svg('line', { x1: left, x2: width, y1: y(value), y2: y(value) }),
    svg('text', { x: left - 8, y: y(value) + 4, 'text-anchor': 'end' }, value === 0 ? '0' : format(value)),
  ];
  const end = (point, x, anchor) => svg('text', { x, y: height - 5, 'text-anchor': anchor }, clipped(point.label, 26));

  const anomalies = points.filter(point => point.anomaly).length;
  return h('figure.chart',
    h('figcaption', title, anomalies > 0 && badge('anomaly', `${marked}: ${anomalies}`)),
    svg('svg', { viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': `${title}: ${values.map(format).join(', ')}` },
      [low, (low + high) / 2, high].map(level),
      points.map(bar),
      points.length > 1 ? [end(points[0], left, 'start'), end(points.at(-1), width, 'end')]
        : end(points[0], (left + width) / 2, 'middle')));
}

/** A table's recorded metrics, by partition if it has any and else by run. */
function metricChart(series, prefix = '') {
  const [title, format] = new Map([
    ['rows', ['Rows stored', shortNumber]],
    ['duration', ['Duration', duration]],
    ['raw_bytes', ['Raw data read', bytes]],
  ]).get(series.name) ?? [series.name, shortNumber];
  const points = series.points.map(point => ({ ...point, href: RUNS.has(point.run) && runAddress(point.run) }));
  return chart(prefix + title, points, format);
}
