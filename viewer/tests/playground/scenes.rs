//! The scenes that are made to be played with do what they promise.

use shingle::Vec2;
use shingle::scenes::{Role, Tag};
use viewer::{Colouring, Control, Event, Key, Knob};

use crate::{Player, source};

fn pinball(player: &Player) -> Option<shingle::BodyRef<'_>> {
    player.world().bodies().find(|body| Tag::from(body.user_data()).role() == Some(Role::Ball))
}

fn shoot(player: &mut Player) {
    player.send(Event::Key(Key::Down, true));
    player.wait(60);
    player.send(Event::Key(Key::Down, false));
}

#[test]
fn every_scene_opens_steps_and_paints() {
    for recipe in shingle::scenes::all() {
        for bodies in [1, recipe.bodies.min(300)] {
            let mut player = Player::of(source(recipe.name, bodies));
            player.wait(2);
            assert_eq!(player.world().bodies_set_aside().count(), 0, "{}", recipe.name);
            assert!(player.picture().pixels().iter().any(|&pixel| pixel != 0));
        }
    }
}

#[test]
fn the_opening_scene_stays_lively_and_about_as_full() {
    let mut player = Player::of(source("playground", 4_000));
    player.wait(1_800);
    let report = player.app.report();
    assert!((3_400..5_200).contains(&report.bodies), "{}", report.bodies);
    assert!(report.stats.awake > report.bodies / 2);
}

#[test]
fn the_plunger_shoots_bumpers_score_and_a_lost_ball_is_replaced() {
    let mut player = Player::of(source("pinball", 1));
    for ball in 1..=3 {
        assert_eq!(player.app.report().score.unwrap().ball, ball);
        let is_next = |_: &usize| {
            // A ball can bounce back into the plunger's lane.
            if pinball(&player).is_some_and(|ball| ball.position().distance(Vec2::new(5.5, 2.75)) < 0.3) {
                shoot(&mut player);
            }
            player.wait(10);
            player.app.report().score.unwrap().ball != ball
        };
        assert!(
            (0..600).find(is_next).is_some(),
            "ball {ball} is stuck at {}",
            pinball(&player).unwrap().position()
        );
    }
    let score = player.app.report().score.unwrap();
    assert!(score.best > 0 && score.points == 0, "{score:?}");
}

#[test]
fn a_flipper_sends_a_ball_up_the_table() {
    for (key, side) in [(Key::Left, -1.0), (Key::Right, 1.0)] {
        let mut player = Player::of(source("pinball", 1));
        let place = Vec2::new(side * 1.0, 2.45);
        player.drag(viewer::Tool::Ball, place, place);
        player.tap(key);
        player.wait(8);
        let ball = player.bodies().into_iter().next_back().unwrap();
        assert!(ball.velocity().y > 10.0, "{}", ball.velocity());
    }
}

#[test]
fn the_cradle_passes_its_swing_to_the_last_ball() {
    let mut player = Player::of(source("cradle", 5));
    let (mut highest, balls) = ([0.0_f32; 5], player.world().columns().id.to_vec());
    player.wait(80);
    for _ in 0..100 {
        player.wait(1);
        for (highest, &ball) in highest.iter_mut().zip(&balls) {
            *highest = highest.max(player.world().body(ball).unwrap().position().y - 3.0);
        }
    }
    // The first ball started 2 above the others.
    assert!(highest[4] > 1.9 && highest[..4].iter().all(|&height| height < 0.05), "{highest:?}");
}

#[test]
fn the_galton_board_makes_a_bell() {
    let mut player = Player::of(source("galton", 600));
    player.wait(2_400);
    let balls = player.world().columns();
    assert_eq!(balls.len(), 600);
    assert!(balls.y.iter().filter(|&&y| y < 11.5).count() > 590);
    let spread = (balls.x.iter().map(|x| x * x).sum::<f32>() / 600.0).sqrt();
    let within = balls.x.iter().filter(|x| x.abs() < spread).count() as f32 / 600.0;
    // Sixteen fair choices of half a pitch spread by 2, and 68% of a bell lie within its spread.
    assert!((1.5..4.0).contains(&spread) && (0.58..0.8).contains(&within), "{spread} {within}");
}

#[test]
fn sand_runs_through_the_hourglass_and_none_leaks() {
    let mut player = Player::of(source("hourglass", 1_000));
    player.wait(900);
    let sand = player.world().columns();
    assert!(sand.y.iter().all(|y| (1.0..13.0).contains(y)) && sand.x.iter().all(|x| x.abs() < 7.1));
}

#[test]
fn a_scene_shows_its_own_sliders_and_they_reach_its_laws() {
    assert_eq!(Player::new().app.find(Control::Slider(Knob::Attraction)), None);
    let flock = [Knob::Separation, Knob::Alignment, Knob::Attraction, Knob::Speed];
    for (name, knobs) in [("flock", &flock[..]), ("particle-life", &[Knob::Attraction, Knob::Rules])] {
        let mut player = Player::of(source(name, 200));
        assert_eq!(player.app.report().knobs.offered().collect::<Vec<_>>(), knobs);
        for &knob in knobs {
            let before = player.world().clone();
            player.slide(knob, 0.8);
            player.wait(1);
            assert!(!player.world().pair_forces().eq(before.pair_forces()), "{knob:?}");
        }
    }
}

#[test]
fn argon_freezes_and_melts() {
    let mut player = Player::of(source("argon", 400));
    let mut with_six_neighbours_at = |share: f32| {
        player.slide(Knob::Temperature, share);
        player.wait(2400);
        player.world().neighbours(1.3).unwrap().counts().iter().filter(|&&count| count == 6).count()
    };
    let (cold, hot) = (with_six_neighbours_at(0.15), with_six_neighbours_at(0.9));
    assert!(cold > 200 && hot < 40, "{cold} and {hot}");
}

#[test]
fn a_sandcastle_stands_and_shows_its_stress_until_it_dries() {
    let mut player = Player::of(source("sandcastle", 1200));
    let height = |player: &Player| player.world().columns().y.iter().copied().fold(0.0, f32::max);
    let (built, plain) = (height(&player), player.picture());
    player.wait(180);
    assert!(height(&player) > 0.97 * built);
    player.click(Control::Colouring(Colouring::Stress));
    assert!(player.picture() != plain);
    player.slide(Knob::Wetness, 0.0);
    player.wait(300);
    assert!(height(&player) < 0.8 * built, "{} of {built}", height(&player));
}

fn example(name: &str) -> Player {
    Player::of(viewer::Source::named(name).unwrap())
}

#[test]
fn the_car_waits_for_its_key_and_the_camera_keeps_up_with_it() {
    let mut player = example("car");
    let place =
        |player: &Player| player.world().body(player.session.info().names["chassis"]).unwrap().position();
    let start = place(&player);
    player.wait(60);
    assert!((place(&player).x - start.x).abs() < 0.2);
    player.send(Event::Key(Key::Right, true));
    (0..60).for_each(|_| player.wait(10));
    assert!(place(&player).x > start.x + 40.0 && player.app.camera().visible().contains(place(&player)));
}

#[test]
fn the_marble_machine_keeps_its_marbles_going() {
    let mut player = example("marble-machine");
    let marbles = player.app.report().bodies;
    player.wait(600);
    let (report, bodies) = (player.app.report(), player.world().columns());
    let moving = bodies.velocity_y.iter().filter(|speed| speed.abs() > 0.5).count();
    assert!(report.bodies == marbles && moving > 200, "{moving} of {}", report.bodies);
    assert!(bodies.y.iter().all(|&y| y > report.view.min.y));
}

#[test]
fn the_bridge_stands_until_the_truck_comes() {
    let mut player = example("breaking-bridge");
    let joints = player.world().joint_count();
    player.wait(180);
    assert_eq!(player.world().joint_count(), joints);
    player.wait(420);
    assert!(player.world().joint_count() < joints - 3);
}
