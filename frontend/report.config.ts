/** Vite plug-ins for what the app and a study's report share. */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";
import type { Plugin } from "vite";

const PLOTLY = "plotly.js-cartesian-dist-min";

/** It is minified already, and sets `window.Plotly`. Bundling it again would take much of a build's time. */
const readPlotly = () => readFileSync(createRequire(import.meta.url).resolve(PLOTLY), "utf8");

export function readyMadePlotly(): Plugin {
  let fileName = "";
  return {
    name: "ready-made-plotly",
    apply: "build",
    enforce: "pre",
    buildStart() {
      const source = `${readPlotly()}\nexport default window.Plotly;\n`;
      fileName = `assets/plotly-${createHash("sha256").update(source).digest("hex").slice(0, 8)}.js`;
      this.emitFile({ type: "asset", fileName, source });
    },
    resolveId: (id) => (id === PLOTLY ? { id: `/${fileName}`, external: "absolute" } : undefined),
  };
}

/** The two sequences that HTML heeds within a script. They can occur only in strings, patterns and comments. */
const inlinable = (script: string) => script.replace(/<\/(script)/gi, "<\\/$1").replaceAll("<!--", "<!-\\x2d");

/** A report needs one script and one sheet, with no chunks, so it is a build of its own. esbuild's takes a second. */
export function reportBundle(): Plugin {
  return {
    name: "report-bundle",
    apply: "build",
    async generateBundle() {
      const { outputFiles } = await build({
        absWorkingDir: new URL(".", import.meta.url).pathname,
        entryPoints: ["src/report.tsx"],
        outdir: "report",
        write: false,
        bundle: true,
        minify: true,
        target: "es2023",
        define: { "process.env.NODE_ENV": '"production"' },
        loader: { ".woff2": "dataurl" },
        plugins: [
          {
            name: "global-plotly",
            setup({ onResolve, onLoad }) {
              onResolve({ filter: new RegExp(`^${PLOTLY}$`) }, ({ path }) => ({ path, namespace: "global" }));
              onLoad({ filter: /./, namespace: "global" }, () => ({ contents: "export default window.Plotly" }));
            },
          },
        ],
      });
      const built = (suffix: string) =>
        outputFiles.find(({ path }) => path.endsWith(suffix))?.text ?? this.error(`The report has no ${suffix} file.`);
      const script = inlinable(`${readPlotly()}\n${built(".js")}`);
      this.emitFile({ type: "asset", fileName: "report/script.js", source: script });
      this.emitFile({ type: "asset", fileName: "report/styles.css", source: built(".css") });
    },
  };
}
