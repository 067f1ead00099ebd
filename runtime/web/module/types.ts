// The structs of tetrachord.h, which has each field's range and default. Units are SI, and Y is up.

/** The vectors of three.js and of Rapier will do. */
export interface Vec3 {
    readonly x: number;
    readonly y: number;
    readonly z: number;
}

export interface Quat extends Vec3 {
    readonly w: number;
}

export interface Settings {
    /** Ahead of the limiter. Full scale is 2 Pa at the listener. */
    gainDb?: number;
    /** Unless this is false, the output stays under -1 dBFS. */
    limiter?: boolean;
    maxModels?: number;
    maxBodies?: number;
    /** Waiting to be rendered; past it, new ones are dropped. */
    maxEvents?: number;
    /** Modes rendered at once; past it, the least audible fade out. */
    modeBudget?: number;
    /** A whole number. */
    seed?: number;
}

export interface ModelInfo {
    readonly mass: number;
    /** In the source mesh's coordinates, in metres. */
    readonly centreOfMass: Vec3;
    /** The bounding box, from the centre of mass. */
    readonly lower: Vec3;
    readonly upper: Vec3;
    readonly modeCount: number;
    /** 0 if no mode is low enough to hear. */
    readonly lowestHz: number;
}

/** Another size or material. What is left out stays as it was cooked. */
export interface Variation {
    /** On every length; 1/16 to 16. */
    scale?: number;
    density?: number;
    young?: number;
    loss?: number;
    alpha?: number;
    roughness?: number;
}

/** A designer's controls. What is left out goes back to its default. */
export interface Controls {
    /** Times the pressure. */
    gain?: number;
    /** Times every frequency. */
    pitch?: number;
    /** Times every ring time. */
    decay?: number;
    /** In dB per octave about 1 kHz. */
    brightness?: number;
}

/** A box that the listener and all sources are taken to be in. */
export interface Room {
    sides: Vec3;
    t60: number;
    /** The T60 at 8 kHz as a share of `t60`; 0.5 to 1. */
    treble?: number;
    gainDb?: number;
    /** Of the middle of the floor. */
    position?: Vec3;
    rotation?: Quat;
}

export interface Bus {
    gainDb?: number;
    paused?: boolean;
}

/** A bubble of air, just closed off under water. It rings at 3.287 / radius Hz. */
export interface Bubble {
    position: Vec3;
    radius: number;
    depth?: number;
    /** Of its wall as it closes, which sets its loudness. */
    speed?: number;
    /** Seconds into the tick. */
    time?: number;
}

export interface Statistics {
    /** 0 once all is at rest. */
    readonly voicesRunning: number;
    readonly modesRendered: number;
    /** Audible, but left out by the budget. */
    readonly modesResting: number;
    /** From an event to its sound, within the worklet. */
    readonly latencyFrames: number;
    /** Found among the reports. */
    readonly impacts: number;
    readonly eventsDropped: number;
    /** The highest sample so far, before the limiter. */
    readonly peak: number;
    /** Spent rendering so far. A worklet's clock counts whole milliseconds, so it is good only over seconds. */
    readonly renderSeconds: number;
    /** Of sound given so far. */
    readonly renderedSeconds: number;
}
