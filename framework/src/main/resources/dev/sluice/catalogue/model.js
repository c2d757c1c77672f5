// Indexes the data in CATALOGUE, and links tables and columns in both directions.
'use strict';

const ZONES = ['raw', 'staged', 'published'];

/** The gravest first. */
const STATES = ['failed', 'blocked', 'stale', 'warning', 'empty', 'healthy'];

const TABLES = new Map(CATALOGUE.tables.map(table => [table.id, table]));
const RUNS = new Map(CATALOGUE.runs.map(run => [run.id, run]));

const byGravity = (one, other) =>
  STATES.indexOf(one.state) - STATES.indexOf(other.state) || byZone(one, other);
const byZone = (one, other) =>
  ZONES.indexOf(one.zone) - ZONES.indexOf(other.zone) || one.id.localeCompare(other.id, 'en', { numeric: true });
const rowsWritten = run => sum(run.jobs.map(job => (job.status === 'written' && job.rows?.written) || 0));
const hasAnomaly = job => job.faults?.some(fault => fault.anomaly) ?? false;

/** A source's fields are known by the jobs that read them. */
function columnOf(table, name) {
  if (!table.columnsByName.has(name)) {
    const column = { name, type: '', description: '', from: [], parents: [], readers: [], table };
    table.columnsByName.set(name, column);
    table.columns.push(column);
  }
  return table.columnsByName.get(name);
}

/** All that can be reached from a start in at most so many steps, the start included. */
function reachable(start, next, steps = Infinity) {
  const found = new Set([start]);
  for (let front = [start]; front.length > 0 && steps-- > 0; ) {
    front = front.flatMap(next).filter(item => !found.has(item) && found.add(item));
  }
  return found;
}

const ancestors = (item, steps) => reachable(item, one => one.parents, steps);
const descendants = (item, steps) => reachable(item, one => one.readers, steps);

for (const table of CATALOGUE.tables) {
  [table.zone, table.name] = table.id.split('.');
  table.parents = table.inputs.map(id => TABLES.get(id));
  table.readers = [];
  table.outcomes = [];
  table.parents.forEach(parent => parent.readers.push(table));
  table.columnsByName = new Map(table.columns.map(column => [column.name, column]));
  for (const column of table.columns) {
    column.table = table;
    column.readers = [];
    column.parents = column.from.map(input => columnOf(TABLES.get(input.table), input.column));
    column.parents.forEach(parent => parent.readers.push(column));
  }
}

for (const run of CATALOGUE.runs) {
  for (const job of run.jobs) {
    job.run = run;
    TABLES.get(job.table)?.outcomes.push(job);
  }
}

/** What runs wrote to a table, the newest first, unless it was rolled back. */
const writes = table => table.outcomes.filter(job => job.run.command === 'run' && job.status === 'written' && !job.undone);
const lastWrite = table => writes(table)[0];
