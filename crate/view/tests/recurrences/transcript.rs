//! A panel as text.

use phiscope_view::page::{Content, Panel, Run};
use phiscope_view::prose::to_text;

pub fn text(prose: &[Run]) -> String {
    to_text(prose).replace('\u{a0}', " ")
}

/// The sections whose titles start with one of `titles`. The first has the title "About".
pub fn transcript(panel: &Panel, titles: &[&str]) -> String {
    let mut out = String::new();
    for section in &panel.sections {
        let title = if section.title.is_empty() { "About" } else { &section.title };
        if titles.iter().any(|wanted| title.starts_with(wanted)) {
            out += &format!("{title}\n");
            for line in section.contents.iter().flat_map(lines) {
                out += format!("  {line}").trim_end();
                out += "\n";
            }
        }
    }
    out
}

fn lines(content: &Content) -> Vec<String> {
    let cells = |cells: &[Vec<Run>]| Vec::from_iter(cells.iter().map(|it| text(it))).join(" | ");
    match content {
        Content::Headline(prose) | Content::Paragraph(prose) => vec![text(prose)],
        Content::Verdict { holds, text: prose } => {
            vec![format!("{} {}", if *holds { '✓' } else { '✕' }, text(prose))]
        }
        Content::Facts(facts) => {
            facts.iter().map(|it| format!("{}: {}", it.label, text(&it.value))).collect()
        }
        Content::Fields(fields) => fields
            .iter()
            .map(|it| format!("{} = [{}] {}", it.label, it.value, it.problem))
            .collect(),
        Content::List(items) => (items.iter())
            .map(|it| {
                let indent = "  ".repeat(it.depth as usize);
                format!("{indent}{}  {}", text(&it.label), text(&it.detail))
            })
            .collect(),
        Content::Table { head, rows } => {
            [cells(head)].into_iter().chain(rows.iter().map(|row| cells(&row.cells))).collect()
        }
        Content::Derivation(steps) => (1..)
            .zip(steps)
            .map(|(number, it)| format!("{number}. {}  {}", text(&it.text), text(&it.formula)))
            .collect(),
        Content::Svg(svg) => {
            let label = svg.split_once("aria-label=\"").and_then(|it| it.1.split_once('"'));
            vec![label.expect("a plot has a label").0.into()]
        }
        _ => Vec::new(),
    }
}
