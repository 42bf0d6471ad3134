//! The properties of a joint, with the keys that drive it.

use anyhow::Result;
use shingle::{
    Anchor, Drive, Joint, JointId, JointKind, JointRef, Motor, Properties, Stiffness, Vec2, World,
};

use super::declared::Rows;
use super::sheet::Sheet;
use crate::measures;
use crate::sim::names::{JOINT_KINDS, JOINT_NAMES};
use crate::sim::setup::Setup;
use crate::units::Unit;

const KEYS: [&str; 41] = [
    "none", "left", "right", "up", "down", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
    "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z", "0", "1", "2", "3", "4", "5", "6", "7",
    "8", "9",
];
const USUAL_SPRING: Stiffness = Stiffness::frequency(2.0, 0.3);

pub fn walk(sheet: &mut Sheet, setup: &mut Setup, id: JointId, is_paused: bool) -> Result<()> {
    let found = setup.world.joint(id)?;
    let first = setup.world.body(found.bodies().0)?;
    // What a new motor or a new breaking point starts from.
    let (size, weight) =
        (first.radius().max(setup.knobs.usual_radius()), first.mass() * setup.knobs.usual_gravity());
    let (mut joint, mut drive) = (*found.joint(), setup.info.drives.get(&id).cloned().unwrap_or_default());
    joint.motor = drive.motor.or(joint.motor);
    let before = (joint, drive.clone());

    sheet.section("Joint", true);
    let mut kind = joint.kind;
    if sheet.choice("Kind", &mut kind, &JOINT_KINDS, &JOINT_NAMES) {
        joint =
            of_kind(kind, found, size, weight).anchors(joint.anchors[0].point(), joint.anchors[1].point());
    }
    state(sheet, found, &setup.world);
    geometry(sheet, &mut joint, size);
    if joint.property("motor").is_ok() {
        let [travel, effort] = Unit::of_coordinate(kind.turns());
        let arm = if kind.turns() { size } else { 1.0 };
        sheet.section("Motor", true);
        sheet.option(
            "Has a motor",
            &mut joint.motor,
            Motor::new(2.0, 10.0 * weight * arm),
            |sheet, motor| {
                sheet.number("Speed", &mut motor.speed, travel.per(Unit::TIME))
                    | sheet.amount("Strength", &mut motor.strength, effort)
                    | keys(sheet, &mut drive)
            },
        );
    }
    joint.target.take_if(|_| joint.motor.is_none());
    if joint.motor.is_some() {
        Rows { turns: kind.turns(), ..Rows::of(&|name| name == "target") }.walk(sheet, &mut joint);
    }
    spring(sheet, &mut joint);
    sheet.section("Breaking", true);
    let (force, torque) = ((10.0 * weight).max(2.0 * found.force().length()), 2.0 * found.torque().abs());
    // The impulse is about what that force gives in a frame.
    let starts =
        [("break_force", force), ("break_impulse", force / 60.0), ("break_torque", torque.max(force * size))];
    let starts = starts.map(|(name, value)| (name, value.into()));
    Rows { starts: &starts, ..Rows::of(&|name| name.starts_with("break")) }.walk(sheet, &mut joint);

    if (joint, drive.clone()) != before {
        setup.world.edit_joint(id, |old| *old = joint)?;
        if let Some(was) = before.0.length.filter(|_| is_paused && joint.length != before.0.length) {
            setup.take_up_length(id, was)?;
        }
        drive.motor = joint.motor.filter(|_| drive.forward.is_some() || drive.backward.is_some());
        _ = if drive.motor.is_some() {
            setup.info.drives.insert(id, drive)
        } else {
            setup.info.drives.remove(&id)
        };
    }
    Ok(())
}

/// A joint of another kind in place of the `old`, with what that kind cannot do without.
fn of_kind(kind: JointKind, old: JointRef, size: f32, weight: f32) -> Joint {
    let above = old.anchors().map(|anchor| anchor + 4.0 * size * Vec2::Y);
    match kind {
        JointKind::Spring | JointKind::Wheel => Joint::new(kind).stiffness(USUAL_SPRING),
        JointKind::Rack => Joint::rack(Vec2::ZERO, Vec2::X, size),
        JointKind::Pulley => Joint::pulley(above[0], above[1], 1.0),
        JointKind::Winch => Joint::winch(0.0, 10.0 * weight),
        JointKind::Friction => Joint::friction(Vec2::ZERO, 0.5 * weight, 0.5 * weight * size),
        _ => Joint::new(kind),
    }
}

fn state(sheet: &mut Sheet, joint: JointRef, world: &World) {
    let [angle, length, speed, force, torque] = measures::joint(joint, world);
    let (kind, [_, _, (_, pace), ..]) = (joint.joint().kind, *measures::joint_quantities(joint));
    sheet.reading("Force", force, Unit::FORCE);
    if kind.is_link() || kind.has_axis() {
        sheet.reading(if kind.is_link() { "Span" } else { "Travel" }, length, Unit::LENGTH);
    }
    if !kind.has_axis() {
        sheet.reading("Angle", angle, Unit::ANGLE);
    }
    sheet.reading("Moves at", speed, pace);
    if joint.joint().motor.is_some() {
        sheet.reading("Motor's effort", joint.motor_effort(), Unit::of_coordinate(kind.turns())[1]);
    }
    if !kind.is_link() {
        sheet.reading("Torque", torque, Unit::TORQUE);
    }
}

fn geometry(sheet: &mut Sheet, joint: &mut Joint, size: f32) {
    let turns = matches!(joint.kind, JointKind::Revolute | JointKind::Gear | JointKind::Friction);
    let limits = match joint.length {
        Some(length) => [0.5 * length, 1.5 * length],
        None if turns => [-1.0, 1.0],
        None => [-size, size],
    };
    let tooth = if turns { 0.2 } else { 0.2 * size };
    let starts = [("limits", limits.into()), ("max_stretch", 2.5.into()), ("ratchet", tooth.into())];
    let shows = |name: &str| {
        !matches!(name, "kind" | "motor" | "target")
            && !name.ends_with("stiffness")
            && !name.starts_with("break")
    };
    Rows { shows: &shows, starts: &starts, turns }.walk(sheet, joint);

    sheet.section("Anchors", false);
    for (label, anchor) in ["On the first", "On the second"].into_iter().zip(&mut joint.anchors) {
        let mut point: Vec2 = anchor.point();
        sheet.point(label, &mut point).then(|| *anchor = Anchor::Local(point));
    }
}

fn keys(sheet: &mut Sheet, drive: &mut Drive) -> bool {
    let mut key = |label: &str, key: &mut Option<String>| {
        let mut name = KEYS.into_iter().find(|&name| key.as_deref() == Some(name)).unwrap_or(KEYS[0]);
        let is_changed = sheet.choice(label, &mut name, &KEYS, &KEYS);
        is_changed.then(|| *key = (name != KEYS[0]).then(|| name.to_owned())).is_some()
    };
    let is_changed = key("Forward key", &mut drive.forward) | key("Backward key", &mut drive.backward);
    is_changed | (drive.motor.is_some() && sheet.flag("Brakes when idle", &mut drive.brake))
}

fn spring(sheet: &mut Sheet, joint: &mut Joint) {
    use JointKind::*;
    sheet.section("Spring", true);
    let [along, around] =
        [false, true].map(|turns| move |sheet: &mut Sheet, it: &mut Stiffness| stiffness(sheet, it, turns));
    match joint.kind {
        Revolute => _ = sheet.option("Is sprung", &mut joint.stiffness, USUAL_SPRING, around),
        Prismatic | Wheel => _ = sheet.option("Is sprung", &mut joint.stiffness, USUAL_SPRING, along),
        Friction => _ = sheet.option("Is sprung", &mut joint.angular_stiffness, USUAL_SPRING, around),
        Weld => {
            sheet.option("Stretches", &mut joint.stiffness, USUAL_SPRING, along);
            sheet.section("Spring of the angle", true);
            sheet.option("Bends", &mut joint.angular_stiffness, USUAL_SPRING, around);
        }
        _ => joint.stiffness.iter_mut().for_each(|it| _ = along(sheet, it)),
    }
}

fn stiffness(sheet: &mut Sheet, stiffness: &mut Stiffness, turns: bool) -> bool {
    let [travel, effort] = Unit::of_coordinate(turns);
    let mut is_hookean = matches!(stiffness, Stiffness::Constant { .. });
    if sheet.choice("Given by", &mut is_hookean, &[false, true], &["Frequency", "Constant"]) {
        *stiffness = if is_hookean { Stiffness::constant(100.0, 1.0) } else { USUAL_SPRING };
        return true;
    }
    match stiffness {
        Stiffness::Constant { stiffness, damping } => {
            sheet.amount("Stiffness", stiffness, effort.per(travel))
                | sheet.amount("Damping", damping, effort.per(travel.per(Unit::TIME)))
        }
        Stiffness::Frequency { frequency, damping_ratio } => {
            sheet.amount("Frequency", frequency, Unit::RATE)
                | sheet.amount("Damping ratio", damping_ratio, Unit::NONE)
        }
        _ => false,
    }
}
