// Fills static/lib from this folder's packages: uPlot, idb, and the characters of LXGW WenKai that the page uses.
import { copyFileSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import subsetFont from "subset-font";

process.chdir(import.meta.dirname);
const page = "../static";
const font = "node_modules/@fontsource/lxgw-wenkai";

copyFileSync("node_modules/uplot/dist/uPlot.esm.js", `${page}/lib/uPlot.esm.js`);
copyFileSync("node_modules/uplot/dist/uPlot.min.css", `${page}/lib/uPlot.min.css`);
copyFileSync("node_modules/uplot/LICENSE", `${page}/lib/uPlot.LICENSE.txt`);
copyFileSync("node_modules/idb/build/index.js", `${page}/lib/idb.js`);
copyFileSync("node_modules/idb/LICENSE", `${page}/lib/idb.LICENSE.txt`);
copyFileSync(`${font}/LICENSE`, `${page}/lib/kai.LICENSE.txt`);

const sources = readdirSync(page).filter((name) => /\.(js|html)$/.test(name)).map((name) => `${page}/${name}`);
sources.push("../../../data/record/internal/notation/write.go");
const formattedNumbers = "万亿";
const text = sources.map((path) => readFileSync(path, "utf8")).join("") + formattedNumbers;
const whole = readFileSync(`${font}/files/lxgw-wenkai-latin-700-normal.woff`);
writeFileSync(`${page}/lib/kai.ttf`, await subsetFont(whole, text.replace(/[^\u3000-\uffff]/g, ""), { targetFormat: "sfnt" }));
