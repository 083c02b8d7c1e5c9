// Bakes a floor, finds a path round a crate, and walks an agent along it.
import { bake, Crowd, init, Query } from 'byway';

await init();

const floor = { vertices: [-9, 0, -9, -9, 0, 9, 9, 0, 9, 9, 0, -9], indices: [0, 1, 2, 0, 2, 3] };
const mesh = bake(floor, { agentRadius: 0.3 });
mesh.addObstacle({ kind: 'box', center: [0, 1, 0], size: [4, 2, 4] });
mesh.commit();

const path = new Query(mesh).findPath([-6, 0, -6], [6, 0, 6]);
console.log(`${path.status}: ${path.length.toFixed(2)} m, ${path.points.length / 3} points`);

const crowd = new Crowd(mesh);
const walker = crowd.addAgent([-6, 0, -6]);
crowd.setGoal(walker, [6, 0, 6]);
while (crowd.activeCount > 0) crowd.step(1 / 60);
console.log(`${crowd.state(walker)} after ${crowd.time.toFixed(1)} s, with the hash ${crowd.hash()}`);

mesh.destroy(); // and with it the query and the crowd
