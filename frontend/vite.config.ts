/// <reference types="vitest/config" />
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  resolve: { alias: { "@": new URL("src", import.meta.url).pathname } },
  server: { proxy: { "/api": `http://127.0.0.1:${process.env.PMEMDASH_PORT ?? 8080}` } },
  build: {
    outDir: "../backend/pmemdash/web",
    emptyOutDir: true,
    chunkSizeWarningLimit: 1600, // Plotly, which loads with the first chart
    reportCompressedSize: false,
  },
  test: {
    include: ["src/**/*.test.{ts,tsx}"],
    environment: "jsdom",
    setupFiles: "src/testing/setup.ts",
    testTimeout: 30_000,
  },
});
