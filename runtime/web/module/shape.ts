// An asset's surface and mass, for a page that has no other copy of them. shape.cpp is the other half.
import { TetrachordError } from './error.js';
import type { Library } from './library.js';

/** In sRGB, from 0 to 1. */
export type Colour = readonly [number, number, number];

/** A run of triangles that share a material of the source. */
export interface Submesh {
    readonly triangleCount: number;
    readonly colour?: Colour;
    /** A whole image file, as the source had it. */
    readonly texture?: Uint8Array<ArrayBuffer>;
}

/** Positions are in metres from the centre of mass. */
export interface Shape {
    readonly mass: number;
    /** The tensor about the centre of mass, as nine numbers. */
    readonly inertia: readonly number[];
    /** The axis that the source calls up: 0, 1 or 2. */
    readonly up: number;
    /** Of the solved modes, ascending. */
    readonly frequencies: Float64Array;

    /** The material's name. */
    readonly material: string;
    readonly friction: number;
    readonly restitution: number;
    readonly rollingResistance: number;
    readonly colour: Colour;
    /** From 0, matt, to 1, polished. */
    readonly shine: number;
    readonly metallic: number;

    /** The artist's surface if the asset has it, and otherwise the coarser one that is struck. */
    readonly positions: Float32Array;
    readonly normals: Float32Array;
    readonly triangles: Uint32Array;
    /** These three may be empty. V points up, and colours are sRGB with alpha. */
    readonly uvs: Float32Array;
    readonly colours: Uint8Array;
    readonly submeshes: readonly Submesh[];
}

type Span = [address: number, size: number];
type Spans = 'frequencies' | 'material' | 'positions' | 'normals' | 'triangles' | 'uvs' | 'colours';
type Description = Omit<Shape, Spans | 'submeshes'> &
    Record<Spans, Span> & { submeshes: (Omit<Submesh, 'texture'> & { texture?: Span })[]; fault?: Span };

export function readShape(library: Library, bytes: Uint8Array): Shape {
    const copy = ([address, size]: Span): ArrayBuffer =>
        (library.view.buffer as ArrayBuffer).slice(address, address + size);
    const text = (span: Span): string => new TextDecoder().decode(copy(span));
    try {
        const json = library.withCopy(bytes, (address) =>
            library.call('tcw_read_shape', address, bytes.length),
        );
        const found = JSON.parse(library.text(json)) as Description;
        if (found.fault) throw new TetrachordError('bad-model', text(found.fault));
        return {
            ...found,
            frequencies: new Float64Array(copy(found.frequencies)),
            material: text(found.material),
            positions: new Float32Array(copy(found.positions)),
            normals: new Float32Array(copy(found.normals)),
            triangles: new Uint32Array(copy(found.triangles)),
            uvs: new Float32Array(copy(found.uvs)),
            colours: new Uint8Array(copy(found.colours)),
            submeshes: found.submeshes.map(({ texture, ...rest }) =>
                texture ? { ...rest, texture: new Uint8Array(copy(texture)) } : rest,
            ),
        };
    } finally {
        library.call('tcw_release_shape');
    }
}
