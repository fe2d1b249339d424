// Prints the path of an Electron that can start here. `netloupe FILE` asks, unless it is packaged.
import { ensureRuntime } from './setup/runtime.js';

console.log(ensureRuntime().executable);
