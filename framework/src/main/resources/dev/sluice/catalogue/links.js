// Addresses. All that a page shows follows from its address, so any view can be shared.
'use strict';

function address(path, options = {}) {
  const query = new URLSearchParams(Object.entries(options).filter(([, value]) => value)).toString();
  return `#/${path}${query && '?'}${query}`;
}

function currentAddress() {
  const [path, ...query] = location.hash.replace(/^#\/?/, '').split('?');
  const [page, id] = path.split('/');
  return { path, page: page || 'overview', id, options: Object.fromEntries(new URLSearchParams(query.join('?'))) };
}

/** Notes an option in the address without drawing the page again. */
function remember(name, value) {
  const { path, options } = currentAddress();
  history.replaceState(null, '', address(path, { ...options, [name]: value }));
}

const tableAddress = table => address(`table/${table.id}`);
const columnAddress = column => address(`table/${column.table.id}`, { column: column.name });
const runAddress = id => address(`run/${id}`);

/** The history can name a table that the project no longer has. */
function tableLink(id) {
  const [zone, name] = id.split('.');
  const text = [h('span.zone', `${zone}.`), name];
  return TABLES.has(id) ? h('a.name', { href: tableAddress(TABLES.get(id)) }, text) : h('span.name', text);
}

const runLink = run => h('a.nowrap', { href: runAddress(run.id) }, minute(run.time));
