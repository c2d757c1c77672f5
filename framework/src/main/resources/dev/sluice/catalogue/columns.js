// A table's columns, and the way of a chosen one from the raw fields to its last readers.
'use strict';

const ORIGINS_NAMED = 3;

const columnLink = column =>
  h('a.name', { href: columnAddress(column) }, h('span.zone', `${column.table.id} `), column.name);

function rawFields(column) {
  return [...ancestors(column)].filter(one => one.table.zone === 'raw');
}

function someColumns(columns) {
  return h('div.stack', columns.slice(0, ORIGINS_NAMED).map(columnLink),
    columns.length > ORIGINS_NAMED && h('span.note', `and ${columns.length - ORIGINS_NAMED} more`));
}

function derivation(column) {
  if (column.table.zone === 'raw') return 'A field of the raw data.';
  if (!column.table.traced) return 'Its lineage is not known, since the job could not be analysed.';
  if (column.from.length === 0) return 'Made from no column: a constant, a count of rows, or a time that Sluice adds.';
  if (column.from.some(input => input.way === 'opaque')) {
    return 'It passes through Java code that Spark cannot see into, so it may come from any of these columns.';
  }
  return [...new Set(column.from.map(input => input.way))].map(way => {
    const inputs = column.from.filter(input => input.way === way).map(input => `${input.table}.${input.column}`);
    return `${capital(way)} from ${inputs.join(', ')}.`;
  }).join(' ');
}

function columnTrace(column) {
  const columns = [...new Set([...ancestors(column), ...descendants(column)])];
  const graph = drawGraph(compacted(wholeArrangement(columns, one => one.table), 54), one => ({
    title: one.name,
    subtitle: one.table.name,
    status: one.table.state,
    href: columnAddress(one),
    hint: `${one.table.id}.${one.name}`,
    chosen: one === column,
  }), 42);
  return h('div.trace', note(derivation(column)), column.sql && highlighted(column.sql), insetGraph(graph));
}

function columnsCard(table, chosenName) {
  const raw = table.zone === 'raw';
  const headers = [raw ? 'Field' : 'Column', 'Type', 'Description', raw ? 'Read by' : 'From raw fields'];
  const shown = [true, table.columns.some(one => one.type), table.columns.some(one => one.description), true];
  const kept = cells => cells.filter((_, i) => shown[i]);
  const rows = table.columns.map(column => {
    const chosen = column.name === chosenName;
    const row = gridRow(kept(headers), kept([
      h('a.name.column', { href: chosen ? tableAddress(table) : columnAddress(column), 'aria-expanded': String(chosen) }, column.name),
      h('code.type', { title: column.type }, clipped(column.type, chosen ? Infinity : 40)),
      column.description,
      someColumns(raw ? column.readers : rawFields(column)),
    ]));
    row.classList.toggle('open', chosen);
    return [row, chosen && h('tr.open', h('td', { colspan: kept(headers).length }, columnTrace(column)))];
  });
  return card(raw ? 'Fields that jobs read' : 'Columns',
    rows.length > 0 ? gridOf(kept(headers), h('tbody', rows)) : note('None are known.'));
}

function profileCard({ profile }) {
  if (!profile) return null;
  const histogram = bars => {
    const most = greatest(bars.map(bar => bar.rows), 1);
    return h('span.histogram', bars.map(bar =>
      h('span', { title: `From ${bar.label}: ${count(bar.rows, 'row')}`, style: { height: `${(bar.rows / most) * 100}%` } })));
  };
  const commonest = bars => h('span.badges', bars.map(bar =>
    h('span.tag', { title: bar.label }, clipped(bar.label || '""', 24), h('span.zone', ` ${percent(bar.rows, profile.rows)}`))));
  return card(`Profile of ${count(profile.rows, 'row')}`,
    grid(['Column', '>Complete', '>Distinct', 'Range', 'Values'], profile.columns, column => [
      h('span.name', column.name),
      percent(profile.rows - column.nulls, profile.rows),
      (column.exact ? '' : '~') + number(column.distinct),
      column.range,
      column.ordered ? histogram(column.bars) : commonest(column.bars),
    ]));
}
