// Each prop, dropped, thrown and rolled on the page's table.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, afterEach, test } from 'node:test';

import { build } from 'esbuild';

import type { Toss } from '../page/toss.js';
import { built, serve } from './harness.js';
import type * as Run from './table_run.js';

const folder = mkdtempSync(join(tmpdir(), 'tetrachord-'));
writeFileSync(join(folder, 'index.html'), '<link rel="icon" href="data:,">');
await build({ entryPoints: ['tests/table_run.ts'], bundle: true, format: 'esm', outdir: folder });
const site = await serve(folder, join(built, 'site'));
const page = await site.open();
const run = await page.evaluateHandle((url) => import(url) as Promise<typeof Run>, './table_run.js');

after(async () => {
    await site.close();
    rmSync(folder, { recursive: true });
});

afterEach(() => {
    assert.deepEqual(site.faults.splice(0), []);
});

async function tossEach(toss: Toss, seconds: number): Promise<Run.Outcome[]> {
    const outcomes = await run.evaluate((module, [how, time]) => module.tossEach(how, time), [
        toss,
        seconds,
    ] as const);
    assert.equal(outcomes.length, 8);
    return outcomes;
}

void test('each prop that is dropped knocks, and settles on the table', async () => {
    for (const each of await tossEach('drop', 10))
        assert.ok(
            each.impacts > 0 && each.speed < 0.1 && each.height > 0.002 && each.height < 0.15,
            JSON.stringify(each),
        );
});

void test('each that is thrown lands, and each that is rolled travels', async () => {
    for (const each of await tossEach('throw', 1))
        assert.ok(each.impacts > 0 && each.travel > 0.25, JSON.stringify(each));
    for (const each of await tossEach('roll', 1)) assert.ok(each.travel > 0.05, JSON.stringify(each));
});

void test('a marble that is carried over a bowl falls into it, and stays', async () => {
    const [held, fallen] = await run.evaluate((module) => module.marbleIntoBowl());
    assert.ok(Math.abs(held.height - 0.1) < 0.01 && held.travel > 0.17, JSON.stringify(held));
    // It lies higher than it would on the table.
    assert.ok(fallen.impacts > 0 && fallen.height > 0.016 && fallen.height < 0.03, JSON.stringify(fallen));
});
