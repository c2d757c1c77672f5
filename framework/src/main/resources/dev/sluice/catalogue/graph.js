// Draws an arrangement in zone lanes. Pointing at a node lights up its edges.
'use strict';

const GRAPH = { gap: 52, margin: 20, letter: 7.1, small: 0.85, padding: 42, narrowest: 140, widest: 270 };

/** About how wide a graph can be within a page. */
const insetRoom = () => Math.min(innerWidth, 1240) - 120;

/**
 * `describe` gives an item's { title, subtitle, status, href, hint, chosen }.
 * A narrow graph is spread over the room that it has.
 * Returns the element, its natural size, and each item's node.
 */
function drawGraph({ nodes, edges }, describe, nodeHeight, room = insetRoom()) {
  const { margin, letter, small, padding, narrowest, widest } = GRAPH;
  const looks = new Map(nodes.map(node => [node, describe(node.item)]));
  const widths = [];
  looks.forEach(({ title, subtitle = '' }, { column }) => {
    const needed = Math.max(title.length, subtitle.length * small) * letter + padding;
    widths[column] = Math.min(widest, Math.max(widths[column] ?? narrowest, needed));
  });
  const gap = Math.max(GRAPH.gap, (room - sum(widths)) / widths.length);
  const heights = [...nodes, ...edges.flatMap(edge => edge.via)].map(point => point.y);
  const top = -greatest(heights.map(y => -y), -Infinity) - nodeHeight / 2 - margin;
  const height = greatest(heights, -Infinity) + nodeHeight / 2 + margin - top;
  const width = sum(widths) + widths.length * gap;
  const left = ({ column }) => sum(widths.slice(0, column)) + (column + 0.5) * gap;

  const route = ({ from, to, via }) => {
    let y = from.y;
    const steps = [...via, to].map(point => {
      const middle = left(point) - gap / 2;
      const curve = `C${middle},${y} ${middle},${point.y} ${left(point)},${point.y}`;
      y = point.y;
      return point === to ? curve : `${curve} h${widths[point.column]}`;
    });
    return `M${left(from) + widths[from.column]},${from.y} ${steps.join(' ')}`;
  };
  const lit = svg('g.lit');
  const light = node => () => lit.replaceChildren(
    ...edges.filter(edge => edge.from === node || edge.to === node).map(edge => svg('path', { d: route(edge) })));

  const box = node => {
    const look = looks.get(node);
    const nodeWidth = widths[node.column];
    const fits = Math.round((nodeWidth - padding) / letter);
    const middle = nodeHeight / 2;
    return svg(`a.node.${tone(look.status)}.${look.chosen ? 'chosen' : ''}`,
      { href: look.href, 'aria-label': look.hint, onpointerenter: light(node), onfocus: light(node), onpointerleave: light(), onblur: light() },
      svg('g', { transform: `translate(${left(node)},${node.y - middle})` },
        svg('title', look.hint),
        svg('rect', { width: nodeWidth, height: nodeHeight, rx: 7 }),
        svg('text.sign', { x: 15, y: middle + 4, 'text-anchor': 'middle' }, sign(look.status)),
        look.subtitle && svg('text.subtitle', { x: 29, y: middle - 4 }, clipped(look.subtitle, Math.round(fits / small))),
        svg('text', { x: 29, y: middle + (look.subtitle ? 12 : 4.5) }, clipped(look.title, fits))));
  };
  const ordered = [...nodes].sort((one, other) => one.column - other.column || one.y - other.y);
  const boxes = new Map(ordered.map(node => [node.item, box(node)]));

  const zones = new Map(nodes.map(node => [node.column, node.zone]));
  const lanes = ZONES.map(zone => [zone, sum(widths.map((one, column) => (zones.get(column) === zone ? one + gap : 0)))])
    .filter(([, share]) => share > 0)
    .map(([zone, share]) => h(`div.lane.${zone}`, { style: { flexGrow: share } }, h('div', h('span', zone))));
  const element = h(`div.graph.${edges.length > 150 ? 'dense' : ''}`, h('div.lanes', lanes),
    svg('svg', { viewBox: `0 ${top} ${width} ${height}`, preserveAspectRatio: 'none' },
      svg('g.edges', edges.map(edge => svg('path', { d: route(edge) }))), lit, [...boxes.values()]));
  return { element, width, height, boxes };
}

/** A graph of tables: all of them as they were laid out, or some of them close together. */
function tableGraph(tables, href, chosen, room) {
  const arrangement = wholeArrangement(tables, table => table);
  return drawGraph(tables.length === TABLES.size ? arrangement : compacted(arrangement, 42), table => ({
    title: table.name,
    status: table.state,
    href: href(table),
    hint: `${table.id}: ${label(table.state)}`,
    chosen: table === chosen,
  }), 30, room);
}

/** A graph within a page, which shrinks to fit only as far as it stays legible. */
function insetGraph({ element, width }) {
  element.style.minWidth = `${width * 0.75}px`;
  const inset = h('div.inset', element);
  whenShown(() => centre(inset, element.querySelector('.chosen')));
  return inset;
}

/** Scrolls a pane, and not the page around it, so that a node lies in its middle. */
function centre(pane, node) {
  if (node) {
    const [outer, inner] = [pane, node].map(element => element.getBoundingClientRect());
    pane.scrollBy(inner.x + inner.width / 2 - outer.x - outer.width / 2, inner.y + inner.height / 2 - outer.y - outer.height / 2);
  }
}
