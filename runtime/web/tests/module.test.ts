// The packed module, installed in a folder outside the checkout and used with no bundler.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { after, afterEach, test } from 'node:test';

import type { Body, Model, Statistics, Tetrachord } from 'tetrachord';

import { built, serve } from './harness.js';
import { cookedHz, eavesdrop, peak, pitchNear, soundOf } from './listening.js';

const folder = mkdtempSync(join(tmpdir(), 'tetrachord-'));
const { version } = JSON.parse(readFileSync('module/package.json', 'utf8')) as { version: string };
writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
execFileSync(
    'npm',
    ['install', '--offline', '--no-audit', '--silent', join(built, `tetrachord-${version}.tgz`)],
    { cwd: folder },
);
writeFileSync(
    join(folder, 'example.js'),
    /```js\n(.*?)```/s.exec(readFileSync('../../docs/web.md', 'utf8'))?.[1] ?? '',
);
writeFileSync(
    join(folder, 'index.html'),
    `<link rel="icon" href="data:,">
    <script type="importmap">{ "imports": { "tetrachord": "./node_modules/tetrachord/index.js" } }</script>`,
);
copyFileSync(join(built, 'site/props/bowl.tetc'), join(folder, 'bowl.tetc'));

const site = await serve(folder);
const page = await site.open();
const bowlHz = cookedHz('bowl');
const rate = 48000;

afterEach(() => {
    assert.deepEqual(site.faults.splice(0), []);
});
after(async () => {
    await site.close();
    rmSync(folder, { recursive: true });
});

interface Studio {
    sound: Tetrachord;
    model: Model;
    bytes: ArrayBuffer;
    bowl: Body;
    strike: (body: Body) => void;
}

/** Half a second, offline, of a bowl 1 m ahead. `play` runs in the page, and so sees nothing of this file. */
async function render<T>(
    play: (studio: Studio) => T,
): Promise<{ left: number[]; right: number[]; result: Awaited<T>; errors: string[] }> {
    const json = await page.evaluate(async (source) => {
        const { Tetrachord } = await import('tetrachord');
        const context = new OfflineAudioContext(2, 24000, 48000);
        const sound = await Tetrachord.create(context, { limiter: false });
        const errors: string[] = [];
        sound.onerror = ({ code, message }): number => errors.push(`${code}: ${message}`);
        sound.node.connect(context.destination);
        const bytes = await (await fetch('bowl.tetc')).arrayBuffer();
        const model = sound.loadModel(bytes);
        const bowl = sound.createBody({ model, position: { x: 0, y: 0, z: -1 } });
        const strike = (a: Body): void => {
            sound.reportImpact({
                a,
                point: { x: 0.07, y: 0.03, z: -1 },
                normal: { x: -1, y: 0, z: 0 },
                speed: 1,
                mass: 0.01,
                time: 0.005,
            });
        };
        sound.beginTick(0.01);
        const result: unknown = await ((0, eval)(source) as typeof play)({
            sound,
            model,
            bytes,
            bowl,
            strike,
        });
        await sound.statistics();
        const buffer = await context.startRendering();
        return JSON.stringify({
            left: [...buffer.getChannelData(0)],
            right: [...buffer.getChannelData(1)],
            result,
            errors,
        });
    }, play.toString());
    return JSON.parse(json) as Awaited<ReturnType<typeof render<T>>>;
}

function assertNear(found: number, wanted: number, share: number): void {
    assert.ok(Math.abs(found / wanted - 1) < share, `${found} is not within ${100 * share}% of ${wanted}`);
}

void test("the .wasm is under 600 KB, and the package has the library's version", (t) => {
    const { size } = statSync(join(folder, 'node_modules/tetrachord/tetrachord.wasm'));
    t.diagnostic(`${size} bytes`);
    assert.ok(size < 600_000);
    assert.ok(readFileSync('../../CMakeLists.txt', 'utf8').includes(`Tetrachord VERSION ${version} `));
});

void test("the manual's example passes the package's types, and rings at the cooked pitch", async () => {
    const options = '--noEmit --strict --allowJs --checkJs --module nodenext --target es2022'.split(' ');
    execFileSync(resolve('node_modules/.bin/tsc'), [...options, 'example.js'], {
        cwd: folder,
        stdio: 'inherit',
    });

    const own = await site.open({}, eavesdrop);
    await own.evaluate('import("./example.js").then(() => 0)');
    const heard = await soundOf(own, 0.3, () => own.mouse.click(10, 10));
    assertNear(pitchNear(heard.samples, heard.rate, bowlHz), bowlHz, 0.005);
    await own.close();
});

void test('a variation, the controls and the time scale each move the pitch', async () => {
    const twice = await render(({ sound, model, strike }) => {
        const varied = model.vary({ scale: 2 });
        strike(sound.createBody({ model: varied, position: { x: 0, y: 0, z: -1 } }));
        varied.release();
        return varied.info.mass / model.info.mass;
    });
    assertNear(twice.result, 8, 1e-5);
    assertNear(pitchNear(twice.left, rate, bowlHz / 2), bowlHz / 2, 0.005);

    const { left } = await render(({ sound, bowl, strike }) => {
        bowl.setControls({ pitch: 1.2 });
        sound.setTimeScale(0.5);
        strike(bowl);
    });
    assertNear(pitchNear(left, rate, 0.6 * bowlHz), 0.6 * bowlHz, 0.005);
});

void test('each setting of the mix reaches the library', async () => {
    const late = async (play: (studio: Studio) => void): Promise<number> => {
        const { left, errors } = await render(play);
        assert.deepEqual(errors, []);
        return peak(left.slice(12000));
    };
    const plain = await late(({ bowl, strike }) => {
        strike(bowl);
    });
    assert.ok(plain > 1e-3);
    assertNear(
        await late(({ sound, bowl, strike }) => {
            sound.setGain(20);
            strike(bowl);
        }),
        10 * plain,
        0.05,
    );
    assertNear(
        await late(({ sound, bowl, strike }) => {
            bowl.setBus(3);
            sound.setBus(3, { gainDb: 20 });
            strike(bowl);
        }),
        10 * plain,
        0.05,
    );
    assert.ok(
        (await late(({ bowl, strike }) => {
            bowl.setOcclusion(1);
            strike(bowl);
        })) <
            plain / 5,
    );
    assert.ok(
        (await late(({ sound, bowl, strike }) => {
            sound.setRoom({ sides: { x: 4, y: 3, z: 5 }, t60: 2, gainDb: 20 });
            strike(bowl);
        })) >
            3 * plain,
    );
    assertNear(
        await late(({ sound, bowl, strike }) => {
            sound.setRoom({ sides: { x: 4, y: 3, z: 5 }, t60: 2 });
            sound.setRoom(null);
            strike(bowl);
        }),
        plain,
        0.05,
    );
    assert.equal(
        await late(({ sound, bowl, strike }) => {
            sound.setPaused(true);
            strike(bowl);
        }),
        0,
    );
    assert.equal(
        await late(({ sound, bowl, strike }) => {
            sound.setGentlestImpact(2);
            strike(bowl);
        }),
        0,
    );

    const { left, right } = await render(({ sound, bowl, strike }) => {
        sound.setPropagation(true);
        sound.setListener({ x: -34.3, y: 0, z: -1 });
        strike(bowl);
    });
    assert.ok(peak(right) > 1.5 * peak(left));
    assertNear(
        right.findIndex((sample) => Math.abs(sample) > peak(right) / 10),
        0.112 * rate,
        0.05,
    );
});

void test('a scrape sounds, and a bubble rings at its radius', async () => {
    const scraped = await render(({ sound, bowl }) => {
        const floor = sound.createBody({ fixed: true, roughness: 1e-4 });
        for (let tick = 0; tick < 20; ++tick) {
            sound.beginTick(0.01);
            sound.reportContact({
                a: bowl,
                b: floor,
                point: { x: 0, y: -0.03, z: -1 },
                normal: { x: 0, y: 1, z: 0 },
                load: 3,
                slipSpeed: 0.5,
            });
        }
    });
    assert.ok(peak(scraped.left) > 1e-3);
    const { left } = await render(({ sound }) => {
        sound.reportBubble({ position: { x: 0, y: 0, z: -1 }, radius: 0.004, depth: 1 });
    });
    assertNear(pitchNear(left.slice(0, 4000), rate, 800), 3.287 / 0.004, 0.06);
});

void test('bad input is refused with its cause, and the sound goes on', async () => {
    const { left, result, errors } = await render(({ sound, model, bytes, bowl, strike }) => {
        const flipped = new Uint8Array(bytes.slice(0)).fill(7, 5000, 5010);
        const gone = sound.createBody();
        gone.destroy();
        const attempts = [
            (): unknown => sound.loadModel(new TextEncoder().encode('v 0 0 0\n'.repeat(20))),
            (): unknown => sound.loadModel(new ArrayBuffer(0)),
            (): unknown => sound.loadModel(bytes.slice(0, bytes.byteLength / 2)),
            (): unknown => sound.readShape(flipped),
            (): unknown => model.vary({ scale: 100 }),
            (): void => {
                strike(gone);
            },
        ];
        bowl.setPose({ x: NaN, y: 0, z: 0 });
        strike(bowl);
        return attempts.map((attempt) => {
            try {
                attempt();
                return 'accepted';
            } catch (error) {
                return String(error);
            }
        });
    });
    [
        /not a .*asset/,
        /empty|not a .*asset/,
        /cut short|truncated|damaged/,
        /damaged/,
        /scale cannot be 100/,
        /destroyed/,
    ].forEach((cause, i) => {
        assert.match(result[i] ?? '', cause);
    });
    assert.match(errors.join(), /^bad-argument: position/);
    assertNear(pitchNear(left, rate, bowlHz), bowlHz, 0.005);
});

void test('a game may run on while sound is suspended, and its last settings then hold', async () => {
    const report = await page.evaluate(async () => {
        const { Tetrachord } = await import('tetrachord');
        const context = new AudioContext();
        const sound = await Tetrachord.create(context, { maxEvents: 64 });
        sound.node.connect(context.destination);
        await context.suspend();
        const a = sound.createBody({
            model: sound.loadModel(await (await fetch('bowl.tetc')).arrayBuffer()),
        });
        const impact = {
            a,
            point: { x: 0.07, y: 0.03, z: -1 },
            normal: { x: -1, y: 0, z: 0 },
            speed: 1,
            mass: 0.01,
        };
        for (let z = -1000; z <= -1; ++z) {
            a.setPose({ x: 0, y: 0, z });
            sound.reportImpact(impact);
        }
        await context.resume();
        sound.reportImpact(impact);
        let now = await sound.statistics();
        while (now.sounding.length === 0 && now.renderedSeconds < 20) now = await sound.statistics();
        sound.close();
        await context.close();
        return { ...now, sounding: now.sounding.map(({ body }) => body === a) };
    });
    assert.deepEqual([report.impacts, report.eventsDropped, report.sounding], [1, 0, [true]]);
    assert.ok(report.peak > 0.01);
});

void test("200 ringing bodies take under a quarter of the worklet's time", async (t) => {
    const live = await page.evaluateHandle(async () => {
        const { Tetrachord } = await import('tetrachord');
        const context = new AudioContext({ sampleRate: 48000 });
        const sound = await Tetrachord.create(context);
        sound.node.connect(context.destination);
        await context.resume();
        const cooked = sound.loadModel(await (await fetch('bowl.tetc')).arrayBuffer());
        const sizes = Array.from({ length: 10 }, (_, i) => cooked.vary({ scale: 1 + 0.2 * i }));
        const bodies = Array.from({ length: 200 }, (_, i) => {
            const position = { x: 2 * Math.cos(i), y: 0, z: 2 * Math.sin(i) };
            return { position, a: sound.createBody({ model: sizes[i % 10], position }) };
        });
        let turn = 0;
        const timer = setInterval(() => {
            for (const {
                a,
                position: { x, z },
            } of bodies.filter((_, i) => i % 20 === turn % 20))
                sound.reportImpact({
                    a,
                    point: { x: x + 0.1, y: 0.05, z },
                    normal: { x: -1, y: 0, z: 0 },
                    speed: 1,
                    mass: 0.01,
                });
            ++turn;
        }, 50);
        return { sound, context, timer };
    });
    const session = await site.browser.newBrowserCDPSession();
    const sample = async (wait: number): Promise<Statistics & { cpu: number }> => {
        await page.waitForTimeout(1000 * wait);
        const statistics = await live.evaluate(async ({ sound }) => ({
            ...(await sound.statistics()),
            sounding: [],
        }));
        const { processInfo } = await session.send('SystemInfo.getProcessInfo');
        const renderers = processInfo.filter(({ type }) => type === 'renderer');
        return { ...statistics, cpu: renderers.reduce((sum, { cpuTime }) => sum + cpuTime, 0) };
    };
    const first = await sample(2);
    const last = await sample(3);
    await live.evaluate(({ context, timer }) => {
        clearInterval(timer);
        return context.close();
    });
    // Each is more than the worklet's processor time: one counts its waits on a busy machine, and one the whole page.
    const [clock, process] = (['renderSeconds', 'cpu'] as const).map(
        (key) => (last[key] - first[key]) / (last.renderedSeconds - first.renderedSeconds),
    ) as [number, number];
    t.diagnostic(
        `${clock.toFixed(3)} by the clock, ${process.toFixed(3)} by the process; ${last.voicesRunning} voices, ${last.modesRendered} modes`,
    );
    assert.ok(last.impacts - first.impacts >= 400 && last.voicesRunning > 100); // the rest ring on, masked
    assert.ok(Math.min(clock, process) > 0 && Math.min(clock, process) < 0.25);
});
