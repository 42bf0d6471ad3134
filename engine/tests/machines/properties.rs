//! Every declared property, by name.

use super::*;

/// Each path, with a value in its range that is no default.
fn samples(properties: &[Property], prefix: &str) -> Vec<(String, Value)> {
    let sample = |property: &Property| {
        assert!(property.doc.len() > 8, "{} has no doc line", property.name);
        let (path, number) = (
            format!("{prefix}{}", property.name),
            0.0625_f32.clamp(property.range.least, property.range.most),
        );
        let value = match property.kind {
            ValueKind::Group(members) => return samples(members(), &format!("{path}.")),
            ValueKind::Flag => true.into(),
            ValueKind::Whole(_) => Value::Whole(7),
            ValueKind::Pair => [number; 2].into(),
            ValueKind::Word(words) => words[1].into(),
            _ => number.into(),
        };
        vec![(path, value)]
    };
    properties.iter().flat_map(sample).collect()
}

/// Each property must read back from one of the `subjects`, and refuse what is not a number.
fn assert_settable<T: Properties + std::fmt::Debug>(subjects: &[T]) {
    for (path, value) in samples(T::properties(), "") {
        let mut taken = subjects
            .iter()
            .cloned()
            .filter_map(|mut it| it.set_property(&path, value.clone()).ok().map(|()| it));
        let mut subject = taken.next().unwrap_or_else(|| panic!("nothing takes `{path}`"));
        assert_eq!(subject.property(&path).unwrap(), value, "{path}");
        let (before, error) =
            (subject.clone(), subject.set_property(&path, f32::NAN).unwrap_err().to_string());
        assert!(subject == before && error.contains(path.rsplit('.').next().unwrap()), "{path}: {error}");
    }
    assert!(matches!(subjects[0].property("colour"), Err(Error::UnknownProperty(_))));
}

#[test]
fn every_property_can_be_set_and_read_back() {
    use JointKind::*;
    let (origin, region) = (Vec2::ZERO, Region::point(Vec2::ZERO));
    assert_settable(&[ball([0.0; 2], 1.0)]);
    assert_settable(&[Spring, Revolute, Weld, Rack, Pulley, Friction].map(Joint::new));
    assert_settable(&[Surface::default()]);
    assert_settable(&[Settings::default().bounds(Bounds::new(origin, Vec2::ONE))]);
    assert_settable(&[Emitter::new(region.clone(), ball([0.0; 2], 1.0), 1.0)]);
    assert_settable(&[Sink::new(region)]);
    assert_settable(&[
        Field::uniform(origin),
        Field::wind(origin, 0.0, 0.0),
        Field::vortex(origin, 1.0, 1.0),
        Field::buoyancy(1.0, 1.0, origin),
        Field::gravity_of(BodyId::default(), 1.0, 1.0),
    ]);
}

#[test]
fn every_property_of_a_body_is_kept_by_the_world_its_snapshots_and_its_scene_files() {
    for (path, value) in samples(Body::properties(), "").into_iter().filter(|it| !it.0.starts_with("fluid")) {
        let mut world = space();
        let id = world.add(Body::dynamic(Shape::rect(1.0, 2.0)));
        world.body_mut(id).unwrap().set_property(&path, value.clone()).unwrap();
        let saved = World::from_scene_toml(&world.to_scene_toml(&SceneInfo::default()).unwrap()).unwrap().0;
        for copy in [World::restore(&world.snapshot_without_caches()).unwrap(), saved, world] {
            assert_eq!(copy.bodies().next().unwrap().property(&path).unwrap(), value, "{path}");
        }
    }
}
