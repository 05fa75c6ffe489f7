//! A figure that looks the same in any program: styles become attributes, and letters outlines.
//!
//! The command links it. The app has it as a WebAssembly module of its own, which the element lacks.

mod lettering;

use std::collections::{BTreeMap, HashMap};
use std::error::Error;
use std::fmt::Write;

use phiscope_figure::Escaped;
use simplecss::{AttributeOperator, PseudoClass, StyleSheet};
use usvg::roxmltree::{Document, Node};

use lettering::outlines;
pub use lettering::typeset;

/// In bytes of markup, which is some hundreds of blocks. Outlines make a file ten times as large.
pub const MAX_OUTLINED: usize = 1 << 20;

/// These have no attribute, and do nothing in a file.
const FOR_THE_PAGE: [&str; 5] =
    ["cursor", "pointer-events", "white-space", "font-variant-ligatures", "font-feature-settings"];

/// The text stays under its outlines, unseen, so that it can still be searched and read aloud.
/// Past [`MAX_OUTLINED`] there is only the text.
pub fn svg(styled: &str) -> Result<String, Box<dyn Error>> {
    if styled.len() > MAX_OUTLINED {
        return editable_svg(styled);
    }
    let (document, mut found) = (Document::parse(styled)?, Vec::new());
    outlines(typeset(&plain(&document, None))?.root(), &mut found);
    Ok(plain(&document, Some(&found.into_iter().collect())))
}

pub fn editable_svg(styled: &str) -> Result<String, Box<dyn Error>> {
    Ok(plain(&Document::parse(styled)?, None))
}

#[cfg(target_family = "wasm")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn portable(styled: &str) -> Result<String, wasm_bindgen::JsError> {
    svg(styled).map_err(|error| wasm_bindgen::JsError::new(&error.to_string()))
}

fn plain(document: &Document, outlines: Option<&HashMap<String, String>>) -> String {
    let style = document.descendants().find(|node| node.has_tag_name("style"));
    let sheet = StyleSheet::parse(style.and_then(|style| style.text()).unwrap_or_default());
    let mut writer = Writer { sheet, outlines, out: String::new() };
    writer.node(document.root_element());
    writer.out + "\n"
}

struct Writer<'a> {
    sheet: StyleSheet<'a>,
    outlines: Option<&'a HashMap<String, String>>,
    out: String,
}

impl Writer<'_> {
    /// A figure's elements nest a few deep, whatever it shows.
    fn node(&mut self, node: Node) {
        let tag = node.tag_name().name();
        if node.is_text() {
            let lines = node.text().unwrap_or_default().split('\n');
            let lines = Vec::from_iter(lines.map(|line| Escaped(line).to_string()));
            return self.out.push_str(&lines.join("\n"));
        } else if !node.is_element() || tag == "style" {
            return;
        }
        let id = format!("text{}", node.id().get());
        let mut attributes =
            BTreeMap::from_iter(node.attributes().map(|it| (it.name(), it.value())));
        // The rules are in order of specificity.
        for rule in self.sheet.rules.iter().filter(|rule| rule.selector.matches(&Element(node))) {
            attributes.extend(rule.declarations.iter().map(|it| (it.name, it.value)));
        }
        attributes.retain(|name, _| !FOR_THE_PAGE.contains(name));
        // SVG 1.1 has only the hundreds.
        attributes
            .entry("font-weight")
            .and_modify(|it| *it = if *it == "650" { "700" } else { it });
        let space = attributes.remove("space");
        attributes.extend(space.map(|space| ("xml:space", space)));
        let letters = self.outlines.and_then(|outlines| outlines.get(&id));
        match (tag, letters) {
            ("svg", _) => _ = attributes.insert("xmlns", "http://www.w3.org/2000/svg"),
            ("text", Some(_)) => _ = attributes.insert("fill-opacity", "0"),
            ("text", None) => _ = attributes.insert("id", &id),
            _ => {}
        }
        _ = write!(self.out, "<{tag}");
        for (name, value) in attributes {
            _ = write!(self.out, r#" {name}="{}""#, Escaped(value));
        }
        self.out.push('>');
        node.children().for_each(|child| self.node(child));
        _ = match (letters, node.attribute("transform")) {
            (Some(paths), Some(turn)) => {
                write!(self.out, r#"</{tag}><g transform="{turn}">{paths}</g>"#)
            }
            _ => write!(self.out, "</{tag}>{}", letters.map_or("", String::as_str)),
        };
    }
}

struct Element<'a, 'b>(Node<'a, 'b>);

impl simplecss::Element for Element<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Element)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Element)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.has_tag_name(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.prev_sibling_element().is_none()
    }
}
