// Shows the page that the address names, and handles the keys that work everywhere.
'use strict';

const PAGES = new Map([
  ['overview', overviewPage],
  ['lineage', lineagePage],
  ['tables', tablesPage],
  ['table', tablePage],
  ['runs', runsPage],
  ['run', runPage],
]);

const searchBox = document.getElementById('search');
let shownPath = null;

function showPage() {
  const { path, page, id, options } = currentAddress();
  const main = document.getElementById('page');
  const scrolled = path === shownPath ? scrollY : 0;
  main.replaceChildren(PAGES.get(page)?.(id, options) ??
    h('div.page', heading('Not found'), note('This catalogue has no such table, run or page.')));
  main.focus({ preventScroll: true });
  scrollTo(0, scrolled);
  shownPath = path;
  document.title = `${main.querySelector('h1').textContent} · ${CATALOGUE.project}`;
  for (const link of document.querySelectorAll('nav a')) {
    link.setAttribute('aria-current', link.dataset.pages.split(' ').includes(page) && 'page');
  }
}

document.addEventListener('keydown', event => {
  if (event.target.matches('input') || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === '/') {
    event.preventDefault();
    searchBox.focus();
  } else if (/^[1-9]$/.test(event.key)) {
    document.querySelectorAll('nav a')[event.key - 1]?.click();
  }
});

fill(document.getElementById('project'), [], [CATALOGUE.project, CATALOGUE.environment && h('span.tag', CATALOGUE.environment)]);
document.getElementById('theme').addEventListener('click', switchTheme);
connectSearch(searchBox, document.getElementById('results'));
addEventListener('hashchange', showPage);
showPage();
