//! The playground, driven as a user drives it, but with no window.

mod building;
mod command_line;
mod controls;
mod drawing;
mod files;
mod inspector;
mod keyboard;
mod lessons;
mod links;
mod machines;
mod measures;
mod recovery;
mod scenes;
mod selection;
mod time;
mod tools;

use std::path::Path;

use shingle::{BodyRef, Vec2, World};
use viewer::{App, Button, Canvas, Control, Event, Frame, Key, Lens, Session, Source, Tool};

const SIZE: [usize; 2] = [1280, 800];

fn source(name: &str, bodies: usize) -> Source {
    Source::Scene(shingle::scenes::find(name).unwrap(), bodies)
}

/// An interface and a session, joined with no threads, so that time passes only when a test says.
struct Player {
    app: App,
    session: Session,
    frame: Frame,
}

impl Player {
    fn of(source: Source) -> Self {
        let app = App::new(SIZE, 1.0, "unused.toml".into(), Lens::default());
        let mut player = Self { app, session: Session::open(source).unwrap(), frame: Frame::default() };
        player.sync();
        player
    }

    /// In a box of 32 by 20, whose floor is centred on the origin, with gravity 10.
    fn new() -> Self {
        Self::of(source("empty", 1))
    }

    fn paused() -> Self {
        let mut player = Self::new();
        player.type_text(" ");
        player
    }

    /// Paused, with a chassis from (-10, 0.8) to (-6, 3.6) and a wheel at each of its low corners.
    fn with_a_car() -> Self {
        let mut player = Self::paused();
        player.build_a_car();
        player
    }

    fn build_a_car(&mut self) {
        self.drag(Tool::Box, [-10.0, 0.8], [-6.0, 3.6]);
        [[-9.7, 0.9], [-6.3, 0.9]].into_iter().for_each(|hub| self.drag(Tool::Wheel, hub, hub));
    }

    /// Paused, in a scene file that the folder holds.
    fn of_text(text: &str) -> (Self, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("scene.toml"), text).unwrap();
        let mut player = Self::of(Source::File(folder.path().canonicalize().unwrap().join("scene.toml")));
        player.type_text(" ");
        (player, folder)
    }

    fn sync(&mut self) {
        self.app.commands().for_each(|command| self.session.apply(command));
        self.session.capture(&mut self.frame);
        self.app.show(&mut self.frame);
    }

    fn send(&mut self, event: Event) {
        self.app.handle(event);
        self.sync();
    }

    fn tick(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| _ = self.session.tick());
        self.sync();
    }

    #[track_caller]
    fn wait(&mut self, ticks: usize) {
        self.tick(ticks);
        assert_eq!(self.error(), None);
    }

    /// Lets a paused world run for a while.
    #[track_caller]
    fn run(&mut self, ticks: usize) {
        self.click(Control::Pause);
        self.wait(ticks);
        self.click(Control::Pause);
    }

    fn run_holding(&mut self, key: Key, ticks: usize) {
        self.send(Event::Key(key, true));
        self.run(ticks);
        self.send(Event::Key(key, false));
    }

    fn error(&self) -> Option<&str> {
        self.app.report().message.as_ref().filter(|it| it.is_error).map(|it| it.text.as_str())
    }

    fn type_text(&mut self, text: &str) {
        text.chars().for_each(|letter| self.send(Event::Typed(letter)));
    }

    fn tap(&mut self, key: Key) {
        [true, false].into_iter().for_each(|down| self.send(Event::Key(key, down)));
    }

    fn button(&mut self, down: bool) {
        self.send(Event::Button(Button::Use, down));
    }

    fn click_pixel(&mut self, pixel: Vec2) {
        self.send(Event::Moved(pixel));
        [true, false].into_iter().for_each(|down| self.button(down));
    }

    fn click(&mut self, control: Control) {
        self.click_pixel(self.app.find(control).unwrap().centre());
    }

    /// Clicks a button or a row of a window, and scrolls the inspector to it if need be.
    #[track_caller]
    fn click_labelled(&mut self, label: &str) {
        // A new dialog takes a frame to find its place.
        self.sync();
        let place = |app: &App| app.find_labelled(label).unwrap_or_else(|| panic!("there is no `{label}`"));
        if self
            .app
            .find(Control::Duplicate)
            .is_some_and(|it| (place(&self.app).centre().x - it.min.x - 140.0).abs() < 150.0)
        {
            self.send(Event::Moved(Vec2::new(1030.0, 130.0)));
            self.send(Event::Wheel((250.0 - place(&self.app).centre().y) / 40.0));
            self.sync();
        }
        self.click_pixel(place(&self.app).centre() - Vec2::X * 0.25 * place(&self.app).size().x);
    }

    /// Types a value into a row of the inspector. Of a vector, it is the x.
    #[track_caller]
    fn enter(&mut self, label: &str, text: &str) {
        self.click_labelled(label);
        self.send(Event::Shortcut('a'));
        self.type_text(text);
        self.tap(Key::Enter);
    }

    /// Types a path into the file browser.
    fn name_file(&mut self, path: &Path) {
        self.type_text(path.to_str().unwrap());
        self.tap(Key::Enter);
    }

    fn save_as(&mut self, path: &Path) {
        self.send(Event::Shortcut('s'));
        self.name_file(path);
    }

    fn open(&mut self, path: &Path) {
        self.send(Event::Shortcut('o'));
        self.name_file(path);
    }

    fn select(&mut self, point: impl Into<Vec2> + Copy) {
        self.drag(Tool::Select, point, point);
    }

    /// Clicks a slider at a share of its width.
    fn slide(&mut self, knob: viewer::Knob, share: f32) {
        let slider = self.app.find(Control::Slider(knob)).unwrap();
        self.click_pixel(slider.min + slider.size() * Vec2::new(share, 0.5));
    }

    /// Types into the field of a slider.
    fn type_value(&mut self, knob: viewer::Knob, text: &str) {
        self.click(Control::Value(knob));
        self.type_text(text);
        self.tap(Key::Enter);
        self.tick(1);
    }

    /// Picks the tool that has a form of this name, and that form.
    fn take_form(&mut self, name: &str) -> Tool {
        let with_form = |tool: Tool| Some((tool, tool.forms().iter().position(|it| it.name == name)?));
        let (tool, place) = Tool::ALL.into_iter().find_map(with_form).unwrap();
        [Control::Tool(tool), Control::Form(place)].into_iter().for_each(|control| self.click(control));
        tool
    }

    /// The number after some words, in each label that starts with those.
    fn readings(&self, words: &str) -> Vec<f32> {
        let number = |label: &str| label.strip_prefix(words)?.trim().split([' ', '°']).next()?.parse().ok();
        self.app.labels().filter_map(number).collect()
    }

    fn point_at(&mut self, point: impl Into<Vec2>) {
        self.send(Event::Moved(self.app.camera().to_screen(point.into())));
    }

    fn press(&mut self, tool: Tool, point: impl Into<Vec2>) {
        self.click(Control::Tool(tool));
        self.point_at(point);
        self.button(true);
    }

    #[track_caller]
    fn drag(&mut self, tool: Tool, from: impl Into<Vec2>, to: impl Into<Vec2>) {
        self.press(tool, from);
        self.point_at(to);
        self.button(false);
        assert_eq!(self.error(), None);
    }

    fn world(&self) -> &World {
        self.session.world()
    }

    /// The bodies, but for the walls, oldest first.
    fn bodies(&self) -> Vec<BodyRef<'_>> {
        let mut bodies: Vec<_> =
            self.world().bodies().filter(|it| Some(it.id()) != self.world().walls()).collect();
        bodies.sort_by_key(BodyRef::id);
        bodies
    }

    #[track_caller]
    fn only_body(&self) -> BodyRef<'_> {
        let [body] = self.bodies()[..] else { panic!("{} bodies", self.bodies().len()) };
        body
    }

    fn picture(&mut self) -> Canvas {
        let mut canvas = Canvas::new([1, 1]);
        self.app.paint(&mut canvas);
        canvas
    }

    /// The colour that a point of the world is shown in.
    fn colour_at(&mut self, point: impl Into<Vec2>) -> [u8; 3] {
        let (pixel, picture) = (self.app.camera().to_screen(point.into()), self.picture());
        let [_, rgb @ ..] =
            picture.pixels()[pixel.y as usize * picture.size()[0] + pixel.x as usize].to_be_bytes();
        rgb
    }
}

#[track_caller]
fn assert_near(actual: Vec2, expected: impl Into<Vec2>, tolerance: f32) {
    let expected = expected.into();
    assert!(actual.distance(expected) <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
