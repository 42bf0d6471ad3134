//! The wording of messages: short quotes, and guesses at what was meant.

/// The most characters of a file that a message repeats in one place.
const MAX_QUOTE: usize = 60;

/// Longer words get no guess, which bounds the cost of comparing them with every name.
const MAX_GUESSED: usize = 40;

/// More choices than this would hide the message that lists them.
const MAX_LISTED: usize = 20;

/// How a colour is written.
pub const COLOUR: &str = "a colour is `user_data = 0x1RRGGBB`";

/// Words from other engines and from everyday speech, each with a word of the format.
const SYNONYMS: [(&str, &str); 30] = [
    ("bodies", "body"),
    ("bounce", "restitution"),
    ("bounciness", "restitution"),
    ("box", "rect"),
    ("centre", "center"),
    ("circle", "ball"),
    ("count", "limit"),
    ("damping", "linear_damping"),
    ("description", "about"),
    ("drag", "linear_drag"),
    ("elasticity", "restitution"),
    ("fixed", "weld"),
    ("hinge", "revolute"),
    ("material", "like"),
    ("name", "title"),
    ("pin", "revolute"),
    ("radius", "ball"),
    ("radius", "radii"),
    ("rectangle", "rect"),
    ("rotation", "angle"),
    ("settings", "world"),
    ("size", "rect"),
    ("slider", "prismatic"),
    ("speed", "velocity"),
    ("spin", "angular_velocity"),
    ("static", "fixed"),
    ("template", "like"),
    ("type", "kind"),
    ("vertices", "polygon"),
    ("weight", "mass"),
];

/// The start of some text, on one line.
pub fn excerpt(text: &str) -> String {
    let mut short = String::new();
    for character in text.chars().take(MAX_QUOTE) {
        if character.is_control() { short.extend(character.escape_default()) } else { short.push(character) }
    }
    short.extend(text.chars().nth(MAX_QUOTE).map(|_| '…'));
    short
}

/// The choice that a word is a slip of the keyboard for, or else the start of.
fn nearest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = (word.len() <= MAX_GUESSED).then(|| word.to_lowercase())?;
    let most_slips = (word.len() + 1) / 4 + usize::from(word.len() == 2);
    let slips = |choice: &str| {
        let lower = (choice.len() <= 2 * MAX_GUESSED).then(|| choice.to_lowercase())?;
        let is_comparable = lower.len().abs_diff(word.len()) <= most_slips;
        let slips = is_comparable.then(|| strsim::osa_distance(&word, &lower));
        let is_start = word.len() >= 3 && lower.starts_with(&word);
        slips.filter(|&slips| slips <= most_slips).or(is_start.then_some(most_slips + 1))
    };
    let ranked = choices.into_iter().filter_map(|choice| Some((slips(choice)?, choice)));
    ranked.min_by_key(|&(slips, _)| slips).map(|(_, choice)| choice)
}

/// The end of a message that offers the nearest of a file's own names. It is empty if none is near.
pub fn for_name<'a>(name: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let offer = |name| format!(": did you mean \"{}\"?", excerpt(name));
    nearest(name, names).map(offer).unwrap_or_default()
}

fn synonym(word: &str, choices: &[&'static str]) -> Option<&'static str> {
    let fits = |(other, own): &&(&str, &str)| other.eq_ignore_ascii_case(word) && choices.contains(own);
    SYNONYMS.iter().find(fits).map(|&(_, own)| own)
}

/// What to write in place of a word that is not among the format's `choices`.
pub fn for_word(word: &str, choices: &[&'static str]) -> String {
    match synonym(word, choices).or_else(|| nearest(word, choices.iter().copied())) {
        Some(choice) => format!("did you mean `{choice}`?"),
        None if choices.len() <= MAX_LISTED => format!("expected one of `{}`", choices.join("`, `")),
        None => "the guide to scene files lists the keys of each table".to_owned(),
    }
}

/// What to write in place of an unknown key. `home` is where a key of that name belongs, if anywhere.
pub fn for_key(key: &str, keys: &[&'static str], home: Option<&str>) -> String {
    if nearest(key, ["color", "colour", "colors", "colours"]).is_some()
        && nearest(key, keys.iter().copied()).is_none()
    {
        return format!("{COLOUR}{}", if keys.contains(&"user_data") { "" } else { ", among a body's keys" });
    }
    match home {
        _ if key == "radius" && keys.contains(&"shape") => "a ball is `shape = { ball = RADIUS }`".to_owned(),
        Some(home) if synonym(key, keys).is_none() => format!("it belongs {home}"),
        _ => for_word(key, keys),
    }
}

/// Whether some text is a short number with a comma for its point.
pub fn has_decimal_comma(text: &str) -> bool {
    let are_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let are_signed_digits = |text: &str| are_digits(text.strip_prefix(['-', '+']).unwrap_or(text));
    text.len() <= MAX_QUOTE
        && text.split_once(',').is_some_and(|(whole, rest)| {
            let (fraction, exponent) = rest.split_once(['e', 'E']).unwrap_or((rest, "0"));
            are_signed_digits(whole) && are_digits(fraction) && are_signed_digits(exponent)
        })
}

/// For a number that [has a decimal comma](has_decimal_comma).
pub fn decimal_comma(number: &str) -> String {
    format!("`{number}` has a decimal comma: write `{}`", number.replace(',', "."))
}

/// For two values of a list that may be one number.
pub fn likely_decimal_comma(number: &str) -> String {
    format!("if `{number}` has a decimal comma, write `{}`", number.replace(',', "."))
}
