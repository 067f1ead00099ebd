// All that the page knows of one sort of thing, at one size.
import type { Model, Shape } from 'tetrachord';
import type { Mesh } from 'three';

import type { Solid } from './solid.js';

export interface Kind {
    readonly name: string;
    readonly model: Model;
    readonly shape: Shape;
    readonly solid: Solid;
    /** About the centre of mass. Each thing draws a clone. */
    readonly mesh: Mesh;
    readonly gain: number;
}
