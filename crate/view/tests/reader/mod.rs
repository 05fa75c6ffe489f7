//! Uses a workspace as the page does.

#![allow(dead_code, reason = "each test file uses a part")]

use std::rc::Rc;

use phiscope_view::Workspace;
use phiscope_view::page::{Frame, Page, Request};

/// Each lesson, as a view and its choices.
pub const LESSONS: [&str; 29] = [
    "graph",
    "graph form=ssa",
    "dominators",
    "dominators direction=backward",
    "loops",
    "ssa",
    "ssa flavor=minimal subscripts=1",
    "ssa flavor=semi-pruned phis=undo unset=undefined",
    "ssa lesson=liveness",
    "ssa lesson=why",
    "ssa lesson=why flavor=minimal",
    "ssa lesson=chains",
    "ssa lesson=loop-closed",
    "ssa lesson=leaving",
    "ssa pis=on",
    "ssa pis=on flavor=minimal as-written",
    "ssa lesson=chains pis=on",
    "ranges",
    "ranges as-written",
    "recurrences",
    "recurrences fold=*",
    "ssa fold=*,for.head",
    "ssa follow=i pis=on",
    "nests",
    "nests goal=perfect",
    "nests goal=matrix matrix=-1",
    "nests matrix=2,1;1,1",
    "nests matrix=1,1,1;0,0,-1;0,1,0",
    "run",
];

/// A view, and then words such as `flavor=minimal`, `pick=block:exit` or `as-written`.
pub fn request(words: &str) -> Request {
    let mut request = Request::default();
    for word in words.split(' ') {
        match word.split_once('=') {
            Some(("pick", pick)) => request.pick = Some(pick.into()),
            Some((control, value)) => _ = request.choices.insert(control.into(), value.into()),
            None if word == "as-written" => request.as_written = true,
            None => request.view = word.into(),
        }
    }
    request
}

pub struct Reader {
    pub workspace: Workspace,
    pub page: Page,
    /// The parts of the graph as they now stand, in the order of their `keys`.
    pub parts: Vec<Rc<str>>,
    keys: Vec<String>,
}

impl Reader {
    pub fn open(source: &str, words: &str) -> Reader {
        let mut workspace = Workspace::open(source.into(), None);
        let page = workspace.show(&request(words));
        let keyed = |line: &str| {
            Some((line.split_once("data-key=\"")?.1.split_once('"')?.0.to_owned(), line.into()))
        };
        let (keys, parts) = page.graph.svg.lines().filter_map(keyed).unzip();
        Reader { workspace, page, parts, keys }
    }

    pub fn steps(&self) -> u32 {
        self.page.lesson.as_ref().map_or(0, |lesson| lesson.steps)
    }

    pub fn step(&mut self, step: u32) -> Frame {
        let frame = self.workspace.step(step).expect("the lesson has this step");
        self.apply(frame)
    }

    pub fn apply(&mut self, frame: Frame) -> Frame {
        for patch in &frame.patches {
            let place = self.keys.iter().position(|key| *key == patch.key);
            self.parts[place.expect("the graph has this part")] = patch.svg[..].into();
        }
        frame
    }

    pub fn go_to(&mut self, key: &str) -> Frame {
        self.step(self.workspace.find_step(key).expect("the lesson has this key"))
    }

    pub fn card_parts(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().map(|part| &**part).filter(|part| part.contains("data-block="))
    }

    /// A line for each card: its label, and its rows.
    pub fn cards(&self) -> String {
        let card = |line: &str| {
            let texts = |part: &str| Vec::from_iter(part.split("</text>").map(unmarked));
            let mut parts = line.split('\t').skip(1);
            let label = texts(parts.next().unwrap()).remove(0);
            let rows = parts.map(|row| texts(row).remove(0)).filter(|row| !row.is_empty());
            format!("{label}: {}", rows.collect::<Vec<_>>().join("; ")).trim_end().to_owned() + "\n"
        };
        self.card_parts().map(card).collect()
    }
}

/// Subscripts become their own characters.
fn unmarked(markup: &str) -> String {
    let lower =
        |c: char| c.to_digit(10).map_or('ᵤ', |it| char::from_u32('₀' as u32 + it).unwrap());
    let text = |(tag, text): (&str, &str)| match tag {
        "title" => String::new(),
        _ if tag.contains("\"sub\"") => text.chars().map(lower).collect(),
        _ => text.into(),
    };
    let text: String =
        markup.split('<').filter_map(|part| part.split_once('>')).map(text).collect();
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}
