//! The properties of surfaces, which bodies and their pieces share. Each returns whether it changed any.

use shingle::{Combine, Filter, Material};

use super::sheet::Sheet;

pub fn material(sheet: &mut Sheet, material: &mut Material) -> bool {
    sheet.amount("Friction", &mut material.friction) | sheet.amount("Bounciness", &mut material.restitution)
}

pub fn finer_material(sheet: &mut Sheet, material: &mut Material) -> bool {
    sheet.amount("Rolling loss", &mut material.rolling_resistance)
        | sheet.number("Belt speed", &mut material.surface_speed)
        | sheet.amount("Cohesion", &mut material.cohesion)
        | sheet.amount("Cohesion range", &mut material.cohesion_range)
        | rule(sheet, "Friction rule", &mut material.friction_rule)
        | rule(sheet, "Bounce rule", &mut material.restitution_rule)
        | rule(sheet, "Cohesion rule", &mut material.cohesion_rule)
}

fn rule(sheet: &mut Sheet, label: &str, rule: &mut Option<Combine>) -> bool {
    use Combine::*;
    let rules = [None, Some(GeometricMean), Some(Average), Some(Min), Some(Multiply), Some(Max)];
    sheet.choice(label, rule, &rules, &["Default", "Geometric mean", "Average", "Min", "Multiply", "Max"])
}

pub fn filter(sheet: &mut Sheet, filter: &mut Filter) -> bool {
    sheet.bits("Layers", &mut filter.layers)
        | sheet.bits("Meets layers", &mut filter.mask)
        | sheet.count("Group", &mut filter.group)
}

/// The layers that a field or a sink is limited to.
pub fn layers(sheet: &mut Sheet, layers: &mut Option<u32>) -> bool {
    sheet.option("Some layers only", layers, 1, |sheet, layers| sheet.bits("Layers", layers))
}
