/// <reference types="vitest/config" />
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { readyMadePlotly, reportBundle } from "./report.config";

/** Nearly every page has these. As one file they compress better than as the many that Rollup would make. */
const COMMON_CONTROLS =
  /@mantine\/core\/esm\/components\/(Badge|Checkbox|Menu|Modal|Pagination|SimpleGrid|Table|TextInput|Tooltip)\//;

export default defineConfig({
  plugins: [react(), readyMadePlotly(), reportBundle()],
  resolve: { alias: { "@": new URL("src", import.meta.url).pathname } },
  server: { proxy: { "/api": `http://127.0.0.1:${process.env.PMEMDASH_PORT ?? 8080}` } },
  build: {
    outDir: "../backend/pmemdash/web",
    emptyOutDir: true,
    reportCompressedSize: false,
    rollupOptions: { output: { manualChunks: (id) => (COMMON_CONTROLS.test(id) ? "controls" : undefined) } },
  },
  test: {
    include: ["src/**/*.test.{ts,tsx}"],
    environment: "jsdom",
    setupFiles: "src/testing/setup.ts",
    testTimeout: 30_000,
  },
});
