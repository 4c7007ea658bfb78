//! Chooses the direction of each stride: straight on, along a wall, round a pillar, or none.
//!
//! A pillar met dead centre can be rounded only by turning early. So strides are held back for a
//! while before they join the path, and on meeting such a block the walker tries again from the
//! oldest of them. Looking ahead thus costs nothing while the way is clear.

use std::collections::VecDeque;

use glam::DVec3;

use super::gait::{Gait, Stride, WalkerState};
use crate::motion::polyline::Polyline;

/// Seconds. The walker sees a block this far ahead, and stops at whatever it cannot get round from there.
const LOOKAHEAD_TIME: f64 = 0.6;
/// A slow walker sees at least this many of its radii ahead, which leaves it room to turn.
const LOOKAHEAD_RADII: f64 = 6.0;
/// Seconds. Caps the lookahead of a walker that hardly moves.
const LONGEST_LOOKAHEAD: f64 = 10.0;
/// Detours are tried at these sixteenths of the widest angle, closely enough to find a doorway.
const DETOUR_ANGLES: [f64; 9] = [1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 10.0, 13.0, 16.0];
/// Radians. At a wider angle a detour gains too little ground to be one.
const WIDEST_DETOUR: f64 = 1.3;
/// The slope at which it edges away from a wall that it cannot follow exactly.
const NUDGE: f64 = 0.05;
/// A walker that makes this many strides in a row in no time at all is stuck.
const MAX_INSTANT_STRIDES: u32 = 16;
/// A walk of a minute takes a few thousand strides. One that takes this many is rattling in a
/// crack, and stops there.
const MAX_STRIDES: u32 = 50_000;
/// A detour that takes more strides than this is given up.
const MAX_DETOUR_STRIDES: u32 = 1000;

pub struct Steering<'a> {
    gait: Gait<'a>,
    /// Its first heading, or zero once it has stopped.
    heading: DVec3,
    lookahead: f64,
    path: Polyline,
    /// The state at the end of `path`, and the strides after it that may yet be taken back.
    anchor: WalkerState,
    held: VecDeque<Stride>,
    strides: u32,
    instant_strides: u32,
    finished: bool,
}

impl<'a> Steering<'a> {
    pub fn new(gait: Gait<'a>, start: WalkerState, heading: DVec3) -> Self {
        Self {
            gait,
            heading,
            lookahead: (LOOKAHEAD_RADII * gait.body.radius / gait.speed)
                .clamp(LOOKAHEAD_TIME, LONGEST_LOOKAHEAD),
            path: Polyline::starting_at(start.position),
            anchor: start,
            held: VecDeque::new(),
            strides: 0,
            instant_strides: 0,
            finished: false,
        }
    }

    pub fn path(&self) -> &Polyline {
        &self.path
    }

    pub fn walk_until(&mut self, time: f64) {
        while self.anchor.time < time && !self.finished {
            self.advance();
        }
    }

    fn advance(&mut self) {
        let front = self.held.back().map_or(self.anchor, |stride| stride.end);
        let stopped = self.heading == DVec3::ZERO;
        self.strides += 1;
        let stuck = self.instant_strides > MAX_INSTANT_STRIDES
            || self.strides > MAX_STRIDES
            || !self.gait.body.work.charge(0);
        if stuck || (stopped && self.gait.is_at_rest(&front)) {
            self.finished = true;
            return self.release(f64::INFINITY);
        }

        let stride = self.stride_or_slide(&front);
        let Some(wall) = stride.wall else {
            self.instant_strides = if stride.end.time > front.time { 0 } else { self.instant_strides + 1 };
            let certain_until = stride.end.time - if stopped { 0.0 } else { self.lookahead };
            self.held.push_back(stride);
            return self.release(certain_until);
        };
        if let Some(detour) = (!stopped).then(|| self.detour(&front, wall)).flatten() {
            self.strides += detour.len() as u32;
            self.held = detour;
        } else {
            // Only gravity moves it from here on.
            self.finished = stopped || self.gait.gravity == 0.0;
            self.heading = DVec3::ZERO;
        }
        self.release(f64::INFINITY);
    }

    /// Adds the held strides that end by `time` to the path.
    fn release(&mut self, time: f64) {
        while let Some(stride) = self.held.pop_front_if(|stride| stride.end.time <= time) {
            stride.via.iter().for_each(|&(time, position)| self.path.push(time, position));
            self.path.push(stride.end.time, stride.end.position);
            self.anchor = stride.end;
        }
    }

    /// A stride along the first heading, or along the wall that is in the way of that.
    fn stride_or_slide(&self, state: &WalkerState) -> Stride {
        let straight = self.gait.stride(state, self.heading);
        let Some(mut wall) = straight.wall.filter(|_| self.heading != DVec3::ZERO) else { return straight };
        if let Some(leaving) = self.gait.jump(state, self.heading) {
            return self.stride_or_slide(&leaving);
        } else if self.gait.jump_speed > 0.0 && !self.gait.is_at_rest(state) {
            let tangent = self.gait.up.cross(wall).normalize_or_zero();
            let slide = self.gait.stride(state, tangent * tangent.dot(self.heading));
            return if slide.wall.is_none() { slide } else { self.gait.stride(state, DVec3::ZERO) };
        }
        for nudge in [0.0, NUDGE, NUDGE] {
            let Some(along) = self.along(wall, nudge) else { break };
            let slide = self.gait.stride(state, along);
            match slide.wall {
                Some(next) => wall = next,
                None => return slide,
            }
        }
        // In the air a wall holds it back only until it has risen past it, or landed.
        if self.gait.gravity > 0.0 && !self.gait.is_at_rest(state) {
            self.gait.stride(state, DVec3::ZERO)
        } else {
            straight
        }
    }

    fn can_sidestep(&self) -> bool {
        self.gait.body.plane_normal == DVec3::ZERO
    }

    /// The way along a wall that is nearer to the first heading, unless even that is too far off.
    fn along(&self, wall: DVec3, nudge: f64) -> Option<DVec3> {
        let tangent = self.gait.up.cross(wall).try_normalize().filter(|_| self.can_sidestep())?;
        let away = tangent.cross(self.gait.up);
        let direction = (tangent * tangent.dot(self.heading).signum() + away * nudge).normalize();
        (direction.dot(self.heading) >= self.gait.max_sidestep.cos() - 1e-9).then_some(direction)
    }

    /// Strides from the anchor that pass the block at `blocked`, turning as little as they can.
    fn detour(&self, blocked: &WalkerState, wall: DVec3) -> Option<VecDeque<Stride>> {
        let aside = self.gait.up.cross(self.heading);
        let aside = aside * (aside.dot(wall) + 0.0).signum();
        let radius = self.gait.body.radius;
        let depth = (blocked.position - self.anchor.position).dot(self.heading) + radius;
        let widest = Some(self.gait.max_sidestep.min(WIDEST_DETOUR))
            .filter(|&angle| angle > 0.0 && self.can_sidestep())?;
        let angles = DETOUR_ANGLES.into_iter().map(|sixteenths| widest * sixteenths / 16.0);
        angles.flat_map(|angle| [angle, -angle]).find_map(|angle| {
            let direction = self.heading * angle.cos() + aside * angle.sin();
            let swerve = self.cover(self.anchor, depth, |state| self.gait.stride(state, direction))?;
            // Beside a long wall that runs aslant the swerve is clear too, but leads nowhere.
            self.cover(swerve.back()?.end, depth + 2.0 * radius, |state| self.stride_or_slide(state))?;
            Some(swerve)
        })
    }

    /// The strides that take it `distance` farther along its first heading, unless a wall stops it.
    fn cover(
        &self,
        start: WalkerState,
        distance: f64,
        stride: impl Fn(&WalkerState) -> Stride,
    ) -> Option<VecDeque<Stride>> {
        let (mut strides, mut state) = (VecDeque::new(), start);
        for _ in 0..MAX_DETOUR_STRIDES {
            let next = Some(stride(&state)).filter(|next| next.wall.is_none())?;
            state = next.end;
            strides.push_back(next);
            if (state.position - start.position).dot(self.heading) >= distance && state.time > start.time {
                return Some(strides);
            }
        }
        None
    }
}
