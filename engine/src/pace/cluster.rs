//! What a [review](super::review) learns of one cluster, and what follows from that.

use std::f32::consts::TAU;

use super::{Reading, Source};
use crate::bodies::{Build, Table, Tangle};
use crate::tuning::{
    BALL_FREQUENCY, BUCKLING, CRUSHED, DEEP_OVERLAP, HEAP_CONSTRAINTS, LEAST_RETUNING, MOST_RETUNING,
    RETUNING_SPEED,
};

/// Weighted sums over contacts or over joints, in the measures of a [`Reading`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Loads {
    weight: f32,
    pub error: f32,
    sag: f32,
    /// The sag times the stiffness, which stays the same as that changes.
    pub load: f32,
}

impl Loads {
    /// Of one contact or joint. Those inside a tangle have none, since theirs is only their own stiffness.
    pub fn of(Reading { rows, source, error, sag, .. }: Reading, bodies: &Table) -> Self {
        let [a, b] = rows.map(|row| row as usize);
        if error <= 0.0 || bodies.tangle[a] == Tangle::Tangled && bodies.tangle[b] == Tangle::Tangled {
            return Self::default();
        }
        // Each joint counts by its error, so that slack ones hide none.
        let weight = if source == Source::Joint { error } else { 1.0 };
        let stiffness = bodies.stiffness[a].max(bodies.stiffness[b]);
        Self { weight, error: weight * error, sag: weight * sag, load: weight * sag * stiffness }
    }

    pub fn add(&mut self, other: Self) {
        (self.weight, self.error) = (self.weight + other.weight, self.error + other.error);
        (self.sag, self.load) = (self.sag + other.sag, self.load + other.load);
    }

    pub fn mean_error(&self) -> f32 {
        ratio(self.error, self.weight)
    }

    pub fn mean_sag(&self) -> f32 {
        ratio(self.sag, self.weight)
    }

    /// The mean stiffness, as the loads weigh it. It is zero if there are none.
    pub fn stiffness(&self) -> f32 {
        ratio(self.load, self.sag)
    }

    /// The stiffness at which the mean error would be one. A load that has made no error yet is a passing blow, and
    /// an error with no load is not the stiffness's fault.
    pub fn lasting_load(&self) -> f32 {
        self.stiffness() * self.mean_error().min(1.25 * self.mean_sag())
    }
}

fn ratio(over: f32, under: f32) -> f32 {
    if under > 0.0 { over / under } else { 0.0 }
}

/// Sums over bodies that contacts and joints connect.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cluster {
    contacts: Loads,
    joints: Loads,
    /// How many contacts and joints it has, open ones included. Then how many of them are joints, are contacts
    /// that carry load, and are struck hard.
    pub constraints: u32,
    joint_count: u32,
    pressed: u32,
    pub hits: u32,
    /// The contacts that their loads press deep.
    deep: u32,
    /// The largest sag of any contact, and the largest load.
    most_sag: f32,
    most_load: f32,
    /// Whether it touches sleepers.
    pub is_held: bool,
    was_heap: bool,
    bodies: f32,
    tangled: f32,
    radius: f32,
    speed: f32,
    speed_per_step: f32,
}

impl Cluster {
    pub fn add_constraint(&mut self, reading: &Reading, loads: Loads, bodies: &Table) {
        (self.constraints, self.hits) = (self.constraints + 1, self.hits + u32::from(reading.is_hit));
        if reading.source == Source::Joint {
            self.joints.add(loads);
            self.joint_count += 1;
        } else if reading.sag > 0.0 {
            let stiffness = reading.rows.map(|row| bodies.stiffness[row as usize]);
            self.most_load = self.most_load.max(reading.sag * stiffness[0].max(stiffness[1]));
            (self.most_sag, self.pressed) = (self.most_sag.max(reading.sag), self.pressed + 1);
        }
        if reading.source == Source::Contact {
            self.contacts.add(loads);
            self.deep += u32::from(reading.crush() > DEEP_OVERLAP);
        }
    }

    /// `speed_per_step` is what the body's acceleration gives it in a step.
    pub fn add_body(&mut self, bodies: &Table, row: usize, speed_per_step: f32) {
        self.bodies += 1.0;
        self.tangled += f32::from(bodies.tangle[row] == Tangle::Tangled);
        self.was_heap |= bodies.build[row] == Build::Heap;
        self.radius += bodies.radius[row];
        self.speed += bodies.velocity(row).length();
        self.speed_per_step += speed_per_step;
    }

    fn hangs_on_joints(&self) -> bool {
        self.joints.lasting_load() > self.contacts.lasting_load()
    }

    /// Those of its contacts or of its joints, whichever come nearer to the tolerance. Where much of it is
    /// tangled, the load on the rest comes from the tangle too, and counts for nothing.
    pub fn loads(&self) -> Loads {
        let loads = if self.hangs_on_joints() { self.joints } else { self.contacts };
        if 8.0 * self.tangled > self.bodies { Loads { error: 0.0, ..loads } } else { loads }
    }

    /// The mean overlap of its contacts, as far as their loads explain it.
    pub fn squeeze(&self) -> f32 {
        self.contacts.mean_error().min(self.contacts.mean_sag())
    }

    /// Whether it has far more joints than a tree, and they are loaded in lanes.
    pub fn is_mesh(&self) -> bool {
        self.joint_count as f32 > 1.25 * self.bodies && self.joints.load > 0.0
    }

    pub fn is_heap(&self) -> bool {
        self.constraints >= HEAP_CONSTRAINTS
    }

    pub fn has_tangle(&self) -> bool {
        self.tangled > 0.0
    }

    /// Whether its bodies are on average slower than one step's fall.
    pub fn is_still(&self) -> bool {
        self.speed <= self.speed_per_step
    }

    /// Whether it would land as one: it has no hard hits, and is at rest or jointed.
    pub fn is_calm(&self) -> bool {
        self.hits == 0 && (self.joint_count > 0 || self.is_still())
    }

    /// What would keep all its contacts from being crushed, if many are deep, as among very mixed sizes. A body
    /// that stiffens alone draws load to itself, and so ends up needing more substeps than all would together.
    pub fn uncrushing_stiffness(&self) -> f32 {
        if self.deep > 12 { self.most_load / CRUSHED } else { 0.0 }
    }

    /// How many typical balls a contact with this load bears.
    fn bodies_borne(&self, load: f32, step: f32) -> f32 {
        let frequency = TAU * BALL_FREQUENCY;
        load * frequency * frequency * step * self.radius / (2.0 * self.speed_per_step)
    }

    /// A column buckles when the sag at its foot, times the square of its bodies, is too large. A cluster at rest
    /// counts as one if each body stands on about one contact, and some contact bears a good share of them all.
    pub fn build(&self, step: f32) -> Build {
        // A box sags twice as far as the ball around it.
        let borne = 0.5 * self.bodies_borne(self.most_load, step);
        let is_chain = (0.9..=1.6).contains(&(self.pressed as f32 / self.bodies)) && self.pressed > 2;
        let is_column =
            is_chain && self.hits + self.joint_count == 0 && (0.33..3.0).contains(&(borne / self.bodies));
        let bending = self.most_sag * borne * borne.min(self.bodies);
        match self.constraints {
            HEAP_CONSTRAINTS.. => Build::Heap,
            // What has proved too wide is not tried again while it is this large.
            count if self.was_heap && !is_column && count > HEAP_CONSTRAINTS / 10 => Build::Heap,
            _ if is_column && bending.is_finite() && bending > BUCKLING => Build::Slender,
            _ => Build::Small,
        }
    }

    /// How fast its bodies may change their stiffness. It `is_overdue` if it is past the tolerance.
    pub fn pacing(&self, is_overdue: bool, step: f32) -> Pacing {
        let (loads, radius) = (self.loads(), self.radius / self.bodies);
        // The mean contact carries half a column, and the mean body stands on half of one.
        let rows = 2.0 * self.bodies_borne(loads.mean_sag() * loads.stiffness(), step);
        let rows = rows.min(4.0 * (self.constraints as f32).sqrt()).max(1.0);
        // Bodies that land all over it add to its load, and to keep up with that lifts nothing.
        let landing = self.hits as f32 / self.bodies;
        let landing = landing * (landing * rows).min(1.0) * (landing * rows).min(1.0);
        let most = MOST_RETUNING / step;
        let limits = match (self.is_held, self.is_mesh()) {
            // Sleepers would not follow it up or down.
            (true, _) => [0.0, if self.hits > 0 { most } else { 0.0 }],
            // A mesh bounces on its joints. To soften whenever they are slack would drive that, as a child drives a swing.
            (false, true) => [0.25 * LEAST_RETUNING / step, most],
            (false, false) => [most; 2],
        };
        Pacing {
            per_speed: RETUNING_SPEED / (rows * loads.mean_sag() * radius),
            speeds: [
                self.speed_per_step / self.bodies / 8.0 + 3e-4 * radius / step,
                self.speed / self.bodies,
            ],
            least: if is_overdue { (landing + LEAST_RETUNING) / step } else { 0.0 },
            limits,
        }
    }
}

/// How fast a cluster's bodies may change their stiffness. A pile rises as it stiffens, and sinks as it softens.
pub struct Pacing {
    per_speed: f32,
    /// A speed that goes unnoticed even at rest, and the cluster's mean speed.
    speeds: [f32; 2],
    /// It is zero while the cluster is within the tolerance.
    least: f32,
    /// The most for softening and for stiffening.
    limits: [f32; 2],
}

impl Pacing {
    /// The share by which a body at this speed may change in a unit of time. In stiffening, its own speed keeps the
    /// still end of a pile from being lifted by what goes on at the other.
    pub fn rate(&self, speed: f32, stiffens: bool) -> f32 {
        let [unnoticed, mean] = self.speeds;
        let speed = match stiffens {
            true => speed.min(mean) + if self.least > 0.0 { unnoticed } else { 0.0 },
            false => mean + unnoticed,
        };
        (self.per_speed * speed + self.least).min(self.limits[usize::from(stiffens)])
    }
}
