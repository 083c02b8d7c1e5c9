// twin.js LEVEL [full]: plays the scene of tests/web_twin.c, and prints what that must print too.
import { readFileSync } from 'node:fs';

const [AGENTS, FLOCK, STEPS, MUD] = [120, 20, 300, 1];

const isFull = process.argv[3] === 'full';
const { bake, Crowd, init, loadGeometry, loadMesh, Query } = await (isFull ? import('byway/full') : import('byway'));
/** @param {Uint8Array} file */
const printSum = (file) => console.log(String(file.reduce((sum, byte) => (sum * 31 + byte) >>> 0, 0)));

await init();
const mesh = bake(loadGeometry(readFileSync(process.argv[2])), {
  agentRadius: 0.3,
  agentMaxClimb: 0.4,
  cellSize: 0.15,
});
mesh.buildIndex();
printSum(mesh.save());
printSum(loadMesh(mesh.save('obj'), { format: 'obj' }).save('obj'));

mesh.addVolume({ kind: 'cylinder', center: [20, 0, 22], radius: 4, height: 2 }, MUD);
mesh.commit();
const query = new Query(mesh);
const path = query.findPath([42, 0, 24], [3, 4.5, 2]);
console.log(`${path.status} ${path.length.toFixed(15)}`);

const crowd = new Crowd(mesh);
const traversal = { costs: { [MUD]: 3 } };
crowd.addProfile({ traversal });
crowd.addProfile({ traversal, amongAgents: isFull });
const flock = crowd.addFlock();
const points = query.randomPoints(2 * AGENTS, { seed: 7 });
for (let i = 0; i < AGENTS; i++) {
  const agent = crowd.addAgent(points.subarray(6 * i, 6 * i + 3), { profile: i % 3 });
  crowd.setGoal(agent, points.subarray(6 * i + 3, 6 * i + 6));
  if (i < FLOCK) crowd.joinFlock(flock, agent);
}
crowd.setFlockGoal(flock, [38, 0, 22]);
for (let step = 1; step <= STEPS; step++) {
  if (step === STEPS / 2) {
    mesh.addObstacle({ kind: 'box', center: [30, 1, 22], size: [3, 2, 2], angle: 30 });
    mesh.commit();
  }
  crowd.step(0.05);
  if (step % 100 === 0) console.log(crowd.hash());
}
