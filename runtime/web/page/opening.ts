// The table as it is first seen, and the few seconds that play once sound is allowed.
import { Vector3 } from 'three';

import type { Kind } from './kind.js';
import type { Props } from './props.js';
import { dropAt } from './toss.js';
import type { Thing, World } from './world.js';

export interface Cue {
    at: number; // s
    /** Gives the thing to listen to. */
    act: () => Thing;
}

export function layTable(world: World, props: Props): Cue[] {
    const size = (prop: Props['bowl'], index: number): Kind => prop[index] ?? prop[0];
    const stand = (kind: Kind, x: number, z: number): Thing =>
        world.add(kind, { position: new Vector3(x, -kind.solid.bounds.min.y, z) });
    const drop = (kind: Kind, x: number, z: number, fall: number) => (): Thing =>
        world.add(kind, dropAt(kind, x, z, fall));
    const ring = (thing: Thing, lip: 'min' | 'max') => (): Thing => {
        const { bounds } = thing.kind.solid;
        world.tap(
            thing,
            new Vector3(bounds.max.x, 0.9 * bounds[lip].y, 0).add(thing.centre),
            new Vector3(1, 0, 0),
        );
        return thing;
    };

    const glasses = [
        stand(size(props.glass, 0), -0.235, -0.06),
        stand(size(props.glass, 1), -0.16, -0.16),
        stand(size(props.glass, 2), -0.06, -0.11),
    ];
    stand(size(props.bottle, 1), -0.03, -0.26);
    stand(size(props.bowl, 0), 0.02, 0.07);
    stand(size(props.plate, 2), -0.17, 0.16);
    const bell = stand(size(props.bell, 2), 0.17, -0.17);

    return [
        ...glasses.map((glass, i) => ({ at: 0.25 + 0.24 * i, act: ring(glass, 'max') })),
        { at: 1.2, act: drop(size(props.bowl, 1), 0.22, 0.03, 0.1) },
        { at: 2.2, act: drop(props.marble[0], 0.055, 0.08, 0.1) },
        { at: 3.1, act: drop(props.die[0], -0.16, 0.15, 0.12) },
        { at: 3.9, act: drop(props.ring[0], 0.13, 0.22, 0.16) },
        { at: 5, act: ring(bell, 'min') },
    ];
}
