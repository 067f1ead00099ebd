// A TcEngine, with its models and bodies named by the page's ids. The worklet's renders. The page has one too, only
// for models, so that a bad file is refused at once and never reaches the audio thread.
import { TetrachordError } from './error.js';
import type { Argument, Library } from './library.js';
import { callNames, calls } from './protocol.js';
import type { ModelInfo, Settings, Statistics, Variation, Vec3 } from './types.js';

const scratchBytes = 256;
const soundingBodyBytes = 16;
const mostSounding = 64;
const mostFrames = 1024;

export class Engine {
    private readonly engine: number;
    private readonly scratch: number; // for structs that go in
    private readonly out: number; // for what comes back
    private readonly samples: number;
    private readonly prepared = new Map<number, number>();
    private readonly models = new Map<number, bigint>();
    private readonly bodies = new Map<number, bigint>();
    private readonly values: Argument[] = [];
    private stereo = new Float32Array(0);

    constructor(
        private readonly library: Library,
        sampleRate: number,
        settings: Settings,
        offline: boolean,
    ) {
        this.scratch = library.allocate(scratchBytes);
        this.out = library.allocate(mostSounding * soundingBodyBytes);
        this.samples = library.allocate(2 * 4 * mostFrames);

        const { view } = library;
        const {
            maxModels = 0,
            maxBodies = 0,
            maxEvents = 0,
            modeBudget = 0,
            gainDb = 0,
            seed = 0,
        } = settings;
        [sampleRate, maxModels, maxBodies, maxEvents, modeBudget].forEach((count, i) => {
            view.setUint32(this.scratch + 4 * i, count, true);
        });
        view.setFloat32(this.scratch + 20, gainDb, true);
        view.setInt32(this.scratch + 24, Number(settings.limiter === false), true);
        view.setInt32(this.scratch + 28, Number(offline), true);
        view.setBigUint64(this.scratch + 32, BigInt(seed), true);
        library.must('tc_create', this.scratch, this.out);
        this.engine = library.view.getUint32(this.out, true);
    }

    load(id: number, bytes: Uint8Array): ModelInfo {
        this.library.withCopy(bytes, (address) => {
            this.library.must('tc_prepare_model', address, bytes.length, this.out);
        });
        return this.addPrepared(id);
    }

    vary(id: number, from: number, variation: Variation): ModelInfo {
        const { scale, density, young, loss, alpha, roughness } = variation;
        const fields = [scale, density, young, loss, alpha, roughness];
        const { view } = this.library;
        view.setUint32(this.scratch, 4 + 4 * fields.length, true);
        fields.forEach((field, i) => {
            view.setFloat32(this.scratch + 4 + 4 * i, field ?? 0, true);
        });
        this.library.must('tc_vary_model', this.prepared.get(from) ?? 0, this.scratch, this.out);
        return this.addPrepared(id);
    }

    release(id: number): void {
        this.library.must('tc_release_model', this.engine, this.models.get(id) ?? 0n);
        this.library.call('tc_release_prepared_model', this.prepared.get(id) ?? 0);
        this.models.delete(id);
        this.prepared.delete(id);
    }

    /** Makes every call of a batch, and then throws the first failure, if there was one. */
    run(numbers: Float64Array): void {
        let failure: TetrachordError | undefined;
        for (let at = 0; at < numbers.length;) {
            const name = callNames[numbers[at++] ?? -1];
            if (!name)
                throw new TetrachordError(
                    'unsupported',
                    'the worklet is of another version. Serve both together.',
                );
            const [exported, signature] = calls[name];
            at = this.marshal(signature, numbers, at);
            const last = numbers[at - 1] ?? 0;
            try {
                this.library.must(exported, ...this.values);
                if (name === 'createBody')
                    this.bodies.set(last, this.library.view.getBigUint64(this.out, true));
                if (name === 'destroyBody') this.bodies.delete(last);
            } catch (error) {
                if (!(error instanceof TetrachordError)) throw error;
                failure ??= error;
            }
        }
        if (failure) throw failure;
    }

    render(left: Float32Array, right: Float32Array): void {
        for (let start = 0; start < left.length; start += mostFrames) {
            const frames = Math.min(mostFrames, left.length - start);
            this.library.exported('tc_render')(this.engine, this.samples, frames);
            // A view is emptied when the memory grows.
            if (this.stereo.length === 0)
                this.stereo = new Float32Array(
                    this.library.view.buffer as ArrayBuffer,
                    this.samples,
                    2 * mostFrames,
                );
            for (let i = 0; i < frames; ++i) {
                left[start + i] = this.stereo[2 * i] ?? 0;
                right[start + i] = this.stereo[2 * i + 1] ?? 0;
            }
        }
    }

    statistics(): Statistics {
        const { library, out, scratch } = this;
        library.must('tc_get_statistics', this.engine, out);
        library.view.setUint32(scratch, 40, true); // sizeof(TcCosts)
        library.must('tc_get_costs', this.engine, scratch);
        const { view } = library;
        return {
            voicesRunning: view.getUint32(out, true),
            modesRendered: view.getUint32(out + 4, true),
            modesResting: view.getUint32(out + 8, true),
            latencyFrames: view.getUint32(out + 12, true),
            impacts: Number(view.getBigUint64(out + 16, true)),
            eventsDropped: Number(view.getBigUint64(out + 24, true)),
            peak: view.getFloat32(out + 32, true),
            renderSeconds: view.getFloat64(scratch + 8, true),
            renderedSeconds: view.getFloat64(scratch + 16, true),
        };
    }

    /** The loudest bodies, in order. */
    sounding(): [id: number, level: number][] {
        this.library.must('tc_get_sounding_bodies', this.engine, this.out, mostSounding, this.scratch);
        const { view } = this.library;
        const ids = new Map(Array.from(this.bodies, ([id, handle]) => [handle, id]));
        return Array.from({ length: Math.min(mostSounding, view.getUint32(this.scratch, true)) }, (_, i) => {
            const at = this.out + i * soundingBodyBytes;
            return [ids.get(view.getBigUint64(at, true)) ?? 0, view.getFloat32(at + 8, true)];
        });
    }

    /** Takes the prepared model that a call has just left in `out`. */
    private addPrepared(id: number): ModelInfo {
        const { library, out } = this;
        const prepared = library.view.getUint32(out, true);
        try {
            library.must('tc_add_model', this.engine, prepared, out);
        } catch (error) {
            library.call('tc_release_prepared_model', prepared);
            throw error;
        }
        const model = library.view.getBigUint64(out, true);
        this.prepared.set(id, prepared);
        this.models.set(id, model);

        library.must('tc_get_model_info', this.engine, model, out);
        const float = (field: number): number => library.view.getFloat32(out + 4 * field, true);
        const vector = (field: number): Vec3 => ({
            x: float(field),
            y: float(field + 1),
            z: float(field + 2),
        });
        return {
            mass: float(0),
            centreOfMass: vector(1),
            lower: vector(4),
            upper: vector(7),
            modeCount: library.view.getUint32(out + 40, true),
            lowestHz: float(11),
        };
    }

    /** Lays out one call's arguments in `values` and its structs in `scratch`, and returns where the next begins. */
    private marshal(signature: string, numbers: Float64Array, from: number): number {
        const { values } = this;
        const { view } = this.library;
        values.length = 0;
        values.push(this.engine);
        let next = from;
        let end = this.scratch;
        let struct = 0; // its address, while within one
        let sized = false;
        for (const letter of signature) {
            if (letter === '[') {
                values.push((struct = end));
            } else if (letter === 'z') {
                sized = true;
                end += 4;
            } else if (letter === ']') {
                if (sized) view.setUint32(struct, end - struct, true);
                struct = 0;
            } else {
                const number = numbers[next++] ?? 0;
                if (letter === 'b' || letter === 'm') {
                    // A body that could not be made has a handle that the library refuses.
                    const handle =
                        number === 0 ? 0n : ((letter === 'b' ? this.bodies : this.models).get(number) ?? -1n);
                    if (struct === 0) values.push(handle);
                    else view.setBigUint64((end += 8) - 8, handle, true);
                } else if (struct === 0) {
                    values.push(letter === 'n' ? this.out : number);
                } else if (letter === 'f') {
                    view.setFloat32((end += 4) - 4, number, true);
                } else {
                    view.setInt32((end += 4) - 4, number, true);
                }
            }
        }
        return next;
    }
}
