/** TcResult's failures, in order from 1. */
export const errorCodes = [
    'bad-argument',
    'bad-handle',
    'bad-model',
    'full',
    'out-of-memory',
    'unsupported',
] as const;

export type ErrorCode = (typeof errorCodes)[number];

/** Its message gives the cause and a remedy. */
export class TetrachordError extends Error {
    override readonly name = 'TetrachordError';

    constructor(
        readonly code: ErrorCode,
        message: string,
    ) {
        super(message);
    }
}
