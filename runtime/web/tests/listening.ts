// Measurements of sound.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import type { Page } from 'playwright-core';

import { Library } from '../module/library.js';
import { readShape } from '../module/shape.js';
import { built } from './harness.js';

declare global {
    interface Window {
        /** The worklet's output so far, as one channel. */
        heard: number[];
        heardRate: number;
    }
}

/** The lowest frequency that the cook wrote into one of the page's props. */
export function cookedHz(prop: string): number {
    const library = Library.now(new WebAssembly.Module(readFileSync(join(built, 'package/tetrachord.wasm'))));
    return readShape(library, readFileSync(join(built, `site/props/${prop}.tetc`))).frequencies[0] ?? NaN;
}

export function peak(samples: readonly number[]): number {
    return samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
}

/** The strongest frequency within a quarter of `hz`, to 0.1%. */
export function pitchNear(samples: readonly number[], rate: number, hz: number): number {
    const windowed = samples.map((sample, i) => sample * Math.sin((Math.PI * i) / samples.length) ** 2);
    let best = { hz: 0, power: 0 };
    for (let tried = 0.75 * hz; tried < 1.25 * hz; tried *= 1.001) {
        const twiceCosine = 2 * Math.cos((2 * Math.PI * tried) / rate);
        let [last, before] = [0, 0]; // Goertzel's recurrence
        for (const sample of windowed) {
            const next = sample + twiceCosine * last - before;
            before = last;
            last = next;
        }
        const power = last ** 2 + before ** 2 - twiceCosine * last * before;
        if (power > best.power) best = { hz: tried, power };
    }
    return best.hz;
}

/** Before a page loads: records whatever worklet it makes into `window.heard`, through a second worklet. */
export function eavesdrop(page: Page): Promise<unknown> {
    return page.addInitScript(() => {
        const recorder = `registerProcessor('recorder', class extends AudioWorkletProcessor {
            process([[left]]) { if (left) this.port.postMessage(left.slice()); return true; } })`;
        const Original = AudioWorkletNode;
        window.heard = [];
        window.AudioWorkletNode = class extends Original {
            constructor(context: BaseAudioContext, name: string, options?: AudioWorkletNodeOptions) {
                super(context, name, options);
                window.heardRate = context.sampleRate;
                void context.audioWorklet
                    .addModule(URL.createObjectURL(new Blob([recorder], { type: 'text/javascript' })))
                    .then(() => {
                        const node = new Original(context, 'recorder', { numberOfOutputs: 0 });
                        node.port.onmessage = ({ data }: MessageEvent<Float32Array>): number =>
                            window.heard.push(...data);
                        this.connect(node);
                    });
            }
        };
    });
}

/** Waits for all to fall quiet, does `act`, and gives that many seconds from the first sound after it. */
export async function soundOf(
    page: Page,
    seconds: number,
    act: () => Promise<unknown>,
): Promise<{ samples: number[]; rate: number }> {
    const polling = { polling: 50 };
    await page.waitForFunction(
        () => window.heard.slice(-8192).every((sample) => Math.abs(sample) < 1e-4),
        0,
        polling,
    );
    await page.evaluate(() => (window.heard = []));
    await act();
    const found = await page.waitForFunction(
        (wanted) => {
            const start = window.heard.findIndex((sample) => Math.abs(sample) > 1e-3);
            const end = start + Math.round(wanted * window.heardRate);
            return (
                start >= 0 &&
                end <= window.heard.length &&
                JSON.stringify({ samples: window.heard.slice(start, end), rate: window.heardRate })
            );
        },
        seconds,
        polling,
    );
    return JSON.parse((await found.jsonValue()) as string) as { samples: number[]; rate: number };
}
