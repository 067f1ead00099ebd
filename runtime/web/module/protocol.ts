// What passes between the page and the worklet. With no shared memory, a server need send no special headers.
import type { ErrorCode } from './error.js';
import type { Settings, Statistics, Variation } from './types.js';

export const processorName = 'tetrachord';

const pose = '[fff][ffff]';
const touch = 'bbffffff';

/**
 * The C calls that travel in batches, each with its arguments after the engine. A letter stands for one number
 * of the batch: a `f`loat, an `i`nteger, the id of a `b`ody or a `m`odel, or the id to give a `n`ew body.
 * Brackets enclose a struct, in which `z` is its own size and takes no number.
 */
export const calls = {
    beginTick: ['tc_begin_tick', 'f'],
    setListener: ['tc_set_listener', pose],
    setGain: ['tc_set_gain', 'f'],
    setPaused: ['tc_set_paused', 'i'],
    setTimeScale: ['tc_set_time_scale', 'f'],
    setGentlestImpact: ['tc_set_gentlest_impact', 'f'],
    setPropagation: ['tc_set_propagation', 'i'],
    setRoom: ['tc_set_room', '[zfffffffffffff]'],
    clearRoom: ['tc_set_room', 'i'],
    setBus: ['tc_set_bus', 'i[zfii]'],
    createBody: ['tc_create_body', '[mfffffffiifff]n'],
    destroyBody: ['tc_destroy_body', 'b'],
    setPose: ['tc_set_pose', `b${pose}`],
    setControls: ['tc_set_controls', 'bffff'],
    setBodyBus: ['tc_set_body_bus', 'bi'],
    setOcclusion: ['tc_set_occlusion', 'bf'],
    reportImpact: ['tc_report_impact', `[${touch}fffff]`],
    reportContact: ['tc_report_contact', `[${touch}fff]`],
    reportBubble: ['tc_report_bubble', '[fffffff]'],
} as const;

export type CallName = keyof typeof calls;

/** In a batch, a call is its place in this list and then its numbers. */
export const callNames = Object.keys(calls) as CallName[];

export interface ProcessorOptions {
    wasm: ArrayBuffer;
    settings: Settings;
    offline: boolean;
}

export type Request =
    | { kind: 'batch'; numbers: Float64Array }
    | { kind: 'load'; id: number; bytes: Uint8Array }
    | { kind: 'vary'; id: number; from: number; variation: Variation }
    | { kind: 'release'; id: number }
    | { kind: 'statistics' }
    | { kind: 'close' };

export type Reply =
    | { kind: 'error'; code: ErrorCode; message: string }
    | { kind: 'statistics'; statistics: Statistics; sounding: [id: number, level: number][] };
