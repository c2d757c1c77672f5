// What was written to a table: the last row funnel, its partitions, and charts of its past.
'use strict';

const FUNNEL = [
  ['read', 'Read', 'plain'],
  ['carried', 'Carried over', 'plain'],
  ['rejected', 'Rejected', 'stopped'],
  ['filtered', 'Filtered', 'quiet'],
  ['duplicates', 'Duplicates', 'quiet'],
  ['written', 'Written', 'good'],
];

/** A waterfall: what comes in adds up from the left, and what is lost comes off the right. */
function funnel(rows, steps) {
  const total = Math.max((rows.read ?? 0) + (rows.carried ?? 0), rows.written ?? 0, 1);
  let level = 0;
  return h('div.funnel', steps.map(([key, name, shade]) => {
    const value = rows[key] ?? 0;
    const before = level;
    level += shade === 'plain' ? value : -value;
    const start = key === 'written' ? 0 : Math.max(0, Math.min(before, level));
    return [h('span', name), meter(value / total, shade, start / total), h('span.number', number(value))];
  }));
}

function funnelCard(table) {
  const write = lastWrite(table);
  if (!write || !table.contents) return null;
  const steps = FUNNEL.filter(([key]) => table.kind === 'staging' || ['carried', 'written'].includes(key));
  return card('Last write', h('p.note', runLink(write.run), ` · ${duration(write.seconds)} · `, message(write.message)),
    funnel(write.rows ?? {}, steps));
}

function partitionsCard({ contents }) {
  if (!contents?.partitionCount) return null;
  const { partitions, partitionCount } = contents;
  const most = greatest(partitions.map(part => part.rows), 1);
  return card(count(partitionCount, 'partition'),
    partitionCount > partitions.length && note(`These are the last ${partitions.length} by name.`),
    grid(['Partition', '', '>Rows', '>Files', '>Size'], [...partitions].reverse(), part =>
      [h('span.name', part.name), meter(part.rows / most), number(part.rows), number(part.files), bytes(part.bytes)], 5));
}

function trendsCard(table) {
  const written = writes(table).slice(0, 120).reverse()
    .map(job => ({ label: minute(job.run.time), value: job.rows?.written ?? 0, href: runAddress(job.run.id) }));
  const measured = table.metrics.filter(series => series.name !== 'raw_bytes' || series.points.some(point => point.value > 0));
  return measured.length > 0 && card('Trends', h('div.charts',
    written.length > 0 && chart('Rows written by each run', written), measured.map(series => metricChart(series))));
}
