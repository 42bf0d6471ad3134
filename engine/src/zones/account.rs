//! When zones are worth looking for, and worth keeping.
//!
//! Both are settled as ski rental is: pay as you go, until that has cost as much as changing would.
//! The unit is one substep of one body.

/// What a slice costs a body, beside its substeps.
const SLICE: f32 = 2.0;

/// What a slice costs each body of a zone with fluid, on top of that: any of them may get wet.
const WET_SLICE: f32 = 8.0;

/// What regrouping costs for each body, and for each clump.
const REGROUPING: [f32; 2] = [2.0, 24.0];

/// What keeping zones apart costs a body in each step.
const RENT: f32 = 0.25;

/// The credit that new zones get for each body, and the most that any can save up.
const CREDIT: [f32; 2] = [16.0, 64.0];

/// The most times that the cost of regrouping is waited out, before another try.
const MAX_PATIENCE: f32 = 512.0;

/// The share of the wait that a step at the least work leaves.
const FORGETTING: f32 = 0.9;

/// What a zone has done in a step.
#[derive(Clone, Copy)]
pub struct Effort {
    pub bodies: usize,
    pub slices: u32,
    pub substeps: u32,
    pub has_fluid: bool,
}

impl Effort {
    fn per_body(&self) -> f32 {
        let slice = if self.has_fluid { SLICE + WET_SLICE } else { SLICE };
        slice * self.slices as f32 + self.substeps as f32
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Account {
    /// The work beyond the least that is still to be paid, before zones are looked for.
    wait: f32,
    /// It doubles with each try that comes to nothing.
    patience: f32,
    /// What the zones have saved, less what they have cost.
    credit: f32,
}

impl Account {
    pub fn is_split_due(&self) -> bool {
        self.wait < 0.0
    }

    pub fn is_spent(&self) -> bool {
        self.credit < 0.0
    }

    /// Stops waiting if a step that is foreseen would use up the wait.
    pub fn foresee(&mut self, effort: Effort, least_substeps: u32) {
        if effort.bodies as f32 * (effort.per_body() - SLICE - least_substeps as f32) > self.wait.max(0.0) {
            self.wait = -1.0;
        }
    }

    /// Enters a step.
    pub fn enter(&mut self, zones: &[Effort], least_substeps: u32) {
        let most = zones.iter().map(Effort::per_body).fold(0.0, f32::max);
        let bodies = zones.iter().map(|zone| zone.bodies).sum::<usize>() as f32;
        let spent: f32 = zones.iter().map(|zone| zone.bodies as f32 * zone.per_body()).sum();
        let excess = spent - bodies * (SLICE + least_substeps as f32);
        self.wait -= excess.max(0.0);
        if excess <= 0.0 {
            // The next need will be another one.
            (self.wait, self.patience) = (FORGETTING * self.wait, FORGETTING * self.patience);
        }
        if zones.len() > 1 {
            self.credit += bodies * (most - RENT) - spent;
            if self.credit > CREDIT[1] * bodies {
                (self.credit, self.patience) = (CREDIT[1] * bodies, self.patience.min(16.0));
            }
        }
    }

    /// Enters a regrouping, with the number of zones before it and after.
    pub fn charge_regrouping(&mut self, bodies: usize, clumps: usize, [before, after]: [usize; 2]) {
        let cost = REGROUPING[0] * bodies as f32 + REGROUPING[1] * clumps as f32;
        if self.is_split_due() {
            self.patience = (2.0 * self.patience).clamp(2.0, MAX_PATIENCE);
            self.wait = cost * self.patience;
        }
        self.credit = if before == 1 && after > 1 { CREDIT[0] * bodies as f32 } else { self.credit - cost };
    }

    /// Enters that the world is one zone, and should stay so for now.
    pub fn close(&mut self, bodies: usize) {
        self.wait = REGROUPING[0] * bodies as f32 * self.patience;
    }
}
