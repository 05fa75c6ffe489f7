//! The iterations for the reader's parameters, in the old order and in the new.

use phiscope_analysis::affine::{Affine, gcd};
use phiscope_analysis::dependence::{Kind, Through};
use phiscope_analysis::nest::{Instance, Sample};
use phiscope_figure::Point;
use phiscope_figure::nest::{Axis, End, Fence, Space, SpaceArrow, Witness};
use phiscope_ir::Value;
use phiscope_transform::nests::c::Plain;
use phiscope_transform::nests::schedule::Counter;

use super::spaces::heads;
use super::study::{Study, code};
use crate::page::{Field, Prose};
use crate::prose::{say, to_figure};
use crate::topic::Topic;

/// Past this many dependences, only the chosen one has arrows.
const MAX_DRAWN: usize = 12;
const MAX_LABELS: usize = 48;
const MAX_INPUTS: usize = 8;
const MAX_INPUT: i64 = 1_000_000;

/// The band's iterations in one trip of the loops around it.
pub struct Iterations<'a> {
    pub study: &'a Study<'a>,
    /// Each has a value for every variable of the nest.
    all: Vec<Vec<i64>>,
    is_known: bool,
    /// How many trips of each loop are left, if some were cut.
    cut: Option<usize>,
    ties: Vec<Tie>,
    pub fields: Vec<Field>,
}

/// One instance of a dependence.
struct Tie {
    dependence: usize,
    /// Places among the iterations.
    ends: [usize; 2],
    /// What both touch, such as `A[2][2]`.
    element: Vec<i64>,
}

/// An order of the iterations, and the two of its loops that are drawn.
pub struct Order<'a> {
    pub counters: &'a [Counter],
    pub names: &'a Plain,
    pub shown: [usize; 2],
}

/// Small enough to draw, and such that the loops run.
fn default_input(study: &Study, value: Value, place: usize) -> i64 {
    let (nest, algebra) = (study.band.nest, &study.listing.evolutions().algebra);
    let parameter = nest.parameters.iter().position(|it| it.as_value(algebra) == Some(value));
    let ends = |is_upper: bool| {
        let all = nest.levels.iter().flat_map(|level| &level.bounds);
        let mut all = all.flat_map(|it| if is_upper { &it.upper } else { &it.lower });
        parameter
            .is_some_and(|at| all.any(|it| it.numerator.coefficient(nest.levels.len() + at) > 0))
    };
    let strides = nest.accesses.iter().flat_map(|it| &it.subscripts).flat_map(|it| &it.strides);
    let is_stride =
        strides.flat_map(|it| it.terms()).any(|it| it.0.as_value(algebra) == Some(value));
    let longest = nest.levels.iter().map(|level| level.step.abs()).max().unwrap_or(1).min(3);
    let has_others = nest.parameters.iter().any(|it| it.as_value(algebra).is_none());
    match (ends(true), ends(false)) {
        (false, true) => 1,
        (false, false) if is_stride || has_others => 8,
        (false, false) => 1,
        _ if nest.levels.len() == 1 => 8 * longest,
        _ if study.band.depth > 2 => 4 * longest,
        _ => (5 + place as i64 % 2) * longest,
    }
}

impl<'a> Iterations<'a> {
    /// Has the instances of `first`, and of the band's other dependences if they are few.
    pub fn new(topic: &Topic, study: &'a Study, first: &[usize]) -> Iterations<'a> {
        let (band, nest, algebra) =
            (study.band, study.band.nest, &study.listing.evolutions().algebra);
        let (inputs, mut numbers, mut fields) = (nest.inputs(algebra), Vec::new(), Vec::new());
        for (place, &input) in inputs.iter().enumerate() {
            let (label, default) = (study.name(input), default_input(study, input, place));
            let control = format!("parameter:{label}");
            let typed = topic.typed(&control).map(|text| text.trim().parse::<i64>().ok());
            let number = typed.flatten().filter(|it| (-MAX_INPUT..=MAX_INPUT).contains(it));
            let problem = match typed.is_some() && number.is_none() {
                true => format!("{label} must be a whole number, up to a million."),
                false => String::new(),
            };
            numbers.push(number.unwrap_or(default));
            let value = numbers[place].to_string();
            fields.push(Field {
                control,
                label,
                value,
                numeric: true,
                problem,
                ..Field::default()
            });
        }
        fields.truncate(MAX_INPUTS);
        let number_of =
            |value| inputs.iter().position(|&it| it == value).map_or(1, |at| numbers[at]);
        let last = band.first + band.depth - 1;
        let path = nest.path(last);
        let (most, fewer) = [(16, 8), (12, 6), (6, 4), (4, 3), (3, 2)][path.len().min(5) - 1];
        let sample = |most| {
            let sample = Sample::new(nest, algebra, &number_of, most)?;
            Some((sample.iterations(last)?, sample))
        };
        let is_typed = fields.iter().any(|field| topic.typed(&field.control).is_some());
        let most =
            if !is_typed && sample(most).is_some_and(|it| it.1.is_cut()) { fewer } else { most };
        let mut this = Iterations {
            study,
            all: Vec::new(),
            is_known: false,
            cut: None,
            ties: Vec::new(),
            fields,
        };
        let Some((mut listed, sample)) = sample(most) else { return this };
        (this.is_known, this.cut) = (true, sample.is_cut().then_some(most));

        // The trip of the outer loops that has the most to show.
        let outside = path.len() - band.depth;
        let trips = listed.chunk_by(|a, b| a[..outside] == b[..outside]);
        listed = trips.rev().max_by_key(|trip| trip.len()).unwrap_or_default().to_vec();
        for iteration in &listed {
            let mut values = [&vec![0; nest.levels.len()][..], &sample.parameters].concat();
            path.iter().zip(iteration).for_each(|(&level, &index)| values[level] = index);
            this.all.push(values);
        }
        let others = study.judge.carried().iter().filter(|index| !first.contains(index));
        for &dependence in first.iter().chain(others).take(MAX_DRAWN) {
            let found = &study.found()[dependence];
            for Instance { source, sink } in sample.instances(found) {
                let find = |it: &[i64]| listed.iter().position(|listed| it.starts_with(listed));
                let (Some(from), Some(to)) = (find(&source), find(&sink)) else { continue };
                if from != to
                    && this
                        .ties
                        .last()
                        .is_none_or(|it| (it.dependence, it.ends) != (dependence, [from, to]))
                {
                    let element =
                        nest.access(found.source).and_then(|it| sample.element(it, &source));
                    this.ties.push(Tie {
                        dependence,
                        ends: [from, to],
                        element: element.unwrap_or_default(),
                    });
                }
            }
        }
        this
    }

    fn value(&self, counter: &Counter, iteration: usize) -> i64 {
        counter.form.evaluate(&self.all[iteration]).unwrap_or(0)
    }

    fn is_before(&self, counters: &[Counter], a: usize, b: usize) -> bool {
        let when =
            |at| counters.iter().map(move |it| self.value(it, at).saturating_mul(it.step.signum()));
        when(a).lt(when(b))
    }

    fn is_broken(&self, counters: &[Counter], tie: &Tie) -> bool {
        self.is_before(counters, tie.ends[1], tie.ends[0])
    }

    pub fn breaks(&self, counters: &[Counter], dependence: usize) -> bool {
        self.ties.iter().any(|tie| tie.dependence == dependence && self.is_broken(counters, tie))
    }

    /// The instance to single out: a broken one if there is any, and near the middle.
    fn witness(&self, counters: &[Counter], dependence: usize) -> Option<&Tie> {
        let middle = |it: &Counter| {
            let values = (0..self.all.len()).map(|at| i128::from(self.value(it, at)));
            values.clone().min().unwrap_or(0) + values.max().unwrap_or(0)
        };
        let middles = Vec::from_iter(counters.iter().map(middle));
        let offset = |tie: &Tie| {
            let sum =
                |it| tie.ends.iter().map(|&end| i128::from(self.value(it, end))).sum::<i128>();
            counters.iter().zip(&middles).map(|(it, middle)| (sum(it) - middle).abs()).sum::<i128>()
        };
        let own = self.ties.iter().filter(|tie| tie.dependence == dependence);
        own.min_by_key(|tie| (!self.is_broken(counters, tie), offset(tie)))
    }

    /// The first value of a counter, the stride between its labels and their number.
    fn scale(&self, counter: &Counter) -> Option<(i64, i64, usize)> {
        let values = (0..self.all.len()).map(|at| self.value(counter, at));
        let (least, most) = (values.clone().min()?, values.clone().max()?);
        let span = most.checked_sub(least)?;
        let stride = values.fold(0, |stride, value| gcd(stride, value - least)).max(1);
        let count = usize::try_from(span / stride).ok().filter(|&count| count < MAX_LABELS)? + 1;
        Some(if counter.step > 0 { (least, stride, count) } else { (most, -stride, count) })
    }

    /// A single loop is one row.
    fn scales(&self, order: &Order) -> Option<[(i64, i64, usize); 2]> {
        let [rows, columns] = order.shown.map(|place| self.scale(&order.counters[place]));
        Some([if order.counters.len() == 1 { (0, 0, 1) } else { rows? }, columns?])
    }

    /// The line in the plane of `order` on which `row`, a form in its counters, is zero.
    pub fn fence(&self, order: &Order, row: &Affine) -> Option<Fence> {
        let ([rows, columns], mut values) = (self.scales(order)?, self.all.first()?.clone());
        let [down, across] = order.shown.map(|place| order.counters[place].variable);
        let mut hidden =
            order.counters.iter().map(|it| it.variable).filter(|&it| it != down && it != across);
        hidden.all(|variable| row.coefficient(variable) == 0).then_some(())?;
        (values[down], values[across]) = (rows.0, columns.0);
        let [down, across] = [
            row.coefficient(down).checked_mul(rows.1)?,
            row.coefficient(across).checked_mul(columns.1)?,
        ];
        Some(Fence { across, down, constant: row.evaluate(&values).ok()? })
    }

    /// `new` is the order that decides which instance of the `chosen` dependence is singled out.
    pub fn space(&self, order: &Order, new: &[Counter], chosen: Option<usize>) -> Space {
        let (counters, count) = (order.counters, self.all.len());
        let mut space = Space {
            code: heads(order, &|it| order.names.head(it)),
            iterations: count,
            ..Space::default()
        };
        space.caption = match (count, self.cut) {
            _ if !self.is_known => "The iterations cannot be listed for these values".into(),
            (0, _) => "The body does not run for these values".into(),
            (_, Some(trips)) => {
                format!("{count} iterations, from each old loop’s first {trips} trips")
            }
            (1, _) => "The only iteration".into(),
            _ => format!("The {count} iterations in the order they run"),
        };
        let scales = self.scales(order);
        let dot = |at: usize| {
            let place = |side: usize| {
                let (first, stride, _) = scales?[side];
                (self.value(&counters[order.shown[side]], at) - first).checked_div(stride)
            };
            Point { x: place(1).unwrap_or(0) as i32, y: place(0).unwrap_or(0) as i32 }
        };
        if let Some(scales) = scales {
            let axis = |side: usize| {
                let (place, (first, stride, count)) = (order.shown[side], scales[side]);
                let role = match counters.len() {
                    1 => "",
                    depth => ["outer", "middle", "inner"]
                        [usize::from(place > 0) + usize::from(place + 1 == depth)],
                };
                let labels =
                    (0..count as i64).map(|at| (first + at * stride).to_string()).collect();
                Axis {
                    name: order.names.0[counters[place].variable].clone(),
                    role: role.into(),
                    labels,
                }
            };
            let lone = Axis { labels: vec![String::new()], ..Axis::default() };
            (space.rows, space.columns) =
                (if counters.len() == 1 { lone } else { axis(0) }, axis(1));
            let dots = Vec::from_iter((0..count).map(dot));
            dots.iter().for_each(|&dot| add(&mut space.dots, dot));
            let arrow = |tie: &Tie| SpaceArrow {
                from: dots[tie.ends[0]],
                to: dots[tie.ends[1]],
                is_broken: self.is_broken(counters, tie),
            };
            // The chosen dependence comes whole, and the others while there is room.
            for dependence in chosen.iter().chain(self.study.judge.carried()).take(MAX_DRAWN) {
                let before = space.arrows.len();
                self.ties
                    .iter()
                    .filter(|tie| tie.dependence == *dependence)
                    .for_each(|tie| add(&mut space.arrows, arrow(tie)));
                if before > 0 && space.arrows.len() > 3 * space.dots.len() {
                    space.arrows.truncate(before);
                }
            }
        } else if count > 0 {
            space.caption += ", too far apart to draw";
        }
        if let Some(tie) = chosen.and_then(|chosen| self.witness(new, chosen)) {
            let end = |side: usize| {
                let time = (0..count)
                    .filter(|&other| self.is_before(counters, other, tie.ends[side]))
                    .count();
                End { dot: dot(tie.ends[side]), letter: self.roles(tie)[side].0, time }
            };
            space.witness = Some(Witness(end(0), end(1)));
            space.conclusion = to_figure(self.conclusion(tie, self.is_broken(counters, tie)));
        }
        space
    }

    /// The letter and the verb of each end.
    fn roles(&self, tie: &Tie) -> [(char, &'static str); 2] {
        let (writes, reads) = (('W', "writes"), ('R', "reads"));
        match self.study.found()[tie.dependence].kind {
            Kind::Flow => [writes, reads],
            Kind::Anti => [reads, writes],
            Kind::Output => [writes, ('W', "overwrites")],
            Kind::Control => [('T', "tests"), ('N', "is next after")],
        }
    }

    fn element(&self, tie: &Tie) -> Prose {
        let (study, found) = (self.study, &self.study.found()[tie.dependence]);
        let array = study.band.nest.access(found.source).and_then(|access| access.array);
        match (found.through, array) {
            (Through::Memory(_), Some(array)) if !tie.element.is_empty() => code(
                study.name(array)
                    + &String::from_iter(tie.element.iter().map(|it| format!("[{it}]"))),
            ),
            _ => study.end(found.source),
        }
    }

    fn conclusion(&self, tie: &Tie, is_broken: bool) -> Prose {
        let template = match (self.study.found()[tie.dependence].kind, is_broken) {
            (Kind::Flow, false) => "{element} is written, then read.",
            (Kind::Flow, true) => "{element} is read before it is written.",
            (Kind::Anti, false) => "{element} is read, then overwritten.",
            (Kind::Anti, true) => "{element} is overwritten before it is read.",
            (Kind::Output | Kind::Control, false) => "{element} keeps the later value.",
            (Kind::Output | Kind::Control, true) => "{element} keeps the earlier value.",
        };
        say!(self.study.listing, template, element = self.element(tie))
    }

    /// `i = 2, j = 2 writes A[2][2]`, for each end of the instance that is singled out.
    pub fn ends(&self, new: &[Counter], chosen: usize) -> Option<[(char, Prose); 2]> {
        let (study, tie) = (self.study, self.witness(new, chosen)?);
        Some([0, 1].map(|side| {
            let index = |level: usize| {
                format!("{} = {}", study.names.0[level], self.all[tie.ends[side]][level])
            };
            let path = study.band.nest.path(study.band.first + study.band.depth - 1);
            let (indices, (letter, verb)) =
                (Vec::from_iter(path.into_iter().map(index)).join(", "), self.roles(tie)[side]);
            (
                letter,
                say!(
                    study.listing,
                    "{indices} {verb} {element}",
                    indices,
                    verb,
                    element = self.element(tie)
                ),
            )
        }))
    }
}

fn add<T: PartialEq>(list: &mut Vec<T>, member: T) {
    if !list.contains(&member) {
        list.push(member);
    }
}
