// A shape as Rapier needs it: convex pieces, so that a bowl is hollow, and the principal axes of its inertia.
import RAPIER from '@dimforge/rapier3d-compat';
import type { Shape } from 'tetrachord';
import { Box3, type BufferGeometry, Matrix3, Matrix4, Quaternion, Vector2, Vector3 } from 'three';
import { ConvexHull } from 'three/addons/math/ConvexHull.js';

/** What is `turned` is hollow, and round about Y. */
export type Form = 'ball' | 'convex' | 'hollow' | 'turned';

export interface Solid {
    readonly form: Form;
    readonly bounds: Box3;
    /** From the centre of mass to the furthest point. */
    readonly radius: number;
    /** Their points. */
    readonly pieces: readonly Float32Array[];
    /** For a turned thing, the circles on which it can stand or roll: x is a radius, and y its height. */
    readonly rims: readonly Vector2[];
    /** The whole surface, on which a ball rolls smoothly where the pieces' seams would make it rattle. */
    readonly vertices: Float32Array;
    readonly triangles: Uint32Array;
    readonly mass: number;
    readonly moments: Vector3;
    readonly axes: Quaternion;
}

type Polygon = Vector3[];
type Axis = 0 | 1 | 2;

const cuts = 5; // so 32 pieces
const rimThickness = 0.001; // m

function clipped(polygon: Polygon, axis: Axis, at: number, side: number): Polygon {
    const kept: Polygon = [];
    polygon.forEach((from, i) => {
        const to = polygon[(i + 1) % polygon.length] ?? from;
        const here = side * (from.getComponent(axis) - at);
        const there = side * (to.getComponent(axis) - at);
        if (here >= 0) kept.push(from);
        if (here * there < 0) kept.push(from.clone().lerp(to, here / (here - there)));
    });
    return kept;
}

/** Halves the surface across its longest side, again and again. A short piece of a wall is nearly convex. */
function halves(polygons: Polygon[], times: number): Vector3[][] {
    const points = polygons.flat();
    if (times === 0 || points.length === 0) return [points];
    const box = new Box3().setFromPoints(points);
    const { x, y, z } = box.getSize(new Vector3());
    const axis = x >= y && x >= z ? 0 : y >= z ? 1 : 2;
    const middle = box.getCenter(new Vector3()).getComponent(axis);
    return [1, -1].flatMap((side) =>
        halves(
            polygons
                .map((polygon) => clipped(polygon, axis, middle, side))
                .filter(({ length }) => length > 2),
            times - 1,
        ),
    );
}

/** The corners of the points' hull, or none if it has no volume. */
function hullOf(points: Vector3[], grain: number): Float32Array[] {
    const key = (point: Vector3): string =>
        point
            .toArray()
            .map((x) => Math.round(x / grain))
            .join();
    const distinct = [...new Map(points.map((point) => [key(point), point])).values()];
    const hull = distinct.length >= 4 ? new ConvexHull().setFromPoints(distinct) : undefined;
    const corners = new Set<Vector3>();
    let volume = 0;
    for (const { edge, area, constant } of hull?.faces ?? []) {
        corners.add(edge.head().point).add(edge.next.head().point).add(edge.prev.head().point);
        volume += (area * constant) / 3;
    }
    return volume > grain ** 3 ? [new Float32Array([...corners].flatMap((corner) => corner.toArray()))] : [];
}

/** The points of the profile that lie furthest out, in each of a fan of directions. */
function rimsOf(points: Vector3[]): Vector2[] {
    const profile = points.map(({ x, y, z }) => new Vector2(Math.hypot(x, z), y));
    const rims: Vector2[] = [];
    for (let degrees = -87; degrees < 90; degrees += 6) {
        const outward = new Vector2(1, 0).rotateAround(new Vector2(), (degrees * Math.PI) / 180);
        const rim = profile.reduce((best, point) => (point.dot(outward) > best.dot(outward) ? point : best));
        if (rim.x > 2 * rimThickness && rims.every((other) => other.distanceTo(rim) > rimThickness))
            rims.push(rim);
    }
    return rims;
}

/** Jacobi's rotations. */
function principal(inertia: readonly number[]): { moments: Vector3; axes: Quaternion } {
    const tensor = new Matrix3().fromArray(inertia);
    const axes = new Quaternion();
    const at = (row: number, column: number): number => tensor.elements[3 * column + row] ?? 0;
    for (let step = 0; step < 24; ++step) {
        const [about, p, q] = [step % 3, (step + 1) % 3, (step + 2) % 3];
        const angle = at(p, q) === 0 ? 0 : Math.atan((2 * at(p, q)) / (at(p, p) - at(q, q))) / 2;
        const turn = new Quaternion().setFromAxisAngle(new Vector3().setComponent(about, 1), angle);
        const matrix = new Matrix3().setFromMatrix4(new Matrix4().makeRotationFromQuaternion(turn));
        tensor.multiply(matrix).premultiply(matrix.transpose());
        axes.multiply(turn);
    }
    return { moments: new Vector3(at(0, 0), at(1, 1), at(2, 2)), axes };
}

/** `geometry` is indexed, and lies about the centre of mass. */
export function solidOf(geometry: BufferGeometry, shape: Shape, form: Form): Solid {
    const vertices = new Float32Array(geometry.getAttribute('position').array);
    const triangles = new Uint32Array(geometry.getIndex()?.array ?? []);
    const points = Array.from({ length: vertices.length / 3 }, (_, i) =>
        new Vector3().fromArray(vertices, 3 * i),
    );
    const polygons = Array.from({ length: triangles.length / 3 }, (_, i) =>
        Array.from(triangles.subarray(3 * i, 3 * i + 3)).flatMap((corner) => points[corner] ?? []),
    );
    const radius = points.reduce((most, point) => Math.max(most, point.length()), 0);
    const clouds = form === 'ball' ? [] : halves(polygons, form === 'convex' ? 0 : cuts);
    const pieces = clouds.flatMap((cloud) => hullOf(cloud, radius / 2000));
    const bounds = new Box3().setFromPoints(points);
    return {
        form,
        bounds,
        radius,
        pieces,
        rims: form === 'turned' ? rimsOf(points) : [],
        vertices,
        triangles,
        mass: shape.mass,
        ...principal(shape.inertia),
    };
}

export function scaledSolid(solid: Solid, scale: number): Solid {
    const grown = (points: Float32Array): Float32Array => points.map((x) => x * scale);
    return {
        ...solid,
        bounds: solid.bounds.clone().applyMatrix4(new Matrix4().makeScale(scale, scale, scale)),
        radius: solid.radius * scale,
        pieces: solid.pieces.map(grown),
        rims: solid.rims.map((rim) => rim.clone().multiplyScalar(scale)),
        vertices: grown(solid.vertices),
        mass: solid.mass * scale ** 3,
        moments: solid.moments.clone().multiplyScalar(scale ** 5),
    };
}

// Collision groups: what a collider is, in the upper half, and what it meets, in the lower.
const [top, edge, ball, piece, skin, rim] = [1, 2, 4, 8, 16, 32];
const groups = (is: number, meets: number): number => (is << 16) | meets;

export const topGroups = groups(top, ball | piece | rim);
export const edgeGroups = groups(edge, ball | piece);

function compound(parts: RAPIER.Shape[], heights: number[] = []): RAPIER.ColliderDesc {
    const places = parts.map((_, i) => new Vector3(0, heights[i] ?? 0, 0));
    return RAPIER.ColliderDesc.compound(
        parts,
        places,
        parts.map(() => new Quaternion()),
    );
}

export function collidersOf({
    form,
    radius,
    pieces,
    rims,
    vertices,
    triangles,
}: Solid): RAPIER.ColliderDesc[] {
    if (form === 'ball')
        return [RAPIER.ColliderDesc.ball(radius).setCollisionGroups(groups(ball, top | edge | ball | skin))];
    const hulls = compound(pieces.map((points) => new RAPIER.ConvexPolyhedron(points)));
    const surface = RAPIER.ColliderDesc.trimesh(vertices, triangles, RAPIER.TriMeshFlags.FIX_INTERNAL_EDGES);
    surface.setCollisionGroups(groups(skin, ball));
    if (form !== 'turned') return [hulls.setCollisionGroups(groups(piece, top | edge | piece)), surface];

    // On the table, discs roll truly where facets would knock.
    const half = rimThickness / 2;
    const discs = compound(
        rims.map(({ x }) => new RAPIER.Cylinder(half, x)),
        rims.map(({ y }) => y - half * Math.sign(y)),
    );
    return [
        hulls.setCollisionGroups(groups(piece, edge | piece)),
        surface,
        discs.setCollisionGroups(groups(rim, top)),
    ];
}
