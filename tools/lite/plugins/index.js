// What JupyterLite needs to be a part of the course. The builder writes facts.js beside this file.

import { activate as bar } from "./bar.js";
import { activate as compiled } from "./compiled.js";
import { activate as files } from "./files.js";
import { activate as home } from "./home.js";
import { activate as kernels } from "./kernels.js";
import { activate as language } from "./language.js";
import { activate as place } from "./place.js";

export const plugins = Object.entries({ files, language, home, kernels, place, bar, compiled }).map(
  ([name, activate]) => ({ id: `tokenlab:${name}`, autoStart: true, activate }),
);
