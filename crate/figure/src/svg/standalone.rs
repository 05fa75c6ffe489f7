//! A picture as a file of its own.

const TOKENS: &str = include_str!("../tokens.css");
const STYLES: &str = concat!(
    include_str!("../styles/text.css"),
    include_str!("../styles/cards.css"),
    include_str!("../styles/graph.css"),
    include_str!("../styles/diagrams.css"),
    include_str!("../styles/nests.css"),
);

/// Puts the styles inside the picture, in their light colours, and paper behind it. Only
/// browsers know CSS variables, so each is replaced by its value.
pub fn standalone(svg: &str) -> String {
    let mut pieces = STYLES.split("var(");
    let mut styles = String::from_iter(pieces.next());
    for (name, rest) in pieces.filter_map(|piece| piece.split_once(')')) {
        styles.extend([token(name), rest]);
    }
    let paper =
        format!(r#"<rect x="-0.5" y="-0.5" width="100%" height="100%" fill="{}"/>"#, token("--bg"));
    svg.replacen('\n', &format!("\n<style><![CDATA[\n{styles}]]></style>\n{paper}\n"), 1) + "\n"
}

/// The light theme comes first.
fn token(name: &str) -> &'static str {
    let value =
        |line: &'static str| line.trim().strip_prefix(name)?.strip_prefix(": ")?.strip_suffix(';');
    TOKENS.lines().find_map(value).unwrap_or("inherit")
}
