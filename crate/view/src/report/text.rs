//! The same facts as the JSON, for a person.

use crate::Subject;

pub fn text(subject: &Subject) -> String {
    let Subject { function: f, loops, .. } = subject;
    let mut text = format!("function {}\n", f.name);
    for id in loops.ids() {
        let indent = "  ".repeat(loops[id].depth as usize);
        text += &format!("{indent}loop {}\n", f.block_name(loops[id].header));
    }
    text
}
