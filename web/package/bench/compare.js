// Times Byway and recast-navigation in turns, and prints rows for bench/suite_web.py, which gives the arguments.
import { init } from 'byway';
import { parseArgs } from 'node:util';
import { init as initPeer } from 'recast-navigation';
import { compareBaking } from './bake.js';
import { compareCrowds } from './crowd.js';
import { comparePaths } from './paths.js';

const { values } = parseArgs({
  options: {
    'tile-maker': { type: 'string', default: 'bench_detour_tile' },
    level: { type: 'string', multiple: true, default: [] },
    units: { type: 'string', multiple: true, default: [] },
    'iron-harvest': { type: 'string' },
  },
});

await Promise.all([init(), initPeer()]);
values.level.forEach((level, i) => compareBaking(level, Number(values.units[i] ?? 1)));
if (values['iron-harvest']) comparePaths('Iron Harvest', values['iron-harvest'], values['tile-maker']);
compareCrowds(1000, values['tile-maker']);
