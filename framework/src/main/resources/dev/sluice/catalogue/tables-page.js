// The list of all sources and tables.
'use strict';

function tableMatches(table, text) {
  return [table.id, table.description, table.owner, table.state, ...table.tags].some(word => word.toLowerCase().includes(text));
}

/** A box whose text narrows a page as it is typed, and is kept in the address. */
function filterBox(placeholder, value, apply, handlers = {}) {
  const oninput = event => {
    remember('q', event.target.value);
    apply(event.target.value);
  };
  return h('input.filter', { type: 'search', placeholder, 'aria-label': placeholder, value, oninput }, handlers);
}

function tablesPage(_, { state, q = '' }) {
  const list = h('section.card');
  const show = text => {
    const tables = CATALOGUE.tables
      .filter(table => (!state || table.state === state) && tableMatches(table, text.trim().toLowerCase()))
      .sort(byZone);
    list.replaceChildren(tables.length === 0 ? note('No table matches.')
      : grid(['Table', 'State', 'Kind', 'Owner', 'Tags', '>Rows', 'Last write'], tables, table => [
        [tableLink(table.id), h('div.note', clipped(table.description, 110))],
        badge(table.state),
        table.kind,
        table.owner,
        h('span.badges', table.tags.map(tagLink)),
        table.contents?.rows !== undefined && number(table.contents.rows),
        lastWrite(table) && runLink(lastWrite(table).run),
      ], 100));
  };
  show(q);
  const present = STATES.filter(one => one === state || CATALOGUE.tables.some(table => table.state === one));
  const choice = one => h('a', { href: address('tables', { state: one }), 'aria-current': one === state && 'true' }, label(one ?? 'all'));
  return h('div.page',
    heading('Tables', h('span.spacer'), h('span.segments', [undefined, ...present].map(choice)),
      filterBox('Name, owner or tag', q, show)),
    list);
}
