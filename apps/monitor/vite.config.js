import { sveltekit } from "@sveltejs/kit/vite";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [sveltekit()],
  logLevel: "warn",
  // `vite dev` shows the data of a monitor that runs on its default port.
  server: { proxy: { "/ws": { target: "ws://127.0.0.1:4020", ws: true }, "/api": "http://127.0.0.1:4020" } },
  build: { rolldownOptions: { checks: { pluginTimings: false } } },
});
