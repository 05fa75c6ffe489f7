//! Gives each item its x. Items that stand in one line move as one column. `layout-rs`
//! places the columns, band by band; then each slides to where its links pull it.

use super::align::Alignment;
use super::layers::{Item, Layers};
use super::library;

const CARD_GAP: i32 = 30;
const LANE_GAP: i32 = 14;
/// Between a lane and a card, with room for a `T` or an `F`.
const MIXED_GAP: i32 = 24;
const ROUNDS: usize = 24;
/// The most columns that one column may push along.
const MAX_PUSHED: usize = 48;
/// A link that misses being straight by less than this is made straight, if there is room.
const SNAP: i32 = 20;

const LEFT: usize = 0;
const RIGHT: usize = 1;

#[derive(Default)]
struct Column {
    x: i32,
    has_solid: bool,
    /// On each side, the columns next to this one and the least distance to each.
    neighbours: [Vec<(usize, i32)>; 2],
    /// A column, how far to its right this one wants to be, and how much.
    pulls: Vec<(usize, i32, i64)>,
}

struct Columns {
    columns: Vec<Column>,
    /// Each item's column, and its distance from that column's x.
    seats: Vec<(usize, i32)>,
    /// Every column after those on its left. Those on or after a cycle are missing.
    sorted: Vec<usize>,
}

pub fn assign(layers: &mut Layers, alignment: &Alignment) {
    let mut columns = Columns::new(layers, alignment, &alignment.resumes);
    if columns.sorted.len() < columns.columns.len() {
        // Something passes from one side of a spine to the other between branch and join.
        let mut is_sound = vec![false; columns.columns.len()];
        columns.sorted.iter().for_each(|&column| is_sound[column] = true);
        let sound = |branch: &Option<usize>| branch.filter(|&item| is_sound[columns.seats[item].0]);
        columns = Columns::new(
            layers,
            alignment,
            &alignment.resumes.iter().map(sound).collect::<Vec<_>>(),
        );
    }
    columns.start(layers, alignment);
    columns.separate();
    columns.relax();
    columns.snap();

    let x = |item: usize| columns.columns[columns.seats[item].0].x + columns.seats[item].1;
    let axis = if layers.items.is_empty() { 0 } else { x(layers.root) };
    for &item in layers.ranks.iter().flatten() {
        layers.items[item].x = x(item) - axis;
    }
}

fn gap(left: &Item, right: &Item) -> i32 {
    match (left.is_solid(), right.is_solid()) {
        (true, true) => CARD_GAP,
        (false, false) => LANE_GAP,
        _ => MIXED_GAP,
    }
}

impl Columns {
    fn new(layers: &Layers, alignment: &Alignment, resumes: &[Option<usize>]) -> Self {
        let mut columns: Vec<Column> = Vec::new();
        let mut seats = vec![(0, 0); layers.items.len()];
        for row in &layers.ranks {
            for &item in row {
                seats[item] = match (alignment.straight[item], resumes[item]) {
                    (Some(tie), _) => (seats[tie.upper].0, seats[tie.upper].1 + tie.offset),
                    (None, Some(branch)) => seats[branch],
                    (None, None) => {
                        columns.push(Column::default());
                        (columns.len() - 1, 0)
                    }
                };
                columns[seats[item].0].has_solid |= layers.items[item].is_solid();
            }
            for pair in row.windows(2) {
                let (a, b) = (&layers.items[pair[0]], &layers.items[pair[1]]);
                let ((left, left_shift), (right, right_shift)) = (seats[pair[0]], seats[pair[1]]);
                let distance = left_shift + a.right + gap(a, b) + b.left - right_shift;
                for (column, side, other) in [(left, RIGHT, right), (right, LEFT, left)] {
                    match columns[column].neighbours[side].last_mut() {
                        Some(last) if last.0 == other => last.1 = last.1.max(distance),
                        _ => columns[column].neighbours[side].push((other, distance)),
                    }
                }
            }
        }
        for tie in &alignment.loose {
            let ((upper, upper_shift), (lower, lower_shift)) = (seats[tie.upper], seats[tie.lower]);
            if upper != lower {
                let offset = upper_shift + tie.offset - lower_shift;
                columns[lower].pulls.push((upper, offset, tie.weight));
                columns[upper].pulls.push((lower, -offset, tie.weight));
            }
        }
        Self { sorted: sort(&columns), columns, seats }
    }

    /// Takes each column's x from the first band that it is in. A band is shifted to agree
    /// with those above it.
    fn start(&mut self, layers: &Layers, alignment: &Alignment) {
        let under: Vec<_> = alignment.straight.iter().map(|tie| tie.map(|tie| tie.upper)).collect();
        let mut is_placed = vec![false; self.columns.len()];
        let mut rest = &layers.ranks[..];
        while !rest.is_empty() {
            let mut size = 0;
            let fits = |row: &&Vec<usize>| {
                size += row.len();
                size <= library::MAX_PLACED
            };
            let height = rest.iter().take_while(fits).count();
            let band = &rest[..height];
            // A rank that is too wide for the library is left to `separate`.
            rest = &rest[height.max(1)..];
            let seats = || band.iter().flatten().map(|&item| self.seats[item]);
            if seats().all(|(column, _)| is_placed[column]) {
                continue;
            }
            let reach = |item: usize| {
                let (Item { left, right, .. }, shift) = (layers.items[item], self.seats[item].1);
                let margin = if layers.items[item].is_solid() { CARD_GAP } else { LANE_GAP } / 2;
                (left + margin - shift, right + margin + shift)
            };
            let placed: Vec<_> =
                seats().map(|seat| seat.0).zip(library::place(band, reach, &under)).collect();
            let known = placed.iter().filter(|(column, _)| is_placed[*column]);
            let errors: Vec<i64> =
                known.map(|&(column, x)| i64::from(self.columns[column].x - x)).collect();
            let shift = errors.iter().sum::<i64>().checked_div(errors.len() as i64);
            let shift = shift.map_or(-placed[0].1, |shift| shift as i32);
            for (column, x) in placed {
                if !std::mem::replace(&mut is_placed[column], true) {
                    self.columns[column].x = x + shift;
                }
            }
        }
    }

    /// Removes overlaps, by the mean of pushing everything right and pushing everything left.
    fn separate(&mut self) {
        let mut right: Vec<i32> = self.columns.iter().map(|column| column.x).collect();
        let mut left = right.clone();
        for &column in &self.sorted {
            for &(other, distance) in &self.columns[column].neighbours[LEFT] {
                right[column] = right[column].max(right[other] + distance);
            }
        }
        for &column in self.sorted.iter().rev() {
            for &(other, distance) in &self.columns[column].neighbours[RIGHT] {
                left[column] = left[column].min(left[other] - distance);
            }
        }
        for (index, column) in self.columns.iter_mut().enumerate() {
            column.x = (left[index] + right[index]).div_euclid(2);
        }
    }

    /// How much further apart a column and a neighbour on one side are than they must be.
    fn slack(&self, column: usize, side: usize, (other, distance): (usize, i32)) -> i32 {
        let ahead = self.columns[other].x - self.columns[column].x;
        if side == RIGHT { ahead - distance } else { -ahead - distance }
    }

    /// The step that best suits the pulls on a group from outside it.
    fn wanted_step(&self, group: &[usize], is_inside: impl Fn(usize) -> bool) -> i32 {
        let (mut force, mut stiffness) = (0, 0);
        for column in group.iter().map(|&column| &self.columns[column]) {
            for &(other, offset, weight) in column.pulls.iter().filter(|pull| !is_inside(pull.0)) {
                force += weight * i64::from(self.columns[other].x + offset - column.x);
                stiffness += weight;
            }
        }
        force.checked_div(stiffness).unwrap_or(0) as i32
    }

    /// Lowers the weighted sum of the squared slants of the links, one column at a time.
    fn relax(&mut self) {
        let mut is_pushed = vec![false; self.columns.len()];
        let mut group = Vec::new();
        for _ in 0..ROUNDS {
            let mut has_moved = false;
            for column in 0..self.columns.len() {
                has_moved |= self.slide(column, &mut group, &mut is_pushed);
                group.drain(..).for_each(|column| is_pushed[column] = false);
            }
            if !has_moved {
                break;
            }
        }
    }

    /// Moves a column the way it is pulled, together with those that it touches there.
    fn slide(&mut self, column: usize, group: &mut Vec<usize>, is_pushed: &mut [bool]) -> bool {
        let direction = self.wanted_step(&[column], |_| false).signum();
        if direction == 0 {
            return false;
        }
        let side = if direction > 0 { RIGHT } else { LEFT };
        group.push(column);
        is_pushed[column] = true;
        let mut done = 0;
        while let Some(&member) = group.get(done) {
            done += 1;
            // A long spine is pushed by nothing: looking at it from every side would cost too much.
            if done > MAX_PUSHED || done > 1 && self.columns[member].pulls.len() > 4 * MAX_PUSHED {
                return false;
            }
            for &next in &self.columns[member].neighbours[side] {
                if self.slack(member, side, next) == 0
                    && !std::mem::replace(&mut is_pushed[next.0], true)
                {
                    group.push(next.0);
                }
            }
        }
        let mut step = direction * self.wanted_step(group, |column| is_pushed[column]);
        for &member in group.iter() {
            for &next in
                self.columns[member].neighbours[side].iter().filter(|next| !is_pushed[next.0])
            {
                step = step.min(self.slack(member, side, next));
            }
        }
        group.iter().for_each(|&member| self.columns[member].x += direction * step.max(0));
        step > 0
    }

    fn snap(&mut self) {
        for index in 0..self.columns.len() {
            let column = &self.columns[index];
            let reach = if column.has_solid { SNAP } else { i32::MAX };
            let room = |side: usize| {
                column.neighbours[side]
                    .iter()
                    .map(|&next| self.slack(index, side, next))
                    .fold(reach, i32::min)
            };
            let reachable = -room(LEFT)..=room(RIGHT);
            let steps = column
                .pulls
                .iter()
                .map(|&(other, offset, _)| self.columns[other].x + offset - column.x);
            let step = steps.filter(|step| reachable.contains(step)).min_by_key(|step| step.abs());
            self.columns[index].x += step.unwrap_or(0);
        }
    }
}

fn sort(columns: &[Column]) -> Vec<usize> {
    let mut waiting: Vec<usize> = vec![0; columns.len()];
    for &(next, _) in columns.iter().flat_map(|column| &column.neighbours[RIGHT]) {
        waiting[next] += 1;
    }
    let mut sorted: Vec<usize> =
        (0..columns.len()).filter(|&column| waiting[column] == 0).collect();
    let mut done = 0;
    while let Some(&column) = sorted.get(done) {
        done += 1;
        for &(next, _) in &columns[column].neighbours[RIGHT] {
            waiting[next] -= 1;
            if waiting[next] == 0 {
                sorted.push(next);
            }
        }
    }
    sorted
}
