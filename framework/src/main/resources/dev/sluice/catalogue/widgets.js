// The small parts that all pages share.
'use strict';

/** Every state and status has a colour, and a sign for those who cannot tell colours apart. */
const TONES = {
  good: { sign: '✓', words: ['healthy', 'ok', 'written', 'pass'] },
  bad: { sign: '✕', words: ['failed', 'error'] },
  stopped: { sign: '■', words: ['blocked', 'fail'] },
  late: { sign: '◷', words: ['stale', 'skipped'] },
  doubt: { sign: '▲', words: ['warning', 'warn', 'anomaly'] },
  quiet: { sign: '○', words: [] },
};

const tone = status => Object.keys(TONES).find(name => TONES[name].words.includes(status)) ?? 'quiet';
const sign = status => TONES[tone(status)].sign;
const label = status => ({ empty: 'No data', ok: 'OK' })[status] ?? capital(status);

function badge(status, text = label(status)) {
  return h(`span.badge.${tone(status)}`, h('span', { 'aria-hidden': 'true' }, sign(status)), text);
}

const card = (title, ...content) => h('section.card', h('h2', title), content);
const note = text => h('p.note', text);
const tagLink = tag => h('a.tag', { href: address('tables', { q: tag }) }, tag);

/** It starts with a capital, unless it starts with a name. */
const message = (text = '') => h('span.message', /^[a-z]+ /.test(text) ? capital(text) : text);

function heading(title, ...aside) {
  return h('div.heading', h('h1', title), aside);
}

/** Pairs of a name and a value. Those without a value are left out. */
function facts(pairs) {
  return h('dl.facts', pairs.filter(([, value]) => value).map(([name, value]) => h('div', h('dt', name), h('dd', value))));
}

/** A header that starts with ">" aligns its column right. */
function gridRow(headers, cells, tag = 'td') {
  return h('tr', cells.map((cell, i) => h(headers[i].startsWith('>') ? `${tag}.number` : tag, cell)));
}

function gridOf(headers, body) {
  const head = gridRow(headers, headers.map(header => header.replace(/^>/, '')), 'th');
  return h('div.scroll', h('table', h('thead', head), body));
}

/** A table with a row for each item, which shows more than the first few on request. */
function grid(headers, items, cells, shown = 25) {
  const rows = some => some.map(item => gridRow(headers, cells(item)));
  const body = h('tbody', rows(items.slice(0, shown)));
  const showAll = event => {
    body.append(...rows(items.slice(shown)));
    event.target.remove();
  };
  return h('div', gridOf(headers, body),
    items.length > shown && h('button.more', { onclick: showAll }, `Show all ${number(items.length)}`));
}

/** A bar that fills a share of its track, from an offset. */
function meter(share, shade = 'plain', offset = 0) {
  const style = { width: `${share * 100}%`, marginLeft: `min(${offset * 100}%, 100% - 3px)` };
  return h('span.meter', share > 0 && h(`span.${shade}`, { style }));
}

/** How many jobs of a run ended in each way. */
function tally(run) {
  return h('span.badges', ['failed', 'blocked', 'skipped', 'written', 'unchanged'].map(status => {
    const jobs = run.jobs.filter(job => job.status === status).length;
    return jobs > 0 && badge(status, `${number(jobs)} ${status}`);
  }), run.jobs.some(hasAnomaly) && badge('anomaly', 'anomaly'),
  run.jobs.some(job => job.undone) && badge('unchanged', 'rolled back'));
}
