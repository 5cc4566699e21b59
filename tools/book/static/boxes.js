// Tokens as HTML: the browser's version of views/html.py and views/direction.py.
// A user's text always goes through `visible`.

const MARKS = { " ": "␣", "\n": "↵", "\t": "⇥", "\r": "\\r" };
const ESCAPES = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
const IN_A_PART = 60;
// A token is L (left to right), R (right to left), D (digits) or N (neutral). In a text of each
// direction, these runs go the other way.
const AGAINST = { ltr: /R(?:[RDN]*[RD])?/g, rtl: /L(?:[LDN]*[LD])?|D(?:N?D)*/g };
const KINDS = Object.entries({
  N: /\p{Mn}/u,
  D: /[0-9٠-٩۰-۹]/u,
  R: /[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u,
  L: /[\p{L}\p{Mc}\p{Nd}\u200e]/u,
});

export const utf8 = (text) => new TextEncoder().encode(text);
const kindOf = (character) => KINDS.find(([, pattern]) => pattern.test(character))?.[0] ?? "N";
const hex = (number, digits = 2) => number.toString(16).padStart(digits, "0");

/** What `draw` needs to know of one token. */
export function token(id, bytes) {
  // It may begin with the end of one character and end with the beginning of another.
  let start = 0;
  while (bytes[start] >> 6 === 0b10) start++;
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const text = decoder.decode(bytes.subarray(start), { stream: true });
  const stray = (some) => Array.from(some, (byte) => `<i>\\x${hex(byte)}</i>`).join("");
  const [before, after] = [bytes.subarray(0, start), bytes.subarray(start + utf8(text).length)];
  const shown = Array.from(text, (character, at) => visible(character, start + at === 0));
  const html = stray(before) + shown.join("") + stray(after);
  const runsLeftwards = Array.from(text).some((character) => kindOf(character) === "R");
  return {
    id,
    text,
    size: bytes.length,
    bytes: Array.from(bytes, (byte) => hex(byte)).join(" "),
    // Marks that share an element would run left to right.
    html: runsLeftwards ? html : html.replaceAll("</i><i>", ""),
  };
}

function visible(character, isFirst) {
  if (character in MARKS) return `<i>${MARKS[character]}</i>`;
  if (/[\p{C}\p{Z}]/u.test(character)) {
    const code = character.codePointAt(0);
    const [letter, digits] = code > 0xffff ? ["U", 8] : code > 0xff ? ["u", 4] : ["x", 2];
    return `<i>\\${letter}${hex(code, digits)}</i>`;
  }
  if (isFirst && /\p{M}/u.test(character)) return `<i>◌</i>${character}`;
  return ESCAPES[character] ?? character;
}

function box({ id, bytes, html }, at, below) {
  const caption = { ids: `<sub>${id}</sub>`, bytes: `<sub>${bytes}</sub>`, nothing: "" }[below];
  return `<code class="c${at % 5}" title="id ${id}, bytes ${bytes}">${html}${caption}</code>`;
}

/** The HTML of `text` in parts, so that a keystroke leaves most of them as they were. */
export function draw(text, tokens, below) {
  const kinds = kindsOf(text, tokens);
  const parts = [];
  let start = 0;
  let direction = null;
  tokens.forEach((one, at) => {
    const endsLine = one.text.endsWith("\n");
    if (!endsLine && !endsPart(at - start, one, tokens[at + 1])) return;
    direction ??= /^[DN]*R/.test(kinds.slice(start, at + 1)) ? "rtl" : "ltr";
    const drawn = tokens.slice(start, at + 1).map((each, n) => box(each, n, below));
    parts.push(`<div dir="${direction}">${flow(kinds.slice(start, at + 1), drawn, direction)}</div>`);
    start = at + 1;
    if (endsLine) direction = null;
  });
  return parts;
}

/** A long line is cut after a sentence if one ends soon, and else before a word. */
function endsPart(length, last, next) {
  if (!next) return true;
  const over = length - IN_A_PART;
  return over >= (/[.!?。؟।]$/.test(last.text) ? 0 : next.text.startsWith(" ") ? 40 : 60);
}

/** A token may be half a letter, so each byte gets the kind of the letter that it is part of. */
function kindsOf(text, tokens) {
  const known = {};
  const ofBytes = text.replace(/./gsu, (character) => {
    return (known[character] ??= kindOf(character).repeat(utf8(character).length));
  });
  let end = 0;
  const kinds = tokens.map(({ size }) => {
    const own = ofBytes.slice(end, (end += size));
    return ["R", "L", "D"].find((kind) => own.includes(kind)) ?? "N";
  });
  return kinds.join("");
}

/** A browser takes every box for punctuation, so it has to be told which way each run goes. */
function flow(kinds, drawn, direction) {
  const other = direction === "rtl" ? "ltr" : "rtl";
  let [html, done] = ["", 0];
  for (const { 0: run, index } of kinds.matchAll(AGAINST[direction])) {
    const inside = flow(run, drawn.slice(index, index + run.length), other);
    html += `${drawn.slice(done, index).join("")}<span dir="${other}">${inside}</span>`;
    done = index + run.length;
  }
  return html + drawn.slice(done).join("");
}
