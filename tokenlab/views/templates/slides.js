const SMALLEST = 16; // pixels of type, on a slide that is 1280 wide
const DRAWN_FOR = 14; // pixels of a view's type, before it is enlarged

const partsOf = slide => [...slide.querySelectorAll(":scope > :not(aside, .turn)")];

function overflows(slide) {
  const end = slide.getBoundingClientRect().bottom - 36;
  const spills = box => box.scrollWidth > box.clientWidth + 1;
  return (
    partsOf(slide).some(part => part.getBoundingClientRect().bottom > end) ||
    [slide, ...slide.querySelectorAll(".figure, .tl, .figure pre")].some(spills)
  );
}

// Applies the largest size from `least` to `most` at which the slide does not overflow.
function largest(slide, least, most, apply) {
  for (let tooLarge = most + 1; tooLarge - least > 1; ) {
    const size = Math.floor((least + tooLarge) / 2);
    apply(size);
    if (overflows(slide)) tooLarge = size;
    else least = size;
  }
  apply(least);
  return least;
}

// Fonts differ between computers, so each slide finds its own largest type that fits.
function fitType(slide) {
  const setProse = size => slide.style.setProperty("--prose", `${size}px`);
  const proseBeside = size => Math.max(24, Math.min(size, 32));
  const size = largest(slide, SMALLEST, 38, size => {
    slide.style.setProperty("--size", size);
    setProse(proseBeside(size));
  });
  largest(slide, proseBeside(size), 34, setProse); // a wide figure may have left the words more room
  return !overflows(slide);
}

// A view has small print, such as the id under a token, which must not shrink with the rest.
function protectSmallPrint(slide) {
  const sizes = [...slide.querySelectorAll(".figure > :not(.live) *")].map(part => [
    part,
    parseFloat(getComputedStyle(part).fontSize),
  ]);
  for (const [part, pixels] of sizes) {
    if (pixels >= DRAWN_FOR) continue;
    part.style.fontSize = `max(${pixels}px, ${SMALLEST * DRAWN_FOR}px / min(var(--size), 32))`;
  }
}

// Where the pages of a part start, in pixels from its top. No line, row or picture is cut in two.
function pageStarts(part) {
  const { top, height } = part.getBoundingClientRect();
  const lines = [...part.querySelectorAll("tr, code, img")].map(one => one.getBoundingClientRect());
  const texts = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
  for (const range = document.createRange(); texts.nextNode(); ) {
    range.selectNode(texts.currentNode);
    lines.push(...range.getClientRects());
  }
  for (const starts = [0]; ; ) {
    const start = top + starts.at(-1);
    const hidden = lines.filter(line => line.bottom > start + height + 1);
    if (!hidden.length) return starts;
    const whole = hidden.filter(line => line.top > start + 1 && line.height <= height);
    starts.push(whole.reduce((y, line) => Math.min(y, line.top), start + height) - top);
  }
}

const pagesOf = new Map(); // a part -> where its pages start, and the clicks that turn them

function cutIntoPages(slide) {
  const limit = pixels => slide.style.setProperty("--page", `${pixels}px`);
  largest(slide, 60, 720, limit);
  for (const part of partsOf(slide)) {
    const starts = pageStarts(part);
    const turns = starts.slice(1).map(() => document.createElement("div"));
    if (!turns.length) continue;
    for (const turn of turns) turn.className = "fragment turn";
    part.style.height = `${part.offsetHeight}px`;
    part.classList.add("long-part");
    part.after(...turns);
    pagesOf.set(part, { starts, turns });
  }
}

function showPages() {
  for (const [part, { starts, turns }] of pagesOf) {
    const page = turns.filter(turn => turn.classList.contains("visible")).length;
    const height = (starts[page + 1] ?? Infinity) - starts[page];
    part.scrollTop = starts[page];
    part.style.clipPath = `inset(0 0 ${Math.max(0, part.offsetHeight - height)}px)`;
    const slide = part.parentNode;
    const count = selector => slide.querySelectorAll(selector).length + 1;
    slide.dataset.page = `Part ${count(".turn.visible")} of ${count(".turn")}`;
  }
}

// What does not fit in the smallest type gets another layout, and never smaller type.
function fit(slide) {
  const figures = partsOf(slide).filter(part => part.matches(".figure, :has(.figure)"));
  const layouts = figures.length === 1 ? ["", "beside", "wrapped"] : ["", "wrapped"];
  protectSmallPrint(slide);
  for (const layout of layouts) {
    slide.dataset.layout = layout;
    if (fitType(slide)) return;
  }
  slide.dataset.layout = slide.querySelector("img") && figures.length === 1 ? "beside" : "wrapped";
  slide.classList.add("paged");
  cutIntoPages(slide);
}

// The small copy in the speaker's window reports each move, even one that it was told to make.
// After a few quick clicks its late report would pull the real slides back, so it follows in silence.
addEventListener("message", message => {
  if (!Reveal.isReady()) return;
  const config = Reveal.getConfig();
  if (!config.postMessageEvents || !String(message.data).includes('"method":"setState"')) return;
  message.stopImmediatePropagation();
  config.postMessageEvents = false;
  Reveal.setState(...JSON.parse(message.data).args);
  config.postMessageEvents = true;
});

addEventListener("load", () => {
  for (const slide of document.querySelectorAll("section > section")) {
    slide.parentNode.style.display = slide.style.display = "flex";
    fit(slide);
    slide.parentNode.style.display = slide.style.display = "";
  }
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    center: false,
    display: "flex",
    transition: "none",
    navigationMode: "linear",
    controls: false,
    slideNumber: "c/t",
    hash: true, // a reload keeps the place
    overview: false, // Escape would show the room the solutions
    scrollActivationWidth: null,
    pdfSeparateFragments: false,
    plugins: [RevealNotes],
  });
  for (const event of ["ready", "slidechanged", "fragmentshown", "fragmenthidden"])
    Reveal.on(event, showPages);
  document.querySelector(".slides").addEventListener("click", () => Reveal.next());
});
