// The graph of all tables, or of one with its ancestors and descendants.
'use strict';

/** A focus shows every step that keeps it below this many tables, unless the reader chooses. */
const COMFORTABLE_TABLES = 45;

const relatives = (table, steps) => [...new Set([...ancestors(table, steps), ...descendants(table, steps)])];

function comfortableDepth(table) {
  return ['all', '3', '2'].find(depth => relatives(table, stepsOf(depth)).length <= COMFORTABLE_TABLES) ?? '1';
}

const stepsOf = depth => Number(depth) || Infinity;

function focusBar(table, depth) {
  const step = choice => h('a', {
    href: address('lineage', { focus: table.id, depth: choice }),
    'aria-current': choice === depth && 'true',
  }, capital(choice));
  return h('div.toolbar.focus',
    badge(table.state), tableLink(table.id),
    note(`${number(ancestors(table).size - 1)} upstream, ${number(descendants(table).size - 1)} downstream`),
    h('span.spacer'),
    note('Steps'), h('span.segments', ['1', '2', '3', 'all'].map(step)),
    h('a.button', { href: tableAddress(table) }, 'Open table'),
    h('a.button', { href: address('lineage'), title: 'Escape' }, 'Whole graph'));
}

/** Typing dims the tables that do not match, and Enter focuses on the first that does. */
function graphFinder(graph, pane, text) {
  const status = h('span.note', { role: 'status' });
  let matches = [];
  const find = query => {
    const wanted = query.trim().toLowerCase();
    const exact = table => Number([table.id, table.name].includes(wanted));
    matches = [...graph.boxes.keys()].filter(table => tableMatches(table, wanted)).sort((one, other) => exact(other) - exact(one));
    graph.boxes.forEach((box, table) => box.classList.toggle('dimmed', !matches.includes(table)));
    status.textContent = wanted ? `${number(matches.length)} of ${number(graph.boxes.size)}` : count(graph.boxes.size, 'table');
    if (wanted) centre(pane, graph.boxes.get(matches[0]));
  };
  whenShown(() => find(text));
  const onkeydown = event => {
    if (event.key === 'Enter' && matches.length > 0) location.hash = address('lineage', { focus: matches[0].id });
  };
  return [filterBox('Find in the graph', text, find, { onkeydown }), status];
}

function lineagePage(_, { focus, depth, q = '' }) {
  if (TABLES.size === 0) return h('div.page', heading('Lineage'), note('The project has no tables.'));
  const chosen = TABLES.get(focus);
  const steps = chosen && (depth ?? comfortableDepth(chosen));
  const graph = tableGraph(chosen ? relatives(chosen, stepsOf(steps)) : CATALOGUE.tables,
    table => (table === chosen ? tableAddress(table) : address('lineage', { focus: table.id, depth })), chosen, innerWidth - 50);
  const view = viewport(graph);
  const onkeydown = event => {
    if (event.key === 'Escape') location.hash = address('lineage');
  };
  whenShown(() => (graph.boxes.get(chosen) ?? view.pane).focus({ preventScroll: true }));
  return h('div.lineage', { onkeydown },
    h('div.toolbar', h('h1', 'Lineage'), graphFinder(graph, view.pane, q), h('span.spacer'),
      h('span.badges', STATES.filter(state => CATALOGUE.tables.some(table => table.state === state))
        .map(state => h('a.legend', { href: address('lineage', { focus, depth, q: state }) }, badge(state))))),
    chosen && focusBar(chosen, steps),
    view.element);
}
