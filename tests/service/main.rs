//! Drives the real binary, as a server through the generated client and as a command. The answers
//! themselves are tested in process, in `tests/engine`.

mod calibrate;
mod changing_obstacles;
mod cli;
mod compression;
mod fired;
mod http;
mod level_files;
mod limits;
mod manual;
mod models;
mod playground_geometry;
mod recording;
mod released_names;
mod reload;
mod same_answers;
mod scheduling;
mod secrets;
mod security;
mod shutdown;
mod standard_services;
mod streams;
mod telemetry;
mod track_files;
mod tracks;
mod unknown_fields;
mod worlds;
