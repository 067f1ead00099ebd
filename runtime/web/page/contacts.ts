// Turns Rapier's contacts into Tetrachord's reports. This is all that a game on Rapier needs of the page.
import type RAPIER from '@dimforge/rapier3d-compat';
import type { Body, Quat, Tetrachord, Vec3 } from 'tetrachord';
import { Vector3 } from 'three';

/** A rigid body, its voice, and how it moved as the step began: an impact's speed is gone by its end. */
export interface Sounding {
    readonly rigid: RAPIER.RigidBody;
    voice: Body;
    /** The voice that takes its scraping and rolling; usually the same. */
    rubbed: Body;
    readonly centre: Vector3;
    rotation: Quat;
    readonly velocity: Vector3;
    readonly spin: Vector3;
}

export interface Knock {
    readonly a: Sounding;
    readonly b: Sounding;
    readonly point: Vector3;
    readonly speed: number;
}

const restingSpeed = 0.1; // m/s; a slower approach is a solver's jitter at 240 Hz
const heaviestLoad = 20; // N/kg; a greater force is the end of an impact, which has been heard

export function sounding(rigid: RAPIER.RigidBody, voice: Body): Sounding {
    return {
        rigid,
        voice,
        rubbed: voice,
        centre: new Vector3().copy(rigid.translation()),
        rotation: rigid.rotation(),
        velocity: new Vector3(),
        spin: new Vector3(),
    };
}

/** Before each step. */
export function notePose(body: Sounding): void {
    body.rotation = body.rigid.rotation();
    body.voice.setPose(body.centre.copy(body.rigid.translation()), body.rotation);
    body.velocity.copy(body.rigid.linvel());
    body.spin.copy(body.rigid.angvel());
}

function velocityAt(
    { centre, velocity, spin }: Record<'centre' | 'velocity' | 'spin', Vec3>,
    point: Vector3,
): Vector3 {
    return new Vector3().copy(spin).cross(point.clone().sub(centre)).add(velocity);
}

/**
 * After each step, for each pair of colliders that pushed on each other with `force` newtons. The first is that of
 * `a`, and lies at its centre of mass.
 */
export function reportPair(
    world: RAPIER.World,
    sound: Tetrachord,
    [first, second]: [RAPIER.Collider, RAPIER.Collider],
    [a, b]: [Sounding, Sounding],
    force: number,
): Knock | undefined {
    // Rapier does not say how a compound's points shared the force. The one that was heading deepest stands for all.
    let found = undefined as { point: Vector3; normal: Vector3; relative: Vector3; gap: number } | undefined;
    world.contactPair(first, second, (manifold, flipped) => {
        const gaps = Array.from({ length: manifold.numContacts() }, (_, i) => manifold.contactDist(i));
        if (gaps.length === 0) return;
        const nearest = Math.min(...gaps);
        const i = gaps.indexOf(nearest);
        const local = flipped ? manifold.localContactPoint2(i) : manifold.localContactPoint1(i);
        if (!local) return;
        const point = new Vector3().copy(local).applyQuaternion(a.rotation).add(a.centre);
        const normal = new Vector3().copy(manifold.normal()).multiplyScalar(flipped ? 1 : -1);
        const relative = velocityAt(a, point).sub(velocityAt(b, point));
        const gap = nearest + relative.dot(normal) * world.timestep;
        if (!found || gap < found.gap) found = { point, normal, relative, gap };
    });
    if (!found) return undefined;

    const { point, normal, relative } = found;
    // Only an approach that the step has stopped counts: the front of a wheel is for ever approaching the ground.
    const now = ({ rigid, centre }: Sounding): Vector3 =>
        velocityAt({ centre, velocity: rigid.linvel(), spin: rigid.angvel() }, point);
    const speed = Math.min(0, now(a).sub(now(b)).dot(normal)) - relative.dot(normal);
    if (speed > restingSpeed) {
        sound.reportImpact({ a: a.voice, b: b.voice, point, normal, speed, impulse: force * world.timestep });
        return { a, b, point, speed };
    }
    const load = Math.min(force, heaviestLoad * a.rigid.mass());
    const roller = a.spin.lengthSq() > b.spin.lengthSq() ? a : b;
    const rollSpeed = a.spin.clone().sub(b.spin).cross(normal).length() * point.distanceTo(roller.centre);
    sound.reportContact({
        a: a.rubbed,
        b: b.rubbed,
        point,
        normal,
        load,
        slipSpeed: relative.cross(normal).length(),
        rollSpeed,
    });
    return undefined;
}
