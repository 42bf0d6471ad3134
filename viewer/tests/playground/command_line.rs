//! The program itself, with no display.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::process::Command;
#[cfg(unix)]
use std::process::Stdio;

use shingle::Vec2;

use crate::assert_near;

fn viewer(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shingle-viewer"));
    command.args(arguments.split(' ')).current_dir(folder).env_remove("DISPLAY");
    // The user's own unsaved work is none of a test's business.
    command.env("XDG_DATA_HOME", folder).env("APPDATA", folder);
    command
}

/// Whether it succeeded, and what it wrote to standard error.
fn run(folder: &Path, arguments: &str) -> (bool, String) {
    let output = viewer(folder, arguments).output().unwrap();
    (output.status.success(), String::from_utf8(output.stderr).unwrap())
}

#[track_caller]
fn succeed(folder: &Path, arguments: &str) {
    let (succeeded, message) = run(folder, arguments);
    assert!(succeeded, "{message}");
}

#[test]
fn a_headless_run_writes_a_picture_an_animation_and_a_table() {
    let folder = tempfile::tempdir().unwrap();
    let files = "--png a.png --gif a.gif --gif-every 4 --csv a.csv";
    succeed(folder.path(), &format!("--headless --scene pile --bodies 100 --steps 10 --size 90x60 {files}"));
    let open = |name: &str| BufReader::new(File::open(folder.path().join(name)).unwrap());

    assert_eq!(png::Decoder::new(open("a.png")).read_info().unwrap().info().size(), (90, 60));
    let pictures = gif::Decoder::new(open("a.gif")).unwrap().into_iter().map(Result::unwrap);
    assert_eq!(pictures.count(), [0, 4, 8, 10].len());

    let mut world = shingle::scenes::find("pile").unwrap().scene(100).unwrap().build().unwrap();
    (0..10).for_each(|_| world.step(1.0 / 60.0).unwrap());
    let mut table = csv::Reader::from_reader(open("a.csv"));
    assert!(table.headers().unwrap().iter().take(4).eq(["id", "kind", "x", "y"]));
    let rows: Vec<_> = table.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), world.len());
    for body in world.bodies() {
        assert_eq!(rows[body.id().index()][3].parse(), Ok(body.position().y));
    }
}

#[test]
fn frames_are_exported_at_the_start_every_few_steps_and_at_the_end() {
    let folder = tempfile::tempdir().unwrap();
    let scene = "--headless --scene pile --bodies 100 --steps 10 --size 90x60";
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let steps = |text: String, key: &str, end: char| -> Vec<f64> {
        let times = text.split(key).skip(1).map(|rest| rest.split(end).next().unwrap().parse::<f64>());
        times.map(|time| (60.0 * time.unwrap()).round()).collect()
    };
    // An animation has an interval of its own.
    succeed(folder.path(), &format!("{scene} --vtk a.pvd --xyz a.xyz --export-every 4 --gif a.gif"));
    assert_eq!(steps(read("a.pvd"), "timestep=\"", '"'), [0.0, 4.0, 8.0, 10.0]);
    assert_eq!(steps(read("a.xyz"), "Time=", '\n'), [0.0, 4.0, 8.0, 10.0]);
    assert!(read("a.frames/frame_000003.vtu").contains(r#"NumberOfPoints="100""#));
    assert!(!read("a.xyz").contains("stress"));

    succeed(folder.path(), &format!("{scene} --xyz a.xyz --export-every 5 --export-stress"));
    assert_eq!(steps(read("a.xyz"), "Time=", '\n'), [0.0, 5.0, 10.0]);
    assert!(read("a.xyz").contains(":stress_yy:"));

    let before = read("a.pvd");
    assert!(!run(folder.path(), &format!("{scene} --vtk a.pvd --xyz absent/a.xyz")).0);
    assert_eq!((read("a.pvd"), folder.path().read_dir().unwrap().count()), (before, 4));
}

#[test]
fn a_snapshot_resumes_where_it_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let scene = "--headless --scene playground --bodies 300";
    succeed(folder.path(), &format!("{scene} --steps 40 --csv whole.csv"));
    succeed(folder.path(), &format!("{scene} --steps 25 --snapshot half"));
    succeed(folder.path(), "--headless half --steps 15 --csv resumed.csv");
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("whole.csv") == read("resumed.csv"));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_one_line_says_what_to_do() {
    let (succeeded, message) = run(tempfile::tempdir().unwrap().path(), "--scene empty");
    assert!(!succeeded && message.lines().count() == 1 && message.contains("--headless"), "{message}");
    assert!(message.contains("DISPLAY is not set") || message.contains("is missing"), "{message}");
}

#[test]
fn mistakes_are_named() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("typo.toml"), "version = 1\n\n[world]\ngravvity = [0, -10]\n").unwrap();
    let mistakes = [
        ("--headless --scene mixxer", "mixer"),
        ("--headless --bodies 0", "at least 1"),
        ("--headless --bodies 99999999999", "limit"),
        ("--headless --size 5x", "1280x800"),
        ("--png a.png", "--headless"),
        ("--headless --scene empty --steps 999999999999 --png absent/a.png", "absent/a.png"),
        ("--headless --scene empty --steps 999999999999 --xyz absent/a.xyz", "absent/a.xyz"),
        ("--headless --scene empty --steps 999999999999 --vtk absent/a.pvd", "absent/a.pvd"),
        ("--headless --scene empty --vtk a.vtk", "a.vtk: its name must end in .pvd"),
        ("--headless --xyz a.xyz --export-every 0", "--export-every"),
        ("--headless --export-stress", "--vtk"),
        ("--xyz a.xyz", "--headless"),
        ("--headless --csv - --series -", "only one"),
        ("--headless --csv a.csv --series ./a.csv", "twice"),
        ("--headless --frames -", "folder"),
        ("--headless --track bob", "--series"),
        ("--headless --scene car --hold up", "right"),
        ("--headless --scene car --bodies 5", "one size"),
        ("--headless absent.toml", "absent.toml"),
        ("--headless typo.toml", "typo.toml:4"),
        ("--headless typo.toml", "gravvity"),
    ];
    for (arguments, expected) in mistakes {
        let (succeeded, message) = run(folder.path(), arguments);
        assert!(!succeeded && message.contains(expected), "{arguments}: {message}");
    }
}

#[test]
fn a_cap_that_costs_accuracy_is_warned_of_once() {
    let folder = tempfile::tempdir().unwrap();
    let mut world = shingle::scenes::find("sand").unwrap().scene(400).unwrap().build().unwrap();
    for (most, warnings) in [(256, 0), (4, 1)] {
        world.set_max_substeps(most).unwrap();
        world.save_snapshot(folder.path().join("sand")).unwrap();
        let (succeeded, message) = run(folder.path(), "--headless sand --steps 90");
        assert!(succeeded && message.matches("max_substeps is").count() == warnings, "{message}");
    }
}

const PENDULUM: &str = r#"
version = 1
world = { gravity = [0, -10] }
[[body]]
name = "bob"
shape = { ball = 0.05 }
position = [0.1, -0.995]
[[body]]
name = "=gate"
kind = "fixed"
sensor = true
shape = { ball = 0.01 }
position = [0, -1]
[[joint]]
kind = "distance"
bodies = ["bob"]
at = [0, 0]
"#;

#[test]
fn a_series_has_a_row_for_each_step_with_the_bodies_and_sensors_that_are_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.toml"), PENDULUM).unwrap();
    succeed(folder.path(), "--headless a.toml --steps 119 --series a.csv --track bob,=gate");
    let mut table = csv::Reader::from_path(folder.path().join("a.csv")).unwrap();
    let header = table.headers().unwrap().clone();
    let rows: Vec<Vec<f32>> = table.deserialize().map(Result::unwrap).collect();
    let last = |name: &str| rows[118][header.iter().position(|it| it == name).unwrap()];
    assert_eq!((rows.len(), &header[0], &header[1]), (119, "time", "kinetic_energy"));
    // One period is 2π √(1 / 10), or 119 steps.
    assert!((last("time") - 119.0 / 60.0).abs() < 1e-5 && (last("x[bob]") - 0.1).abs() < 2e-3);
    assert_eq!([last("entered[=gate]"), last("inside[=gate]"), last("bodies")], [2.0, 0.0, 1.0]);

    let (succeeded, message) = run(folder.path(), "--headless a.toml --series b.csv --track bobb");
    assert!(!succeeded && message.contains("`bobb`") && message.contains(", bob"), "{message}");
}

#[test]
fn held_keys_drive_a_headless_car_and_frames_replace_older_ones() {
    let folder = tempfile::tempdir().unwrap();
    let car = "--headless --scene car --size 64x40 --frames film --gif-every 20";
    succeed(folder.path(), &format!("{car} --steps 100"));
    succeed(folder.path(), &format!("{car} --steps 60 --hold Right --snapshot end"));
    assert_eq!(folder.path().join("film").read_dir().unwrap().count(), [0, 20, 40, 60].len());
    let (world, info) = viewer::export::load(&folder.path().join("end")).unwrap();
    assert!(world.body(info.names["chassis"]).unwrap().velocity().x > 1.0);
}

#[test]
#[cfg(unix)]
fn a_dash_and_dev_stdout_write_to_standard_output_even_where_that_is_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    for (option, start) in
        [("--csv -", "id,"), ("--csv /dev/stdout", "id,"), ("--series -", "time,"), ("--xyz -", "5\n")]
    {
        std::fs::write(&log, "before\n").unwrap();
        let mut command = viewer(folder.path(), &format!("--headless --scene cradle --steps 2 {option}"));
        assert!(
            command
                .stdout(File::options().append(true).open(&log).unwrap())
                .output()
                .unwrap()
                .status
                .success()
        );
        assert!(std::fs::read_to_string(&log).unwrap().starts_with(&format!("before\n{start}")), "{option}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
#[cfg(unix)]
fn an_interrupt_or_a_reader_that_leaves_ends_the_run_and_leaves_no_file() {
    use std::io::Read;
    for (interrupts, code) in [(true, 130), (false, 141)] {
        let folder = tempfile::tempdir().unwrap();
        let files =
            "--series - --csv a.csv --gif a.gif --xyz a.xyz --vtk a.pvd --export-every 999999 --size 16x16";
        let mut command =
            viewer(folder.path(), &format!("--headless --scene cradle --steps 999999999999 {files}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut output = child.stdout.take().unwrap();
        output.read_exact(&mut [0]).unwrap();
        if interrupts {
            Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
            std::io::copy(&mut output, &mut std::io::sink()).unwrap();
        }
        drop(output);
        assert_eq!(child.wait().unwrap().code(), Some(code));
        let left: Vec<_> = folder.path().read_dir().unwrap().map(|it| it.unwrap().file_name()).collect();
        assert!(left.is_empty(), "{left:?}");
    }
}

/// A run that has started to write its rows, and cannot end until they are read.
#[cfg(target_os = "linux")]
fn start_under(launcher: &[&str], folder: &Path) -> std::process::Child {
    use std::io::Read;
    let mut child = Command::new(launcher[0])
        .args(&launcher[1..])
        .arg(env!("CARGO_BIN_EXE_shingle-viewer"))
        .args("--headless --scene cradle --steps 5000 --series - --csv a.csv".split(' '))
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    child
}

#[test]
#[cfg(target_os = "linux")]
fn a_hang_up_ends_a_run_without_a_panic_unless_it_is_under_nohup() {
    for (launcher, code, files) in [(&["nohup"][..], 0, 1), (&["env", "--default-signal=HUP"], 130, 0)] {
        let folder = tempfile::tempdir().unwrap();
        let mut child = start_under(launcher, folder.path());
        // The terminal is gone, so the last words cannot be written.
        drop(child.stderr.take());
        Command::new("sh").args(["-c", &format!("kill -HUP {}", child.id())]).status().unwrap();
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(code), "{launcher:?}");
        assert_eq!(folder.path().read_dir().unwrap().count(), files);
    }
}

#[test]
#[cfg(unix)]
fn every_format_ends_quietly_when_its_reader_has_left() {
    for format in ["xyz", "csv", "series", "gif", "png", "toml", "snapshot"] {
        let (folder, (reader, writer)) =
            (tempfile::tempdir().unwrap(), std::os::unix::net::UnixStream::pair().unwrap());
        reader.shutdown(std::net::Shutdown::Both).unwrap();
        let mut command = viewer(folder.path(), &format!("--headless --scene cradle --steps 2 --{format} -"));
        let output = command.stdout(std::os::fd::OwnedFd::from(writer)).output().unwrap();
        assert_eq!(
            (output.status.code(), &*String::from_utf8_lossy(&output.stderr)),
            (Some(141), ""),
            "{format}"
        );
    }
}

#[test]
fn xyz_on_standard_output_shares_its_place_in_a_file_with_other_writers() {
    use std::io::Write;
    let folder = tempfile::tempdir().unwrap();
    let mut log = File::create(folder.path().join("log")).unwrap();
    let mut command = viewer(folder.path(), "--headless --scene cradle --steps 0 --xyz -");
    assert!(command.stdout(log.try_clone().unwrap()).output().unwrap().status.success());
    log.write_all(b"after\n").unwrap();
    let text = std::fs::read_to_string(folder.path().join("log")).unwrap();
    assert!(text.starts_with("5\nLattice=") && text.ends_with("\nafter\n"), "{text}");
}

#[test]
#[cfg(unix)]
fn a_dangling_link_stays_a_link_to_a_file_of_the_usual_mode() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::os::unix::fs::symlink("target.csv", path("link.csv")).unwrap();
    let (succeeded, message) =
        run(folder.path(), "--headless --scene cradle --csv link.csv --series target.csv");
    assert!(!succeeded && message.contains("twice"), "{message}");
    succeed(folder.path(), "--headless --scene cradle --steps 1 --csv link.csv --series usual.csv");
    let [made, usual] = ["target.csv", "usual.csv"].map(|name| path(name).metadata().unwrap().permissions());
    assert!(path("link.csv").is_symlink() && made == usual);
}

#[test]
fn an_animation_lasts_as_long_as_its_run_at_every_interval() {
    let folder = tempfile::tempdir().unwrap();
    for every in [1, 2, 3, 4, 5, 7, 50] {
        let options =
            format!("--headless --scene cradle --steps 120 --size 16x16 --gif a.gif --gif-every {every}");
        succeed(folder.path(), &options);
        let pictures = gif::Decoder::new(File::open(folder.path().join("a.gif")).unwrap()).unwrap();
        let delays: Vec<_> = pictures.into_iter().map(|picture| picture.unwrap().delay).collect();
        let (last, run) = delays.split_last().unwrap();
        assert_eq!(run.iter().sum::<u16>(), 200, "{every}");
        assert_eq!(*last, (f32::from(every) / 0.6).round() as u16);
        // Browsers show 50 pictures a second at most.
        assert!(delays.iter().all(|&delay| delay >= 2));
        assert_eq!(run.len(), usize::from(120_u8.div_ceil(every).min(100)));
    }
}

fn read_table(path: &Path) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

const GROUPS: &str = r#"
version = 1
[[body]]
name = "hammer"
shape = { polygon = [[1, 0], [4, 0], [1, 3]] }
position = [10, 0]
angular_velocity = 2
[[crowd]]
name = "sand"
body = { shape = { ball = 0.1 } }
positions = [[0, 1], [0, 2], [0, 3]]
"#;

#[test]
fn the_members_of_a_group_are_tracked_by_their_names_in_the_scene_file() {
    let folder = tempfile::tempdir().unwrap();
    for start in ["", "\u{FEFF}", "follow = 'hammer'"] {
        std::fs::write(folder.path().join("a.toml"), format!("{start}{GROUPS}")).unwrap();
        succeed(
            folder.path(),
            "--headless a.toml --steps 1 --series a.csv --track sand[1],sand[2] --snapshot end",
        );
        let row = &read_table(&folder.path().join("a.csv"))[0];
        assert_eq!([&row["y[sand[1]]"], &row["y[sand[2]]"]], ["2", "3"]);
    }
    for (file, name, expected) in [
        ("a.toml", "sand[3]", "has 3 bodies"),
        ("a.toml", "snad[0]", "did you mean \"sand\""),
        ("a.toml", "sand", "`sand[0]`"),
        ("a.toml", "\"'\n[", "no body is named"),
        ("end", "sand[1]", "only a scene file"),
    ] {
        let (succeeded, message) =
            run(folder.path(), &format!("--headless {file} --series a.csv --track {name}"));
        assert!(!succeeded && message.contains(expected), "{name}: {message}");
    }
}

#[test]
fn tables_end_with_the_centre_whose_velocity_they_give() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("a.toml"), GROUPS).unwrap();
    succeed(folder.path(), "--headless a.toml --steps 60 --csv a.csv --series b.csv --track hammer,sand[0]");
    // The triangle spins about its centroid, which stays where it is while its origin swings round.
    for (row, name) in [(&read_table(&path("a.csv"))[0], ""), (&read_table(&path("b.csv"))[59], "[hammer]")] {
        let point = |prefix: &str| {
            Vec2::from(["x", "y"].map(|it| row[&format!("{prefix}{it}{name}")].parse().unwrap()))
        };
        assert_near(point("velocity_"), [0.0, 0.0], 1e-6);
        assert_near(point("center_"), [12.0, 1.0], 1e-4);
        assert!(point("").distance(Vec2::new(10.0, 0.0)) > 1.0);
    }
    let header = |name: &str| std::fs::read_to_string(path(name)).unwrap().lines().next().unwrap().to_owned();
    assert!(header("a.csv").ends_with("user_data,center_x,center_y"));
    let end = "force_y[sand[0]],center_x[hammer],center_y[hammer],center_x[sand[0]],center_y[sand[0]]";
    assert!(header("b.csv").ends_with(end));
}

#[test]
fn a_series_follows_a_joint() {
    let folder = tempfile::tempdir().unwrap();
    succeed(folder.path(), "--headless --scene pendulum --steps 30 --series a.csv --joints bob");
    let mut table = csv::Reader::from_path(folder.path().join("a.csv")).unwrap();
    let last: HashMap<String, f32> = table.deserialize().last().unwrap().unwrap();
    // After a quarter of its period, the bob is at its lowest.
    let speed = (2.0 * 9.81 * (1.0 - 10_f32.to_radians().cos())).sqrt();
    for (name, expected) in
        [("angle", 0.0), ("length", 1.0), ("speed", -speed), ("force", 9.81 + speed * speed)]
    {
        let found = last[&format!("joint_{name}[bob]")];
        assert!((found - expected).abs() < 0.005 * expected.max(1.0), "{name}: {found}");
    }
    let (succeeded, message) = run(folder.path(), "--headless --scene car --series b.csv --joints chassis");
    assert!(!succeeded && message.contains("several joints"), "{message}");
}
