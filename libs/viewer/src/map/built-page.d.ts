/** The page in `libs/viewer/page`, as `tools/bundle-page.mjs` builds it. */
export declare const html: string;
/** The sources by which a Content-Security-Policy allows its script and its style sheet. */
export declare const scriptHash: string;
export declare const styleHash: string;
