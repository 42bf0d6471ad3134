//! Old files open whole: what they held comes out again, when it is written in their own layout.

use super::*;

/// The bytes in order of size, as free slots are put in order when they are read.
fn sorted(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes.sort_unstable();
    bytes
}

fn written(value: &impl serde::Serialize) -> Vec<u8> {
    append(Vec::new(), value)
}

/// The world of a file, once it has been saved in today's format and opened again.
fn resaved(file: &[u8]) -> World {
    World::restore(&World::restore(file).unwrap().snapshot()).unwrap()
}

#[test]
fn version_1_is_written_back_as_it_was() {
    let file = include_bytes!("../../tests/fixtures/version-1-running.snapshot");
    assert_eq!(sorted(&written(&State::<()>::of(&resaved(file)))), sorted(unseal(file).unwrap().1));

    // This one has a grab with a reference angle of zero, which is dropped.
    let file = include_bytes!("../../tests/fixtures/version-1.snapshot");
    let (old, new) = (unseal(file).unwrap().1, written(&State::<()>::of(&resaved(file))));
    let at = old.iter().zip(&new).position(|(old, new)| old != new).unwrap();
    assert!(
        old[at..].starts_with(&[1, 0, 0, 0, 0]) && new[at] == 0 && old[at + 5..].starts_with(&new[at + 1..])
    );
}

#[test]
fn version_2_is_written_back_as_it_was() {
    for file in [
        &include_bytes!("../../tests/fixtures/version-2.snapshot")[..],
        include_bytes!("../../tests/fixtures/version-2-groups.snapshot"),
        include_bytes!("../../tests/fixtures/version-2-particles.snapshot"),
        include_bytes!("../../tests/fixtures/version-2-surfaces.snapshot"),
    ] {
        let (world, sections) = (resaved(file), World::restore_sections(file).unwrap().1);
        let state = State::<()>::of(&world);
        for (tag, now) in [
            (STATE, Some(written(&state))),
            (SURFACES, Surfaces::of(&world, &state).as_ref().map(written)),
            (SPACE, Space::of(&world).as_ref().map(written)),
            (SPECIES, Species::of(&world).as_ref().map(written)),
            (PAIR_FORCES, PairForces::of(&world).as_ref().map(written)),
        ] {
            assert_eq!(now.as_deref().map(sorted), sections.bytes(tag).map(sorted), "{}", tag.escape_ascii());
        }
    }
}
