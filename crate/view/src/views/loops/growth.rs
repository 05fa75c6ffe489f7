//! Each natural loop, growing backwards from its latches.

use cranelift_entity::{EntityRef, SecondaryMap};
use phiscope_analysis::loops::Event;
use phiscope_analysis::{Loop, Loops};
use phiscope_figure::{Glyph, Mark};
use phiscope_ir::Block;

use crate::lesson::{Chapter, Moment, edge_key};
use crate::listing::Listing;
use crate::page::Prose;
use crate::panels::{Algorithm, chips, section};
use crate::prose::{Count, Fresh, say};

const ALGORITHM: Algorithm = Algorithm {
    credit: "inner loops first",
    lines: &[
        "for each back edge l → h:",
        "  body(h) holds h; add(l)",
        "add(b):",
        "  if b is not in body(h):",
        "    put b there, with its inner loop",
        "    for each predecessor p: add(p)",
        "body(h) is the natural loop of h",
    ],
};

pub struct Growth {
    /// A step without an event finds its loop complete.
    steps: Vec<(Loop, Option<Event>)>,
    completed_at: SecondaryMap<Loop, usize>,
    regions: usize,
}

impl Growth {
    pub fn new(listing: &Listing, regions: usize) -> Growth {
        let (f, mut events) = (&listing.function, Vec::new());
        Loops::traced(f, &listing.dominators, |event| {
            let header = match event {
                Event::Started(edge) => f[edge].to,
                Event::Grew { header, .. } => header,
            };
            events.push((listing.loops.headed_by(header).unwrap(), Some(event)));
        });
        let (mut steps, mut completed_at) = (Vec::new(), SecondaryMap::new());
        for of_one_loop in events.chunk_by(|a, b| a.0 == b.0) {
            steps.extend(of_one_loop);
            completed_at[of_one_loop[0].0] = steps.len();
            steps.push((of_one_loop[0].0, None));
        }
        Growth { steps, completed_at, regions }
    }

    /// In the order of joining.
    fn body(&self, listing: &Listing, step: usize) -> Vec<Block> {
        let (id, loops) = (self.steps[step].0, &listing.loops);
        let first = self.steps[..step].iter().rposition(|it| it.0 != id).map_or(0, |it| it + 1);
        let mut body = vec![loops[id].header];
        for &(_, event) in &self.steps[first..=step] {
            if let Some(Event::Grew { edge, inner, .. }) = event {
                match inner.and_then(|header| loops.headed_by(header)) {
                    Some(inner) => body.extend(loops.blocks(inner)),
                    None => body.push(listing.function[edge].from),
                }
            }
        }
        body
    }

    fn tell(&self, listing: &Listing, step: usize) -> (Prose, u32) {
        let (id, event) = self.steps[step];
        let (f, data) = (&listing.function, &listing.loops[id]);
        let header = data.header;
        match event {
            Some(Event::Started(edge)) => {
                let template = if f[edge].from == header {
                    "The back edge {edge} starts at its own header, so it adds no other block."
                } else if edge == data.back_edges[0] {
                    "The loop of the back edge {edge} holds {header}, and every block that can reach \
                     the latch {latch} without passing {header}."
                } else {
                    "{edge} is another back edge to {header}. One header has one loop, so the same \
                     body grows on from {latch}."
                };
                (say!(listing, template, edge, header, latch = f[edge].from), 2)
            }
            Some(Event::Grew { edge, inner, .. }) => {
                let inner = inner.and_then(|header| listing.loops.headed_by(header));
                let template = match inner {
                    Some(_) => {
                        "{from} leads to {to}, and is part of {inner}. That whole loop joins, so it \
                         is nested in this one."
                    }
                    None if f[edge].to == header => {
                        "The latch {from} joins first. From there the search goes backwards, against the edges."
                    }
                    None => {
                        "{from} leads to {to}, which is in the body, so it can reach a latch too, and joins."
                    }
                };
                (say!(listing, template, from = Fresh(f[edge].from), to = f[edge].to, inner), 5)
            }
            None => {
                let template = "Every other way back ends at the header {header}, so {id} is complete, with {count}.";
                let count = Count(listing.loops.blocks(id).len(), "block");
                (say!(listing, template, header, id = Fresh(id), count), 7)
            }
        }
    }
}

impl Chapter for Growth {
    fn title(&self) -> &'static str {
        "Natural loops"
    }

    fn steps(&self) -> usize {
        self.steps.len()
    }

    fn key(&self, listing: &Listing, step: usize) -> String {
        let (f, (id, event)) = (&listing.function, self.steps[step]);
        let header = f.block_name(listing.loops[id].header);
        match event {
            Some(Event::Started(edge)) => format!("latch/{}", edge_key(listing, edge)),
            Some(Event::Grew { edge, .. }) => {
                format!("grow/{header}/{}", f.block_name(f[edge].from))
            }
            None => format!("loop/{header}"),
        }
    }

    fn ticks(&self, listing: &Listing) -> Vec<(usize, String)> {
        let ends = self.steps.iter().enumerate().filter(|(_, it)| it.1.is_none());
        ends.map(|(step, it)| (step, listing.loop_name(it.0).text)).collect()
    }

    fn legend(&self) -> Vec<(Glyph, &'static str)> {
        vec![
            (Glyph::MarkedCard(Mark::Marked), "In the loop’s body so far"),
            (Glyph::MarkedEdge(Mark::Contrasted), "Back edge of this loop"),
        ]
    }

    fn moment(&self, listing: &Listing, step: usize) -> Moment {
        let (id, event) = self.steps[step];
        let (header, body) = (listing.loops[id].header, self.body(listing, step));
        let (sentence, line) = self.tell(listing, step);
        let (edge, current) = match event {
            Some(Event::Grew { edge, .. }) => (Some(edge), listing.function[edge].from),
            Some(Event::Started(edge)) => (Some(edge), header),
            None => (None, header),
        };
        let is_found = |&region: &usize| {
            region < listing.loops.ids().len() && self.completed_at[Loop::new(region)] <= step
        };
        let back_edges = listing.loops[id].back_edges.iter().map(|&it| (it, Mark::Contrasted));
        Moment {
            sentence,
            sections: vec![
                section("Body", "in the order of joining", [chips(listing, &body, body.len())]),
                ALGORITHM.at(line, say!(listing, "`h` is {header}", header)),
            ],
            blocks: body
                .iter()
                .map(|&it| (it, Mark::Marked))
                .chain([(current, Mark::Current)])
                .collect(),
            edges: back_edges.chain(edge.map(|edge| (edge, Mark::Current))).collect(),
            hidden_regions: (0..self.regions).filter(|region| !is_found(region)).collect(),
            ..Moment::default()
        }
    }
}
