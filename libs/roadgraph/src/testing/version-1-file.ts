import { gunzipSync } from 'node:zlib';

/** Two roads and a turn restriction, as format 1 stores them. Users hold such files, so never write this anew. */
export const VERSION_1_FILE = gunzipSync(
  Buffer.from(
    `
H4sIAAAAAAAAA32Rz4vTQBTHX7s9CYIHD15WdE57iNCmaZP2IG6XXSq7ttIWPSw9TDMv6bDpJEymkiKCBw/+Gd78B4S9ehD0smcR
/wP/B61Mk9nGLvggfPM+70feexm9HEAFAH6wR+8OqwCvSSLjgEdIumS2TIlF5jSdky5xO57dst2m47h1z7d9tz3zWrTZYa7f8Dyv
2Wgx12kFHcd36z7OPNZG6jFsMYrMazRsYpEUfcVjkZLu+Tl5hVJhdhTHknFBFabE8qaW4YdRLMJnqKTmzpYP08VTZlDAZape5Dw4
4+KCWE3NIy4uRjFlxLKNa1pdg2EQpKhu4BFGS19R4WMBkYXYR93LMW4PqeQiLJFxgshOF/MSOoloaOYUMcN/Fm1fT3+ccTUMBjFD
U5txZeokpkpyXyEbK6rwmIVIrLqOpAn6nEaTpRQnMl4Qq7FD89xdOokLpniEp7hKC3czytnmKhP96/PVdZKG5j4KM9VbbRawt/fX
ZBhMMFPEcqfTN1DYpy81wKv9j79u6sP3V/s6xYVvPa3f/3ztAXwQWd/VOhSDstae5wpQBYAabK1S9Mjrc7tc/HxsYqZGvz/5DG+1
f3CQ8zv/mdPMp+v2St+sFP32SjNUC/29Xq+1Jpe37u/GdB0XfR7OH4yVRFSJ5AsqVxEGyuTdBoC7AHCv9Gj7C182HGOgAwAA`,
    'base64',
  ),
);
