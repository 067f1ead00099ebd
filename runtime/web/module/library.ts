// One instance of tetrachord.wasm, on either thread. It uses nothing that a worklet lacks.
import { errorCodes, TetrachordError } from './error.js';

export type Argument = number | bigint;
type Exported = (...values: Argument[]) => number;

const notSupported = 52; // WASI's ENOSYS

export class Library {
    private readonly exports: WebAssembly.Exports;
    private readonly memory: WebAssembly.Memory;
    private cachedView: DataView;

    /** The module must be small enough to compile at once, or else be on a thread that may wait. */
    static now(module: WebAssembly.Module): Library {
        const library: Library = new Library(
            new WebAssembly.Instance(
                module,
                imports(module, () => library),
            ),
        );
        return library;
    }

    static async instantiate(module: WebAssembly.Module): Promise<Library> {
        const library: Library = new Library(
            await WebAssembly.instantiate(
                module,
                imports(module, () => library),
            ),
        );
        return library;
    }

    private constructor(instance: WebAssembly.Instance) {
        this.exports = instance.exports;
        this.memory = instance.exports.memory as WebAssembly.Memory;
        this.cachedView = new DataView(this.memory.buffer);
        this.exported('_initialize')();
    }

    /** Good until the next call, which may grow the memory. */
    get view(): DataView {
        if (this.cachedView.buffer !== this.memory.buffer) this.cachedView = new DataView(this.memory.buffer);
        return this.cachedView;
    }

    exported(name: string): Exported {
        return this.exports[name] as Exported;
    }

    call(name: string, ...values: Argument[]): number {
        try {
            return this.exported(name)(...values) >>> 0;
        } catch (error) {
            if (!(error instanceof WebAssembly.RuntimeError)) throw error;
            throw new TetrachordError(
                'out-of-memory',
                `${name} ran out of memory, or failed within (${error.message}).`,
            );
        }
    }

    /** For a call that returns a TcResult. */
    must(name: string, ...values: Argument[]): void {
        const code = errorCodes[this.call(name, ...values) - 1];
        if (code)
            throw new TetrachordError(code, this.text(this.call('tc_last_error')).replace(/^bytes: /, ''));
    }

    allocate(size: number): number {
        const address = size < 2 ** 31 ? this.call('malloc', Math.max(size, 1)) : 0;
        if (address === 0) throw new TetrachordError('out-of-memory', `there is no room for ${size} bytes.`);
        return address;
    }

    /** Lends `use` the address of a copy. */
    withCopy<T>(bytes: Uint8Array, use: (address: number) => T): T {
        const address = this.allocate(bytes.length);
        try {
            new Uint8Array(this.view.buffer, address).set(bytes);
            return use(address);
        } finally {
            this.call('free', address);
        }
    }

    /** A C string in ASCII. */
    text(address: number): string {
        const bytes = new Uint8Array(this.view.buffer, address);
        return Array.from(bytes.subarray(0, bytes.indexOf(0)), (byte) => String.fromCharCode(byte)).join('');
    }
}

/** The library wants only a clock. Its C runtime also asks for an environment, which is empty, and names more. */
function imports(module: WebAssembly.Module, library: () => Library): WebAssembly.Imports {
    const given: Record<string, unknown> = {
        clock_time_get(_clock: number, _precision: bigint, out: number): number {
            library().view.setBigUint64(out, BigInt(Date.now()) * 1_000_000n, true);
            return 0;
        },
        environ_sizes_get: () => 0,
        environ_get: () => 0,
    };
    const all: WebAssembly.Imports = {};
    for (const { module: space, name } of WebAssembly.Module.imports(module))
        (all[space] ??= {})[name] = (given[name] ?? (() => notSupported)) as WebAssembly.ImportValue;
    return all;
}
