import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const server = process.env.HOMEROOM_URL ?? "http://localhost:8000";

export default defineConfig({
  base: "/app/",
  plugins: [
    react(),
    {
      // KaTeX lists three formats of each font, and every browser takes the first.
      name: "woff2-only",
      enforce: "pre",
      transform: (code, id) =>
        id.endsWith("katex.css")
          ? code.replace(/,\s*url\([^)]+\.(woff|ttf)\) format\([^)]+\)/g, "")
          : null,
    },
  ],
  build: {
    target: "es2022",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 600,
    reportCompressedSize: false,
    rollupOptions: {
      onwarn(warning, warn) {
        if (warning.code !== "MODULE_LEVEL_DIRECTIVE") warn(warning);
      },
    },
  },
  server: {
    proxy: { "^/(?!app/)": { target: server, ws: true } },
    fs: { allow: [".", "../examples"] },
  },
});
