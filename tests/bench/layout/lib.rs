//! The layout alone, which the app's core has no call for. It is compiled as that core is.

use phiscope_figure::{Card, EdgeKind, Figure, Layout, Text};
use phiscope_view::Workspace;
use phiscope_view::page::Request;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Graphs {
    workspace: Workspace,
    figure: Figure,
    layout: Layout,
}

#[wasm_bindgen]
impl Graphs {
    #[wasm_bindgen(constructor)]
    pub fn new(source: String) -> Graphs {
        let workspace = Workspace::open(source, None);
        Graphs { workspace, figure: Figure::default(), layout: Layout::default() }
    }

    /// The outline's functions, as JSON.
    pub fn functions(&self) -> String {
        json!(self.workspace.outline().functions).to_string()
    }

    /// Takes the figure of a function from the Graph view.
    pub fn choose(&mut self, function: u32) {
        self.workspace.show(&Request { function, view: "graph".into(), ..Request::default() });
        self.figure = self.workspace.figure().cloned().unwrap_or_default();
    }

    /// Lays the figure out, and returns the number of points in all its edges, so that none is
    /// left unrouted.
    #[wasm_bindgen(js_name = layOut)]
    pub fn lay_out(&mut self) -> usize {
        self.layout = Layout::new(&self.figure);
        (0..self.figure.edges.len()).map(|edge| self.layout.edge_line(edge).len()).sum()
    }

    /// The figure with its last layout, as JSON.
    pub fn drawing(&self) -> String {
        let Graphs { figure, layout, .. } = self;
        let cards = figure.cards.iter().enumerate().map(|(index, Card { rows, region, .. })| {
            let rect = layout.card_rect(index);
            let rows = Vec::from_iter(rows.iter().map(|row| plain(&row.text)));
            json!({ "width": rect.width, "height": rect.height, "rows": rows, "region": region })
        });
        let edges = figure.edges.iter().enumerate().map(|(index, edge)| {
            let line = Vec::from_iter(layout.edge_line(index).iter().map(|at| [at.x, at.y]));
            let is_forward = edge.kind == EdgeKind::Forward;
            json!({ "from": edge.from, "to": edge.to, "isForward": is_forward, "line": line })
        });
        let regions =
            figure.regions.iter().map(|it| json!({ "parent": it.parent, "header": it.header }));
        let drawing = json!({
            "width": layout.width(),
            "height": layout.height(),
            "cards": Value::from_iter(cards),
            "edges": Value::from_iter(edges),
            "regions": Value::from_iter(regions),
        });
        drawing.to_string()
    }
}

fn plain(text: &Text) -> String {
    text.iter().flat_map(|run| [run.text.as_str(), &run.subscript]).collect()
}
