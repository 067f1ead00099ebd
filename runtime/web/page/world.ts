// The table and the things on it, moved by Rapier and heard through Tetrachord.
import RAPIER from '@dimforge/rapier3d-compat';
import type { Body, Model, Tetrachord } from 'tetrachord';
import { Quaternion, Vector3 } from 'three';

import { type Knock, notePose, reportPair, type Sounding, sounding } from './contacts.js';
import type { Kind } from './kind.js';
import { collidersOf, edgeGroups, topGroups } from './solid.js';

export const table = { radius: 0.38, thickness: 0.028, rimWidth: 0.02, rimHeight: 0.024 };
export const gravity = 9.81;

export type Surface = 'wood' | 'stone' | 'felt';

export interface Thing extends Sounding {
    readonly kind: Kind;
}

export interface Motion {
    position: Vector3;
    rotation?: Quaternion;
    velocity?: Vector3;
    spin?: Vector3;
}

const tick = 1 / 240; // s; short enough for thin walls, and for gentle impacts to be told from jitter
const mostThings = 20; // past it, the oldest goes
const lostDepth = 1.5; // m below the table
const rimSides = 96;

// A real table's knock drowns a thing's ring, and its rumble under a marble is 50 dB fainter than that.
const knockGain = 0.3;
const rubGain = 40;

const surfaces = {
    wood: { friction: 0.45, restitution: 0.42, rolling: 0.016 },
    stone: { friction: 0.4, restitution: 0.7, rolling: 0.011 },
    felt: { friction: 0.9, restitution: 0.1, rolling: 0.05 },
};

export class World {
    readonly things: Thing[] = [];
    onknock: (knock: Knock) => void = () => undefined;

    private readonly physics = new RAPIER.World({ x: 0, y: -gravity, z: 0 });
    private readonly events = new RAPIER.EventQueue(true);
    private readonly bodies = new Map<number, Sounding>(); // by Rapier's handle
    private readonly top: Sounding;
    private readonly voices: Record<Surface, Pick<Sounding, 'voice' | 'rubbed'>>;
    private readonly mallet: Body;
    private surface: Surface = 'wood';
    private taps: { thing: Thing | undefined; point: Vector3; normal: Vector3 }[] = [];
    private hold: { thing: Thing; target: Vector3 } | undefined;
    private owed = 0; // s

    constructor(
        private readonly sound: Tetrachord,
        wood: Model,
    ) {
        this.physics.timestep = tick;
        this.physics.lengthUnit = 0.1;

        const rigid = this.physics.createRigidBody(RAPIER.RigidBodyDesc.fixed());
        const { radius, thickness, rimWidth, rimHeight } = table;
        const parts = [
            RAPIER.ColliderDesc.cylinder(thickness, radius)
                .setTranslation(0, -thickness, 0)
                .setCollisionGroups(topGroups),
        ];
        for (let i = 0; i < rimSides; ++i) {
            const turn = new Quaternion().setFromAxisAngle(
                new Vector3(0, 1, 0),
                (2 * Math.PI * i) / rimSides,
            );
            const { x, z } = new Vector3(radius - rimWidth / 2, 0, 0).applyQuaternion(turn);
            const side = RAPIER.ColliderDesc.cuboid(rimWidth / 2, rimHeight, (Math.PI * radius) / rimSides);
            parts.push(side.setTranslation(x, 0, z).setRotation(turn).setCollisionGroups(edgeGroups));
        }
        for (const part of parts) {
            part.setRestitutionCombineRule(RAPIER.CoefficientCombineRule.Min);
            this.physics.createCollider(part, rigid);
        }

        const slab = (model: Model, gain: number): Body => {
            const voice = sound.createBody({ model, fixed: true, position: model.info.centreOfMass });
            voice.setControls({ gain });
            return voice;
        };
        const stone = wood.vary({ density: 2700, young: 5e10, loss: 0.02, roughness: 4e-5 });
        const felt = sound.createBody({ fixed: true, young: 5e8, roughness: 2e-5 }); // mute, and dulls what lands
        this.voices = {
            wood: { voice: slab(wood, knockGain), rubbed: slab(wood, rubGain) },
            stone: { voice: slab(stone, knockGain), rubbed: slab(stone, 2 * rubGain) },
            felt: { voice: felt, rubbed: felt },
        };
        this.mallet = sound.createBody({ young: 3e10 });
        this.top = sounding(rigid, felt);
        this.bodies.set(rigid.handle, this.top);
        this.setSurface('wood');
    }

    get moving(): boolean {
        return this.things.some(({ rigid }) => !rigid.isSleeping());
    }

    setSurface(surface: Surface): void {
        this.surface = surface;
        Object.assign(this.top, this.voices[surface]);
        for (let i = 0; i < this.top.rigid.numColliders(); ++i) {
            this.top.rigid.collider(i).setFriction(surfaces[surface].friction);
            this.top.rigid.collider(i).setRestitution(surfaces[surface].restitution);
        }
    }

    add(kind: Kind, motion: Motion): Thing {
        const {
            position,
            rotation = new Quaternion(),
            velocity = new Vector3(),
            spin = new Vector3(),
        } = motion;
        const { solid, shape } = kind;
        const rigid = this.physics.createRigidBody(
            RAPIER.RigidBodyDesc.dynamic()
                .setTranslation(position.x, position.y, position.z)
                .setRotation(rotation)
                .setLinvel(velocity.x, velocity.y, velocity.z)
                .setAngvel(spin)
                .setAngularDamping(0.5)
                .setAdditionalMassProperties(solid.mass, new Vector3(), solid.moments, solid.axes)
                .setCcdEnabled(solid.form === 'ball'),
        );
        for (const collider of collidersOf(solid)) {
            collider.setDensity(0).setFriction(shape.friction).setRestitution(shape.restitution);
            this.physics.createCollider(
                collider.setActiveEvents(RAPIER.ActiveEvents.CONTACT_FORCE_EVENTS),
                rigid,
            );
        }
        const voice = this.sound.createBody({ model: kind.model, position, rotation });
        voice.setControls({ gain: kind.gain });

        const thing = { ...sounding(rigid, voice), kind };
        this.bodies.set(rigid.handle, thing);
        this.things.push(thing);
        const oldest = this.things.find((each) => each !== this.hold?.thing);
        if (oldest && this.things.length > mostThings) this.remove(oldest);
        return thing;
    }

    clear(): void {
        for (const thing of [...this.things]) this.remove(thing);
    }

    /** A mallet's tap on a thing, or on the table. It sounds, and moves nothing. */
    tap(thing: Thing | undefined, point: Vector3, outward: Vector3): void {
        this.taps.push({ thing, point, normal: outward.clone().negate() });
    }

    /** Draws a thing's centre towards `target` in every step, until it is let go with the speed that it has. */
    grab(thing: Thing, target: Vector3): void {
        this.hold = this.things.includes(thing) ? { thing, target } : undefined;
    }

    letGo(): void {
        this.hold = undefined;
    }

    advance(seconds: number): void {
        for (this.owed += seconds; this.owed >= tick; this.owed -= tick) this.step();
        for (const thing of this.things.filter(({ centre }) => centre.y < -lostDepth)) this.remove(thing);
    }

    private step(): void {
        const { physics, sound } = this;
        sound.beginTick(tick);
        this.pull();
        for (const thing of this.things) if (!thing.rigid.isSleeping()) notePose(thing);
        for (const { thing, point, normal } of this.taps.splice(0)) {
            const mass = Math.min(0.15, (thing?.kind.solid.mass ?? Infinity) / 5);
            if (!thing || this.things.includes(thing))
                sound.reportImpact({
                    a: (thing ?? this.top).voice,
                    b: this.mallet,
                    point,
                    normal,
                    speed: 2,
                    mass,
                });
        }

        physics.step(this.events);
        const touching = new Set<Sounding | undefined>();
        this.events.drainContactForceEvents((event) => {
            let first = physics.getCollider(event.collider1());
            let second = physics.getCollider(event.collider2());
            if (first.parent()?.isFixed()) [first, second] = [second, first];
            const [a, b] = [first, second].map((collider) =>
                this.bodies.get(collider.parent()?.handle ?? -1),
            );
            const knock =
                a && b && reportPair(physics, sound, [first, second], [a, b], event.totalForceMagnitude());
            if (knock) this.onknock(knock);
            touching.add(a).add(b);
        });
        for (const thing of this.things) if (touching.has(thing)) this.resistRolling(thing);
    }

    /** A critically damped spring, of about a hand's stiffness and speed. */
    private pull(): void {
        if (!this.hold) return;
        const { rigid } = this.hold.thing;
        const wanted = this.hold.target
            .clone()
            .sub(rigid.translation())
            .multiplyScalar(18)
            .clampLength(0, 2.5);
        rigid.setLinvel(new Vector3().copy(rigid.linvel()).lerp(wanted, 72 * tick), true);
        rigid.setAngvel(new Vector3().copy(rigid.angvel()).multiplyScalar(1 - 12 * tick), true);
    }

    /** Rapier has no rolling resistance. This is its torque, on a wheel of the thing's size. A rim has more than a ball. */
    private resistRolling({ rigid, kind }: Thing): void {
        const spin = new Vector3().copy(rigid.angvel());
        const { form, bounds } = kind.solid;
        const resistance = surfaces[this.surface].rolling * (form === 'ball' ? 1 : 2);
        const lost = (2 * resistance * gravity * tick) / bounds.max.x;
        rigid.setAngvel(spin.setLength(Math.max(0, spin.length() - lost)), false);
    }

    private remove(thing: Thing): void {
        if (this.hold?.thing === thing) this.letGo();
        this.things.splice(this.things.indexOf(thing), 1);
        this.bodies.delete(thing.rigid.handle);
        this.physics.removeRigidBody(thing.rigid);
        thing.voice.destroy();
    }
}
