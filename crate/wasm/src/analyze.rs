//! The core of the npm package's `analyze()`.

use phiscope_view::{Workspace, report};
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[derive(Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Options {
    /// Without it, the language is recognised from the text.
    #[tsify(type = r#""llvm" | "c" | "bril" | "tac""#)]
    language: Option<String>,
    /// Analyse only the functions of this name.
    function: Option<String>,
    /// `true` lists nests and dependences even for a source of more than 200 kB.
    dependences: Option<bool>,
    /// `false` leaves LLVM's stack slots in memory.
    promote: Option<bool>,
    /// Tests of the inputs that are taken to hold, such as `"n > 0 && n % 2 == 0"`.
    assume: Option<String>,
}

/// What `phiscope analyze --json` prints, with the outline's `problems` beside its `functions`.
#[wasm_bindgen]
pub fn analyze(source: String, options: Option<Ts<Options>>) -> Result<String, JsError> {
    let options = options.map(|options| options.to_rust()).transpose()?.unwrap_or_default();
    let is_small = report::has_nests_by_default(&source, options.function.as_deref());
    let workspace = Workspace::open(source, options.language.as_deref());
    let outline = workspace.outline();
    if let Some(language) = options.language.filter(|language| *language != outline.language) {
        let known = Vec::from_iter(outline.languages.iter().map(|it| it.id)).join(", ");
        return Err(JsError::new(&format!("there is no language `{language}`, only {known}")));
    }

    let mut functions = workspace.into_functions();
    if let Some(name) = &options.function
        && let Err(why) = report::keep_function(&mut functions, name, "the source")
    {
        // Where there are faults, they are the likelier cause.
        if outline.problems.is_empty() {
            return Err(JsError::new(&why));
        }
        functions.clear();
    }

    let options = report::Options {
        promote: options.promote.unwrap_or(true),
        assume: options.assume.as_deref(),
        has_nests: options.dependences.unwrap_or(is_small),
    };
    let reports = functions.into_iter().map(|function| options.subject(function).map(report::json));
    let reports = reports.collect::<Result<Vec<_>, _>>().map_err(|why| JsError::new(&why))?;
    let problems = serde_json::to_string(&outline.problems)?;
    Ok(format!(r#"{{"functions":[{}],"problems":{problems}}}"#, reports.join(",")))
}
