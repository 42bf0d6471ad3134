//! Exported frames, read back by parsers that share nothing with the writers. `.ci/read-exports` tries
//! other people's.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use bytemuck::{Pod, pod_collect_to_vec};
use shingle::export::{ExportError, Frame, Trajectory};
use shingle::{Body, Bounds, Settings, Shape, World};

const DT: f32 = 1.0 / 60.0;

type Start = fn(&Path) -> Result<Trajectory, ExportError>;
const FORMATS: [(&str, Start); 2] =
    [("run.pvd", |path| Trajectory::vtk(path)), ("run.xyz", |path| Trajectory::xyz(path))];

fn ball() -> Body {
    Body::dynamic(Shape::ball(0.5))
}

/// Balls that have landed, in rows that are no longer in the order of their handles.
fn pile() -> World {
    let tank = Bounds::new([-3.0, 0.0], [3.0, 20.0]).wrapping(true, false);
    let mut world = World::new(Settings::default().gravity([0.0, -10.0]).bounds(tank)).unwrap();
    let place = |index: u64| [(index * 7 % 5) as f32 * 1.1 - 2.2, 0.6 + (index * 11 % 30) as f32 * 0.55];
    world
        .spawn_all(
            (0..30).map(|index| ball().position(place(index)).user_data(index).species(index as u8 % 3)),
        )
        .unwrap();
    (0..150).for_each(|_| world.step(DT).unwrap());
    assert!(!world.columns().id.is_sorted());
    world
}

/// Writes the frames in both formats.
fn export(folder: &Path, frames: &[Frame]) {
    for (name, start) in FORMATS {
        let mut trajectory = start(&folder.join(name)).unwrap();
        frames.iter().for_each(|frame| trajectory.record(frame).unwrap());
        trajectory.finish().unwrap();
    }
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split(end).next().unwrap()
}

fn vtk_array<T: Pod>(folder: &Path, frame: usize, name: &str) -> Vec<T> {
    let text = fs::read_to_string(folder.join(format!("run.frames/frame_{frame:06}.vtu"))).unwrap();
    let element = between(&text, &format!("Name=\"{name}\""), "</DataArray>");
    let bytes = BASE64_STANDARD.decode(element.split_once('>').unwrap().1).unwrap();
    assert_eq!(pod_collect_to_vec::<u8, u64>(&bytes[..8]), [bytes.len() as u64 - 8]);
    pod_collect_to_vec(&bytes[8..])
}

struct XyzFrame {
    keys: String,
    words: BTreeMap<String, Vec<String>>,
}

impl XyzFrame {
    fn all(folder: &Path) -> Vec<Self> {
        let text = fs::read_to_string(folder.join("run.xyz")).unwrap();
        let (mut lines, mut frames) = (text.lines(), Vec::new());
        while let Some(count) = lines.next() {
            let (keys, mut words) = (lines.next().unwrap(), BTreeMap::<_, Vec<_>>::new());
            let properties: Vec<_> = between(keys, "Properties=", " ").split(':').collect();
            for _ in 0..count.parse().unwrap() {
                let mut line = lines.next().unwrap().split(' ').map(str::to_owned);
                for property in properties.chunks(3) {
                    let width = property[2].parse().unwrap();
                    words.entry(property[0].to_owned()).or_default().extend(line.by_ref().take(width));
                }
                assert_eq!(line.next(), None);
            }
            frames.push(Self { keys: keys.to_owned(), words });
        }
        frames
    }

    fn column<T: std::str::FromStr<Err: std::fmt::Debug>>(&self, name: &str) -> Vec<T> {
        self.words[name].iter().map(|word| word.parse().unwrap()).collect()
    }
}

/// Every file below a folder, with its bytes.
fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
        if path.is_dir() {
            found
                .extend(contents(&path).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
        }
        found.insert(name, fs::read(path).unwrap_or_default());
    }
    found
}

#[test]
fn every_column_is_the_worlds_in_the_order_of_handles() {
    let (folder, world) = (tempfile::tempdir().unwrap(), pile());
    let frame = Frame::with_stress_of(&world).with_column("double", |id| 2.0 * id.index() as f32).unwrap();
    export(folder.path(), &[frame]);
    let (folder, xyz) = (folder.path(), XyzFrame::all(folder.path()).remove(0));

    let (columns, stresses) = (world.columns(), world.stresses());
    let mut rows: Vec<usize> = (0..columns.len()).collect();
    rows.sort_by_key(|&row| columns.id[row].index());
    let sorted = |column: &[f32]| rows.iter().map(|&row| column[row]).collect::<Vec<_>>();
    let vectors = |x: &[f32], y: &[f32]| rows.iter().flat_map(|&row| [x[row], y[row], 0.0]).collect();
    let bodies = || rows.iter().map(|&row| world.body(columns.id[row]).unwrap());
    assert!(stresses.yy.iter().any(|&stress| stress > 1.0));
    for (in_vtk, in_xyz, expected) in [
        ("position", "pos", vectors(columns.x, columns.y)),
        ("velocity", "velo", vectors(columns.velocity_x, columns.velocity_y)),
        ("radius", "radius", sorted(columns.radius)),
        ("angle", "angle", sorted(columns.angle)),
        ("angular_velocity", "angular_velocity", sorted(columns.angular_velocity)),
        ("mass", "mass", bodies().map(|body| body.mass()).collect()),
        ("stress_xx", "stress_xx", sorted(&stresses.xx)),
        ("stress_yy", "stress_yy", sorted(&stresses.yy)),
        ("stress_xy", "stress_xy", sorted(&stresses.xy)),
        ("double", "double", bodies().map(|body| 2.0 * body.id().index() as f32).collect()),
    ] {
        assert_eq!(vtk_array::<f32>(folder, 0, in_vtk), expected, "{in_vtk}");
        assert_eq!(xyz.column::<f32>(in_xyz), expected, "{in_xyz}");
    }
    let ids: Vec<u32> = bodies().map(|body| body.id().index() as u32).collect();
    for (name, expected) in
        [("id", ids), ("contacts", rows.iter().map(|&row| stresses.contacts[row]).collect())]
    {
        assert_eq!(vtk_array::<u32>(folder, 0, name), expected);
        assert_eq!(xyz.column::<u32>(name), expected);
    }
    assert_eq!(vtk_array::<u32>(folder, 0, "species"), [0, 1, 2].repeat(10));
    assert_eq!(xyz.column::<u32>("type"), [0, 1, 2].repeat(10));
    assert_eq!(vtk_array::<u64>(folder, 0, "user_data"), Vec::from_iter(0..30));
    assert_eq!(vtk_array::<f64>(folder, 0, "TimeValue"), [world.time()]);
    assert!(
        xyz.keys.starts_with(r#"Lattice="6.0 0 0 0 20.0 0 0 0 1" Origin="-3.0 0.0 -0.5""#),
        "{}",
        xyz.keys
    );
    assert!(xyz.keys.ends_with(&format!(r#"pbc="T F F" Time={}"#, world.time())), "{}", xyz.keys);
}

#[test]
fn awkward_numbers_an_empty_frame_and_a_reused_index_come_back() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), World::new(Settings::default()).unwrap());
    let first = world.spawn(ball().position([-123.5, 1e-40]).user_data(u64::MAX - 1)).unwrap();
    let mut frames = vec![Frame::of(&world)];
    world.remove(first).unwrap();
    world.step(DT).unwrap();
    frames.push(Frame::with_stress_of(&world));
    world.step(DT).unwrap();
    let second = world.spawn(ball()).unwrap();
    frames.push(Frame::of(&world));
    export(folder.path(), &frames);
    let (folder, xyz) = (folder.path(), XyzFrame::all(folder.path()));

    assert_eq!(vtk_array::<f32>(folder, 0, "position"), [-123.5, 1e-40, 0.0]);
    assert_eq!(xyz[0].words["pos"], ["-123.5", "1e-40", "0"]);
    assert_eq!(vtk_array::<u64>(folder, 0, "user_data"), [u64::MAX - 1]);
    assert_eq!(["user_data", "user_data_high"].map(|name| xyz[0].column::<i32>(name)), [[-2], [-1]]);
    assert!(vtk_array::<f32>(folder, 1, "position").is_empty() && xyz[1].words.is_empty());
    for (frame, id) in [(0, first), (2, second)] {
        let [index, generation] = ["id", "generation"].map(|name| xyz[frame].column::<u64>(name)[0]);
        assert_eq!(generation << 32 | index, id.to_bits());
    }
}

#[test]
fn old_files_stay_until_the_end_and_then_only_frames_go() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), pile());
    let folder = folder.path();
    let frames = [(); 3].map(|()| world.step(DT).map(|()| Frame::of(&world)).unwrap());
    export(folder, &frames);
    for name in ["notes.txt", "frame_1.vtu"] {
        fs::write(folder.join("run.frames").join(name), "mine").unwrap();
    }
    let before = contents(folder);
    for (name, start) in FORMATS {
        start(&folder.join(name)).unwrap().record(&frames[2]).unwrap();
    }
    assert!(contents(folder) == before);

    export(folder, &frames[2..]);
    let after = contents(folder);
    assert!(after.keys().eq([
        "run.frames",
        "run.frames/frame_000000.vtu",
        "run.frames/frame_1.vtu",
        "run.frames/notes.txt",
        "run.pvd",
        "run.xyz"
    ]));
    assert!(after["run.frames/frame_000000.vtu"] == before["run.frames/frame_000002.vtu"]);
    assert_eq!(XyzFrame::all(folder).len(), 1);
}

#[test]
fn a_series_that_cannot_be_put_in_place_brings_the_old_frames_back() {
    let (folder, world) = (tempfile::tempdir().unwrap(), pile());
    let (folder, path) = (folder.path(), folder.path().join("run.pvd"));
    export(folder, &[Frame::of(&world)]);
    let before = contents(&folder.join("run.frames"));
    let mut trajectory = Trajectory::vtk(&path).unwrap();
    trajectory.record(&Frame::with_stress_of(&world)).unwrap();
    fs::remove_file(&path).and_then(|()| fs::create_dir(&path)).unwrap();
    assert!(trajectory.finish().unwrap_err().to_string().contains("run.pvd"));
    assert!(contents(&folder.join("run.frames")) == before);
}

#[test]
fn after_a_failed_write_nothing_is_put_in_place() {
    let (folder, world) = (tempfile::tempdir().unwrap(), pile());
    let mut trajectory = Trajectory::vtk(folder.path().join("run.pvd")).unwrap();
    let mut paths = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
    fs::remove_dir_all(paths.find(|path| path.is_dir()).unwrap()).unwrap();
    assert!(trajectory.record(&Frame::of(&world)).unwrap_err().to_string().contains("run.pvd"));
    assert!(trajectory.finish().is_err() && contents(folder.path()).is_empty());
}

#[test]
#[cfg(unix)]
fn a_name_stays_text_and_a_link_stays_a_link() {
    let (folder, world) = (tempfile::tempdir().unwrap(), pile());
    let (folder, name) = (folder.path(), r#"é "a" <b> & c"#);
    fs::create_dir(folder.join("disk")).unwrap();
    std::os::unix::fs::symlink("disk", folder.join(format!("{name}.frames"))).unwrap();
    let mut trajectory = Trajectory::vtk(folder.join(format!("{name}.pvd"))).unwrap();
    trajectory.record(&Frame::of(&world)).unwrap();
    trajectory.finish().unwrap();
    let index = fs::read_to_string(folder.join(format!("{name}.pvd"))).unwrap();
    assert_eq!(between(&index, "file=\"", "\""), "é &quot;a&quot; &lt;b&gt; &amp; c.frames/frame_000000.vtu");
    assert!(folder.join("disk/frame_000000.vtu").is_file());
}

#[cfg(unix)]
fn mode(path: &Path) -> u32 {
    std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o7777
}

#[test]
#[cfg(unix)]
fn a_dangling_link_gets_a_target_of_the_usual_mode_and_a_loop_is_refused() {
    use std::os::unix::fs::symlink;
    let (folder, world) = (tempfile::tempdir().unwrap(), pile());
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("disk")).unwrap();
    fs::write(path("usual"), "").unwrap();
    let names = ["run.pvd", "run.xyz", "run.toml", "run.snapshot", "run.frames"];
    for name in names {
        symlink(format!("disk/link-{name}"), path(name)).unwrap();
        symlink(name, path(&format!("disk/link-{name}"))).unwrap();
    }
    export(folder.path(), &[Frame::of(&world)]);
    world.save_scene(path("run.toml"), &Default::default()).unwrap();
    world.save_snapshot(path("run.snapshot")).unwrap();
    for name in names {
        let usual = if name == "run.frames" { "disk" } else { "usual" };
        assert!(path(name).is_symlink(), "{name}");
        assert_eq!(mode(&path("disk").join(name)), mode(&path(usual)), "{name}");
    }

    symlink("loop", path("loop")).unwrap();
    assert!(world.save_snapshot(path("loop")).is_err() && path("loop").is_symlink());
}

#[test]
#[cfg(unix)]
fn a_private_folder_of_frames_stays_private_while_it_is_written_and_after() {
    use std::os::unix::fs::PermissionsExt;
    let (folder, world) = (tempfile::tempdir().unwrap(), pile());
    let (folder, frames) = (folder.path(), folder.path().join("run.frames"));
    export(folder, &[Frame::of(&world)]);
    for wanted in [0o700, 0o750] {
        fs::set_permissions(&frames, PermissionsExt::from_mode(wanted)).unwrap();
        let mut trajectory = Trajectory::vtk(folder.join("run.pvd")).unwrap();
        trajectory.record(&Frame::of(&world)).unwrap();
        let unfinished = contents(folder).into_keys().rfind(|name| name.ends_with(".vtu")).unwrap();
        assert!(unfinished.starts_with("unfinished-frames-"), "{unfinished}");
        assert_eq!(mode(folder.join(unfinished).parent().unwrap()), wanted);
        trajectory.finish().unwrap();
        assert_eq!(mode(&frames), wanted);
    }
}

#[test]
fn mistakes_are_named_and_change_nothing() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), pile());
    let path = |name: &str| folder.path().join(name);
    fs::write(path("taken.frames"), "mine").unwrap();
    fs::write(path("locked.xyz"), "mine").unwrap();
    let mut permissions = path("locked.xyz").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path("locked.xyz"), permissions).unwrap();
    let before = contents(folder.path());
    for (result, phrase) in [
        (Trajectory::vtk(path("absent/run.pvd")), "run.pvd"),
        (Trajectory::xyz(path("absent/run.xyz")), "run.xyz"),
        (Trajectory::vtk(path("run.vtk")), "run.vtk: its name must end in .pvd"),
        (Trajectory::vtk(path("a\nb.pvd")), "control characters"),
        (Trajectory::vtk(path("taken.pvd")), "taken.frames is not a writable folder"),
        (Trajectory::xyz(path("locked.xyz")), "locked.xyz"),
        (Trajectory::xyz(folder.path()), "cannot write"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(phrase), "{message}");
    }
    assert!(contents(folder.path()) == before);

    for name in ["", "Mass", "pos", "velo", "position", "a b", "a:R:1", "\"/>", "é"] {
        let error = Frame::of(&world).with_column(name, |_| 0.0).unwrap_err();
        assert!(matches!(&error, ExportError::ColumnName(refused) if refused == name), "{error}");
    }

    let mut trajectory = Trajectory::vtk(path("run.pvd")).unwrap();
    trajectory.record(&Frame::of(&world)).unwrap();
    assert!(matches!(trajectory.record(&Frame::of(&world)), Err(ExportError::OutOfOrder { .. })));
    world.step(DT).unwrap();
    trajectory.record(&Frame::of(&world)).unwrap();
    trajectory.finish().unwrap();
    assert_eq!(fs::read_to_string(path("run.pvd")).unwrap().matches("<DataSet").count(), 2);
}
