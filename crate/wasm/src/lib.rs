//! The boundary between the core and the page: one handle, whose calls are described in
//! [`phiscope_view::page`].

mod analyze;

use phiscope_view::page::{Frame, Landmarks, Mentions, Outline, Page, Rect, Request, Target};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

pub use analyze::analyze;

/// A panic reaches JavaScript only as "unreachable", so its message is logged and thrown first.
#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        web_sys::console::error_1(&message.as_str().into());
        wasm_bindgen::throw_str(&message)
    }));
}

/// One source text, and the page last shown of it.
#[wasm_bindgen]
pub struct Workspace(phiscope_view::Workspace);

#[wasm_bindgen]
impl Workspace {
    #[wasm_bindgen(constructor)]
    pub fn new(source: String, language: Option<String>) -> Workspace {
        Workspace(phiscope_view::Workspace::open(source, language.as_deref()))
    }

    pub fn outline(&self) -> Result<Ts<Outline>, JsError> {
        Ok(self.0.outline().into_ts()?)
    }

    pub fn show(&mut self, request: Ts<Request>) -> Result<Ts<Page>, JsError> {
        Ok(self.0.show(&request.to_rust()?).into_ts()?)
    }

    pub fn step(
        &mut self,
        step: u32,
        sight: Option<Ts<Rect>>,
    ) -> Result<Option<Ts<Frame>>, JsError> {
        let frame = match sight {
            Some(sight) => self.0.step_near(step, sight.to_rust()?),
            None => self.0.step(step),
        };
        Ok(frame.map(|frame| frame.into_ts()).transpose()?)
    }

    #[wasm_bindgen(js_name = findStep)]
    pub fn find_step(&self, key: &str) -> Option<u32> {
        self.0.find_step(key)
    }

    pub fn landmarks(&self) -> Result<Ts<Landmarks>, JsError> {
        Ok(self.0.landmarks().into_ts()?)
    }

    pub fn mentions(&self, target: Ts<Target>) -> Result<Option<Ts<Mentions>>, JsError> {
        Ok(self.0.mentions(&target.to_rust()?).map(|found| found.into_ts()).transpose()?)
    }
}
