// Builds the browser code into ../static, which the binary embeds.
//
//   node build.js          everything
//   node build.js NAME     scripts/NAME.ts alone, or the widget when NAME is "widget"
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build, transform } from "esbuild";
import { packCode } from "./pack-code.js";
import { packMessages } from "./pack-messages.js";

/** Gzipped bytes. */
const maxSizes = { v1: 18_000, "v1-resume": 1_500, "v1-own-form": 5_000 };

/** The server compresses with Go's gzip, which makes up to this many bytes more of v1.js than Node's. */
const goExcess = 46;

const target = ["chrome90", "firefox90", "safari15"];

/** Every target has these. Chrome 90 fails only at spread arguments in an optional call, which we do not write. */
const supported = { "optional-chain": true, "regexp-unicode-property-escapes": true };

/** Imports a stylesheet as minified text, for a shadow root to adopt. */
const stylesAsText = {
  name: "styles-as-text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(readFileSync(path), { loader: "css", minify: true, target });
      return { contents: code.trim().replace(/ ?([:,/]) /g, "$1"), loader: "text" };
    });
  },
};

const options = { absWorkingDir: import.meta.dirname, bundle: true, charset: "utf8", target, supported };

async function buildWidget() {
  const messages = await packMessages();
  for (const [name, maxSize] of Object.entries(maxSizes)) {
    const output = { format: "esm", minifySyntax: true, write: false, plugins: [stylesAsText] };
    const { outputFiles } = await build({ ...options, ...output, entryPoints: [`widget/${name}.ts`] });
    const code = await packCode(outputFiles[0].text, messages);
    writeFileSync(`../static/widget/${name}.js`, code);
    const size = gzipSync(code).length + goExcess;
    console.log(`${name}.js: ${size} of ${maxSize} bytes gzipped`);
    if (size > maxSize) throw new Error(`${name}.js is ${size - maxSize} bytes too large.`);
  }
  copyFileSync("widget/public.d.ts", "../static/widget/v1.d.ts");
}

/** Classic scripts, not modules, so that each also runs as a service worker or from a plain script tag. */
function buildScripts(files) {
  const entryPoints = files.map((file) => `scripts/${file}`);
  return build({ ...options, entryPoints, outdir: "../static/js", format: "iife", minify: true });
}

process.chdir(import.meta.dirname);
const only = process.argv[2];
if (!only) await buildScripts(readdirSync("scripts").filter((file) => /^[\w-]+\.ts$/.test(file)));
if (!only || only === "widget") await buildWidget();
else await buildScripts([`${only}.ts`]);
