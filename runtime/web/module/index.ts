// Tetrachord's sound for a page that has its own physics. It follows tetrachord.h call for call.
import { Engine } from './engine.js';
import { TetrachordError } from './error.js';
import { Library } from './library.js';
import { Outbox } from './outbox.js';
import { processorName, type ProcessorOptions, type Reply } from './protocol.js';
import { readShape, type Shape } from './shape.js';
import type {
    Bubble,
    Bus,
    Controls,
    ModelInfo,
    Quat,
    Room,
    Settings,
    Statistics,
    Variation,
    Vec3,
} from './types.js';

export { type ErrorCode, TetrachordError } from './error.js';
export type { Colour, Shape, Submesh } from './shape.js';
export type * from './types.js';

export interface Options extends Settings {
    /** Where these two files are served, if not beside this module. */
    wasmUrl?: string | URL;
    workletUrl?: string | URL;
}

export interface Model {
    readonly info: ModelInfo;
    /** A copy at another size or in another material, with no new cook. Let bodies share a few. */
    vary(variation: Variation): Model;
    /** Bodies that use the model keep it until they go. */
    release(): void;
}

export interface BodySettings {
    /** Leave it out for a mute body, such as level geometry, which still shapes the sound of what touches it. */
    model?: Model;
    /** Of the centre of mass. */
    position?: Vec3;
    rotation?: Quat;
    /** It never moves: it counts as infinitely heavy, and makes no click. */
    fixed?: boolean;
    /** These three are for a mute body only. By default it is of stone, and as if fixed. */
    young?: number;
    roughness?: number;
    mass?: number;
}

export interface Body {
    /** Set it before reporting a tick's events on the body: their points are read against it. */
    setPose(position: Vec3, rotation?: Quat): void;
    setControls(controls: Controls): void;
    /** One of 16; 0 at first. */
    setBus(bus: number): void;
    /** From 0, in the open, to 1, behind a light wall. */
    setOcclusion(occlusion: number): void;
    /** It fades out over about 0.1 s. */
    destroy(): void;
}

/** Either body may be left out, for something mute, hard and fixed. */
export interface Touch {
    a?: Body;
    b?: Body;
    /** In world space. */
    point: Vec3;
    /** The way that `a` is pushed; of any length. */
    normal: Vec3;
}

/** Give the impulse, the speed, or both. It is safe to report every contact point of every tick. */
export interface Impact extends Touch {
    impulse?: number;
    /** Of approach, before the impact. */
    speed?: number;
    /** The pair's reduced mass; by default, from the bodies. */
    mass?: number;
    restitution?: number;
    /** Seconds into the tick; by default, a random moment. */
    time?: number;
}

/** Two bodies that stay in touch. Report each pair once in every tick for as long as it moves. */
export interface Contact extends Touch {
    /** In newtons. */
    load: number;
    slipSpeed?: number;
    rollSpeed?: number;
}

export interface Report extends Statistics {
    /** The 64 loudest bodies at most, in order, each with its rms level in units of full scale. */
    readonly sounding: readonly { body: Body; level: number }[];
}

const origin: Vec3 = { x: 0, y: 0, z: 0 };
const upright: Quat = { x: 0, y: 0, z: 0, w: 1 };

function pose({ x, y, z }: Vec3 = origin, rotation: Quat = upright): number[] {
    return [x, y, z, rotation.x, rotation.y, rotation.z, rotation.w];
}

function asBytes(source: ArrayBuffer | ArrayBufferView): Uint8Array {
    if (ArrayBuffer.isView(source))
        return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
    if (source instanceof ArrayBuffer) return new Uint8Array(source);
    throw new TetrachordError('bad-argument', "these are not bytes. Give a .tetc file's ArrayBuffer.");
}

async function fetchWasm(url: string | URL): Promise<ArrayBuffer> {
    const response = await fetch(url);
    if (response.ok) return response.arrayBuffer();
    throw new TetrachordError(
        'bad-argument',
        `${response.url} gave status ${response.status}. Serve it, or set wasmUrl.`,
    );
}

export class Tetrachord {
    /** The stereo output, for you to connect. */
    readonly node: AudioWorkletNode;

    /** Calls on bodies and events are carried out later, in the worklet. What it refuses comes here. */
    onerror: (error: TetrachordError) => void = (error) => {
        console.error(error);
    };

    private readonly outbox: Outbox;
    private readonly mirror: Engine;
    private readonly modelIds = new Map<Model, number>();
    private readonly bodyIds = new Map<Body, number>();
    private readonly asking: { resolve: (report: Report) => void; reject: (error: Error) => void }[] = [];
    private lastId = 0;

    /**
     * The context may still be suspended. Until it runs, events are dropped and settings are kept. With an
     * OfflineAudioContext, make all the ticks, await `statistics()`, and then start rendering.
     */
    static async create(context: BaseAudioContext, options: Options = {}): Promise<Tetrachord> {
        const {
            wasmUrl = new URL('./tetrachord.wasm', import.meta.url),
            workletUrl = new URL('./worklet.js', import.meta.url),
            ...settings
        } = options;
        if (typeof AudioWorkletNode === 'undefined')
            throw new TetrachordError(
                'unsupported',
                'there is no AudioWorklet here. Serve the page by HTTPS, or from localhost.',
            );
        const [wasm] = await Promise.all([fetchWasm(wasmUrl), context.audioWorklet.addModule(workletUrl)]);
        const module = await WebAssembly.compile(wasm).catch((error: unknown) => {
            throw new TetrachordError(
                'unsupported',
                `${String(wasmUrl)} does not compile (${String(error)}). Check that it is served whole, and use a browser with WebAssembly SIMD.`,
            );
        });
        const offline = context instanceof OfflineAudioContext;
        return new Tetrachord(context, await Library.instantiate(module), { wasm, settings, offline });
    }

    private constructor(
        context: BaseAudioContext,
        private readonly library: Library,
        processorOptions: ProcessorOptions,
    ) {
        const { settings, offline } = processorOptions;
        this.mirror = new Engine(library, context.sampleRate, settings, offline);
        this.node = new AudioWorkletNode(context, processorName, {
            numberOfInputs: 0,
            outputChannelCount: [2],
            processorOptions,
        });
        this.outbox = new Outbox(this.node.port, () => offline || context.state === 'running');
        context.addEventListener('statechange', () => {
            this.outbox.releaseHeld();
        });
        this.node.port.onmessage = ({ data }: MessageEvent<Reply>) => {
            this.receive(data);
        };
        this.node.onprocessorerror = () => {
            const error = new TetrachordError(
                'out-of-memory',
                'the worklet has stopped. Create another engine.',
            );
            this.abandonQuestions(error);
            this.onerror(error);
        };
    }

    /** Takes the bytes of a .tetc file, and throws if they are not one. The sound waits while they are read. */
    loadModel(source: ArrayBuffer | ArrayBufferView): Model {
        const id = ++this.lastId;
        const bytes = asBytes(source);
        const info = this.mirror.load(id, bytes);
        this.outbox.request({ kind: 'load', id, bytes });
        return this.newModel(id, info);
    }

    /** What you need to draw a .tetc file, and to give it to your physics. It throws as `loadModel` does. */
    readShape(source: ArrayBuffer | ArrayBufferView): Shape {
        return readShape(this.library, asBytes(source));
    }

    createBody(settings: BodySettings = {}): Body {
        const { model, position, rotation, fixed = false, young = 0, roughness = 0, mass = 0 } = settings;
        const { outbox } = this;
        const id = ++this.lastId;
        outbox.call('createBody', [
            this.modelId(model),
            ...pose(position, rotation),
            Number(fixed),
            0,
            young,
            roughness,
            mass,
            id,
        ]);
        const live = (): number => this.bodyId(body);
        const body: Body = {
            setPose: (at, turn) => {
                outbox.setting(live(), 'setPose', [id, ...pose(at, turn)]);
            },
            setControls: ({ gain = 1, pitch = 1, decay = 1, brightness = 0 }) => {
                outbox.setting(live(), 'setControls', [id, gain, pitch, decay, brightness]);
            },
            setBus: (bus) => {
                outbox.setting(live(), 'setBodyBus', [id, bus]);
            },
            setOcclusion: (occlusion) => {
                outbox.setting(live(), 'setOcclusion', [id, occlusion]);
            },
            destroy: () => {
                outbox.forget(live());
                outbox.call('destroyBody', [id]);
                this.bodyIds.delete(body);
            },
        };
        this.bodyIds.set(body, id);
        return body;
    }

    /**
     * Call it once for each step of your physics, before reporting that step's events. The engine then keeps their
     * spacing, and tells impacts from jitter. If you never call it, every report sounds, as soon as it can.
     */
    beginTick(seconds: number): void {
        this.outbox.event('beginTick', [seconds]);
    }

    reportImpact(impact: Impact): void {
        const { impulse = 0, speed = 0, mass = 0, restitution = 0, time = 0 } = impact;
        this.outbox.event('reportImpact', [...this.touch(impact), impulse, speed, mass, restitution, time]);
    }

    reportContact(contact: Contact): void {
        const { load, slipSpeed = 0, rollSpeed = 0 } = contact;
        this.outbox.event('reportContact', [...this.touch(contact), load, slipSpeed, rollSpeed]);
    }

    reportBubble({ position: { x, y, z }, radius, depth = 0, speed = 0, time = 0 }: Bubble): void {
        this.outbox.event('reportBubble', [x, y, z, radius, depth, speed, time]);
    }

    /** The listener faces along its own -Z, as a three.js camera does. */
    setListener(position: Vec3, rotation?: Quat): void {
        this.outbox.setting(0, 'setListener', pose(position, rotation));
    }

    setGain(decibels: number): void {
        this.outbox.setting(0, 'setGain', [decibels]);
    }

    /** Every body fades out and stands still, and then goes on from there. */
    setPaused(paused: boolean): void {
        this.outbox.setting(0, 'setPaused', [Number(paused)]);
    }

    /** Slow or fast motion, as on a tape; 1/16 to 4. Ticks are still in the game's seconds. */
    setTimeScale(scale: number): void {
        this.outbox.setting(0, 'setTimeScale', [scale]);
    }

    /** The slowest approach that counts as an impact. 0, the default, stands for two ticks of free fall. */
    setGentlestImpact(speed: number): void {
        this.outbox.setting(0, 'setGentlestImpact', [speed]);
    }

    /** Travel time and Doppler's shift; off at first. */
    setPropagation(on: boolean): void {
        this.outbox.setting(0, 'setPropagation', [Number(on)]);
    }

    /** Null for the open air, as at first. */
    setRoom(room: Room | null): void {
        if (!room) {
            this.outbox.setting(0, 'clearRoom', [0], 'room');
            return;
        }
        const { sides, t60, treble = 0, gainDb = 0, position, rotation } = room;
        this.outbox.setting(
            0,
            'setRoom',
            [sides.x, sides.y, sides.z, t60, treble, gainDb, ...pose(position, rotation)],
            'room',
        );
    }

    setBus(bus: number, { gainDb = 0, paused = false }: Bus): void {
        this.outbox.setting(0, 'setBus', [bus, gainDb, Number(paused), 0], `bus ${bus}`);
    }

    /** It resolves once the worklet has taken every call so far. */
    statistics(): Promise<Report> {
        return new Promise((resolve, reject) => {
            this.outbox.request({ kind: 'statistics' });
            this.asking.push({ resolve, reject });
        });
    }

    /** Stops the worklet. The context stays open. */
    close(): void {
        this.outbox.close();
        this.node.disconnect();
        this.abandonQuestions(new TetrachordError('bad-handle', 'the engine has been closed.'));
    }

    private newModel(id: number, info: ModelInfo): Model {
        const model: Model = {
            info,
            vary: (variation) => {
                const varied = ++this.lastId;
                const variedInfo = this.mirror.vary(varied, this.modelId(model), variation);
                this.outbox.request({ kind: 'vary', id: varied, from: id, variation });
                return this.newModel(varied, variedInfo);
            },
            release: () => {
                this.mirror.release(this.modelId(model));
                this.modelIds.delete(model);
                this.outbox.request({ kind: 'release', id });
            },
        };
        this.modelIds.set(model, id);
        return model;
    }

    private modelId(model: Model | undefined): number {
        const id = model ? this.modelIds.get(model) : 0;
        if (id !== undefined) return id;
        throw new TetrachordError('bad-handle', "the model has been released, or is another engine's.");
    }

    private bodyId(body: Body | undefined): number {
        const id = body ? this.bodyIds.get(body) : 0;
        if (id !== undefined) return id;
        throw new TetrachordError('bad-handle', "the body has been destroyed, or is another engine's.");
    }

    private touch({ a, b, point, normal }: Touch): number[] {
        return [this.bodyId(a), this.bodyId(b), point.x, point.y, point.z, normal.x, normal.y, normal.z];
    }

    private receive(reply: Reply): void {
        if (reply.kind === 'error') {
            this.onerror(new TetrachordError(reply.code, reply.message));
            return;
        }
        const bodies = new Map(Array.from(this.bodyIds, ([body, id]) => [id, body]));
        const sounding = reply.sounding.flatMap(([id, level]) => {
            const body = bodies.get(id);
            return body ? [{ body, level }] : [];
        });
        this.asking.shift()?.resolve({ ...reply.statistics, sounding });
    }

    private abandonQuestions(error: Error): void {
        for (const { reject } of this.asking.splice(0)) reject(error);
    }
}
