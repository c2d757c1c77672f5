// A table's checks and monitors, with their latest results.
'use strict';

function checkSettings({ name, description, ...settings }) {
  const text = value => (typeof value === 'object' ? JSON.stringify(value) : String(value));
  return h('details', h('summary', 'Settings'),
    h('pre', Object.entries(settings).map(([key, value]) => `${key} = ${text(value)}`).join('\n')));
}

/** The verdicts of recent runs, the oldest on the left. */
function verdicts(results) {
  return h('span.strip', [...results].reverse().map(result =>
    h(`a.${tone(result.status)}`, {
      href: runAddress(result.run),
      tabindex: -1,
      title: `${minute(RUNS.get(result.run).time)}: ${result.status}`,
    })));
}

function checksCard({ checks, monitors }) {
  const check = ({ name, definition, results, results: [latest] }) => [
    latest ? badge(latest.status) : badge('unchanged', 'Not run'),
    [h('span.name', name), checkSettings(definition)],
    latest && message(latest.message),
    latest && h('div.stack', runLink(RUNS.get(latest.run)), verdicts(results)),
  ];
  const monitor = ({ name, status, message: text }) =>
    [badge(status), [h('span.name', name), h('div.note', 'Monitor')], message(text), h('span.nowrap', minute(CATALOGUE.time))];
  const rows = [...checks.map(check), ...monitors.map(monitor)];
  return card('Checks',
    rows.length > 0 ? grid(['Result', 'Check', 'Finding', 'Judged'], rows, cells => cells) : note('It has none.'));
}
