//! Writing SVG: the one place where text is escaped, and the shapes that recur.

use std::fmt::{self, Display};

use crate::geometry::{Point, Rect, point};
use crate::measure::Font;
use crate::{COLORS, Mark, Pick, Run, Style};

/// Appends to a string, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt($out, format_args!($($format)*));
    }};
}
pub(crate) use put;

const SUBSCRIPT_DROP: i32 = 3;

/// Text that stays text, in an element or in an attribute.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut written = 0;
        for (at, c) in self.0.char_indices() {
            let substitute = match c {
                '<' => "&lt;",
                '>' => "&gt;",
                '&' => "&amp;",
                '"' => "&quot;",
                '\t' | '\n' | '\r' => " ",
                // XML has no way to write these.
                '\0'..' ' | '\u{fffe}' | '\u{ffff}' => "\u{fffd}",
                _ => continue,
            };
            out.write_str(&self.0[written..at])?;
            out.write_str(substitute)?;
            written = at + c.len_utf8();
        }
        out.write_str(&self.0[written..])
    }
}

/// The `data-pick` attribute, if there is a pick.
pub struct Picked<'a>(pub &'a Pick);

impl Display for Picked<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|pick| write!(out, r#" data-pick="{}""#, Escaped(pick)))
    }
}

/// The `data-box` attribute, by which the page knows whether an element is in sight.
pub struct Boxed(pub Rect);

impl Display for Boxed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Rect { x, y, width, height } = self.0;
        write!(out, r#" data-box="{x} {y} {width} {height}""#)
    }
}

/// A class or an attribute that is only sometimes there.
pub fn when(condition: bool, markup: &'static str) -> &'static str {
    if condition { markup } else { "" }
}

pub fn mark_class(mark: Mark) -> &'static str {
    match mark {
        Mark::None => "",
        Mark::Current => " current",
        Mark::Marked => " marked",
        Mark::Contrasted => " contrasted",
        Mark::Dimmed => " dimmed",
    }
}

/// A whole picture. Half a pixel's shift puts thin lines on the pixel grid. Each child of
/// the root is to be one line, so that the page can take them in a few at a time.
pub fn picture(size: Point, title: &str, draw: impl FnOnce(&mut String)) -> String {
    let Point { x, y } = size;
    let mut out = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xml:space="preserve" class="figure" width="{x}" height="{y}" viewBox="-0.5 -0.5 {x} {y}" "#
    );
    match title {
        "" => out.push_str(r#"aria-hidden="true">"#),
        _ => put!(&mut out, r#"role="img" aria-label="{}">"#, Escaped(title)),
    }
    out.push('\n');
    draw(&mut out);
    out + "</svg>"
}

pub fn rect(out: &mut String, class: &str, Rect { x, y, width, height }: Rect, radius: i32) {
    put!(out, r#"<rect class="{class}" width="{width}" height="{height}""#);
    for (name, value) in [("x", x), ("y", y), ("rx", radius)] {
        if value != 0 {
            put!(out, r#" {name}="{value}""#);
        }
    }
    out.push_str("/>");
}

/// An orthogonal line with rounded corners, that ends in an arrowhead `head` long.
/// `radius` gives the wanted radius of each corner, counted from the end.
pub fn arrow(
    out: &mut String,
    line: &[Point],
    head: i32,
    is_dashed: bool,
    radius: impl Fn(usize) -> i32,
) {
    let [start, .., tip] = *line else { return };
    let heading = |a: Point, b: Point| point((b.x - a.x).signum(), (b.y - a.y).signum());
    let distance = |a: Point, b: Point| (b.x - a.x).abs() + (b.y - a.y).abs();
    let along = |from: Point, way: Point, by: i32| point(from.x + way.x * by, from.y + way.y * by);
    let (mut at, mut length) = (start, 0.0);
    let mut go = |out: &mut String, from: Point, to: Point, turn: i32| {
        if from.x != to.x {
            put!(out, "H{}", to.x);
        } else if from.y != to.y {
            put!(out, "V{}", to.y);
        }
        length += f64::from(distance(from, to)) + f64::from(turn) * std::f64::consts::FRAC_PI_2;
    };
    put!(out, r#"<path class="line" d="M{} {}"#, start.x, start.y);
    for (index, corner) in line.windows(3).enumerate() {
        let (a, b, c, left) = (corner[0], corner[1], corner[2], line.len() - 3 - index);
        // The next corner needs its share of the stretch between them.
        let (wanted, onward) = (radius(left), distance(b, c));
        let share =
            if left == 0 { onward - head } else { (onward / 2).max(onward - radius(left - 1)) };
        let r = wanted.min(distance(at, b)).min(share).max(0);
        let (before, after) = (heading(a, b), heading(b, c));
        go(out, at, along(b, before, -r), r);
        let (dx, dy) = (r * (before.x + after.x), r * (before.y + after.y));
        put!(out, "a{r} {r} 0 0 {} {dx} {dy}", i32::from(before.x * after.y > before.y * after.x));
        at = along(b, after, r);
    }
    let way = heading(line[line.len() - 2], tip);
    go(out, at, along(tip, way, 1 - head), 0);
    if is_dashed {
        // Dashes count from the end, so that those of bundled edges coincide.
        let tenths = (-10.0 * length).rem_euclid(80.0) as i32;
        put!(out, r#"" stroke-dashoffset="{}.{}"#, tenths / 10, tenths % 10);
    }
    let (base, across) = (along(tip, way, -head), point(way.y, way.x));
    let (left, right) = (along(base, across, head / 2), along(base, across, -head / 2));
    put!(
        out,
        r#""/><path class="head" d="M{} {} {} {} {} {}z"/>"#,
        tip.x,
        tip.y,
        left.x,
        left.y,
        right.x,
        right.y
    );
}

/// One line of unstyled text, cut to `width`.
pub fn label(out: &mut String, class: &str, at: Point, font: Font, label: &str, width: i32) {
    if font.plain_width(label) > width {
        text(out, class, at, font, &[Run::plain(label)], width);
    } else if !label.is_empty() {
        put!(out, r#"<text class="{class}" x="{}" y="{}">{}</text>"#, at.x, at.y, Escaped(label));
    }
}

/// One line of text with its baseline at `at`. If it is cut to `width`, a tooltip has it all.
pub fn text(out: &mut String, class: &str, at: Point, font: Font, whole: &[Run], width: i32) {
    if whole.is_empty() {
        return;
    }
    let runs = font.cut(whole, width);
    let is_cut = matches!(runs, std::borrow::Cow::Owned(_));
    if is_cut {
        out.push_str("<g><title>");
        whole.iter().for_each(|run| put!(out, "{}{}", Escaped(&run.text), Escaped(&run.subscript)));
        out.push_str("</title>");
    }
    let starts = || {
        runs.iter().scan(at.x as f32, |x, run| {
            let start = *x;
            *x += font.run_width(run);
            Some((run, start, *x))
        })
    };
    for (run, start, end) in starts() {
        let (class, outset, height) = match run.style {
            Style::Fresh => ("fresh-box", 3, 18),
            Style::Slot => ("slot-box", 0, 16),
            _ => continue,
        };
        let (x, width) = (start.round() as i32 - outset, (end - start).round() as i32 + 2 * outset);
        rect(out, class, Rect { x, y: at.y - 13, width, height }, 3);
    }

    put!(out, r#"<text class="{class}" x="{}" y="{}">"#, at.x, at.y);
    let (mut is_lowered, mut is_adrift) = (false, false);
    for (run, start, _) in starts().filter(|(run, ..)| !run.text.is_empty()) {
        // Boxes and other typefaces are not as wide as was reckoned, so say where to go on.
        let is_boxed = matches!(run.style, Style::Fresh | Style::Slot);
        let x = (is_boxed || is_adrift).then(|| (start + Font::padding(run.style)).round() as i32);
        span(out, run, x, is_lowered);
        is_adrift = is_boxed || font.is_code && (run.style == Style::Phi || !run.text.is_ascii());
        is_lowered = !run.subscript.is_empty();
    }
    out.push_str(if is_cut { "</text></g>" } else { "</text>" });
}

fn span(out: &mut String, run: &Run, x: Option<i32>, is_lowered: bool) {
    let is_bare = run.style == Style::Plain && run.name.is_none() && x.is_none() && !is_lowered;
    if !is_bare {
        out.push_str("<tspan");
        match run.style {
            Style::Plain => {}
            Style::Code => out.push_str(r#" class="code""#),
            Style::Keyword => out.push_str(r#" class="keyword""#),
            Style::Phi => out.push_str(r#" class="phi""#),
            Style::Muted => out.push_str(r#" class="muted""#),
            Style::Fresh => out.push_str(r#" class="fresh""#),
            Style::Slot => out.push_str(r#" class="slot""#),
            Style::Colored(color) => put!(out, r#" class="colored c{}""#, color % COLORS),
        }
        run.name.iter().for_each(|name| put!(out, r#" data-name="{name}""#));
        out.push_str(when(run.is_definition, r#" data-def="""#));
        x.iter().for_each(|x| put!(out, r#" x="{x}""#));
        if is_lowered {
            put!(out, r#" dy="-{SUBSCRIPT_DROP}""#);
        }
        out.push('>');
    }
    put!(out, "{}", Escaped(&run.text));
    if !run.subscript.is_empty() {
        put!(
            out,
            r#"<tspan class="sub" dy="{SUBSCRIPT_DROP}">{}</tspan>"#,
            Escaped(&run.subscript)
        );
    }
    if !is_bare {
        out.push_str("</tspan>");
    }
}
