import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { defineConfig } from '@playwright/test';

const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'chromium'));

export default defineConfig({
  testDir: 'tests',
  outputDir: '../../build/explorer-tests',
  reporter: 'list',
  forbidOnly: true,
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? onPath.find((path) => existsSync(path)),
      // Machines without a graphics card draw in software, where smooth edges are dear.
      args: [
        '--enable-unsafe-swiftshader',
        '--webgl-antialiasing-mode=none',
        '--webgl-msaa-sample-count=0',
        '--disable-quic',
      ],
    },
  },
});
