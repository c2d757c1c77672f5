// The search box, over the names and descriptions of tables and columns.
'use strict';

const RESULTS_SHOWN = 12;

const SEARCHED = CATALOGUE.tables.flatMap(table => [
  { name: table.name, within: `${table.zone}.`, kind: 'table', href: tableAddress(table), text: table.description, more: [table.owner, ...table.tags] },
  ...table.columns.map(column => (
    { name: column.name, within: `${table.id}.`, kind: 'column', href: columnAddress(column), text: column.description, more: [] })),
]).map(entry => ({ ...entry, all: [entry.within + entry.name, entry.text, ...entry.more].join(' ').toLowerCase() }));

/** Every word must occur. A whole name comes first, then a part of one, and tables before columns. */
function search(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const fit = (entry, word) => {
    const name = entry.name.toLowerCase();
    if (name === word || entry.within + name === word) return 8;
    if (name.includes(word)) return name.startsWith(word) ? 6 : 4;
    return entry.text.toLowerCase().includes(word) ? 2 : 0;
  };
  return SEARCHED.filter(entry => words.length > 0 && words.every(word => entry.all.includes(word)))
    .map(entry => [entry, sum(words.map(word => fit(entry, word))) + Number(entry.kind === 'table')])
    .sort(([, one], [, other]) => other - one)
    .map(([entry]) => entry);
}

function connectSearch(input, list) {
  let options = [];
  let active = 0;
  const select = index => {
    active = (index + options.length) % options.length;
    options.forEach((option, i) => option.setAttribute('aria-selected', i === active));
    input.setAttribute('aria-activedescendant', options[active]?.id ?? '');
    options[active]?.scrollIntoView({ block: 'nearest' });
  };
  const open = shown => {
    list.hidden = !shown;
    input.setAttribute('aria-expanded', shown);
  };
  const close = () => {
    input.value = '';
    options = [];
    input.blur();
  };
  const update = () => {
    const found = search(input.value);
    options = found.slice(0, RESULTS_SHOWN).map((entry, i) =>
      h('a', { id: `result-${i}`, role: 'option', href: entry.href, tabindex: -1, onclick: close },
        h('span.name', h('span.zone', entry.within), entry.name), h('span.tag', entry.kind),
        entry.text && h('span.note', clipped(entry.text, 90))));
    const rest = found.length - options.length;
    list.replaceChildren(...options, found.length === 0 ? note('Nothing matches.') : rest > 0 ? note(`and ${number(rest)} more`) : '');
    open(input.value.trim() !== '');
    select(0);
  };
  const keys = new Map([
    ['ArrowDown', () => select(active + 1)],
    ['ArrowUp', () => select(active - 1)],
    ['Enter', () => options[active]?.click()],
    ['Escape', close],
  ]);

  input.addEventListener('input', update);
  input.addEventListener('focus', update);
  input.addEventListener('blur', () => open(false));
  input.addEventListener('keydown', event => {
    if (keys.has(event.key)) {
      event.preventDefault();
      keys.get(event.key)();
    }
  });
  // A click would take the focus away, and hide its result before it lands.
  list.addEventListener('mousedown', event => event.preventDefault());
}
