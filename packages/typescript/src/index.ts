// Tells a game where to aim, from an engine in this process or from a leadshot server. Its messages are in "leadshot/v1".

export type { Answer } from "./asks.js";
export { Engine, type EngineOptions } from "./engine.js";
export { CallError } from "./errors.js";
export { World, type WorldOptions } from "./world.js";
