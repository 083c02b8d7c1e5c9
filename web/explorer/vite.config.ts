import { defineConfig } from 'vite';

export default defineConfig({
  // The built page works from any folder of any static server.
  base: './',
  build: { target: 'es2023', chunkSizeWarningLimit: 1000 },
  worker: { format: 'es' },
});
