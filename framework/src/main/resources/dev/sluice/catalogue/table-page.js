// Everything about one source or table.
'use strict';

function summaryCard(table) {
  const { contents } = table;
  return h('section.card', facts([
    ['Kind', capital(table.kind)],
    ['Owner', table.owner],
    ['Rows', contents?.rows !== undefined && number(contents.rows)],
    ['Size', contents && `${bytes(contents.bytes)} in ${count(contents.files, 'file')}`],
    ['Newest file', contents?.time && minute(contents.time)],
    ...Object.entries(table.settings).map(([name, value]) => [name, h('code', value)]),
    ['Defined in', h('code', table.file)],
  ]));
}

function neighboursCard(table) {
  return card(['Lineage', h('a', { href: address('lineage', { focus: table.id }) }, 'Explore')],
    insetGraph(tableGraph(relatives(table, 1), tableAddress, table)));
}

function tablePage(id, { column }) {
  const table = TABLES.get(id);
  if (!table) return null;
  whenShown(() => {
    document.querySelector('.trace')?.scrollIntoView({ block: 'nearest' });
    document.querySelector('.open .column')?.focus();
  });
  return h('div.page',
    heading([h('span.zone', `${table.zone}.`), table.name], badge(table.state), table.tags.map(tagLink)),
    table.description && h('p.description', table.description),
    table.reason && h(`p.banner.${tone(table.state)}`, message(table.reason)),
    summaryCard(table),
    columnsCard(table, column),
    profileCard(table),
    checksCard(table),
    h('div.split', funnelCard(table), partitionsCard(table)),
    trendsCard(table),
    sqlCard(table),
    neighboursCard(table));
}
