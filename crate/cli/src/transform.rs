//! `phiscope transform`

use clap::{ArgGroup, Args};
use phiscope_ir::Language;
use phiscope_transform::nests::{Matrix, MatrixFault};
use phiscope_view::{Source, Subject, Wish, matrix_fault, transform};

use crate::input::Input;
use crate::{Failure, diagnostics, print};

#[derive(Args)]
#[command(group = ArgGroup::new("change").required(true))]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The function, by default the first that has a nest
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// A unimodular matrix with a row for each new loop, such as "0 1; 1 0"
    #[arg(long, group = "change", value_name = "ROWS", allow_hyphen_values = true)]
    #[arg(value_parser = matrix)]
    matrix: Option<Result<Matrix, String>>,
    /// Make the nest perfect, by sinking scalars and distributing its loops
    #[arg(long, group = "change")]
    perfect: bool,
    /// The outermost loop to change, as `analyze` names it; by default that of the first nest
    #[arg(long = "loop", value_name = "L2")]
    outermost: Option<String>,
    /// Promise that different pointers reach different memory
    #[arg(long)]
    assume_no_overlap: bool,
}

/// What is not a square of numbers is a wrong call, and any other faulty matrix a refused request.
fn matrix(text: &str) -> Result<Result<Matrix, String>, String> {
    match Matrix::parse(text) {
        Err(fault @ (MatrixFault::NotANumber(_) | MatrixFault::NotSquare)) => {
            Err(matrix_fault(&fault))
        }
        other => Ok(other.map_err(|fault| matrix_fault(&fault))),
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let matrix = arguments.matrix.clone().transpose().map_err(Failure::Refused)?;
    let source = arguments.input.read()?;
    if source.language != Language::C {
        return Err(Failure::Refused(format!(
            "{} is not C, and only C is written back; `figure --view nests --choose matrix=…` \
             draws the verdict and the new bounds for any language",
            source.name
        )));
    }
    let functions = source.parse_for_rewriting()?.module.functions;
    let chosen =
        arguments.function.as_ref().map(|name| source.find(&functions, name)).transpose()?;
    let is_wanted = |index| chosen.is_none_or(|chosen| chosen == index);
    let wanted = functions.into_iter().enumerate().filter(|it| is_wanted(it.0));
    let deepest = |it: &Subject| it.loops.ids().map(|id| it.loops[id].depth).max().unwrap_or(0);
    let subjects = wanted.map(|(_, function)| Subject::new(function, true));
    let Some(subject) = subjects.min_by_key(|subject| 2u32.saturating_sub(deepest(subject))) else {
        return Err(Failure::Refused(format!("{} defines no function", source.name)));
    };
    let wish = Wish {
        matrix,
        outermost: arguments.outermost.as_deref(),
        assumes_no_overlap: arguments.assume_no_overlap,
    };
    match transform(&Source::new(source.text.clone()), subject, &wish) {
        Ok(text) => print(|output| output.write_all(text.as_bytes())),
        Err((fault, notes)) => {
            let outcome = diagnostics::show(&source, &[fault]);
            notes.iter().for_each(|note| diagnostics::show_note(note));
            outcome
        }
    }
}
