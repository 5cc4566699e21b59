// What JupyterLite needs to be a part of the book.

// Only the exercises are here. A link to any other file of the course leads to its page in the book.
const files = new URL("../files/", location).href;
addEventListener(
  "click",
  (event) => {
    const link = event.target.closest?.(".jp-RenderedMarkdown a[href]");
    const path = link?.href.startsWith(files) && link.href.slice(files.length);
    if (path && !path.startsWith("exercises/")) {
      event.preventDefault();
      event.stopPropagation();
      open(`../../${path.replace(/\.(ipynb|md)(?=#|$)/, ".html")}`);
    }
  },
  { capture: true },
);

// JupyterLite names a download after its whole path, and the installed course would not find that.
addEventListener(
  "click",
  ({ target }) => {
    if (target.download) target.download = target.download.split("/").pop();
  },
  { capture: true },
);

// JupyterLite asks the site for a file at each read, even for one that the learner has saved.
// The answers are remembered, so that Download and the checks go on when the network does not.
const lists = new URL("../api/contents/", location).href;
const answers = new Map();
const fetchAfresh = fetch;
window.fetch = async (address, ...options) => {
  const isOurs = [files, lists].some((start) => String(address).startsWith(start));
  if (!isOurs) return fetchAfresh(address, ...options);
  if (!answers.has(address)) {
    const answer = await fetchAfresh(address, ...options);
    if (!answer.ok) return answer;
    answers.set(address, await answer.blob());
  }
  return new Response(answers.get(address));
};

while (!window.jupyterapp) await new Promise((resolve) => setTimeout(resolve, 100));
const { shell } = jupyterapp;
const { contents } = jupyterapp.serviceManager;
await jupyterapp.restored;

// Opening a file brings the list of files up, which leaves a tablet little room.
async function makeRoom() {
  if (!shell.currentWidget?.context) return;
  shell.currentChanged.disconnect(makeRoom);
  await shell.currentWidget.context.ready;
  await shell.currentWidget.sessionContext?.ready;
  if (innerWidth < 900) shell.collapseLeft();
}
shell.currentChanged.connect(makeRoom);
makeRoom();

// The address names the open files, with the front one last, so that a reload brings them back.
function keepInAddress() {
  const front = shell.currentWidget;
  const documents = [...shell.widgets("main")].filter((widget) => widget.context);
  documents.sort((a, b) => (a === front) - (b === front));
  const query = new URLSearchParams(documents.map((widget) => ["path", widget.context.path]));
  if (documents.length) history.replaceState(null, "", `?${query}`);
}
shell.currentChanged.connect(keepInAddress);
shell.layoutModified.connect(keepInAddress);
keepInAddress();

// Read every exercise now, while the network is there. They are small.
async function readAll(path) {
  const { type, content } = await contents.get(path, { content: true });
  if (type === "directory") await Promise.all(content.map((entry) => readAll(entry.path)));
}
await readAll("");
