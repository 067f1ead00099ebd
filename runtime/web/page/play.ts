// Joins the sound, the physics, the picture and the controls.
import RAPIER from '@dimforge/rapier3d-compat';
import { Tetrachord } from 'tetrachord';

import { element, notify, reason } from './dom.js';
import { addHand } from './hand.js';
import { type Cue, layTable } from './opening.js';
import { fetchProp, loadProps, openProp, type Prop } from './props.js';
import type { Speaker } from './speaker.js';
import { showReadout, Spectrum } from './spectrum.js';
import { Stage } from './stage.js';
import { motionOf, type Toss } from './toss.js';
import { type Surface, World } from './world.js';

const gainDb = -27;
const slowMotion = 1 / 4;
const longestAdvance = 0.05; // s; a machine that cannot keep up plays slowly, and still answers

function chosen(name: string): string {
    return element(`input[name=${name}]:checked`, HTMLInputElement).value;
}

function onToggle(selector: string, changed: (on: boolean) => void): void {
    const button = element(selector, HTMLButtonElement);
    button.addEventListener('click', () => {
        const on = button.getAttribute('aria-pressed') !== 'true';
        button.setAttribute('aria-pressed', String(on));
        changed(on);
    });
}

/** Files that are dragged onto the page, or picked. */
function onFiles(open: (files: File[]) => Promise<void>): void {
    const picker = element('#file', HTMLInputElement);
    const target = element('#target', HTMLElement);
    element('#open', HTMLButtonElement).addEventListener('click', () => {
        picker.click();
    });
    picker.addEventListener('change', () => {
        void open(Array.from(picker.files ?? [])).then(() => (picker.value = ''));
    });
    window.addEventListener('dragover', (event) => {
        event.preventDefault();
        target.hidden = !event.dataTransfer?.types.includes('Files');
    });
    window.addEventListener('dragleave', () => (target.hidden = true));
    window.addEventListener('drop', (event) => {
        event.preventDefault();
        target.hidden = true;
        void open(Array.from(event.dataTransfer?.files ?? []));
    });
}

export async function play(speaker: Speaker): Promise<void> {
    const [sound] = await Promise.all([
        Tetrachord.create(speaker.context, { gainDb, maxBodies: 256 }),
        RAPIER.init(),
    ]);
    sound.node.connect(speaker.analyser);
    sound.onerror = (error): void => {
        notify(`The sound has a fault: ${error.message}`);
    };
    sound.setRoom({
        sides: { x: 6, y: 3.6, z: 7 },
        t60: 0.5,
        treble: 0.6,
        gainDb: -3,
        position: { x: 0.5, y: -0.75, z: 0.3 },
    });

    const stage = new Stage();
    const [props, wood] = await Promise.all([loadProps(sound), fetchProp('table.tetc')]);
    const world = new World(sound, sound.loadModel(await wood.arrayBuffer()));
    const opening = layTable(world, props);
    const turns = new Map<Prop, number>();
    let cues: Cue[] = [];
    let sinceOpening = 0;
    let timeScale = 1;

    function toss(prop: Prop): void {
        const turn = turns.get(prop) ?? 0;
        turns.set(prop, turn + 1);
        const kind = prop[turn % prop.length] ?? prop[0];
        world.add(kind, motionOf(chosen('toss') as Toss, kind, world.things, stage.camera.position));
        showReadout(kind);
    }

    function shelve(prop: Prop): void {
        const button = document.createElement('button');
        button.append(
            stage.portrait(prop[0]),
            Object.assign(document.createElement('span'), { textContent: prop[0].name }),
        );
        button.addEventListener('click', () => {
            toss(prop);
        });
        element('#open', HTMLElement).before(button);
    }

    function setSurface(): void {
        world.setSurface(chosen('surface') as Surface);
        stage.setSurface(chosen('surface') as Surface);
    }

    Object.values(props).forEach(shelve);
    stage.fit();
    setSurface(); // a browser may have kept the last visit's choice
    element('#surface', HTMLElement).addEventListener('change', setSurface);
    element('#notice', HTMLElement).addEventListener('click', () => {
        notify('');
    });
    element('#clear', HTMLElement).addEventListener('click', () => {
        opening.length = cues.length = 0;
        turns.clear();
        world.clear();
    });
    onToggle('#mute', (on) => {
        speaker.setMuted(on);
    });
    onToggle('#slow', (on) => {
        sound.setTimeScale((timeScale = on ? slowMotion : 1));
    });
    onFiles(async (files) => {
        const remarks: string[] = [];
        for (const file of files) {
            try {
                const { prop, remark } = await openProp(sound, file);
                shelve(prop);
                stage.fit();
                toss(prop);
                remarks.push(remark);
            } catch (error) {
                remarks.push(`${file.name}: ${reason(error)}`);
            }
        }
        notify(remarks.filter(Boolean).join('\n'));
    });
    addHand(stage, world, ({ kind }) => {
        showReadout(kind);
    });
    world.onknock = ({ point, speed }): void => {
        if (speed > 0.35 && Math.abs(point.y) < 0.005) stage.ripple(point, speed);
    };

    let simulated = performance.now();
    function simulate(now: number): void {
        const seconds = Math.min(Math.max(0, now - simulated) / 1000, longestAdvance) * timeScale;
        simulated = Math.max(simulated, now);
        sinceOpening += seconds;
        while (cues[0] && cues[0].at <= sinceOpening) {
            showReadout(cues[0].act().kind);
            cues.shift();
        }
        // The listener keeps one distance, so that zooming in does not deafen.
        sound.setListener(stage.camera.position.clone().setLength(0.8), stage.camera.quaternion);
        world.advance(seconds);
    }

    const spectrum = new Spectrum(speaker.analyser);
    let drawn = simulated;
    function frame(now: number): void {
        simulate(now);
        stage.draw(world.things, world.moving, Math.max(0, now - drawn) / 1000);
        spectrum.draw();
        drawn = now;
        requestAnimationFrame(frame);
    }
    requestAnimationFrame(frame);

    // Where drawing is slow, motion and sound keep time without it.
    window.setInterval(() => {
        if (!document.hidden && performance.now() - drawn > 25) simulate(performance.now());
    }, 16);

    document.body.className = '';
    speaker.watch(() => {
        cues = opening;
        sinceOpening = 0;
    });
}
