//! Running with no window.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use shingle::export::{Frame as BodyFrame, Trajectory, destination};
use viewer::export::{self, Film, Output, Series};
use viewer::{Camera, Canvas, Command, Frame, Lens, Painter, Session, accuracy_warning};

use crate::interrupt;
use crate::options::Options;
use crate::terminal::tell;

/// Takes the steps, writes what was asked for, and sums up on standard error.
pub fn run(mut session: Session, options: &Options) -> Result<()> {
    session.info().warnings.iter().for_each(|warning| tell(format_args!("Warning: {warning}")));
    check_names(options)?;
    let Options { png, csv, snapshot, toml, .. } = options;
    let mut studio = Studio::new(&mut session, options);
    hold_keys(&mut session, &studio.frame, &options.hold)?;

    // A path that cannot be written is refused before the run, and not after it.
    let create = |path: &Option<PathBuf>| path.as_deref().map(Output::create).transpose();
    let (png, csv, snapshot, toml) = (create(png)?, create(csv)?, create(snapshot)?, create(toml)?);
    let mut recorder = Recorder::create(&session, options)?;
    recorder.follow(&mut session, &mut studio, 0)?;

    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} steps, {eta} left")?;
    let (bar, mut has_warned) = (ProgressBar::new(options.steps).with_style(style), false);
    for step in 1..=options.steps {
        ensure!(!interrupt::has_come(), "interrupted in step {step}, so no file is replaced");
        session.step()?;
        bar.inc(1);
        studio.follow(&session);
        recorder.follow(&mut session, &mut studio, step)?;
        if let Some(warning) = accuracy_warning(session.world().stats()).filter(|_| !has_warned) {
            bar.suspend(|| tell(format_args!("Warning, first in step {step}. {warning}")));
            has_warned = true;
        }
    }
    bar.finish_and_clear();

    recorder.finish()?;
    png.map_or(Ok(()), |png| png.finish(|output| export::write_png(studio.shoot(&mut session), output)))?;
    let (world, info) = (session.world(), session.info());
    csv.map_or(Ok(()), |csv| csv.finish(|output| export::write_csv(world, output)))?;
    snapshot.map_or(Ok(()), |file| file.finish(|output| export::write_snapshot_with(world, info, output)))?;
    toml.map_or(Ok(()), |toml| toml.finish(|output| export::write_scene(world, info, output)))?;
    tell(format_args!(
        "{} steps in {:.2?}: {} dynamic bodies at time {:.3}, state hash {:016x}",
        HumanCount(options.steps),
        bar.elapsed(),
        HumanCount(world.columns().len() as u64),
        world.time(),
        world.state_hash(),
    ));
    Ok(())
}

/// Refuses outputs that would overwrite each other, or put something else in place of the scene.
fn check_names(options: &Options) -> Result<()> {
    let Options { file, png, gif, xyz, csv, snapshot, toml, series, vtk, frames, .. } = options;
    let piped = [png, gif, xyz, csv, snapshot, toml, series].into_iter().flatten();
    ensure!(
        piped.filter(|it| Output::is_standard(it)).count() < 2,
        "only one file can go to standard output"
    );
    ensure!(!frames.as_deref().is_some_and(Output::is_standard), "--frames needs a folder");
    let is_stream = |path: &Path| Output::is_standard(path) || path.metadata().is_ok_and(|it| !it.is_file());
    for scenes in [[snapshot, toml], [file, &None]] {
        let mut seen = HashSet::new();
        for path in
            [png, gif, xyz, csv, series, vtk].into_iter().chain(scenes).flatten().filter(|it| !is_stream(it))
        {
            let target = destination(path).with_context(|| format!("cannot write {}", path.display()))?;
            let is_new = seen.insert(target);
            ensure!(is_new, "{} is named twice, so one file would replace the other", path.display());
        }
    }
    Ok(())
}

fn hold_keys(session: &mut Session, frame: &Frame, keys: &[String]) -> Result<()> {
    let known = &frame.report.driving_keys;
    for key in keys.iter().map(|key| key.trim().to_lowercase()) {
        ensure!(
            known.contains(&key),
            "no motor is driven by `{key}`; this scene's keys are {:?}",
            Vec::from_iter(known)
        );
        session.apply(Command::Drive(key, true));
    }
    Ok(())
}

/// Takes pictures of a session, of the same part of the world unless a body is to be followed.
struct Studio {
    frame: Frame,
    lens: Lens,
    camera: Camera,
    painter: Painter,
    canvas: Canvas,
    is_fitted: bool,
}

impl Studio {
    fn new(session: &mut Session, options: &Options) -> Self {
        let (canvas, mut frame) = (Canvas::new(options.size), Frame::default());
        session.capture(&mut frame);
        let camera = match options.fit {
            true => Camera::fitting(frame.extent(), canvas.rect()),
            false => Camera::opening(frame.report.view, canvas.rect()),
        };
        let mut lens = options.lens();
        frame.report.overlays().iter().for_each(|&overlay| lens.overlays[overlay as usize] = true);
        session.apply(Command::Look(lens));
        Self { frame, lens, camera, painter: Painter::default(), canvas, is_fitted: options.fit }
    }

    fn follow(&mut self, session: &Session) {
        let followed = session.info().follow.and_then(|id| session.world().body(id).ok());
        if let Some(body) = followed.filter(|_| !self.is_fitted) {
            self.camera.follow(body.position() - Session::STEP * body.velocity(), body.position());
        }
    }

    fn shoot(&mut self, session: &mut Session) -> &Canvas {
        session.apply(Command::Look(Lens { visible: Some(self.camera.visible()), ..self.lens }));
        session.capture(&mut self.frame);
        self.painter.paint(&self.frame, &self.lens, &self.camera, &mut self.canvas);
        &self.canvas
    }
}

/// The files that follow the whole run.
struct Recorder<'a> {
    options: &'a Options,
    trajectories: Vec<Trajectory>,
    films: Vec<Film>,
    series: Option<Series>,
}

impl<'a> Recorder<'a> {
    fn create(session: &Session, options: &'a Options) -> Result<Self> {
        let series = options
            .series
            .as_ref()
            .map(|path| Series::create(path, &options.track, &options.joints, session));
        let gif = options.gif.iter().map(|path| Film::gif(path, options.size));
        let xyz = options.xyz.iter().map(|path| {
            Trajectory::xyz(if Output::is_standard(path) { Path::new("/dev/stdout") } else { path })
        });
        Ok(Self {
            options,
            series: series.transpose()?,
            trajectories: options.vtk.iter().map(Trajectory::vtk).chain(xyz).collect::<Result<_, _>>()?,
            films: gif
                .chain(options.frames.iter().map(|folder| Film::frames(folder)))
                .collect::<Result<_>>()?,
        })
    }

    /// Frames and pictures are taken before the first step, after every few, and after the last.
    fn follow(&mut self, session: &mut Session, studio: &mut Studio, step: u64) -> Result<()> {
        let is_due = |every: u64| step.is_multiple_of(every) || step == self.options.steps;
        if !self.trajectories.is_empty() && is_due(self.options.export_every) {
            let capture = if self.options.export_stress { BodyFrame::with_stress_of } else { BodyFrame::of };
            let frame = capture(session.world());
            self.trajectories.iter_mut().try_for_each(|trajectory| trajectory.record(&frame))?;
        }
        if !self.films.is_empty() && is_due(self.options.gif_every) {
            let picture = studio.shoot(session);
            self.films.iter_mut().try_for_each(|film| film.add(picture, Session::seconds(step)))?;
        }
        self.series.iter_mut().filter(|_| step > 0).try_for_each(|series| series.record(session.world()))
    }

    fn finish(self) -> Result<()> {
        self.trajectories.into_iter().try_for_each(Trajectory::finish)?;
        self.films.into_iter().try_for_each(|film| film.finish(Session::seconds(self.options.gif_every)))?;
        self.series.map_or(Ok(()), Series::finish)
    }
}
