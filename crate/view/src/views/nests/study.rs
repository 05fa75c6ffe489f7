//! One band of loops, with a name for each thing in it.

use phiscope_analysis::affine::Extent;
use phiscope_analysis::dependence::Dependence;
use phiscope_figure::nest::NestFigure;
use phiscope_ir::{Language, Op, Span, Value};
use phiscope_transform::nests::c::{self, Plain};
use phiscope_transform::nests::{Band, Judge, Schedule};

use crate::lesson::Slides;
use crate::listing::{Listing, shorten};
use crate::page::{Action, Choice, Content, Font, KeyEntry, Prose, Run, Section, Segment};
use crate::panels::section;
use crate::prose::{plain, to_text};
use crate::scene::Scene;
use crate::{Source, dependence};

pub struct Study<'a> {
    pub source: &'a Source,
    pub listing: &'a Listing,
    pub band: Band<'a>,
    pub judge: Judge<'a>,
    /// The nest's indices and parameters.
    pub names: Plain,
}

/// What a scene gets, once the listing is no longer borrowed.
#[derive(Default)]
pub struct Shown {
    pub figure: NestFigure,
    pub choice: Option<Choice>,
    pub sections: Vec<Section>,
    pub footer: Vec<Section>,
    pub key: Vec<KeyEntry>,
    pub marks: Vec<Span>,
    pub obstacles: Vec<Span>,
    pub lesson: Vec<Slides>,
}

impl Shown {
    pub fn fill(self, scene: &mut Scene) {
        scene.show_nest(self.figure);
        (scene.panel.choice, scene.panel.sections) = (self.choice, self.sections);
        (scene.footer, scene.key, scene.obstacles) = (self.footer, self.key, self.obstacles);
        scene.marks = self.marks.into_iter().map(|span| (span, 0)).collect();
        self.lesson.into_iter().for_each(|chapter| scene.add(chapter));
    }
}

pub fn code(text: impl Into<String>) -> Prose {
    vec![Run::new(Font::Code, text)]
}

/// `(1,−1)`, which is narrow enough for code type.
pub fn vector(entries: &[Extent]) -> String {
    dependence::distance(entries).replace(' ', "")
}

pub fn entry(extent: Extent) -> String {
    vector(&[extent]).replace(['(', ')'], "")
}

/// Without its comments' line breaks and its indentation.
pub fn one_line(text: &str) -> String {
    const MAX_WORDS: usize = 60;
    Vec::from_iter(text.split_whitespace().take(MAX_WORDS)).join(" ")
}

impl<'a> Study<'a> {
    pub fn new(source: &'a Source, listing: &'a Listing, band: Band<'a>) -> Study<'a> {
        let nest = band.nest;
        let indices = nest.levels.iter().map(|level| dependence::index(listing, nest, level.id));
        let parameters = nest.parameters.iter().map(|&it| dependence::monomial(listing, nest, it));
        let mut names = Plain(indices.chain(parameters).map(|it| to_text(&it.prose())).collect());
        // Loops side by side may each have their own `j`, and need no prime to tell them apart.
        for level in 0..nest.levels.len() {
            let stem = names.0[level].split(['′', '″']).next().unwrap_or_default().to_owned();
            let mut around = nest.path(level).into_iter().chain(nest.levels.len()..names.0.len());
            if around.all(|other| names.0[other] != stem) {
                names.0[level] = stem;
            }
        }
        let judge = Judge::new(&listing.function, &listing.loops, band);
        Study { source, listing, band, judge, names }
    }

    pub fn c(&self) -> c::Source<'a> {
        c::Source { text: &self.source.text, f: &self.listing.function, loops: &self.listing.loops }
    }

    pub fn found(&self) -> &'a [Dependence] {
        &self.band.nest.dependences.found
    }

    pub fn index(&self, place: usize) -> &str {
        &self.names.0[self.band.first + place]
    }

    /// The same names, with the counters of `schedule` in place of the band's indices.
    pub fn counters(&self, schedule: &Schedule) -> Plain {
        let mut names = self.names.clone();
        let spare = ["t", "u", "v", "w"]
            .map(String::from)
            .into_iter()
            .chain((1..).map(|it| format!("c{it}")));
        let mut spare = spare.filter(|name| !self.names.0.contains(name));
        for counter in &schedule.loops {
            let old = counter.copy.map(|place| self.index(place).to_owned());
            names.0[counter.variable] = old.or_else(|| spare.next()).unwrap_or_default();
        }
        names
    }

    /// Where the source has what `access` reads or writes.
    pub fn place(&self, access: Value) -> Span {
        let f = &self.listing.function;
        let own = match (f[access].op, f.language) {
            (Op::Store, Language::C | Language::Tac) => f.mentions(access)[1],
            (Op::Phi(Some(variable)), _) => {
                let blocks = self.listing.loops.blocks(self.band.nest.levels[0].id);
                let mut all = blocks.iter().flat_map(|&block| &f[block].instructions);
                all.rfind(|&&it| f[it].op == Op::Set(variable))
                    .map(|&it| f[it].span)
                    .unwrap_or_default()
            }
            _ => f[access].span,
        };
        if own.is_empty() { self.listing.span(access) } else { own }
    }

    /// `A[i][j]`, or the name of a scalar.
    pub fn end(&self, value: Value) -> Prose {
        let f = &self.listing.function;
        match self.band.nest.access(value) {
            Some(_) if f.language == Language::C && !self.place(value).is_empty() => {
                code(shorten(&one_line(self.source.slice(self.place(value)))))
            }
            Some(_) => code(to_text(&dependence::access(self.listing, self.band.nest, value))),
            None => code(self.name(value)),
        }
    }

    /// Without the subscript of a version.
    pub fn name(&self, value: Value) -> String {
        match self.listing.variable_of(value) {
            Some(variable) => self.listing.variable(variable).text,
            None => to_text(&dependence::name(self.listing, value)),
        }
    }

    /// New C, with the button that opens its file.
    pub fn listing_section(&self, title: &str, excerpt: &str, file: Option<String>) -> Section {
        const MAX_LINES: usize = 60;
        let lines =
            excerpt.lines().take(MAX_LINES).map(|line| code(line.replace('\t', "  "))).collect();
        let open = file.map(|text| {
            let action =
                Action::Open { name: format!("{}, transformed", self.listing.function.name), text };
            let options = vec![Segment { label: plain(""), selected: false, action }];
            Content::Commands(vec![Choice { label: "Open in the editor".into(), options }])
        });
        section(title, "", [Content::Pseudocode { lines, current: None }].into_iter().chain(open))
    }
}
