//! Pictures with no window, by the playground's rasteriser.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use clap::ValueEnum;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use shingle::{JointRef, Vec2};
use viewer::export::{Film, Output, write_png};
use viewer::{Canvas, Lens, Rect, Renderer, view_of};

use crate::arrays::{self, array};
use crate::error::{Failure, Object, Outcome};
use crate::values::{Keywords, choice};
use crate::world::World;

const SIDES: std::ops::RangeInclusive<i64> = 16..=8192;
const USUAL_SIZE: [i64; 2] = [640, 400];

/// Browsers show no more pictures than this in a second.
const MAX_FPS: f64 = 50.0;

/// The room that the usual view leaves around what is in a world, as a share of that.
const MARGIN: f32 = 0.15;

/// The bounds of a world, or else all that is in it, with room to move and to swing about its pins.
fn usual_view(world: &shingle::World) -> Rect {
    let view = view_of(world);
    if world.bounds().is_some() {
        return view;
    }
    let swing = |joint: JointRef| {
        let ((first, None), [_, pin]) = (joint.bodies(), joint.anchors()) else { return None };
        let body = world.body(first).ok()?;
        Some(Rect::around(pin, pin.distance(body.center_of_mass()) + body.radius()))
    };
    let all = Rect::holding(world.joints().filter_map(swing).chain([view]).flat_map(Rect::corners));
    all.map_or(view, |all| all.grown(MARGIN * all.size().max_element()))
}

/// What a word means on the playground's command line.
fn word<T: ValueEnum>(name: &str, word: &str) -> Outcome<T> {
    let named = |option: &T| Some((option.to_possible_value()?.get_name().to_owned(), option.clone()));
    choice(name, word, T::value_variants().iter().filter_map(named))
}

/// Takes pictures of a world, of a `size` in pixels. Its y points up.
///
/// The `view` is a low and a high corner. By default it is the scene's, or holds all that is in the world now.
/// The `colouring` is by `"body"`, `"speed"`, `"pressure"` or `"stress"`. The `overlays` are any of `"grid"`, `"cells"`,
/// `"contacts"`, `"sleepers"`, `"trails"`, `"velocity"` and `"force"`.
#[pyclass(frozen, module = "shingle")]
pub struct Camera {
    world: Py<World>,
    size: [usize; 2],
    /// It is only locked inside the world's lock.
    renderer: Mutex<Renderer>,
}

impl Camera {
    /// Lends a picture of the world as it is now.
    fn shoot<T: Send>(&self, py: Python, work: impl FnOnce(&Canvas) -> Outcome<T> + Send) -> Outcome<T> {
        self.world.get().work(py, self.size[0] * self.size[1], |state| {
            let mut renderer = self.renderer.lock().unwrap_or_else(PoisonError::into_inner);
            work(renderer.render(&state.world))
        })
    }
}

#[pymethods]
impl Camera {
    #[new]
    #[pyo3(signature = (world, *, size=None, view=None, colouring="body", overlays=None))]
    fn new(
        world: &Bound<World>,
        size: Option<[i64; 2]>,
        view: Option<[[f32; 2]; 2]>,
        colouring: &str,
        overlays: Option<&Bound<PyAny>>,
    ) -> Outcome<Self> {
        let size = size.unwrap_or(USUAL_SIZE);
        if !size.iter().all(|side| SIDES.contains(side)) {
            let (least, most) = (SIDES.start(), SIDES.end());
            return Err(Failure::value(format!(
                "each side of the size must be from {least} to {most}, but it is {size:?}"
            )));
        }
        let view = view.map(|corners| corners.map(Vec2::from));
        if let Some([low, high]) = view
            .filter(|&[low, high]| !(high - low).to_array().iter().all(|side| (1e-9..1e12).contains(side)))
        {
            return Err(Failure::value(format!(
                "view must be a low and a high corner, but is {low}, {high}"
            )));
        }
        let mut lens = Lens { colouring: word("colouring", colouring)?, ..Lens::default() };
        let overlay = |name: Bound<PyAny>| word::<viewer::Overlay>("each overlay", name.extract()?);
        for overlay in overlays.map_or(Ok(Vec::new()), |names| arrays::list("overlays", names, overlay))? {
            lens.overlays[overlay as usize] = true;
        }
        let size = size.map(|side| side as usize);
        let renderer = world.get().with_state(world.py(), |state| {
            let view = view.or(state.info.view).map_or_else(|| usual_view(&state.world), Rect::from);
            Ok(Renderer::new(&state.world, size, view, lens))
        })?;
        Ok(Self { world: world.clone().unbind(), size, renderer: Mutex::new(renderer) })
    }

    /// The world as it is now, as bytes of `[height, width, 3]`: in a new array, or in `out`.
    #[pyo3(signature = (*, out=None))]
    fn rgb<'py>(&self, py: Python<'py>, out: Option<Bound<'py, PyAny>>) -> Object<'py> {
        let pixels = self.shoot(py, |canvas| Ok(canvas.to_rgb()))?;
        arrays::deliver(array(py, pixels, &[self.size[1], self.size[0], 3])?, out)
    }

    /// The same as the contents of a PNG file.
    fn png<'py>(&self, py: Python<'py>) -> Outcome<Bound<'py, PyBytes>> {
        let mut bytes = Vec::new();
        self.shoot(py, |canvas| Ok(write_png(canvas, &mut bytes)?))?;
        Ok(PyBytes::new(py, &bytes))
    }

    /// Writes that file.
    fn save(&self, py: Python, path: PathBuf) -> Outcome {
        choice("the name's ending", &path.extension().unwrap_or_default().to_string_lossy(), [("png", ())])?;
        self.shoot(py, |canvas| Ok(Output::create(&path)?.finish(|file| write_png(canvas, file))?))
    }

    fn _repr_png_<'py>(&self, py: Python<'py>) -> Outcome<Bound<'py, PyBytes>> {
        self.png(py)
    }

    fn __repr__(&self) -> String {
        format!("<Camera size=({}, {})>", self.size[0], self.size[1])
    }
}

/// An animation of what a camera sees, which shows `fps` pictures in a second. Use it in a `with`, or `close` it.
/// Until then, an old file stays as it was.
#[pyclass(module = "shingle")]
pub struct Gif {
    path: PathBuf,
    camera: Py<Camera>,
    film: Mutex<Option<Film>>,
    fps: f64,
    pictures: u32,
}

#[pymethods]
impl Gif {
    #[new]
    #[pyo3(signature = (path, camera, *, fps=20.0))]
    fn new(path: PathBuf, camera: Py<Camera>, fps: f64) -> Outcome<Self> {
        if !(0.01..=MAX_FPS).contains(&fps) {
            return Err(Failure::value(format!("fps must be from 0.01 to {MAX_FPS}, but is {fps}")));
        }
        Ok(Self { film: Some(Film::gif(&path, camera.get().size)?).into(), path, camera, fps, pictures: 0 })
    }

    /// Adds a picture of the world as it is now.
    fn add(&mut self, py: Python) -> Outcome {
        let film = self.film.get_mut().unwrap_or_else(PoisonError::into_inner);
        let film = film.as_mut().ok_or_else(|| Failure::value("the GIF is closed"))?;
        let time = f64::from(self.pictures) / self.fps;
        self.camera.get().shoot(py, |canvas| Ok(film.add(canvas, time)?))?;
        self.pictures += 1;
        Ok(())
    }

    /// Puts the file in place of any old one. With no picture, it writes none.
    fn close(&mut self) -> Outcome {
        let film = self.film.get_mut().unwrap_or_else(PoisonError::into_inner).take();
        Ok(film.filter(|_| self.pictures > 0).map_or(Ok(()), |film| film.finish(self.fps.recip()))?)
    }

    fn __enter__(this: Py<Self>) -> Py<Self> {
        this
    }

    /// A run that was interrupted keeps the pictures that it has.
    #[pyo3(signature = (*_exception))]
    fn __exit__(&mut self, _exception: &Bound<PyAny>) -> Outcome {
        self.close()
    }

    fn __repr__(&self) -> String {
        format!("<Gif {:?}>", self.path)
    }
}

#[pymethods]
impl World {
    /// One picture, as bytes of `[height, width, 3]`. The keywords are those of `Camera`, which is faster for many.
    #[pyo3(signature = (**options))]
    fn render<'py>(this: &Bound<'py, Self>, options: Option<&Keywords<'py>>) -> PyResult<Bound<'py, PyAny>> {
        this.py().get_type::<Camera>().call((this,), options)?.call_method0("rgb")
    }

    fn _repr_png_<'py>(this: &Bound<'py, Self>) -> Outcome<Bound<'py, PyBytes>> {
        Camera::new(this, None, None, "body", None)?.png(this.py())
    }
}
