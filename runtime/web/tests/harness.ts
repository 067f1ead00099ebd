// A browser, and a server that sends no special headers.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, extname, join, resolve } from 'node:path';

import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';

/** What `./dev web` made. */
export const built = resolve(process.env.TETRACHORD_WEB ?? '../../build/web');

const types: Record<string, string> = {
    '.html': 'text/html',
    '.js': 'text/javascript',
    '.css': 'text/css',
    '.svg': 'image/svg+xml',
};

export interface Site {
    /** Anything that the page logs as an error, or throws, lands in `faults`. */
    open(options?: BrowserContextOptions, prepare?: (page: Page) => Promise<unknown>): Promise<Page>;
    readonly browser: Browser;
    readonly faults: string[];
    close(): Promise<void>;
}

function findChromium(): string {
    const names = ['chromium', 'chromium-browser', 'google-chrome'];
    const places = (process.env.PATH ?? '')
        .split(delimiter)
        .flatMap((folder) => names.map((name) => join(folder, name)));
    const found = process.env.CHROMIUM ?? places.find((place) => existsSync(place));
    if (found) return found;
    throw new Error('Chromium is not on the PATH. Install it, or name it in CHROMIUM.');
}

/** Serves each file from the first of the folders that has it. */
export async function serve(...folders: string[]): Promise<Site> {
    const server = createServer((request, response) => {
        const path = new URL(request.url ?? '/', 'http://localhost').pathname.replace(/\/$/, '/index.html');
        const file = folders.map((folder) => join(folder, path)).find((each) => existsSync(each));
        readFile(file ?? '').then(
            (bytes) =>
                response
                    .writeHead(200, { 'Content-Type': types[extname(path)] ?? 'application/octet-stream' })
                    .end(bytes),
            () => response.writeHead(404).end(),
        );
    });
    const browser = await chromium.launch({
        executablePath: findChromium(),
        args: [
            '--autoplay-policy=document-user-activation-required',
            '--enable-unsafe-swiftshader',
            '--disable-quic',
        ],
    });
    await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
    const faults: string[] = [];
    return {
        browser,
        faults,
        async open(options, prepare): Promise<Page> {
            const page = await browser.newPage(options);
            page.setDefaultTimeout(120_000);
            page.on('pageerror', (error) => faults.push(error.message));
            page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
            await prepare?.(page);
            await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
            return page;
        },
        async close(): Promise<void> {
            await browser.close();
            server.close();
        },
    };
}
