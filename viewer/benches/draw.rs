//! Drawing 100,000 balls at 1280 × 800, beside one step of the mixer with as many.
//!
//! A frame is the copy out of the world and the painting, together. The interface is timed apart.

use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use shingle::scenes;
use viewer::{App, Camera, Canvas, Event, Frame, Key, Lens, Painter, Rect, Session, Source};

const BALLS: usize = 100_000;
const SIZE: [usize; 2] = [1280, 800];
/// A copy of a world has cold caches, so these steps are not timed.
const WARMING_STEPS: usize = 2;

fn warmed_up(name: &str) -> Session {
    let recipe = scenes::find(name).expect("the scene is built in");
    let mut session = Session::open(Source::Scene(recipe, BALLS)).expect("the scene is valid");
    (0..recipe.warm_up).for_each(|_| session.step().expect("the step is valid"));
    session
}

fn draw(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("draw");
    group.sampling_mode(SamplingMode::Flat).sample_size(10).measurement_time(Duration::from_secs(3));
    group.throughput(Throughput::Elements(BALLS as u64));
    let (mut mixer, mut gas) = (warmed_up("mixer"), warmed_up("gas"));

    group.bench_function("mixer step", |bencher| {
        bencher.iter_custom(|steps| {
            let mut world = mixer.world().clone();
            let mut step = || world.step(Session::STEP).expect("the step is valid");
            (0..WARMING_STEPS).for_each(|_| step());
            let start = Instant::now();
            (0..steps).for_each(|_| step());
            start.elapsed()
        });
    });

    let mut time_frames = |name: &str, session: &mut Session, camera: fn(Rect, Rect) -> Camera| {
        let (mut frame, mut painter, mut canvas) = (Frame::default(), Painter::default(), Canvas::new(SIZE));
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                session.capture(&mut frame);
                painter.paint(
                    &frame,
                    &Lens::default(),
                    &camera(frame.report.view, canvas.rect()),
                    &mut canvas,
                );
            });
        });
    };
    time_frames("mixer, as it opens", &mut mixer, Camera::opening);
    time_frames("mixer, all in view", &mut mixer, Camera::fitting);
    time_frames("gas, all in view", &mut gas, Camera::fitting);
    group.finish();
}

/// A whole picture of the window around Newton's cradle: a step, the layout, and all the painting.
fn interface(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("interface");
    group.sample_size(20).warm_up_time(Duration::from_secs(1)).measurement_time(Duration::from_secs(2));
    let cases: [(&str, &[Event]); _] = [
        ("hidden", &[Event::Typed('i')]),
        ("panels", &[]),
        ("with inspector and plots", &[Event::Shortcut('a'), Event::Shortcut('p')]),
        ("with the menu", &[Event::Key(Key::Tab, true)]),
    ];
    for (name, events) in cases {
        let mut session =
            Session::open(Source::named("cradle").expect("it is built in")).expect("it is valid");
        let mut app = App::new(SIZE, 1.0, "unused.toml".into(), Lens::default());
        let (mut frame, mut canvas) = (Frame::default(), Canvas::new(SIZE));
        events.iter().for_each(|&event| app.handle(event));
        app.commands().for_each(|command| session.apply(command));
        (0..600).for_each(|_| _ = session.tick());
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                session.tick();
                session.capture(&mut frame);
                app.show(&mut frame);
                app.paint(&mut canvas);
            });
        });
    }
    group.finish();
}

criterion_group!(benches, draw, interface);
criterion_main!(benches);
