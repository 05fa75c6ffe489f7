//! What a request names in vain. A figure tells its author, and a link leaves it out.

use phiscope_figure::fold_name;

use crate::listing::{PICKS, shorten};
use crate::page::{FOLD, Ignored};
use crate::scene::Scene;
use crate::topic::Topic;

/// Those of all views, as a reader can turn from one to another. A name follows each `:`.
const CONTROLS: &str = "answer: assume axes copies direction flavor fold follow form goal input: \
    lesson matrix mode nest parameter: phis pis question questions spelling stage: stdin \
    subscripts unset";

pub fn is_known(control: &str) -> bool {
    let kind = control.split_inclusive(':').next().unwrap_or_default();
    CONTROLS.split(' ').any(|known| known == kind)
}

/// `There is no KIND “NAME”, only A, B.`
pub fn no_such(kind: &str, name: &str, others: &[String]) -> String {
    const MAX_NAMED: usize = 12;
    let named = others[..others.len().min(MAX_NAMED)].join(", ");
    let rest = match others.len() {
        0 => ".".into(),
        1..=MAX_NAMED => format!(", only {named}."),
        _ => format!(", only {named}…"),
    };
    format!("There is no {kind} “{}”{rest}", shorten(name))
}

/// To be asked once `scene` is made, and so has read its controls.
pub fn ignored(topic: &Topic, scene: &Scene) -> Vec<Ignored> {
    let (listing, mut ignored) = (&scene.listing, topic.ignored.take());
    let mut add = |control: Option<&str>, reason| {
        ignored.push(Ignored { control: control.map(Into::into), reason });
    };
    let fields = topic.fields.take();
    for (control, value) in &topic.request.choices {
        let kind = control.split_inclusive(':').next().unwrap_or_default();
        let fields = Vec::from_iter(fields.iter().filter(|it| it.starts_with(kind)).cloned());
        let is_read = !fields.is_empty() || kind == "input:" && topic.request.view == "run";
        if !is_known(control) {
            let alike = CONTROLS.split(' ').find(|it| it.get(..3) == control.get(..3));
            let advice = alike.map(|it| format!(" Is it “{it}”?")).unwrap_or_default();
            add(Some(control), no_such("option", control, &[]) + &advice);
        } else if matches!(kind, "input:" | "parameter:") && is_read && !fields.contains(control) {
            add(Some(control), no_such("option", control, &fields));
        } else if control == FOLD {
            let header = |id| fold_name(listing.function.block_name(listing.loops[id].header));
            let headers = Vec::from_iter(listing.loops.ids().map(header));
            let is_loop =
                |name: &&str| ["", "*"].contains(name) || headers.iter().any(|it| it == name);
            let lost = value.split(',').find(|name| !is_loop(name));
            lost.into_iter().for_each(|name| add(Some(FOLD), no_such("loop at", name, &headers)));
        }
    }
    let pick = topic.request.pick.as_deref().filter(|_| !scene.knows_pick);
    let mut parts = pick.into_iter().flat_map(|it| it.split(PICKS)).filter(|it| !it.is_empty());
    if let Some(lost) = parts.find(|part| listing.resolve(part).is_none()) {
        add(None, format!("There is no “{}” to select in this view.", shorten(lost)));
    }
    ignored
}
