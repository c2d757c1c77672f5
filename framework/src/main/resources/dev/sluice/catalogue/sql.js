// Shows SQL, with its comments, strings, templates and keywords in colour.
'use strict';

const SQL_KEYWORDS = `select from where group order partition by having join left right full inner outer anti semi
  cross on using as with union all except intersect distinct case when then else end and or not in is null like
  between over lateral view limit exists asc desc`.split(/\s+/);

const SQL_TOKEN = new RegExp([
  String.raw`(?<comment>--.*|/\*[^]*?\*/|\{#[^]*?#\})`,
  String.raw`(?<template>\{\{[^]*?\}\}|\{%[^]*?%\})`,
  String.raw`(?<string>'(?:\\.|[^'\\])*')`,
  String.raw`\b(?<keyword>${SQL_KEYWORDS.join('|')})\b`,
].join('|'), 'gi');

function highlighted(sql) {
  const parts = [];
  let end = 0;
  for (const token of sql.matchAll(SQL_TOKEN)) {
    const kind = Object.keys(token.groups).find(name => token.groups[name]);
    parts.push(sql.slice(end, token.index), h(`span.sql-${kind}`, token[0]));
    end = token.index + token[0].length;
  }
  return h('pre', { tabindex: 0 }, parts, sql.slice(end));
}

function sqlCard(table) {
  return table.code.length > 0 &&
    card('SQL', table.code.map(({ title, sql }) => [table.code.length > 1 && h('h3', title), highlighted(sql)]));
}
