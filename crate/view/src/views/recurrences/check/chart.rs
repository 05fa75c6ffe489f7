//! The samples of a run as a plot, with their numbers under it or in a table of their own.

use phiscope_figure::{Plot, Series, SeriesKind};

use super::super::Focus;
use super::watch::Sample;
use crate::evolution::maths::code;
use crate::listing::Listing;
use crate::page::{Content, Font, Run, TableRow};
use crate::panels::hint;
use crate::prose::{plain, to_figure, to_text};

const MAX_POINTS: usize = 25;

pub struct Chart<'a> {
    pub listing: &'a Listing,
    pub focus: Focus,
    pub color: u8,
    pub axis: String,
    pub samples: &'a [Sample],
}

impl Chart<'_> {
    pub fn contents(self) -> Vec<Content> {
        let Chart { listing, focus, color, axis, samples: all } = self;
        let samples = &all[..all.len().min(MAX_POINTS)];
        let (name, is_address) = match focus {
            Focus::Value(value, _) => {
                (listing.value(value), listing.function[value].ty.is_pointer())
            }
            Focus::Loop(_) => (Run::new(Font::Code, "trips"), false),
        };
        let origin = samples[0].executed.filter(|_| is_address).unwrap_or(0);
        let is_bound = samples.iter().filter_map(|it| it.predicted).any(|it| it.low != it.high);
        let series = |label: &str, kind, number: fn(&Sample) -> Option<i128>| {
            let is_closed = |&number: &i128| number != i128::MIN && number != i128::MAX;
            let points = samples.iter().map(|it| Some(number(it).filter(is_closed)? - origin));
            Series { label: label.into(), kind, points: points.collect() }
        };
        let mut rows = match is_bound {
            true => vec![
                series("At most", SeriesKind::Bound, |it| Some(it.predicted?.high)),
                series("At least", SeriesKind::Bound, |it| Some(it.predicted?.low)),
            ],
            false => vec![series("Predicted", SeriesKind::Predicted, |it| Some(it.predicted?.low))],
        };
        rows.retain(|row| row.points.iter().any(Option::is_some));
        rows.push(series("Executed", SeriesKind::Executed, |it| it.executed));
        let plot = Plot {
            title: format!("{} in a run", to_text(std::slice::from_ref(&name))),
            name: to_figure(vec![name.series(color)]),
            color: color.into(),
            axis,
            places: samples.iter().map(|sample| sample.at).collect(),
            series: rows,
        };
        let mut contents = vec![Content::Svg(plot.svg())];
        contents.extend((!plot.has_table()).then(|| table(&plot)));
        contents.extend(is_address.then(|| hint("Addresses are in bytes from the first.")));
        contents.extend(
            (all.len() > MAX_POINTS).then(|| hint(&format!("The first {MAX_POINTS} are shown."))),
        );
        contents
    }
}

fn table(plot: &Plot) -> Content {
    let head = [&plot.axis].into_iter().chain(plot.series.iter().map(|series| &series.label));
    let row = |(place, &at): (usize, &i128)| {
        let numbers = [Some(at)].into_iter().chain(plot.series.iter().map(|it| it.points[place]));
        TableRow { cells: numbers.map(|it| code(plain(Plot::spell(it)))).collect(), current: false }
    };
    let rows = plot.places.iter().enumerate().map(row).collect();
    Content::Table { head: head.map(plain).collect(), rows }
}
