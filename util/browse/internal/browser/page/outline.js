// The page as lines of text. NUL e ID NUL marks a control, and a line NUL f ID NUL FRAME NUL NAME a frame.

const unread = new Set(['script', 'style', 'noscript', 'template', 'head', 'defs', 'desc', 'symbol', 'metadata', 'canvas', 'video', 'audio']);
const motion = /^(opacity|visibility|display|transform|translate|scale|top|left|right|bottom|margin|grid|(max|min)?(width|height))/i;

/** A computed style follows its element, and making one costs more than reading it. @type {WeakMap<Element, CSSStyleDeclaration>} */
const styles = new WeakMap();

/** @param {Element} element */
function styleOf(element) {
  let style = styles.get(element);
  if (!style) styles.set(element, style = getComputedStyle(element));
  return style;
}

class Lines {
  /** @type {string[]} */
  done = [];
  line = '';
  /** Starts the next line that has anything in it. */
  prefix = '';
  /** Above 0, as in a table's row, nothing ends a line. */
  joined = 0;
  /** Above 0, text is left out because a control's name has it. */
  muted = 0;

  /** @param {string} text */
  add(text) {
    this.line += (this.line === '' || this.spaced) && text[0] === ' ' ? text.slice(1) : text;
    if (text) this.spaced = text.endsWith(' ');
  }

  end() {
    if (this.joined) return this.add(' ');
    const line = this.line.trimEnd();
    if (line) {
      this.done.push(this.prefix + plain(line));
      this.prefix = '';
    }
    this.line = '';
  }
}

class Outliner {
  out = new Lines();
  /** Elements about which DevTools must be asked. @type {Element[]} */
  unknown = [];
  /** How many controls and frames there have been. */
  marks = 0;
  inControl = false;
  /** Above 0, text is struck out. */
  struck = 0;
  /** The number of each ordered list's next item. @type {Map<Element, number>} */
  numbers = new Map();

  /** @param {boolean} links whether to show where they lead */
  constructor(links) { this.links = links; }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {boolean} pointing */
  children(element, style, pointing, shown = true) {
    const folded = element.localName === 'details' && !element.hasAttribute('open');
    for (const child of childrenOf(element)) {
      if (child.nodeType === Node.ELEMENT_NODE) {
        if (!folded || child.nodeName === 'SUMMARY') this.element(/** @type {Element} */ (child), pointing);
      } else if (child.nodeType === Node.TEXT_NODE && shown && !folded && !this.out.muted) {
        this.text(/** @type {Text} */ (child).data, style);
      }
    }
  }

  /** @param {string} text @param {CSSStyleDeclaration} style */
  text(text, style) {
    if (this.struck) text = text.replace(/\S(.*\S)?/s, '~~$&~~');
    if (this.out.joined || !/\n|  /.test(text) || !/^(pre|break)/.test(style.whiteSpace)) return this.out.add(collapsed(text));
    text.replaceAll('\0', ' ').split(/\r?\n/).forEach((line, i) => {
      if (i > 0) this.out.end();
      this.out.line += line;
    });
  }

  /** @param {Element} element @param {boolean} pointing whether the pointer is a hand around it */
  element(element, pointing, separator = '') {
    const tag = element.localName, out = this.out, style = styleOf(element), display = style.display;
    if (display === 'none') return;
    if (separator) out.add(separator);
    if (unread.has(tag) || display !== 'inline' && style.contentVisibility === 'hidden') return;
    if (tag === 'br') return out.end();
    if (isFrame(element)) return this.frame(element);
    if ((tag.includes('-') || tag === 'div' && !element.firstChild && element.clientHeight > 0) && !closedRoots.has(element) && !element.shadowRoot) this.unknown.push(element);
    const block = !/^(inline|contents|ruby|math)/.test(display), hand = style.cursor === 'pointer', shown = style.visibility === 'visible';
    if (block) out.end();
    const prefix = out.joined ? '' : /^h[1-6]$/.test(tag) ? '#'.repeat(Number(tag[1])) + ' ' : tag === 'li' ? this.bullet(element, style) : '';
    if (prefix && block) out.prefix = prefix;
    const role = shown ? roleOf(element, hand && !pointing && !this.inControl) : '';
    const struck = Number(style.textDecorationLine.includes('line-through'));
    this.struck += struck;
    if (role) this.control(element, role, style);
    else if (shown) this.content(element, style, hand || pointing);
    else this.children(element, style, pointing, false);
    this.struck -= struck;
    if (block) out.end();
    if (prefix) out.prefix = '';
  }

  /** @param {Element} item @param {CSSStyleDeclaration} style */
  bullet(item, style) {
    const list = item.parentElement;
    if (!(list instanceof HTMLOListElement) || style.listStyleType !== 'decimal') return '- ';
    const first = list.reversed && !list.hasAttribute('start') ? list.childElementCount : list.start;
    const number = item.hasAttribute('value') ? /** @type {HTMLLIElement} */ (item).value : this.numbers.get(list) ?? first;
    this.numbers.set(list, number + (list.reversed ? -1 : 1));
    return `${number}. `;
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {boolean} pointing */
  content(element, style, pointing) {
    const tag = element.localName, out = this.out, declared = element.getAttribute('role') ?? '';
    if (tag === 'img' || tag === 'svg' && element.hasAttribute('aria-label')) {
      const alt = tidy(element.getAttribute('alt') ?? element.getAttribute('aria-label'));
      if (alt && !out.muted) out.add(this.inControl ? ` ${alt} ` : `![${alt}]`);
    } else if (tag === 'label' && element instanceof HTMLLabelElement && element.control && isField(element.control)) {
      // A styled checkbox or file field is hidden, and its label stands in for it.
      const field = element.control, named = labelOf(field).includes(tidy(wordsOf(element)));
      if (!isShown(field)) this.control(field, roleOf(field, false), style);
      out.muted += Number(named);
      this.children(element, style, true);
      out.muted -= Number(named);
    } else if ((tag === 'tr' || declared === 'row') && !out.joined && !element.querySelector('table, h1, h2, h3, pre, iframe')) {
      this.row(element, pointing);
    } else {
      if (tag === 'dialog' || declared.endsWith('dialog')) {
        out.add(`dialog ${quote(labelOf(element))}:`.replace(' ""', ''));
        out.end();
      }
      this.children(element, style, pointing);
    }
  }

  /** @param {Element} row @param {boolean} pointing */
  row(row, pointing) {
    const out = this.out;
    out.joined++;
    for (const cell of childrenOf(row)) {
      if (cell.nodeType === Node.ELEMENT_NODE) this.element(/** @type {Element} */ (cell), pointing, ' | ');
    }
    out.joined--;
    if (/^[| ]*$/.test(out.line)) out.line = '';
  }

  /** @param {Element} element @param {string} role @param {CSSStyleDeclaration} style */
  control(element, role, style) {
    const out = this.out, inner = new Lines(), marks = this.marks, inControl = this.inControl;
    if (!isField(element) && role !== 'textbox') {
      [this.out, this.inControl] = [inner, true];
      this.content(element, style, true);
      inner.end();
      [this.out, this.inControl] = [out, inControl];
      meanings.set(element, meaningOf(element));
    }
    // What holds other controls, or a whole card of text, is followed by its lines.
    const holds = this.marks > marks || inner.done.length > 3;
    const content = holds ? '' : tidy(inner.done.map(line => line.replace(/^(#+|-) /, '')).join(' ')).replaceAll('\\[e', '[e');
    const name = nameOf(element, role, content), words = [role, ...(name ? [quote(name)] : []), ...statesOf(element, role)];
    if (content && !name.includes(content)) words.push(`text=${quote(content)}`);
    if (this.links && element instanceof HTMLAnchorElement) words.push(`href=${quote(element.href)}`);
    this.marks++;
    if (role !== 'link') out.end();
    out.add(`\0e${idOf(element)}\0 ${words.join(' ')}]`);
    if (role !== 'link' || holds) out.end();
    for (const line of holds ? inner.done : []) {
      if (out.joined && !line.startsWith('\0f')) out.add(line + ' ');
      else out.done.push(line);
    }
  }

  /** @param {HTMLIFrameElement} element */
  frame(element) {
    if (!isShown(element) || element.clientWidth < 2 || element.clientHeight < 2) return;
    const known = frameIDs.get(element);
    if (known?.window !== element.contentWindow) this.unknown.push(element);
    this.marks++;
    this.out.end();
    this.out.done.push(`\0f${idOf(element)}\0${known?.id}\0${quote(labelOf(element) || tidy(element.title || element.name))}`);
  }
}

/** The elements that the last outline could not see into. @type {Element[]} */
let unknown = [];

/** How many milliseconds ago the latest short transition began that still moves, shows or hides something. */
function moving() {
  const ages = document.getAnimations().filter(({ effect, playState }) => {
    if (playState !== 'running' || !(effect instanceof KeyframeEffect) || !effect.target || effect.pseudoElement) return false;
    // Such as the ripple on a button.
    const ornament = !effect.target.textContent && getComputedStyle(effect.target).pointerEvents === 'none';
    const properties = effect.getKeyframes().flatMap(Object.keys);
    return !ornament && Number(effect.getComputedTiming().endTime) <= 1000 && properties.some(name => motion.test(name));
  }).map(animation => Number(animation.currentTime));
  return ages.length > 0 ? ages.reduce((a, b) => Math.min(a, b)) : null;
}

/** The lines of the last outline, and how many outlines there have been. */
let [lastLines, editions] = [/** @type {string[]} */ ([]), 0];

/** Leaves out the lines at either end that the keeper has from the last outline. @param {string[]} lines @param {string} known the edition that it has */
function revise(lines, known) {
  const old = known === `${token} ${editions}` ? lastLines : [], most = Math.min(old.length, lines.length);
  let head = 0, tail = 0;
  while (head < most && old[head] === lines[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === lines.at(-1 - tail)) tail++;
  lastLines = lines;
  return { edition: `${token} ${++editions}`, head, tail, text: lines.slice(head, lines.length - tail).map(line => line + '\n').join('').toWellFormed() };
}

/** @param {boolean} links @param {string} known */
function outline(links, known) {
  const outliner = new Outliner(links);
  if (document.documentElement) outliner.element(document.documentElement, false);
  outliner.out.end();
  unknown = outliner.unknown;
  // A page's text can bring line ends into a line, and the keeper counts those too.
  const lines = outliner.out.done.flatMap(line => line.includes('\n') ? line.split('\n') : line);
  return { token, title: tidy(document.title), url: location.href, type: document.contentType, unknown: unknown.length, moving: moving(), ...revise(lines, known) };
}

/** Hands those to DevTools, which will call learn for each that has a frame or a closed root. */
function unknowns() {
  for (const element of unknown) closedRoots.set(element, null);
  return unknown;
}

/** @param {Element} element @param {string | ShadowRoot} inside */
function learn(element, inside) {
  if (typeof inside !== 'string') closedRoots.set(element, inside);
  else if (isFrame(element)) frameIDs.set(element, { id: inside, window: element.contentWindow });
}
