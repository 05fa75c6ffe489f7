//! Sets a figure's text in the page's typefaces, which it carries with it.

use std::fmt::Write;
use std::sync::{Arc, Once};

use usvg::tiny_skia_path::PathSegment;
use usvg::{FontResolver, Group, Node, Paint, Tree};

/// A character that one lacks is looked for in this order.
const FONTS: [&[u8]; 6] = [
    include_bytes!("../fonts/PhiscopeSymbols-400.ttf"),
    include_bytes!("../fonts/Inter-400.ttf"),
    include_bytes!("../fonts/Inter-700.ttf"),
    include_bytes!("../fonts/JetBrainsMono-400.ttf"),
    include_bytes!("../fonts/JetBrainsMono-700.ttf"),
    include_bytes!("../fonts/STIXTwoText-700.ttf"),
];

pub fn typeset(svg: &str) -> Result<Tree, usvg::Error> {
    let mut options = usvg::Options::default();
    let fonts = options.fontdb_mut();
    FONTS.iter().for_each(|font| fonts.load_font_data(font.to_vec()));
    fonts.set_serif_family("STIX Two Text");
    // The choice is made among our own, whatever else has been loaded since.
    let (own, choose) = (options.fontdb.clone(), FontResolver::default_font_selector());
    let (fall_back, system) = (FontResolver::default_fallback_selector(), Once::new());
    let note = Once::new();
    options.font_resolver = FontResolver {
        select_font: Box::new(move |font, _| choose(font, &mut own.clone())),
        select_fallback: Box::new(move |character, tried, fonts| {
            fall_back(character, tried, fonts).or_else(|| {
                system.call_once(|| Arc::make_mut(fonts).load_system_fonts());
                fall_back(character, tried, fonts).or_else(|| {
                    note.call_once(|| eprintln!("note: no installed font has `{character}`"));
                    None
                })
            })
        }),
    };
    Tree::from_str(svg, &options)
}

/// The id of each text, and its letters as `<path>`s in the text's own coordinates.
pub fn outlines(group: &Group, found: &mut Vec<(String, String)>) {
    for node in group.children() {
        match node {
            Node::Group(inner) => outlines(inner, found),
            // Its reader may have the font that is lacking here.
            Node::Text(text) if lacks_a_letter(text) => {}
            Node::Text(text) => found.push((text.id().into(), paths(text.flattened()))),
            _ => {}
        }
    }
}

fn lacks_a_letter(text: &usvg::Text) -> bool {
    text.layouted().iter().flat_map(|span| &span.positioned_glyphs).any(|glyph| glyph.id.0 == 0)
}

fn paths(letters: &Group) -> String {
    let mut out = String::new();
    for node in letters.children() {
        let Node::Path(path) = node else { continue };
        let Some(Paint::Color(color)) = path.fill().map(|fill| fill.paint()) else { continue };
        let (red, green, blue) = (color.red, color.green, color.blue);
        _ = write!(out, r##"<path fill="#{red:02x}{green:02x}{blue:02x}" d=""##);
        for segment in path.data().segments() {
            let (command, points) = match segment {
                PathSegment::MoveTo(a) => ('M', vec![a]),
                PathSegment::LineTo(a) => ('L', vec![a]),
                PathSegment::QuadTo(a, b) => ('Q', vec![a, b]),
                PathSegment::CubicTo(a, b, c) => ('C', vec![a, b, c]),
                PathSegment::Close => ('Z', Vec::new()),
            };
            let numbers = points.iter().flat_map(|point| [point.x, point.y]);
            let numbers = numbers.map(|number| ((number * 100.0).round() / 100.0).to_string());
            _ = write!(out, "{command}{}", Vec::from_iter(numbers).join(" "));
        }
        out.push_str(r#""/>"#);
    }
    out
}
