// Textures that are painted as the page loads, and so need no download.
import { CanvasTexture, MathUtils, SRGBColorSpace, type Texture } from 'three';

import { context2d, newCanvas } from './dom.js';

type Rgb = [number, number, number];

function hash(x: number, y: number): number {
    let h = Math.imul(x, 374761393) + Math.imul(y, 668265263);
    h = Math.imul(h ^ (h >>> 13), 1274126177);
    return ((h ^ (h >>> 16)) >>> 0) / 2 ** 32;
}

/** Smooth, from 0 to 1. */
function noise(x: number, y: number): number {
    const i = Math.floor(x);
    const j = Math.floor(y);
    const u = MathUtils.smoothstep(x - i, 0, 1);
    const v = MathUtils.smoothstep(y - j, 0, 1);
    return MathUtils.lerp(
        MathUtils.lerp(hash(i, j), hash(i + 1, j), u),
        MathUtils.lerp(hash(i, j + 1), hash(i + 1, j + 1), u),
        v,
    );
}

function clouds(x: number, y: number): number {
    return (
        (8 * noise(x, y) + 4 * noise(2 * x + 7, 2 * y) + 2 * noise(4 * x, 4 * y + 3) + noise(9 * x, 9 * y)) /
        15
    );
}

/** `shade` gives each point of the unit square a place between the two colours. */
function painted(size: number, dark: Rgb, light: Rgb, shade: (u: number, v: number) => number): Texture {
    const canvas = newCanvas(size);
    const image = new ImageData(size, size);
    for (let i = 0; i < size * size; ++i) {
        const share = shade((i % size) / size, Math.floor(i / size) / size);
        image.data[4 * i] = MathUtils.lerp(dark[0], light[0], share);
        image.data[4 * i + 1] = MathUtils.lerp(dark[1], light[1], share);
        image.data[4 * i + 2] = MathUtils.lerp(dark[2], light[2], share);
        image.data[4 * i + 3] = 255;
    }
    context2d(canvas).putImageData(image, 0, 0);
    return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace, anisotropy: 8 });
}

/** Five boards of walnut. */
export function wood(): Texture {
    return painted(1024, [54, 41, 35], [144, 112, 86], (u, v) => {
        const board = Math.floor(5 * v);
        const along = u + 13 * board;
        const rings = 46 * v + 7 * noise(1.6 * along, 7 * v) + 0.5 * noise(9 * along, 40 * v);
        const late = (rings - Math.floor(rings)) ** 3;
        const pores = noise(36 * along, 640 * v);
        const joint = MathUtils.smoothstep(Math.abs(((5 * v + 0.5) % 1) - 0.5), 0, 0.008);
        return (
            (0.36 + 0.16 * hash(board, 5) + 0.3 * noise(2 * along, 26 * v) - 0.2 * late + 0.16 * pores) *
            (0.55 + 0.45 * joint)
        );
    });
}

/** Dark, with pale veins. */
export function stone(): Texture {
    return painted(768, [38, 42, 47], [196, 194, 188], (u, v) => {
        const cloud = clouds(4 * u, 4 * v);
        const vein = (1 - Math.abs(Math.sin(5 * u + 8 * v + 9 * cloud))) ** 22;
        return 0.2 * cloud + 0.55 * vein * noise(5 * u + 9, 5 * v) + 0.04 * noise(300 * u, 300 * v);
    });
}

export function felt(): Texture {
    return painted(
        512,
        [20, 62, 50],
        [44, 104, 82],
        (u, v) => 0.35 * clouds(14 * u, 14 * v) + 0.6 * hash(512 * u, 512 * v),
    );
}

/** A marble's twist of colour. */
export function swirl(): Texture {
    return painted(
        128,
        [10, 70, 190],
        [235, 245, 255],
        (u, v) => Math.max(0, Math.sin(2 * Math.PI * (3 * u + 1.6 * v))) ** 5,
    );
}
