// Builds elements. A string always becomes a text node, so nothing that users wrote is markup.
'use strict';

/** An HTML element. `tag` may carry classes, as in "div.card". Empty children are left out. */
function h(tag, ...content) {
  const [name, ...classes] = tag.split('.');
  return fill(document.createElement(name), classes, content);
}

/** Likewise, an SVG element. */
function svg(tag, ...content) {
  const [name, ...classes] = tag.split('.');
  return fill(document.createElementNS('http://www.w3.org/2000/svg', name), classes, content);
}

/** A plain object among the content holds attributes, handlers ("onclick") and "style". */
function fill(element, classes, content) {
  element.classList.add(...classes.filter(Boolean));
  for (const item of content.flat(Infinity)) {
    if (item?.constructor === Object) {
      Object.entries(item).forEach(([key, value]) => assign(element, key, value));
    } else if (item || item === 0) {
      element.append(item);
    }
  }
  return element;
}

function assign(element, key, value) {
  if (key === 'style') {
    Object.assign(element.style, value);
  } else if (key.startsWith('on')) {
    element.addEventListener(key.slice(2), value);
  } else if (value !== undefined && value !== false) {
    element.setAttribute(key, value);
  }
}

/** Calls back once the page that is being built is on the screen. */
function whenShown(callback) {
  queueMicrotask(callback);
}
