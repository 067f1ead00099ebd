// The page's audio output, and what it shows while a browser blocks that.
import { element } from './dom.js';

export class Speaker {
    readonly context = new AudioContext({ latencyHint: 'interactive' });
    readonly analyser = new AnalyserNode(this.context, { fftSize: 4096, smoothingTimeConstant: 0.55 });
    private readonly volume = new GainNode(this.context);

    constructor() {
        this.analyser.connect(this.volume).connect(this.context.destination);
        // Otherwise an iPhone's ring switch silences the page, and nothing says so.
        const { audioSession } = navigator as { audioSession?: { type: string } };
        if (audioSession) audioSession.type = 'playback';

        // Browsers differ over which of these count as leave to play.
        for (const gesture of ['pointerdown', 'pointerup', 'touchend', 'click', 'keydown']) {
            window.addEventListener(
                gesture,
                () => {
                    if (!this.running) void this.context.resume();
                },
                { capture: true },
            );
        }
    }

    get running(): boolean {
        return this.context.state === 'running';
    }

    /** From now on the page says whenever sound is blocked. `first` is called when it can first be heard. */
    watch(first: () => void): void {
        let heard = false;
        const show = (): void => {
            element('#unblock', HTMLElement).hidden = this.running;
            if (heard || !this.running) return;
            heard = true;
            first();
        };
        this.context.addEventListener('statechange', show);
        show();
    }

    setMuted(muted: boolean): void {
        this.volume.gain.setTargetAtTime(muted ? 0 : 1, this.context.currentTime, 0.015);
    }
}
