// A calendar with a square for each day, in the colour of its gravest run.
'use strict';

const CALENDAR = { weeks: 53, cell: 20, left: 32, top: 18 };
const DAY_MILLIS = 86_400_000;

const dayOf = run => run.time.slice(0, 10);

function calendar(runs, chosenDay) {
  const { weeks, cell, left, top } = CALENDAR;
  const days = new Map();
  runs.forEach(run => days.set(dayOf(run), [...(days.get(dayOf(run)) ?? []), run]));
  // The days are the project's already, so they are counted in UTC, which has no clock changes.
  const last = new Date([dayOf(CATALOGUE), ...days.keys()].sort().at(-1));
  const shown = (weeks - 1) * 7 + ((last.getUTCDay() + 6) % 7) + 1;

  const square = (_, i) => {
    const date = new Date(last - (shown - 1 - i) * DAY_MILLIS);
    const day = date.toISOString().slice(0, 10);
    const box = { x: left + Math.floor(i / 7) * cell, y: top + (i % 7) * cell, width: cell - 3, height: cell - 3, rx: 3 };
    const month = i % 7 === 0 && date.getUTCDate() <= 7 &&
      svg('text', { x: box.x, y: 11 }, date.toLocaleString('en', { month: 'short', timeZone: 'UTC' }));
    if (!days.has(day)) return [month, svg('rect.idle', box)];
    const status = ['failed', 'blocked', 'ok'].find(one => days.get(day).some(run => run.status === one));
    return [month, svg(`a.day.${tone(status)}`,
      { href: address('runs', { day: day !== chosenDay && day }), 'aria-current': day === chosenDay && 'date' },
      svg('title', `${day}: ${count(days.get(day).length, 'run')}, ${status}`),
      svg('rect', box),
      status !== 'ok' && svg('text', { x: box.x + box.width / 2, y: box.y + 12, 'text-anchor': 'middle' }, sign(status)))];
  };
  return svg('svg.calendar', { viewBox: `0 0 ${left + weeks * cell + 8} ${top + 7 * cell}` },
    ['Mon', 'Wed', 'Fri'].map((name, i) => svg('text', { x: 0, y: top + 2 * i * cell + 12 }, name)),
    Array.from({ length: shown }, square));
}
