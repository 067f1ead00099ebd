// The page, used as a visitor would.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, test } from 'node:test';

import { built, serve } from './harness.js';
import { cookedHz, eavesdrop, peak, pitchNear, soundOf } from './listening.js';

const site = await serve(join(built, 'site'));
const page = await site.open(
    { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true },
    eavesdrop,
);
const button = (name: string): ReturnType<typeof page.locator> => page.getByRole('button', { name });
const notice = page.getByRole('alert');

afterEach(() => {
    assert.deepEqual(site.faults.splice(0), []);
});
after(() => site.close());

void test('it says that sound is blocked, until a tap', async () => {
    await page.getByText('blocked the sound').waitFor();
    await page.screenshot({ path: join(built, 'phone.png') });
    await button('Tap to listen').tap();
    await page.getByText('blocked the sound').waitFor({ state: 'hidden' });
    assert.equal(await page.evaluate(() => crossOriginIsolated), false);
});

void test('a bowl that is dropped on wood is loud, and under the limiter', async (t) => {
    await button('Clear the table').tap();
    await page.evaluate(() => {
        let state = 1; // so that each thing falls the same way in every run
        Math.random = (): number => (state = (state * 48271) % 2147483647) / 2147483647;
    });
    const loudest = peak((await soundOf(page, 0.3, () => button('Bowl').tap())).samples);
    t.diagnostic(`peak ${loudest.toFixed(2)}`);
    assert.ok(loudest > 0.05 && loudest < 0.85);
});

void test("a dropped bowl rings at its cooked pitch in the worklet's output", async (t) => {
    await page.getByText('Felt').tap(); // which has no ring of its own
    await button('Clear the table').tap();
    const { samples, rate } = await soundOf(page, 0.6, () => button('Bowl').tap());
    const [cooked, heard] = [cookedHz('bowl'), pitchNear(samples, rate, cookedHz('bowl'))];
    t.diagnostic(`cooked ${cooked.toFixed(1)} Hz, heard ${heard.toFixed(1)} Hz`);
    assert.ok(Math.abs(heard / cooked - 1) < 0.005);
});

void test('a bad file is named, with its fault', async () => {
    const bell = readFileSync(join(built, 'site/props/bell.tetc'));
    for (const [name, buffer, fault] of [
        [
            '<b>half.tetc',
            bell.subarray(0, bell.length / 2),
            /^<b>half\.tetc: .*(cut short|truncated|damaged)/,
        ],
        ['cup.obj', Buffer.from('v 0 0 0\n'), /^cup\.obj: .*tetconvert/],
    ] as const) {
        await page.setInputFiles('#file', { name, buffer, mimeType: '' });
        await notice.getByText(fault).waitFor();
    }
});

void test('a file that is dragged in goes on the shelf, and sounds', async () => {
    await button('Clear the table').tap();
    const dataTransfer = await page.evaluateHandle(async () => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([await (await fetch('props/bell.tetc')).blob()], 'Mine.tetc'));
        return transfer;
    });
    const { samples, rate } = await soundOf(page, 0.6, () =>
        page.dispatchEvent('#view', 'drop', { dataTransfer }),
    );
    assert.ok(Math.abs(pitchNear(samples, rate, cookedHz('bell')) / cookedHz('bell') - 1) < 0.005);
    assert.ok(await button('Mine').isVisible());
    assert.ok(await notice.isHidden());
    await page.close();
});

void test('it says so when it cannot start', async () => {
    const broken = await site.open({}, (each) =>
        each.route('**/tetrachord.wasm', (route) => route.fulfill({ status: 404 })),
    );
    await broken.getByText(/cannot start: .*tetrachord\.wasm gave status 404/).waitFor();
    await broken.close();
    site.faults.length = 0;
});
