// The page's entry. It is small, so that it can say what went wrong if the rest does not load.
import { notify, reason } from './dom.js';
import { Speaker } from './speaker.js';

try {
    const speaker = new Speaker();
    const { play } = await import('./play.js');
    await play(speaker);
} catch (error) {
    document.body.className = 'failed';
    notify(`The page cannot start: ${reason(error)}`, Infinity);
}
