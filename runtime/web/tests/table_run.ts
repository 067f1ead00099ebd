// Runs in the browser, for table.test.ts: the page's physics and sound, offline and with no picture.
import RAPIER from '@dimforge/rapier3d-compat';
import { Tetrachord } from 'tetrachord';
import { MathUtils, Vector3 } from 'three';

import { fetchProp, loadProps } from '../page/props.js';
import { dropAt, motionOf, type Toss } from '../page/toss.js';
import { type Thing, World } from '../page/world.js';

export interface Outcome {
    name: string;
    /** Of its centre, in the end. */
    height: number;
    speed: number;
    /** The furthest that it got from its start, in plan. */
    travel: number;
    impacts: number;
}

MathUtils.seededRandom(1);
Math.random = (): number => MathUtils.seededRandom();
await RAPIER.init();
const sound = await Tetrachord.create(new OfflineAudioContext(2, 128, 48000), { maxEvents: 1 << 18 });
const world = new World(sound, sound.loadModel(await (await fetchProp('table.tetc')).arrayBuffer()));
const props = await loadProps(sound);

async function watch(thing: Thing, seconds: number): Promise<Outcome> {
    const { centre, velocity, kind } = thing;
    const start = centre.clone();
    const before = await sound.statistics();
    let travel = 0;
    for (let time = 0; time < seconds && world.moving; time += 0.1) {
        world.advance(0.1);
        travel = Math.max(travel, centre.clone().sub(start).setY(0).length());
    }
    const impacts = (await sound.statistics()).impacts - before.impacts;
    return { name: kind.name, height: centre.y, speed: velocity.length(), travel, impacts };
}

/** Tosses each prop alone onto the table. */
export async function tossEach(toss: Toss, seconds: number): Promise<Outcome[]> {
    const outcomes: Outcome[] = [];
    for (const [kind] of Object.values(props)) {
        world.clear();
        outcomes.push(await watch(world.add(kind, motionOf(toss, kind, [], new Vector3(0, 1, 1))), seconds));
    }
    return outcomes;
}

/** A marble is carried over a bowl, and let go. */
export async function marbleIntoBowl(): Promise<[held: Outcome, fallen: Outcome]> {
    world.clear();
    world.add(props.bowl[0], dropAt(props.bowl[0], 0, 0, 0.01));
    const marble = world.add(props.marble[0], { position: new Vector3(0.2, 0.15, 0) });
    world.grab(marble, new Vector3(0.02, 0.1, 0));
    const held = await watch(marble, 2);
    world.letGo();
    return [held, await watch(marble, 3)];
}
