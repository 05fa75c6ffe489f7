//! `phiscope figure`

use std::error::Error;
use std::fmt::Display;
use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use phiscope_print::{MAX_OUTLINED, editable_svg, typeset};
use phiscope_view::page::Request;
use phiscope_view::{Workspace, view_names};

use crate::input::Input;
use crate::{Failure, diagnostics, print};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The function to draw, by default the first
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    #[arg(long, default_value = "graph")]
    #[arg(value_parser = PossibleValuesParser::new(view_names().iter().map(|view| view.id)))]
    view: String,
    /// The step of the view's lesson, counted from 1 as on the page; by default the last
    #[arg(long, value_name = "N")]
    step: Option<NonZeroU32>,
    /// Set one of the view's controls, such as flavor=minimal or lesson=liveness
    #[arg(long, value_name = "CONTROL=VALUE", value_parser = choice)]
    choose: Vec<(String, String)>,
    /// Show instructions as the source spells them
    #[arg(long)]
    as_written: bool,
    /// What is selected, such as block:for.head, loop:for.head or variable:i
    #[arg(long, value_name = "PICK")]
    select: Option<String>,
    /// Draw the panel's diagram, such as the dominator tree, and not the graph
    #[arg(long)]
    diagram: bool,
    /// Leave an SVG's text as text to edit, in whichever fonts its reader has
    #[arg(long)]
    editable: bool,
    /// The .svg or .pdf file to write, or - for SVG on standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

fn choice(text: &str) -> Result<(String, String), &'static str> {
    let (control, value) = text.split_once('=').ok_or("expected CONTROL=VALUE")?;
    Ok((control.into(), value.into()))
}

/// With the letters that it uses embedded. A pixel is three quarters of a point, as in a browser.
fn pdf(styled: &str) -> Result<Vec<u8>, Box<dyn Error>> {
    let (tree, page) = (typeset(&editable_svg(styled)?)?, svg2pdf::PageOptions { dpi: 96.0 });
    Ok(svg2pdf::to_pdf(&tree, Default::default(), page).map_err(|error| error.to_string())?)
}

/// A faulty source is still drawn as far as it could be read, and then ends with status 1.
pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let path = &arguments.output;
    let cannot_write =
        |why: &dyn Display| Failure::Refused(format!("cannot write {}: {why}", path.display()));
    let is_pdf = match path.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("pdf") => true,
        Some(extension) if !extension.eq_ignore_ascii_case("svg") => {
            return Err(cannot_write(&"a figure is SVG or PDF"));
        }
        _ => false,
    };
    let source = arguments.input.read()?;
    let parsed = source.parse();
    let soundness = diagnostics::show(&source, &parsed.diagnostics);
    let functions = &parsed.module.functions;
    let function = match &arguments.function {
        Some(name) => Some(source.find(functions, name)?),
        None => (!functions.is_empty()).then_some(0),
    };
    let Some(function) = function else {
        return soundness
            .and(Err(Failure::Refused(format!("{} defines no function", source.name))));
    };
    let request = Request {
        function: function as u32,
        view: arguments.view.clone(),
        as_written: arguments.as_written,
        choices: arguments.choose.iter().cloned().collect(),
        pick: arguments.select.clone(),
    };
    let mut workspace = Workspace::new(source.text, parsed.module, parsed.diagnostics);
    let step = arguments.step.map(|step| step.get() - 1);
    let svg = workspace.export(&request, step, arguments.diagram).map_err(Failure::Refused)?;
    if !is_pdf && !arguments.editable && svg.len() > MAX_OUTLINED {
        eprintln!("note: the figure is too large for outlines, so its text is left as text");
    }
    let bytes = match (is_pdf, arguments.editable) {
        (true, _) => pdf(&svg),
        (_, true) => editable_svg(&svg).map(String::into_bytes),
        _ => phiscope_print::svg(&svg).map(String::into_bytes),
    };
    let bytes = bytes.map_err(|error| cannot_write(&error))?;
    if path.as_os_str() == "-" {
        print(|output| output.write_all(&bytes))?;
    } else {
        std::fs::write(path, bytes).map_err(|error| cannot_write(&error))?;
    }
    soundness
}
