// Numbers, times and sentences as the pages show them.
'use strict';

const EXACT = new Intl.NumberFormat('en', { maximumFractionDigits: 3 });
const SHORT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

const number = value => EXACT.format(value);
const shortNumber = value => SHORT.format(value);
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;
const capital = text => text.charAt(0).toUpperCase() + text.slice(1);
const sum = values => values.reduce((total, value) => total + value, 0);
const greatest = (values, floor) => values.reduce((most, value) => Math.max(most, value), floor);
const minute = time => time.slice(0, 16);
const clipped = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);

/** Rounded down, so that 100% means all. */
const percent = (part, whole) => `${whole ? Math.floor((part * 1000) / whole) / 10 : 0}%`;

function bytes(size) {
  const power = Math.max(0, Math.min(5, Math.floor(Math.log10(size) / 3)));
  return `${Number((size / 1000 ** power).toPrecision(3))} ${['B', 'kB', 'MB', 'GB', 'TB', 'PB'][power]}`;
}

function duration(seconds) {
  const whole = Math.round(seconds);
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${Number(seconds.toFixed(1))} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}
