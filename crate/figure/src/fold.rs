//! Folds loops away: each becomes one card, with the edges that enter and leave it.

use std::iter::successors;

use rustc_hash::FxHashMap;

use crate::{Arc, Card, CardKind, Edge, Figure, Mark, Note, Place, Region, Row};

/// Where the items of a figure went when it was folded.
#[derive(Clone, Debug, Default)]
pub struct Folding {
    cards: Vec<usize>,
    /// For each card that is left, the one that it was, unless it is a folded loop.
    origins: Vec<Option<usize>>,
    edges: Vec<Option<usize>>,
    regions: Vec<Option<usize>>,
}

impl Folding {
    /// The card itself, or the loop that hides it.
    pub fn card(&self, card: usize) -> usize {
        self.cards[card]
    }

    pub fn origin(&self, shown: usize) -> Option<usize> {
        self.origins[shown]
    }

    pub fn hides(&self, card: usize) -> bool {
        self.origin(self.card(card)).is_none()
    }

    pub fn place(&self, place: Place) -> Option<Place> {
        (!self.hides(place.card)).then(|| Place { card: self.card(place.card), ..place })
    }

    pub fn note(&self, note: Note) -> Option<Note> {
        Some(Note { at: self.place(note.at)?, ..note })
    }

    pub fn edge(&self, edge: usize) -> Option<usize> {
        self.edges[edge]
    }

    pub fn region(&self, region: usize) -> Option<usize> {
        self.regions[region]
    }
}

impl Mark {
    /// What a folded loop shows of the marks in it.
    pub fn or_stronger(self, other: Mark) -> Mark {
        let order = [Mark::Current, Mark::Contrasted, Mark::Marked, Mark::None];
        order.into_iter().find(|mark| [self, other].contains(mark)).unwrap_or(Mark::Dimmed)
    }
}

/// What a list of folds calls the loop that a block heads, and what `data-fold` holds.
pub fn fold_name(header: &str) -> String {
    header.replace(',', ";")
}

/// Whether a list such as `for.cond,while.cond` folds the loop of `header`. With a `*` in it, it
/// folds the loops that it does not name.
pub fn is_folded(list: &str, header: &str) -> bool {
    let has = |name: &str| list.split(',').any(|word| word == name);
    !list.is_empty() && has("*") != has(&fold_name(header))
}

impl Figure {
    /// Folds the loops in `list`, which [`is_folded`] reads.
    pub fn fold(&mut self, list: &str) -> Folding {
        let is_wanted =
            |region: &Region| region.header.is_some_and(|it| is_folded(list, &self.cards[it].name));
        let wanted: Vec<bool> = self.regions.iter().map(is_wanted).collect();
        let outermost = |region| {
            let around = successors(Some(region), |&inner: &usize| self.regions[inner].parent);
            around.filter(|&region| wanted[region]).last()
        };
        let hiders: Vec<Option<usize>> = (0..self.regions.len()).map(outermost).collect();

        let mut folding = Folding::default();
        let mut kept = 0..;
        folding.regions =
            hiders.iter().map(|hider| hider.map_or_else(|| kept.next(), |_| None)).collect();
        self.fold_cards(&hiders, &mut folding);
        self.fold_edges(&mut folding);
        let mut hidden = hiders.iter();
        self.regions.retain(|_| hidden.next() == Some(&None));
        for region in &mut self.regions {
            region.parent = region.parent.and_then(|parent| folding.region(parent));
            region.header = region.header.map(|header| folding.card(header));
        }
        let arc = |arc: Arc| {
            let phi = folding.place(arc.phi)?;
            Some(Arc { phi, update: folding.place(arc.update).unwrap_or(phi), ..arc })
        };
        self.arcs = self.arcs.drain(..).filter_map(arc).collect();
        self.notes = self.notes.drain(..).filter_map(|note| folding.note(note)).collect();
        folding
    }

    /// A loop's card takes the place of the first card in it.
    fn fold_cards(&mut self, hiders: &[Option<usize>], folding: &mut Folding) {
        let hider = |card: &Card| hiders[card.region?];
        let mut sizes = vec![0; hiders.len()];
        self.cards.iter().filter_map(hider).for_each(|region| sizes[region] += 1);
        let mut loops: Vec<Option<Card>> = (self.regions.iter().zip(sizes))
            .map(|(region, size)| (size > 0).then(|| self.loop_card(region, size)))
            .collect();
        let mut places = vec![0; hiders.len()];
        for (index, card) in std::mem::take(&mut self.cards).into_iter().enumerate() {
            let Some(region) = hider(&card) else {
                folding.cards.push(self.cards.len());
                folding.origins.push(Some(index));
                self.cards.push(card);
                continue;
            };
            if let Some(folded) = loops[region].take() {
                places[region] = self.cards.len();
                folding.origins.push(None);
                self.cards.push(folded);
            }
            folding.cards.push(places[region]);
            let mark = &mut self.cards[places[region]].mark;
            *mark = mark.or_stronger(card.mark);
        }
        for card in &mut self.cards {
            card.region = card.region.and_then(|region| folding.region(region));
        }
    }

    fn loop_card(&self, region: &Region, blocks: usize) -> Card {
        let header = &self.cards[region.header.expect("only natural loops fold")];
        let caption = Row { text: region.detail.clone(), ..Row::default() };
        Card {
            name: header.name.clone(),
            label: region.label.clone(),
            title: if blocks == 1 { "1 block".into() } else { format!("{blocks} blocks") },
            detail: header.detail.clone(),
            rows: Vec::from_iter((!caption.text.is_empty()).then_some(caption)),
            region: region.parent,
            kind: CardKind::Folded,
            mark: if region.selected { Mark::Marked } else { Mark::Dimmed },
            pick: region.pick.clone(),
            ..Card::default()
        }
    }

    /// A loop's exits to one block become one edge, without the label of any.
    fn fold_edges(&mut self, folding: &mut Folding) {
        let mut exits = FxHashMap::default();
        for edge in std::mem::take(&mut self.edges) {
            let (from, to) = (folding.card(edge.from), folding.card(edge.to));
            let next = self.edges.len();
            let (place, label) = match folding.hides(edge.from) {
                true if from == to => (None, String::new()),
                true => (Some(*exits.entry((from, to)).or_insert(next)), String::new()),
                false => (Some(next), edge.label),
            };
            folding.edges.push(place);
            if place == Some(next) {
                self.edges.push(Edge { from, to, label, ..edge });
            } else if let Some(place) = place {
                self.edges[place].mark = self.edges[place].mark.or_stronger(edge.mark);
            }
        }
    }
}
