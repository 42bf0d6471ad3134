//! Stepping worlds, with a pause now and then for signals and progress.

use std::ffi::CString;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBool};
use rayon::prelude::*;
use shingle::{Events, Shortfall};

use crate::error::{AccuracyWarning, Failure, Outcome};
use crate::values::count;
use crate::world::{State, World};

/// Soon enough for Ctrl+C to feel instant. Each pause can wait 5 ms for a busy Python thread to yield.
const BETWEEN_PAUSES: Duration = Duration::from_millis(50);

/// The events of the steps of the last call, but for its last step, whose events the world has.
#[derive(Clone, Default)]
pub struct EventLog {
    earlier: Vec<(u64, Events)>,
    last_step: u64,
}

impl EventLog {
    /// The events of each step that had any, with its number in the call.
    pub fn with_last(&self, world: &shingle::World) -> Vec<(u64, Events)> {
        self.earlier.iter().cloned().chain([(self.last_step, world.events().clone())]).collect()
    }
}

impl State {
    /// Takes the step of this number in a call. Returns a shortfall, the first time that its cap is met.
    fn step(&mut self, dt: f32, number: u64) -> Outcome<Option<Shortfall>> {
        let events = self.world.events();
        let earlier = (number > 0 && !events.is_empty()).then(|| (number - 1, events.clone()));
        self.world.step(dt)?;
        if number == 0 {
            self.log.earlier.clear();
        }
        self.log.earlier.extend(earlier);
        self.log.last_step = number;
        let news = self.world.stats().shortfall.filter(|shortfall| !self.warned.contains(&shortfall.cap));
        self.warned.extend(news.map(|shortfall| shortfall.cap));
        Ok(news)
    }
}

/// Takes `n` steps in each world. Whenever it stops, all have taken the same number.
pub fn run(py: Python, worlds: &[&World], dt: f32, n: i64, progress: Option<&Bound<PyAny>>) -> Outcome {
    let total = count("n", n)? as u64;
    match progress {
        Some(flag) if flag.is(PyBool::new(py, true)) => {
            let keywords = [("total", total)].into_py_dict(py)?;
            keywords.set_item("unit", "step")?;
            let bar = py.import("tqdm.auto")?.call_method("tqdm", (), Some(&keywords))?;
            let outcome = run_and_report(py, worlds, dt, total, |taken, _| {
                bar.call_method1("update", (taken,)).map(drop)
            });
            bar.call_method0("close")?;
            outcome
        }
        Some(report) if report.is_callable() => {
            run_and_report(py, worlds, dt, total, |_, done| report.call1((done, total)).map(drop))
        }
        Some(other) if !other.is_instance_of::<PyBool>() => {
            Err(Failure::expected("progress", "True or a function", other))
        }
        _ => run_and_report(py, worlds, dt, total, |_, _| Ok(())),
    }
}

/// In each pause, `report` is told of the steps since the last, and of all so far.
fn run_and_report(
    py: Python,
    worlds: &[&World],
    dt: f32,
    total: u64,
    report: impl Fn(u64, u64) -> PyResult<()>,
) -> Outcome {
    let mut done = 0;
    while done < total {
        let before = done;
        let shortfall = World::work_on_all(py, worlds, 0, |states| {
            let start = Instant::now();
            loop {
                let shortfall = match states {
                    [state] => state.step(dt, done),
                    _ => states
                        .par_iter_mut()
                        .map(|it| it.step(dt, done))
                        .try_reduce(|| None, |a, b| Ok(a.or(b))),
                }?;
                done += 1;
                if done == total || shortfall.is_some() || start.elapsed() > BETWEEN_PAUSES {
                    return Ok(shortfall);
                }
            }
        })?;
        if let Some(shortfall) = shortfall {
            warn(&py.get_type::<AccuracyWarning>(), &shortfall.to_string())?;
        }
        report(done - before, done)?;
        py.check_signals()?;
    }
    Ok(())
}

/// Issues a warning at the caller's line.
pub fn warn(category: &Bound<PyAny>, message: &str) -> PyResult<()> {
    PyErr::warn(category.py(), category, &CString::new(message)?, 1)
}

#[pymethods]
impl World {
    /// Takes `n` steps of `dt`. Other Python threads run meanwhile, and Ctrl+C stops it between two steps.
    ///
    /// `progress` is `True` for a bar, or a function that is given the steps done and the steps in all, about 20
    /// times a second. The first time that a cap costs accuracy, there is an `AccuracyWarning`.
    #[pyo3(signature = (dt, n=1, *, progress=None))]
    fn step(&self, py: Python, dt: f32, n: i64, progress: Option<&Bound<PyAny>>) -> Outcome {
        run(py, &[self], dt, n, progress)
    }
}
