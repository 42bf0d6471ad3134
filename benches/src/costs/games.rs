//! What the features for games cost a pile.

use std::hint::black_box;

use anyhow::Result;
use shingle::{Body, Character, Filter, Shape, World};

use super::{STEPS, largest, pile, report, with_and_without};
use crate::engines::Engine;
use crate::timing::{TURN, take_turns};

type Call = Box<dyn FnMut(&mut World)>;

/// Times steps of `changed`, each after a call, against plain steps of `plain`.
pub fn race(what: &str, plain: &World, changed: World, call: impl FnMut(&mut World) + 'static) {
    let mut entries: [(World, Call); 2] = [(changed, Box::new(call)), (plain.clone(), Box::new(|_| ()))];
    let times = take_turns(&mut entries, STEPS, TURN, |(world, call)| {
        call(world);
        world.advance();
    });
    report(&format!("{what}, in a pile of {}", plain.columns().len()), "the pile", &times);
}

pub fn features(bodies: usize) -> Result<()> {
    let pile = pile(bodies)?;
    let top = largest(pile.columns().y);
    let gate = Body::fixed(Shape::rect(10.0, 0.2)).sensor(true);
    for (what, body) in
        [("a sensor", gate), ("a one-way ledge", Body::fixed(Shape::rect(10.0, 0.2).one_way([0.0, 1.0])))]
    {
        let times = with_and_without(pile.clone(), [body.position([0.0, 0.5 * top])])?;
        report(&format!("{what}, in a pile of {bodies}"), "the pile", &times);
    }

    for (what, layers) in [("a hook on one ball", 2), ("a hook on all balls", 1)] {
        let mut hooked = pile.clone();
        hooked.body_mut(pile.columns().id[0])?.set_filter(Filter::new(1 | 2, u32::MAX));
        hooked.set_contact_hook(layers, |contact| contact.enabled = black_box(true));
        race(what, &pile, hooked, |_| ());
    }

    let mut peopled = pile.clone();
    let body = peopled.spawn(Body::character(Shape::ball(1.0)).position([0.0, top + 1.5]))?;
    let mut hero = Character::new(body).up([0.0, 1.0]).step_height(0.3).snap(0.2);
    race("a character who walks over it", &pile, peopled, move |world| {
        let falling = hero.velocity(world).expect("it is there").y - 0.17;
        hero.move_and_slide(world, [2.0, falling], 1.0 / 60.0).expect("the move is valid");
    });
    Ok(())
}

pub fn calls(bodies: usize) -> Result<()> {
    let pile = pile(bodies)?;
    let valid = "the numbers are in range";
    race("a force on each ball", &pile, pile.clone(), move |world| {
        world.apply_forces(|forces| forces.force_y.fill(-0.01)).expect(valid);
    });
    race("a new radius for each ball", &pile, pile.clone(), move |world| {
        world.edit_radii(|_, radii| radii.iter_mut().for_each(|radius| *radius *= 0.999_999)).expect(valid);
    });
    let mut side = 1.0;
    race("a shift of the origin", &pile, pile.clone(), move |world| {
        side = -side;
        world.shift_origin([side, 0.0]).expect(valid);
    });
    race("the contacts of 100 balls", &pile, pile.clone(), |world| {
        let ids = world.columns().id;
        let asked = (0..100).map(|index| ids[index * ids.len() / 100]);
        black_box(asked.flat_map(|id| world.contacts_of(id).expect("it is there")).count());
    });
    Ok(())
}
