// Uses the playground, served and static, as a person would. One process runs every topic, to start one browser.

import "./tests/address.js";
import "./tests/aim.js";
import "./tests/blocking.js";
import "./tests/bodies.js";
import "./tests/commands.js";
import "./tests/contract.js";
import "./tests/editing.js";
import "./tests/fixtures.js";
import "./tests/flat.js";
import "./tests/focus.js";
import "./tests/layout.js";
import "./tests/levels.js";
import "./tests/paste.js";
import "./tests/reasons.js";
import "./tests/remedies.js";
import "./tests/scenery.js";
import "./tests/shots.js";
import "./tests/static.js";
import "./tests/undo.js";
import "./tests/up.js";
import "./tests/waiting.js";
import "./tests/walls.js";
import "./tests/weapons.js";
