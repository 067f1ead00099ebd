// How a new thing arrives: dropped, thrown or rolled.
import { Euler, Quaternion, Vector3 } from 'three';

import type { Kind } from './kind.js';
import { gravity, type Motion, table, type Thing } from './world.js';

export type Toss = 'drop' | 'throw' | 'roll';

const up = new Vector3(0, 1, 0);
const between = (low: number, high: number): number => low + (high - low) * Math.random();
const anyWay = (size: number): Vector3 => new Vector3().randomDirection().multiplyScalar(size);

/** The roomiest of a few places. */
function clearest(things: readonly Thing[], place: () => Vector3): Vector3 {
    const room = (at: Vector3): number =>
        Math.min(...things.map(({ rigid, kind }) => at.distanceTo(rigid.translation()) - kind.solid.radius));
    return Array.from({ length: 12 }, place).reduce((best, at) => (room(at) > room(best) ? at : best));
}

/** Lifts a place until a thing there would overlap no other. */
function above(things: readonly Thing[], at: Vector3, radius: number): Vector3 {
    const overlaps = ({ rigid, kind }: Thing): boolean =>
        at.distanceTo(rigid.translation()) < 0.8 * (radius + kind.solid.radius);
    while (things.some(overlaps)) at.y += 0.01;
    return at;
}

export function dropAt({ solid }: Kind, x: number, z: number, fall: number): Motion {
    const tilt = solid.radius < 0.03 ? Math.PI : 0.09 * Math.min(1, solid.bounds.max.x / solid.bounds.max.y);
    const rotation = new Quaternion().setFromEuler(
        new Euler(tilt * between(0.6, 1), between(0, 7), 0, 'YXZ'),
    );
    return { position: new Vector3(x, fall - solid.bounds.min.y, z), rotation };
}

function drop(kind: Kind, things: readonly Thing[]): Motion {
    const { radius, form } = kind.solid;
    const reach = Math.max(0, table.radius - 0.05 - radius);
    const { x, z } = clearest(things, () =>
        new Vector3().setFromCylindricalCoords(reach * Math.sqrt(Math.random()), between(0, 7), 0),
    );
    const motion = dropAt(kind, x, z, radius < 0.05 ? 0.2 : 0.11);
    above(things, motion.position, radius);
    return form === 'ball' || form === 'convex' ? { ...motion, spin: anyWay(8) } : motion;
}

/** From the viewer's side, at one of the things on the table. */
function lob({ solid }: Kind, things: readonly Thing[], towardsViewer: Vector3): Motion {
    const seconds = 0.36;
    const from = towardsViewer.clone().applyAxisAngle(up, between(-0.7, 0.7)).multiplyScalar(0.4);
    const position = above(things, from.setY(0.14 + solid.radius), solid.radius);
    const aim = things[Math.floor(Math.random() * things.length)]?.centre ?? new Vector3();
    const velocity = aim.clone().clampLength(0, 0.2).sub(position).divideScalar(seconds);
    velocity.y += (gravity * seconds) / 2;
    return { position, velocity, rotation: new Quaternion().random(), spin: anyWay(0.6 / solid.radius) };
}

/** On its side, across the table. Our props are round about Y. */
function roll({ solid }: Kind, things: readonly Thing[], towardsViewer: Vector3): Motion {
    const wheel = solid.form === 'convex' ? solid.radius : Math.max(solid.bounds.max.x, -solid.bounds.min.x);
    const reach = Math.max(0.01, table.radius - 0.05 - solid.radius);
    const position = clearest(things, () =>
        towardsViewer
            .clone()
            .applyAxisAngle(up, between(-2, 2))
            .multiplyScalar(reach)
            .setY(wheel + 0.0003),
    );
    const heading = position
        .clone()
        .setY(0)
        .normalize()
        .applyAxisAngle(up, Math.PI + between(-0.6, 0.6));
    const axle = up.clone().cross(heading);
    const speed = between(0.55, 0.75);
    return {
        position: above(things, position, solid.radius),
        rotation: new Quaternion().setFromUnitVectors(up, axle),
        velocity: heading.multiplyScalar(speed),
        spin: axle.multiplyScalar(speed / wheel),
    };
}

export function motionOf(toss: Toss, kind: Kind, things: readonly Thing[], viewer: Vector3): Motion {
    return { drop, throw: lob, roll }[toss](kind, things, viewer.clone().setY(0).normalize());
}
