//! Links to scenes.

use viewer::{Link, Source};

use crate::{Player, source};

#[test]
fn an_untouched_scene_goes_by_its_name_in_any_letter_case() {
    assert_eq!(Player::of(source("mixer", 300)).session.link().unwrap(), "scene=mixer&bodies=300");
    let link = Link::read("#Bodies=300&SCENE=Mixer&paused&").unwrap();
    assert!(
        link.is_paused && matches!(link.source, Some(Source::Scene(recipe, 300)) if recipe.name == "mixer")
    );
}

#[test]
fn a_link_that_is_cut_short_or_has_a_wrong_letter_is_refused() {
    let link = Player::with_a_car().session.link().unwrap();
    let text = |link: &str| match Link::read(link).map(|it| it.source) {
        Ok(Some(Source::Link(text))) => Some(text),
        _ => None,
    };
    let whole = text(&link).unwrap();
    for place in "world=".len()..link.len() {
        assert_eq!(text(&link[..place]), None, "{place}");
        let changed = format!("{}x{}", &link[..place], &link[place + 1..]);
        assert!(text(&changed).is_none_or(|text| text == whole), "{place}");
    }
}

#[test]
fn a_link_asks_before_it_replaces_work() {
    let mut player = Player::with_a_car();
    player.session.follow_link("#scene=tank");
    assert!(player.session.is_asking() && player.bodies().len() == 3);
}

#[test]
fn a_large_world_makes_no_link() {
    let mut player = Player::of(source("gas", 20_000));
    player.session.apply(viewer::Command::Checkpoint);
    assert!(player.session.link().unwrap_err().to_string().contains("too large"));
}
