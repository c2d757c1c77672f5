// What needs attention, the last run, and a small project's graph.
'use strict';

const LARGEST_OVERVIEW_GRAPH = 40;

function stateTiles() {
  return h('div.tiles', ['healthy', 'warning', 'stale', 'blocked', 'failed', 'empty'].map(state => {
    const tables = CATALOGUE.tables.filter(table => table.state === state).length;
    return h(`a.tile.${tables > 0 ? tone(state) : 'none'}`, { href: address('tables', { state }) },
      h('strong', number(tables)), h('span', `${sign(state)} ${label(state)}`));
  }));
}

function attentionCard() {
  const troubled = CATALOGUE.tables.filter(table => table.state !== 'healthy').sort(byGravity);
  return card('Needs attention', troubled.length === 0 ? note('Nothing does.')
    : grid(['State', 'Table', 'Why'], troubled, table => [badge(table.state), tableLink(table.id), message(table.reason)], 10));
}

function lastRunCard() {
  const runs = CATALOGUE.runs.filter(run => run.command === 'run');
  if (runs.length === 0) return card('Last run', note('Nothing has run yet.'));
  const [run] = runs;
  return card('Last run',
    facts([['Started', runLink(run)], ['Outcome', badge(run.status)], ['Took', duration(run.seconds)], ['Rows written', number(rowsWritten(run))]]),
    h('p', tally(run)),
    h('h3', 'Recent runs'),
    verdicts(runs.slice(0, 30).map(one => ({ run: one.id, status: one.status }))));
}

function overviewPage() {
  const zones = ZONES.map(zone => `${number(CATALOGUE.tables.filter(table => table.zone === zone).length)} ${zone}`);
  return h('div.page',
    heading('Overview', note(`${zones.join(', ')} · as of ${minute(CATALOGUE.time)}, ${CATALOGUE.zone}`)),
    stateTiles(),
    h('div.split.wide-first', attentionCard(), lastRunCard()),
    TABLES.size > 0 && TABLES.size <= LARGEST_OVERVIEW_GRAPH &&
      card('Lineage', insetGraph(tableGraph(CATALOGUE.tables, tableAddress))));
}
