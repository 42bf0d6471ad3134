//! Contacts between two plain balls: the engine's hot loop.
//!
//! The normal passes through both centres, so it turns neither ball, and one point is enough.

use wide::u32x8;

use super::context::{Context, Pass, Softness};
use super::memory::{Key, Memory};
use super::report::{Impulses, Solved};
use super::sides::Both;
use super::window::{Window, speed_spread};
use crate::bodies::{Material, Table};
use crate::broad::Pair;
use crate::buffer;
use crate::colouring::{Colours, Palette, live_lanes};
use crate::math::{LaneOps, Lanes, Lookup, Record, Records, Vec2s, WIDTH, lanes_of, pick, rotation};
use crate::tuning::{BALL_FREQUENCY, MAX_PUSH_DEPTH, OVER_RELAXATION, STILL};

const ZERO: Lanes = Lanes::ZERO;

/// Eight contacts. What the solve pass needs comes first, so it loads half the cache lines.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
struct Batch {
    /// Rows, counted from the start of the group's window.
    a: Lookup,
    b: Lookup,
    normal: Vec2s,
    gap: Lanes,
    normal_impulse: Lanes,
    start_gap: Lanes,
    tangent_impulse: Lanes,
    radius_a: Lanes,
    radius_b: Lanes,
    friction: Lanes,
    /// The normal impulse of the whole step.
    total_impulse: Lanes,
}

/// What a batch needs to bounce.
#[derive(Clone, Copy, Debug, Default)]
struct Rebound {
    restitution: Lanes,
    threshold: Lanes,
    /// The fastest approach that bounced in this step.
    speed: Lanes,
}

/// What a batch needs to resist rolling.
#[derive(Clone, Copy, Debug, Default)]
struct Rolling {
    /// The most torque for a unit of normal force.
    arm: Lanes,
    impulse: Lanes,
}

/// How the solve pass answers a contact. The factors are multiplied out beforehand, because the
/// passes wait on their longest chain of operations.
struct Spring {
    /// The speed that a unit of open gap allows.
    open_rate: Lanes,
    /// The speed asked for by a unit of overlap, before the gain.
    rate: Lanes,
    /// The impulse for a closed contact's speed, over the rigid one.
    gain: Lanes,
    /// The change of a closed contact's impulse, over that impulse, when it has that speed.
    leak: Lanes,
}

impl Spring {
    fn new(context: &Context) -> Self {
        let Softness { rate, share } = context.softness(BALL_FREQUENCY);
        Self {
            open_rate: Lanes::splat(1.0 / context.substep),
            rate: Lanes::splat(rate / OVER_RELAXATION),
            gain: Lanes::splat(share * OVER_RELAXATION),
            leak: Lanes::splat(share - 1.0),
        }
    }
}

/// The ball contacts of one group.
#[derive(Clone, Debug, Default)]
pub struct BallContacts {
    /// The first row of the group's window.
    start: usize,
    batches: Vec<Batch>,
    /// Beside each batch, or empty if no ball bounces.
    rebounds: Vec<Rebound>,
    /// Beside each batch, or empty if no ball resists rolling.
    rollings: Vec<Rolling>,
    pub len: usize,
    pub can_bounce: bool,
    /// The slowest approach that any contact bounces at.
    least_threshold: f32,
    pub colours: Colours,
    /// At the start of the step, in radii of the smaller ball.
    pub deepest_overlap: f32,
}

impl BallContacts {
    /// Colours the pairs into batches, which start from the impulses that they last had.
    pub fn pack(
        &mut self,
        pairs: &[Pair],
        window: std::ops::Range<usize>,
        palette: &mut Palette,
        (bodies, memory): (&Table, &Memory<[f32; 2]>),
    ) {
        let start = window.start;
        let dealt =
            palette.batches(window.len(), pairs.iter().map(|pair| pair.map(|row| row - start as u32)));
        let materials = bodies.material.values_in(window.clone());
        let room_if = |test: fn(&Material) -> bool| if materials.iter().any(test) { dealt.len() } else { 0 };
        buffer::fit(&mut self.batches, dealt.len());
        buffer::fit(&mut self.rebounds, room_if(|it| it.restitution > 0.0));
        buffer::fit(&mut self.rollings, room_if(|it| it.rolling_resistance > 0.0));
        let (radius, last_row) = (&bodies.radius[window.clone()], &bodies.last_row[window]);
        for (batch, &members) in self.batches.iter_mut().zip(dealt) {
            let [a, b] = Lookup::new(members).read_halves(pairs);
            let local = |rows| Lookup::new((u32x8::from_array(rows) - u32x8::splat(start as u32)).to_array());
            (batch.a, batch.b) = (local(a), local(b));
        }
        // A loop of its own, as the processor overlaps more turns of a short one.
        for (index, batch) in self.batches.iter_mut().enumerate() {
            let last_rows = |rows: &Lookup| u32x8::from_array(rows.read([last_row])[0]);
            [batch.normal_impulse, batch.tangent_impulse] =
                memory.recall_lanes(last_rows(&batch.a), last_rows(&batch.b));
            (batch.radius_a, batch.radius_b) = (pick(radius, &batch.a), pick(radius, &batch.b));
            batch.friction = batch.mix(materials, Material::friction_with);
            if let Some(rebound) = self.rebounds.get_mut(index) {
                rebound.restitution = batch.mix(materials, Material::restitution_with);
            }
            if let Some(rolling) = self.rollings.get_mut(index) {
                let resistance = batch.mix(materials, |a, b| a.rolling_resistance.max(b.rolling_resistance));
                rolling.arm = resistance * batch.radius_a.lesser(batch.radius_b);
            }
        }
        (self.start, self.len) = (start, pairs.len());
        palette.note_colours(&mut self.colours);
        self.can_bounce = self.rebounds.iter().any(|rebound| rebound.restitution.simd_gt(ZERO).any());
    }

    /// How many lanes the batches have, spare ones included.
    pub fn lanes(&self) -> usize {
        self.batches.len() * WIDTH
    }

    /// The normal and tangent impulses in all lanes of the batches that carry load.
    #[inline]
    pub fn impulses(&self) -> impl Iterator<Item = [(Key, [f32; 2]); WIDTH]> + Clone {
        let start = u32x8::splat(self.start as u32);
        self.batches.iter().filter(|batch| batch.normal_impulse.simd_gt(ZERO).any()).map(
            #[inline(always)]
            move |batch| {
                let (a, b) = (batch.a.rows() + start, batch.b.rows() + start);
                let (low, high) = (a.min(b).to_array(), a.max(b).to_array());
                let [normal, tangent] = [batch.normal_impulse.as_array(), batch.tangent_impulse.as_array()];
                std::array::from_fn(|lane| ([low[lane], high[lane]], [normal[lane], tangent[lane]]))
            },
        )
    }

    /// The impulses of the contacts that carry load. One may come several times.
    pub fn loads(&self) -> impl Iterator<Item = (Key, [f32; 2])> {
        self.impulses().flatten().filter(|(_, [normal, _])| *normal > 0.0)
    }

    /// The contacts of the last step.
    pub fn solved(&self) -> impl Iterator<Item = Solved> {
        self.batches.iter().enumerate().flat_map(move |(index, batch)| {
            let colour = self.colours.of(index);
            live_lanes(&batch.a.rows().to_array()).map(move |lane| {
                let (normal, at) = (batch.normal.lane(lane), |lanes: &Lanes| lanes.as_array()[lane]);
                Solved {
                    rows: [batch.a.row(lane), batch.b.row(lane)].map(|row| self.start as u32 + row),
                    obstacle: None,
                    normal,
                    arm: normal * at(&batch.radius_a),
                    start_gap: at(&batch.start_gap),
                    gap: at(&batch.gap),
                    thickness: at(&batch.radius_a).min(at(&batch.radius_b)),
                    impulses: Impulses {
                        total_normal: at(&batch.total_impulse),
                        last_tangent: at(&batch.tangent_impulse),
                    },
                    bounce_speed: self.rebounds.get(index).map_or(0.0, |rebound| at(&rebound.speed)),
                    colour,
                }
            })
        })
    }

    /// Returns whether anything bounced.
    pub fn run(&mut self, pass: Pass, window: &mut Window, context: &Context) -> bool {
        let Window { velocities, shifts, .. } = window;
        match pass {
            Pass::Prepare => self.prepare(window, context),
            Pass::Bounce if !self.can_bounce => {}
            // In a pile at rest, no two balls differ by enough.
            Pass::Bounce
                if self.least_threshold > 0.0 && speed_spread(velocities) < 0.99 * self.least_threshold => {}
            Pass::Bounce => {
                let bounce = |(batch, rebound): (&mut Batch, _)| {
                    batch.bounce(rebound, velocities, shifts, context.substep)
                };
                return self
                    .batches
                    .iter_mut()
                    .zip(&mut self.rebounds)
                    .map(bounce)
                    .fold(false, |any, hit| any | hit);
            }
            Pass::Solve => {
                let spring = Spring::new(context);
                self.batches.iter_mut().for_each(|batch| batch.solve(velocities, &spring));
            }
            Pass::Relax => {
                let per_substep = Lanes::splat(1.0 / context.substep);
                self.batches.iter_mut().for_each(|batch| batch.relax(velocities, shifts, per_substep));
                for (batch, rolling) in self.batches.iter().zip(&mut self.rollings) {
                    batch.resist_rolling(rolling, velocities, shifts);
                }
            }
        }
        false
    }

    fn prepare(&mut self, window: &mut Window, context: &Context) {
        let deepest = self
            .batches
            .iter_mut()
            .fold(ZERO, |deepest, batch| batch.prepare(window, context).greater(deepest));
        self.deepest_overlap = deepest.largest();
        let mut least = Lanes::splat(f32::INFINITY);
        for (batch, rebound) in self.batches.iter().zip(&mut self.rebounds) {
            let [of_a, of_b] = [&batch.a, &batch.b].map(|rows| context.bounce_threshold(window.start, rows));
            (rebound.threshold, rebound.speed) = (of_a.greater(of_b), ZERO);
            least = rebound.threshold.lesser(least);
        }
        self.least_threshold = -(-least).largest();
        self.rollings.iter_mut().for_each(|rolling| rolling.impulse = ZERO);
    }
}

impl Batch {
    #[inline(always)]
    fn gather(&self, records: &[Record]) -> Both {
        Both { a: Records::gather(records, &self.a), b: Records::gather(records, &self.b) }
    }

    /// Two sets of records, for one reading of the rows.
    #[inline(always)]
    fn gather_two(&self, first: &[Record], second: &[Record]) -> [Both; 2] {
        let (a, b) = (self.a.read([first, second]), self.b.read([first, second]));
        [
            Both { a: Records::from_array(a[0]), b: Records::from_array(b[0]) },
            Both { a: Records::from_array(a[1]), b: Records::from_array(b[1]) },
        ]
    }

    #[inline(always)]
    fn scatter(&self, both: Both, records: &mut [Record]) {
        both.a.scatter(records, &self.a);
        both.b.scatter(records, &self.b);
    }

    #[inline(always)]
    fn mix(&self, materials: &[Material], combine: impl Fn(&Material, &Material) -> f32) -> Lanes {
        let material = |rows: &Lookup, lane| &materials[rows.row(lane) as usize];
        match materials {
            [all] => Lanes::splat(combine(all, all)),
            _ => lanes_of(|lane| combine(material(&self.a, lane), material(&self.b, lane))),
        }
    }

    /// Finds the normals, and warm starts. Returns the overlaps.
    #[inline(always)]
    fn prepare(&mut self, window: &mut Window, context: &Context) -> Lanes {
        let (x, y) = (&context.bodies.x[window.start..], &context.bodies.y[window.start..]);
        let center = |rows| Vec2s::pick(x, y, rows);
        let offset = context.wrap.shortest_lanes(center(&self.b) - center(&self.a));
        let velocities = self.gather(window.velocities);
        let (travel, reach) = (velocities.relative() * context.dt, self.radius_a + self.radius_b);

        // The normal is the one at impact or, for a miss, at the closest approach.
        let (closing, pace) = (-offset.dot(travel), travel.length_squared());
        let excess = offset.length_squared() - reach * reach;
        let mut impact = offset;
        let moves = pace.simd_gt(reach * reach * (STILL * STILL));
        if moves.any() {
            let root = (closing * closing - pace * excess).greater(ZERO).sqrt();
            impact += travel * (moves & ((closing - root) / pace).within(ZERO, Lanes::ONE));
        }
        let distance = impact.length();
        self.normal = impact * (Lanes::ONE / distance);
        if !distance.simd_gt(ZERO).all() {
            self.normal = Vec2s::select(distance.simd_gt(ZERO), self.normal, self.scattered_normals());
        }
        let (gap, smaller) = (offset.dot(self.normal) - reach, self.radius_a.lesser(self.radius_b));
        self.start_gap = gap.greater(smaller * -MAX_PUSH_DEPTH);
        (self.gap, self.total_impulse) = (self.start_gap, ZERO);

        self.normal_impulse *= context.time_scale;
        self.tangent_impulse *= context.time_scale;
        if self.normal_impulse.simd_gt(ZERO).any() {
            let [mut gains, shifts] = self.gather_two(window.gains, window.shifts);
            let turns = self.turns(&shifts);
            let impulse = self.normal * self.normal_impulse + self.normal.perp() * self.tangent_impulse;
            gains.a.linear -= impulse * velocities.a.inverse;
            gains.b.linear += impulse * velocities.b.inverse;
            gains.a.angular -= turns[0] * self.tangent_impulse;
            gains.b.angular -= turns[1] * self.tangent_impulse;
            self.scatter(gains, window.gains);
        }
        -gap / smaller
    }

    /// Balls on one spot part in all directions.
    #[cold]
    fn scattered_normals(&self) -> Vec2s {
        Vec2s::of(|lane| {
            rotation((self.a.row(lane).wrapping_mul(31).wrapping_add(self.b.row(lane)) % 4096) as f32 * 2.4)
        })
    }

    /// The spin that a unit of tangent impulse takes from each ball.
    #[inline(always)]
    fn turns(&self, shifts: &Both) -> [Lanes; 2] {
        [shifts.a.inverse * self.radius_a, shifts.b.inverse * self.radius_b]
    }

    #[inline(always)]
    fn solve(&mut self, velocities: &mut [Record], spring: &Spring) {
        let mut ends = self.gather(velocities);
        // An open gap may close within the substep, and no more. An overlap is a soft spring.
        let open = self.gap.simd_gt(ZERO);
        let mass = open.select(Lanes::ONE, spring.gain) / ends.inverse_mass();
        let speed = ends.relative().dot(self.normal) + self.gap * open.select(spring.open_rate, spring.rate);
        let change =
            ((!open & spring.leak) * self.normal_impulse - speed * mass).greater(-self.normal_impulse);
        self.normal_impulse += change;
        ends.a.linear -= self.normal * ends.a.inverse * change;
        ends.b.linear += self.normal * ends.b.inverse * change;
        ends.a.scatter_linear(velocities, &self.a);
        ends.b.scatter_linear(velocities, &self.b);
    }

    #[inline(always)]
    fn relax(&mut self, velocities: &mut [Record], shifts: &[Record], per_substep: Lanes) {
        if (self.normal_impulse + self.tangent_impulse.abs()).simd_eq(ZERO).all() {
            // As in a gas: contacts with no load have nothing to do while they are open.
            self.gap = self.start_gap + self.gather(shifts).relative().dot(self.normal);
            if self.gap.simd_gt(ZERO).all() {
                return;
            }
        }
        let [mut ends, shifts] = self.gather_two(velocities, shifts);
        self.gap = self.start_gap + shifts.relative().dot(self.normal);
        let mass = Lanes::ONE / ends.inverse_mass();
        let speed = ends.relative().dot(self.normal) + self.gap.greater(ZERO) * per_substep;
        // An open contact may let go but not brake, or it would swallow the next substep's bounce.
        let most = self.gap.simd_gt(ZERO).select(self.normal_impulse, Lanes::splat(f32::MAX));
        let impulse = (self.normal_impulse - speed * mass).within(ZERO, most);
        let grip = self.grip(&mut ends, self.turns(&shifts), self.tangent_impulse, impulse);
        ends.push_linear(
            self.normal * (impulse - self.normal_impulse)
                + self.normal.perp() * (grip - self.tangent_impulse),
        );
        (self.normal_impulse, self.tangent_impulse) = (impulse, grip);
        self.total_impulse += impulse;
        self.scatter(ends, velocities);
    }

    /// The tangent impulse, `applied` included, that stops sliding as far as `load` allows.
    /// It changes the spins, and leaves the linear part to the caller.
    #[inline(always)]
    fn grip(&self, ends: &mut Both, [turn_a, turn_b]: [Lanes; 2], applied: Lanes, load: Lanes) -> Lanes {
        let limit = self.friction * load;
        let slip = self.normal.cross(ends.relative())
            - ends.a.angular * self.radius_a
            - ends.b.angular * self.radius_b;
        let give = ends.inverse_mass() + turn_a * self.radius_a + turn_b * self.radius_b;
        let impulse = (applied - slip / give).within(-limit, limit);
        ends.a.angular -= turn_a * (impulse - applied);
        ends.b.angular -= turn_b * (impulse - applied);
        impulse
    }

    #[inline(always)]
    fn bounce(
        &mut self,
        rebound: &mut Rebound,
        velocities: &mut [Record],
        shifts: &[Record],
        substep: f32,
    ) -> bool {
        let mut ends = self.gather(velocities);
        let approach = -ends.relative().dot(self.normal);
        let arrives = self.gap.simd_lt((approach + rebound.threshold) * substep);
        let hit = arrives & approach.simd_gt(rebound.threshold) & rebound.restitution.simd_gt(ZERO);
        if hit.none() {
            return false;
        }
        let impulse = hit & (approach * (rebound.restitution + 1.0) / ends.inverse_mass());
        let grip = self.grip(&mut ends, self.turns(&self.gather(shifts)), ZERO, impulse);
        ends.push_linear(self.normal * impulse + self.normal.perp() * grip);
        self.scatter(ends, velocities);
        self.total_impulse += impulse;
        rebound.speed = (hit & approach).greater(rebound.speed);
        true
    }

    fn resist_rolling(&self, rolling: &mut Rolling, velocities: &mut [Record], shifts: &[Record]) {
        let (mut ends, inertias) = (self.gather(velocities), self.gather(shifts));
        let (limit, roll) = (rolling.arm * self.normal_impulse, ends.b.angular - ends.a.angular);
        let impulse = (rolling.impulse - roll * (inertias.a.inverse + inertias.b.inverse).inverse_or_zero())
            .within(-limit, limit);
        ends.a.angular -= inertias.a.inverse * (impulse - rolling.impulse);
        ends.b.angular += inertias.b.inverse * (impulse - rolling.impulse);
        rolling.impulse = impulse;
        self.scatter(ends, velocities);
    }
}
