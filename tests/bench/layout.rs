//! Lays out each function of at least MIN_BLOCKS blocks, and has Graphviz's `dot` lay out the
//! same boxes and edges. Lists the ten whose crossings compare worst, and the total.
//!
//! `cargo run --release --example layout -- MIN_BLOCKS FILE...`

use std::collections::BTreeSet;
use std::error::Error;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use phiscope_figure::{Figure, Layout};
use phiscope_view::Workspace;
use phiscope_view::page::Request;

const RUNS: usize = 5;
const LISTED: usize = 10;
const POINTS_PER_INCH: f64 = 72.0;

type Fallible<T> = Result<T, Box<dyn Error>>;
/// Milliseconds, crossings and megapixels.
type Measures = [f64; 3];

fn main() -> Fallible<()> {
    let mut arguments = std::env::args().skip(1);
    let min_blocks: u32 = arguments.next().ok_or("expected MIN_BLOCKS FILE...")?.parse()?;
    let start_up = graphviz("")?[0];
    let (mut rows, mut our_total, mut their_total) = (Vec::new(), [0.0; 3], [0.0; 3]);
    println!("| Function | Blocks | ms | dot | Ratio | Crossings | dot | Megapixels | dot |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for path in arguments {
        let mut workspace = Workspace::open(std::fs::read_to_string(&path)?, None);
        let functions = (0..).zip(workspace.outline().functions);
        for (function, entry) in functions.filter(|(_, entry)| entry.blocks >= min_blocks) {
            workspace.show(&Request { function, view: "graph".into(), ..Request::default() });
            let figure = workspace.figure().ok_or("no figure")?;
            let (time, layout) = fastest(|| Ok(Layout::new(figure)))?;
            let area = f64::from(layout.width()) * f64::from(layout.height()) / 1e6;
            let ours = [time, crossings(figure, &layout) as f64, area];
            let mut theirs = graphviz(&statements(figure, &layout))?;
            theirs[0] -= start_up;
            rows.push((entry.name, entry.blocks, ours, theirs));
            our_total = std::array::from_fn(|index| our_total[index] + ours[index]);
            their_total = std::array::from_fn(|index| their_total[index] + theirs[index]);
        }
    }
    rows.sort_by_key(|(_, _, ours, theirs)| (theirs[1] - ours[1]) as i64);
    for (name, blocks, ours, theirs) in rows.iter().take(LISTED) {
        print_row(&format!("{name:.40}"), &blocks.to_string(), *ours, *theirs);
    }
    print_row(&format!("All {}", rows.len()), "", our_total, their_total);
    Ok(())
}

fn print_row(name: &str, blocks: &str, ours: Measures, theirs: Measures) {
    let ([time, crossings, area], [dot_time, dot_crossings, dot_area]) = (ours, theirs);
    print!("| {name} | {blocks} | {time:.1} | {dot_time:.0} | {:.0}x ", dot_time / time);
    println!("| {crossings} | {dot_crossings} | {area:.0} | {dot_area:.0} |");
}

fn fastest<T>(run: impl Fn() -> Fallible<T>) -> Fallible<(f64, T)> {
    let timed = || -> Fallible<(f64, T)> {
        let start = Instant::now();
        let result = run()?;
        Ok((start.elapsed().as_secs_f64() * 1e3, result))
    };
    let first = timed()?;
    (1..RUNS).try_fold(first, |(best, result), _| Ok((best.min(timed()?.0), result)))
}

/// The points at which edges to different blocks cross. A bundle counts as one line.
fn crossings(figure: &Figure, layout: &Layout) -> usize {
    let (mut level, mut upright) = (BTreeSet::new(), BTreeSet::new());
    for (index, edge) in figure.edges.iter().enumerate() {
        for pair in layout.edge_line(index).windows(2) {
            let (a, b) = (pair[0], pair[1]);
            match a.y == b.y {
                true => level.insert((a.y, a.x.min(b.x), a.x.max(b.x), edge.to)),
                false => upright.insert((a.x, a.y.min(b.y), a.y.max(b.y), edge.to)),
            };
        }
    }
    let mut points = BTreeSet::new();
    for &(y, left, right, target) in &level {
        for &(x, top, bottom, other) in upright.range((left + 1, 0, 0, 0)..(right, 0, 0, 0)) {
            points.extend((top < y && y < bottom && target != other).then_some((x, y)));
        }
    }
    points.len()
}

fn statements(figure: &Figure, layout: &Layout) -> String {
    let inches = |pixels: i32| f64::from(pixels) / POINTS_PER_INCH;
    let boxes = (0..figure.cards.len()).map(|card| {
        let rect = layout.card_rect(card);
        format!("{card} [width={} height={}]\n", inches(rect.width), inches(rect.height))
    });
    boxes.chain(figure.edges.iter().map(|edge| format!("{} -> {}\n", edge.from, edge.to))).collect()
}

/// The crossings are those that `dot` itself reports. Its gaps are set to ours.
fn graphviz(statements: &str) -> Fallible<Measures> {
    let graph = format!(
        "digraph {{ nodesep=0.42 ranksep=0.4 node [shape=box fixedsize=true label=\"\"] {statements} }}"
    );
    let dot = |flags: &[&str]| -> Fallible<String> {
        let mut command = Command::new("dot");
        command.args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|error| format!("cannot run dot: {error}"))?;
        child.stdin.take().ok_or("no pipe to dot")?.write_all(graph.as_bytes())?;
        let output = child.wait_with_output()?;
        Ok(String::from_utf8([output.stdout, output.stderr].concat())?)
    };
    let (time, _) = fastest(|| dot(&["-Tplain"]))?;
    let report = dot(&["-Tplain", "-v"])?;
    let number = |start: &str, word: usize| -> Option<f64> {
        report.lines().rfind(|line| line.starts_with(start))?.split(' ').nth(word)?.parse().ok()
    };
    let size = number("graph ", 2).zip(number("graph ", 3)).ok_or("dot drew nothing")?;
    let area = size.0 * size.1 * POINTS_PER_INCH * POINTS_PER_INCH / 1e6;
    Ok([time, number("mincross ", 2).unwrap_or(0.0), area])
}
