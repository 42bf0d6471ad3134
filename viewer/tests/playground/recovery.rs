//! Unsaved work: what a question saves, what is kept aside, and what the next start offers.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use shingle::{Vec2, World};
use tempfile::{TempDir, tempdir};
use viewer::{App, Command, Control, DraftFolder, Event, Key, Knob, Lens, Live, Session, Source, Tool};

use crate::{Player, SIZE, assert_near, source};

type Action = fn(&mut Player);

/// The ways to take a car off the screen.
const LOSSES: [(&str, Action); 3] = [
    ("reset", |player| player.click(Control::Reset)),
    ("clear", |player| player.click(Control::Clear)),
    ("rewind", |player| player.scrub_to_step(0)),
];

impl Player {
    /// Paused, half a second into an empty box, as a playground whose data is in this folder.
    fn starting_in(folder: &TempDir) -> Self {
        let mut player = Self::paused();
        player.run(30);
        player.session.keep_drafts_in(Box::new(DraftFolder::new(drafts(folder))));
        player.sync();
        player
    }

    /// Likewise, with a car of three parts.
    fn building_in(folder: &TempDir) -> Self {
        let mut player = Self::starting_in(folder);
        player.tap(Key::Escape);
        player.build_a_car();
        player
    }

    fn drop_a_ball(&mut self) {
        self.drag(Tool::Ball, [8.0, 10.0], [8.0, 10.0]);
    }

    /// Ticks as a window does, since drafts are written in the background.
    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !is_done(self) {
            assert!(started.elapsed() < Duration::from_secs(60), "it never came to that");
            self.tick(1);
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Ends as a window does on Ctrl+C, or after a quit.
    fn end(mut self) {
        self.session.flush_drafts().unwrap();
    }

    fn offered_changes(&self) -> Vec<u32> {
        let mut changes: Vec<_> = self.app.report().offers.iter().map(|offer| offer.changes).collect();
        changes.sort();
        changes
    }
}

fn drafts(folder: &TempDir) -> PathBuf {
    folder.path().join("data/shingle")
}

fn files(folder: &TempDir) -> Vec<PathBuf> {
    drafts(folder).read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

/// How many bodies each whole draft has, besides the walls.
fn kept(folder: &TempDir) -> Vec<usize> {
    let whole = files(folder).into_iter().filter(|path| path.extension().unwrap() == "snapshot");
    let mut counts: Vec<_> =
        whole.filter_map(|path| Some(World::load_snapshot(path).ok()?.len() - 1)).collect();
    counts.sort();
    counts
}

fn bodies_in(path: &Path) -> usize {
    viewer::export::load(path).unwrap().0.len() - 1
}

#[test]
fn the_usual_answer_saves_what_was_built_and_not_what_took_its_place() {
    for (cause, lose) in LOSSES {
        let folder = tempdir().unwrap();
        let mut player = Player::building_in(&folder);
        lose(&mut player);
        // By now, undo has forgotten the car.
        (0..250).for_each(|_| player.session.apply(Command::Checkpoint));
        player.send(Event::Closing);
        assert!(player.bodies().is_empty() && player.app.report().question.as_ref().unwrap().contains(cause));
        player.tap(Key::Enter);
        player.name_file(&folder.path().join("car"));
        assert!(player.session.has_quit(), "{cause}");
        player.end();
        assert_eq!((bodies_in(&folder.path().join("car.toml")), kept(&folder)), (3, vec![]), "{cause}");
    }
}

#[test]
fn work_outlives_a_playground_that_ends_with_no_warning() {
    for (cause, lose) in LOSSES {
        let folder = tempdir().unwrap();
        let mut player = Player::building_in(&folder);
        lose(&mut player);
        player.until(|_| kept(&folder) == [3]);
        drop(player);

        let mut later = Player::starting_in(&folder);
        assert_eq!(
            (later.offered_changes(), later.app.report().offers[0].title.as_str()),
            (vec![3], "empty")
        );
        later.tap(Key::Enter);
        later.click(Control::Undo);
        assert!(later.bodies().len() == 3 && later.app.report().unsaved, "{cause}");
        assert!(later.app.report().offers.is_empty() && kept(&folder) == [3]);
        later.run_holding(Key::Right, 30);
        assert!(later.bodies()[0].velocity().x > 0.5);
        later.save_as(&folder.path().join("car"));
        later.until(|_| files(&folder).is_empty());
    }
}

#[test]
fn a_draft_follows_edits_and_undo_and_play_leaves_none() {
    let folder = tempdir().unwrap();
    let mut player = Player::starting_in(&folder);
    player.drag(Tool::Explosion, [0.0, 10.0], [0.0, 10.0]);
    player.slide(Knob::Gravity, 0.5);
    player.session.flush_drafts().unwrap();
    assert!(!drafts(&folder).exists());
    player.build_a_car();
    player.until(|_| kept(&folder) == [3]);
    player.drop_a_ball();
    player.until(|_| kept(&folder) == [4]);
    player.click(Control::Reset);
    player.type_text("uuu");
    player.until(|_| kept(&folder) == [2]);
}

#[test]
fn a_draft_has_the_end_of_a_move_and_nothing_of_a_grab() {
    let folder = tempdir().unwrap();
    let mut player = Player::starting_in(&folder);
    let draft = || World::load_snapshot(&files(&folder)[0]).unwrap();
    player.drop_a_ball();
    player.press(Tool::Grab, [8.0, 10.0]);
    player.until(|_| kept(&folder) == [1]);
    assert_eq!((player.world().joint_count(), draft().joint_count()), (1, 0));
    player.button(false);

    player.press(Tool::Select, [8.0, 10.0]);
    player.point_at([4.0, 10.0]);
    let before = files(&folder);
    player.until(|_| files(&folder).len() == 1 && files(&folder) != before);
    player.point_at([0.0, 10.0]);
    player.button(false);
    player.end();
    assert_near(Vec2::new(draft().columns().x[0], draft().columns().y[0]), [0.0, 10.0], 1e-3);
}

#[test]
fn no_number_of_small_tries_after_a_reset_pushes_a_machine_out() {
    let folder = tempdir().unwrap();
    let mut player = Player::building_in(&folder);
    for _ in 0..10 {
        player.click(Control::Reset);
        player.drop_a_ball();
    }
    player.send(Event::Closing);
    assert!(player.app.report().question.as_ref().unwrap().contains("kept for the next start"));
    player.tap(Key::Enter);
    player.name_file(&folder.path().join("ball"));
    player.end();
    assert_eq!(kept(&folder), [1, 1, 1, 1, 3]);

    let mut later = Player::starting_in(&folder);
    let car = later.app.report().offers.iter().position(|offer| offer.changes == 3).unwrap();
    (0..car).for_each(|_| later.tap(Key::Down));
    later.tap(Key::Enter);
    assert_eq!((later.bodies().len(), kept(&folder)), (3, vec![1, 1, 1, 1, 3]));
}

#[test]
fn discarded_work_is_not_offered() {
    let folder = tempdir().unwrap();
    let mut player = Player::building_in(&folder);
    player.click(Control::Reset);
    player.drop_a_ball();
    player.until(|_| kept(&folder) == [1, 3]);
    player.send(Event::Closing);
    player.send(Event::Shortcut('d'));
    player.end();
    assert!(files(&folder).is_empty());
}

#[test]
fn a_rewind_that_is_taken_back_leaves_no_second_draft() {
    let folder = tempdir().unwrap();
    let mut player = Player::building_in(&folder);
    [0, 30].into_iter().for_each(|step| player.scrub_to_step(step));
    player.drop_a_ball();
    player.end();
    assert_eq!(kept(&folder), [4]);
}

#[test]
fn an_offer_stays_until_it_is_discarded() {
    let folder = tempdir().unwrap();
    Player::building_in(&folder).end();
    let mut later = Player::starting_in(&folder);
    later.type_text("x");
    later.click_labelled("Later (Esc)");
    later.drop_a_ball();
    later.end();
    let mut quitter = Player::starting_in(&folder);
    quitter.send(Event::Closing);
    assert!(quitter.session.has_quit());
    quitter.end();

    let mut last = Player::starting_in(&folder);
    assert_eq!(last.offered_changes(), [1, 3]);
    let car = last.app.report().offers.iter().position(|offer| offer.changes == 3).unwrap();
    last.click_labelled(&format!("Offer {car}"));
    last.click_labelled("Discard (Ctrl+D)");
    assert_eq!((last.offered_changes(), kept(&folder)), (vec![1], vec![1]));
    last.send(Event::Shortcut('d'));
    assert!(last.app.report().offers.is_empty() && files(&folder).is_empty());
}

#[test]
fn playgrounds_that_are_open_at_once_leave_each_others_work_alone() {
    let folder = tempdir().unwrap();
    let mut first = Player::building_in(&folder);
    first.until(|_| kept(&folder) == [3]);
    let mut second = Player::starting_in(&folder);
    assert!(second.app.report().offers.is_empty());
    second.drop_a_ball();
    second.until(|_| kept(&folder) == [1, 3]);
    first.end();

    let [mut third, fourth] = [(); 2].map(|()| Player::starting_in(&folder));
    assert_eq!((third.offered_changes(), fourth.offered_changes()), (vec![3], vec![]));
    third.tap(Key::Escape);
    assert_eq!(Player::starting_in(&folder).offered_changes(), [3]);
    second.send(Event::Closing);
    second.send(Event::Shortcut('d'));
    second.end();
    assert_eq!(kept(&folder), [3]);
}

#[test]
#[cfg(unix)]
fn a_draft_is_private_and_its_title_is_no_path() {
    use std::os::unix::fs::MetadataExt;
    let text = format!("version = 1\nview = [[-16, 0], [16, 20]]\ntitle = '../é-1/{}'", "𐐷".repeat(200));
    let (mut player, folder) = Player::of_text(&text);
    player.session.keep_drafts_in(Box::new(DraftFolder::new(drafts(&folder))));
    player.drop_a_ball();
    player.end();
    let [file] = &files(&folder)[..] else { panic!("{:?}", files(&folder)) };
    assert_eq!([file, &drafts(&folder)].map(|path| path.metadata().unwrap().mode() & 0o777), [0o600, 0o700]);
    assert!(Player::starting_in(&folder).app.report().offers[0].title.starts_with(".._é-1_𐐷"));
}

#[test]
fn a_damaged_draft_is_named_and_kept_and_half_a_draft_is_swept_away() {
    let folder = tempdir().unwrap();
    fs::create_dir_all(drafts(&folder)).unwrap();
    for name in
        ["unsaved-2-abc-mill.snapshot", "unsaved-2-abc-mill.part", "unsaved-notes.txt", "mine.snapshot"]
    {
        fs::write(drafts(&folder).join(name), "SHINGLE\0 and no more").unwrap();
    }
    let mut player = Player::starting_in(&folder);
    player.tap(Key::Enter);
    assert!(player.error().unwrap().contains("cannot restore mill"), "{:?}", player.error());
    assert_eq!((player.offered_changes(), files(&folder).len()), (vec![2], 3));
}

#[test]
fn what_an_earlier_version_rescued_is_offered() {
    let folder = tempdir().unwrap();
    fs::create_dir_all(drafts(&folder)).unwrap();
    Player::with_a_car().world().save_snapshot(drafts(&folder).join("unsaved-1790000000.snapshot")).unwrap();
    let mut player = Player::starting_in(&folder);
    player.click_labelled("Restore (Enter)");
    assert_eq!((player.bodies().len(), kept(&folder)), (3, vec![3]));
}

#[test]
fn a_folder_that_cannot_be_written_is_warned_of_until_it_can() {
    let folder = tempdir().unwrap();
    let mut player = Player::building_in(&folder);
    fs::write(folder.path().join("data"), "in the way").unwrap();
    player
        .until(|player| player.app.report().draft_failure.as_ref().is_some_and(|it| it.contains("shingle")));
    assert!(player.session.flush_drafts().is_err());
    fs::remove_file(folder.path().join("data")).unwrap();
    player.until(|player| player.app.report().draft_failure.is_none());
    assert_eq!(kept(&folder), [3]);
}

#[test]
fn the_last_edit_before_the_threads_stop_is_kept() {
    let folder = tempdir().unwrap();
    let mut session = Session::open(source("empty", 1)).unwrap();
    session.keep_drafts_in(Box::new(DraftFolder::new(drafts(&folder))));
    let live = Live::start(session, App::new(SIZE, 1.0, "unused".into(), Lens::default()), false).unwrap();
    live.send(Event::Typed('o'));
    for click in 0..20 {
        live.send(Event::Moved(Vec2::new(400.0 + 20.0 * click as f32, 300.0)));
        [true, false].into_iter().for_each(|down| live.send(Event::Button(viewer::Button::Use, down)));
    }
    assert!(live.stop().unwrap().has_kept_drafts());
    assert_eq!(kept(&folder), [20]);
}

#[test]
fn what_is_built_after_a_clear_does_not_replace_the_saved_machine_unasked() {
    let folder = tempdir().unwrap();
    let (path, mut player) = (folder.path().canonicalize().unwrap().join("car.toml"), Player::with_a_car());
    player.save_as(&path);
    player.click(Control::Clear);
    player.drop_a_ball();
    player.send(Event::Closing);
    [Key::Enter; 2].into_iter().for_each(|key| player.tap(key));
    assert!(player.app.find_labelled("Replace").is_some() && bodies_in(&path) == 3);

    // Work on the machine itself needs no leave, even from behind a reset.
    let mut player = Player::of(Source::File(path.clone()));
    player.session.apply(Command::Save(path.clone()));
    player.drop_a_ball();
    player.click(Control::Reset);
    player.send(Event::Closing);
    [Key::Enter; 2].into_iter().for_each(|key| player.tap(key));
    assert!(player.session.has_quit() && bodies_in(&path) == 4);
}
