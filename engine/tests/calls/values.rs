//! Random numbers and handles, some of them extreme or stale.

use fastrand::Rng;
use shingle::*;

const EXTREMES: [f32; 17] = [
    0.0,
    -0.0,
    1e-45,
    1e-30,
    1e-12,
    1e-7,
    1e4,
    3e8,
    1e9,
    -1e9,
    1e12,
    1e20,
    f32::MAX,
    f32::MIN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
];

/// Makes the calls. It keeps every handle that it was given, so many are stale.
#[derive(Clone)]
pub struct Monkey {
    pub random: Rng,
    /// One number in so many is extreme. Where that is rare, piles last long enough to sleep.
    rarity: usize,
    /// The scale of positions.
    extent: f32,
    /// Whether it uses fluid, which keeps a world awake and makes its steps dear.
    pub is_wet: bool,
    pub clock: FixedStep,
    pub hero: Character,
    pub bodies: Vec<BodyId>,
    pub joints: Vec<JointId>,
    pub fields: Vec<FieldId>,
    pub emitters: Vec<EmitterId>,
    pub sinks: Vec<SinkId>,
    pub soft_bodies: Vec<SoftBodyId>,
}

/// One of the latest handles, or one that never named anything.
pub fn recent<Id: Copy + Default>(random: &mut Rng, ids: &[Id]) -> Id {
    let reach = if random.bool() { 8 } else { ids.len() };
    random.choice(ids.iter().rev().take(reach)).copied().unwrap_or_default()
}

impl Monkey {
    pub fn new(seed: u64, extent: f32) -> Self {
        Self {
            random: Rng::with_seed(seed),
            rarity: [10, 40, 300][seed as usize % 3],
            extent,
            is_wet: seed % 4 == 2,
            hero: Character::new(BodyId::default()),
            clock: FixedStep::new(crate::DT).unwrap(),
            bodies: Vec::new(),
            joints: Vec::new(),
            fields: Vec::new(),
            emitters: Vec::new(),
            sinks: Vec::new(),
            soft_bodies: Vec::new(),
        }
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.random.u32(..end as u32) as usize
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn flag(&mut self) -> bool {
        self.random.bool()
    }

    pub fn count(&mut self, end: usize) -> usize {
        if self.one_in(self.rarity) { usize::MAX >> self.below(2) } else { self.below(end) }
    }

    pub fn size(&mut self) -> f32 {
        if self.one_in(self.rarity) {
            EXTREMES[self.below(EXTREMES.len())]
        } else {
            self.random.u32(1..200) as f32 / 100.0
        }
    }

    pub fn share(&mut self) -> f32 {
        0.5 * self.size()
    }

    pub fn number(&mut self) -> f32 {
        let size = self.size();
        (if size < 2.0 { 3.0 * size } else { size }) * if self.flag() { 1.0 } else { -1.0 }
    }

    pub fn vector(&mut self) -> Vec2 {
        Vec2::new(self.number(), self.number())
    }

    pub fn place(&mut self) -> Vec2 {
        self.vector() * (self.extent / 3.0)
    }

    pub fn layers(&mut self) -> u32 {
        self.random.u32(..4)
    }

    pub fn id(&mut self) -> BodyId {
        recent(&mut self.random, &self.bodies)
    }
}
