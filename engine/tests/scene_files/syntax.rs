//! TOML in all its spellings and lengths, against the `toml` crate's own reading of it.

use shingle::World;

use super::{EVERYTHING, refusal};

const SPELLINGS: &str = r#"version = 0x1
"title" = """a\
   b\u00e9"""
template.ice.friction = 0.0
[template.'wet wood'.shape]
rect = [ 1_0e-1, # wide
   +2, ]
[template.'wet wood']
density = 2
[[body]]
like = "wet wood"
kind = { dynamic = {} }
[world]
walls.friction = 0.5
bounds = [[-9, -9], [9, 9]]
[world.mutual_gravity]
constant = 1e-3
[body.shape]
angle = 1
[[body.shape.compound]]
regular = { sides = 0b101,
   radius = 1, }
[[body.shape.compound]]
capsule.length = 1
capsule . 'radius' = 0.25
[[body]]
shape = { ball = 1, filter.mask = 0o17, filter.layers = 4294967295 }
position = [3, 4]
user_data = 9223372036854775807
"#;

/// The scene as the engine would save it, if it loads.
fn loaded(text: &str) -> Option<String> {
    World::from_scene_toml(text).ok().map(|(world, info)| world.to_scene_toml(&info).unwrap())
}

/// Written again by the `toml` crate, a text has the same meaning in the plainest spelling.
#[track_caller]
fn assert_agrees(text: &str) -> bool {
    let plain = text.parse::<toml::Table>().ok().and_then(|table| loaded(&table.to_string()));
    assert_eq!(loaded(text), plain, "{text}");
    plain.is_some()
}

#[test]
fn every_spelling_means_what_toml_says() {
    assert!(assert_agrees(SPELLINGS) && assert_agrees(EVERYTHING));
}

#[test]
fn shuffled_and_damaged_text_is_taken_or_refused_as_toml_says() {
    let (mut random, mut taken) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let mut lines: Vec<String> = SPELLINGS.lines().map(str::to_owned).collect();
        let [from, to] = [(); 2].map(|()| random.usize(1..lines.len()));
        let place = random.usize(..lines[from].len());
        match random.u8(..5) {
            0 => lines.swap(from, to),
            1 => lines.insert(to, lines[from].clone()),
            2 => drop(lines.remove(from)),
            3 => drop(lines[from].remove(place)),
            _ => lines[from]
                .insert(place, random.choice("[]{},.=#'\"\\\n\r\0 1".chars().collect::<Vec<_>>()).unwrap()),
        }
        taken += usize::from(assert_agrees(&lines.join("\n")));
    }
    assert!((300..2700).contains(&taken), "{taken}");
}

#[test]
fn a_table_is_defined_once() {
    for lines in [
        "[world]\n[world]",
        "world.substeps = 1\n[world]",
        "world = {}\n[world.walls]",
        "world = {}\nworld.substeps = 1",
        "[world.walls]\n[world]\nwalls.friction = 1",
        "body = []\n[[body]]",
        "[[body]]\n[body]",
    ] {
        let error = refusal(lines);
        assert!(
            error.message.contains("duplicate") && error.line == Some(1 + lines.lines().count()),
            "{error}"
        );
    }
    let templates: String = (0..200).map(|number| format!("[template.t{number}]\n")).collect();
    assert_eq!(refusal(&format!("{templates}[template.t150]")).line, Some(202));
}

/// Long text is parsed in batches, which may end at any depth. The padding moves those ends along.
#[test]
fn a_long_value_is_read_whole_and_keeps_its_lines() {
    let shape = "{ compound = [{ ball = 1, position = [0, 1] }], angle = 0 }";
    let body = |x| format!("{{ shape = {shape}, position = [{x}, 0] }},\n");
    let bodies: String = (0..300).map(body).collect();
    for padding in 0..20 {
        let lines = format!(
            "template = {{{}}}\nbody = [\n{bodies}",
            (0..padding).map(|it| format!("t{it}={{}},")).collect::<String>()
        );
        assert!(assert_agrees(&format!("version = 1\n{lines}]")));
        for (end, line) in [("", 303), (",]", 304), ("{ shape.ball = -1 }]", 304), ("\n# \0\n]", 305)] {
            assert_eq!(refusal(&format!("{lines}{end}")).line, Some(line), "{end}");
        }
    }
}

#[test]
fn a_mistake_is_found_wherever_a_batch_ends() {
    for length in 2030..2060 {
        let list = format!("[[crowd]]\nangles = [{}", "1,".repeat(length));
        for (end, words) in [(",1]", "extra comma"), ("", "unclosed array"), ("]]", "unexpected")] {
            let error = refusal(&format!("{list}{end}"));
            assert!(error.line == Some(3) && error.message.contains(words), "{error}");
        }
    }
}

#[test]
fn long_runs_of_blanks_are_read_and_those_of_anything_else_refused() {
    let blanks = " # nothing\r\n\n".repeat(10_000);
    assert!(assert_agrees(&format!("{blanks}version = 1\nview = [{blanks}[0, 0]{blanks}, [1, 1]]")));
    for noise in [",", "=", "1 ", "1.", "a.", "]", "[}", "{", "{a=", "'' ", "\r", "1979-05-27 "] {
        for start in ["", "[", "view = ", "view = [", "world = {"] {
            assert_eq!(refusal(&format!("{start}{}", noise.repeat(10_000))).line, Some(2), "{start}{noise}");
        }
    }
}
