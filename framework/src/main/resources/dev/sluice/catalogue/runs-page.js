// The history of all commands: a calendar, charts and a list.
'use strict';

const RUNS_CHARTED = 60;
const ANOMALIES_CHARTED = 6;

function runCharts(runs) {
  const charted = runs.filter(run => run.command === 'run').slice(0, RUNS_CHARTED).reverse();
  const points = value => charted.map(run => ({
    label: minute(run.time),
    value: value(run),
    href: runAddress(run.id),
    anomaly: run.jobs.some(hasAnomaly),
    shade: run.status === 'ok' ? 'plain' : tone(run.status),
  }));
  const ids = new Set(runs.map(run => run.id));
  const anomalous = CATALOGUE.tables.flatMap(table => table.metrics
    .filter(series => series.points.some(point => point.anomaly && ids.has(point.run)))
    .map(series => [series, `${table.id}: `]));
  return charted.length > 0 && card('Trends', h('div.charts',
    chart('Rows written', points(rowsWritten), shortNumber, 'Runs with anomalies'),
    chart('Duration', points(run => run.seconds), duration, 'Runs with anomalies'),
    anomalous.slice(0, ANOMALIES_CHARTED).map(([series, prefix]) => metricChart(series, prefix))));
}

function runsPage(_, { day }) {
  if (RUNS.size === 0) return h('div.page', heading('Runs'), note('Nothing has run yet.'));
  const runs = CATALOGUE.runs.filter(run => !day || dayOf(run) === day);
  return h('div.page',
    heading('Runs', note(`The last ${count(RUNS.size, 'command')} · times in ${CATALOGUE.zone}`)),
    h('section.card', calendar(CATALOGUE.runs, day)),
    runCharts(runs),
    card(day ? [`On ${day}`, h('a', { href: address('runs') }, 'All days')] : 'History',
      grid(['Started', 'Command', 'Outcome', 'Jobs', '>Rows written', '>Took'], runs, run =>
        [runLink(run), h('code', run.command), badge(run.status), tally(run), number(rowsWritten(run)), duration(run.seconds)])));
}
