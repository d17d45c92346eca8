// Unpacks the page's script, and runs it. The content policy lets only this and that one script run, by their hashes.

import { unpack } from "./unpack.js";

const text = await unpack(document.getElementById("script")?.textContent ?? "");
document.body.append(Object.assign(document.createElement("script"), { type: "module", text }));
