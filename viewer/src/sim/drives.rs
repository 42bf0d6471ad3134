//! Motors that are run from the keyboard.

use std::collections::BTreeSet;

use anyhow::Result;
use shingle::{Drive, Motor};

use super::setup::Setup;

/// A motor that two keys run, forwards and backwards.
pub(super) fn on_keys(motor: Motor, keys: [&str; 2], brake: bool) -> Drive {
    let mut drive = Drive::default();
    [drive.forward, drive.backward] = keys.map(|key| Some(key.into()));
    (drive.motor, drive.brake) = (Some(motor), brake);
    drive
}

impl Setup {
    pub fn driving_keys(&self) -> BTreeSet<String> {
        let live = self.info.drives.iter().filter(|(id, _)| self.world.joint(**id).is_ok());
        live.flat_map(|(_, drive)| [&drive.forward, &drive.backward]).flatten().cloned().collect()
    }

    /// Sets each such motor as the keys that are down say.
    pub fn run_motors(&mut self, held: &BTreeSet<String>) -> Result<()> {
        self.info.drives.retain(|&id, _| self.world.joint(id).is_ok());
        for (&id, drive) in &self.info.drives {
            let Some(Motor { speed, strength, .. }) = drive.motor else { continue };
            let is_held = |key: &Option<String>| key.as_ref().is_some_and(|key| held.contains(key));
            let motor = match (is_held(&drive.forward), is_held(&drive.backward)) {
                (true, false) => Motor::new(speed, strength),
                (false, true) => Motor::new(-speed, strength),
                (false, false) if !drive.brake => Motor::new(0.0, 0.0),
                _ => Motor::new(0.0, strength),
            };
            self.world.edit_joint(id, |joint| joint.motor = Some(motor))?;
        }
        Ok(())
    }
}
