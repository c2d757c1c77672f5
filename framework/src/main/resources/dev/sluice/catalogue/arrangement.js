// Places a part of the graph. The whole was laid out when the site was made; a part keeps that
// order and closes the gaps.
'use strict';

const ROUTES = new Map(CATALOGUE.graph.edges.map(edge => [`${edge.from} ${edge.to}`, edge.via]));
const PASSAGE = 7;

/**
 * Nodes { item, zone, column, y } and edges { from, to, via } for tables or their columns.
 * An edge's via holds a { column, y } for each column that it passes.
 */
function wholeArrangement(items, tableOf) {
  const nodes = new Map(items.map(item =>
    [item, { item, zone: tableOf(item).zone, ...CATALOGUE.graph.nodes[tableOf(item).id] }]));
  const edges = items.flatMap(item => item.parents.filter(parent => nodes.has(parent)).map(parent => ({
    from: nodes.get(parent),
    to: nodes.get(item),
    via: ROUTES.get(`${tableOf(parent).id} ${tableOf(item).id}`)
      .map((y, i) => ({ column: nodes.get(parent).column + 1 + i, y })),
  })));
  return { nodes: [...nodes.values()], edges };
}

/** Drops the columns that hold no node, and stacks each of the others around a common middle. */
function compacted({ nodes, edges }, pitch) {
  const used = [...new Set(nodes.map(node => node.column))].sort((one, other) => one - other);
  const stacks = used.map(() => []);
  edges.forEach(edge => { edge.via = edge.via.filter(point => used.includes(point.column)); });
  for (const point of [...nodes, ...edges.flatMap(edge => edge.via)]) {
    point.column = used.indexOf(point.column);
    stacks[point.column].push(point);
  }
  for (const stack of stacks) {
    stack.sort((one, other) => one.y - other.y);
    // Edges that shared a passage go on sharing it.
    const sizes = stack.map((point, i) => (point.item ? pitch : point.y === stack[i - 1]?.y ? 0 : PASSAGE));
    let top = -sum(sizes) / 2;
    stack.forEach((point, i) => {
      point.y = sizes[i] ? top + sizes[i] / 2 : stack[i - 1].y;
      top += sizes[i];
    });
  }
  return { nodes, edges };
}
