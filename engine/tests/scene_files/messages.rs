//! What a message adds to its place: a guess, a short quote, or a warning.

use shingle::World;

use super::refusal;

const BALL: &str = "[[body]]\nname = 'wheel'\nshape = { ball = 1 }\n";

#[track_caller]
fn assert_says(lines: &str, words: &str) {
    let error = refusal(lines);
    assert!(error.message.contains(words), "{error}");
}

fn warnings(lines: &str) -> Vec<String> {
    World::from_scene_toml(&format!("version = 1\n{lines}")).unwrap().1.warnings
}

#[test]
fn a_wrong_key_or_word_leads_to_the_right_one() {
    for (line, words) in [
        ("fricton = 1", "did you mean `friction`?"),
        ("Mass = 1", "did you mean `mass`?"),
        ("pos = [0, 0]", "did you mean `position`?"),
        ("bounciness = 1", "did you mean `restitution`?"),
        ("kind = 'kinemtaic'", "did you mean `kinematic`?"),
        ("kind = 'static'", "did you mean `fixed`?"),
        ("kind = 'jelly'", "one of `dynamic`, `kinematic`, `fixed`"),
        ("radius = 1", "`shape = { ball = RADIUS }`"),
        ("rect = [1, 1]", "in `shape = { .. }`"),
        ("title = 'Late'", "above the first table"),
        ("[[fill]]\nfriction = 1", "in `body = { .. }`"),
        ("[[sink]]\nregion.circle = 1", "did you mean `ball`?"),
        ("[[joints]]", "did you mean `joint`?"),
        ("[[field]]\nkind = 'point-gravity'", "did you mean `point_gravity`?"),
    ] {
        assert_says(&format!("{BALL}{line}"), words);
    }
    assert_says("gravity = [0, -10]", "under `[world]`");
    assert!(!refusal(&format!("{BALL}xylophone = 1")).message.contains("did you mean"));
}

#[test]
fn a_wrong_name_leads_to_the_nearest_of_the_file() {
    let crowd = "[[crowd]]\nname = 'sand'\nradii = [1]\npositions = [[5, 0]]\n";
    let motor = "kind = 'revolute'\nbodies = ['wheel']\nat = [0, 0]\nmotor = { speed = 1, strength = 1";
    assert_says(&format!("follow = 'whele'\n{BALL}"), "did you mean \"wheel\"?");
    assert_says(&format!("follow = 'snad[0]'\n{BALL}{crowd}"), "did you mean \"sand\"?");
    assert_says(&format!("{BALL}like = 'steal'\n[template.ice]\n[template.steel]"), "mean \"steel\"?");
    assert_says(&format!("{BALL}[[joint]]\n{motor}, forward = 'rihgt' }}"), "did you mean \"right\"?");
    assert_eq!(refusal(&format!("follow = 'moon'\n{BALL}")).message, "no body is named \"moon\"");
}

#[test]
fn a_colour_leads_to_user_data() {
    for line in
        ["color = 'red'", "colour = 0xff0000", "Color = 1", "user_data = '#ff0000'", "[[fill]]\ncolor = 1"]
    {
        assert_says(&format!("{BALL}{line}"), "`user_data = 0x1RRGGBB`");
    }
}

#[test]
fn a_decimal_comma_is_named() {
    for (line, number) in [
        ("mass = 0,5", "0,5"),
        ("angle=-12,25e-1 # turned", "-12,25e-1"),
        ("mass = '0,5'", "0,5"),
        ("fluid = { viscosity = 0,5 }", "0,5"),
        ("fluid = {viscosity=0,5,density=2}", "0,5"),
        ("fluid = { viscosity = 0,5, density = 2 }", "0,5"),
        ("position = [0, -0,5]", "-0,5"),
        ("position = [1,5, 2,5]", "1,5"),
        ("position = [1,05, 2]", "1,05"),
        ("position = [1,5; 2,5]", "1,5"),
        ("[[sink]]\nregion.polygon = [[0, 0], [1, 0], [0, 1,5]]", "1,5"),
        ("[[crowd]]\npositions = [[0, 0], [2, 0]]\nradii = [0,5, 0,7]", "0,5"),
    ] {
        let (lines, mended) = (format!("{BALL}{line}"), number.replace(',', "."));
        assert_says(&lines, &format!("`{number}` has a decimal comma"));
        assert_says(&lines, &format!("write `{mended}`"));
        assert_eq!(refusal(&lines).line, Some(1 + lines.lines().count()));
    }
    for line in ["position = [1, 2, 3]", "position = [1,2] x", "position = [0,-1,-2]", "mass = 1, angle = 2"]
    {
        assert!(!refusal(&format!("{BALL}{line}")).message.contains("decimal"), "{line}");
    }
}

#[test]
fn a_decimal_comma_in_a_list_of_any_length_is_a_warning() {
    let table = |forces| warnings(&format!("[[pair_force]]\nlaw = 'table'\ncutoff = 1\nforces = {forces}"));
    let expected =
        "line 5: pair_force[0].forces: there are 4 values (if `1,5` has a decimal comma, write `1.5`)";
    assert_eq!(table("[2, 1,5, 0]"), [expected]);
    assert!(
        table("[2, 1, 5, 0]").is_empty() && table("[4,3,2,1,0]").is_empty() && table("[2,1,0]").is_empty()
    );
}

#[test]
fn a_message_is_one_short_line_whatever_the_file_holds() {
    let (long, digits) = ("é".repeat(20_000), "9".repeat(20_000));
    let named = format!("[[body]]\nshape.ball = 1\nname = '{long}'\n");
    let joint = "[[joint]]\nkind = 'revolute'\nbodies = ['wheel']\nat = [0, 0]\n";
    for lines in [
        format!("'{long}' = 1"),
        format!("title = {long}"),
        format!("view = '{long}'"),
        format!("view = '''{}'''", "\n".repeat(20_000)),
        format!("view = [{}]", "1, ".repeat(20_000)),
        format!("view = {digits}"),
        format!("view = {digits},{digits}"),
        format!("follow = '{long}'"),
        format!("follow = '{long}'\n[[crowd]]\nname = '{long}'\nradii = []\npositions = []"),
        format!("[template.'{long}']\nmass = -1"),
        format!("{BALL}kind = '{long}'"),
        format!("{BALL}like = '{long}'"),
        format!("{BALL}{joint}motor = {{ speed = 1, strength = 1, forward = '{long}' }}"),
        named.repeat(2),
    ] {
        let message = refusal(&lines).to_string();
        assert!(message.chars().count() < 320 && !message.contains('\n'), "{message}");
    }
}

const BOUNDS: &str = "[world]\nbounds = [[0, 0], [10, 10]]\n";

#[test]
fn a_body_outside_the_bounds_is_warned_of_with_its_file_and_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("far.toml");
    let crowd = "[[crowd]]\nbody.shape.ball = 1\npositions = [\n[5, 5],\n[5, 11],\n[5, 14],\n]\n";
    let fill = "[[fill]]\nbody.shape.rect = [1, 1]\nregion.corners = [[100, 0], [102, 3]]\n";
    std::fs::write(&path, format!("version = 1\n{BOUNDS}{BALL}position = [12, 5]\n{crowd}{fill}")).unwrap();
    let bounds = "outside the bounds from [0, 0] to [10, 10]";
    let expected = [
        format!("7: body[0]: it starts at [12, 5], {bounds}"),
        format!("12: crowd[0]: 2 of its bodies start {bounds}, the first at [5, 11]"),
        format!("17: fill[0]: 6 of its bodies start {bounds}, the first at [100.5, 0.5]"),
    ];
    assert_eq!(
        World::load_scene(&path).unwrap().1.warnings,
        expected.map(|it| format!("{}:{it}", path.display()))
    );
}

#[test]
fn many_bodies_outside_are_counted() {
    let warnings =
        warnings(&format!("{BOUNDS}{}", "[[body]]\nshape.ball = 1\nposition = [-3, 0]\n".repeat(100)));
    assert_eq!((warnings.len(), &*warnings[5]), (6, "line 21: 95 more bodies start outside the bounds"));
}

#[test]
fn what_is_outside_on_purpose_gets_no_warning() {
    let floor = |y| format!("{BOUNDS}[[body]]\nkind = 'fixed'\nshape.rect = [30, 2]\nposition = [5, {y}]");
    assert_eq!((warnings(&floor(-0.5)).len(), warnings(&floor(-3.0)).len()), (0, 1));
    let wrapping = |at| warnings(&format!("{BOUNDS}wrap = [true, false]\n{BALL}position = {at}")).len();
    assert_eq!((wrapping("[12, 5]"), wrapping("[5, 12]")), (0, 1));
    assert!(warnings(&format!("{BOUNDS}{BALL}position = [12, 5]\nenabled = false")).is_empty());
    assert!(warnings(&format!("{BALL}position = [1e6, 5]")).is_empty());
}
