//! Holds elimination against trying every point of a box.

use fastrand::Rng;
use phiscope_analysis::affine::{Affine, Limit, System};

const END: i64 = 4;

#[test]
fn no_solution_is_lost_and_most_empty_systems_are_found() {
    let (mut empty, mut found) = (0, 0);
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let mut form = || Affine::new((0..3).map(|_| rng.i64(-5..6)).collect(), rng.i64(-9..10));
        let (rows, zeros) = ([form(), form(), form()], vec![form(); seed as usize % 2]);
        let sides = (0..3).flat_map(|it| [1, -1].map(|by| Affine::number(END).with(it, by)));
        let (system, measured) = (System::new(sides.chain(rows.clone())), form());
        let shadow = system.clone().project(zeros.clone(), 1).unwrap();
        let extent = system.extent(&measured).unwrap();
        let side = 2 * END + 1;
        let points =
            (0..side.pow(3)).map(|it| [0, 1, 2].map(|axis| it / side.pow(axis) % side - END));
        let holds =
            |rows: &[Affine], point: &[i64]| rows.iter().all(|it| it.evaluate(point).unwrap() >= 0);
        let mut is_empty = true;
        for point in points.filter(|point| holds(&rows, point)) {
            assert!(extent.unwrap().contains(measured.evaluate(&point).unwrap()), "seed {seed}");
            if zeros.iter().all(|zero| zero.evaluate(&point) == Ok(0)) {
                assert!(!shadow.is_contradictory() && holds(shadow.rows(), &point), "seed {seed}");
                is_empty = false;
            }
        }
        empty += usize::from(is_empty);
        found += usize::from(system.project(zeros, 0).unwrap().is_contradictory());
    }
    assert!(empty > 50 && found * 10 >= empty * 8, "{found} of {empty}");
}

#[test]
fn overflow_and_growth_are_reported() {
    let huge = [[i64::MAX, 2], [1 - i64::MAX, 5]].map(|row| Affine::new(row.into(), 0));
    assert_eq!(System::new(huge).eliminate(0), Err(Limit::Overflow));
    let many = (0..40).map(|it| Affine::variable(it + 1).with(0, if it < 20 { 1 } else { -1 }));
    assert_eq!(System::new(many).eliminate(0), Err(Limit::TooLarge));
}
