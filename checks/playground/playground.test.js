// Uses the playground of a real server as a person would. One process runs every topic, to start one browser.

import "./tests/address.js";
import "./tests/aim.js";
import "./tests/blocking.js";
import "./tests/bodies.js";
import "./tests/commands.js";
import "./tests/contract.js";
import "./tests/editing.js";
import "./tests/flat.js";
import "./tests/layout.js";
import "./tests/paste.js";
import "./tests/reasons.js";
import "./tests/scenery.js";
import "./tests/shots.js";
import "./tests/undo.js";
import "./tests/waiting.js";
import "./tests/weapons.js";
