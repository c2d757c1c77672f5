// Light or dark: the reader's choice, else the system's. It is set before anything is drawn.
'use strict';

const THEME_KEY = 'sluice-theme';

function storage(use) {
  try {
    return use(localStorage);
  } catch {
    // Some browsers give a file no storage. The choice then lasts as long as the page.
    return null;
  }
}

function switchTheme() {
  const root = document.documentElement;
  root.dataset.theme = root.dataset.theme === 'dark' ? 'light' : 'dark';
  storage(store => store.setItem(THEME_KEY, root.dataset.theme));
}

document.documentElement.dataset.theme =
  storage(store => store.getItem(THEME_KEY)) ??
  (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
