// The scene of the native crowd benchmark: walkers that cross each other's ways in a hall of pillars.
import { Crowd, meshFromOutlines } from 'byway';
import { Crowd as DetourCrowd } from 'recast-navigation';
import { PEER, race, report, toDetour } from './harness.js';

const [DT, RADIUS, SPEED, NEIGHBOUR_DISTANCE] = [0.05, 0.3, 1.4, 3.4];
const [WARM_STEPS, TIMED_STEPS, JOURNEY] = [80, 61, 30];
const [PILLAR_PITCH, PILLAR_HALF_WIDTH, LAST_PILLAR] = [10, 0.8, 5];
const ANTICIPATE_TURNS_AND_AVOID = 3;

/** @typedef {{ x: number, y: number, z: number }} Point */

/** @param {number} last */
function cellsUpTo(last) {
  const range = Array.from({ length: 2 * last + 1 }, (_, i) => i - last);
  return range.flatMap((x) => range.map((z) => [x, z]));
}

function hallOfPillars() {
  const pillars = cellsUpTo(LAST_PILLAR).map(([x, z]) => [x * PILLAR_PITCH, z * PILLAR_PITCH, PILLAR_HALF_WIDTH]);
  const squares = [[0, 0, (LAST_PILLAR + 0.5) * PILLAR_PITCH], ...pillars];
  const vertices = squares.flatMap(([x, z, r]) => [x - r, 0, z - r, x + r, 0, z - r, x + r, 0, z + r, x - r, 0, z + r]);
  const indices = Array.from({ length: squares.length * 4 }, (_, i) => i);
  return meshFromOutlines({ vertices, indices, faceSizes: squares.map(() => 4) });
}

/** Loose rows round the origin, clear of the pillars, in no order. @param {number} count */
function layOut(count) {
  let seed = count;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  /** @param {number} value */
  const fromPillar = (value) => Math.abs(value - Math.round(value / PILLAR_PITCH) * PILLAR_PITCH);
  return cellsUpTo(Math.ceil(Math.sqrt(count) * 0.53))
    .sort((a, b) => Math.max(...a.map(Math.abs)) - Math.max(...b.map(Math.abs)))
    .map((cell) => cell.map((value) => value + (random() - 0.5) * 0.38))
    .filter((cell) => Math.max(...cell.map(fromPillar)) > PILLAR_HALF_WIDTH)
    .slice(0, count)
    .map(([x, z]) => {
      const quarter = (Math.floor(random() * 4) * Math.PI) / 2;
      const goal = { x: x + Math.cos(quarter) * JOURNEY, y: 0, z: z + Math.sin(quarter) * JOURNEY };
      return { start: { x, y: 0, z }, goal, order: random() };
    })
    .sort((a, b) => a.order - b.order);
}

/** @param {Point} a @param {Point} b */
const distance = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);

/** @param {ReturnType<typeof layOut>} walkers @param {Point[]} ends */
function judge(walkers, ends) {
  const nearest = Math.min(
    ...ends.map((end, i) => Math.min(2 * RADIUS, ...ends.slice(0, i).map((other) => distance(end, other)))),
  );
  const gained = walkers.reduce((sum, { goal }, i) => sum + JOURNEY - distance(ends[i], goal), 0);
  return {
    'worst overlap': 1 - nearest / (2 * RADIUS),
    'speed made good': gained / walkers.length / (DT * (WARM_STEPS + TIMED_STEPS)),
  };
}

/** @param {number} count @param {string} tileMaker */
export function compareCrowds(count, tileMaker) {
  const mesh = hallOfPillars();
  const walkers = layOut(count);
  const ours = new Crowd(mesh);
  const ids = ours.addAgents(
    walkers.map(({ start }) => start),
    { radius: RADIUS, speed: SPEED, neighbourDistance: NEIGHBOUR_DISTANCE },
  );
  ours.setGoals(
    ids,
    walkers.map(({ goal }) => goal),
  );
  const peer = new DetourCrowd(toDetour(mesh, tileMaker), { maxAgents: count, maxAgentRadius: RADIUS });
  const agents = walkers.map(({ start, goal }) => {
    const agent = peer.addAgent(start, {
      radius: RADIUS,
      height: 2,
      maxSpeed: SPEED,
      maxAcceleration: 4 * SPEED,
      collisionQueryRange: NEIGHBOUR_DISTANCE,
      updateFlags: ANTICIPATE_TURNS_AND_AVOID,
    });
    if (!agent.requestMoveTarget(goal)) throw new Error('DetourCrowd refused a goal');
    return agent;
  });

  const [ourTime, peerTime] = race([() => ours.step(DT), () => peer.update(DT)], TIMED_STEPS, WARM_STEPS);
  const ourEnds = Array.from(ids, (id) => ours.position(id)).map(([x, y, z]) => ({ x, y, z }));
  const [ourQuality, peerQuality] = [ourEnds, agents.map((agent) => agent.position())].map((ends) =>
    judge(walkers, ends),
  );
  const workload = `A step of ${count.toLocaleString('en')} agents`;
  report(
    workload,
    'Byway',
    ourTime,
    ourQuality['speed made good'] > 0 && ourQuality['worst overlap'] < 0.1,
    ourQuality,
  );
  report(workload, PEER, peerTime, peerQuality['speed made good'] > 0, peerQuality);
}
