//! Which retreating edges are back edges.

use phiscope_analysis::paths::path_avoiding;
use phiscope_figure::{Glyph, Mark};
use phiscope_ir::{Block, Edge};

use crate::lesson::{Chapter, Moment, edge_key};
use crate::listing::Listing;
use crate::panels::{Algorithm, section, table};
use crate::prose::{Path, muted, plain, say};

const ALGORITHM: Algorithm = Algorithm {
    credit: "Hecht and Ullman, 1974",
    lines: &[
        "for each retreating edge l → h:",
        "  if h dominates l:",
        "    it is a back edge to header h",
        "  else:",
        "    its cycle is irreducible",
    ],
};

pub struct BackEdges {
    retreating: Vec<Edge>,
    regions: usize,
}

impl BackEdges {
    pub fn new(listing: &Listing, regions: usize) -> BackEdges {
        let (f, search) = (&listing.function, listing.dominators.search());
        let retreating = f.edges.keys().filter(|&edge| search.is_retreating(f, edge)).collect();
        BackEdges { retreating, regions }
    }
}

impl Chapter for BackEdges {
    fn title(&self) -> &'static str {
        "Back edges"
    }

    fn steps(&self) -> usize {
        self.retreating.len()
    }

    fn key(&self, listing: &Listing, step: usize) -> String {
        format!("retreat/{}", edge_key(listing, self.retreating[step]))
    }

    fn legend(&self) -> Vec<(Glyph, &'static str)> {
        vec![
            (Glyph::MarkedEdge(Mark::Contrasted), "The retreating edge"),
            (Glyph::MarkedEdge(Mark::Marked), "A path that avoids its target"),
        ]
    }

    fn moment(&self, listing: &Listing, step: usize) -> Moment {
        let (f, edge) = (&listing.function, self.retreating[step]);
        let (latch, header) = (f[edge].from, f[edge].to);
        let is_back = |edge| listing.dominators.is_back_edge(f, edge);
        let detour = if is_back(edge) { None } else { path_avoiding(f, latch, header) };
        let template = match detour {
            Some(_) => {
                "The path {path} avoids {header}, so {header} does not dominate {latch}. {edge} \
                 retreats but is *not a back edge*: its cycle has another way in."
            }
            None if latch == header => {
                "A block dominates itself, so {edge} is a *back edge*: {header} is a loop’s header \
                 and its own latch."
            }
            None => {
                "Every path to {latch} passes {header}, so {edge} is a *back edge*: {header} is a \
                 loop’s header, and {latch} a latch."
            }
        };
        let (line, detour) = (if detour.is_some() { 5 } else { 3 }, detour.unwrap_or_default());
        let cells = |other: Edge| {
            let verdict = match is_back(other) {
                _ if other > edge => muted(plain("?")),
                true => plain("yes"),
                false => plain("no"),
            };
            [say!(listing, "{other}", other), verdict]
        };
        let verdicts = table(["Edge", "Back edge"], &self.retreating, Some(edge), cells);
        let passed = detour.iter().map(|&edge| (f[edge].from, Mark::Marked));
        Moment {
            sentence: say!(
                listing,
                template,
                edge,
                latch,
                header,
                path = Path(Block::ENTRY, &detour)
            ),
            sections: vec![
                section("Retreating edges", "", [verdicts]),
                ALGORITHM.at(line, say!(listing, "`l → h` is {edge}", edge)),
            ],
            blocks: passed.chain([(latch, Mark::Marked), (header, Mark::Current)]).collect(),
            edges: detour
                .iter()
                .map(|&it| (it, Mark::Marked))
                .chain([(edge, Mark::Contrasted)])
                .collect(),
            hidden_regions: (0..self.regions).collect(),
            ..Moment::default()
        }
    }
}
