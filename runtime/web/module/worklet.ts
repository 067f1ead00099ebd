// The audio thread. Requests are carried out between blocks, so the engine has one thread.
import { Engine } from './engine.js';
import { TetrachordError } from './error.js';
import { Library } from './library.js';
import { processorName, type ProcessorOptions, type Reply, type Request } from './protocol.js';

// A worklet's globals, which TypeScript's library for pages lacks.
declare const sampleRate: number;
declare function registerProcessor(name: string, processor: unknown): void;
declare const AudioWorkletProcessor: new () => { readonly port: MessagePort };

class Processor extends AudioWorkletProcessor {
    private engine: Engine | undefined;

    constructor({ processorOptions: { wasm, settings, offline } }: { processorOptions: ProcessorOptions }) {
        super();
        this.engine = new Engine(Library.now(new WebAssembly.Module(wasm)), sampleRate, settings, offline);
        this.port.onmessage = ({ data }: MessageEvent<Request>) => {
            try {
                if (this.engine) this.serve(this.engine, data);
            } catch (error) {
                if (!(error instanceof TetrachordError)) throw error;
                this.reply({ kind: 'error', code: error.code, message: error.message });
            }
        };
    }

    process(_inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
        const left = outputs[0]?.[0];
        const right = outputs[0]?.[1];
        if (left && right) this.engine?.render(left, right);
        return this.engine !== undefined;
    }

    private serve(engine: Engine, request: Request): void {
        switch (request.kind) {
            case 'batch':
                engine.run(request.numbers);
                break;
            case 'load':
                engine.load(request.id, request.bytes);
                break;
            case 'vary':
                engine.vary(request.id, request.from, request.variation);
                break;
            case 'release':
                engine.release(request.id);
                break;
            case 'statistics':
                this.reply({
                    kind: 'statistics',
                    statistics: engine.statistics(),
                    sounding: engine.sounding(),
                });
                break;
            case 'close':
                this.engine = undefined;
                break;
        }
    }

    private reply(reply: Reply): void {
        this.port.postMessage(reply);
    }
}

registerProcessor(processorName, Processor);
