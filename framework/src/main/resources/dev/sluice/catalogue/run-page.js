// One command: what went wrong, and a timeline of its jobs.
'use strict';

function faultsCard(run) {
  const jobs = run.jobs.filter(job => job.faults || ['blocked', 'failed'].includes(job.status));
  const fault = ({ name, status, message: text, anomaly }) =>
    h('div', badge(status, anomaly ? 'Anomaly' : label(status)), ' ', h('span.name', name), ' ', message(text));
  return jobs.length > 0 && card('Findings', grid(['Outcome', 'Table', 'Why'], jobs, job => [
    badge(job.status),
    tableLink(job.table),
    h('div.stack', job.status !== 'written' && message(job.message), job.faults?.map(fault)),
  ], 10));
}

function timelineCard(run) {
  const end = greatest(run.jobs.map(job => job.start + job.seconds), run.seconds) || 1;
  const idle = job => Number(['unchanged', 'skipped'].includes(job.status));
  const jobs = [...run.jobs].sort((one, other) => idle(one) - idle(other) || one.start - other.start);
  return card('Timeline', h('div.timeline',
    grid(['Table', 'Outcome', `0 to ${duration(end)}`, '>Took', '>Rows written'], jobs, job => [
      [tableLink(job.table), !['blocked', 'failed'].includes(job.status) && h('div.note', message(clipped(job.message ?? '', 120)))],
      job.undone ? badge('unchanged', 'Rolled back') : badge(job.status),
      meter(Math.max(job.seconds / end, 0.001), tone(job.status), job.start / end),
      duration(job.seconds),
      run.command === 'run' && job.status === 'written' && number(job.rows?.written ?? 0),
    ], 50)));
}

function runPage(id) {
  const run = RUNS.get(id);
  if (!run) return null;
  const neighbour = (offset, text) => {
    const other = CATALOGUE.runs[CATALOGUE.runs.indexOf(run) + offset];
    return other && h('a.button', { href: runAddress(other.id) }, text);
  };
  return h('div.page',
    heading(`${capital(run.command)} of ${minute(run.time)}`, badge(run.status), h('span.spacer'),
      neighbour(1, '← Earlier'), neighbour(-1, 'Later →')),
    h('section.card', facts([
      ['Id', h('code', run.id)],
      ['Started', `${run.time}, ${CATALOGUE.zone}`],
      ['Took', duration(run.seconds)],
      ['Rows written', number(rowsWritten(run))],
      ['Jobs', tally(run)],
    ])),
    faultsCard(run),
    timelineCard(run));
}
