// The text on screen. Parts are grouped into blocks, and only the blocks near the window hold any elements.

import { byId, element } from "./dom.js";
import { wordsOf } from "./doubts.js";
import { hasArabic } from "./spelling.js";

/** In characters: a block, and what a paragraph's last line counts for. */
const [BLOCK, PARAGRAPH] = [1500, 40];
/** In ems, to guess the height of a block that has not been drawn. */
const [CHARACTER_WIDTH, LINE_HEIGHT] = [0.4, 2.25];

export class Sheet {
  #work;
  #doubts;
  #blocks = new Map();
  #blockOf = [];
  /** The paragraph of each part that is drawn. */
  #paragraphs = new Map();
  #observer;
  #selected = null;

  /** `onPick` gets the place of a word that is clicked, and `onScroll` is called when other parts come into view. */
  constructor(work, doubts, { onPick, onScroll }) {
    this.#work = work;
    this.#doubts = doubts;
    this.#observer = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) {
          if (isIntersecting) this.#fill(target);
          else this.#empty(target);
        }
        onScroll();
      },
      { root: byId("text"), rootMargin: "100% 0px" },
    );
    this.#layOut();
    byId("sheet").onclick = ({ target }) => {
      const [, part, index] = target.id.split("-");
      if (index) onPick({ part: work.parts[part], index: Number(index) });
    };
  }

  close() {
    this.#observer.disconnect();
    byId("sheet").replaceChildren();
  }

  get drawnParts() {
    return [...this.#paragraphs.keys()];
  }

  redraw(parts = this.drawnParts) {
    for (const part of parts) if (this.#paragraphs.has(part)) this.#draw(part);
    this.#markSelected();
  }

  select(place) {
    this.#selected = place;
    this.#fill(this.#blockOf[place.part.number]);
    this.#markSelected();
    const paragraph = this.#paragraphs.get(place.part);
    (paragraph.querySelector(".selected") ?? paragraph).scrollIntoView({ block: "nearest" });
  }

  #layOut() {
    const sheet = byId("sheet");
    const perLine = sheet.clientWidth / (CHARACTER_WIDTH * parseFloat(getComputedStyle(sheet).fontSize));
    let [block, size] = [null, Infinity];
    for (const part of this.#work.parts) {
      if (size > BLOCK) {
        [block, size] = [element("div"), 0];
        this.#blocks.set(block, []);
      }
      size += part.text.length + PARAGRAPH;
      block.style.height = `${Math.ceil(size / perLine) * LINE_HEIGHT}em`;
      this.#blocks.get(block).push(part);
      this.#blockOf.push(block);
    }
    sheet.replaceChildren(...this.#blocks.keys());
    for (const one of this.#blocks.keys()) this.#observer.observe(one);
  }

  #fill(block) {
    if (block.firstChild) return;
    for (const part of this.#blocks.get(block)) {
      this.#paragraphs.set(part, block.appendChild(element("p", { dir: hasArabic(part.text) ? "rtl" : "auto" })));
    }
    block.style.height = "";
    this.redraw(this.#blocks.get(block));
  }

  #empty(block) {
    if (!block.firstChild || block === this.#blockOf[this.#selected?.part.number]) return;
    block.style.height = `${block.getBoundingClientRect().height}px`;
    block.replaceChildren();
    for (const part of this.#blocks.get(block)) this.#paragraphs.delete(part);
  }

  #draw(part) {
    const characters = Array.from(part.text); // the server counts code points
    const content = new DocumentFragment();
    let end = 0;
    wordsOf(part).forEach((word, index) => {
      content.append(characters.slice(end, word.start).join(""), this.#wordElement(part, word, index));
      end = word.end;
    });
    content.append(characters.slice(end).join(""));
    const paragraph = this.#paragraphs.get(part);
    paragraph.replaceChildren(content);
    paragraph.classList.toggle("unread", !part.result);
    paragraph.classList.toggle("goes-on", Boolean(part.after));
    paragraph.setAttribute("aria-busy", part.stale);
  }

  #wordElement(part, word, index) {
    const choice = this.#work.choiceOf(part, word);
    const states = choice ? ["settled"] : [this.#doubts.has(part, word) && "doubtful", part.changed.has(word.start) && "changed"];
    // A choice shows at once. The server's answer then gives it the style.
    const text = choice && part.stale && choice.reading !== word.readings[0].marked ? choice.reading : word.marked;
    return element("span", { id: `word-${part.number}-${index}`, class: ["word", ...states].filter(Boolean).join(" ") }, text);
  }

  #markSelected() {
    byId("sheet").querySelector(".selected")?.classList.remove("selected");
    const node = this.#selected && byId(`word-${this.#selected.part.number}-${this.#selected.index}`);
    node?.classList.add("selected");
    if (node) byId("text").setAttribute("aria-activedescendant", node.id);
    else byId("text").removeAttribute("aria-activedescendant");
  }
}
