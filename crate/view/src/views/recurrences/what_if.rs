//! The field in which the reader adds assumptions.

use phiscope_analysis::Loop;

use crate::evolution::{supposition, trips};
use crate::listing::Listing;
use crate::page::{Content, Field, Section};
use crate::panels::{facts, hint, section};
use crate::prose::to_text;
use crate::topic::Topic;

const CONTROL: &str = "assume";

pub struct WhatIf {
    /// There is none if nothing can be assumed.
    field: Option<Field>,
    /// The function without the assumptions, if there are any.
    before: Option<Listing>,
}

impl WhatIf {
    /// Adds to `listing` whatever the reader assumes.
    pub fn apply(topic: &Topic, listing: Listing) -> (Listing, WhatIf) {
        let text = topic.typed(CONTROL).unwrap_or_default();
        let assumed = (!text.trim().is_empty()).then(|| supposition::assuming(&listing, text));
        let inputs = supposition::inputs(&listing);
        let field = (assumed.is_some() || !inputs.is_empty()).then(|| Field {
            control: CONTROL.into(),
            label: "Assume".into(),
            value: text.into(),
            placeholder: inputs.first().map(|it| format!("{} > 0", it.name)).unwrap_or_default(),
            problem: assumed.as_ref().and_then(|it| it.as_ref().err()).cloned().unwrap_or_default(),
            ..Field::default()
        });
        match assumed {
            Some(Ok(function)) => {
                (topic.listing(function), WhatIf { field, before: Some(listing) })
            }
            _ => (listing, WhatIf { field, before: None }),
        }
    }

    pub fn section(self, listing: &Listing, id: Loop) -> Option<Section> {
        let effect = self.before.map(|before| {
            let (before, after) = (trips::caption(&before, id), trips::caption(listing, id));
            let name = listing.loop_name(id).text;
            match to_text(&before) == to_text(&after) {
                true => hint(&format!("That does not change the count of {name}.")),
                false => {
                    facts([(&*format!("{name} before"), before), (&format!("{name} now"), after)])
                }
            }
        });
        let contents = [Content::Fields(vec![self.field?])].into_iter().chain(effect);
        Some(section("What if", "comparisons of the inputs", contents))
    }
}
