// The output's spectrum, and a line about whatever rang last.
import { context2d, element } from './dom.js';
import type { Kind } from './kind.js';

const lowestHz = 80;
const highestHz = 16000;
const floorDb = -100;
const ceilingDb = -25;
const noteNames = ['C', 'C♯', 'D', 'E♭', 'E', 'F', 'F♯', 'G', 'A♭', 'A', 'B♭', 'B'];

function noteOf(hz: number): string {
    const midi = Math.round(69 + 12 * Math.log2(hz / 440));
    return `${noteNames[midi % 12] ?? ''}${Math.floor(midi / 12) - 1}`;
}

export function showReadout({ name, shape, model }: Kind): void {
    const { lowestHz: hz, mass } = model.info;
    const weight =
        mass < 1 ? `${Number((1000 * mass).toPrecision(3))} g` : `${Number(mass.toPrecision(3))} kg`;
    const pitch =
        hz >= 20
            ? `${Math.round(hz).toLocaleString('en')} Hz, ${noteOf(hz)}`
            : hz > 0
              ? 'a rumble'
              : 'only a click';
    element('#readout strong', HTMLElement).textContent = name;
    element('#readout span', HTMLElement).textContent =
        `${weight} of ${shape.material.replaceAll('_', ' ')} · ${pitch}`;
}

export class Spectrum {
    private readonly canvas = element('#spectrum', HTMLCanvasElement);
    private readonly pen = context2d(this.canvas);
    private readonly levels: Float32Array<ArrayBuffer>;
    private flat = false;

    constructor(private readonly analyser: AnalyserNode) {
        this.levels = new Float32Array(analyser.frequencyBinCount);
        new ResizeObserver(() => {
            this.canvas.width = Math.round(this.canvas.clientWidth * devicePixelRatio);
            this.canvas.height = Math.round(this.canvas.clientHeight * devicePixelRatio);
            this.flat = false;
        }).observe(this.canvas);
    }

    draw(): void {
        const {
            canvas: { width, height },
            pen,
            levels,
        } = this;
        this.analyser.getFloatFrequencyData(levels);
        const wasFlat = this.flat;
        this.flat = !levels.some((level) => level > floorDb);
        if (this.flat && wasFlat) return;

        const pitch = 4 * devicePixelRatio; // from one bar to the next
        const binAt = (x: number): number =>
            (lowestHz * (highestHz / lowestHz) ** (x / width) * this.analyser.fftSize) /
            this.analyser.context.sampleRate;
        pen.clearRect(0, 0, width, height);
        pen.fillStyle = '#e9b872';
        for (let x = 0; x < width; x += pitch) {
            let level = floorDb;
            for (let bin = Math.round(binAt(x)); bin <= Math.round(binAt(x + pitch)); ++bin)
                level = Math.max(level, levels[bin] ?? floorDb);
            const share = Math.min(1, (level - floorDb) / (ceilingDb - floorDb));
            const bar = Math.max(devicePixelRatio, share ** 1.6 * height);
            pen.globalAlpha = 0.28 + 0.72 * share;
            pen.fillRect(x, height - bar, pitch * 0.45, bar);
        }
    }
}
