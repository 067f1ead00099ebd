// A mouse or a finger: it taps what it lands on, and carries it if it then moves. Elsewhere it turns the view.
import { Plane, Raycaster, Vector2, Vector3 } from 'three';

import type { Stage } from './stage.js';
import { table, type Thing, type World } from './world.js';

const slack = 5; // pixels that a tap may move
const fingerRadius = 22; // pixels; a marble is smaller than that

interface Touched {
    thing: Thing | undefined;
    point: Vector3;
    outward: Vector3;
}

export function addHand(stage: Stage, world: World, ontap: (thing: Thing) => void): void {
    const { canvas, camera, controls } = stage;
    const caster = new Raycaster();
    let press: { id: number; at: Vector2; touched: Touched; offset: Vector3; moved: boolean } | undefined;

    const pixel = (event: PointerEvent): Vector2 => new Vector2(event.clientX, event.clientY);

    function aim({ clientX, clientY }: PointerEvent): void {
        caster.setFromCamera(
            new Vector2((2 * clientX) / canvas.clientWidth - 1, 1 - (2 * clientY) / canvas.clientHeight),
            camera,
        );
    }

    function touch(event: PointerEvent): Touched | undefined {
        aim(event);
        const [hit] = caster.intersectObjects([stage.top, ...stage.meshes.values()], false);
        const outward =
            hit?.face?.normal.clone().transformDirection(hit.object.matrixWorld) ?? new Vector3(0, 1, 0);
        for (const [thing, mesh] of stage.meshes)
            if (mesh === hit?.object) return { thing, point: hit.point, outward };
        for (const [thing, { position }] of stage.meshes) {
            const { x, y } = position.clone().project(camera);
            const seen = new Vector2(((1 + x) / 2) * canvas.clientWidth, ((1 - y) / 2) * canvas.clientHeight);
            if (seen.distanceTo(pixel(event)) < fingerRadius)
                return { thing, point: position.clone(), outward };
        }
        return hit && { thing: undefined, point: hit.point, outward };
    }

    /** Up the screen lifts a thing. Down sets it on the table, and then slides it towards the viewer. */
    function carry(event: PointerEvent, thing: Thing, grip: Vector3, offset: Vector3): void {
        aim(event);
        const facing = camera.getWorldDirection(new Vector3());
        const upright = new Plane().setFromNormalAndCoplanarPoint(
            facing.setY(facing.y / 3).normalize(),
            grip,
        );
        const point = caster.ray.intersectPlane(upright, new Vector3());
        if (!point) return;
        if (point.y < grip.y) caster.ray.intersectPlane(new Plane(new Vector3(0, 1, 0), -grip.y), point);
        const target = point.add(offset);
        const height = Math.min(target.y, 0.6);
        world.grab(
            thing,
            target
                .setY(0)
                .clampLength(0, table.radius + 0.1)
                .setY(height),
        );
    }

    // It captures, so as to come before the view's own controls.
    canvas.addEventListener(
        'pointerdown',
        (event) => {
            const touched = press || event.button !== 0 ? undefined : touch(event);
            if (!touched) return;
            const { thing, point, outward } = touched;
            press = {
                id: event.pointerId,
                at: pixel(event),
                touched,
                offset: thing?.centre.clone().sub(point) ?? new Vector3(),
                moved: false,
            };
            if (!thing) return;
            controls.enabled = false;
            canvas.setPointerCapture(event.pointerId);
            world.tap(thing, point, outward);
            ontap(thing);
        },
        { capture: true },
    );

    canvas.addEventListener('pointermove', (event) => {
        if (event.buttons === 0) canvas.style.cursor = touch(event)?.thing ? 'grab' : '';
        if (press?.id !== event.pointerId) return;
        press.moved ||= press.at.distanceTo(pixel(event)) > slack;
        if (!press.moved || !press.touched.thing) return;
        canvas.style.cursor = 'grabbing';
        carry(event, press.touched.thing, press.touched.point, press.offset);
    });

    for (const type of ['pointerup', 'pointercancel'] as const) {
        canvas.addEventListener(type, (event) => {
            if (press?.id !== event.pointerId) return;
            const { thing, point, outward } = press.touched;
            if (!thing && !press.moved && type === 'pointerup') {
                world.tap(undefined, point, outward);
                stage.ripple(point, 1);
            }
            world.letGo();
            controls.enabled = true;
            canvas.style.cursor = '';
            press = undefined;
        });
    }
}
