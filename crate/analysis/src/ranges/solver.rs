//! Finds the strongly connected components of the equations (Tarjan, 1972), and solves each as soon
//! as it is complete: growth, widening, narrowing, and then what the trips of its loops add.

use cranelift_entity::EntityRef;
use fixedbitset::FixedBitSet;
use phiscope_ir::{Op, Value, Width};

use super::{Event, Node, Passed, Phase, Program, Range, Ranges};
use crate::pis::Site;

/// A loop's phi grows so many times before it is widened, and narrows so many times at most.
const PATIENCE: u8 = 3;

const UNSEEN: u32 = 0;
const SOLVED: u32 = u32::MAX;

struct Solver<'a, R> {
    program: Program<'a>,
    ranges: Ranges,
    report: R,
    /// For a node that is neither unseen nor solved, one more than its place in `open`.
    marks: Vec<u32>,
    open: Vec<Node>,
    path: Vec<Visit>,
    /// The inputs that the visits on the path have yet to look at.
    pending: Vec<Node>,
}

struct Visit {
    mark: u32,
    /// The least mark that it reaches.
    reaches: u32,
    /// Where its inputs start in `pending`.
    inputs: usize,
}

/// A component. Its members go by their places.
struct Cycle {
    members: Vec<Node>,
    /// Pairs of an input and its user, in order.
    users: Vec<(u32, u32)>,
    /// The phis that an edge leads back to. Every cycle of values has one.
    heads: FixedBitSet,
    stale: FixedBitSet,
}

pub fn solve(program: Program, mut ranges: Ranges, report: impl FnMut(Event)) -> Ranges {
    let Program { f, dominators, pis, .. } = program;
    let size = ranges.first_edge + f.edges.len();
    let mut marks = vec![SOLVED; size];
    ranges.ranges.reserve_exact(size);
    ranges.ranges.extend(f.values.iter().map(|(value, data)| {
        let width = Range::width_of(data.ty)?;
        Some(program.given(value, width).unwrap_or_else(|| {
            if !data.block.expand().is_some_and(|block| dominators.is_reachable(block)) {
                return Range::full(width);
            }
            marks[value.index()] = UNSEEN;
            Range::empty(width)
        }))
    }));
    ranges.ranges.extend(pis.considered().map(|(value, name)| {
        let width = Range::width_of(f[name.original].ty).filter(|_| name.skip.is_none())?;
        marks[value.index()] = UNSEEN;
        Some(Range::empty(width))
    }));
    ranges.ranges.resize(size, Some(Range::empty(Width::BOOL)));
    for &block in dominators.order() {
        marks[ranges.index(Node::Block(block))] = UNSEEN;
        f[block].succs.iter().for_each(|&edge| marks[ranges.index(Node::Edge(edge))] = UNSEEN);
    }
    let (open, path, pending) = Default::default();
    let mut solver = Solver { program, ranges, report, marks, open, path, pending };
    for &block in dominators.order() {
        solver.search(Node::Block(block));
        f[block].instructions.iter().for_each(|&value| solver.search(Node::Value(value)));
        f[block].succs.iter().for_each(|&edge| solver.search(Node::Edge(edge)));
    }
    pis.placed().for_each(|(value, _)| solver.search(Node::Value(value)));
    solver.clear_dead_code()
}

impl<R: FnMut(Event)> Solver<'_, R> {
    #[inline]
    fn search(&mut self, root: Node) {
        if self.marks[self.ranges.index(root)] == UNSEEN {
            self.enter(root);
            self.finish_path();
        }
    }

    fn enter(&mut self, node: Node) {
        let inputs = self.pending.len();
        self.program.inputs(node, |input| {
            if self.marks[self.ranges.index(input)] != SOLVED {
                self.pending.push(input);
            }
        });
        if self.pending.len() == inputs {
            return self.solve_alone(node);
        }
        self.open.push(node);
        let mark = self.open.len() as u32;
        self.marks[self.ranges.index(node)] = mark;
        self.path.push(Visit { mark, reaches: mark, inputs });
    }

    fn finish_path(&mut self) {
        while let Some(visit) = self.path.last_mut() {
            if self.pending.len() > visit.inputs {
                let input = self.pending.pop().expect("an input is left");
                match self.marks[self.ranges.index(input)] {
                    UNSEEN => self.enter(input),
                    mark => visit.reaches = visit.reaches.min(mark),
                }
                continue;
            }
            let Visit { mark, reaches, .. } = *visit;
            self.path.pop();
            match self.path.last_mut() {
                Some(user) if reaches < mark => user.reaches = user.reaches.min(reaches),
                _ if mark as usize == self.open.len() => {
                    let node = self.open.pop().expect("it is open");
                    self.solve_alone(node);
                }
                _ => {
                    let members = self.open.split_off(mark as usize - 1);
                    self.solve_cycle(members);
                }
            }
        }
    }

    fn range(&self, node: Node) -> Range {
        self.ranges.ranges[self.ranges.index(node)].expect("an unknown has a range")
    }

    /// Meanwhile each phi that `node` reads past its loop's test has the range that it has there.
    fn evaluate(&mut self, node: Node) -> Range {
        let (Program { f, dominators, pis, .. }, mut hidden) = (self.program, Vec::new());
        if let Node::Value(user) = node
            && !self.ranges.passed.is_empty()
        {
            for &phi in pis.operands(f, user) {
                if let Some(passed) = self.ranges.passed_by(f, dominators, user, phi) {
                    hidden.push((phi, self.ranges.ranges[phi.index()].replace(passed.range)));
                }
            }
        }
        let range = self.program.evaluate(node, self.range(node).width(), &self.ranges);
        hidden.into_iter().rev().for_each(|(phi, whole)| self.ranges.ranges[phi.index()] = whole);
        range
    }

    fn set(&mut self, node: Node, range: Range, phase: Phase) {
        let index = self.ranges.index(node);
        self.ranges.ranges[index] = Some(range);
        (self.report)(Event::Set(node, range, phase));
    }

    fn solve_alone(&mut self, node: Node) {
        let range = self.evaluate(node);
        self.set(node, range, Phase::Once);
        self.marks[self.ranges.index(node)] = SOLVED;
    }

    fn solve_cycle(&mut self, members: Vec<Node>) {
        let mut cycle = self.cycle(members);
        (self.report)(Event::Cycle(&cycle.members));
        cycle.stale.insert_range(..);
        self.settle(&mut cycle, |old, new, is_overdue| match old.union(new) {
            grown if is_overdue => (old.widened(grown), Phase::Widening),
            grown => (grown, Phase::Growth),
        });
        let narrow = |old: Range, new, is_overdue| {
            (if is_overdue { old } else { old.meet(new) }, Phase::Narrowing)
        };
        cycle.stale.union_with(&cycle.heads);
        self.settle(&mut cycle, narrow);
        cycle.members.iter().for_each(|&node| self.marks[self.ranges.index(node)] = SOLVED);
        for place in 0..cycle.members.len() {
            if let node @ Node::Value(phi) = cycle.members[place]
                && cycle.heads[place]
                && let Some((limit, phase, passed)) = self.limit(phi)
                && self.range(node).meet(limit) != self.range(node)
            {
                self.set(node, self.range(node).meet(limit), phase);
                cycle.disturb(place);
                let passed =
                    passed.map(|it| Passed { range: it.range.meet(self.range(node)), ..it });
                self.ranges.passed.extend(passed.map(|passed| (phi, passed)));
            }
        }
        self.settle(&mut cycle, narrow);
    }

    fn limit(&self, phi: Value) -> Option<(Range, Phase, Option<Passed>)> {
        let solved =
            |value: Value| self.ranges.of(value).filter(|_| self.marks[value.index()] == SOLVED);
        self.program.limit(phi, &solved)
    }

    fn cycle(&mut self, mut members: Vec<Node>) -> Cycle {
        let Program { f, dominators, .. } = self.program;
        members.sort_by_cached_key(|&node| self.position(node));
        for (place, &node) in (0..).zip(&members) {
            self.marks[self.ranges.index(node)] = place;
        }
        let (mut users, mut heads) = (Vec::new(), FixedBitSet::with_capacity(members.len()));
        for (place, &node) in (0..).zip(&members) {
            self.program.inputs(node, |input| match self.marks[self.ranges.index(input)] {
                SOLVED => {}
                input => users.push((input, place)),
            });
            if let Node::Value(value) = node
                && let Some(edges) = self.program.arrivals(value)
            {
                let leads_back = |&edge| dominators.search().is_retreating(f, edge);
                heads.set(place as usize, edges.iter().any(leads_back));
            }
        }
        users.sort_unstable();
        Cycle { stale: FixedBitSet::with_capacity(members.len()), members, users, heads }
    }

    /// Sorts nodes as a run meets them.
    fn position(&self, node: Node) -> (u32, u8, u32) {
        let Program { f, dominators, pis, .. } = self.program;
        let (block, stage) = match node {
            Node::Block(block) => (Some(block), 0),
            Node::Edge(edge) => (Some(f[edge].from), 4),
            Node::Value(value) => match pis.get(value).map(|name| name.site) {
                Some(Site::Join(block)) => (Some(block), 1),
                Some(Site::Edge(edge)) => (Some(f[edge].from), 3),
                Some(site) => (Some(site.block(f)), 2),
                None => (f[value].block.expand(), if let Op::Phi(_) = f[value].op { 1 } else { 2 }),
            },
        };
        (block.map_or(0, |it| dominators.search().rank(it)), stage, self.ranges.index(node) as u32)
    }

    /// Goes round the stale members until none is left. `update` gets the old range, the new one,
    /// and whether the member is a head that has used up its patience.
    fn settle(&mut self, cycle: &mut Cycle, update: impl Fn(Range, Range, bool) -> (Range, Phase)) {
        let mut changes = vec![0u8; cycle.members.len()];
        while let Some(first) = cycle.stale.minimum() {
            for (place, changes) in changes.iter_mut().enumerate().skip(first) {
                if !cycle.stale[place] {
                    continue;
                }
                cycle.stale.remove(place);
                let (node, is_overdue) =
                    (cycle.members[place], cycle.heads[place] && *changes >= PATIENCE);
                let (range, phase) = update(self.range(node), self.evaluate(node), is_overdue);
                if range != self.range(node) {
                    *changes = changes.saturating_add(1);
                    self.set(node, range, phase);
                    cycle.disturb(place);
                }
            }
        }
    }

    /// Only edges carry values out of a block, so its own were solved whether or not it can run.
    fn clear_dead_code(self) -> Ranges {
        let (Program { f, pis, .. }, mut ranges) = (self.program, self.ranges);
        let instructions = (f.blocks.iter().filter(|&(block, _)| !ranges.can_run(block)))
            .flat_map(|(_, data)| data.instructions.iter().copied());
        let names = pis.placed().filter(|(_, name)| match name.site {
            Site::Edge(edge) => !ranges.can_take(edge),
            site => !ranges.can_run(site.block(f)),
        });
        let dead: Vec<Value> = instructions.chain(names.map(|(value, _)| value)).collect();
        for value in dead {
            ranges.ranges[value.index()] = ranges.of(value).map(|it| Range::empty(it.width()));
        }
        ranges
    }
}

impl Cycle {
    fn disturb(&mut self, changed: usize) {
        let first = self.users.partition_point(|&(input, _)| (input as usize) < changed);
        let users = self.users[first..].iter().take_while(|&&(input, _)| input as usize == changed);
        users.for_each(|&(_, user)| self.stale.insert(user as usize));
    }
}
