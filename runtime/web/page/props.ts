// Our props, and a visitor's. As in a game, each of ours is drawn from its own art, and its asset holds only sound.
import type { Tetrachord } from 'tetrachord';
import { type BufferGeometry, type Material, Mesh, MeshPhysicalMaterial, SphereGeometry } from 'three';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { mergeVertices, toCreasedNormals } from 'three/addons/utils/BufferGeometryUtils.js';

import type { Kind } from './kind.js';
import { glass, glaze, meshOf, metal, textureOf } from './looks.js';
import { type Form, scaledSolid, solidOf } from './solid.js';
import { swirl } from './textures.js';
import { table } from './world.js';

/** One button of the shelf, which gives each size in turn. */
export type Prop = readonly [Kind, ...Kind[]];

interface Recipe {
    name: string;
    file: string;
    form: Form;
    material: () => Material | Promise<Material>;
    /** Of the other sizes' pitch to the cooked one's. Pitch goes inversely with size. */
    intervals?: number[];
    /** Real things differ by more in loudness than a phone's speaker can show. */
    gain?: number;
    /** In m. Polished glass would roll in silence. */
    roughness?: number;
}

const largestFile = 256 << 20;

export async function fetchProp(file: string): Promise<Blob> {
    const response = await fetch(`props/${file}`);
    if (!response.ok)
        throw new Error(`props/${file} gave status ${response.status}. Serve the whole folder.`);
    return response.blob();
}

const glazed = (file: string) => async (): Promise<Material> =>
    glaze(await textureOf(await fetchProp(file), '#efe9dd'));

const recipes = {
    bowl: {
        name: 'Bowl',
        file: 'bowl',
        form: 'turned',
        material: glazed('bowl.png'),
        intervals: [3 / 2, 5 / 4, 9 / 8],
    },
    glass: {
        name: 'Glass',
        file: 'wine_glass',
        form: 'turned',
        gain: 2,
        material: () => glass('#d5ecf7', 0.02),
        intervals: [5 / 4, 3 / 2, 9 / 8],
    },
    bell: {
        name: 'Bell',
        file: 'bell',
        form: 'turned',
        material: () => metal('#e2b57c', 0.24),
        intervals: [3 / 2, 5 / 4, 2],
    },
    marble: {
        name: 'Marble',
        file: 'marble',
        form: 'ball',
        gain: 12,
        roughness: 4e-4,
        material: () => new MeshPhysicalMaterial({ map: swirl(), roughness: 0.1, clearcoat: 1 }),
    },
    plate: {
        name: 'Plate',
        file: 'plate',
        form: 'turned',
        gain: 0.8,
        material: glazed('plate.png'),
        intervals: [3 / 2, 5 / 4],
    },
    ring: {
        name: 'Ring',
        file: 'ring',
        form: 'turned',
        gain: 6,
        material: () => metal('#f2d48a', 0.16),
        intervals: [3 / 4, 5 / 4],
    },
    bottle: {
        name: 'Bottle',
        file: 'bottle',
        form: 'turned',
        material: () => glass('#1f8a55', 0.45),
        intervals: [5 / 4],
    },
    die: { name: 'Die', file: 'die', form: 'convex', gain: 24, material: glazed('die.tga') },
} satisfies Record<string, Recipe>;

export type Props = Record<keyof typeof recipes, Prop>;

function resized(kind: Kind, scale: number): Kind {
    const mesh = kind.mesh.clone();
    mesh.scale.multiplyScalar(scale);
    return { ...kind, mesh, model: kind.model.vary({ scale }), solid: scaledSolid(kind.solid, scale) };
}

async function artOf(file: string): Promise<BufferGeometry> {
    const [part] = new OBJLoader().parse(await (await fetchProp(`${file}.obj`)).text()).children;
    if (!(part instanceof Mesh)) throw new Error(`props/${file}.obj holds no mesh.`);
    // Normals are shared between corners that lie within 0.01 units of each other, so the unit is made 0.1 mm.
    const smooth = toCreasedNormals((part as Mesh).geometry.scale(1e4, 1e4, 1e4), 0.7);
    return mergeVertices(smooth).scale(1e-4, 1e-4, 1e-4);
}

async function loadProp(sound: Tetrachord, recipe: Recipe): Promise<Prop> {
    const { name, file, form, intervals = [], gain = 1, roughness } = recipe;
    const [bytes, art, material] = await Promise.all([
        fetchProp(`${file}.tetc`).then((blob) => blob.arrayBuffer()),
        form === 'ball' ? undefined : artOf(file),
        recipe.material(),
    ]);
    const cooked = sound.loadModel(bytes);
    const model = roughness ? cooked.vary({ roughness }) : cooked;
    const shape = sound.readShape(bytes);
    const {
        centreOfMass: { x, y, z },
        upper,
    } = model.info;
    const geometry = art?.translate(-x, -y, -z) ?? new SphereGeometry(upper.y, 32, 20);
    const kind = {
        name,
        model,
        shape,
        gain,
        mesh: new Mesh(geometry, material),
        solid: solidOf(geometry, shape, form),
    };
    return [kind, ...intervals.map((interval) => resized(kind, 1 / interval))];
}

export async function loadProps(sound: Tetrachord): Promise<Props> {
    const loading = Object.entries(recipes).map(
        async ([key, recipe]) => [key, await loadProp(sound, recipe)] as const,
    );
    return Object.fromEntries(await Promise.all(loading)) as Props;
}

/** A file of the visitor's, and a remark if it had to be resized. It never leaves their browser. */
export async function openProp(sound: Tetrachord, file: File): Promise<{ prop: Prop; remark: string }> {
    if (file.size > largestFile) throw new Error('it is over 256 MB. Cook it with --for sound.');
    if (/\.(obj|stl|ply|off|glb|gltf|fbx|dae|3ds|3mf)$/i.test(file.name))
        throw new Error('this is a mesh. Cook it into a .tetc with tetconvert first.');
    const bytes = await file.arrayBuffer();
    const shape = sound.readShape(bytes);
    const model = sound.loadModel(bytes);
    const mesh = await meshOf(shape);
    const name = file.name.replace(/\.tetc$/i, '');
    const kind = { name, model, shape, gain: 1, mesh, solid: solidOf(mesh.geometry, shape, 'hollow') };

    const { radius, pieces } = kind.solid;
    const scale = Math.min(Math.max(radius, 0.012), 0.55 * table.radius) / radius;
    if (scale === 1 && pieces.length > 0) return { prop: [kind], remark: '' };
    try {
        if (pieces.length === 0)
            throw new Error('it is drawn flat, and has nothing to collide with. Cook it with --for sound.');
        if (scale < 1 / 16 || scale > 16)
            throw new Error(
                `it is ${(2 * radius).toPrecision(2)} m across, which will not go on a table. Cook it with --size 0.2.`,
            );
        const remark = `${file.name} is shown and heard at ${Number(scale.toPrecision(2))} times its size, to suit the table.`;
        return { prop: [resized(kind, scale)], remark };
    } finally {
        model.release();
    }
}
