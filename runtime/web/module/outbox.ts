// Gathers the calls of one task, such as a frame's, into one message for the worklet.
import { TetrachordError } from './error.js';
import { type CallName, callNames, type Request } from './protocol.js';

const codes = new Map(callNames.map((name, code) => [name, code]));

export class Outbox {
    private numbers: number[] = [];
    private readonly held = new Map<string, { owner: number; name: CallName; numbers: number[] }>();
    private closed = false;

    /** While it is not `rendering`, nothing empties the engine's queue, so nothing must fill it. */
    constructor(
        private readonly port: MessagePort,
        private readonly rendering: () => boolean,
    ) {}

    /** Always sent. */
    call(name: CallName, numbers: number[]): void {
        this.checkOpen();
        if (this.numbers.length === 0)
            queueMicrotask(() => {
                this.flush();
            });
        this.numbers.push(codes.get(name) ?? -1, ...numbers);
    }

    /** Dropped if it cannot be heard. */
    event(name: CallName, numbers: number[]): void {
        this.checkOpen();
        if (!this.rendering()) return;
        this.releaseHeld();
        this.call(name, numbers);
    }

    /** Only the last for each `owner` and `subject` is kept until it can be heard. The engine is owner 0. */
    setting(owner: number, name: CallName, numbers: number[], subject: string = name): void {
        this.checkOpen();
        if (this.rendering()) this.event(name, numbers);
        else this.held.set(`${owner} ${subject}`, { owner, name, numbers });
    }

    forget(owner: number): void {
        for (const [key, each] of this.held) if (each.owner === owner) this.held.delete(key);
    }

    releaseHeld(): void {
        if (this.held.size === 0 || !this.rendering()) return;
        for (const { name, numbers } of this.held.values()) this.call(name, numbers);
        this.held.clear();
    }

    /** It follows every call so far. */
    request(request: Request): void {
        this.checkOpen();
        this.flush();
        this.port.postMessage(request);
    }

    close(): void {
        if (!this.closed) this.request({ kind: 'close' });
        this.held.clear();
        this.closed = true;
    }

    private checkOpen(): void {
        if (this.closed)
            throw new TetrachordError('bad-handle', 'the engine has been closed. Create another.');
    }

    private flush(): void {
        if (this.numbers.length === 0) return;
        const numbers = Float64Array.from(this.numbers);
        this.numbers = [];
        this.port.postMessage({ kind: 'batch', numbers } satisfies Request, [numbers.buffer]);
    }
}
