// Builds the browser code into ../static, which the binary embeds.
//
//   node build.js          everything
//   node build.js NAME     scripts/NAME.ts alone, or the widget when NAME is "widget"
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build, transform } from "esbuild";
import { minify } from "terser";

/** Gzipped bytes. 14 kB is what a new connection carries in its first round trip. */
const budgets = { v1: 14_000, "v1-resume": 1_000 };

const target = ["chrome90", "firefox90", "safari15"];

/** Imports a stylesheet as minified text, for a shadow root to adopt. */
const stylesAsText = {
  name: "styles-as-text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(readFileSync(path), { loader: "css", minify: true, target });
      return { contents: code.trim(), loader: "text" };
    });
  },
};

/** Classic scripts, not modules, so that each also runs as a service worker or from a plain script tag. */
function bundle(entryPoints, outdir) {
  const output = { outdir, target, bundle: true, minify: true, format: "iife", charset: "utf8" };
  return build({ entryPoints, absWorkingDir: import.meta.dirname, plugins: [stylesAsText], ...output });
}

async function buildWidget() {
  for (const [name, budget] of Object.entries(budgets)) {
    await bundle([`widget/${name}.ts`], "../static/widget");
    const path = `../static/widget/${name}.js`;
    // Terser chooses names that compress better than esbuild's.
    const { code } = await minify(readFileSync(path, "utf8"), { ecma: 2020, compress: { passes: 3 } });
    writeFileSync(path, code);
    const size = gzipSync(code).length;
    console.log(`${name}.js: ${size} of ${budget} bytes gzipped`);
    if (size > budget) throw new Error(`${name}.js is ${size - budget} bytes over its budget.`);
  }
  copyFileSync("widget/public.d.ts", "../static/widget/v1.d.ts");
}

function buildScripts(files) {
  return bundle(
    files.map((file) => `scripts/${file}`),
    "../static/js",
  );
}

process.chdir(import.meta.dirname);
const only = process.argv[2];
if (!only) await buildScripts(readdirSync("scripts").filter((file) => /^[\w-]+\.ts$/.test(file)));
if (!only || only === "widget") await buildWidget();
else await buildScripts([`${only}.ts`]);
