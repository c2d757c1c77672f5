// Zooms and pans a graph. Panning is plain scrolling, so wheels, keys and touch work as usual.
'use strict';

const ZOOM = { step: 1.25, least: 0.01, far: 0.35, legible: 0.75, first: 1, most: 2.5 };

function viewport(graph) {
  const pane = h('div.pane', { tabindex: 0, 'aria-label': 'The graph' }, graph.element);
  let scale = 1;

  /** The point of the pane that is given stays where it is. */
  const zoomTo = (wanted, x = pane.clientWidth / 2, y = pane.clientHeight / 2) => {
    const outer = pane.getBoundingClientRect();
    const before = graph.element.getBoundingClientRect();
    const held = [(outer.x + x - before.x) / before.width, (outer.y + y - before.y) / before.height];
    scale = Math.max(ZOOM.least, Math.min(ZOOM.most, wanted));
    // From afar, a tall graph keeps the pane's width and becomes a map of states.
    const far = scale < ZOOM.far;
    graph.element.classList.toggle('far', far);
    graph.element.style.width = `${graph.width * (far ? Math.max(scale, widthFits()) : scale)}px`;
    graph.element.lastChild.style.height = `${graph.height * scale}px`;
    const after = graph.element.getBoundingClientRect();
    pane.scrollBy(after.x + held[0] * after.width - outer.x - x, after.y + held[1] * after.height - outer.y - y);
  };
  const widthFits = () => pane.clientWidth / graph.width;
  const allFits = () => Math.min(widthFits(), (pane.clientHeight - 36) / graph.height, ZOOM.first);
  const actions = new Map([
    ['+', ['Zoom in', () => zoomTo(scale * ZOOM.step)]],
    ['-', ['Zoom out', () => zoomTo(scale / ZOOM.step)]],
    ['0', ['Fit', () => zoomTo(allFits())]],
  ]);

  pane.addEventListener('wheel', event => {
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      const outer = pane.getBoundingClientRect();
      zoomTo(scale * Math.exp(-event.deltaY / 300), event.clientX - outer.x, event.clientY - outer.y);
    }
  }, { passive: false });
  pane.addEventListener('pointermove', event => {
    if (event.buttons === 1 && event.pointerType === 'mouse' && event.target !== pane) {
      pane.scrollBy(-event.movementX, -event.movementY);
    }
  });
  pane.addEventListener('keydown', event => {
    if (!event.ctrlKey && !event.metaKey) actions.get(event.key === '=' ? '+' : event.key)?.[1]();
  });
  whenShown(() => {
    zoomTo(Math.max(allFits(), Math.min(1, Math.max(ZOOM.legible, widthFits()))));
    pane.scrollTo(0, 0);
    centre(pane, pane.querySelector('.chosen'));
  });

  const buttons = [...actions].map(([key, [title, onclick]]) =>
    h('button', { onclick, title: `${title} (${key})`, 'aria-label': title }, { '+': '+', '-': '−' }[key] ?? title));
  return { pane, element: h('div.viewport', pane, h('div.zoom', buttons)) };
}
