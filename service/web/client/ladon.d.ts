export class Gestures {
    /**
     * @param {(string | OwnSymbol)[]} symbols 2 to 500, such as "swipe/left", "digit/7" or your own.
     * @param {Options} [options]
     */
    constructor(symbols: (string | OwnSymbol)[], options?: Options);
    /**
     * Calls `listener` for each sure gesture of this name, or with "*" of any.
     * @param {string} name
     * @param {(found: Recognition) => void} listener
     * @returns {() => void} Stops the calls.
     */
    on(name: string, listener: (found: Recognition) => void): () => void;
    /**
     * Watches a video. One with no source is given the camera, and this fails if the person refuses it.
     * @param {HTMLVideoElement} video
     * @returns {Promise<void>}
     */
    watch(video: HTMLVideoElement): Promise<void>;
    /**
     * Takes MediaPipe's results. Call it for every frame, also for one with no hands. No picture leaves the device.
     * @param {HandResults} results
     * @param {HTMLVideoElement | {width: number, height: number}} picture What MediaPipe looked at, or its size.
     * @param {number} [milliseconds] When it was taken.
     */
    landmarks(results: HandResults, picture: HTMLVideoElement | {
        width: number;
        height: number;
    }, milliseconds?: number): void;
    /**
     * Takes what a mouse, finger or stylus draws on an element. Clicks still work there.
     * @param {HTMLElement | SVGElement} element
     */
    pointer(element: HTMLElement | SVGElement): void;
    /**
     * Says whether the pen is down in the air, as from a button.
     * @param {boolean} down
     */
    pen(down: boolean): void;
    /**
     * From now on, gestures are read among these.
     * @param {(string | OwnSymbol)[]} symbols
     */
    choose(symbols: (string | OwnSymbol)[]): void;
    /** Stops for good, and frees the camera if `watch` opened it. */
    close(): void;
    #private;
}
/**
 * A list of points for each touch, y down.
 */
export type Strokes = number[][][];
export type OwnSymbol = {
    /**
     * Symbols of one name are examples of one symbol.
     */
    name?: string | undefined;
    strokes?: Strokes | undefined;
    /**
     * In place of strokes: a base64 PNG or JPEG.
     */
    image?: string | undefined;
    /**
     * Whether its direction and angle count.
     */
    directed?: boolean | undefined;
    /**
     * It is a drawing to ignore.
     */
    reject?: boolean | undefined;
};
export type Recognition = {
    /**
     * Its place in the list, from 1.
     */
    symbol: number;
    name: string | null;
    sure: boolean;
    /**
     * Why it is not sure.
     */
    reason: string | null;
    probabilities: number[];
    strokes: Strokes;
};
/**
 * What the server saw, in pixels of the picture that was sent.
 */
export type Frame = {
    tip: number[] | null;
    /**
     * The pen is down.
     */
    touching: boolean;
    /**
     * A drawing may be under way.
     */
    drawing: boolean;
    /**
     * What is wrong with the view.
     */
    trouble: string | null;
    /**
     * The picture's width and height.
     */
    size: number[];
};
export type Hand = {
    x: number;
    y: number;
    z?: number;
}[];
/**
 * Of MediaPipe's Tasks, or its older Hands.
 */
export type HandResults = {
    landmarks?: Hand[];
    multiHandLandmarks?: Hand[];
};
export type Options = {
    /**
     * What puts the pen down in the air. With "pen", call `pen()`.
     */
    trigger?: "point" | "pinch" | "pen" | undefined;
    /**
     * The seconds of rest, or with the pen up, that end a gesture.
     */
    pause?: number | undefined;
    /**
     * Whether the person's left is the picture's right. True unless it is a rear camera.
     */
    mirror?: boolean | undefined;
    /**
     * For the symbols that do not say.
     */
    directed?: boolean | undefined;
    /**
     * The server. By default, the one that served this file.
     */
    url?: string | undefined;
    /**
     * An API key.
     */
    key?: string | undefined;
    /**
     * Hears of every drawing, sure or not.
     */
    onDrawing?: ((found: Recognition) => void) | undefined;
    onFrame?: ((frame: Frame) => void) | undefined;
    onConnection?: ((connected: boolean) => void) | undefined;
    /**
     * Hears of a refusal or a failed request. By default they are logged.
     */
    onError?: ((error: Error) => void) | undefined;
};
