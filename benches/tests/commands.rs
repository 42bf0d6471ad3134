//! Every command runs at a small size, and bad input gets a message.

use std::process::{Command, Output};

use serde_json::Value;

fn benches(arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_benches"));
    command.current_dir(env!("CARGO_TARGET_TMPDIR")).args(arguments.split(' ')).output().unwrap()
}

fn printed(arguments: &str) -> String {
    let output = benches(arguments);
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn written(name: &str) -> String {
    std::fs::read_to_string(format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"))).unwrap()
}

#[test]
fn a_race_covers_each_scene_and_size_and_can_be_charted() {
    printed("race --scene gas,net --bodies 100,400 --steps 15 --queries 50 --json race.json");
    let races: Vec<Value> = serde_json::from_str(&written("race.json")).unwrap();
    let heats: Vec<String> =
        races.iter().map(|race| format!("{} {}", race["scene"], race["bodies"])).collect();
    assert_eq!(heats, [r#""gas" 100"#, r#""gas" 400"#, r#""net" 100"#, r#""net" 400"#]);
    let entries: Vec<&Value> = races.iter().flat_map(|race| race["entries"].as_array().unwrap()).collect();
    for quality in entries.iter().map(|entry| &entry["quality"]) {
        assert!((0.8..1.01).contains(&quality["energy"].as_f64().unwrap()), "{quality}");
        assert_eq!(quality["escaped"], 0);
    }

    printed("chart race.json --svg race.svg");
    assert_eq!(written("race.svg").matches(" ms").count(), entries.len());
}

#[test]
fn the_variants_of_the_pile_keep_their_balls() {
    let scenes = "square,tall,sizes,materials,bouncy,clusters";
    let report = printed(&format!("race --scene {scenes} --bodies 1,900 --steps 1 --engines shingle"));
    assert_eq!(report.matches(", 0 escaped").count(), 12, "{report}");
}

#[test]
fn the_hash_follows_the_steps_and_not_the_threads() {
    let hash = |options: &str| printed(&format!("hash --bodies 3000 {options}"));
    let reference = hash("--steps 20 --threads 1");
    assert_eq!(hash("--steps 20 --threads 3"), reference);
    assert_ne!(hash("--steps 21 --threads 1"), reference);
}

#[test]
fn the_other_commands_report() {
    for (arguments, phrase, times) in [
        ("costs --bodies 200", "the time of", 41),
        ("argon --bodies 200 --evaluations 8 --rounds 1 --threads 1", "| Shingle | 8 |", 1),
        ("race --scene hinges,ragdolls,tumbler --bodies 100 --steps 20 --engines shingle", "widest gap", 3),
        ("race --scene pyramids,junkyard,washer --bodies 100 --engines shingle", ", 0 escaped", 3),
        ("fountain --bodies 500 --steps 2 --engines shingle", ", 0 escaped", 1),
        ("walker --worlds 3 --steps 10 --engines shingle", "resets a world", 1),
        ("span --scene mixer --bodies 3000 --steps 2", "on 16 threads", 1),
        ("accuracy --bodies 300 --engines shingle", "its own", 7),
        ("scaling --scene gas,galaxy --bodies 100 --steps 2", "1000 bodies cost", 2),
        ("speedup --scene gas --bodies 100 --steps 2 --threads 2", "on 2 threads", 1),
        ("substeps --scene pile --bodies 100 --steps 2", " substeps: ", 4),
        ("stages --scene gas,mixed --bodies 100 --steps 2", "solver ", 2),
        ("stages --scene hot --bodies 400 --steps 2", "slices: travel", 1),
        ("dam-break --bodies 600 --frames 3", "Shingle      1/60 s", 1),
        ("dam-break --bodies 600 --frames 3 --compression 0.04", "Shingle      1/60 s", 1),
        #[cfg(target_os = "linux")]
        ("memory --scene gas --bodies 500,1000 --engines shingle", "bytes a body", 2),
    ] {
        let report = printed(arguments);
        assert_eq!(report.matches(phrase).count(), times, "{report}");
    }
}

#[test]
fn each_validation_gives_figures_and_a_plot() {
    let report = printed("validate --quick --plots plots");
    let rows: Vec<Vec<&str>> = report.lines().skip(2).map(|line| line.split(" | ").collect()).collect();
    for name in ["beverloo", "drain", "janssen", "collapse", "hard-discs", "maxwell", "dam-break"] {
        assert!(written(&format!("plots/{name}.svg")).contains("<circle"));
        assert!(rows.iter().any(|row| row[0] == format!("| `{name}`")), "{report}");
    }
    // Runs this small are rough, but a slip in a unit or a formula is rougher.
    for row in &rows {
        let [found, published] = [row[2], row[3]].map(|cell| cell.parse::<f64>().unwrap());
        assert!((0.4..2.5).contains(&(found / published)), "{row:?}");
    }
    let alone = printed("validate maxwell --quick --plots plots --threads 1");
    assert!(alone.lines().count() == 5 && alone.lines().all(|line| report.contains(line)), "{alone}");
}

#[test]
fn a_build_takes_turns_with_another() {
    let program = env!("CARGO_BIN_EXE_benches");
    let output =
        Command::new(program).args(["compare", "--bodies", "100", "--with", program]).output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert_eq!(report.matches("the other build takes").count(), 3, "{report}");
}

#[test]
fn a_race_can_take_its_times_from_another_build() {
    let program = env!("CARGO_BIN_EXE_benches");
    for command in ["race --scene pile,ragdolls --steps 15", "fountain --steps 10", "accuracy hot"] {
        let run = |other: &str| {
            let arguments = command.split(' ').chain(["--bodies", "100", "--engines", "shingle"]);
            Command::new(program).args(arguments).args(["--shingle", other]).output().unwrap()
        };
        let (twinned, absent) = (run(program), run("./absent"));
        assert!(
            twinned.status.success() && String::from_utf8_lossy(&twinned.stdout).contains("1.00×"),
            "{twinned:?}"
        );
        assert!(String::from_utf8_lossy(&absent.stderr).contains("cannot run ./absent"), "{absent:?}");
    }
}

#[test]
fn bad_input_is_named() {
    for (arguments, phrase) in [
        ("race --scene gass", "choose from"),
        ("race --bodies 0", "--bodies"),
        ("race --bodies 99999999999", "bodies"),
        ("race --threads 0", "--threads"),
        ("race --scene galaxy --bodies 10 --engines box2d", "Box2D is left out"),
        ("compare --with ./absent", "cannot run ./absent"),
        ("validate hooke", "beverloo"),
        ("validate --quick", "--plots"),
        ("chart absent.json --svg absent.svg", "absent.json"),
    ] {
        let output = benches(arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains(phrase), "{arguments}: {message}");
    }
}
