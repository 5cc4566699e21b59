// Where the learner is: in the address, for a reload, and in the browser, for `?continue`.

import { advise } from "./advice.js";
import { FIRST_LESSON } from "./facts.js";
import { gettext, language } from "./language.js";

export const HOME = "home.md";
const PLACE = "tokenlab-started"; // the book's first page looks for this name
const last = JSON.parse(localStorage[PLACE] ?? "{}");
const asked = new URLSearchParams(location.search);
if (asked.get("path") === "extras/progress.ipynb") location.search = `?path=${HOME}`;

export function activate(app) {
  const { shell } = app;
  // The files in the address open before overrides.json has chosen this viewer.
  app.started.then(() => app.docRegistry.setDefaultWidgetFactory("markdown", "Markdown Preview"));
  app.restored.then(async () => {
    if (!asked.has("path")) await openLastPlace(app);
    shell.currentChanged.connect(() => keepInAddress(shell));
    shell.layoutModified.connect(() => keepInAddress(shell));
    keepInAddress(shell);
  });
  app.docRegistry.addWidgetExtension("Notebook", { createNew: (tab) => void follow(tab, shell) });
  keepRoom(shell);
  shell.toggleSideTabBarVisibility("right"); // it is empty, and would still take its room
}

async function openLastPlace({ commands, serviceManager, shell }) {
  const file = last.path && (await serviceManager.contents.get(last.path).catch(() => null));
  const path = asked.has("continue") ? (file?.path ?? FIRST_LESSON) : HOME;
  await commands.execute("docmanager:open", { path });
  [...shell.widgets("main")].find((tab) => tab.content?.hasClass("jp-Launcher"))?.dispose();
}

async function follow(tab, shell) {
  await Promise.all([tab.context.ready, tab.revealed]);
  const { content: notebook, context } = tab;
  const at = notebook.widgets.findIndex(({ model }) => model.id === last.cell);
  if (context.path === last.path && at > 0) {
    notebook.activeCellIndex = at;
    notebook.scrollToItem(at, "center");
    if (notebook.widgets.slice(0, at).some(({ model }) => model.executionCount)) {
      advise(gettext("You stopped here. Python has started again, and the variables are gone. So first open the Run menu, and choose Run All Above Selected Cell."));
    }
  }
  function remember() {
    if (shell.currentWidget !== tab) return;
    Object.assign(last, { path: context.path, cell: notebook.activeCell?.model.id });
    localStorage[PLACE] = JSON.stringify(last);
  }
  notebook.activeCellChanged.connect(remember);
  shell.currentChanged.connect(remember, tab);
  remember();
}

// Opening a file brings the list of files up, at some later moment. That leaves a tablet little room.
function keepRoom(shell) {
  let isWanted = false; // the learner may have asked for the list
  shell.currentChanged.connect(() => (isWanted = false));
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (isWanted = true), true);
  shell.layoutModified.connect(() => {
    if (innerWidth < 900 && !isWanted && !shell.leftCollapsed && shell.currentWidget?.context) shell.collapseLeft();
  });
}

// The address names the open files, with the front one last, so that a reload brings them back.
function keepInAddress(shell) {
  const front = shell.currentWidget;
  const documents = [...shell.widgets("main")].filter((widget) => widget.context);
  documents.sort((a, b) => (a === front) - (b === front));
  const query = new URLSearchParams(documents.map((widget) => ["path", widget.context.path]));
  query.set("language", language);
  if (documents.length) history.replaceState(null, "", `?${query}`);
  if (front) document.title = `${front.title.label} - tokenlab`;
}
