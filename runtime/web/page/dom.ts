export function element<T extends HTMLElement>(selector: string, type: new () => T): T {
    const found = document.querySelector(selector);
    if (found instanceof type) return found;
    throw new Error(`the page has no ${selector}`);
}

export function context2d(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
    const context = canvas.getContext('2d');
    if (context) return context;
    throw new Error('this browser cannot draw on a canvas.');
}

export function newCanvas(width: number, height = width): HTMLCanvasElement {
    return Object.assign(document.createElement('canvas'), { width, height });
}

export function reason(error: unknown): string {
    return error instanceof Error ? error.message : String(error);
}

let noticeTimer = 0;

/** An empty message takes the last one away. */
export function notify(message: string, seconds = 12): void {
    const notice = element('#notice', HTMLElement);
    notice.textContent = message;
    notice.hidden = message === '';
    window.clearTimeout(noticeTimer);
    if (Number.isFinite(seconds))
        noticeTimer = window.setTimeout(() => (notice.hidden = true), 1000 * seconds);
}
